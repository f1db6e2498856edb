//! Whether a list of hits is worth showing.

use super::{Signal, Signals, Weights, Words};

/// Sums of shares fall a little short of 1.
pub(super) const ALL: f32 = 0.999;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relevance {
    Nothing,
    Weak,
    Likely,
}

impl Relevance {
    /// `expected` is the signals of the likely answer. The fitted odds come from large projects, which have
    /// nearly every word somewhere. So "nothing" also needs no code to be near in words or meaning.
    pub(super) fn of(expected: &Signals, words: &Words, weights: &Weights) -> Self {
        let shared_words = expected[Signal::QueryBestCoverage] * expected[Signal::QueryKnown];
        let cosine = expected[Signal::QueryBestStatic].max(expected[Signal::QueryBestCard]);
        let is_near = shared_words >= ALL / 2.0
            || expected[Signal::ReportText] > 0.0
            // The model finds any jumble of letters close to any other, such as a hash in a test.
            || cosine >= weights.distant_below && !words.is_jumble();
        match weights.answer.probability(expected) {
            answer if answer < weights.nothing_below && !is_near => Self::Nothing,
            answer if answer < weights.weak_below && shared_words < ALL => Self::Weak,
            _ => Self::Likely,
        }
    }
}
