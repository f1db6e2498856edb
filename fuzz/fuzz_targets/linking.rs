//! Small projects, with routes and templates: linking after an edit equals linking afresh.
#![no_main]

use dowse_fuzz::{files, parse};
use dowse_graph::{LinkGraph, Sources};
use dowse_types::FileFacts;

libfuzzer_sys::fuzz_target!(|case: &str| {
    let files = files(case);
    let facts = Vec::from_iter(files.iter().map(|(path, text)| (path, parse(path, text))));
    let whole = Vec::from_iter(facts.iter().map(|(path, facts)| (&***path, facts)));
    let Some(edited) = case.len().checked_rem(whole.len()) else { return };
    let [mut without_it, mut overwritten] = [whole.clone(), whole.clone()];
    without_it.remove(edited);
    overwritten[edited].1 = whole[0].1;

    let mut graph = LinkGraph::build(sources(&without_it));
    for project in [&whole, &overwritten, &without_it] {
        let updated = graph.update(sources(project)).sections;
        let fresh = LinkGraph::default().update(sources(project)).sections;
        assert!(updated == fresh, "the links differ");
        graph = LinkGraph::from_sections(updated);
    }
});

fn sources(files: &[(&str, &FileFacts)]) -> Sources {
    let mut sources = Sources::default();
    for (path, facts) in files {
        sources.add(path, &facts.outline.language, facts.references.clone());
    }
    sources
}
