//! Walks over the graph: callers, callees, impact and paths.

use std::collections::{VecDeque, hash_map::Entry};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Confidence, Link, LinkGraph, SymbolId, graph::rights};

/// Which calls a walk may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    Resolved,
    /// Also possible calls, to symbols that resolved calls do not reach.
    Possible,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference<'a> {
    pub link: Link<'a>,
    /// What the call names, if not the symbol itself: a method that the symbol overrides, or the
    /// type that it constructs.
    pub through: Option<SymbolId>,
}

/// A symbol that a walk reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step<'a> {
    pub symbol: SymbolId,
    /// Starts at 1.
    pub hops: u32,
    /// The symbol one hop nearer the start.
    pub previous: SymbolId,
    /// The link between the two.
    pub link: Link<'a>,
    /// That of the least sure call on the way.
    pub confidence: Confidence,
}

/// Sorted pairs that turn the stored graph round. They are made on first use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Adjacency {
    outcomes_by_target: Vec<(SymbolId, u32)>,
    /// The links whose candidates were cut, by their name.
    cut_links: FxHashMap<Box<str>, Vec<u32>>,
    links_by_outcome: Vec<(u32, u32)>,
    links_by_source: Vec<(SymbolId, u32)>,
    /// Each symbol with the overrides and constructors that a call to it may run.
    dispatch: Vec<(SymbolId, SymbolId)>,
}

