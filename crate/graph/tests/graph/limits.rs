//! Projects in which many definitions share a name.

use dowse_graph::{Confidence, LinkGraph};

use crate::project;

fn copies(count: usize, ending: &str, text: &str) -> Vec<(String, String)> {
    (0..count).map(|number| (format!("copy{number}.{ending}"), text.to_owned())).collect()
}

fn graph_of(files: &[(String, String)]) -> LinkGraph {
    project::link(files, &project::parse(files))
}

#[test]
fn a_prototype_with_many_bodies_lists_32_of_them() {
    let mut files = copies(40, "c", "void run() {}\n");
    files.push(("main.c".to_owned(), "void run();\nint main() { run(); }\n".to_owned()));
    let graph = graph_of(&files);
    let call = graph.calls_in(40).find(|call| call.name == "run").unwrap();
    assert_eq!((call.confidence, call.targets.len()), (Confidence::Possible, 32));
}

#[test]
fn a_file_finds_its_own_macro_among_many_of_that_name() {
    let text = "macro_rules! check { () => {}; }\nfn run() { check!(); }\n";
    let graph = graph_of(&copies(60, "rs", text));
    for file in 0..60 {
        let call = graph.calls_in(file).find(|call| call.name == "check").unwrap();
        assert_eq!(call.confidence, Confidence::Resolved);
        assert_eq!(graph.symbol(call.targets[0]).file, file);
    }
}
