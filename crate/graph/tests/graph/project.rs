//! A project in memory, with its graph.

use dowse_graph::{LinkGraph, SourceFile};
use dowse_syntax::Parser;
use dowse_types::FileFacts;

pub fn parse(files: &[(String, String)]) -> Vec<FileFacts> {
    let mut parser = Parser::new(dowse_grammars::find);
    files.iter().map(|(path, text)| parser.parse(path, text)).collect()
}

pub fn link(files: &[(String, String)], facts: &[FileFacts]) -> LinkGraph {
    let sources = files.iter().zip(facts).map(|((path, _), facts)| SourceFile {
        path,
        language: &facts.outline.language,
        references: &facts.references,
    });
    LinkGraph::build(&sources.collect::<Vec<_>>())
}
