//! Ranks symbols by how much of the project depends on them: PageRank over the calls.
//!
//! Other uses have no say, and neither have fields and variables that nothing calls.

use dowse_types::LinkKind;

use crate::{
    Confidence, SymbolId, SymbolKind,
    draft::{Draft, DraftFile, Outcome},
};

const ROUNDS: usize = 20;
const DAMPING: f32 = 0.8;
/// Tests show what is public, but a project is not about its test helpers.
const TEST_SHARE: f32 = 0.2;
const POSSIBLE_WEIGHT: f32 = 0.2;
/// A possible call with more candidates than this says nothing about any of them.
const MOST_CANDIDATES: usize = 3;

/// A symbol, one that it depends on, and how much.
type Edge = (SymbolId, SymbolId, f32);

pub(crate) struct Dependence<'a> {
    graph: &'a Draft,
    edges: Vec<Edge>,
}

impl<'a> Dependence<'a> {
    pub fn new(graph: &'a Draft) -> Self {
        let inherits = graph.inherits.iter();
        let mut edges = Vec::from_iter(inherits.map(|&(subtype, above)| (subtype, above, 1.0)));
        let is_code = |id: SymbolId| graph.symbols[id as usize].kind != SymbolKind::Field;
        let overrides = graph.overrides.iter().filter(|&&(own, up)| is_code(own) && is_code(up));
        edges.extend(overrides.map(|&(method, above)| (above, method, 0.5)));
        let file_symbol = |file| {
            let first = graph.symbols.partition_point(|symbol| symbol.file < file);
            (graph.symbols.get(first)?.file == file).then_some(first as SymbolId)
        };
        let imports = graph.imports.iter();
        edges.extend(imports.filter_map(|&(a, b)| Some((file_symbol(a)?, file_symbol(b)?, 0.5))));
        Self { graph, edges }
    }

    pub fn add_calls(&mut self, file: &DraftFile) {
        let mut edges = Vec::new();
        let symbol = |id: SymbolId| &self.graph.symbols[id as usize];
        let owner_of = |id| {
            let owner = symbol(symbol(id).owner?).ranked_as;
            (symbol(owner).kind != SymbolKind::File).then_some(owner)
        };
        for link in &file.links {
            let Outcome { manner, targets } = &file.outcomes[link.outcome as usize];
            let is_call = || match manner.kind {
                LinkKind::Call => true,
                // A function that is handed on.
                LinkKind::Read => targets.iter().all(|&id| symbol(id).kind == SymbolKind::Function),
                _ => false,
            };
            let call = manner.call.filter(|_| targets.len() <= MOST_CANDIDATES && is_call());
            let Some(confidence) = call else { continue };
            let sureness = if confidence == Confidence::Resolved { 1.0 } else { POSSIBLE_WEIGHT };
            let caller = symbol(link.from).ranked_as;
            for &target in targets {
                // Use from another file says more than use of a helper nearby.
                let reach = if symbol(target).file == symbol(caller).file { 0.5 } else { 1.0 };
                let weight = sureness * reach / targets.len() as f32;
                edges.push((caller, target, weight));
                let owner = owner_of(target).filter(|&owner| Some(owner) != owner_of(caller));
                edges.extend(owner.map(|owner| (caller, owner, weight / 2.0)));
            }
        }
        self.edges.extend(surest(edges));
    }

    /// By symbol, in steps of 1/255.
    pub fn importance(self) -> Vec<u8> {
        let edges = surest(self.edges);
        let symbols = self.graph.symbols.iter();
        let own = Vec::from_iter(symbols.map(|it| if it.is_test { TEST_SHARE } else { 1.0 }));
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
                next[to as usize] +=
                    DAMPING * (own[from] + received[from]) * weight / outgoing[from];
            }
            received = next;
        }
        // Roots flatten the long tail, and unlike logarithms they are exact on every platform.
        let scores = Vec::from_iter(received.iter().zip(&own).map(|(got, own)| (got * own).sqrt()));
        let best = scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        scores.iter().map(|score| (score / best * f32::from(u8::MAX)).ceil() as u8).collect()
    }
}

/// Each pair of different symbols once, with its greatest weight.
fn surest(mut edges: Vec<Edge>) -> Vec<Edge> {
    edges.retain(|(from, to, _)| from != to);
    edges.sort_unstable_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
    edges.dedup_by_key(|&mut (from, to, _)| (from, to));
    edges
}
