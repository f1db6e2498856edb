//! Resolves calls across a project and answers questions about them.
//!
//! The crate sees only each file's [`References`]: it knows neither syntax trees nor the index.

mod graph;
mod importance;
mod resolve;
mod traverse;

use dowse_types::References;
pub use graph::{Confidence, Link, LinkGraph, Route, Symbol, SymbolId, SymbolKind, Tail};
pub use traverse::{Follow, Reference, Step};

/// Raise this when the same references would give another graph, or its stored form changes.
pub const GRAPH_REVISION: u32 = 2;

/// One file of a project. Build files such as `go.mod` count too: they say where imports lead.
#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    pub path: &'a str,
    pub language: &'a str,
    pub references: &'a References,
}

impl LinkGraph {
    /// Files are numbered by their place in `files`.
    pub fn build(files: &[SourceFile<'_>]) -> Self {
        let mut graph = resolve::resolve(files);
        importance::rank(&mut graph);
        graph
    }
}
