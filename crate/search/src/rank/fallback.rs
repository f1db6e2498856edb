//! For a short list: finds the query's words inside longer ones, or spelled nearly the same.

use std::collections::BTreeSet;

use dowse_index::{ChunkId, Index, Lengths, terms};
use rustc_hash::FxHashMap;

use super::priors::Priors;
use super::{Ranked, Reason, Words, order};

const MAX_WORDS: usize = 8;
/// Of the terms that one word leads to, the shortest are tried.
const MAX_TERMS: usize = 64;
const MIN_FRAGMENT: usize = 3;
/// A shorter word is one slip away from too many others.
const MIN_MISSPELLED: usize = 5;
/// From this length on, a word may have two slips.
const LONG_WORD: usize = 10;
/// Priors order hits that match about equally well, and do not overturn a much closer match.
const PRIOR_EFFECT: f32 = 0.25;

/// Appends hits, all scored below those that are there.
pub(super) fn extend(
    index: &Index,
    words: &mut Words,
    priors: &Priors,
    hits: &mut Vec<Ranked>,
    top: usize,
    accepts: impl Fn(ChunkId) -> bool,
) {
    let typed: Vec<String> = words.typed.iter().take(MAX_WORDS).cloned().collect();
    let mut found = FxHashMap::<ChunkId, (Ranked, usize)>::default();
    for word in &typed {
        let mut best = FxHashMap::<ChunkId, (f32, Reason)>::default();
        for (term, closeness, reason) in alternatives(index, word) {
            for (chunk, at) in index.postings(term) {
                let score = closeness * if at.name { 1.0 } else { 0.4 };
                let best = best.entry(chunk).or_insert((0.0, reason.clone()));
                best.0 = best.0.max(score);
            }
            match reason {
                Reason::Contains(word) if !words.fragments.contains(&word) => {
                    words.fragments.push(word)
                }
                _ => drop(words.marked.insert(term.to_owned())),
            }
        }
        for (chunk, (score, reason)) in best {
            let (hit, count) = found
                .entry(chunk)
                .or_insert((Ranked { chunk, score: 0.0, reasons: Vec::new() }, 0));
            hit.score += score / typed.len() as f32;
            hit.reasons.push(reason);
            *count += 1;
        }
    }
    for hit in hits.iter() {
        found.remove(&hit.chunk);
    }
    let ceiling = hits.last().map_or(1.0, |last| last.score);
    // A chance resemblance to one word of several says nothing.
    let most_words =
        found.into_values().filter(|(hit, count)| count * 2 > typed.len() && accepts(hit.chunk));
    let scale = |(hit, _): (Ranked, usize)| {
        let prior = priors.of_chunk(index.chunk(hit.chunk), Lengths::default());
        Ranked { score: hit.score * ceiling * (prior * PRIOR_EFFECT).exp(), ..hit }
    };
    hits.extend(order::best(index, most_words.map(scale).collect(), top - hits.len()));
}

/// The terms that may be meant by `word`, each with how close it is, from 0 to 1.
fn alternatives<'a>(index: &'a Index, word: &str) -> Vec<(&'a str, f32, Reason)> {
    let (stem, length) = (terms::stem(word), word.chars().count());
    let is_used = |term: &&str| index.postings(term).next().is_some();
    let mut found = Vec::new();
    if length >= MIN_FRAGMENT || word.contains(terms::is_unspaced) {
        // A term has lost its ending, which the end of the word may be.
        let fragment = if stem.chars().count() >= MIN_FRAGMENT { &stem } else { word };
        let mut longer =
            Vec::from_iter(&index.terms_containing(word) | &index.terms_containing(fragment));
        longer.sort_by_key(|term| term.len());
        for term in longer.into_iter().filter(is_used).take(MAX_TERMS) {
            let closeness = 0.5 + 0.5 * fragment.len() as f32 / term.len() as f32;
            found.push((term, closeness.min(1.0), Reason::Contains(fragment.to_owned())));
        }
    }
    if found.is_empty() && length >= MIN_MISSPELLED && word.starts_with(char::is_alphabetic) {
        let slips = if length >= LONG_WORD { 2 } else { 1 };
        let initial = &word[..word.ceil_char_boundary(1)];
        let is_near = |term: &&str| {
            [&stem, word].iter().any(|typed| {
                term.len().abs_diff(typed.len()) <= slips
                    && strsim::osa_distance(term, typed) <= slips
            })
        };
        let near: BTreeSet<&str> = index.terms_starting_with(initial).filter(is_near).collect();
        let near = near.into_iter().filter(is_used).take(MAX_TERMS);
        found.extend(near.map(|term| (term, 0.6, Reason::Resembles(term.to_owned()))));
    }
    found
}
