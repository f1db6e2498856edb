//! Which sources of signals a search has.

use dowse_index::Snapshot;
use dowse_lexicon::Lexicon;
use serde::{Deserialize, Serialize};

use super::signal::{Signal, Source};
use super::{Request, Words};
use crate::Using;

/// Each has weights of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Keyword,
    Instant,
    Vector,
    Hybrid,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Keyword, Self::Instant, Self::Vector, Self::Hybrid];

    /// The most of what was asked for that is ready.
    pub(super) fn of(index: &Snapshot, request: &Request, words: &Words) -> Self {
        let has_vector = request.vector.is_some_and(|vector| index.can_compare(vector));
        // Neither the table nor the built-in model reads Chinese, or makes sense of an error's code.
        let reads_only_english = !has_vector || index.embedder().is_built_in();
        let is_foreign = |lexicon: &Lexicon| {
            let terms = || words.concepts.iter().map(|concept| &concept.term);
            terms().all(|term| lexicon.word(term).is_none())
                && terms().any(|term| index.postings(term).next().is_some())
        };
        match request.using {
            Using::Vector => Self::Vector,
            Using::Keyword => Self::Keyword,
            _ if Lexicon::get().is_none_or(|lexicon| reads_only_english && is_foreign(lexicon)) => {
                Self::Keyword
            }
            Using::Hybrid if has_vector => Self::Hybrid,
            Using::Hybrid | Using::Instant => Self::Instant,
        }
    }

    pub fn signals(self) -> impl Iterator<Item = Signal> {
        Signal::ALL.iter().copied().filter(move |signal| self.has(signal.source()))
    }

    pub(super) fn has(self, source: Source) -> bool {
        match source {
            Source::Form => true,
            Source::Keywords => self != Self::Vector,
            Source::Table => matches!(self, Self::Instant | Self::Hybrid),
            Source::Model => matches!(self, Self::Vector | Self::Hybrid),
        }
    }
}
