//! The structure that a file's indentation shows, which holds even where its brackets do not.
//!
//! A stretch is a line, the lines indented under it, and those that go on with it, as `}` and
//! `else` do. Rows count from 0, as tree-sitter's do.

use std::ops::Range;

use dowse_types::{Lines, Source};
use tree_sitter::Point;

pub(super) type Rows = Range<usize>;

/// The first words of lines that go on with the stretch above them.
const CONTINUING_WORDS: &str = "else elif elsif elseif except finally catch rescue ensure when \
                                where until then fi done esac end deriving throws";
const DIRECTIVES: &str =
    "if ifdef ifndef elif else elseif endif define undef include pragma error region endregion";
/// How many rows a signature may take, where they are indented like the body.
const MAX_HEADER_ROWS: usize = 24;

/// A string or comment of several lines.
pub(super) struct Literal {
    pub rows: Rows,
    /// Whether it is a comment or a docstring, whose lines are no deeper than its first.
    pub is_prose: bool,
    /// Whether it is a comment with its lines to itself.
    pub is_aside: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Blank,
    /// A comment or a label, whose indentation says nothing.
    Aside,
    Directive,
    /// The rest of a string, or of a line that ended in a backslash.
    Rest,
    Starts {
        end: u32,
    },
    Continues {
        start: u32,
    },
}

struct Open {
    row: usize,
    indent: usize,
    /// How many brackets it has left open so far.
    brackets: isize,
    awaits_brace: bool,
}

pub(super) struct Stretches<'a> {
    source: &'a Source,
    text: &'a [u8],
    rows: Vec<Row>,
}

