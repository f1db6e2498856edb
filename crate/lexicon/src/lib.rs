//! The word table: a static vector for each common word of code and of English.
//!
//! A text's vector is the sum of its words' rows, so meaning costs no model run. The table is keyed
//! by the keyword index's own terms. `cargo xtask train words` makes it, as `docs/ranking.md` tells.

use std::sync::OnceLock;

use dowse_kernels::RowSum;
use dowse_types::Vector;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub const DIMENSIONS: usize = 256;

/// Where `words.bin` is, for the task that writes it.
pub const TABLE_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/words.bin");

static LEXICON: OnceLock<Lexicon> = OnceLock::new();

/// A row of the table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Word(pub u16);

pub struct Lexicon {
    words: FxHashMap<&'static str, Word>,
    scales: Vec<Scales>,
    rows: &'static [[i8; DIMENSIONS]],
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Scales {
    /// Brings the stored row to length one.
    unit: f32,
    /// The length of the trained row: how much the word says.
    weight: f32,
}

/// The layout of `words.bin`.
#[derive(Serialize, Deserialize)]
struct Table<'a> {
    /// One a line.
    terms: &'a str,
    scales: Vec<Scales>,
    rows: &'a [u8],
}

/// A static vector, ready to be compared with many.
pub struct Probe {
    values: dowse_kernels::Probe<{ DIMENSIONS / 32 }>,
    scale: f32,
}

/// A weighted sum of words.
#[derive(Clone)]
pub struct Sum(RowSum<{ DIMENSIONS / 16 }>);

/// The direction halfway between two sums.
pub struct Halfway {
    pub vector: Vector,
    /// It is the two sums times these, but for rounding.
    pub shares: [f32; 2],
    /// The most by which that rounding moves its cosine to any other.
    pub rounding: f32,
}

impl Lexicon {
    /// The command carries the table. The page has none until it calls [`Self::install`].
    pub fn get() -> Option<&'static Self> {
        #[cfg(not(target_arch = "wasm32"))]
        if LEXICON.get().is_none() {
            Self::install(include_bytes!("../words.bin"));
        }
        LEXICON.get()
    }

    /// Makes `bytes` this program's table, unless it has one. False if they are no table.
    pub fn install(bytes: &'static [u8]) -> bool {
        Self::decode(bytes).map(|lexicon| LEXICON.get_or_init(|| lexicon)).is_some()
    }

    /// The bytes of a table with these terms and their trained rows.
    pub fn encode<'a>(words: impl Iterator<Item = (&'a str, &'a [f32])>) -> Vec<u8> {
        let (mut terms, mut scales, mut rows) = (String::new(), Vec::new(), Vec::new());
        for (term, row) in words {
            let Vector { scale: unit, values } = Vector::quantize(row);
            terms.extend([term, "\n"]);
            scales.push(Scales { unit, weight: length(row) });
            rows.extend(values);
        }
        let table = Table { terms: &terms, scales, rows: bytemuck::cast_slice(&rows) };
        postcard::to_stdvec(&table).expect("a vector takes any number of bytes")
    }

    pub fn word(&self, term: &str) -> Option<Word> {
        self.words.get(term).copied()
    }

    /// Every [`Word`]'s number is below this.
    pub fn word_count(&self) -> usize {
        self.rows.len()
    }

    /// How much the word tells one text from another.
    #[inline]
    pub fn weight(&self, word: Word) -> f32 {
        self.scales[usize::from(word.0)].weight
    }

    pub fn probe(&self, word: Word) -> Probe {
        let (row, Scales { unit, .. }) = self.row(word);
        Probe { values: dowse_kernels::Probe::new(row), scale: unit }
    }

    /// The cosine of a word to another, or to any static vector.
    #[inline]
    pub fn similarity(&self, word: Word, other: &Probe) -> f32 {
        let (row, Scales { unit, .. }) = self.row(word);
        other.values.dot(row) as f32 * unit * other.scale
    }

    /// By word: what it adds to the dot product of a sum with `query`.
    pub fn contributions(&self, query: &Probe) -> Vec<f32> {
        let mut all = vec![0.0; self.rows.len()];
        let rows = self.rows.iter().zip(self.scales.iter().zip(&mut all));
        query.values.dots(rows, |(Scales { unit, weight }, own), dot| {
            *own = dot as f32 * unit * weight * query.scale;
        });
        all
    }

    /// Adds up words, each with a factor on top of its own weight.
    pub fn sum(&self, words: impl IntoIterator<Item = (Word, f32)>) -> Sum {
        self.add(Sum(RowSum::ZERO), words)
    }

    pub fn add(&self, mut sum: Sum, words: impl IntoIterator<Item = (Word, f32)>) -> Sum {
        for (word, factor) in words {
            let (row, Scales { unit, weight }) = self.row(word);
            sum.0.add(row, factor * unit * weight);
        }
        sum
    }

    #[inline]
    fn row(&self, word: Word) -> (&[i8; DIMENSIONS], Scales) {
        (&self.rows[usize::from(word.0)], self.scales[usize::from(word.0)])
    }

    fn decode(bytes: &'static [u8]) -> Option<Self> {
        let Table { terms, scales, rows } = postcard::from_bytes(bytes).ok()?;
        let (rows, rest) = bytemuck::cast_slice::<u8, i8>(rows).as_chunks();
        let words: FxHashMap<_, _> = terms.lines().zip((0..u16::MAX).map(Word)).collect();
        let is_whole = rest.is_empty() && rows.len() == words.len() && rows.len() == scales.len();
        is_whole.then_some(Self { words, scales, rows })
    }
}

