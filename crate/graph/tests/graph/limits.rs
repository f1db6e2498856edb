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

#[test]
fn a_list_of_candidates_says_when_it_is_cut() {
    for (count, is_cut) in [(32, false), (33, true), (300, true)] {
        let mut files = copies(count, "py", "class Job:\n    def step(self): pass\n");
        files.push(("main.py".to_owned(), "def run(job): job.step()\n".to_owned()));
        let graph = graph_of(&files);
        let call = graph.calls_in(count as u32).next().unwrap();
        assert_eq!((call.confidence, call.targets.len()), (Confidence::Possible, 32));
        assert_eq!(call.is_cut, is_cut, "{count}");
    }
}

#[test]
fn a_call_whose_only_candidate_lies_beyond_the_namesakes_is_not_external() {
    let mut files = copies(300, "py", "def step(): pass\n");
    let text = "class Job:\n    def step(self): pass\ndef run(job): job.step()\n";
    files.push(("main.py".to_owned(), text.to_owned()));
    let graph = graph_of(&files);
    let call = graph.calls_in(300).next().unwrap();
    assert_eq!((call.confidence, call.is_cut), (Confidence::Possible, true));
}

#[test]
fn a_function_that_is_handed_on_says_when_its_candidates_are_cut() {
    for (count, is_cut) in [(32, false), (40, true)] {
        let mut files = copies(count, "c", "void run() {}\n");
        files.push(("main.c".to_owned(), "int main() { atexit(run); }\n".to_owned()));
        let graph = graph_of(&files);
        let read = graph.links().find(|link| link.name == "run").unwrap();
        assert_eq!((read.targets.len(), read.is_cut), (32, is_cut));
    }
}
