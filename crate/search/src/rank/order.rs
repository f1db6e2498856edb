//! Turns the evidence into a list.
//!
//! A file's chance goes to its best chunk alone. So other files come before a file's second hit,
//! but only those that are nearly as likely.

use dowse_index::{ChunkId, Index};
use rustc_hash::FxHashSet;

use super::evidence::{Evidence, Match};
use super::{Ranked, Reason, Signal};

/// A signal is given as a reason if it made this share of the evidence for a hit.
const REASON_SHARE: f32 = 0.12;
const MAX_REASONS: usize = 3;

/// `candidates` ascend. `file_share` of a score is the chance of the file.
pub(super) fn blend(
    evidence: &Evidence,
    candidates: &[ChunkId],
    file_share: f32,
    top: usize,
) -> Vec<Ranked> {
    let index = evidence.index;
    let mut hits = Vec::with_capacity(candidates.len());
    // For each file, where its best chunk stands in `hits`, and its own log-odds.
    let (mut leaders, mut files) = (Vec::new(), Vec::new());
    for chunks in candidates.chunk_by(|&a, &b| index.file_of(a) == index.file_of(b)) {
        let matches: Vec<Match> = chunks.iter().map(|&chunk| evidence.match_of(chunk)).collect();
        let weigh = |(&chunk, &found)| {
            let score = sum(&evidence.of_chunk(chunk, found));
            Ranked { chunk, score, reasons: Vec::new() }
        };
        leaders.push(hits.len());
        files.push(sum(&evidence.of_file(index.file_of(chunks[0]), &matches)));
        hits.extend(best(index, chunks.iter().zip(&matches).map(weigh).collect(), usize::MAX));
    }

    let of_chunks = chances(hits.iter().map(|hit| hit.score).collect());
    for (hit, chance) in hits.iter_mut().zip(of_chunks) {
        hit.score = (1.0 - file_share) * chance;
    }
    for (leader, chance) in leaders.into_iter().zip(chances(files)) {
        hits[leader].score += file_share * chance;
    }
    let explain = |hit: Ranked| Ranked { reasons: reasons(evidence, hit.chunk), ..hit };
    best(index, hits, top).into_iter().map(explain).collect()
}

/// The `top` best, of which the parts of a split definition are one.
pub(super) fn best(index: &Index, mut hits: Vec<Ranked>, top: usize) -> Vec<Ranked> {
    hits.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.chunk.cmp(&b.chunk)));
    let mut wholes = FxHashSet::default();
    let is_new = |hit: &Ranked| {
        let chunk = index.chunk(hit.chunk);
        chunk.part.is_none_or(|part| wholes.insert((chunk.file.id, part.whole)))
    };
    hits.into_iter().filter(is_new).take(top).collect()
}

/// Softmax.
fn chances(mut odds: Vec<f32>) -> Vec<f32> {
    let most = odds.iter().copied().fold(f32::MIN, f32::max);
    odds.iter_mut().for_each(|odds| *odds = (*odds - most).exp());
    let total: f32 = odds.iter().sum();
    odds.into_iter().map(|odds| odds / total).collect()
}

fn sum(terms: &[(Signal, f32)]) -> f32 {
    terms.iter().map(|(_, odds)| odds).sum()
}

fn reasons(evidence: &Evidence, chunk: ChunkId) -> Vec<Reason> {
    let file = evidence.index.chunk(chunk).file;
    let mut terms = Vec::from(evidence.of_chunk(chunk, evidence.match_of(chunk)));
    terms.push((Signal::Path, evidence.path(file.id)));
    terms.retain(|(_, odds)| *odds > 0.0);
    terms.sort_by(|a, b| b.1.total_cmp(&a.1));
    let least = sum(&terms) * REASON_SHARE;
    let strongest = terms.into_iter().take(MAX_REASONS).filter(|(_, odds)| *odds >= least);
    let lowered = evidence.priors.lowers(file.role).then_some(Reason::Lowered(file.role));
    strongest.map(|(signal, _)| Reason::Signal(signal)).chain(lowered).collect()
}
