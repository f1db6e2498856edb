//! The scripts in HTML, Vue, Svelte and Astro files.

use std::{ops, sync::LazyLock};

use dowse_types::{Lines, Source};
use regex::bytes::{Match, Regex};
use tree_sitter::{Point, Range};

use crate::{
    language::Language,
    layout::{Boundary, Cut, Sketch},
};

/// A fence, and the comments, strings and regular expressions in which none counts.
static IN_FRONTMATTER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?mx-u)
        ^[\ \t]* --- [\ \t\r]* $ | //.* | /\* (?s:.*?) (?: \*/ | \z )
      | " (?: [^"\\\n] | \\. )* "? | ' (?: [^'\\\n] | \\. )* '? | ` (?s: [^`\\] | \\. )* `
      | [(=,:] \ * / (?: [^/*\\\n] | \\. ) (?: [^/\\\n] | \\. )* /"#;
    Regex::new(pattern).expect("a valid pattern")
});

pub(crate) struct Scripts {
    pub language: &'static Language,
    pub ranges: Vec<Range>,
}

/// `None` if the page has no code in it.
pub(crate) fn scripts(page_language: &'static Language, source: &Source) -> Option<Scripts> {
    let page = source.text().to_ascii_lowercase();
    let mut language = page_language.parsed_as();
    let frontmatter = page_language.has_frontmatter.then(|| frontmatter(&page)).flatten();
    let mut at = frontmatter.as_ref().map_or(0, |code| code.end);
    let mut stretches = Vec::from_iter(frontmatter);
    while let Some(open) = page[at..].find('<').map(|offset| at + offset) {
        at = open + 1;
        if page[open..].starts_with("<!--") {
            at = page[open..].find("-->").map_or(page.len(), |offset| open + offset);
        }
        let Some(rest) = page[open..].strip_prefix("<script") else { continue };
        if !rest.starts_with(['>', ' ', '\t', '\n']) {
            continue;
        }
        let Some(attributes) = tag_end(rest).map(|end| &rest[..end]) else { break };
        let start = open + "<script".len() + attributes.len() + 1;
        if attributes.ends_with('/') {
            continue;
        }
        at = page[start..].find("</script").map_or(page.len(), |offset| start + offset);
        if is_code(attributes) {
            language = match attribute(attributes, "lang") {
                Some("ts" | "typescript") => Language::in_folder("typescript"),
                Some("tsx") => Language::in_folder("tsx"),
                _ => language,
            };
            stretches.push(start..at);
        }
    }
    stretches.retain(|code| !page[code.clone()].trim().is_empty());
    let range = |ops::Range { start, end }| Range {
        start_byte: start,
        end_byte: end,
        start_point: point(source, start),
        end_point: point(source, end),
    };
    let ranges = Vec::from_iter(stretches.into_iter().map(range));
    (!ranges.is_empty()).then_some(Scripts { language, ranges })
}

/// The code between the fences. Only comments may stand before the first.
fn frontmatter(page: &str) -> Option<ops::Range<usize>> {
    let mut rest = page.trim_start();
    while let Some(comment) = rest.strip_prefix("<!--") {
        rest = comment.split_once("-->")?.1.trim_start();
    }
    let code = rest.strip_prefix("---")?;
    let is_fence = |token: &Match| token.as_bytes().trim_ascii() == b"---";
    let fence = IN_FRONTMATTER.find_iter(code.as_bytes()).find(is_fence);
    let start = page.len() - code.len();
    Some(start..fence.map_or(page.len(), |fence| start + fence.start()))
}

impl Scripts {
    pub fn add_markup(&self, sketch: &mut Sketch, source: &Source) {
        let lines = |range: &Range| {
            let code = &source.text()[range.start_byte..range.end_byte];
            Lines::new(
                source.line_of(range.end_byte - code.trim_start().len()),
                source.line_of(range.start_byte + code.trim_end().len() - 1),
            )
        };
        add_markup(sketch, source, self.ranges.iter().map(lines));
    }
}

/// Makes sections of the lines around `code`.
pub(super) fn add_markup(sketch: &mut Sketch, source: &Source, code: impl Iterator<Item = Lines>) {
    let mut markup = Vec::new();
    let mut next = 1;
    for lines in code {
        markup.push(Lines::new(next, lines.start - 1));
        next = lines.end + 1;
    }
    markup.push(Lines::new(next, source.line_count()));
    for lines in markup.into_iter().filter(|lines| lines.count() > 0) {
        sketch.cuts.extend(super::cuts(source, lines));
        let edges = [lines.start, lines.end + 1];
        sketch.cuts.extend(edges.map(|line| Cut { line, depth: 0, boundary: Boundary::Break }));
        sketch.prose.push(lines);
    }
}

/// Where the `>` stands that ends a tag. One in `generic="A<B>"` or `big={n > 1}` does not.
pub(super) fn tag_end(attributes: &str) -> Option<usize> {
    let (mut quote, mut braces) = (None, 0_u32);
    attributes.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'"' | b'\'' | b'`') => quote = Some(byte),
            (None, b'{') => braces += 1,
            (None, b'}') => braces = braces.saturating_sub(1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && braces == 0 && byte == b'>'
    })
}

fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = attributes.split_whitespace().filter_map(|pair| pair.split_once('='));
    pairs.find(|(key, _)| *key == name).map(|(_, value)| value.trim_matches(['"', '\'']))
}

/// A script element may hold JSON or a template.
fn is_code(attributes: &str) -> bool {
    attribute(attributes, "type").is_none_or(|kind| {
        ["module", "script", "babel", "jsx"].iter().any(|end| kind.ends_with(end))
    })
}

fn point(source: &Source, offset: usize) -> Point {
    let line = source.line_of(offset);
    if offset == source.text().len() && source.text().ends_with('\n') {
        return Point::new(line as usize, 0);
    }
    Point::new(line as usize - 1, offset - source.start_of(line))
}
