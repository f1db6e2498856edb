//! Keeps a syntax error, such as an unclosed bracket, from swallowing the definitions after it.

use std::ops::Range;

use tree_sitter::{Parser, Tree};

use crate::limits;

/// With more, the grammar is at odds with the file, and hiding one stretch would not help.
const MAX_BROKEN: usize = 3;

/// Hides the one stretch of top-level code without which the text parses cleanly, if there is one.
pub(super) fn without_broken_stretch(
    parser: &mut Parser,
    tree: &Tree,
    text: &[u8],
) -> Option<(Tree, Vec<u8>)> {
    let damage = damage(tree)?;
    let mut suspects = stretches(text);
    suspects.retain(|stretch| stretch.start < damage.end && damage.start < stretch.end);
    if suspects.len() < 2 {
        return None;
    }
    let mut parse_cleanly =
        |text: &[u8]| limits::parse(parser, text).ok().filter(|tree| !tree.root_node().has_error());
    let broken = suspects.into_iter().filter(|one| parse_cleanly(&text[one.clone()]).is_none());
    let broken: Vec<_> = broken.take(MAX_BROKEN + 1).collect();
    if broken.len() > MAX_BROKEN {
        return None;
    }
    broken.into_iter().find_map(|stretch| {
        let mut rest = text.to_vec();
        rest[stretch].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        Some((parse_cleanly(&rest)?, rest))
    })
}

/// From the first top-level node with an error to the last.
fn damage(tree: &Tree) -> Option<Range<usize>> {
    let root = tree.root_node();
    if !root.has_error() {
        return None;
    }
    let mut cursor = root.walk();
    let damaged = root.children(&mut cursor).filter(|node| !root.is_error() && node.has_error());
    let spans = damaged.map(|node| node.byte_range());
    spans.reduce(|first, last| first.start..last.end).or(Some(root.byte_range()))
}

/// A stretch starts where a line is not indented, and follows a blank one.
fn stretches(text: &[u8]) -> Vec<Range<usize>> {
    let (mut stretches, mut start, mut at, mut follows_blank) = (Vec::new(), 0, 0, false);
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let closes = b")]}".contains(&line[0]) || line.trim_ascii_end() == b"end";
        if follows_blank && !line[0].is_ascii_whitespace() && !closes {
            stretches.push(std::mem::replace(&mut start, at)..at);
        }
        follows_blank = line.trim_ascii().is_empty();
        at += line.len();
    }
    stretches.push(start..at);
    stretches
}
