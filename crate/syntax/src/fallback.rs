//! The sentence that says which lines of a file were not read as code, and why.

use dowse_types::Lines;

use crate::{layout::Sketch, limits::MAX_TOKENS};

/// Further places are only counted.
const LISTED_PLACES: usize = 5;

/// `None` if the whole file was read.
pub(crate) fn of(sketch: &Sketch, is_markup_unread: bool) -> Option<String> {
    let broken = places(&sketch.broken)
        .map(|places| format!("a syntax error, or syntax that Dowse does not know, in {places}"));
    let left_out = places(&sketch.left_out).map(|places| {
        format!(
            "a statement has more than {MAX_TOKENS} tokens, and is cut as plain text in {places}"
        )
    });
    let markup = is_markup_unread
        .then(|| "the code in its markup could not be parsed, and is not linked".to_owned());
    broken
        .into_iter()
        .chain(left_out)
        .chain(markup)
        .reduce(|first, second| format!("{first}; {second}"))
}

pub(crate) fn as_plain_text(cause: &str) -> String {
    format!("{cause}, so all its lines are cut as plain text")
}

/// Such as `lines 3-5, 9`.
fn places(lines: &[Lines]) -> Option<String> {
    let mut places = lines.to_vec();
    places.sort();
    places.dedup_by(|next, last| {
        let touches = next.start <= last.end + 1;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    let written = |lines: &Lines| match lines.count() {
        1 => lines.start.to_string(),
        _ => format!("{}-{}", lines.start, lines.end),
    };
    let listed = Vec::from_iter(places.iter().take(LISTED_PLACES).map(written)).join(", ");
    Some(match (places.first()?.count(), places.len()) {
        (1, 1) => format!("line {listed}"),
        (_, ..=LISTED_PLACES) => format!("lines {listed}"),
        (_, count) => format!("lines {listed} and {} more", count - LISTED_PLACES),
    })
}
