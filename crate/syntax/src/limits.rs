//! What is too much for one chunk, and for a parser.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Range, Tree};

/// A file with a longer line is cut as plain text.
pub const MAX_LINE_BYTES: usize = 100_000;
/// A file with more brackets open at once is cut as plain text.
pub const MAX_NESTING: usize = 2_000;
/// A file with more is parsed in portions, and of a statement with more the rest is plain text.
pub const MAX_TOKENS: usize = 1_000_000;

/// How often tree-sitter reports its progress.
const STEPS_PER_PROGRESS_REPORT: usize = 100;
/// Sound code takes about a step a byte.
const BYTES_PER_PROGRESS_REPORT: usize = 5;
const FREE_PROGRESS_REPORTS: usize = 1_000;

/// Refuses text that would make a parser slow or deep, in one pass over its bytes.
pub(crate) fn check(text: &str) -> Result<(), String> {
    let (mut line, mut line_start, mut open) = (1, 0, 0_usize);
    for (at, byte) in text.bytes().chain([b'\n']).enumerate() {
        match byte {
            b'(' | b'[' | b'{' if open == MAX_NESTING => {
                return Err(format!("more than {MAX_NESTING} brackets are open in line {line}"));
            }
            b'(' | b'[' | b'{' => open += 1,
            b')' | b']' | b'}' => open = open.saturating_sub(1),
            b'\n' if at - line_start > MAX_LINE_BYTES => {
                return Err(format!("line {line} is longer than {MAX_LINE_BYTES} bytes"));
            }
            b'\n' => (line, line_start) = (line + 1, at + 1),
            _ => {}
        }
    }
    Ok(())
}

/// The work that a parser may still do. It counts steps, not seconds, so that every machine gets
/// the same chunks.
pub(crate) struct Budget {
    reports_left: usize,
}

impl Budget {
    pub fn for_bytes(bytes: usize) -> Self {
        Self { reports_left: FREE_PROGRESS_REPORTS + bytes / BYTES_PER_PROGRESS_REPORT }
    }

    pub fn is_spent(&self) -> bool {
        self.reports_left == 0
    }

    /// Parses `ranges` of the text, or all of it if there are none.
    pub fn parse(
        &mut self,
        parser: &mut tree_sitter::Parser,
        text: &[u8],
        ranges: &[Range],
    ) -> Result<Tree, String> {
        parser.set_included_ranges(ranges).map_err(|_| "its scripts overlap")?;
        // A short parse makes no report, and a long token is one step.
        let bytes: usize = ranges.iter().map(|range| range.end_byte - range.start_byte).sum();
        self.reports_left = self.reports_left.saturating_sub(1 + bytes / STEPS_PER_PROGRESS_REPORT);
        let mut on_progress = |_: &ParseState| {
            self.reports_left = self.reports_left.saturating_sub(1);
            if self.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut on_progress);
        let mut read = |offset: usize, _| text.get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).ok_or_else(|| {
            parser.reset();
            "it has too many syntax errors".to_owned()
        })
    }
}