impl<'a> Stretches<'a> {
    /// `text` is the source as the grammar sees it, and `comment` what starts a comment there.
    pub fn new<'l>(
        source: &'a Source,
        text: &'a [u8],
        comment: &str,
        literals: impl Iterator<Item = &'l Literal>,
    ) -> Self {
        let mut this = Self { source, text, rows: vec![Row::Blank; source.line_count() as usize] };
        for Literal { rows, is_aside, .. } in literals {
            let (skipped, role) = if *is_aside { (0, Row::Aside) } else { (1, Row::Rest) };
            let rows = this.rows.get_mut(rows.start + skipped..rows.end);
            rows.unwrap_or_default().fill(role);
        }
        let (mut open, mut end) = (Vec::<Open>::new(), 0);
        for row in 0..this.rows.len() {
            if this.rows[row] == Row::Blank {
                let is_in_braces = open.iter().rev().take(3).any(|open| open.awaits_brace);
                this.rows[row] = match this.role_without_indent(row, comment, is_in_braces) {
                    Some(role) => role,
                    None => this.place(row, &mut open, end),
                };
            }
            if !matches!(this.rows[row], Row::Blank | Row::Aside | Row::Directive) {
                end = row + 1;
            }
        }
        open.iter().for_each(|open| this.rows[open.row] = Row::Starts { end: end as u32 });
        this
    }

    fn role_without_indent(&self, row: usize, comment: &str, is_in_braces: bool) -> Option<Row> {
        let line = self.line(row);
        let above = row.checked_sub(1).filter(|&above| self.line(above).ends_with(b"\\"));
        let is_comment = line.starts_with(comment.as_bytes())
            || (line.starts_with(b"/*") && line.ends_with(b"*/"));
        let directive = line.strip_prefix(b"#").map(|rest| first_word(rest.trim_ascii_start()));
        let is_label = line.strip_suffix(b":").is_some_and(|label| {
            label.trim_ascii_end() == first_word(line) && first_word(line) != b"default"
        });
        match above.map(|above| self.rows[above]) {
            _ if line.is_empty() => Some(Row::Blank),
            Some(Row::Directive) => Some(Row::Directive),
            Some(Row::Rest | Row::Starts { .. } | Row::Continues { .. }) => Some(Row::Rest),
            _ if is_comment || (is_label && is_in_braces) => Some(Row::Aside),
            _ => directive.filter(|word| is_among(word, DIRECTIVES)).map(|_| Row::Directive),
        }
    }

    /// Ends the open stretches that `row` is no part of. The code above it ends at `end`.
    fn place(&mut self, row: usize, open: &mut Vec<Open>, end: usize) -> Row {
        let (line, indent) = (self.line(row), self.indent(row));
        let awaits_brace = line.contains(&b'{') && open_brackets(line) >= 0;
        let mut follows_deeper = false;
        while let Some(last) = open.last_mut().filter(|last| last.indent >= indent) {
            let continues = match line[0] {
                b')' | b']' | b'}' if end == row => follows_deeper || last.brackets > 0,
                // After a gap, it may as well close a namespace whose members are not indented.
                b')' | b']' | b'}' => follows_deeper && last.brackets > 0,
                b'{' if line.len() > 1 && self.line(row - 1).is_empty() => false,
                b'{' => !matches!(self.line(end - 1).last(), Some(b';' | b'}')),
                b'.' | b',' | b':' | b'|' | b'&' | b'?' | b'=' | b'>' => {
                    !self.line(row - 1).is_empty()
                }
                _ if is_among(first_word(line), "case default") => last.brackets > 0,
                _ => is_among(first_word(line), CONTINUING_WORDS),
            };
            if last.indent == indent && continues {
                last.brackets += open_brackets(line);
                last.awaits_brace |= awaits_brace;
                return Row::Continues { start: last.row as u32 };
            }
            self.rows[last.row] = Row::Starts { end: end as u32 };
            follows_deeper = true;
            let left_open = last.brackets * isize::from(last.indent > indent);
            open.pop();
            if let Some(outer) = open.last_mut() {
                outer.brackets += left_open;
            }
        }
        open.push(Open { row, indent, brackets: open_brackets(line), awaits_brace });
        Row::Starts { end: 0 }
    }

    pub fn all(&self) -> Rows {
        0..self.rows.len()
    }

    /// The outermost stretches that start in `rows`.
    pub fn within(&self, rows: Rows) -> impl Iterator<Item = Rows> {
        let mut next = rows.start;
        std::iter::from_fn(move || {
            let start = (next..rows.end).find(|&row| self.is_code(row))?;
            next = match self.rows[start] {
                Row::Starts { end } => (end as usize).min(rows.end),
                _ => start + 1,
            };
            Some(start..next)
        })
    }

    /// The innermost stretch that has `row`.
    pub fn around(&self, row: usize) -> Option<Rows> {
        match *self.rows.get(row)? {
            Row::Starts { end } => Some(row..end as usize),
            Row::Continues { start } => self.around(start as usize),
            _ => None,
        }
    }

    /// What may be the body of a stretch, the longest first.
    pub fn bodies(&self, stretch: &Rows) -> Vec<Rows> {
        let goes_on = Row::Continues { start: stretch.start as u32 };
        let own = stretch.clone().filter(|&row| row == stretch.start || self.rows[row] == goes_on);
        let own: Vec<usize> = own.chain([stretch.end]).collect();
        let mut bodies = Vec::new();
        for pair in own.windows(2) {
            let mut block = pair[0] + 1..pair[1];
            let Some(start) = block.find(|&row| self.is_code(row)) else { continue };
            bodies.push(start..block.end);
            if !self.line(pair[0]).ends_with(b"{") {
                let opens = |&row: &usize| {
                    let line = self.line(row);
                    self.is_code(row) && (line.contains(&b'{') || line.ends_with(b":"))
                };
                let header_end = (start..block.end - 1).take(MAX_HEADER_ROWS).find(opens);
                bodies.extend(header_end.map(|last| last + 1..block.end));
            }
        }
        bodies.sort_by_key(|body| std::cmp::Reverse(body.len()));
        bodies
    }

    /// Whether a stretch only opens a block, as a namespace does whose members are not indented.
    pub fn only_opens(&self, stretch: &Rows) -> bool {
        stretch.len() <= 2 && self.line(stretch.end - 1).contains(&b'{')
    }

    pub fn only_closes(&self, stretch: &Rows) -> bool {
        self.line(stretch.start).starts_with(b"}")
    }

    /// A string that was never closed runs on, into lines that are no deeper than its first.
    pub fn seems_unclosed(&self, Literal { rows, is_prose, .. }: &Literal) -> bool {
        let least = self.indent(rows.start) + usize::from(!is_prose);
        (rows.start + 1..rows.end).any(|row| !self.line(row).is_empty() && self.indent(row) < least)
    }

    /// Whether as many brackets of each kind close in `rows` as open.
    pub fn is_paired(&self, rows: &Rows) -> bool {
        let mut open = [0; 3];
        let code = rows.clone().filter(|&row| self.is_code(row));
        for (kind, change) in code.flat_map(|row| brackets(self.line(row))) {
            open[kind] += change;
        }
        open == [0; 3]
    }

    /// Whether a stretch is a call such as `DECLARE(int, size);`, which has no block.
    pub fn is_macro_call(&self, stretch: &Rows) -> bool {
        let code = self.text.get(self.code_bytes(stretch)).unwrap_or_default();
        let (name, rest) = code.split_at(first_word(code).len());
        let is_call = rest.starts_with(b"(") && self.is_paired(stretch) && !rest.contains(&b'{');
        is_call && !name.is_empty() && !name.iter().any(u8::is_ascii_lowercase)
    }

    /// The stretch with the comments directly above it.
    pub fn with_comments(&self, stretch: &Rows) -> Rows {
        let above = (0..stretch.start).rev().take_while(|&row| self.rows[row] == Row::Aside);
        above.last().unwrap_or(stretch.start)..stretch.end
    }

    pub fn is_directive(&self, row: usize) -> bool {
        self.rows.get(row) == Some(&Row::Directive)
    }

    fn is_code(&self, row: usize) -> bool {
        matches!(self.rows[row], Row::Starts { .. } | Row::Continues { .. })
    }

    /// From the first character of `rows` to their last.
    pub fn code_bytes(&self, rows: &Rows) -> Range<usize> {
        let bytes = bytes_of(self.source, rows);
        let text = &self.text[bytes.clone()];
        bytes.end - text.trim_ascii_start().len()..bytes.start + text.trim_ascii_end().len()
    }

    /// As it is written: what a disguise hides is no indentation.
    fn indent(&self, row: usize) -> usize {
        let line = self.source.line(row as u32 + 1).bytes();
        line.map_while(|byte| match byte {
            b' ' => Some(1),
            b'\t' => Some(8),
            _ => None,
        })
        .sum()
    }

    fn line(&self, row: usize) -> &'a [u8] {
        self.text[bytes_of(self.source, &(row..row + 1))].trim_ascii()
    }
}