impl Probe {
    pub fn new(vector: &Vector) -> Self {
        Self { values: dowse_kernels::Probe::new(&vector.values), scale: vector.scale }
    }

    /// To the vector that is `scale` times `row`.
    #[inline]
    pub fn cosine(&self, row: &[i8; DIMENSIONS], scale: f32) -> f32 {
        self.values.dot(row) as f32 * self.scale * scale
    }
}

impl Sum {
    pub fn direction(&self) -> Vector {
        Vector::quantize(&self.0.values::<DIMENSIONS>())
    }

    /// The direction halfway between the two, however many words each has.
    pub fn halfway_to(&self, other: &Self) -> Halfway {
        let [mut own, other] = [self, other].map(|sum| sum.0.values::<DIMENSIONS>());
        let [ours, theirs] = [&own, &other].map(|sum| length(sum).max(f32::EPSILON).recip());
        own.iter_mut().zip(other).for_each(|(a, b)| *a = *a * ours + b * theirs);
        let vector = Vector::quantize(&own);
        let largest = f32::from_bits(own.iter().map(|v| v.abs().to_bits()).fold(0, u32::max));
        let stretch = f32::from(i8::MAX) * vector.scale / largest.max(f32::MIN_POSITIVE);
        // Each value is off by half a step at most. The rest allows for the error of floats.
        let rounding = vector.scale * 0.51 * (DIMENSIONS as f32).sqrt();
        Halfway { shares: [ours * stretch, theirs * stretch], rounding, vector }
    }
}

fn length(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum::<f32>().sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table_of(words: &[(&str, [f32; 2])]) -> &'static [u8] {
        let widened = |(_, start): &(&str, [f32; 2])| [start, &[0.0; DIMENSIONS - 2][..]].concat();
        let rows: Vec<Vec<f32>> = words.iter().map(widened).collect();
        Lexicon::encode(words.iter().zip(&rows).map(|((term, _), row)| (*term, &row[..]))).leak()
    }

    #[test]
    fn a_table_keeps_each_direction_and_weight() {
        let lexicon = Lexicon::decode(table_of(&[("a", [3.0, 4.0]), ("b", [0.5, 0.0])])).unwrap();
        let [a, b] = ["a", "b"].map(|term| lexicon.word(term).unwrap());
        assert_eq!((lexicon.weight(a), lexicon.weight(b), lexicon.word("c")), (5.0, 0.5, None));
        assert!((lexicon.similarity(a, &lexicon.probe(b)) - 0.6).abs() < 0.01);
    }

    #[test]
    fn a_heavy_word_turns_a_sum_but_not_a_halfway_direction() {
        let lexicon = Lexicon::decode(table_of(&[("a", [9.0, 0.0]), ("b", [0.0, 1.0])])).unwrap();
        let [a, b] = ["a", "b"].map(|term| (lexicon.word(term).unwrap(), 1.0));
        assert_eq!(lexicon.sum([a, b]).direction().values[..2], [127, 14]);
        assert_eq!(lexicon.sum([a]).halfway_to(&lexicon.sum([b])).vector.values[..2], [127, 127]);
    }

    #[test]
    fn a_table_that_is_cut_short_is_refused() {
        let bytes = table_of(&[("a", [1.0, 0.0])]);
        assert!(Lexicon::decode(&bytes[..bytes.len() - 1]).is_none());
    }

    #[test]
    fn the_trained_table_knows_what_programmers_call_things() {
        let lexicon = Lexicon::get().unwrap();
        let row = |term| lexicon.word(term).unwrap();
        let similarity = |a, b| lexicon.similarity(row(a), &lexicon.probe(row(b)));
        for (word, near, far) in
            [("cart", "basket", "socket"), ("folder", "dir", "color"), ("photo", "img", "lock")]
        {
            assert!(similarity(word, near) > similarity(word, far) + 0.2, "{word}");
        }
    }
}
