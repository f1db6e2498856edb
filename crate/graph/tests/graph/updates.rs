//! An update gives what a fresh build does, and resolves only the files that an edit concerns.

use std::{collections::BTreeMap, fs};

use dowse_graph::{LinkGraph, Update};
use dowse_languages::LANGUAGES;
use dowse_syntax::Parser;
use dowse_types::FileFacts;

use crate::{annotation, data, routes, templates};

const EDITS_A_LANGUAGE: usize = 24;
const EDITS_A_FRAMEWORK: usize = 12;

struct Project {
    parser: Parser,
    files: BTreeMap<String, (String, FileFacts)>,
    graph: LinkGraph,
}

impl Project {
    fn new(case: &str) -> Self {
        let parser = Parser::new(dowse_grammars::find);
        let mut project = Self { parser, files: BTreeMap::new(), graph: LinkGraph::default() };
        annotation::files(case).into_iter().for_each(|(path, text)| project.write(&path, text));
        project.update("the first pass");
        project
    }

    fn write(&mut self, path: &str, text: String) {
        let facts = self.parser.parse(path, &text);
        self.files.insert(path.to_owned(), (text, facts));
    }

    fn replace(&mut self, path: &str, old: &str, new: &str) {
        let text = &self.files[path].0;
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// The paths of the files that were resolved.
    fn update(&mut self, edit: &str) -> Vec<&str> {
        let sources = || crate::project::sources(self.files.iter().map(|(path, it)| (path, &it.1)));
        let Update { sections, resolved } = self.graph.update(sources());
        let fresh = LinkGraph::default().update(sources()).sections;
        if sections != fresh {
            let [updated, fresh] = [sections, fresh].map(LinkGraph::from_sections);
            let differing = updated.links().zip(fresh.links()).find(|(a, b)| a != b);
            panic!("after {edit}, the update and a fresh build differ: {differing:#?}");
        }
        self.graph = LinkGraph::from_sections(sections);
        let paths = Vec::from_iter(self.files.keys());
        resolved.into_iter().map(|file| paths[file as usize].as_str()).collect()
    }
}

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % count.max(1)
    }

    fn pick<T: Clone + Default>(&mut self, items: &[T]) -> T {
        items.get(self.below(items.len())).cloned().unwrap_or_default()
    }
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| word.len() > 2).collect()
}

/// Makes one edit, and says which. `originals` are the files as they were at first.
fn edit(project: &mut Project, originals: &[(String, String)], dice: &mut Dice) -> String {
    let [(path, original), (other, other_text)] = [(); 2].map(|()| dice.pick(originals));
    let Some(text) = project.files.get(&path).map(|file| file.0.clone()) else {
        project.write(&path, original);
        return format!("adding {path}");
    };
    let (folder, name) = path
        .rsplit_once('/')
        .map_or(("", &*path), |(_, name)| path.split_at(path.len() - name.len()));
    let mut lines = Vec::from_iter(text.lines());
    let [at, to] = [(); 2].map(|()| dice.below(lines.len()));
    let what = match dice.below(10) {
        0 => {
            project.files.remove(&path);
            "deleting it".to_owned()
        }
        1 | 2 => {
            let new = dice.pick(&[format!("{folder}a{name}"), format!("copy/{path}"), name.into()]);
            let is_copy = dice.below(2) == 0;
            project.files.retain(|known, _| is_copy || *known != path);
            project.write(&new, text);
            format!("writing it to {new}")
        }
        3 => {
            project.write(&path, other_text);
            project.write(&other, text);
            format!("swapping it with {other}")
        }
        4 => {
            project.write(&path, original);
            "restoring it".to_owned()
        }
        5 | 6 if !lines.is_empty() => {
            let line = lines.remove(at);
            lines.splice(to..to, (dice.below(2) == 0).then_some(line));
            project.write(&path, lines.join("\n"));
            format!("moving or deleting line {}", at + 1)
        }
        _ => {
            let (old, new) = (dice.pick(&words(&text)), dice.pick(&words(&other_text)));
            project.write(&path, text.replacen(old, new, dice.pick(&[1, usize::MAX])));
            format!("replacing {old} with {new}")
        }
    };
    format!("{what} ({path})")
}

#[test]
fn any_series_of_edits_ends_as_a_fresh_build_does() {
    let mut kept = 0;
    let cases = ["calls", "uses"].map(|case| LANGUAGES.iter().map(move |it| (it.folder, case)));
    let paths = cases.into_iter().flatten();
    let paths = paths.map(|(folder, case)| format!("../languages/data/{folder}/{case}.txt"));
    let frameworks = ["imports", "libraries", "rust", "wrappers"];
    let paths = paths.chain(frameworks.map(|case| format!("tests/graph/frameworks/{case}.txt")));
    let paths = paths.map(Into::into).chain(templates::cases());
    for (path, seed) in paths.chain(vec!["tests/graph/spelled.txt".into(); 4]).zip(1..) {
        let Ok(case) = fs::read_to_string(path) else { continue };
        let (mut project, originals) = (Project::new(&case), annotation::files(&case));
        let mut dice = Dice(seed);
        for _ in 0..EDITS_A_LANGUAGE {
            let edit = edit(&mut project, &originals, &mut dice);
            kept += project.files.len() - project.update(&edit).len();
        }
    }
    assert!(kept > 500, "only {kept} files kept their links");
}

