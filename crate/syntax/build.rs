//! Gathers the parser's files from each language's folder, so that a new language needs no code.
//!
//! Inheritance is resolved here, and TOML becomes JSON, so no TOML parser is shipped.

use std::{collections::BTreeMap, env, fmt::Write, fs, path::Path};

use toml::de::{DeTable, DeValue};

const DATA: &str = "../languages/data";

fn main() {
    println!("cargo::rerun-if-changed={DATA}");
    let entries = fs::read_dir(DATA).expect("the languages' folders");
    let mut folders: Vec<String> =
        entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    folders.sort();
    let out = env::var("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("templates.rs"), templates(&folders))
        .expect("a writable OUT_DIR");
    folders.retain(|folder| read(folder, "language.toml").is_some());

    let mut code = String::from("&[\n");
    for folder in folders {
        let settings = object(table(&folder, "parser.toml"));
        let chunks = query(&folder, "chunks.scm");
        let reference_rules = format!("[{}]", lineage(&folder, "references.toml").join(","));
        writeln!(
            code,
            "Folder {{ name: {folder:?}, settings: {settings:?}, chunks: {chunks:?}, \
             reference_rules: {reference_rules:?} }},"
        )
        .expect("writing to a string");
    }
    fs::write(Path::new(&out).join("folders.rs"), code + "]").expect("a writable OUT_DIR");
}

/// A template language needs no `language.toml`, if its files count as another language's.
fn templates(folders: &[String]) -> String {
    let files = folders.iter().map(|folder| (folder, own_table(folder, "templates.toml")));
    let files = files.filter(|(_, table)| !table.is_empty());
    format!("&{:?}", Vec::from_iter(files.map(|(folder, table)| (folder, object(table)))))
}

fn read(folder: &str, file: &str) -> Option<String> {
    fs::read_to_string(Path::new(DATA).join(folder).join(file)).ok()
}

/// A line `; inherits: FOLDER` stands for that folder's query of the same name.
fn query(folder: &str, file: &str) -> String {
    let expand = |line: &str| match line.strip_prefix("; inherits:") {
        Some(parent) => query(parent.trim(), file),
        None => format!("{line}\n"),
    };
    read(folder, file).unwrap_or_default().lines().map(expand).collect()
}

/// Each key with its value as JSON. `inherits = "FOLDER"` supplies the keys that are missing.
fn table(folder: &str, file: &str) -> BTreeMap<String, String> {
    let mut own = own_table(folder, file);
    let parent = own.remove("inherits").map(|parent| table(parent.trim_matches('"'), file));
    // A dialect belongs to one language alone.
    let inherited = parent.unwrap_or_default().into_iter().filter(|(key, _)| key != "dialect");
    inherited.chain(own).collect()
}

/// The file as JSON, after those that it inherits.
fn lineage(folder: &str, file: &str) -> Vec<String> {
    let mut own = own_table(folder, file);
    let parent = own.remove("inherits").map(|parent| lineage(parent.trim_matches('"'), file));
    parent.unwrap_or_default().into_iter().chain([object(own)]).collect()
}

fn own_table(folder: &str, file: &str) -> BTreeMap<String, String> {
    let text = read(folder, file).unwrap_or_default();
    let own = DeTable::parse(&text).unwrap_or_else(|error| panic!("{folder}/{file}: {error}"));
    entries(own.get_ref())
}

fn entries(table: &DeTable<'_>) -> BTreeMap<String, String> {
    table.iter().map(|(key, value)| (key.get_ref().to_string(), json(value.get_ref()))).collect()
}

fn object(entries: BTreeMap<String, String>) -> String {
    let entries: Vec<_> = entries.iter().map(|(key, value)| format!("{key:?}:{value}")).collect();
    format!("{{{}}}", entries.join(","))
}

fn json(value: &DeValue<'_>) -> String {
    match value {
        DeValue::String(text) => format!("{text:?}"),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => format!("\"{time}\""),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| json(item.get_ref())).collect();
            format!("[{}]", items.join(","))
        }
        DeValue::Table(table) => object(entries(table)),
    }
}
