//! A fixed set of words that is short to write and quick to ask.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

pub(crate) struct WordSet {
    spaced: &'static str,
    words: OnceLock<FxHashSet<&'static str>>,
}

impl WordSet {
    /// Takes words with spaces between them.
    pub const fn new(spaced: &'static str) -> Self {
        Self { spaced, words: OnceLock::new() }
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.get_or_init(|| self.spaced.split(' ').collect()).contains(word)
    }
}
