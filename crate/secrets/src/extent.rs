//! How far a value reaches.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use crate::fixed_regex;

/// What leads from a YAML key to the lines of its block, as in `password: >-`.
static TO_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(r#"^["']?:[ \t]+[|>][+\-0-9]{0,2}(?:[ \t]+#.{0,200})?[ \t\r]*\n"#)
});

/// The length of the string that `text` continues. One that is never closed ends with its line.
pub fn string_length(text: &str, quote: &str) -> usize {
    let may_span_lines = matches!(quote, "\"\"\"" | "'''" | "`");
    let mut escaped = false;
    for (at, c) in text.char_indices() {
        if (c == '\n' && !may_span_lines) || (!escaped && text[at..].starts_with(quote)) {
            return at;
        }
        escaped = c == '\\' && !escaped;
    }
    text.find('\n').unwrap_or(text.len())
}

/// The lines of the YAML block that `rest` opens, after a key that `before` leads up to.
pub fn block_lines(before: &str, rest: &str) -> Option<impl Iterator<Item = Range<usize>>> {
    let start = TO_BLOCK.find(rest)?.end();
    let lead = before.trim_end_matches(['"', '\'']);
    let key_column = lead.len() - lead.trim_end_matches([' ', '-']).len();
    let is_inside = move |line: &Range<usize>| {
        line.start - rest[..line.start].trim_end_matches(' ').len() > key_column
    };
    Some(lines(rest, start..rest.len()).take_while(is_inside))
}

/// The lines within `span` that are not blank, without the space around them.
pub fn lines(text: &str, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut next = span.start;
    text[span].split_inclusive('\n').filter_map(move |line| {
        next += line.len();
        let start = next - line.trim_start().len();
        Some(start..start + line.trim().len()).filter(|line| !line.is_empty())
    })
}
