//! Hides the middle of very long runs of line comments.
//!
//! Where indentation or a line's end is syntax, a grammar looks past all the comments ahead at each
//! one of them, which takes quadratic time.

use std::borrow::Cow;

use dowse_types::{Lines, Source};

use super::blank;

/// More than a doc keeps.
const SHOWN_BYTES: usize = 4_096;
/// A line with one of these may end a string or a block comment that only looks like a run.
const ENDINGS: [&str; 6] = ["*/", "\"\"\"", "'''", "`", "]]", "-}"];

/// Returns the lines that it hid, ascending.
pub(in crate::code) fn hide(source: &Source, marker: &str, seen: &mut Cow<'_, [u8]>) -> Vec<Lines> {
    let (mut hidden, mut run_bytes) = (Vec::new(), 0);
    let is_comment = |line: &str| line.trim_start().starts_with(marker);
    for number in 1..source.line_count() {
        let line = source.line(number);
        if !is_comment(line) {
            run_bytes *= usize::from(line.trim_start().is_empty());
            continue;
        }
        run_bytes += line.len();
        let next = source.line(number + 1);
        let may_end = |ending: &&str| match *ending {
            "`" => line.matches('`').count() % 2 == 1,
            ending => line.contains(ending),
        };
        if run_bytes > SHOWN_BYTES
            && (is_comment(next) || (next.is_empty() && is_comment(source.line(number + 2))))
            && !ENDINGS.iter().any(may_end)
        {
            blank(&mut seen.to_mut()[source.start_of(number)..][..line.len()]);
            hidden.push(Lines::new(number, number));
        }
    }
    hidden
}
