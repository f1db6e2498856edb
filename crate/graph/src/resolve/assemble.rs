//! Numbers the symbols and puts the resolutions and links into their stored form.

use dowse_types::{DefinitionKind, Flags};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Resolver,
    project::{DefId, Name},
    targets::{Namesakes, Resolution},
};
use crate::{
    CallGraph, SymbolId, SymbolKind,
    graph::{Outcome, StoredCall, StoredSymbol},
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
    pub fn assemble(mut self) -> CallGraph {
        let mut graph = CallGraph::default();
        let mut names = KeptNames::default();
        // Supertypes come first: one that is looked up in the middle of a call may need itself.
        let links = self.links();
        let resolutions = self.resolve_calls(&mut graph, &mut names);
        let called =
            resolutions.iter().flat_map(|resolution| &resolution.targets).copied().collect();
        let Numbering { symbol, around } = self.number(&called, &mut graph, &mut names);
        for call in &mut graph.calls {
            call.from = around[call.from as usize];
        }
        let outcome = |Resolution { confidence, targets, is_super }| {
            let targets = targets.into_iter().filter_map(|id: DefId| symbol[id as usize]).collect();
            Outcome { confidence, targets, is_super }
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

    /// Adds every call, for now with a definition as its caller, and gives the distinct resolutions.
    fn resolve_calls(&mut self, graph: &mut CallGraph, names: &mut KeptNames) -> Vec<Resolution> {
        let namesakes = Namesakes::new(&self.project);
        let mut resolutions = Vec::new();
        let mut numbers: FxHashMap<Resolution, u32> = FxHashMap::default();
        for file in 0..self.project.files.len() as u32 {
            let source = self.project.file(file);
            let (sites, first) = (&source.references.calls, source.first_definition);
            let mut by_term = vec![None; source.references.terms.len()];
            for site in sites {
                let outcome = *by_term[site.term as usize].get_or_insert_with(|| {
                    let resolution = self.resolve_site(file, site, &namesakes)?;
                    Some(*numbers.entry(resolution).or_insert_with_key(|resolution| {
                        resolutions.push(resolution.clone());
                        resolutions.len() as u32 - 1
                    }))
                });
                let Some(outcome) = outcome else { continue };
                let name = names.keep(self.name_in(file, site.name));
                graph.calls.push(StoredCall {
                    line: site.line,
                    name,
                    from: first + site.within,
                    outcome,
                });
            }
            graph.call_ends.push(graph.calls.len() as u32);
        }
        resolutions
    }

    fn number(
        &mut self,
        called: &FxHashSet<DefId>,
        graph: &mut CallGraph,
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
                _ if def.name == 0 => continue,
                DefinitionKind::Function => (SymbolKind::Function, self.implementations(id)[0]),
                DefinitionKind::Type => (SymbolKind::Type, self.project.whole(id)),
                _ if self.project.is_type_module(id) => (SymbolKind::Type, self.project.whole(id)),
                _ if called.contains(&id) => (SymbolKind::Variable, id),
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