impl LinkGraph {
    /// Resolved links first, then by file and line. An override's include those that may run the
    /// methods that it overrides, and a constructor's those that create its type.
    pub fn references(&self, id: SymbolId) -> Vec<Reference<'_>> {
        let Adjacency { outcomes_by_target, links_by_outcome, cut_links, .. } = self.adjacency();
        let indirect = rights(&self.overrides, id).chain(rights(&self.constructs, id));
        let mut seen = FxHashSet::default();
        let mut references = Vec::new();
        for through in std::iter::once(None).chain(indirect.map(Some)) {
            let outcomes = rights(outcomes_by_target, through.unwrap_or(id));
            let listed = outcomes.flat_map(|outcome| rights(links_by_outcome, outcome));
            let unlisted = cut_links.get(self.symbol(id).name).into_iter().flatten().copied();
            let links =
                listed.chain(unlisted).filter(|&at| seen.insert(at)).map(|at| self.link(at));
            let links =
                links.filter(|link| through.is_none() || link.call.is_some() && !link.is_super);
            references.extend(links.map(|link| Reference { link, through }));
        }
        references.sort_by_key(|Reference { link, .. }| (link.confidence, link.file, link.line));
        references
    }

    /// The references that may run the symbol, as calls.
    pub fn callers(&self, id: SymbolId) -> Vec<Reference<'_>> {
        let as_call =
            |Reference { link, through }| Some(Reference { link: link.as_call()?, through });
        let mut callers: Vec<_> = self.references(id).into_iter().filter_map(as_call).collect();
        callers.sort_by_key(|Reference { link, .. }| (link.confidence, link.file, link.line));
        callers
    }

    /// The calls in a symbol's own code, by line. Those of nested symbols are theirs.
    pub fn callees(&self, id: SymbolId) -> Vec<Link<'_>> {
        rights(&self.adjacency().links_by_source, id)
            .filter_map(|at| self.link(at).as_call())
            .collect()
    }

    /// Every symbol that reaches one of `changed` in at most `hops` links, once, nearest first.
    /// [`Symbol::is_test`](crate::Symbol::is_test) picks out the tests.
    pub fn impact(&self, changed: &[SymbolId], hops: u32, follow: Follow) -> Vec<Step<'_>> {
        let walk = |follow| {
            walk(changed, hops, follow, &[], |symbol| {
                self.references(symbol).iter().map(|found| (found.link.from, found.link)).collect()
            })
        };
        let mut steps = walk(Follow::Resolved);
        if follow == Follow::Possible {
            let sure: FxHashSet<SymbolId> = steps.iter().map(|step| step.symbol).collect();
            steps.extend(walk(follow).into_iter().filter(|step| !sure.contains(&step.symbol)));
            steps.sort_by_key(|step| (step.hops, step.confidence));
        }
        steps
    }

    /// A shortest chain of calls from one of `from` to one of `to`; empty if the two share a
    /// symbol. A chain of resolved calls is preferred to a shorter one with possible calls.
    pub fn path(
        &self,
        from: &[SymbolId],
        to: &[SymbolId],
        follow: Follow,
    ) -> Option<Vec<Step<'_>>> {
        if from.iter().any(|symbol| to.contains(symbol)) {
            return Some(Vec::new());
        }
        let search = |follow| {
            let steps = walk(from, u32::MAX, follow, to, |symbol| self.reached_from(symbol));
            let last = *steps.last().filter(|step| to.contains(&step.symbol))?;
            let by_symbol: FxHashMap<_, _> =
                steps.iter().map(|step| (step.symbol, *step)).collect();
            let back = |step: &Step<'_>| by_symbol.get(&step.previous).copied();
            let mut path: Vec<Step<'_>> = std::iter::successors(Some(last), back).collect();
            path.reverse();
            Some(path)
        };
        search(Follow::Resolved).or_else(|| (follow == Follow::Possible).then(|| search(follow))?)
    }

    fn reached_from(&self, id: SymbolId) -> Vec<(SymbolId, Link<'_>)> {
        let mut reached = Vec::new();
        for call in self.callees(id) {
            for &target in call.targets {
                reached.push((target, call));
                if !call.is_super {
                    reached.extend(rights(&self.adjacency().dispatch, target).map(|to| (to, call)));
                }
            }
        }
        reached.sort_by_key(|(_, call)| call.confidence);
        reached
    }

    fn adjacency(&self) -> &Adjacency {
        fn sorted(pairs: impl Iterator<Item = (u32, u32)>) -> Vec<(u32, u32)> {
            let mut pairs: Vec<_> = pairs.collect();
            pairs.sort_unstable();
            pairs
        }
        self.adjacency.get_or_init(|| {
            let outcomes = self.outcomes.iter().zip(0..);
            let links = || self.links.iter().zip(0..);
            let mut cut_links: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (link, at) in
                links().filter(|(link, _)| self.outcomes[link.outcome as usize].is_cut)
            {
                cut_links.entry(self.names[link.name as usize].clone()).or_default().push(at);
            }
            let dispatch = self.overrides.iter().chain(&self.constructs);
            Adjacency {
                outcomes_by_target: sorted(outcomes.flat_map(|(outcome, at)| {
                    outcome.targets.iter().map(move |&target| (target, at))
                })),
                cut_links,
                links_by_outcome: sorted(links().map(|(link, at)| (link.outcome, at))),
                links_by_source: sorted(links().map(|(link, at)| (link.from, at))),
                dispatch: sorted(dispatch.map(|&(runs, named)| (named, runs))),
            }
        })
    }
}

/// Breadth first, each symbol once. Ends with the first of `goals` that it reaches.
fn walk<'a>(
    starts: &[SymbolId],
    most_hops: u32,
    follow: Follow,
    goals: &[SymbolId],
    neighbours: impl Fn(SymbolId) -> Vec<(SymbolId, Link<'a>)>,
) -> Vec<Step<'a>> {
    let mut reached: FxHashMap<SymbolId, (u32, Confidence)> =
        starts.iter().map(|&symbol| (symbol, (0, Confidence::Resolved))).collect();
    let mut queue: VecDeque<SymbolId> = starts.iter().copied().collect();
    let mut steps = Vec::new();
    while let Some(previous) = queue.pop_front() {
        let (hops, so_far) = reached[&previous];
        if hops >= most_hops {
            break;
        }
        for (symbol, link) in neighbours(previous) {
            if follow == Follow::Resolved && link.confidence != Confidence::Resolved {
                continue;
            }
            let Entry::Vacant(entry) = reached.entry(symbol) else { continue };
            let &mut (hops, confidence) = entry.insert((hops + 1, so_far.max(link.confidence)));
            steps.push(Step { symbol, hops, previous, link, confidence });
            if goals.contains(&symbol) {
                return steps;
            }
            queue.push_back(symbol);
        }
    }
    steps
}
