//! Reads aliases and auto-imports from a bundler's settings.
//!
//! Those are programs, which are not run. But however a path is put together, as by
//! `path.resolve(__dirname, "src", "ui")`, its parts are the strings in that expression.

use dowse_types::AUTO_IMPORTS;

use super::build_files::{Mappings, without_star};

/// The folders whose exports Nuxt imports by itself, there or under `app` or `src`.
const NUXT_FOLDERS: [&str; 5] = ["composables", "utils", "stores", "server/utils", "shared/utils"];
/// How many bytes of a setting's value are read.
const LONGEST_SETTING: usize = 8192;
/// How many settings of one name are read.
const MOST_SETTINGS: usize = 16;

pub(super) fn mappings(file_name: &str, text: &str) -> Option<Mappings> {
    let is_script =
        [".js", ".mjs", ".cjs", ".ts", ".mts"].iter().any(|end| file_name.ends_with(end));
    if !is_script || !(file_name.contains(".config.") || file_name.starts_with("webpack.")) {
        return None;
    }
    let mut mappings = Mappings::new();
    for entry in settings(text, "alias").flat_map(entries) {
        mappings.extend(alias(entry));
    }
    // Webpack looks for any import in these folders.
    let roots = settings(text, "modules").filter(|_| file_name.starts_with("webpack."));
    let roots = roots.flat_map(entries).map(path);
    let roots = roots.filter(|root| !root.is_empty() && !root.contains("node_modules"));
    mappings.extend(roots.map(|root| (String::new(), root)));
    let mut folders: Vec<String> = Vec::new();
    if file_name.starts_with("nuxt.") {
        let below = |base| NUXT_FOLDERS.map(|folder| format!("{base}/{folder}"));
        folders.extend([".", "app", "src"].into_iter().flat_map(below));
    }
    if file_name.starts_with("nuxt.") || text.contains("auto-import") {
        let listed =
            settings(text, "dirs").flat_map(entries).map(|entry| without_star(&path(entry)));
        folders.extend(listed.filter(|folder| !folder.is_empty()));
    }
    mappings.extend(folders.into_iter().map(|folder| (AUTO_IMPORTS.to_owned(), folder)));
    (!mappings.is_empty()).then_some(mappings)
}

/// `"@ui": resolve("src/ui")`, or `{ find: "@ui", replacement: resolve("src/ui") }`.
fn alias(entry: &str) -> Option<(String, String)> {
    let (name, target) = match entry.starts_with('{') {
        true => {
            let field = |key| entries(entry).find_map(|field| field.strip_prefix(key));
            (strings(field("find")?).next()?, field("replacement")?)
        }
        false => {
            let (bare, target) = entry.split_once(':')?;
            let name = strings(entry).next().filter(|_| entry.starts_with(QUOTES)).unwrap_or(bare);
            (name, entry.get(name.len() + 2..).filter(|_| name != bare).unwrap_or(target))
        }
    };
    // Webpack marks an exact match with `$`.
    let (name, target) = (without_star(name.trim().trim_end_matches('$')), path(target));
    (!name.is_empty() && !target.is_empty()).then(|| (name, without_star(&target)))
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// The text from each object or array that is given under this name.
fn settings<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    let values = text.match_indices(name).filter_map(move |(at, _)| {
        let rest = text[at + name.len()..].trim_start_matches(QUOTES).trim_start();
        Some(rest.strip_prefix([':', '='])?.trim_start())
            .filter(|rest| rest.starts_with(['{', '[']))
    });
    values.take(MOST_SETTINGS)
}

/// What stands between the commas of the object or array with which the text starts.
fn entries(text: &str) -> impl Iterator<Item = &str> {
    let (mut entries, mut start, mut depth, mut closer) = (Vec::new(), 1, 0, None);
    for (at, sign) in text.char_indices().take(LONGEST_SETTING) {
        match (closer, sign) {
            (Some(end), _) => closer = (sign != end).then_some(end),
            (_, '"' | '\'' | '`') => closer = Some(sign),
            (_, '/') if text[at..].starts_with("//") => closer = Some('\n'),
            (_, '{' | '[' | '(') => depth += 1,
            (_, '}' | ']' | ')' | ',') if depth == 1 => {
                entries.push(&text[start..at]);
                start = at + 1;
                if sign != ',' {
                    break;
                }
            }
            (_, '}' | ']' | ')') => depth -= 1,
            _ => {}
        }
    }
    entries.into_iter().map(|mut entry| {
        while let Some(comment) = entry.trim_start().strip_prefix("//") {
            entry = comment.split_once('\n').map_or("", |(_, rest)| rest);
        }
        entry.trim()
    })
}

fn strings(code: &str) -> impl Iterator<Item = &str> {
    code.split(QUOTES).skip(1).step_by(2)
}

/// The path that an expression puts together, from the folder of its file.
fn path(expression: &str) -> String {
    let parts = strings(expression).map(|part| part.rsplit('}').next().unwrap_or(part));
    parts.collect::<Vec<_>>().join("/")
}
