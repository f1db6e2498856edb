//! A project in memory, with its graph.

use dowse_graph::{LinkGraph, Sources};
use dowse_syntax::Parser;
use dowse_types::FileFacts;

pub fn parse(files: &[(String, String)]) -> Vec<FileFacts> {
    let mut parser = Parser::new(dowse_grammars::find);
    files.iter().map(|(path, text)| parser.parse(path, text)).collect()
}

pub fn link(files: &[(String, String)], facts: &[FileFacts]) -> LinkGraph {
    LinkGraph::build(sources(files.iter().map(|(path, _)| path).zip(facts)))
}

pub fn sources<'a>(files: impl Iterator<Item = (&'a String, &'a FileFacts)>) -> Sources {
    let mut sources = Sources::default();
    for (path, facts) in files {
        sources.add(path, &facts.outline.language, facts.references.clone());
    }
    sources
}
