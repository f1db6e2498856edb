//! Reads the previous graph's links in terms of today's definitions.

use rustc_hash::FxHashMap;

use super::Digests;
use crate::{
    draft::Outcome,
    resolve::{
        findings::{Trace, path_hash},
        project::{DefId, FileId, Project},
    },
    stored::{LinkPage, Stored, TracePage},
};

pub struct Previous<'g> {
    graph: &'g Stored,
    /// By today's file: the number that it had.
    files: Vec<Option<FileId>>,
    /// By symbol: the definition that is probably it today. A seal shows whether it is.
    definitions: Vec<Option<DefId>>,
    /// The page that was last read.
    page: Option<(u32, LinkPage, TracePage)>,
}

impl<'g> Previous<'g> {
    pub fn new(graph: &'g Stored, project: &Project<'_>, digests: &Digests) -> Self {
        let today = project.files.iter().map(|file| path_hash(file.path)).zip(0..);
        let today: FxHashMap<u32, FileId> = today.collect();
        let mut files = vec![None; project.files.len()];
        let mut definitions = vec![None; graph.symbols.total() as usize];
        for page in 0..graph.files.count() {
            let traces = graph.read_traces(page);
            let (first_symbol, symbols) = (graph.symbols_of(page).start, graph.read_symbols(page));
            for (path, old) in traces.paths().iter().zip(graph.files.get(page)) {
                let Some(&file) = today.get(path) else { continue };
                files[file as usize] = Some(old);
                let named = |id: DefId| {
                    let name = project.text(project.defs[id as usize].name);
                    ((name, digests.ranks[id as usize]), id)
                };
                let named: FxHashMap<_, _> = project.definitions_in(file).map(named).collect();
                for id in graph.symbols.get(old) {
                    let at = id - first_symbol;
                    let key = (symbols.symbol(at, id, old).name, traces.ranks[at as usize]);
                    definitions[id as usize] = named.get(&key).copied();
                }
            }
        }
        Self { graph, files, definitions, page: None }
    }

    /// `None` if the file is new, or one of its targets is gone.
    pub fn trace(&mut self, file: FileId) -> Option<Trace> {
        let (graph, old) = (self.graph, self.files[file as usize]?);
        let page = graph.files.find(old);
        self.page.take_if(|(read, ..)| *read != page);
        let read = || (page, graph.read_links(page), graph.read_traces(page));
        let (_, links, traces) = self.page.get_or_insert_with(read);
        let at = old - graph.files.get(page).start;
        let (keys, seal) = (traces.keys(at).to_vec(), traces.seal(at));
        let mut trace = Trace { keys, seal, ..Trace::default() };
        let mut numbers = FxHashMap::default();
        for link in links.files.get(at) {
            let Some(site) = traces.sites[link as usize].checked_sub(1) else { continue };
            let (outcome, next) = (links.outcomes[link as usize], trace.outcomes.len() as u32);
            let number = *numbers.entry(outcome).or_insert(next);
            if number == next {
                let targets = links.targets(outcome).iter();
                let targets =
                    targets.map(|&id| self.definitions[id as usize]).collect::<Option<_>>()?;
                trace.outcomes.push(Outcome { manner: links.manner(outcome), targets });
            }
            trace.links.push((site, number));
        }
        Some(trace)
    }
}
