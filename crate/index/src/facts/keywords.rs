//! Reads the keyword index across segments.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashSet;

use super::dictionary::Dictionary;
use super::terms::{self, SYMBOL_MARK};
use super::view::Numbered;
use crate::{ChunkId, File, FileId, Lengths, Occurrences, Snapshot};

impl Snapshot {
    /// The chunks that have `term`, in no fixed order. A file's chunks come together.
    pub fn postings(&self, term: &str) -> impl Iterator<Item = (ChunkId, Occurrences)> {
        self.facts.view().segments().iter().flat_map(move |numbered| numbered.postings(term))
    }

    /// Those of `files` that have `term`. Only their segments are read.
    pub fn files_with(&self, term: &str, files: &[&File]) -> BTreeSet<FileId> {
        let own = FxHashSet::from_iter(files.iter().map(|file| Arc::as_ptr(&file.segment)));
        let segments = self.facts.view().segments().iter();
        let segments = segments.filter(|numbered| own.contains(&Arc::as_ptr(&numbered.segment)));
        let chunks = segments.flat_map(|numbered| numbered.postings(term));
        let found = FxHashSet::from_iter(chunks.map(|(chunk, _)| self.file_of(chunk)));
        files.iter().map(|file| file.id).filter(|id| found.contains(id)).collect()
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
        self.dictionaries().flat_map(move |terms| terms.starting_with(prefix)).map(|term| term.text)
    }

    /// Some of these may be in no present file, and so have no postings.
    pub fn terms_containing(&self, part: &str) -> BTreeSet<&str> {
        let found = self.dictionaries().flat_map(|terms| terms.containing(part));
        found.map(|term| term.text).filter(|term| !term.starts_with(SYMBOL_MARK)).collect()
    }

    /// The definitions with `part` in their name, whatever its case and accents, ascending.
    pub fn named_like(&self, part: &str) -> Vec<ChunkId> {
        let part = terms::fold(part);
        let mut ids = Vec::new();
        for numbered in self.facts.view().segments() {
            let terms = numbered.segment.dictionary();
            let found = terms.containing(&part).into_iter();
            let symbols = found.filter(|term| term.text.starts_with(SYMBOL_MARK));
            let postings = symbols.flat_map(|term| terms.postings(term));
            ids.extend(postings.filter_map(|(chunk, _)| numbered.id_of(chunk)));
        }
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// The definitions whose [folded](terms::fold) name `is_wanted`, ascending.
    pub fn named_if(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<ChunkId> {
        let mark = SYMBOL_MARK.to_string();
        let symbols = self.terms_starting_with(&mark).filter(|term| is_wanted(&term[mark.len()..]));
        let symbols: BTreeSet<&str> = symbols.collect();
        let ids = symbols.into_iter().flat_map(|term| self.postings(term)).map(|(id, _)| id);
        BTreeSet::from_iter(ids).into_iter().collect()
    }

    /// For each chunk, by its id.
    pub fn lengths(&self) -> &[Lengths] {
        let view = self.facts.view();
        view.lengths.get_or_init(|| {
            let mut all = Vec::with_capacity(self.chunk_count());
            for file in &view.files {
                let records = &file.segment.lengths()[file.record.chunks.clone()];
                all.extend(records.iter().map(Lengths::of_record));
            }
            all
        })
    }

    /// How many words all files have.
    pub fn word_count(&self) -> u64 {
        self.facts.view().words
    }

    fn dictionaries(&self) -> impl Iterator<Item = &Dictionary> {
        self.facts.view().segments().iter().map(|numbered| numbered.segment.dictionary())
    }
}

impl Numbered {
    #[inline]
    fn postings(&self, term: &str) -> impl Iterator<Item = (ChunkId, Occurrences)> + use<'_> {
        let terms = self.segment.dictionary();
        let postings = terms.find(term).map(|term| terms.postings(term)).into_iter().flatten();
        postings.filter_map(|(chunk, at)| Some((self.id_of(chunk)?, at)))
    }
}
