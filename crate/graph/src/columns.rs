//! Numbers and names to bytes and back. Values of one sort stand together, so that they deflate well.

#[derive(Default)]
pub(crate) struct Encoder(pub Vec<u8>);

impl Encoder {
    pub fn number(&mut self, mut number: u32) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// A column starts with its length.
    pub fn column(&mut self, numbers: impl IntoIterator<Item = u32>) {
        self.numbers(&Vec::from_iter(numbers));
    }

    /// A column of numbers that each lie near the one before.
    pub fn gaps(&mut self, numbers: impl IntoIterator<Item = u32>) {
        let mut last = 0;
        self.column(numbers.into_iter().map(|next| gap(std::mem::replace(&mut last, next), next)));
    }

    pub fn texts<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) {
        let texts = Vec::from_iter(texts);
        self.column(texts.iter().map(|text| text.len() as u32));
        texts.iter().for_each(|text| self.0.extend_from_slice(text.as_bytes()));
    }

    fn numbers(&mut self, numbers: &[u32]) {
        self.number(numbers.len() as u32);
        numbers.iter().for_each(|&number| self.number(number));
    }
}

/// Past its end, every column is empty. That is how a section that could not be read comes out.
pub(crate) struct Decoder<'a>(pub &'a [u8]);

impl Decoder<'_> {
    pub fn number(&mut self) -> u32 {
        let (mut number, mut shift) = (0, 0);
        while let Some(&byte) = self.0.split_off_first() {
            number |= u32::from(byte & 0x7f).wrapping_shl(shift);
            shift += 7;
            if byte < 0x80 {
                break;
            }
        }
        number
    }

    pub fn column(&mut self) -> Vec<u32> {
        let count = (self.number() as usize).min(self.0.len());
        (0..count).map(|_| self.number()).collect()
    }

    pub fn gaps(&mut self) -> Vec<u32> {
        let (mut numbers, mut last) = (self.column(), 0);
        for number in &mut numbers {
            last = after(last, *number);
            *number = last;
        }
        numbers
    }

    /// A column of lengths, as the ranges that they make when laid end to end.
    pub fn spans(&mut self) -> Spans {
        Spans::new(self.column())
    }

    pub fn texts(&mut self) -> Texts {
        let spans = self.spans();
        let bytes = self.0.split_off(..spans.total() as usize).unwrap_or_default();
        Texts { text: String::from_utf8_lossy(bytes).into_owned(), spans }
    }
}

/// Ranges that follow one another from 0. Those past the last are empty.
#[derive(Default)]
pub(crate) struct Spans {
    ends: Vec<u32>,
}

impl Spans {
    pub fn new(mut lengths: Vec<u32>) -> Self {
        let mut end = 0;
        for length in &mut lengths {
            end += *length;
            *length = end;
        }
        Self { ends: lengths }
    }

    pub fn count(&self) -> u32 {
        self.ends.len() as u32
    }

    pub fn total(&self) -> u32 {
        self.ends.last().copied().unwrap_or(0)
    }

    pub fn get(&self, at: u32) -> std::ops::Range<u32> {
        let Some(&end) = self.ends.get(at as usize) else { return self.total()..self.total() };
        at.checked_sub(1).map_or(0, |before| self.ends[before as usize])..end
    }

    pub fn slice<'a, T>(&self, at: u32, items: &'a [T]) -> &'a [T] {
        let span = self.get(at);
        items.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// The range in which `number` lies.
    pub fn find(&self, number: u32) -> u32 {
        self.ends.partition_point(|&end| end <= number) as u32
    }
}

#[derive(Default)]
pub(crate) struct Texts {
    text: String,
    spans: Spans,
}

impl Texts {
    pub fn get(&self, at: u32) -> &str {
        let span = self.spans.get(at);
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }
}

/// Small if the two are close, whichever is the greater.
pub(crate) fn gap(from: u32, to: u32) -> u32 {
    let difference = to.wrapping_sub(from) as i32;
    ((difference << 1) ^ (difference >> 31)) as u32
}

/// Undoes [`gap`].
pub(crate) fn after(from: u32, gap: u32) -> u32 {
    from.wrapping_add((gap >> 1) ^ (gap & 1).wrapping_neg())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_come_back_as_they_were() {
        let numbers = [0, 127, 128, u32::MAX, 5, 1 << 31, 0];
        let mut encoder = Encoder::default();
        encoder.column(numbers);
        encoder.texts(["größe", "", "a\nb"]);
        encoder.gaps(numbers);
        let mut decoder = Decoder(&encoder.0);
        assert_eq!(decoder.column(), numbers);
        let texts = decoder.texts();
        assert_eq!([0, 1, 2, 3].map(|at| texts.get(at)), ["größe", "", "a\nb", ""]);
        assert_eq!(decoder.gaps(), numbers);
        assert!(decoder.column().is_empty());
    }
}
