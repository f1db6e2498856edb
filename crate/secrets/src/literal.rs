//! How far a literal reaches, where no syntax tree says so. Ranges are within the text that is given.

use std::ops::Range;

use crate::{has, head, run};

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// A string, or a sum of strings.
pub struct Quoted {
    /// The contents, without quotes.
    pub pieces: Vec<Range<usize>>,
    /// How far the text was read.
    pub end: usize,
}

/// The strings that `text` starts with.
pub fn quoted(text: &str) -> Option<Quoted> {
    let (first, mut end) = string(text)?;
    let mut pieces = vec![first];
    while let Some(start) = joint(&text[end..]).map(|length| end + length)
        && let Some((piece, length)) = string(&text[start..])
    {
        pieces.push(start + piece.start..start + piece.end);
        end = start + length;
    }
    Some(Quoted { pieces, end })
}

/// The length of what joins the string before `text` to the next, such as ` + `.
pub fn joint(text: &str) -> Option<usize> {
    let gap = head(text, 120);
    let gap = &gap[..run(gap, |c| c.is_ascii_whitespace() || "+.&\\<>|~_".contains(c))];
    let sign = gap.trim_matches(|c: char| c.is_whitespace() || c == '\\' || c == '_');
    // Without a sign or a backslash, the next line starts something else.
    let is_adjacent = sign.is_empty() && gap.contains('\\') && gap.contains('\n');
    (is_adjacent || has("+ . .. & <> ++ << ~", sign)).then_some(gap.len())
}

/// The length of the `b` in `b"…"`, and of its like.
fn prefix(text: &str) -> usize {
    let length = run(head(text, 6), |c| c.is_ascii_alphanumeric() || "@$#".contains(c));
    let letters = text[..length].trim_matches(['@', '$', '#']).to_lowercase();
    if letters.is_empty() || has("b r u f l n e s c u8 rb br", &letters) { length } else { 0 }
}

/// The contents and the whole length of a string. One that is never closed ends with its line.
fn string(text: &str) -> Option<(Range<usize>, usize)> {
    let opened = &text[prefix(text)..];
    let quotes = ["\"\"\"", "'''", "\\\"", "\\'", "&quot;", "\"", "'", "`"];
    let quote = quotes.into_iter().find(|quote| opened.starts_with(quote))?;
    let start = text.len() - opened.len() + quote.len();
    let is_here_string = text.starts_with("@\"\n") || text.starts_with("@'\n");
    let may_span_lines = quote.len() == 3 || quote == "`" || is_here_string;
    let mut is_escaped = false;
    for (at, c) in text[start..].char_indices().map(|(at, c)| (start + at, c)) {
        if !is_escaped && text[at..].starts_with(quote) {
            return Some((start..at, at + quote.len()));
        } else if c == '\n' && !may_span_lines && !is_escaped {
            return Some((start..at, at));
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    Some((start..start + run(&text[start..], |c| c != '\n'), text.len()))
}

/// The contents of a whole literal, in any language's quotes.
pub fn contents(literal: &str) -> Range<usize> {
    let is_mark = |c: char| c.is_ascii_alphanumeric() || "@$#~%".contains(c);
    let open = run(head(literal, 8), is_mark);
    let is_quote = |c: &char| QUOTES.contains(c) || literal.starts_with(['%', '~', '[', '\\']);
    // The body of a here-document has none.
    let Some(quote) = literal[open..].chars().next().filter(char::is_ascii).filter(is_quote) else {
        return 0..literal.len();
    };
    let repeats = run(&literal[open..], |c| c == quote);
    let (width, closer) = match quote {
        '[' if literal[open + 1..].starts_with('[') => (2, ']'),
        '[' => (1, ']'),
        '(' => (1, ')'),
        '{' => (1, '}'),
        '\\' => return 2.min(repeats)..literal.len(),
        _ => (if repeats >= 3 { 3 } else { 1 }, quote),
    };
    let start = open + width;
    let end = literal.rfind(closer).map_or(0, |last| (last + 1).saturating_sub(width));
    // C++ has brackets inside the quotes of a raw string.
    let raw = usize::from(literal.starts_with("R\"("));
    let range = start + raw..end.saturating_sub(raw);
    if literal.get(range.clone()).is_some() { range } else { 0..0 }
}

/// The here-document that `text` opens, as in `<<~EOS`.
pub fn here_document(text: &str) -> Option<Quoted> {
    let label = text.strip_prefix("<<")?.trim_start_matches(['<', '-', '~']);
    let label = label.strip_prefix(' ').unwrap_or(label).trim_start_matches(QUOTES);
    let label = &label[..run(head(label, 40), |c| c.is_ascii_alphanumeric() || c == '_')];
    label.starts_with(char::is_alphabetic).then_some(())?;
    let start = head(text, 200).find('\n')? + 1;
    let closes = |line: &Range<usize>| {
        let rest = text[line.clone()].strip_prefix(label);
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    Some(match lines(text, start..text.len()).find(closes) {
        Some(last) => Quoted { pieces: Vec::from_iter(Some(start..last.start)), end: last.end },
        None => Quoted { pieces: Vec::new(), end: text.len() },
    })
}

/// The lines after the first of `text` that are indented by more than `column`, or are items there.
pub fn indented(text: &str, column: usize) -> Range<usize> {
    let start = text.find('\n').map_or(text.len(), |at| at + 1);
    let is_inside = |line: &&str| {
        let indent = run(line, |c| c == ' ' || c == '\t');
        indent > column
            || line.trim().is_empty()
            || indent == column && line[indent..].starts_with("- ")
    };
    let inside = text[start..].split_inclusive('\n').take_while(is_inside);
    start..start + inside.map(str::len).sum::<usize>()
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

pub fn shifted(range: Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
