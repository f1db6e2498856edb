//! A project in memory, with its graph.

use dowse_graph::{CallGraph, SourceFile};
use dowse_syntax::Parser;
use dowse_types::FileFacts;

pub fn parse(files: &[(String, String)]) -> Vec<FileFacts> {
    let mut parser = Parser::new(dowse_grammars::find);
    files.iter().map(|(path, text)| parser.parse(path, text)).collect()
}

pub fn link(files: &[(String, String)], facts: &[FileFacts]) -> CallGraph {
    let sources = files.iter().zip(facts).map(|((path, _), facts)| SourceFile {
        path,
        language: &facts.outline.language,
        references: &facts.references,
    });
    CallGraph::build(&sources.collect::<Vec<_>>())
}
