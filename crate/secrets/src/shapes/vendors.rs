//! The keys of well-known services.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::entries;
use crate::{head, judge::Look, literal, run};

struct Shape {
    prefix: &'static str,
    shortest: usize,
    /// What may follow the prefix besides letters and digits.
    signs: &'static str,
}

static SHAPES: LazyLock<(Vec<Shape>, AhoCorasick)> = LazyLock::new(|| {
    let mut shapes = Vec::new();
    for entry in entries(include_str!("vendors.txt")) {
        let mut fields = entry.split(" # ").next().unwrap_or_default().split_whitespace();
        let shortest = fields.next().and_then(|length| length.parse().ok()).expect("a length");
        let signs = fields.next().expect("an alphabet").trim_start_matches('a');
        shapes.extend(fields.map(|prefix| Shape { prefix, shortest, signs }));
    }
    let prefixes = AhoCorasick::builder()
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(AhoCorasickKind::ContiguousNFA))
        .build(shapes.iter().map(|shape| shape.prefix));
    (shapes, prefixes.expect("the prefixes are few"))
});

pub fn find(text: &str) -> Vec<Range<usize>> {
    let (shapes, prefixes) = &*SHAPES;
    let (mut secrets, mut read) = (Vec::new(), 0);
    for prefix in prefixes.find_iter(text) {
        let before = &text[..prefix.start()];
        let is_escape = ["\\n", "\\t", "%3D", "%20"].iter().any(|escape| before.ends_with(escape));
        let in_word = before.ends_with(|c: char| c.is_alphanumeric() || c == '+') && !is_escape;
        if in_word || prefix.start() < read {
            continue;
        }
        let shape = &shapes[prefix.pattern()];
        let mut pieces = shape.pieces(text, prefix.end());
        read = pieces.last().map_or(read, |last| last.end);
        let rest = String::from_iter(pieces.iter().map(|piece| &text[piece.clone()]));
        // `sk-spinner-double-bounce` and `npm_config_user_agent` are names, and a longer run is data.
        let is_data = shape.prefix.chars().all(char::is_alphanumeric)
            && (text[read..].starts_with(['+', '/']) || before.ends_with('/') && rest.len() > 60);
        let is_long = rest.len() >= shape.shortest;
        if is_long && !is_data && Look::of(head(&rest, 200)) == Look::Random {
            pieces[0].start = prefix.start();
            secrets.extend(pieces);
        }
    }
    secrets
}

impl Shape {
    /// What follows the prefix, also through a sum of strings.
    fn pieces(&self, text: &str, mut start: usize) -> Vec<Range<usize>> {
        let mut pieces = Vec::new();
        loop {
            let rest = &text[start..];
            let length = run(rest, |c| c.is_ascii_alphanumeric() || self.signs.contains(c));
            pieces.push(start..start + rest[..length].trim_end_matches('.').len());
            let Some(after) = rest[length..].strip_prefix(['"', '\'']) else { return pieces };
            let joint = literal::joint(after).unwrap_or(run(head(after, 80), char::is_whitespace));
            match after[joint..].starts_with(&rest[length..=length]) {
                true => start += length + joint + 2,
                false => return pieces,
            }
        }
    }
}
