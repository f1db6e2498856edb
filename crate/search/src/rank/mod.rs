//! Orders chunks by how well they answer some words. `docs/ranking.md` gives the method.
//!
//! Keywords and vectors each name candidates. The [`Signal`]s then give two chances, that a chunk
//! is the one that is wanted and that its file is, and the query's [`Intent`] blends them.

mod candidates;
mod evidence;
mod fallback;
mod intent;
mod keywords;
mod meaning;
mod order;
mod priors;
mod signal;
mod symbols;
mod words;

use dowse_index::{ChunkId, ChunkView, Index, TextKind};
use dowse_types::Vector;

pub use signal::{Reason, Signal};
pub use words::Words;

use crate::Using;
use evidence::Evidence;
use intent::Intent;
use keywords::Keywords;
use meaning::Meaning;
use priors::Priors;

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
    /// Between 0 and 1.
    pub score: f32,
    /// The strongest first.
    pub reasons: Vec<Reason>,
}

pub fn rank(index: &Index, request: &Request) -> Ranking {
    rank_without(index, request, &[])
}

/// Like [`rank`] with some signals switched off, to measure what each is worth.
pub fn rank_without(index: &Index, request: &Request, off: &[Signal]) -> Ranking {
    let is_on = |signal: Signal| !off.contains(&signal);
    let accepts = |id: ChunkId| request.filter.is_none_or(|filter| filter(index.chunk(id)));
    let count = request.top.max(CANDIDATES);
    let mut words = Words::new(index, request.text, is_on(Signal::WordForms));
    let keywords = (request.using != Using::Vector).then(|| Keywords::new(index, &words));
    let vector = request.vector.filter(|v| request.using != Using::Keyword && index.can_compare(v));
    let filter = request.filter.map(|_| &accepts as &dyn Fn(ChunkId) -> bool);
    let meaning = vector.map(|vector| Meaning::new(index, vector, count, filter));
    let mut named =
        if keywords.is_some() { symbols::named(index, request.text) } else { Vec::new() };
    named.retain(|named| accepts(named.chunk));
    let intent =
        if is_on(Signal::Intent) { Intent::of(request.text, &named) } else { Intent::Topic };

    let priors = Priors::new(&words, intent);
    let evidence = Evidence { index, keywords, meaning, named: &named, priors, off };
    let candidates = candidates::gather(&evidence, &words, count, accepts);
    let file_share = if is_on(Signal::Variety) { intent.file_share() } else { 0.0 };
    let mut hits = order::blend(&evidence, &candidates, file_share, request.top);
    symbols::ensure(&mut hits, &named, request.top);
    if request.using != Using::Vector && (hits.len() as f32) < request.top as f32 * FALLBACK_BELOW {
        fallback::extend(index, &mut words, &evidence.priors, &mut hits, request.top, accepts);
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
    rank_without(index, &request, &[Signal::File, Signal::FileMeaning, Signal::Variety])
}
