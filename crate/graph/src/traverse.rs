//! Walks over the graph: callers, callees, impact and paths.

use std::collections::{VecDeque, hash_map::Entry};

use dowse_types::LinkKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Confidence, Link, LinkGraph, Symbol, SymbolId, SymbolKind, hash::key_of, stored::Relation,
};

/// These hold the links of over a million lines.
const SAMPLE_PAGES: u32 = 64;

/// Which links a walk may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    Resolved,
    /// Also possible links, to symbols that resolved links do not reach.
    Possible,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference<'a> {
    pub link: Link<'a>,
    /// What the link names, if not the symbol itself: a member that the symbol overrides, the
    /// type that it constructs, or another definition of its table or column.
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
    /// That of the least sure link on the way.
    pub confidence: Confidence,
}

impl LinkGraph {
    /// Resolved links first, then by file and line. An override's include the uses of the members
    /// that it overrides, and a constructor's those that create its type. A table's and a column's
    /// include the reads and writes of their other definitions.
    pub fn references(&self, id: SymbolId) -> Vec<Reference<'_>> {
        self.references_in(id, 1)
    }

    /// All of them, unless the graph [is large](Self::is_large). Then only those in some runs of
    /// files, which are the same for every symbol and are spread over the project.
    pub fn sample_of_references(&self, id: SymbolId) -> Vec<Reference<'_>> {
        self.references_in(id, self.stored.files.count().div_ceil(SAMPLE_PAGES))
    }

    /// Whether the references of a much-used symbol take long to read.
    pub fn is_large(&self) -> bool {
        self.stored.files.count() > SAMPLE_PAGES
    }

    /// Those in the pages whose numbers are multiples of `step`.
    fn references_in(&self, id: SymbolId, step: u32) -> Vec<Reference<'_>> {
        let related = |relation| self.stored.related(relation, id);
        let indirect = related(Relation::Overridden).chain(related(Relation::Constructed));
        let mut seen = FxHashSet::default();
        let mut references = Vec::new();
        for through in std::iter::once(None).chain(indirect.map(Some)) {
            let mut places = self.links_to(through.unwrap_or(id), step);
            // No name in code means a schema's symbol, so none may.
            if through.is_none() && !self.is_in_schema(id) {
                places.extend(self.cut_links_that_may_reach(id, step));
            }
            places.retain(|&place| seen.insert(place));
            places.sort_unstable();
            let links = places.into_iter().map(|(page, at)| self.link(page, at));
            let links = links.filter(|link| {
                let is_access = matches!(link.kind, LinkKind::Read | LinkKind::Write);
                through.is_none() || (link.call.is_some() || is_access) && !link.is_super
            });
            references.extend(links.map(|link| Reference { link, through }));
        }
        for copy in self.copies_of(id) {
            let places = self.links_to(copy, step).into_iter().filter(|&place| seen.insert(place));
            let links = places.map(|(page, at)| Link { call: None, ..self.link(page, at) });
            let links = links.filter(|link| matches!(link.kind, LinkKind::Read | LinkKind::Write));
            references.extend(links.map(|link| Reference { link, through: Some(copy) }));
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
        self.links_from(id).filter_map(Link::as_call).collect()
    }

    /// The links in a symbol's own code, by line.
    pub fn links_from(&self, id: SymbolId) -> impl Iterator<Item = Link<'_>> {
        let page = self.stored.files.find(self.stored.symbols.find(id));
        self.stored.links(page).links_from(id).map(move |at| self.link(page, at))
    }

    /// Every symbol that reaches one of `changed` in at most `hops` links, once, nearest first.
    /// An import leads no further, and is listed only for a file in which nothing else is reached.
    /// [`Symbol::is_test`] picks out the tests. A block such as `it("adds", …)` is no symbol, so the
    /// file or the class around it is listed for each of its lines that reach the change.
    pub fn impact(&self, changed: &[SymbolId], hops: u32, follow: Follow) -> Vec<Step<'_>> {
        let holds_blocks = |id| {
            let Symbol { is_test, kind, .. } = self.symbol(id);
            is_test && matches!(kind, SymbolKind::File | SymbolKind::Type)
        };
        let walk = |follow| {
            walk(changed, hops, follow, &[], holds_blocks, |symbol| {
                self.references(symbol).iter().map(|found| (found.link.from, found.link)).collect()
            })
        };
        let mut steps = walk(Follow::Resolved);
        if follow == Follow::Possible {
            steps.extend(walk(follow));
        }
        let (imports, mut steps): (Vec<_>, Vec<_>) =
            steps.into_iter().partition(|step| step.link.kind == LinkKind::Import);
        let mut symbols = FxHashSet::default();
        steps.retain(|step| {
            symbols.insert((step.symbol, holds_blocks(step.symbol).then_some(step.link.line)))
        });
        let mut files: FxHashSet<_> = steps.iter().map(|step| step.link.file).collect();
        steps.extend(imports.into_iter().filter(|step| files.insert(step.link.file)));
        steps.sort_by_key(|step| (step.hops, step.confidence));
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
            let steps =
                walk(from, u32::MAX, follow, to, |_| false, |symbol| self.reached_from(symbol));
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
                    let related = |relation| self.stored.related(relation, target);
                    let runs = related(Relation::Overriders).chain(related(Relation::Constructors));
                    reached.extend(runs.map(|to| (to, call)));
                }
            }
        }
        reached.sort_by_key(|(_, call)| call.confidence);
        reached
    }

    /// Each as its page and its place there.
    fn links_to(&self, target: SymbolId, step: u32) -> Vec<(u32, u32)> {
        let mut places = Vec::new();
        for page in self.pages(Relation::PagesUsing, target, step) {
            places
                .extend(self.stored.links(page).links_to(target).into_iter().map(|at| (page, at)));
        }
        places
    }

    /// The links with the symbol's name that do not list all of their candidates.
    fn cut_links_that_may_reach(&self, id: SymbolId, step: u32) -> Vec<(u32, u32)> {
        let Symbol { name, kind, .. } = self.symbol(id);
        let fits = |link: Link<'_>| {
            let is_access = matches!(link.kind, LinkKind::Read | LinkKind::Write);
            link.name == name && !(is_access && kind == SymbolKind::Type)
        };
        let mut places = Vec::new();
        for page in self.pages(Relation::PagesCutting, key_of(name), step) {
            let found = self.stored.links(page).cut_links().into_iter();
            places.extend(found.filter(|&at| fits(self.link(page, at))).map(|at| (page, at)));
        }
        places
    }

    fn pages(&self, relation: Relation, left: u32, step: u32) -> impl Iterator<Item = u32> {
        self.stored.related(relation, left).filter(move |page| page.is_multiple_of(step))
    }
}

