//! The format of `calls.txt`: a small project in one text, with its graph written beside the code.
//!
//! `--- PATH` starts a file. After `#>`, a line lists its calls: `Cart.add` is resolved,
//! `?Cart.add|Base.add` is possible, and `(add)` is external. `<Base` says that a symbol on the
//! line extends or overrides that one. `add#2` is the second symbol of its qualified name.
//!
//! `uses.txt` lists the links that are no calls, each after its kind: `read:Cart.total`. One that
//! runs its target ends in `()`, and one that may do so in `(?)`. A file goes by its path.

use dowse_graph::{Confidence, Link, LinkGraph, SymbolId, SymbolKind};
use dowse_types::LinkKind;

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

/// What is written beside a line of a file.
pub type Notes = fn(&[(String, String)], &LinkGraph, u32, u32) -> Vec<String>;

pub fn annotate(files: &[(String, String)], graph: &LinkGraph, notes: Notes) -> String {
    let mut case = String::new();
    for ((path, text), file) in files.iter().zip(0..) {
        case += &format!("--- {path}\n");
        for (code, line) in text.lines().zip(1..) {
            let notes = notes(files, graph, file, line);
            let mark = if notes.is_empty() { "" } else { MARK };
            case += &format!("{code}{mark}{}\n", notes.join(" "));
        }
    }
    case
}

pub fn calls(_: &[(String, String)], graph: &LinkGraph, file: u32, line: u32) -> Vec<String> {
    let symbols = graph.symbols_in(file).filter(|symbol| symbol.line == line);
    let above =
        symbols.flat_map(|symbol| [graph.supertypes(symbol.id), graph.overridden(symbol.id)]);
    let links = above.flatten().map(|id| format!("<{}", label(graph, id)));
    let calls = graph.calls_in(file).filter(|call| call.line == line);
    links.chain(calls.map(|call| describe(graph, call))).collect()
}

pub fn uses(files: &[(String, String)], graph: &LinkGraph, file: u32, line: u32) -> Vec<String> {
    let links = graph.links_in(file).filter(|link| link.line == line);
    let note = |link: Link<'_>| {
        let code = files[file as usize].1.lines().nth(line as usize - 1).unwrap_or_default();
        let at_column: String = code.chars().skip(link.column as usize - 1).collect();
        assert!(at_column.starts_with(link.name), "{} is not at {at_column:?}", link.name);
        let target = match link.targets.first().map(|&id| graph.symbol(id)) {
            Some(symbol) if symbol.kind == SymbolKind::File => {
                files[symbol.file as usize].0.clone()
            }
            _ => describe(graph, link),
        };
        let call = match link.call {
            Some(Confidence::Resolved) => "()",
            Some(_) => "(?)",
            None => "",
        };
        (link.kind != LinkKind::Call).then(|| format!("{}:{target}{call}", link.kind.as_str()))
    };
    links.filter_map(note).collect()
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
