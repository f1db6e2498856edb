//! Links each call to the function of its name in the same file.

use dowse_types::DefinitionKind;
use rustc_hash::FxHashMap;

use crate::{
    CallGraph, Confidence, SourceFile, SymbolKind,
    graph::{Outcome, StoredCall, StoredSymbol},
};

pub(crate) fn resolve(files: &[SourceFile<'_>]) -> CallGraph {
    let mut graph = CallGraph::default();
    for (source, file) in files.iter().zip(0..) {
        let (first_name, first_symbol) = (graph.names.len() as u32, graph.symbols.len() as u32);
        graph.names.extend(source.references.names.lines().map(Box::from));
        let mut named = FxHashMap::default();
        for definition in &source.references.definitions {
            let is_file = definition.kind == DefinitionKind::Module;
            named.insert(definition.name, graph.symbols.len() as u32);
            graph.symbols.push(StoredSymbol {
                file,
                line: definition.line,
                name: first_name + definition.name,
                kind: if is_file { SymbolKind::File } else { SymbolKind::Function },
                owner: None,
                is_test: false,
                importance: 0,
            });
        }
        for site in &source.references.calls {
            let targets: Vec<_> = named.get(&site.name).copied().into_iter().collect();
            let confidence =
                if targets.is_empty() { Confidence::External } else { Confidence::Resolved };
            graph.calls.push(StoredCall {
                line: site.line,
                name: first_name + site.name,
                from: first_symbol + site.within,
                outcome: graph.outcomes.len() as u32,
            });
            graph.outcomes.push(Outcome { confidence, targets, is_super: false });
        }
        graph.call_ends.push(graph.calls.len() as u32);
    }
    graph
}
