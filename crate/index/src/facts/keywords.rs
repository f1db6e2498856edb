//! Reads the keyword index across segments.

use std::collections::BTreeSet;

use super::postings::Dictionary;
use super::terms::{self, SYMBOL_MARK};
use crate::{ChunkId, Lengths, Occurrences, Snapshot};

impl Snapshot {
    /// The chunks that have `term`, in no fixed order. A file's chunks come together.
    pub fn postings(&self, term: &str) -> impl Iterator<Item = (ChunkId, Occurrences)> {
        self.facts.view().segments.iter().flat_map(move |(segment, ids)| {
            let postings = segment.dictionary.find(term).map(|at| segment.postings(at));
            let postings = postings.into_iter().flatten();
            postings.filter_map(|(chunk, at)| Some(((*ids.get(chunk as usize)?)?, at)))
        })
    }

    /// The definitions of this bare name, whatever its case and accents, ascending. Each part of a
    /// split definition is one.
    pub fn named(&self, name: &str) -> Vec<ChunkId> {
        let mut ids: Vec<_> = self.postings(&terms::of_symbol(name)).map(|(id, _)| id).collect();
        ids.sort_unstable();
        ids
    }

    /// Some of these may be in no present file, and so have no postings.
    pub fn terms_starting_with(&self, prefix: &str) -> impl Iterator<Item = &str> {
        self.dictionaries()
            .flat_map(move |terms| terms.starting_with(prefix).map(move |at| terms.term(at)))
    }

    /// Some of these may be in no present file, and so have no postings.
    pub fn terms_containing(&self, part: &str) -> BTreeSet<&str> {
        self.dictionaries()
            .flat_map(|terms| terms.containing(part).map(|at| terms.term(at)))
            .filter(|term| !term.starts_with(SYMBOL_MARK))
            .collect()
    }

    /// The definitions with `part` in their name, whatever its case and accents, ascending.
    pub fn named_like(&self, part: &str) -> Vec<ChunkId> {
        let part = terms::fold(part);
        let mut ids = Vec::new();
        for (segment, chunks) in &self.facts.view().segments {
            let terms = &segment.dictionary;
            let symbols =
                terms.containing(&part).filter(|&at| terms.term(at).starts_with(SYMBOL_MARK));
            let postings = symbols.flat_map(|at| segment.postings(at));
            ids.extend(postings.filter_map(|(chunk, _)| *chunks.get(chunk as usize)?));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// For each chunk, by its id.
    pub fn lengths(&self) -> &[Lengths] {
        &self.facts.view().lengths
    }

    /// How many words all files have.
    pub fn word_count(&self) -> u64 {
        self.facts.view().words
    }

    fn dictionaries(&self) -> impl Iterator<Item = &Dictionary> {
        self.facts.view().segments.iter().map(|(segment, _)| &segment.dictionary)
    }
}
