//! Ranks symbols by how much of the project depends on them: PageRank over the calls.

use crate::{Confidence, LinkGraph, SymbolId};

const ROUNDS: usize = 20;
const DAMPING: f32 = 0.8;
/// Tests show what is public, but a project is not about its test helpers.
const TEST_SHARE: f32 = 0.2;
const POSSIBLE_WEIGHT: f32 = 0.2;
/// A possible call with more candidates than this says nothing about any of them.
const MOST_CANDIDATES: usize = 3;

pub(crate) fn rank(graph: &mut LinkGraph) {
    let edges = edges(graph);
    let own: Vec<f32> =
        graph.symbols.iter().map(|symbol| if symbol.is_test { TEST_SHARE } else { 1.0 }).collect();
    // Starting above zero keeps a symbol with a single callee from handing on all that it has,
    // which would put the smallest helpers first.
    let mut outgoing = vec![1.0; own.len()];
    for &(from, _, weight) in &edges {
        outgoing[from as usize] += weight;
    }
    let mut received = vec![0.0; own.len()];
    for _ in 0..ROUNDS {
        let mut next = vec![0.0; own.len()];
        for &(from, to, weight) in &edges {
            let from = from as usize;
            next[to as usize] += DAMPING * (own[from] + received[from]) * weight / outgoing[from];
        }
        received = next;
    }
    // Roots flatten the long tail, and unlike logarithms they are exact on every platform.
    let scores: Vec<f32> = received.iter().zip(&own).map(|(got, own)| (got * own).sqrt()).collect();
    let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    for (symbol, score) in graph.symbols.iter_mut().zip(scores) {
        symbol.importance = (score / best * f32::from(u8::MAX)).ceil() as u8;
    }
}

/// Each pair of symbols once, with the weight of its surest link.
fn edges(graph: &LinkGraph) -> Vec<(SymbolId, SymbolId, f32)> {
    let mut edges = Vec::new();
    for call in graph.calls().filter(|call| call.targets.len() <= MOST_CANDIDATES) {
        let sureness = if call.confidence == Confidence::Resolved { 1.0 } else { POSSIBLE_WEIGHT };
        let caller = graph.symbol(call.from);
        for target in call.targets.iter().map(|&target| graph.symbol(target)) {
            // Use from another file says more than use of a helper nearby.
            let reach = if target.file == call.file { 0.5 } else { 1.0 };
            let weight = sureness * reach / call.targets.len() as f32;
            edges.push((call.from, target.id, weight));
            if let Some(owner) = target.owner.filter(|&owner| Some(owner) != caller.owner) {
                edges.push((call.from, owner, weight / 2.0));
            }
        }
    }
    edges.extend(graph.inherits.iter().map(|&(subtype, supertype)| (subtype, supertype, 1.0)));
    edges.extend(graph.overrides.iter().map(|&(method, above)| (above, method, 0.5)));
    let file_symbol = |file| graph.symbols_in(file).next().map(|symbol| symbol.id);
    let imports = graph.imports.iter();
    edges.extend(imports.filter_map(|&(a, b)| Some((file_symbol(a)?, file_symbol(b)?, 0.5))));
    edges.retain(|(from, to, _)| from != to);
    edges.sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
    edges.dedup_by_key(|&mut (from, to, _)| (from, to));
    edges
}