/// Breadth first, each symbol once unless it `repeats`, though an import does not count as reaching
/// it. Ends with the first of `goals` that it reaches.
fn walk<'a>(
    starts: &[SymbolId],
    most_hops: u32,
    follow: Follow,
    goals: &[SymbolId],
    repeats: impl Fn(SymbolId) -> bool,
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
            let (hops, confidence) = (hops + 1, so_far.max(link.confidence));
            let step = Step { symbol, hops, previous, link, confidence };
            let Entry::Vacant(entry) = reached.entry(symbol) else {
                steps.extend((symbol != previous && repeats(symbol)).then_some(step));
                continue;
            };
            steps.push(step);
            if link.kind == LinkKind::Import {
                continue;
            }
            entry.insert((hops, confidence));
            if goals.contains(&symbol) {
                return steps;
            }
            queue.push_back(symbol);
        }
    }
    steps
}

#[cfg(test)]
mod tests {
    use dowse_types::{DisassembledFunction, References};

    use crate::{LinkGraph, Sources};

    #[test]
    fn a_sample_has_all_references_of_every_other_page() {
        let mut sources = Sources::default();
        for (file, name) in ["a", "b", "c"].into_iter().enumerate() {
            // Enough to fill a page.
            let calls = (2..24_002).map(|line| (line, "a".to_owned())).collect();
            let function = DisassembledFunction { name: name.into(), line: 1, calls };
            sources.add(&format!("{file}.c"), "c", References::of_disassembly(&[function]));
        }
        let graph = LinkGraph::build(sources);
        let id = graph.symbols_named("a").next().unwrap().id;
        let mut expected = graph.references(id);
        assert_eq!((expected.len(), graph.sample_of_references(id).len()), (72_000, 72_000));
        expected.retain(|found| found.link.file != 1);
        assert!(graph.references_in(id, 2) == expected);
    }
}
