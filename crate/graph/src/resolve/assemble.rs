//! Numbers the symbols and puts the resolutions and links into their stored form.

use dowse_types::{DefinitionKind, Flags, Site};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Resolver,
    project::{DefId, FileId, Name},
    routes::{JoinedRoute, JoinedRoutes},
    sites::Resolution,
    targets::Namesakes,
};
use crate::{
    LinkGraph, Route, SymbolId, SymbolKind,
    graph::{Outcome, StoredLink, StoredSymbol},
};

/// What each definition is in the graph.
struct Numbering {
    /// Its symbol, or that of the definition which it declares or continues.
    symbol: Vec<Option<SymbolId>>,
    /// The symbol that its code belongs to.
    around: Vec<SymbolId>,
}

/// The names that the graph keeps, numbered in the order of their first use.
#[derive(Default)]
struct KeptNames {
    numbers: FxHashMap<Name, u32>,
    names: Vec<Name>,
}

impl KeptNames {
    fn keep(&mut self, name: Name) -> u32 {
        *self.numbers.entry(name).or_insert_with(|| {
            self.names.push(name);
            self.names.len() as u32 - 1
        })
    }
}

impl Resolver<'_> {
    pub fn assemble(mut self) -> LinkGraph {
        let mut graph = LinkGraph::default();
        let mut names = KeptNames::default();
        // Supertypes come first: one that is looked up in the middle of a call may need itself.
        let links = self.links();
        let JoinedRoutes { routes, links: route_links } = self.join_routes();
        let resolutions = self.resolve_sites(route_links, &mut graph, &mut names);
        let targets = resolutions.iter().flat_map(|resolution| &resolution.targets).copied();
        let used = targets.chain(routes.iter().filter_map(|route| route.handler)).collect();
        let Numbering { symbol, around } = self.number(&used, &mut graph, &mut names);
        for link in &mut graph.links {
            link.from = around[link.from as usize];
        }
        let route = |JoinedRoute { method, path, tail, framework, file, line, handler }| {
            let handler = handler.and_then(|id: DefId| symbol[id as usize]);
            Route { method, path, tail, framework, file, line, handler }
        };
        graph.routes = routes.into_iter().map(route).collect();
        let outcome = |Resolution { kind, confidence, call, targets, is_super, is_cut }| {
            let targets = targets.into_iter().filter_map(|id: DefId| symbol[id as usize]).collect();
            Outcome { kind, confidence, call, targets, is_super, is_cut }
        };
        graph.outcomes = resolutions.into_iter().map(outcome).collect();

        let between_symbols = |pairs: Vec<(DefId, DefId)>| {
            sorted(
                pairs.into_iter().filter_map(|(a, b)| symbol[a as usize].zip(symbol[b as usize])),
            )
        };
        graph.inherits = between_symbols(links.inherits);
        graph.overrides = between_symbols(links.overrides);
        graph.constructs = between_symbols(links.constructs);
        graph.imports = sorted(links.imports.into_iter());
        graph.names = names.names.into_iter().map(|name| self.project.text(name).into()).collect();
        graph
    }

    /// Adds every link, for now from a definition, and gives the distinct resolutions.
    fn resolve_sites(
        &mut self,
        mut route_links: Vec<(FileId, Site, Resolution)>,
        graph: &mut LinkGraph,
        names: &mut KeptNames,
    ) -> Vec<Resolution> {
        let namesakes = Namesakes::new(&self.project);
        let mut resolutions = Vec::new();
        let mut numbers: FxHashMap<Resolution, u32> = FxHashMap::default();
        let mut number = |resolution| {
            *numbers.entry(resolution).or_insert_with_key(|resolution| {
                resolutions.push(resolution.clone());
                resolutions.len() as u32 - 1
            })
        };
        route_links.sort_by_key(|(file, ..)| *file);
        let mut route_links = route_links.into_iter().peekable();
        for file in 0..self.project.files.len() as u32 {
            let source = self.project.file(file);
            let (sites, first) = (&source.references.sites, source.first_definition);
            let mut by_term = FxHashMap::default();
            let mut outcomes = Vec::new();
            for site in sites {
                let resolve = || self.resolve_site(file, site, &namesakes).map(&mut number);
                let outcome = *by_term.entry((site.kind, site.term)).or_insert_with(resolve);
                outcomes.extend(outcome.map(|outcome| (*site, outcome)));
            }
            while let Some((_, site, resolution)) = route_links.next_if(|link| link.0 == file) {
                outcomes.push((site, number(resolution)));
            }
            outcomes.sort_by_key(|(site, _)| (site.line, site.column));
            for (Site { line, column, name, within, .. }, outcome) in outcomes {
                let name = names.keep(self.name_in(file, name));
                graph.links.push(StoredLink { line, column, name, from: first + within, outcome });
            }
            graph.link_ends.push(graph.links.len() as u32);
        }
        resolutions
    }

    fn number(
        &mut self,
        used: &FxHashSet<DefId>,
        graph: &mut LinkGraph,
        names: &mut KeptNames,
    ) -> Numbering {
        let count = self.project.defs.len();
        let mut symbol = vec![None; count];
        let mut is_test = vec![false; count];
        let mut stand_ins = Vec::new();
        let mut own = Vec::new();
        for id in 0..count as DefId {
            self.refuel();
            let def = self.project.def(id);
            is_test[id as usize] = def.flags.has(Flags::TEST)
                || is_test[def.parent as usize]
                || self.project.file(def.file).is_test;
            let (kind, real) = match def.kind {
                _ if def.parent == id => (SymbolKind::File, id),
                _ if def.name == 0 && used.contains(&id) => (SymbolKind::Function, id),
                _ if def.name == 0 => continue,
                DefinitionKind::Function if def.flags.has(Flags::GETTER) => {
                    (SymbolKind::Property, self.implementations(id)[0])
                }
                DefinitionKind::Function => (SymbolKind::Function, self.implementations(id)[0]),
                DefinitionKind::Type => (SymbolKind::Type, self.project.whole(id)),
                _ if self.project.is_type_module(id) => (SymbolKind::Type, self.project.whole(id)),
                DefinitionKind::Alias => (SymbolKind::Type, id),
                DefinitionKind::Variable if self.project.owner(id).is_some() => {
                    (SymbolKind::Field, id)
                }
                DefinitionKind::Variable if !def.flags.has(Flags::LOCAL) => {
                    (SymbolKind::Variable, id)
                }
                _ if used.contains(&id) => (SymbolKind::Variable, id),
                _ => continue,
            };
            if real != id {
                stand_ins.push((id, real));
                continue;
            }
            symbol[id as usize] = Some(graph.symbols.len() as SymbolId);
            own.push(id);
            let (name, is_test) = (names.keep(def.name), is_test[id as usize]);
            let (file, line) = (def.file, def.line);
            graph.symbols.push(StoredSymbol {
                file,
                line,
                name,
                kind,
                owner: None,
                is_test,
                importance: 0,
            });
        }
        let mut around: Vec<SymbolId> = Vec::with_capacity(count);
        for (id, real) in stand_ins {
            symbol[id as usize] = symbol[real as usize];
        }
        for (def, symbol) in self.project.defs.iter().zip(&symbol) {
            // A call's file is that of its caller, so a part of a type in another file cannot be one.
            let here = symbol.filter(|&symbol| graph.symbols[symbol as usize].file == def.file);
            around.push(here.unwrap_or_else(|| around[def.parent as usize]));
        }
        for (at, id) in own.into_iter().enumerate() {
            let owner = self.project.owner(id).and_then(|owner| symbol[owner as usize]);
            let owner = owner.unwrap_or(around[self.project.def(id).parent as usize]);
            let is_owned = graph.symbols[owner as usize].kind != SymbolKind::File;
            graph.symbols[at].owner = is_owned.then_some(owner);
        }
        Numbering { symbol, around }
    }
}

fn sorted(pairs: impl Iterator<Item = (u32, u32)>) -> Vec<(u32, u32)> {
    let mut pairs: Vec<_> = pairs.filter(|(a, b)| a != b).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}
