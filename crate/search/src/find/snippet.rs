//! The few lines by which a hit is shown, with what matched marked.

use std::{cmp::Reverse, ops::Range};

use dowse_types::{Lines, Source};
use rustc_hash::FxHashSet;

use super::Found;
use crate::{
    CodeLine, Snippet,
    query::{Form, Pattern},
    rank::Words,
};

const SIGNATURE_LINES: usize = 4;
const BODY_LINES: usize = 8;
/// How far into a long chunk its best lines are looked for.
const SEARCHED_LINES: usize = 300;
const LINE_BYTES: usize = 240;
const MARKS_A_LINE: usize = 60;
/// Only generated text has more.
const MARKS_A_WHOLE_LINE: usize = 1_000;

pub enum Highlighter<'q> {
    Pattern(&'q Pattern),
    Words(&'q Words),
}

impl<'q> Highlighter<'q> {
    pub fn new(form: &'q Form, words: &'q Words) -> Self {
        match form {
            Form::Exact(pattern) | Form::Regex(pattern) => Self::Pattern(pattern),
            _ => Self::Words(words),
        }
    }

    pub fn snippet(&self, found: &Found, source: &Source) -> Snippet {
        let Found { chunk, lines: asked, .. } = found;
        let filled = |lines: Lines| {
            (lines.start..=lines.end)
                .take(SEARCHED_LINES)
                .filter(|&n| !source.line(n).trim().is_empty())
        };
        let head = if chunk.kind.is_definition() { chunk.name_line } else { chunk.lines.start };
        let declaration = Lines::new(head, chunk.declaration.end.max(head));

        let mut signature: Vec<u32> = filled(declaration).take(SIGNATURE_LINES - 1).collect();
        let doc_start = chunk.doc.split_whitespace().take(3).collect::<Vec<_>>();
        let starts_doc =
            |&line: &u32| doc_start.iter().all(|word| source.line(line).contains(word));
        if !doc_start.is_empty() {
            signature.extend(filled(chunk.extent()).find(starts_doc));
        } else if !chunk.kind.is_definition() {
            signature.extend(filled(chunk.lines).take(SIGNATURE_LINES - 1));
        }

        let best = match asked.is_empty() {
            true => self.best_lines(source, chunk.lines, BODY_LINES / 2),
            false => asked.iter().copied().take(BODY_LINES).collect(),
        };
        let following = Lines::new(
            best.first().map_or(head, |&line| line).max(chunk.lines.start),
            chunk.lines.end,
        );
        let from_head = Lines::new(head.max(chunk.lines.start), chunk.lines.end);
        let mut body = Vec::new();
        for line in
            [head].into_iter().chain(best).chain(filled(following).take(3)).chain(filled(from_head))
        {
            if body.len() < BODY_LINES && !body.contains(&line) {
                body.push(line);
            }
        }
        let show = |mut lines: Vec<u32>| {
            lines.sort_unstable();
            lines.dedup();
            self.code_lines(source, lines.into_iter())
        };
        Snippet { signature: show(signature), body: show(body) }
    }

    /// The lines with the most different matches, the best first.
    pub fn best_lines(&self, source: &Source, lines: Lines, count: usize) -> Vec<u32> {
        let variety = |text: &str| {
            let marked = self.marks(text).into_iter().map(|mark| text[mark].to_lowercase());
            marked.collect::<FxHashSet<_>>().len()
        };
        let searched = (lines.start..=lines.end).take(SEARCHED_LINES);
        let mut best: Vec<_> =
            searched.map(|line| (Reverse(variety(source.line(line))), line)).collect();
        best.retain(|&(Reverse(variety), _)| variety > 0);
        best.sort_unstable();
        best.into_iter().map(|(_, line)| line).take(count).collect()
    }

    pub fn code_lines(&self, source: &Source, lines: impl Iterator<Item = u32>) -> Vec<CodeLine> {
        lines
            .map(|line| code_line(line, source.line(line), &self.marks(source.line(line))))
            .collect()
    }

    pub fn whole_lines(&self, source: &Source, lines: impl Iterator<Item = u32>) -> Vec<CodeLine> {
        let whole = |line| {
            let text = source.line(line);
            let (mut bytes, mut units) = (0, 0);
            let mut units_to = |end: usize| {
                units += text[bytes..end].encode_utf16().count() as u32;
                bytes = end;
                units
            };
            let marks = self.first_marks(text, MARKS_A_WHOLE_LINE).into_iter();
            let marks = marks.filter(|mark| !mark.is_empty());
            let marks = marks.map(|mark| (units_to(mark.start), units_to(mark.end))).collect();
            CodeLine { line, text: text.to_owned(), marks }
        };
        lines.map(whole).collect()
    }

    fn marks(&self, line: &str) -> Vec<Range<usize>> {
        self.first_marks(line, MARKS_A_LINE)
    }

    fn first_marks(&self, line: &str, most: usize) -> Vec<Range<usize>> {
        match self {
            Self::Pattern(pattern) => pattern.matches(line).take(most).collect(),
            Self::Words(words) => words.marks(&line[..line.floor_char_boundary(LINE_BYTES * 8)]),
        }
    }
}

fn code_line(line: u32, text: &str, marks: &[Range<usize>]) -> CodeLine {
    let first = marks.first().map_or(0, |mark| mark.start);
    let is_far = text.len() > LINE_BYTES && first > LINE_BYTES / 2;
    let start = if is_far { text.floor_char_boundary(first - LINE_BYTES / 4) } else { 0 };
    let end = text.floor_char_boundary(start + LINE_BYTES);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    let units =
        |at: usize| u32::from(start > 0) + text[start..at.min(end)].encode_utf16().count() as u32;
    let visible = marks.iter().filter(|mark| mark.start < end && !mark.is_empty());
    CodeLine {
        line,
        text: [ellipsis(start > 0), &text[start..end], ellipsis(end < text.len())].concat(),
        marks: visible.map(|mark| (units(mark.start), units(mark.end))).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_around_its_first_mark_and_marks_count_utf16() {
        let text = format!("{}😀 needle {}", "é".repeat(500), "x".repeat(500));
        let pattern = Pattern::exact("needle", Default::default()).unwrap();
        let CodeLine { text, marks, .. } =
            code_line(1, &text, &Highlighter::Pattern(&pattern).marks(&text));
        let units: Vec<u16> = text.encode_utf16().collect();
        assert_eq!(
            String::from_utf16_lossy(&units[marks[0].0 as usize..marks[0].1 as usize]),
            "needle"
        );
        assert!(text.starts_with('…') && text.ends_with('…') && text.len() < LINE_BYTES + 8);
    }
}
