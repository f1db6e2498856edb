//! Each framework's case, which has the format of `calls.txt`.
//!
//! `[GET /users list]` is a route that the line declares, with its handler: `()` if that has no
//! name, and `-` if there is none. `->list` is a request's link, and `->?list` a possible one.

use std::{fs, path::Path};

use dowse_graph::{Confidence, Link, LinkGraph, SymbolId, SymbolKind};
use dowse_types::LinkKind;

use crate::{annotation, project};

/// The case of each file in the frameworks' data, with its name.
pub fn cases() -> Vec<(String, String)> {
    let case = |entry: fs::DirEntry| {
        let name = Path::new(&entry.file_name()).with_extension("txt").display().to_string();
        let case = fs::read_to_string(format!("../frameworks/cases/{name}"));
        let case = case.unwrap_or_else(|_| panic!("crate/frameworks/cases lacks {name}"));
        (name, case)
    };
    let mut cases = Vec::from_iter(fs::read_dir("../frameworks/data").unwrap().flatten().map(case));
    cases.sort();
    cases
}

pub fn is_request(link: &Link<'_>) -> bool {
    link.kind == LinkKind::Route && link.call.is_some()
}

fn notes(files: &[(String, String)], graph: &LinkGraph, file: u32, line: u32) -> Vec<String> {
    let label = |id: SymbolId| match graph.symbol(id) {
        symbol if symbol.kind == SymbolKind::File => files[symbol.file as usize].0.clone(),
        symbol if symbol.name.is_empty() => "()".to_owned(),
        _ => graph.qualified_name(id),
    };
    let routes = graph.routes().iter().filter(|route| (route.file, route.line) == (file, line));
    let routes = routes.map(|route| {
        format!("[{} {} {}]", route.method, route.path, route.handler.map_or("-".into(), label))
    });
    let links = graph.links_in(file).filter(|link| link.line == line);
    let requests = links.filter(is_request);
    let requests = requests.map(|link| {
        let doubt = if link.confidence == Confidence::Resolved { "" } else { "?" };
        format!("->{doubt}{}", Vec::from_iter(link.targets.iter().map(|&id| label(id))).join("|"))
    });
    routes.chain(requests).collect()
}

#[test]
fn each_framework_has_the_routes_and_requests_of_its_case() {
    let mut wrong = Vec::new();
    for (name, case) in cases() {
        assert!(case.contains("#> "), "{name} expects nothing");
        let files = annotation::files(&case);
        let graph = project::link(&files, &project::parse(&files));
        let actual = annotation::annotate(&files, &graph, notes);
        let lines =
            case.lines().zip(actual.lines()).filter(|(expected, actual)| expected != actual);
        wrong.extend(lines.map(|(expected, actual)| format!("{name}\n- {expected}\n+ {actual}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
