//! What a signature says, in words. This reads the text, so it serves every language.

use dowse_types::{Chunk, ChunkKind, words};

use super::salient::is_salient;
use crate::language::Names;

const MAX_PARAMETERS: usize = 4;
const MAX_TYPE_WORDS: usize = 3;

/// The keywords that name a kind of definition, and what a card calls it.
const NOUNS: &[(&str, &str)] = &[
    ("enum", "Enum"),
    ("interface", "Interface"),
    ("trait", "Trait"),
    ("protocol", "Protocol"),
    ("defprotocol", "Protocol"),
    ("record", "Record"),
    ("struct", "Struct"),
    ("union", "Union"),
    ("class", "Class"),
    ("object", "Object"),
    ("table", "Table"),
    ("namespace", "Namespace"),
    ("impl", "Methods of"),
    ("defimpl", "Methods of"),
    ("instance", "Methods of"),
    ("extension", "Methods of"),
];

pub(super) struct Described<'a> {
    pub noun: &'static str,
    parameters: Vec<&'a str>,
    /// The result of a function, or what a type extends or a value is.
    types: &'a str,
    verb: &'static str,
}

impl<'a> Described<'a> {
    pub fn new(chunk: &'a Chunk, names: &Names) -> Self {
        let (before, after) = around_name(&chunk.signature, &chunk.name);
        let noun = noun(chunk, before, after);
        let after = after_generics(after);
        let described = |parameters, types, verb| Self { noun, parameters, types, verb };
        match chunk.kind {
            ChunkKind::Function | ChunkKind::Method => {
                let (mut parameters, result) = parameter_list(after).unwrap_or((Vec::new(), after));
                if names.parameter_groups {
                    open_last_group(&mut parameters);
                }
                let result = result.split(" where ").next().unwrap_or_default();
                let result = result.split(" throws ").next().unwrap_or_default();
                // With no result after the parameters, it is the word before the name.
                let leading = before.trim_end_matches([' ', '*', '&']).rsplit(' ').next();
                let leading = leading.filter(|word| !word.ends_with([':', '.', ')']));
                let has_result = result.contains(char::is_alphabetic);
                let result = if has_result { result } else { leading.unwrap_or_default() };
                let parameters = parameters.into_iter().map(|text| parameter_name(text, names));
                described(parameters.collect(), result, "returns")
            }
            ChunkKind::Module if noun == "Methods of" => {
                let implemented = before.trim_end().strip_suffix(" for").unwrap_or(after);
                let implemented = implemented.strip_prefix("impl").unwrap_or(implemented);
                described(Vec::new(), after_generics(implemented), "as")
            }
            ChunkKind::Type if !after.contains(['=', '{']) => {
                described(Vec::new(), after, "a kind of")
            }
            _ => described(Vec::new(), "", ""),
        }
    }

    /// Such as `, takes path, mode, returns file`. Types that `head` has named are left out.
    pub fn clauses(&self, head: &str) -> String {
        let mut clauses = String::new();
        let parameters = self.parameters.iter().map(|name| salient_words(name, "").join(" "));
        let parameters: Vec<_> =
            parameters.filter(|name| !name.is_empty()).take(MAX_PARAMETERS).collect();
        if !parameters.is_empty() {
            clauses += &format!(", takes {}", parameters.join(", "));
        }
        let types = salient_words(self.types, head);
        if !types.is_empty() {
            clauses += &format!(", {} {}", self.verb, types.join(" "));
        }
        clauses
    }
}

fn noun(chunk: &Chunk, before: &str, after: &str) -> &'static str {
    let has = |keyword: &str| {
        let mut keywords = words::identifiers(before).chain(words::identifiers(after).take(2));
        keywords.any(|word| word.eq_ignore_ascii_case(keyword))
    };
    let stated = || NOUNS.iter().find(|(keyword, _)| has(keyword)).map(|(_, noun)| *noun);
    let is_macro =
        ["macro_rules", "defmacro", "#define"].iter().any(|word| before.starts_with(word));
    match chunk.kind {
        ChunkKind::Function if is_macro => "Macro",
        ChunkKind::Function => "Function",
        ChunkKind::Method => "Method",
        ChunkKind::Property => "Property",
        ChunkKind::Type => stated().unwrap_or("Type"),
        ChunkKind::Module => stated().unwrap_or("Module"),
        _ => "Constant",
    }
}

/// The signature before and after the name, which must be a word of its own.
fn around_name<'a>(signature: &'a str, name: &str) -> (&'a str, &'a str) {
    let sides = signature
        .match_indices(name)
        .map(|(at, _)| (&signature[..at], &signature[at + name.len()..]));
    let mut whole_words = sides.filter(|(before, after)| {
        !before.ends_with(words::is_identifier_char)
            && !after.starts_with(words::is_identifier_char)
    });
    let called = whole_words.clone().find(|(_, after)| after.starts_with('('));
    called.or_else(|| whole_words.next()).unwrap_or((signature, ""))
}

fn after_generics(text: &str) -> &str {
    if !text.starts_with(['<', '[']) {
        return text;
    }
    top_level(&text[1..])
        .find(|&(_, byte)| matches!(byte, b'>' | b']'))
        .map_or("", |(at, _)| &text[at + 2..])
}

/// The parameters between the first brackets, and what follows them.
fn parameter_list(text: &str) -> Option<(Vec<&str>, &str)> {
    let (_, inside) = text.split_once('(')?;
    let mut parameters = Vec::new();
    let mut start = 0;
    for (at, byte) in top_level(inside).filter(|(_, byte)| matches!(byte, b',' | b')')) {
        parameters.push(&inside[start..at]);
        start = at + 1;
        if byte == b')' {
            return Some((parameters, &inside[start..]));
        }
    }
    Some((parameters, ""))
}

/// Turns a last parameter such as `{b, c}` into `b` and `c`.
fn open_last_group(parameters: &mut Vec<&str>) {
    let Some(group) = parameters.pop_if(|last| last.trim_start().starts_with(['{', '['])) else {
        return;
    };
    let inside = &group.trim_start()[1..];
    let mut start = 0;
    for (at, _) in top_level(inside).filter(|(_, byte)| b",]}".contains(byte)) {
        parameters.push(&inside[start..at]);
        start = at + 1;
    }
}

/// The bytes outside any brackets that open in `text`.
fn top_level(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let mut depth = 0_u32;
    let mut previous = b' ';
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let is_arrow =
            matches!(std::mem::replace(&mut previous, byte), b'-' | b'=') && byte == b'>';
        let was_outside = depth == 0;
        match byte {
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' if !is_arrow => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && !is_arrow
    })
}

/// The name of a parameter, or all of it where the name is too short to tell anything.
fn parameter_name<'a>(parameter: &'a str, names: &Names) -> &'a str {
    let declared = parameter.split('=').next().unwrap_or_default();
    let name = match declared.split_once(": ") {
        Some((name, _)) => words::identifiers(name).last(),
        None if names.parameter_first => words::identifiers(declared).next(),
        None => words::identifiers(declared).last(),
    };
    name.filter(|name| name.len() > 2).unwrap_or(declared)
}

fn salient_words(text: &str, said: &str) -> Vec<String> {
    let mut salient: Vec<String> = Vec::new();
    for word in words::words(text).map(str::to_lowercase) {
        let is_new = !salient.contains(&word) && !said.split(' ').any(|old| old == word);
        if salient.len() < MAX_TYPE_WORDS && is_salient(&word) && is_new {
            salient.push(word);
        }
    }
    salient
}
