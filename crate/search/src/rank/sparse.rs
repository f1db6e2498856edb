//! A value for each chunk or file, where few have another than the default.

pub(super) struct Sparse<T> {
    /// By number, the value's place in `values`. The first value is the default.
    places: Vec<u32>,
    values: Vec<T>,
    /// The number of each other value.
    numbers: Vec<u32>,
}

impl<T: Copy + Default> Sparse<T> {
    pub fn new(count: usize) -> Self {
        Self { places: vec![0; count], values: vec![T::default()], numbers: Vec::new() }
    }

    pub fn get(&self, number: u32) -> &T {
        &self.values[self.places[number as usize] as usize]
    }

    pub fn has(&self, number: u32) -> bool {
        self.places[number as usize] != 0
    }

    #[inline]
    pub fn entry(&mut self, number: u32) -> &mut T {
        let place = &mut self.places[number as usize];
        if *place == 0 {
            *place = self.values.len() as u32;
            self.values.push(T::default());
            self.numbers.push(number);
        }
        &mut self.values[*place as usize]
    }

    /// The entries, in the order in which they were made.
    pub fn iter(&self) -> impl Iterator<Item = (u32, T)> {
        self.numbers.iter().copied().zip(self.values[1..].iter().copied())
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values[1..]
    }

    pub fn clear(&mut self) {
        self.numbers.drain(..).for_each(|number| self.places[number as usize] = 0);
        self.values.truncate(1);
    }
}
