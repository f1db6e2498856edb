//! Links out of templates and into them, against what each folder's `templates.txt` says.
//!
//! The format is that of `calls.txt`, but a line lists every link into the project that is no
//! import, by the name as it is written: `total>Cart.total` is a call, `total>read:Cart.total` a
//! read, and `?` marks what is only possible. A file goes by its path.

use std::{cell::Cell, fs, path::PathBuf};

use dowse_grammars::GRAMMARS;
use dowse_graph::{Confidence, Link, LinkGraph, SymbolKind};
use dowse_languages::pack_of;
use dowse_syntax::Parser;
use dowse_types::LinkKind;

use crate::{annotation, project};

const MARK: &str = "  #> ";

fn describe(files: &[(String, String)], graph: &LinkGraph, code: &str, link: Link<'_>) -> String {
    let at_column: String = code.chars().skip(link.column.max(1) as usize - 1).collect();
    let label = |&id| match graph.symbol(id) {
        symbol if symbol.kind == SymbolKind::File => files[symbol.file as usize].0.clone(),
        _ => graph.qualified_name(id),
    };
    let kind = match link.kind {
        LinkKind::Template if link.call.is_some() => "component:".to_owned(),
        LinkKind::Call => String::new(),
        kind => format!("{}:", kind.as_str()),
    };
    let misplaced = if at_column.trim_start_matches('@').starts_with(link.name) { "" } else { "!" };
    let doubt = if link.confidence == Confidence::Resolved { "" } else { "?" };
    let targets = Vec::from_iter(link.targets.iter().map(label)).join("|");
    format!("{misplaced}{}>{kind}{doubt}{targets}", link.name)
}

fn annotate(files: &[(String, String)]) -> String {
    let graph = project::link(files, &project::parse(files));
    let mut annotated = String::new();
    for ((path, text), file) in files.iter().zip(0..) {
        annotated += &format!("--- {path}\n");
        for (code, line) in text.lines().zip(1..) {
            let is_listed = |link: &Link<'_>| {
                link.line == line && link.kind != LinkKind::Import && !link.targets.is_empty()
            };
            let links = graph.links_in(file).filter(is_listed);
            let notes = Vec::from_iter(links.map(|link| describe(files, &graph, code, link)));
            let mark = if notes.is_empty() { "" } else { MARK };
            annotated += &format!("{code}{mark}{}\n", notes.join(" "));
        }
    }
    annotated
}

pub fn cases() -> Vec<PathBuf> {
    let folders = fs::read_dir("../languages/data").unwrap().map(|folder| folder.unwrap().path());
    let mut cases = Vec::from_iter(folders.map(|folder| folder.join("templates.txt")));
    cases.retain(|case| case.exists());
    cases.sort();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn each_template_language_links_its_names() {
    let mut wrong = Vec::new();
    for path in cases() {
        let case = fs::read_to_string(&path).unwrap();
        let actual = annotate(&annotation::files(&case));
        if std::env::var("BLESS").is_ok() {
            fs::write(&path, &actual).unwrap();
        }
        for (expected, actual) in case.lines().zip(actual.lines()).filter(|(a, b)| a != b) {
            wrong.push(format!("{}:\n- {expected}\n+ {actual}", path.display()));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

/// The page has a parser for each pack, and gives a file that needs none to any of them.
#[test]
fn a_file_needs_no_grammar_from_outside_its_pack() {
    thread_local!(static PACK: Cell<Option<&'static str>> = const { Cell::new(None) });
    let mut parser = Parser::new(|name| {
        let grammar = GRAMMARS.iter().find(|grammar| grammar.name == name)?;
        assert_eq!(Some(grammar.pack), PACK.get(), "{name}");
        Some(grammar.language)
    });
    for case in cases() {
        for (path, text) in annotation::files(&fs::read_to_string(case).unwrap()) {
            PACK.set(pack_of(None, &path, Some(&text)));
            assert_eq!(parser.parse(&path, &text).outline.fallback, None, "{path}");
        }
    }
}

#[test]
fn a_template_that_stops_anywhere_has_its_names_in_their_places() {
    let mut parser = Parser::new(dowse_grammars::find);
    for case in cases() {
        for (path, text) in annotation::files(&fs::read_to_string(case).unwrap()) {
            for (end, _) in text.char_indices().step_by(37) {
                let text = format!("{}é", &text[..end]);
                let references = parser.parse(&path, &text).references;
                assert!(references.is_sound(), "{text}");
                let names = Vec::from_iter(references.names.split('\n'));
                for site in references.sites.iter().filter(|it| it.kind == LinkKind::Template) {
                    let line = text.lines().nth(site.line as usize - 1).unwrap();
                    let rest = String::from_iter(line.chars().skip(site.column as usize - 1));
                    assert!(rest.starts_with(names[site.name as usize]), "{text}");
                }
            }
        }
    }
}

#[test]
fn a_template_whose_code_is_beyond_a_limit_says_so() {
    let text = format!("<%= {} %>\n", "(".repeat(dowse_syntax::MAX_NESTING + 1));
    let facts = project::parse(&[("deep.html.erb".to_owned(), text)]);
    let reason = facts[0].outline.fallback.as_deref();
    assert_eq!(reason, Some("the code in its markup could not be parsed, and is not linked"));
}

#[test]
fn a_member_with_too_many_namesakes_says_that_its_list_is_cut() {
    let model = |number| (format!("m{number}.py"), "class Row:\n    title = 1\n".to_owned());
    let mut files = Vec::from_iter((0..300).map(model));
    files.push(("row.html".to_owned(), "{{ row.title }}\n".to_owned()));
    let graph = project::link(&files, &project::parse(&files));
    let link = graph.links_in(300).next().unwrap();
    assert_eq!(
        (link.confidence, link.targets.len(), link.is_cut),
        (Confidence::Possible, 32, true)
    );
}

#[test]
fn namesakes_in_another_language_do_not_cut_a_list() {
    let module = |number| (format!("m{number}.js"), "export default () => {}\n".to_owned());
    let mut files = Vec::from_iter((0..300).map(module));
    files.push(("chart.tpl".to_owned(), "{{ default .Chart.Name .Values.name }}\n".to_owned()));
    let graph = project::link(&files, &project::parse(&files));
    assert_eq!(graph.links_in(300).count(), 0);
}
