//! Turns the candidates' signals into a list.

use std::ops::Range;

use dowse_index::{ChunkId, Snapshot};
use dowse_kernels::max;
use rustc_hash::FxHashSet;

use super::{Candidate, Candidates, Linear, Network, Signal, Signals};

/// How many of the best candidates tell what kind of query it is.
const TELLING: usize = 20;
/// Up to three definitions that the query points at are kept among this many hits.
const FIRST_PAGE: usize = 10;
const MAX_ASSURED: usize = 3;
/// Chosen on the labelled reports. A greater share starts to cost the right function its rank.
const POOLED: f32 = 0.3;

/// Candidates, each with its probability of being the answer.
pub struct Weighed<'a> {
    index: &'a Snapshot,
    candidates: &'a Candidates,
    probabilities: Vec<f32>,
}

/// A candidate in its place.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub candidate: &'a Candidate,
    /// Between 0 and 1.
    pub score: f32,
    /// The query asks for it by name.
    pub is_named: bool,
}

impl Candidates {
    pub fn weigh<'a>(&'a self, index: &'a Snapshot, network: &Network) -> Weighed<'a> {
        let mut probabilities: Vec<f32> =
            self.all.iter().map(|c| network.log_odds(&c.signals)).collect();
        softmax(&mut probabilities);
        Weighed { index, candidates: self, probabilities }
    }

    /// Each file's places among the candidates, and the most that they have of each signal.
    pub fn files(&self, index: &Snapshot) -> impl Iterator<Item = (Range<usize>, Signals)> {
        self.places_of_files(index).map(|places| {
            let mut most = self.all[places.start].signals;
            for candidate in &self.all[places.clone()] {
                most.0.iter_mut().zip(&candidate.signals.0).for_each(|(a, b)| *a = max(*a, *b));
            }
            (places, most)
        })
    }

    fn places_of_files(&self, index: &Snapshot) -> impl Iterator<Item = Range<usize>> {
        let files = self.all.chunk_by(|a, b| index.file_of(a.chunk) == index.file_of(b.chunk));
        files.scan(0, |end, file| {
            *end += file.len();
            Some(*end - file.len()..*end)
        })
    }
}

impl<'a> Weighed<'a> {
    /// The mean signals of the best candidates.
    pub fn summary(&self) -> Signals {
        let (mut mean, best) = (Signals::default(), descending(&self.probabilities));
        let count = best.len().min(TELLING);
        for &at in &best[..count] {
            let signals = self.candidates.all[at].signals.0;
            mean.0.iter_mut().zip(signals).for_each(|(mean, one)| *mean += one / count as f32);
        }
        mean
    }

    /// The signals that the answer can be expected to have, if it is among the candidates.
    pub fn expected(&self) -> Signals {
        let mut mean = Signals::default();
        for (candidate, probability) in self.candidates.all.iter().zip(&self.probabilities) {
            mean.0
                .iter_mut()
                .zip(&candidate.signals.0)
                .for_each(|(mean, one)| *mean += one * probability);
        }
        mean
    }

    /// Whoever names a definition expects to see it, whatever the odds. A report's only frame or
    /// place in this project comes first.
    pub fn favour_pointed_at(&mut self) {
        let Candidates { all, names, .. } = self.candidates;
        let named: Vec<ChunkId> = names.iter().flat_map(|names| names.likeliest()).collect();
        let is_pointed_at = |at: &usize| {
            let Candidate { chunk, signals } = &all[*at];
            named.contains(chunk) || signals[Signal::Mentioned].max(signals[Signal::Frame]) >= 1.0
        };
        let order = descending(&self.probabilities);
        let assured: Vec<usize> =
            order.iter().copied().filter(is_pointed_at).take(MAX_ASSURED).collect();
        let others = order.iter().filter(|at| !assured.contains(at));
        let floor = others.map(|&at| self.probabilities[at]).nth(FIRST_PAGE - assured.len());
        for at in assured {
            self.probabilities[at] =
                self.probabilities[at].max(floor.unwrap_or_default().next_up());
        }
        let frames = (0..all.len()).filter(|&at| all[at].signals[Signal::Frame] > 0.0);
        if let [only] = frames.collect::<Vec<_>>()[..] {
            self.probabilities[only] = 1.0;
        }
    }

    /// A topic is answered by files to read. So the `share` of the probability that the query is
    /// one is spread over the files, and each file's part goes to its best chunk.
    pub fn favour_files(&mut self, model: &Linear, share: f32) {
        let files = self.candidates.files(self.index);
        let (places, mut of_files): (Vec<_>, Vec<_>) =
            files.map(|(places, signals)| (places, model.log_odds(&signals))).unzip();
        softmax(&mut of_files);
        for (places, of_file) in places.into_iter().zip(of_files) {
            let own = &mut self.probabilities[places];
            let best = descending(own)[0];
            own.iter_mut().for_each(|probability| *probability *= 1.0 - share);
            own[best] += share * of_file;
        }
    }

    /// Several likely chunks in one file make it likelier that a report's fault is there. So each
    /// file's best chunk gains a share of the probability of its others.
    pub(super) fn pool_by_file(&mut self) {
        for places in self.candidates.places_of_files(self.index) {
            let own = &mut self.probabilities[places];
            let best = descending(own)[0];
            own[best] += POOLED * (own.iter().sum::<f32>() - own[best]);
        }
    }

    /// The `top` best, of which the parts of a split definition are one. What is named comes first.
    pub fn list(&self, top: usize) -> Vec<Placed<'a>> {
        let Candidates { all, names, .. } = self.candidates;
        let place = |chunk: ChunkId| all.binary_search_by_key(&chunk, |c| c.chunk).ok();
        let probability = |chunk| place(chunk).map_or(0.0, |at| self.probabilities[at]);
        let named = names.iter().flat_map(|names| names.leaders(probability)).filter_map(place);
        let named = named.map(|at| Placed { candidate: &all[at], score: 1.0, is_named: true });
        let rest = descending(&self.probabilities).into_iter();
        let rest = rest.map(|at| Placed {
            candidate: &all[at],
            score: self.probabilities[at],
            is_named: false,
        });
        let mut seen = FxHashSet::default();
        let is_new = |placed: &Placed| {
            let chunk = self.index.chunk(placed.candidate.chunk);
            seen.insert((chunk.file.id, chunk.part.map(|part| part.whole).ok_or(chunk.id)))
        };
        named.chain(rest).filter(is_new).take(top).collect()
    }
}

/// The places of the probabilities, the greatest first, and of equals the earliest.
fn descending(values: &[f32]) -> Vec<usize> {
    // The bits of floats that are not negative are in their order, and integers sort faster.
    let key = |(at, value): (usize, &f32)| u64::from(!value.to_bits()) << 32 | at as u64;
    let mut keys: Vec<u64> = values.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32 as usize).collect()
}

pub fn softmax(values: &mut [f32]) {
    let most = values.iter().copied().fold(f32::MIN, max);
    values.iter_mut().for_each(|value| *value = (*value - most).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
}
