//! Trivia, which are comments and attributes, and which definition they belong to.
//!
//! This goes by position, since grammars hang a comment on whichever node is open.

use std::ops::Range;

use dowse_types::{Lines, Source};

use crate::comments;

pub(super) struct TriviaItem {
    pub bytes: Range<usize>,
    /// The comment itself, or the string of an attribute such as `@doc`.
    pub doc: Option<Range<usize>>,
}

/// The trivia met so far, in the file's order.
pub(super) struct Trivia<'a> {
    source: &'a Source,
    /// The text with its disguises on.
    disguised: &'a [u8],
    inner_marker: Option<&'a str>,
    seen: Vec<TriviaItem>,
}

/// What stands above a definition and belongs to it.
pub(super) struct Preamble {
    pub start: usize,
    /// Where the attributes after the last comment start.
    pub attributes_start: usize,
    pub doc: String,
}

impl<'a> Trivia<'a> {
    pub fn new(source: &'a Source, disguised: &'a [u8], inner_marker: Option<&'a str>) -> Self {
        Self { source, disguised, inner_marker, seen: Vec::new() }
    }

    pub fn add(&mut self, mut item: TriviaItem) {
        item.bytes.end = item.bytes.start + self.text(&item.bytes).trim_end().len();
        if self.seen.last().is_none_or(|last| last.bytes.end <= item.bytes.start) {
            self.seen.push(item);
        }
    }

    /// Adds the block comments that a disguise hides just before `offset`. Returns the first's start.
    pub fn add_disguised(&mut self, offset: usize) -> Option<usize> {
        let gap = self.disguised[..offset].trim_ascii_end().len()..offset;
        let (known, mut end) = (self.seen.len(), gap.start);
        for stretch in self.text(&gap).split_inclusive("*/") {
            let start = stretch.find("/*").map(|at| end + at);
            end += stretch.len();
            if let Some(start) = start {
                self.add(TriviaItem { bytes: start..end, doc: Some(start..end) });
            }
        }
        self.seen.get(known).map(|item| item.bytes.start)
    }

    /// The trivia that start at `offset` or later.
    pub fn since(&self, offset: usize) -> &[TriviaItem] {
        &self.seen[self.seen.partition_point(|item| item.bytes.start < offset)..]
    }

    /// The preamble of a definition that starts at `start`. Trivia after `start` are inside it.
    pub fn preamble(&self, start: usize) -> Preamble {
        let above = &self.seen[..self.seen.len() - self.since(start).len()];
        let mut preamble = Preamble { start, attributes_start: start, doc: String::new() };
        let mut docs = Vec::new();
        for (at, item) in above.iter().enumerate().rev() {
            let between = item.bytes.end..preamble.start;
            let text = self.text(&item.bytes);
            // A doc comment is known by its marker, so a blank line does not part it from its
            // definition, unless it heads the file.
            let is_marked = (text.starts_with("/**") || text.starts_with("///")) && at > 0;
            let allows_blank_line = item.doc.is_none() || (is_marked && docs.is_empty());
            let mut disguised = self.disguised.get(between.clone()).unwrap_or_default().iter();
            if !disguised.all(u8::is_ascii_whitespace)
                || blank_lines(self.text(&between)) > usize::from(allows_blank_line)
                || self.is_about_the_file(text)
                || (item.doc.is_some() && !starts_line(self.source.text(), item.bytes.start))
            {
                break;
            }
            preamble.start = item.bytes.start;
            match &item.doc {
                Some(doc) => docs.push(self.text(doc)),
                None if docs.is_empty() => preamble.attributes_start = item.bytes.start,
                None => {}
            }
            if text.starts_with("/**") {
                break;
            }
        }
        // Plain comments between a doc comment and its definition are asides.
        let is_marked = |doc: &&str| doc.starts_with("/**") || doc.starts_with("///");
        if docs.iter().any(is_marked) {
            docs.retain(is_marked);
        }
        preamble.doc = comments::doc(docs.into_iter().rev());
        preamble
    }

    /// Where a definition ends, without the comments after it that the grammar counts in.
    pub fn end_without_comments(&self, bytes: Range<usize>) -> usize {
        let text = self.source.text();
        let trimmed = |end: usize| bytes.start + self.text(&(bytes.start..end)).trim_end().len();
        let indent = indent_at(text, bytes.start);
        let mut end = trimmed(bytes.end);
        for item in self.since(bytes.start + 1).iter().rev() {
            let start = item.bytes.start;
            if item.bytes.end != end || !starts_line(text, start) || indent_at(text, start) > indent
            {
                break;
            }
            end = trimmed(start);
        }
        end
    }

    /// The comments before `end` that are about the whole file.
    pub fn file_doc(&self, end: usize) -> String {
        let header = self.seen.iter().take_while(|item| item.bytes.end <= end);
        let mut comments = Vec::new();
        let mut previous_end = 0;
        for item in header {
            let Some(doc) = &item.doc else { continue };
            if blank_lines(self.text(&(previous_end..item.bytes.start))) > 0 {
                comments.push("//");
            }
            comments.push(self.text(doc));
            previous_end = item.bytes.end;
        }
        let is_inner = |comment: &&str| self.inner_marker.is_some_and(|m| comment.starts_with(m));
        if comments.iter().any(is_inner) {
            comments.retain(is_inner);
        }
        comments::doc(comments)
    }

    pub fn comment_lines(&self) -> Vec<Lines> {
        let text = self.source.text();
        let ends_line = |end: usize| {
            text[end..]
                .bytes()
                .find(|byte| !matches!(byte, b' ' | b'\t'))
                .is_none_or(|b| b == b'\n')
        };
        let comments = self.seen.iter().filter(|item| item.doc.is_some()).map(|item| &item.bytes);
        comments
            .filter(|bytes| starts_line(text, bytes.start) && ends_line(bytes.end))
            .map(|bytes| {
                Lines::new(self.source.line_of(bytes.start), self.source.line_of(bytes.end))
            })
            .collect()
    }

    fn is_about_the_file(&self, comment: &str) -> bool {
        comment.starts_with("#!") || self.inner_marker.is_some_and(|m| comment.starts_with(m))
    }

    fn text(&self, bytes: &Range<usize>) -> &'a str {
        self.source.text().get(bytes.clone()).unwrap_or_default()
    }
}

/// How many whole lines of `between` are blank.
fn blank_lines(between: &str) -> usize {
    let ended = between.split_inclusive('\n').skip(1).filter(|line| line.ends_with('\n'));
    ended.filter(|line| line.trim().is_empty()).count()
}

/// Whether only white space stands before `offset` on its line.
pub(super) fn starts_line(text: &str, offset: usize) -> bool {
    let before = text.as_bytes()[..offset].iter().rev();
    before.take_while(|&&byte| byte != b'\n').all(u8::is_ascii_whitespace)
}

/// The white space just before `offset` on its line.
fn indent_at(text: &str, offset: usize) -> usize {
    text.as_bytes()[..offset].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}
