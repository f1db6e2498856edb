//! Reads `.dowse.json`.

use std::collections::BTreeMap;

use dowse_languages::Language;
use dowse_types::Settings;
use jsonc_parser::ParseOptions;
use serde_json::Value;

use crate::{
    Error,
    encoding::{NOT_TEXT, is_binary, text_of},
    patterns::fault_of,
};

pub const SETTINGS_FILE: &str = ".dowse.json";
const PATTERN_BYTES: usize = 4096;
const SPELLINGS: usize = 256;

/// Accepts comments and trailing commas. A wrong key or value is named.
pub fn parse_settings(bytes: &[u8]) -> Result<Settings, Error> {
    if is_binary(bytes) {
        return Err(Error::Settings(NOT_TEXT.to_owned()));
    }
    let value = jsonc_parser::parse_to_serde_value(&text_of(bytes), &ParseOptions::default());
    value.map_err(|error| error.to_string()).and_then(settings_of).map_err(Error::Settings)
}

fn settings_of(value: Value) -> Result<Settings, String> {
    let mut settings = Settings::default();
    let entries = match value {
        Value::Null => return Ok(settings),
        Value::Object(entries) => entries,
        other => return Err(format!("expected an object, found {other}")),
    };
    for (key, value) in entries {
        let named = |fault| format!("{key:?}: {fault}");
        match key.as_str() {
            "chunk_mode" | "include" | "exclude" | "languages" if value.is_null() => {}
            "chunk_mode" => {
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
                settings.chunk_mode = Some(text.trim().parse().map_err(named)?);
            }
            "include" => settings.include = patterns_of(value).map_err(named)?,
            "exclude" => settings.exclude = patterns_of(value).map_err(named)?,
            "languages" => settings.languages = languages_of(value).map_err(named)?,
            "$schema" => {}
            _ => {
                return Err(format!(
                    r#"unknown key {key:?}; the keys are "chunk_mode", "include", "exclude" and "languages""#
                ));
            }
        }
    }
    Ok(settings)
}

fn languages_of(value: Value) -> Result<BTreeMap<String, String>, String> {
    let Value::Object(entries) = value else {
        return Err(format!(r#"expected an object such as {{".tpl": "php"}}, found {value}"#));
    };
    let mut languages = BTreeMap::new();
    for (written, name) in entries {
        let ending = written.trim().trim_start_matches('*').trim_start_matches('.').to_lowercase();
        if ending.is_empty() || ending.contains(['/', '\\', '*', '?', '{', ',']) {
            return Err(format!(r#"expected one ending such as ".tpl", found {written:?}"#));
        }
        let language = name.as_str().and_then(|name| Language::named(&name.trim().to_lowercase()));
        let language = language.map(|language| language.name).ok_or_else(|| {
            let known = Vec::from_iter(Language::nameable().map(|it| it.name)).join(", ");
            format!("unknown language {name} for {written:?}; the languages are {known}")
        })?;
        if let Some(other) = languages.insert(ending, language.to_owned())
            && other != language
        {
            return Err(format!("{written:?} is given both {other} and {language}"));
        }
    }
    Ok(languages)
}

fn patterns_of(value: Value) -> Result<Vec<String>, String> {
    let items = match value {
        Value::Array(items) => items,
        lone => vec![lone],
    };
    let pattern_of = |item| match item {
        Value::String(pattern) => check_pattern(&pattern).map(|()| pattern),
        other => Err(format!(r#"expected patterns such as "src/**", found {other}"#)),
    };
    items.into_iter().map(pattern_of).collect()
}

/// Says why `include` or `exclude` cannot have this pattern.
pub fn check_pattern(pattern: &str) -> Result<(), String> {
    match spellings_of(pattern)?.iter().find_map(|spelling| fault_of(spelling)) {
        Some(fault) => Err(format!("{pattern:?} is not a pattern: {fault}")),
        None => Ok(()),
    }
}

/// A pattern from the settings in the syntax of `.gitignore`. People write these as they do for
/// other tools: `./src`, `src\gen` and `*.{js,ts}`.
pub(crate) fn spellings_of(pattern: &str) -> Result<Vec<String>, String> {
    if pattern.len() > PATTERN_BYTES {
        return Err(format!("a pattern is longer than {PATTERN_BYTES} bytes"));
    }
    let pattern = with_forward_slashes(pattern.trim());
    let (negation, path) = pattern.split_at(usize::from(pattern.starts_with('!')));
    let path = match path.strip_prefix('.') {
        Some("" | "/") => "*",
        Some(rest) if rest.starts_with('/') => rest,
        _ => path,
    };
    let written = format!("{negation}{path}");
    let (mut open, mut done) = (vec![written.clone()], Vec::new());
    while let Some(pattern) = open.pop() {
        let braces = pattern.split_once('}').and_then(|(head, after)| {
            head.rsplit_once('{').map(|(before, choices)| (before, choices, after))
        });
        match braces {
            Some((before, choices, after)) if choices.contains(',') => {
                open.extend(choices.rsplit(',').map(|choice| format!("{before}{choice}{after}")));
            }
            _ => done.push(pattern),
        }
        if done.len() + open.len() > SPELLINGS {
            return Err(format!("a pattern's braces make more than {SPELLINGS} patterns"));
        }
    }
    // A real name may have braces too.
    done.extend(Some(written).filter(|_| done.len() > 1));
    Ok(done)
}

/// `app\[id]` is a path of Windows, and `app/\[id\]` escapes its brackets.
fn with_forward_slashes(pattern: &str) -> String {
    let has_escapes = pattern.contains("\\]") || pattern.contains("\\)");
    if has_escapes { pattern.to_owned() } else { pattern.replace('\\', "/") }
}
