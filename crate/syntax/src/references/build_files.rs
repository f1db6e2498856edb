//! Reads from build files where a project's imports lead.

use dowse_types::{
    Definition, DefinitionKind, Flags, NameIndex, References, ReferencesBuilder, Term, TermIndex,
};
use serde_json::Value;

use super::bundlers;

/// Adds to a file's references the mappings that it holds, if it is a manifest or the settings of
/// a compiler or a bundler.
///
/// A mapping's name is the start of an import, and its target is relative to the file's folder.
pub(crate) fn add_mappings(path: &str, text: &str, references: &mut References) {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_compiler_settings = name.ends_with(".json")
        && ["tsconfig.", "jsconfig."].iter().any(|start| name.starts_with(start));
    let mappings = match name {
        "go.mod" => go_module(text),
        "Cargo.toml" => cargo_crate(text),
        "pubspec.yaml" => dart_package(text),
        "package.json" => json(text).and_then(|package| npm_package(&package)),
        _ if is_compiler_settings => json(text).map(|settings| compiler_paths(&settings)),
        _ => bundlers::mappings(name, text),
    };
    let Some(mappings) = mappings else { return };
    if references.definitions.is_empty() {
        *references = ReferencesBuilder::default().finish();
    }
    let mut name = references.names.matches('\n').count() as NameIndex;
    for (start, target) in mappings {
        if start.contains('\n') || target.contains('\n') {
            continue;
        }
        references.names.extend([&start, "\n", &target, "\n"]);
        let (kind, value) = (DefinitionKind::Mapping, references.terms.len() as TermIndex);
        references.terms.push(Term::Module(name + 1));
        let flags = Flags::LOCAL;
        references.definitions.push(Definition { kind, flags, name, value, ..Default::default() });
        name += 2;
    }
}

pub(super) type Mappings = Vec<(String, String)>;

fn go_module(text: &str) -> Option<Mappings> {
    let mut lines = text.lines().map(|line| line.split_whitespace());
    let module =
        lines.find_map(|mut words| words.next().filter(|&w| w == "module").and(words.next()))?;
    Some(vec![(module.trim_matches('"').to_owned(), ".".to_owned())])
}

fn dart_package(text: &str) -> Option<Mappings> {
    let name =
        text.lines().find_map(|line| line.strip_prefix("name:"))?.split_whitespace().next()?;
    Some(vec![(format!("package:{}", name.trim_matches(['"', '\''])), "lib".to_owned())])
}

fn cargo_crate(text: &str) -> Option<Mappings> {
    let setting = |table: &str, key: &str| {
        let lines = text.lines().map(str::trim).skip_while(|line| !line.starts_with(table)).skip(1);
        let mut pairs =
            lines.take_while(|line| !line.starts_with('[')).filter_map(|l| l.split_once('='));
        pairs.find(|pair| pair.0.trim() == key)?.1.split(['"', '\'']).nth(1)
    };
    let name = setting("[lib]", "name").or_else(|| setting("[package]", "name"))?;
    let root = setting("[lib]", "path").unwrap_or("src/lib.rs");
    Some(vec![(name.replace('-', "_"), root.to_owned())])
}

/// A package's entry points mostly name built files, so its usual source folders are tried too.
fn npm_package(package: &Value) -> Option<Mappings> {
    let mut mappings = Mappings::new();
    for (start, target) in package["imports"].as_object().into_iter().flatten() {
        add_entry(start, target, &mut mappings);
    }
    if let Some(name) = package["name"].as_str() {
        let exports = &package["exports"];
        match exports.as_object().filter(|all| all.keys().all(|key| key.starts_with('.'))) {
            Some(subpaths) => {
                for (subpath, target) in subpaths {
                    add_entry(&format!("{name}{}", &subpath[1..]), target, &mut mappings);
                }
            }
            None => add_entry(name, exports, &mut mappings),
        }
        let entries = ["source", "module", "main"].iter().filter_map(|key| package[key].as_str());
        let targets = entries.chain(["src", ".", "lib"]);
        mappings.extend(targets.map(|target| (name.to_owned(), target.to_owned())));
    }
    (!mappings.is_empty()).then_some(mappings)
}

/// An entry of `exports` or `imports`, under whichever conditions. A built file stands for its
/// source, which comes first.
fn add_entry(start: &str, target: &Value, mappings: &mut Mappings) {
    match target {
        Value::String(target) => {
            let targets = source_of(target).into_iter().chain([target.clone()]);
            mappings.extend(targets.map(|target| (without_star(start), target)));
        }
        Value::Array(all) => all.iter().for_each(|one| add_entry(start, one, mappings)),
        Value::Object(all) => all.values().for_each(|one| add_entry(start, one, mappings)),
        _ => {}
    }
}

/// `./dist/esm/parts/*.js` is built from `src/parts/*`.
fn source_of(built: &str) -> Option<String> {
    let is_output = |folder: &&str| {
        ["dist", "build", "lib", "out", "esm", "cjs", "es", "types", "src"].contains(folder)
    };
    let mut segments = built.trim_start_matches("./").split('/').peekable();
    segments.next_if(is_output).filter(|&first| first != "src")?;
    let below = segments.skip_while(is_output).collect::<Vec<_>>().join("/");
    let endings = [".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"];
    Some(format!("src/{}", endings.iter().find_map(|end| below.strip_suffix(end))?))
}

fn compiler_paths(settings: &Value) -> Mappings {
    let options = &settings["compilerOptions"];
    let base = options["baseUrl"].as_str();
    let mut mappings = Mappings::new();
    for (start, targets) in options["paths"].as_object().into_iter().flatten() {
        for target in targets.as_array().into_iter().flatten().filter_map(Value::as_str) {
            let target = format!("{}/{}", base.unwrap_or("."), target.trim_end_matches("/*"));
            mappings.push((without_star(start), target));
        }
    }
    mappings.extend(base.map(|base| (String::new(), base.to_owned())));
    mappings
}

pub(super) fn without_star(pattern: &str) -> String {
    pattern.split('*').next().unwrap_or_default().trim_end_matches('/').to_owned()
}

/// Parses JSON that may have comments and trailing commas, as compiler settings do.
fn json(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}