pub(super) fn bytes_of(source: &Source, rows: &Rows) -> Range<usize> {
    source.start_of(rows.start as u32 + 1)..source.start_of(rows.end as u32 + 1)
}

pub(super) fn range_of(source: &Source, rows: &Rows) -> tree_sitter::Range {
    let (bytes, last_line) = (bytes_of(source, rows), bytes_of(source, &(rows.end - 1..rows.end)));
    let end_point = match source.text()[last_line.clone()].ends_with('\n') {
        true => Point::new(rows.end, 0),
        false => Point::new(rows.end - 1, last_line.len()),
    };
    let start_point = Point::new(rows.start, 0);
    tree_sitter::Range { start_byte: bytes.start, end_byte: bytes.end, start_point, end_point }
}

pub(super) fn lines_of(rows: &Rows) -> Lines {
    Lines::new(rows.start as u32 + 1, rows.end as u32)
}

/// How many more brackets a line opens than it closes.
pub(super) fn open_brackets(line: &[u8]) -> isize {
    brackets(line).map(|(_, change)| change).sum()
}

/// Each bracket outside quotes: its kind, and 1 if it opens or -1 if it closes.
fn brackets(mut rest: &[u8]) -> impl Iterator<Item = (usize, isize)> {
    let unquoted = std::iter::from_fn(move || {
        let (&first, later) = rest.split_first()?;
        let quoted = match (first, later) {
            (b'\'', [_, b'\'', ..]) => Some(1),
            (b'"', _) => later.iter().position(|&byte| byte == b'"'),
            _ => None,
        };
        rest = &later[quoted.map_or(0, |length| length + 1)..];
        Some(first)
    });
    let places = unquoted.filter_map(|byte| b"()[]{}".iter().position(|&bracket| bracket == byte));
    places.map(|at| (at / 2, if at % 2 == 0 { 1 } else { -1 }))
}

fn first_word(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()]
}

fn is_among(word: &[u8], list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word)
}
