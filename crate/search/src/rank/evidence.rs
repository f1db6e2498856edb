//! Weighs the signals: the log-odds that a chunk is the answer, and that a file holds it.
//!
//! The weights were fitted on some projects and confirmed on others: see `docs/ranking.md`.

use dowse_index::{ChunkId, FileId, Index};

use super::Signal;
use super::keywords::{ChunkMatch, FileMatch, Keywords, name_words};
use super::meaning::Meaning;
use super::priors::Priors;
use super::symbols::Named;

/// How much more meaning counts for a query in words that the project does not use.
const PARAPHRASE: f32 = 8.0;

/// What each signal adds to the log-odds.
pub(super) type Terms<const N: usize> = [(Signal, f32); N];

pub(super) struct Evidence<'a> {
    pub index: &'a Index,
    pub keywords: Option<Keywords>,
    pub meaning: Option<Meaning<'a>>,
    pub named: &'a [Named],
    pub priors: Priors,
    pub off: &'a [Signal],
}

/// How well a chunk matches, each from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    words: ChunkMatch,
    name: f32,
    symbol: f32,
    meaning: f32,
}

impl Evidence<'_> {
    /// What the words alone say of a chunk, which is quick to work out. Add its file's.
    pub fn rough_of_chunk(&self, id: ChunkId) -> f32 {
        let found = self.match_words(id);
        6.0 * found.words.text + 4.7 * found.name
    }

    pub fn rough_of_file(&self, id: FileId) -> f32 {
        1.7 * self.in_file(id).text + self.path(id) + self.priors.of_role(self.index.file(id).role)
    }

    pub fn match_of(&self, id: ChunkId) -> Match {
        let found = self.match_words(id);
        let named = self.named.iter().filter(|named| named.chunk == id);
        let symbol = named.fold(0.0, |most, named| named.strength.max(most));
        // Until a chunk is embedded, its words stand in for its meaning.
        let closeness = |meaning: &Meaning| meaning.of_chunk(id).unwrap_or(found.words.text / 2.0);
        Match { symbol, meaning: self.meaning.as_ref().map_or(0.0, closeness), ..found }
    }

    pub fn of_chunk(&self, id: ChunkId, found: Match) -> Terms<7> {
        let (chunk, words) = (self.index.chunk(id), found.words);
        let file_card = self.meaning.as_ref().and_then(|m| m.of_chunk(chunk.file.chunk(0).id));
        self.switched([
            (Signal::Text, 2.9 * words.text + 1.6 * (words.coverage + words.in_signature)),
            (Signal::Name, 4.7 * found.name),
            (Signal::Symbol, 8.0 * found.symbol),
            (Signal::Meaning, 3.0 * found.meaning),
            (Signal::File, 1.7 * self.in_file(chunk.file.id).text),
            (Signal::FileMeaning, file_card.unwrap_or(found.meaning)),
            (Signal::Priors, self.priors.of_chunk(chunk, self.index.lengths()[id.0 as usize])),
        ])
    }

    /// `chunks` are the file's candidates.
    pub fn of_file(&self, id: FileId, chunks: &[Match]) -> Terms<8> {
        let best = |part: fn(&Match) -> f32| chunks.iter().map(part).fold(0.0, f32::max);
        let meaning = self.meaning.as_ref().map_or(0.0, |meaning| meaning.of_file(id));
        self.switched([
            (Signal::Text, 2.6 * best(|found| found.words.text)),
            (Signal::Name, 2.0 * best(|found| found.name)),
            (Signal::Symbol, 1.2 * best(|found| found.symbol)),
            (Signal::Meaning, 1.3 * best(|found| found.meaning)),
            (Signal::File, 3.25 * self.in_file(id).text),
            (Signal::FileMeaning, 1.7 * meaning),
            (Signal::Path, self.path(id)),
            (Signal::Priors, self.priors.of_role(self.index.file(id).role)),
        ])
    }

    pub fn path(&self, file: FileId) -> f32 {
        let found = self.in_file(file);
        3.85 * found.name.strength(name_words(self.index, file)) + 3.0 * found.folders
    }

    fn match_words(&self, id: ChunkId) -> Match {
        let at = id.0 as usize;
        let words = self.keywords.as_ref().map(|keywords| keywords.chunks[at]).unwrap_or_default();
        let name = words.name.strength(self.index.lengths()[at].name);
        Match { words, name, ..Match::default() }
    }

    fn in_file(&self, file: FileId) -> FileMatch {
        self.keywords.as_ref().map(|keywords| keywords.files[file.0 as usize]).unwrap_or_default()
    }

    fn switched<const N: usize>(&self, terms: Terms<N>) -> Terms<N> {
        let unknown = self.keywords.as_ref().map_or(1.0, |keywords| 1.0 - keywords.known);
        let gain = |signal| match signal {
            _ if self.off.contains(&signal) => 0.0,
            Signal::Meaning | Signal::FileMeaning => 1.0 + PARAPHRASE * unknown * unknown,
            _ => 1.0,
        };
        terms.map(|(signal, odds)| (signal, gain(signal) * odds))
    }
}
