//! Hides the middle of very long runs of line comments.
//!
//! Where indentation or a line's end is syntax, a grammar looks past all the comments ahead at each
//! one of them, which takes quadratic time.

use std::borrow::Cow;

use dowse_types::{Lines, Source};

use super::blank;

/// More than a doc keeps.
const SHOWN_BYTES: usize = 4_096;

/// Returns the lines that it hid, ascending.
pub(in crate::code) fn hide(source: &Source, marker: &str, seen: &mut Cow<'_, [u8]>) -> Vec<Lines> {
    // A run's last line stays, since it tells what the run belongs to.
    let (mut hidden, mut run_bytes, mut last) = (Vec::new(), 0, None);
    for number in 1..=source.line_count() {
        let line = source.line(number).trim_start();
        if line.starts_with(marker) {
            run_bytes += line.len();
            hidden.extend(last);
            last = (run_bytes > SHOWN_BYTES && !may_end_literal(line, marker)).then_some(number);
        } else if !line.is_empty() {
            (run_bytes, last) = (0, None);
        }
    }
    for &number in &hidden {
        blank(&mut seen.to_mut()[source.start_of(number)..source.start_of(number + 1)]);
    }
    hidden.into_iter().map(|number| Lines::new(number, number)).collect()
}

/// What looks like a run may be the inside of a string or of a block comment.
fn may_end_literal(line: &str, marker: &str) -> bool {
    let endings: &[&str] = match marker {
        "#" => &["\"\"\"", "'''"],
        "--" => &["]]", "-}"],
        _ => &["\"\"\"", "*/", "`"],
    };
    endings.iter().any(|ending| line.contains(ending))
}
