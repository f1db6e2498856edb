//! Binary data that is written as text in base 85, as in PostScript and in git's patches.
//!
//! It has quotes, signs and short names by chance, so a part of such a line is no value.

use std::ops::Range;

use crate::literal;

const SHORTEST_LINE: usize = 60;
/// Settings have lines of one length too, but not so many in a row.
const FEWEST_LINES: usize = 8;
const FEWEST_SIGNS: u32 = 8;

/// Drops the secrets that are only a part of a line of data.
pub fn drop_chance_finds(text: &str, secrets: &mut Vec<Range<usize>>) {
    if secrets.is_empty() {
        return;
    }
    let data = data_lines(text);
    secrets.retain(|secret| {
        let line = data.get(data.partition_point(|line| line.end < secret.end));
        line.is_none_or(|line| secret.start < line.start || secret == line)
    });
}

fn data_lines(text: &str) -> Vec<Range<usize>> {
    let long = literal::lines(text, 0..text.len()).filter(|line| line.len() >= SHORTEST_LINE);
    let dense = Vec::from_iter(long.filter(|line| is_dense(&text[line.clone()])));
    let runs = dense.chunk_by(|one, next| one.len() == next.len());
    runs.filter(|run| run.len() >= FEWEST_LINES).flatten().cloned().collect()
}

/// Whether it has many kinds of signs, no space, and no name at its start.
fn is_dense(line: &str) -> bool {
    let signs = line.bytes().filter(u8::is_ascii_punctuation);
    line.bytes().all(|byte| byte.is_ascii_graphic())
        && signs.fold(0u128, |seen, sign| seen | 1 << sign).count_ones() >= FEWEST_SIGNS
        && !crate::judge::is_familiar(line.split(['=', ':']).next().unwrap_or_default())
}
