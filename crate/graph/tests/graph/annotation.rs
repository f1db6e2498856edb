//! The format of `calls.txt`: a small project in one text, with its graph written beside the code.
//!
//! `--- PATH` starts a file. After `#>`, a line lists its calls: `Cart.add` is resolved,
//! `?Cart.add|Base.add` is possible, and `(add)` is external. `<Base` says that a symbol on the
//! line extends or overrides that one. `add#2` is the second symbol of its qualified name.

use dowse_graph::{Confidence, Link, LinkGraph, SymbolId, SymbolKind};

const MARK: &str = "  #> ";

/// Each file's path and its text, without annotations.
pub fn files(case: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in case.lines() {
        if let Some(path) = line.strip_prefix("--- ") {
            files.push((path.to_owned(), String::new()));
        } else if let Some((_, text)) = files.last_mut() {
            text.push_str(line.split(MARK).next().unwrap_or(line));
            text.push('\n');
        }
    }
    files
}

pub fn annotate(files: &[(String, String)], graph: &LinkGraph) -> String {
    let mut case = String::new();
    for ((path, text), file) in files.iter().zip(0..) {
        case += &format!("--- {path}\n");
        for (code, line) in text.lines().zip(1..) {
            let symbols = graph.symbols_in(file).filter(|symbol| symbol.line == line);
            let above = symbols
                .flat_map(|symbol| [graph.supertypes(symbol.id), graph.overridden(symbol.id)]);
            let links = above.flatten().map(|id| format!("<{}", label(graph, id)));
            let calls = graph.calls_in(file).filter(|call| call.line == line);
            let notes: Vec<String> = links.chain(calls.map(|call| describe(graph, call))).collect();
            let mark = if notes.is_empty() { "" } else { MARK };
            case += &format!("{code}{mark}{}\n", notes.join(" "));
        }
    }
    case
}

fn describe(graph: &LinkGraph, call: Link<'_>) -> String {
    let targets: Vec<String> = call.targets.iter().map(|&id| label(graph, id)).collect();
    match call.confidence {
        Confidence::Resolved => targets.concat(),
        Confidence::Possible => format!("?{}", targets.join("|")),
        Confidence::External => format!("({})", call.name),
    }
}

fn label(graph: &LinkGraph, id: SymbolId) -> String {
    let name = graph.qualified_name(id);
    let is_field = |id| graph.symbol(id).kind == SymbolKind::Field;
    let is_alike = |&other: &SymbolId| is_field(other) == is_field(id);
    match (0..id).filter(is_alike).filter(|&other| graph.qualified_name(other) == name).count() {
        0 => name,
        earlier => format!("{name}#{}", earlier + 1),
    }
}
