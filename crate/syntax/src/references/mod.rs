//! The names that a file defines and uses.

use dowse_types::References;
use tree_sitter::{Language, Query, Tree};

/// One language's `references.scm` and `references.toml`, ready for use.
pub(crate) struct Extractor;

impl Extractor {
    /// `rules` is `references.toml` as JSON.
    pub(crate) fn new(grammar: &Language, query: &str, _rules: &str) -> Result<Self, String> {
        Query::new(grammar, query).map(|_| Self).map_err(|error| error.to_string())
    }

    /// The tree's bytes and rows are those of `text`, the whole file, also for embedded scripts.
    pub(crate) fn extract(&mut self, _tree: &Tree, _text: &str) -> References {
        References::default()
    }
}
