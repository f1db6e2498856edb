//! Resolves calls across a project and answers questions about them.
//!
//! The crate sees only each file's [`References`](dowse_types::References): it knows neither syntax trees nor the index.

mod columns;
mod draft;
mod graph;
mod hash;
mod importance;
mod resolve;
mod sources;
mod stored;
mod tables;
mod traverse;

pub use graph::{Confidence, Link, LinkGraph, Route, SureCall, Symbol, SymbolId, SymbolKind, Tail};
pub use resolve::route_name;
pub use sources::Sources;
pub use tables::{Copies, Table};
pub use traverse::{Follow, Reference, Step};

/// Raise this when the same references would give another graph, or its stored form changes.
pub const GRAPH_REVISION: u32 = 7;

/// The graph of a project's present files.
pub struct Update {
    /// For [`LinkGraph::open`]. They are the same whichever graph was updated.
    pub sections: Vec<Vec<u8>>,
    /// The files whose sites were resolved. The others' links were taken over.
    pub resolved: Vec<u32>,
}

impl LinkGraph {
    pub fn build(sources: Sources) -> Self {
        Self::from_sections(Self::default().update(sources).sections)
    }

    /// Resolves only the files that differ from this graph's, or that depend on what does.
    pub fn update(&self, Sources { names, files, contents }: Sources) -> Update {
        let (draft, links, resolved) = resolve::resolve(&names, &files, contents, &self.stored);
        drop(files);
        let mut dependence = importance::Dependence::new(&draft);
        let mut writer = stored::Writer::new(&draft, &names);
        for file in links.into_files() {
            dependence.add_calls(&file);
            writer.add(file);
        }
        Update { sections: writer.finish(&dependence.importance()), resolved }
    }
}