#[test]
fn routes_and_requests_end_as_in_a_fresh_build() {
    let (mut routes, mut requests) = (0, 0);
    for ((_, case), seed) in routes::cases().into_iter().zip(1..) {
        let (mut project, originals) = (Project::new(&case), annotation::files(&case));
        let mut dice = Dice(seed);
        for _ in 0..EDITS_A_FRAMEWORK {
            let edit = edit(&mut project, &originals, &mut dice);
            project.update(&edit);
            routes += project.graph.routes().len();
            requests += project.graph.links().filter(routes::is_request).count();
        }
    }
    assert!(routes > 500 && requests > 50, "only {routes} routes and {requests} requests");
}

#[test]
fn tables_and_queries_end_as_in_a_fresh_build() {
    let mut links = 0;
    for (path, seed) in data::cases().into_iter().zip(1..) {
        let case = fs::read_to_string(path).unwrap();
        let (mut project, originals) = (Project::new(&case), annotation::files(&case));
        let mut dice = Dice(seed);
        for _ in 0..EDITS_A_FRAMEWORK {
            let edit = edit(&mut project, &originals, &mut dice);
            project.update(&edit);
            let targets = project.graph.links().flat_map(|link| link.targets);
            links += targets.flat_map(|&id| project.graph.tables_of(id)).count();
        }
    }
    assert!(links > 500, "only {links} links to tables");
}

const SHOP: &str = "\
--- cart.ts
import { Mailer } from './mail';
export class Cart {
  total(): number { return 1; }
  mailer(): Mailer { return new Mailer(); }
}
--- checkout.ts
import { Cart } from './cart';
export function checkOut(cart: Cart) { cart.mailer().send(); }
--- mail.ts
export class Mailer { send(): void { wait(); } }
export class Courier { send(): void {} }
--- report.ts
import { tax } from './tax';
export function report(): void { tax(); }
--- unrelated.ts
export function alone(): void { console.log(1); }
";

#[test]
fn an_edit_resolves_only_the_files_that_it_concerns() {
    let mut shop = Project::new(SHOP);
    assert!(shop.update("nothing").is_empty());

    shop.replace("mail.ts", "export", "\n\n// Sends mail.\nexport");
    assert_eq!(shop.update("shifting lines"), ["mail.ts"]);

    shop.replace("mail.ts", "wait();", "[1].forEach(() => wait()); function again() {} again();");
    assert_eq!(shop.update("changing a body"), ["mail.ts"]);

    shop.replace("cart.ts", "export class", "export function emptyCart(): void {}\nexport class");
    assert_eq!(shop.update("adding a function"), ["cart.ts"]);

    shop.replace("cart.ts", "{ Mailer }", "{ Courier as Mailer }");
    assert_eq!(shop.update("changing what a method returns"), ["cart.ts", "checkout.ts"]);

    shop.write("tax.ts", "export function tax(): void {}\n".to_owned());
    assert_eq!(shop.update("adding a file that was missed"), ["report.ts", "tax.ts"]);

    shop.files.remove("unrelated.ts");
    assert!(shop.update("deleting a file that nothing uses").is_empty());

    let (text, _) = shop.files.remove("tax.ts").unwrap();
    shop.write("tax/index.ts", text);
    assert_eq!(shop.update("moving a file"), ["report.ts", "tax/index.ts"]);
}

#[test]
fn an_include_finds_a_file_that_came_later_or_lies_nearer() {
    for (includer, line, name, code) in [
        ("lib/cart.rb", "require_relative 'item'", "item.rb", "class Item; end"),
        ("lib/cart.c", "#include \"item.h\"", "item.h", "struct item { int price; };"),
    ] {
        let mut project = Project::new(&format!("--- {includer}\n{line}\n"));
        for folder in ["vendor", "lib"] {
            let path = format!("{folder}/{name}");
            project.write(&path, code.to_owned());
            assert!(project.update(&path).contains(&includer), "{path}");
        }
        project.write(&format!("other_{name}"), String::new());
        assert!(!project.update("adding another file").contains(&includer));
    }
}

#[test]
fn a_file_whose_stored_references_are_damaged_is_linked_as_an_empty_one() {
    let mut project = Project::new(
        "--- a.py\ndef lost(): pass\n--- shop/b.py\ndef pay(): pass\ndef buy(): pay()\n",
    );
    project.files.get_mut("a.py").unwrap().1.references.definitions[1].name = u32::MAX;
    assert_eq!(project.update("the damage"), ["a.py"]);
    let call = project.graph.calls_in(1).next().unwrap();
    assert_eq!(project.graph.symbol(call.targets[0]).name, "pay");
}
