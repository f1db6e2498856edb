//! Compares quoted code with a file, overlooking layout, comments and marked omissions.

use std::sync::LazyLock;

use dowse_search::text::fixed_regex;
use dowse_types::{Lines, Outline, words::is_identifier_char};
use regex::Regex;

/// The dots of `...rest` and `items...` are code.
static ELLIPSIS: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(r"/\* ?(?:\.\.\.|…)[^*]*\*/|…|(^|[^A-Za-z0-9_])\.\.\.($|[^A-Za-z0-9_(\[{])")
});
const GAP: char = '…';
/// The most places that are tried for a quote's first lines.
const MOST_STARTS: usize = 64;

/// A line without its comment and its layout. It is empty if that is all it has.
pub(super) struct Line {
    pub number: u32,
    pub code: String,
    /// A comment may stand for lines that were left out.
    is_comment: bool,
    indent: usize,
}

/// Reads `text` as code in the language of the file with this outline.
pub(super) fn lines_of(text: &str, outline: &Outline) -> Vec<Line> {
    let opener = outline.comment.open.as_str();
    let mut in_docstring = false;
    let read = |(line, number): (&str, u32)| {
        let trimmed = line.trim();
        let is_docstring = in_docstring || trimmed.starts_with(r#"""""#);
        in_docstring ^= trimmed.matches(r#"""""#).count() % 2 == 1;
        let is_comment = is_docstring || starts_comment(trimmed, opener);
        let code = if is_comment { "" } else { without_comment(trimmed, opener) };
        let code = ELLIPSIS.replace_all(code, format!("${{1}}{GAP}${{2}}"));
        let indent = line.len() - line.trim_start().len();
        Line { number, code: compact(&code), is_comment, indent }
    };
    text.lines().zip(1..).map(read).collect()
}

/// `code` with one kind of quote, and with spaces, commas and semicolons only as one space that
/// keeps two words apart.
pub(super) fn compact(code: &str) -> String {
    let mut compact = String::new();
    for part in code.split(|c: char| c.is_whitespace() || c == ',' || c == ';') {
        append(&mut compact, &part.replace('\'', "\""));
    }
    compact
}

fn append(code: &mut String, more: &str) {
    if code.ends_with(is_identifier_char) && more.starts_with(is_identifier_char) {
        code.push(' ');
    }
    code.push_str(more);
}

/// The stretches of `source` that `quote` is an honest excerpt of, the shortest first.
pub(super) fn locate(quote: &[Line], source: &[Line]) -> Vec<Lines> {
    let source = Joined::new(source);
    // A quote that stops early often closes the brackets that it opened.
    let open = quote.iter().rposition(|line| line.code.contains(|c| !")]}".contains(c)));
    let tries = [quote, &quote[..open.map_or(0, |last| last + 1)]];
    let mut spans = tries.iter().map(|quote| source.spans(&fragments(quote)));
    spans.find(|spans| !spans.is_empty()).unwrap_or_default()
}

/// Whether `quoted` is the line `source`, or what an ellipsis leaves of it.
pub(super) fn is_same_line(quoted: &Line, source: &Line) -> bool {
    match quoted.code.split_once(GAP) {
        Some((start, _)) => source.code.starts_with(start),
        None => quoted.code.trim_end_matches(LINE_ENDS) == source.code.trim_end_matches(LINE_ENDS),
    }
}

/// What a quoted declaration may leave off.
const LINE_ENDS: [char; 2] = ['{', ':'];

/// Code that must stand in the source in one piece.
struct Fragment {
    code: String,
    starts_line: bool,
    ends_line: bool,
}

fn fragments(quote: &[Line]) -> Vec<Fragment> {
    let coded = || quote.iter().filter(|line| !line.code.is_empty());
    let margin = coded().map(|line| line.indent).min();
    let mut fragments = Vec::new();
    let mut open = Fragment { code: String::new(), starts_line: true, ends_line: true };
    let mut cut = |open: &mut Fragment, ends_line, starts_line| {
        let next = Fragment { code: String::new(), starts_line, ends_line: true };
        fragments.push(Fragment { ends_line, ..std::mem::replace(open, next) });
    };
    let mut after_blank = false;
    for line in quote {
        let is_gap = line.is_comment || line.code.chars().eq([GAP]);
        // Two definitions from different places are often quoted together.
        if is_gap || (after_blank && Some(line.indent) == margin && !line.code.is_empty()) {
            cut(&mut open, true, true);
        }
        after_blank = line.code.is_empty();
        for (at, part) in line.code.split(GAP).enumerate().filter(|_| !is_gap) {
            if at > 0 {
                cut(&mut open, false, false);
            }
            append(&mut open.code, part);
        }
    }
    cut(&mut open, true, true);
    fragments.retain(|fragment| !fragment.code.is_empty());
    // A quote may be part of a line. One of several lines must not drop the end of a condition.
    let is_one_line = coded().count() == 1;
    if let Some(first) = fragments.first_mut() {
        first.starts_line = false;
    }
    if let Some(last) = fragments.last_mut() {
        last.ends_line &= !(is_one_line || last.code.ends_with([')', ']', '}']));
    }
    fragments
}

/// A file's code in one string, so that it does not matter where a quote breaks its lines.
struct Joined {
    code: String,
    /// Where each line with code starts, and its number.
    starts: Vec<(usize, u32)>,
}

impl Joined {
    fn new(lines: &[Line]) -> Self {
        let mut joined = Self { code: String::new(), starts: Vec::new() };
        for line in lines.iter().filter(|line| !line.code.is_empty()) {
            append(&mut joined.code, &line.code);
            joined.starts.push((joined.code.len() - line.code.len(), line.number));
        }
        joined
    }

    fn spans(&self, fragments: &[Fragment]) -> Vec<Lines> {
        let Some((first, rest)) = fragments.split_first() else { return Vec::new() };
        let spans = self.find(first, 0).take(MOST_STARTS).filter_map(|start| {
            let end = rest.iter().try_fold(start + first.code.len(), |from, fragment| {
                self.find(fragment, from).next().map(|at| at + fragment.code.len())
            })?;
            Some(Lines::new(self.line_at(start), self.line_at(end - 1)))
        });
        let mut spans: Vec<Lines> = spans.collect();
        spans.sort_by_key(|lines| lines.count());
        spans
    }

    fn find<'a>(&'a self, fragment: &'a Fragment, from: usize) -> impl Iterator<Item = usize> {
        let places = self.code[from..].match_indices(&fragment.code).map(move |(at, _)| from + at);
        places.filter(|&start| {
            let end = start + fragment.code.len();
            let line_end = self.starts.get(self.row_at(end - 1) + 1).map(|(next, _)| *next);
            let rest = &self.code[end..line_end.unwrap_or(self.code.len())];
            let cuts_word = |at| {
                let (before, after) = self.code.split_at(at);
                before.ends_with(is_identifier_char) && after.starts_with(is_identifier_char)
            };
            !(cuts_word(start) || cuts_word(end))
                && (!fragment.starts_line || self.starts[self.row_at(start)].0 == start)
                && (!fragment.ends_line || rest.trim_end().trim_end_matches(LINE_ENDS).is_empty())
        })
    }

    fn line_at(&self, offset: usize) -> u32 {
        self.starts[self.row_at(offset)].1
    }

    fn row_at(&self, offset: usize) -> usize {
        self.starts.partition_point(|&(start, _)| start <= offset) - 1
    }
}

fn starts_comment(line: &str, opener: &str) -> bool {
    let is_block = opener == "//"
        && (line == "*" || ["/*", "* ", "*/"].iter().any(|mark| line.starts_with(mark)));
    is_block || (!opener.is_empty() && line.starts_with(opener))
}

fn without_comment<'a>(line: &'a str, opener: &str) -> &'a str {
    let (mut in_double, mut in_single) = (false, false);
    for (at, c) in line.char_indices() {
        let (code, rest) = line.split_at(at);
        let may_open = !(opener.is_empty() || in_double || in_single);
        if may_open && code.ends_with(' ') && rest.starts_with(opener) {
            return code;
        }
        in_double ^= c == '"';
        in_single ^= c == '\'';
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_starts_outside_strings_however_long() {
        let code = format!("x = '{}' ", " #".repeat(200_000));
        assert!(without_comment(&format!("{code}# why"), "#") == code);
        assert_eq!(without_comment("a b", ""), "a b");
    }
}
