//! Orders chunks by how well they answer some words. `docs/ranking.md` gives the method.
//!
//! Keywords and vectors each name candidates. Every [`Signal`] then adds to or scales a candidate's
//! score, and hits are picked from the top with some variety across files.

mod fallback;
mod keywords;
mod meaning;
mod priors;
mod score;
mod signal;
mod symbols;
mod variety;
mod words;

use dowse_index::{ChunkId, ChunkView, Index, TextKind};
use dowse_types::Vector;

pub use signal::{Reason, Signal};
pub use words::Words;

use crate::Using;
use keywords::Keywords;
use meaning::Meaning;
use score::Scorer;

/// If keywords and vectors fill less of the list than this, parts of words are tried.
const FALLBACK_BELOW: f32 = 0.4;
/// How many candidates each source names, or as many as are asked for.
const CANDIDATES: usize = 200;

pub type ChunkFilter<'a> = &'a dyn Fn(ChunkView) -> bool;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub text: &'a str,
    /// That of `text`. Without it, keywords alone rank.
    pub vector: Option<&'a Vector>,
    pub using: Using,
    pub top: usize,
    pub filter: Option<ChunkFilter<'a>>,
}

#[derive(Default)]
pub struct Ranking {
    /// The best first. Empty if nothing is relevant.
    pub hits: Vec<Ranked>,
    pub words: Words,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ranked {
    pub chunk: ChunkId,
    pub score: f32,
    /// The strongest first.
    pub reasons: Vec<Reason>,
}

pub fn rank(index: &Index, request: &Request) -> Ranking {
    rank_without(index, request, &[])
}

/// Like [`rank`] with some signals switched off, to measure what each is worth.
pub fn rank_without(index: &Index, request: &Request, off: &[Signal]) -> Ranking {
    let accepts = |id: ChunkId| request.filter.is_none_or(|filter| filter(index.chunk(id)));
    let count = request.top.max(CANDIDATES);
    let mut words = Words::new(index, request.text, !off.contains(&Signal::WordForms));
    let keywords = (request.using != Using::Vector).then(|| Keywords::new(index, &words));
    let vector = request.vector.filter(|v| request.using != Using::Keyword && index.can_compare(v));
    let filter = request.filter.map(|_| &accepts as &dyn Fn(ChunkId) -> bool);
    let meaning = vector.map(|vector| Meaning::new(index, vector, count, filter));
    let mut named =
        if keywords.is_some() { symbols::named(index, request.text) } else { Vec::new() };
    named.retain(|named| accepts(named.chunk));

    let scorer = Scorer { index, words: &words, keywords, meaning, named: &named, off };
    let scored = scorer.score(count, accepts);
    let mut hits = variety::pick(index, scored, request.top, !off.contains(&Signal::Variety));
    symbols::ensure(&mut hits, &named, request.top);
    if request.using != Using::Vector && (hits.len() as f32) < request.top as f32 * FALLBACK_BELOW {
        fallback::extend(index, &mut words, &mut hits, request.top, accepts);
    }
    Ranking { hits, words }
}

/// The chunks most like `chunk`, which is not among them.
pub fn similar(index: &Index, chunk: ChunkId, top: usize, filter: Option<ChunkFilter>) -> Ranking {
    let own = index.chunk(chunk);
    let is_other = |other: ChunkView| {
        let is_same = other.file.id == own.file.id && other.lines.overlaps(own.lines);
        !is_same && filter.is_none_or(|filter| filter(other))
    };
    // The card's words without its path's, which would favour whatever lies beside it.
    let card = index.card(chunk);
    let text = card.split_once(". ").map_or(&*card, |(_, rest)| rest);
    let vector =
        index.vector(chunk, TextKind::Body).or_else(|| index.vector(chunk, TextKind::Card));
    let (vector, using) = (vector.as_ref(), Using::Hybrid);
    let request = Request { text, vector, using, top, filter: Some(&is_other) };
    rank_without(index, &request, &[Signal::File, Signal::Path])
}
