//! Markdown, by heading.

use dowse_types::{ChunkKind, Lines, Source};

use super::last_filled;
use crate::layout::{Boundary, Cut, Piece, Sketch};

const MAX_TITLE_BYTES: usize = 200;

pub(crate) fn sketch(source: &Source) -> Sketch {
    let last = source.line_count();
    let mut sketch = Sketch { prose: vec![Lines::new(1, last)], ..Sketch::default() };
    let mut titles: Vec<(usize, &str)> = Vec::new();
    let mut fence = None::<&str>;
    for line in front_matter_end(source) + 1..=last {
        let text = source.line(line);
        let follows_blank = line == 1 || source.line(line - 1).trim().is_empty();
        if !text.trim().is_empty() {
            let is_paragraph = follows_blank && fence.is_none();
            let boundary = if fence.is_some() && !follows_blank {
                Boundary::Element
            } else {
                Boundary::Statement
            };
            sketch.cuts.push(Cut { line, depth: u32::from(!is_paragraph), boundary });
        }
        let marker = fence_marker(text);
        if let Some(open) = fence {
            fence =
                fence.filter(|_| !(text.trim().starts_with(open) && marker == Some(text.trim())));
            continue;
        }
        fence = marker;
        let underlined = || underlined(text, source.line(line + 1)).filter(|_| follows_blank);
        let Some((level, title)) = marked(text).or_else(underlined).filter(|_| fence.is_none())
        else {
            continue;
        };
        let title = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
        titles.retain(|&(outer, _)| outer < level);
        titles.push((level, title));
        let mut piece = Piece::named(ChunkKind::Section, Lines::new(line, last), title);
        piece.chunk.qualified_name = Vec::from_iter(titles.iter().map(|title| title.1)).join(" > ");
        if let Some(previous) = sketch.pieces.last_mut() {
            previous.chunk.lines.end = line - 1;
        }
        sketch.pieces.push(piece);
    }
    for piece in &mut sketch.pieces {
        piece.chunk.lines.end = last_filled(source, piece.chunk.lines);
    }
    sketch
}

/// The line of the `---` that ends the settings at the top, or 0.
fn front_matter_end(source: &Source) -> u32 {
    let is_rule = |line: &u32| source.line(*line).trim_end() == "---";
    Some(1).filter(is_rule).and_then(|_| (2..=source.line_count()).find(is_rule)).unwrap_or(0)
}

fn fence_marker(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marker, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marker.len() >= 3 && !rest.contains('`')).then_some(marker)
}

/// The level and title of `## Title`.
fn marked(line: &str) -> Option<(usize, &str)> {
    let unindented = line.trim_start_matches(' ');
    let rest = unindented.trim_start_matches('#');
    let level = unindented.len() - rest.len();
    let title = rest.trim();
    let title = title.trim_end_matches('#').strip_suffix(' ').unwrap_or(title);
    let is_heading = (1..=6).contains(&level) && line.len() - unindented.len() < 4;
    (is_heading && rest.starts_with([' ', '\t']) && !title.is_empty()).then_some((level, title))
}

fn underlined<'a>(line: &'a str, next: &str) -> Option<(usize, &'a str)> {
    let is_rule = |mark: char| next.len() > 1 && next.trim_end().trim_matches(mark).is_empty();
    let level = ['=', '-'].into_iter().position(|mark| next.starts_with(mark) && is_rule(mark))?;
    line.starts_with(char::is_alphanumeric).then(|| (level + 1, line.trim()))
}
