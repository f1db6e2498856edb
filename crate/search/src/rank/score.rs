//! Chooses candidates, and sums their signals.

use dowse_index::{ChunkId, FileId, Index};
use rustc_hash::FxHashMap;

use super::keywords::{Keywords, name_words};
use super::meaning::Meaning;
use super::priors::Priors;
use super::symbols::Named;
use super::{Ranked, Reason, Signal, Words};

/// A query of unknown words is nonsense unless some text comes this close to it.
const RELEVANT_COSINE: f32 = 0.4;
/// A signal is given as a reason if it made this share of the score.
const REASON_SHARE: f32 = 0.12;
const MAX_REASONS: usize = 3;

fn weight(signal: Signal) -> f32 {
    match signal {
        Signal::Text => 1.0,
        Signal::Name => 0.4,
        Signal::Symbol => 1.5,
        Signal::File => 0.7,
        Signal::Path => 0.6,
        Signal::Meaning => 1.0,
        Signal::FileMeaning => 0.5,
        Signal::Importance => 0.1,
        // These shape the other signals, and add nothing themselves.
        Signal::WordForms | Signal::Priors | Signal::Variety => 0.0,
    }
}

pub(super) struct Scorer<'a> {
    pub index: &'a Index,
    pub words: &'a Words,
    pub keywords: Option<Keywords>,
    pub meaning: Option<Meaning<'a>>,
    pub named: &'a [Named],
    pub off: &'a [Signal],
}

impl Scorer<'_> {
    /// The candidates, in no order.
    pub fn score(&self, count: usize, accepts: impl Fn(ChunkId) -> bool) -> Vec<Ranked> {
        let priors = Priors::new(self.words);
        let mut file_meanings = FxHashMap::<FileId, f32>::default();
        let score = |id: ChunkId| {
            let chunk = self.index.chunk(id);
            let by_words = self.keyword_signals(id);
            let (meaning, file_meaning) = self.meaning.as_ref().map_or((0.0, 0.0), |meaning| {
                let file = chunk.file.id;
                // Until a chunk is embedded, its words stand in for its meaning.
                let own = meaning.of_chunk(id).unwrap_or(by_words[0].1 / 2.0);
                (own, *file_meanings.entry(file).or_insert_with(|| meaning.of_file(file)))
            });
            let named = self.named.iter().filter(|named| named.chunk == id);
            let mut parts = Vec::from(by_words);
            parts.extend([
                (Signal::Symbol, named.fold(0.0, |most, named| named.strength.max(most))),
                (Signal::Meaning, meaning),
                (Signal::FileMeaning, file_meaning),
                (Signal::Importance, self.index.importance(id)),
            ]);
            for (signal, value) in &mut parts {
                *value *= self.weight(*signal);
            }
            let sum: f32 = parts.iter().map(|(_, value)| value).sum();
            parts.sort_by(|a, b| b.1.total_cmp(&a.1));
            let strongest =
                parts.iter().take(MAX_REASONS).filter(|part| part.1 >= sum * REASON_SHARE);
            let mut reasons: Vec<_> =
                strongest.map(|(signal, _)| Reason::Signal(*signal)).collect();
            if self.off.contains(&Signal::Priors) {
                return Ranked { chunk: id, score: sum, reasons };
            }
            if priors.of_role(chunk.file.role) < 1.0 {
                reasons.push(Reason::Lowered(chunk.file.role));
            }
            Ranked { chunk: id, score: sum * priors.of_chunk(chunk), reasons }
        };
        self.candidates(count, &priors, accepts).into_iter().map(score).collect()
    }

    fn candidates(
        &self,
        count: usize,
        priors: &Priors,
        accepts: impl Fn(ChunkId) -> bool,
    ) -> Vec<ChunkId> {
        let mut candidates: Vec<ChunkId> = self.named.iter().map(|named| named.chunk).collect();
        let known = self.keywords.as_ref().map_or(1.0, |keywords| keywords.known);
        let is_close = self.meaning.as_ref().is_some_and(|m| m.best_cosine() >= RELEVANT_COSINE);
        if let Some(keywords) = &self.keywords {
            let files = self.index.files().iter();
            let own_chunks = files.filter(|file| keywords.files[file.id.0 as usize].path(1) > 0.0);
            let matching = keywords.matching().chain(own_chunks.map(|file| file.chunk(0).id));
            let rough = |id: ChunkId| {
                let parts =
                    self.keyword_signals(id).map(|(signal, value)| value * self.weight(signal));
                let role = self.index.file(self.index.file_of(id)).role;
                (parts.iter().sum::<f32>() * priors.of_role(role), id)
            };
            let mut best: Vec<_> = matching.filter(|&id| accepts(id)).map(rough).collect();
            let wanted = count.saturating_mul(3);
            if best.len() > wanted {
                best.select_nth_unstable_by(wanted, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
                best.truncate(wanted);
            }
            candidates.extend(best.into_iter().map(|(_, id)| id));
        }
        if let Some(meaning) = self.meaning.as_ref().filter(|_| is_close || known >= 0.5) {
            candidates.extend(meaning.nearest.iter().map(|near| near.chunk));
        }
        candidates.sort_unstable();
        candidates.dedup();
        candidates
    }

    /// [`Signal::Text`] comes first.
    fn keyword_signals(&self, id: ChunkId) -> [(Signal, f32); 4] {
        let values = self.keywords.as_ref().map_or([0.0; 4], |keywords| {
            let file_id = self.index.file_of(id);
            let (chunk, file) =
                (keywords.chunks[id.0 as usize], keywords.files[file_id.0 as usize]);
            let name = chunk.name.strength(self.index.lengths()[id.0 as usize].name);
            [chunk.text, name, file.text, file.path(name_words(self.index, file_id))]
        });
        let signals = [Signal::Text, Signal::Name, Signal::File, Signal::Path];
        std::array::from_fn(|at| (signals[at], values[at]))
    }

    fn weight(&self, signal: Signal) -> f32 {
        if self.off.contains(&signal) { 0.0 } else { weight(signal) }
    }
}
