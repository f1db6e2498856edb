//! Reads from build files where a project's imports lead.

use dowse_types::{Definition, DefinitionKind, References, ReferencesBuilder, Term};
use serde_json::Value;

/// The mappings of `go.mod`, `Cargo.toml`, `pubspec.yaml`, `package.json`, `tsconfig.json` or
/// `jsconfig.json`.
///
/// A mapping's name is the start of an import, and its target is relative to the file's folder.
pub(crate) fn of_build_file(path: &str, text: &str) -> Option<References> {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_compiler_settings = name.ends_with(".json")
        && ["tsconfig.", "jsconfig."].iter().any(|start| name.starts_with(start));
    let mappings = match name {
        "go.mod" => go_module(text),
        "Cargo.toml" => cargo_crate(text),
        "pubspec.yaml" => dart_package(text),
        "package.json" => json(text).and_then(|package| npm_package(&package)),
        _ if is_compiler_settings => json(text).map(|settings| compiler_paths(&settings)),
        _ => None,
    }?;
    let mut builder = ReferencesBuilder::default();
    for (start, target) in mappings {
        let (name, target) = (builder.name(&start), builder.name(&target));
        let value = builder.term(Term::Module(target));
        let kind = DefinitionKind::Mapping;
        builder.references.definitions.push(Definition { kind, name, value, ..Default::default() });
    }
    Some(builder.finish())
}

type Mappings = Vec<(String, String)>;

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
        mappings.extend(target.as_str().map(|target| (without_star(start), without_star(target))));
    }
    if let Some(name) = package["name"].as_str() {
        let entries = ["source", "module", "main"].iter().filter_map(|key| package[key].as_str());
        let targets = entries.chain(["src", ".", "lib"]);
        mappings.extend(targets.map(|target| (name.to_owned(), target.to_owned())));
    }
    (!mappings.is_empty()).then_some(mappings)
}

fn compiler_paths(settings: &Value) -> Mappings {
    let options = &settings["compilerOptions"];
    let base = options["baseUrl"].as_str();
    let mut mappings = Mappings::new();
    for (start, targets) in options["paths"].as_object().into_iter().flatten() {
        for target in targets.as_array().into_iter().flatten().filter_map(Value::as_str) {
            let target = format!("{}/{}", base.unwrap_or("."), without_star(target));
            mappings.push((without_star(start), target));
        }
    }
    mappings.extend(base.map(|base| (String::new(), base.to_owned())));
    mappings
}

fn without_star(pattern: &str) -> String {
    pattern.split('*').next().unwrap_or_default().trim_end_matches('/').to_owned()
}

/// Parses JSON that may have comments and trailing commas, as compiler settings do.
fn json(text: &str) -> Option<Value> {
    jsonc_parser::parse_to_serde_value(text, &Default::default()).ok()
}
