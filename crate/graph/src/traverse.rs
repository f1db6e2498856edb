//! Walks over the graph: callers, callees, impact and paths.

use std::collections::{VecDeque, hash_map::Entry};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Call, CallGraph, Confidence, SymbolId, graph::rights};

/// Which calls a walk may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    Resolved,
    /// Also possible calls, to symbols that resolved calls do not reach.
    Possible,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Caller<'a> {
    pub call: Call<'a>,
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
    /// The call between the two.
    pub call: Call<'a>,
    /// That of the least sure call on the way.
    pub confidence: Confidence,
}

/// Sorted pairs that turn the stored graph round. They are made on first use.
#[derive(Clone, Debug, Default)]
pub(crate) struct Adjacency {
    outcomes_by_target: Vec<(SymbolId, u32)>,
    calls_by_outcome: Vec<(u32, u32)>,
    calls_by_caller: Vec<(SymbolId, u32)>,
    /// Each symbol with the overrides and constructors that a call to it may run.
    dispatch: Vec<(SymbolId, SymbolId)>,
}

impl CallGraph {
    /// Resolved calls first, then by file and line. An override's callers include those of the
    /// methods that it overrides, and a constructor's those of its type.
    pub fn callers(&self, id: SymbolId) -> Vec<Caller<'_>> {
        let Adjacency { outcomes_by_target, calls_by_outcome, .. } = self.adjacency();
        let indirect = rights(&self.overrides, id).chain(rights(&self.constructs, id));
        let mut seen = FxHashSet::default();
        let mut callers = Vec::new();
        for through in std::iter::once(None).chain(indirect.map(Some)) {
            let outcomes = rights(outcomes_by_target, through.unwrap_or(id));
            for outcome in outcomes.filter(|&outcome| seen.insert(outcome)) {
                let calls = rights(calls_by_outcome, outcome).map(|at| self.call(at));
                let calls = calls.filter(|call| through.is_none() || !call.is_super);
                callers.extend(calls.map(|call| Caller { call, through }));
            }
        }
        callers.sort_by_key(|Caller { call, .. }| (call.confidence, call.file, call.line));
        callers
    }

    /// The calls in a symbol's own code, by line. Those of nested symbols are theirs.
    pub fn callees(&self, id: SymbolId) -> Vec<Call<'_>> {
        rights(&self.adjacency().calls_by_caller, id).map(|at| self.call(at)).collect()
    }

    /// Every symbol that reaches one of `changed` in at most `hops` calls, once, nearest first.
    /// [`Symbol::is_test`](crate::Symbol::is_test) picks out the tests.
    pub fn impact(&self, changed: &[SymbolId], hops: u32, follow: Follow) -> Vec<Step<'_>> {
        let walk = |follow| {
            walk(changed, hops, follow, &[], |symbol| {
                self.callers(symbol).iter().map(|caller| (caller.call.from, caller.call)).collect()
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

    fn reached_from(&self, id: SymbolId) -> Vec<(SymbolId, Call<'_>)> {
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
            let calls = || self.calls.iter().zip(0..);
            let dispatch = self.overrides.iter().chain(&self.constructs);
            Adjacency {
                outcomes_by_target: sorted(outcomes.flat_map(|(outcome, at)| {
                    outcome.targets.iter().map(move |&target| (target, at))
                })),
                calls_by_outcome: sorted(calls().map(|(call, at)| (call.outcome, at))),
                calls_by_caller: sorted(calls().map(|(call, at)| (call.from, at))),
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
    neighbours: impl Fn(SymbolId) -> Vec<(SymbolId, Call<'a>)>,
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
        for (symbol, call) in neighbours(previous) {
            if follow == Follow::Resolved && call.confidence != Confidence::Resolved {
                continue;
            }
            let Entry::Vacant(entry) = reached.entry(symbol) else { continue };
            let &mut (hops, confidence) = entry.insert((hops + 1, so_far.max(call.confidence)));
            steps.push(Step { symbol, hops, previous, call, confidence });
            if goals.contains(&symbol) {
                return steps;
            }
            queue.push_back(symbol);
        }
    }
    steps
}
