//! Divides a huge file among several parses, since a tree takes up to 250 bytes a token.

use dowse_types::Source;

use super::{
    disguise::blank,
    stretches::{Rows, Stretches, bytes_of},
};
use crate::limits::MAX_TOKENS;

#[derive(Default)]
pub(super) struct Portions {
    /// Empty if the file is parsed at once.
    pub rows: Vec<Rows>,
    /// The ends of the statements that are too long even for a portion of their own.
    pub left_out: Vec<Rows>,
}

/// Blanks in `seen` what is left out.
pub(super) fn divide(source: &Source, seen: &mut [u8], comment: &str) -> Portions {
    let mut portions = Portions::default();
    if tokens(seen) <= MAX_TOKENS {
        return portions;
    }
    let stretches = Stretches::new(source, seen, comment, [].iter());
    let size = |rows: &Rows| tokens(&seen[bytes_of(source, rows)]);
    let (mut start, mut taken, mut hidden) = (0, 0, Vec::new());
    let mut previous_end = 0;
    for stretch in stretches.within(stretches.all()) {
        let own = size(&stretch);
        // A blank line is the surest sign that a definition starts.
        let first = stretches.with_comments(&stretch).start;
        let room = if first > previous_end { MAX_TOKENS / 4 } else { MAX_TOKENS / 3 };
        if taken > MAX_TOKENS / 8 && taken + own > room {
            portions.rows.push(start..first);
            (start, taken) = (first, 0);
        }
        if own > MAX_TOKENS {
            let mut sum = 0;
            let is_beyond = |&row: &usize| {
                sum += size(&(row..row + 1));
                sum > MAX_TOKENS && stretches.around(row).is_some_and(|inner| inner.start == row)
            };
            if let Some(cut) = stretch.clone().find(is_beyond) {
                // The lines stay that close what is open at the cut.
                let is_inner = |&row: &usize| stretches.around(row).is_none_or(|s| s.start >= cut);
                hidden.extend((cut..stretch.end).filter(is_inner));
                portions.left_out.push(cut..stretch.end);
            }
        }
        (taken, previous_end) = (taken + own, stretch.end);
    }
    portions.rows.push(start..stretches.all().end);
    hidden.into_iter().for_each(|row| blank(&mut seen[bytes_of(source, &(row..row + 1))]));
    portions
}

/// Words, marks and the ends of lines, also in comments and strings.
fn tokens(text: &[u8]) -> usize {
    let mut was_in_word = false;
    let starts_token = |&&byte: &&u8| {
        let is_in_word = byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
        let continues = std::mem::replace(&mut was_in_word, is_in_word) && is_in_word;
        !continues && !matches!(byte, b' ' | b'\t')
    };
    text.iter().filter(starts_token).count()
}
