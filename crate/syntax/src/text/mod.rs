//! Reads what has no grammar: prose, data and settings.

mod markdown;
mod markup;
mod notebook;
mod razor;

use dowse_types::{ChunkKind, Lines, Source, closes_block};

pub(crate) use self::{
    markdown::sketch as markdown,
    markup::scripts,
    notebook::add_cells,
    razor::{join_razor_page, razor_class},
};
use crate::{
    comments,
    language::{Heading, Language},
    layout::{Boundary, Cut, Piece, Sketch},
};

/// Headings are looked for this far into a line.
const HEADING_BYTES: usize = 300;

/// Cuts at the language's headings, and within them at blank lines and shallow indentation.
pub(crate) fn sketch(language: &Language, source: &Source) -> Sketch {
    let all = Lines::new(1, source.line_count());
    let marker = language.comment.open;
    let is_comment = |line: u32| {
        let is_marked = !marker.is_empty() && source.line(line).trim_start().starts_with(marker);
        is_marked && source.line(line).trim_end().ends_with(language.comment.close)
    };
    let (mut pieces, mut rules) = (Vec::<Piece>::new(), Vec::new());
    for line in all.start..=all.end {
        let Some((rule, name)) = heading(language, source, line) else { continue };
        let kind = rule.kind.unwrap_or(ChunkKind::Section);
        let floor = pieces.last().map_or(0, |last| last.chunk.name_line);
        let start = (floor + 1..line).rev().take_while(|&above| is_comment(above)).last();
        let start = start.unwrap_or(line);
        let mut piece = Piece::named(kind, Lines::new(line, all.end), name);
        piece.chunk.lines.start = start;
        piece.chunk.doc = comments::doc((start..line).map(|above| source.line(above)));
        if kind.is_definition() {
            let signature = source.line(line).trim().trim_end_matches(['{', '(', ' ']);
            piece.chunk.signature =
                signature[..signature.floor_char_boundary(HEADING_BYTES)].into();
        }
        if let Some(last) = pieces.last_mut() {
            last.chunk.lines.end = start - 1;
        }
        pieces.push(piece);
        rules.push(rule);
    }
    for (piece, rule) in pieces.iter_mut().zip(rules) {
        finish(piece, rule, source);
    }
    let comments = (all.start..=all.end).filter(|&line| is_comment(line));
    let comments: Vec<Lines> = comments.map(|line| Lines::new(line, line)).collect();
    let header = comments.iter().zip(1..).take_while(|(comment, line)| comment.start == *line);
    let doc = comments::doc(header.map(|(&comment, _)| source.lines(comment)));
    Sketch { doc, pieces, cuts: cuts(source, all), comments, prose: vec![all], ..Sketch::default() }
}

/// A pattern may look at the next line too, for a title that is underlined.
fn heading<'a>(
    language: &'a Language,
    source: &'a Source,
    line: u32,
) -> Option<(&'a Heading, &'a str)> {
    let text = source.lines(Lines::new(line, line + 1));
    let text = &text[..text.floor_char_boundary(HEADING_BYTES)];
    language.headings.iter().find_map(|heading| {
        let regex = heading.pattern.regex();
        regex.find(text.as_bytes()).filter(|found| found.start() == 0)?;
        let name = text.get(regex.captures(text.as_bytes())?.get(1)?.range())?.trim();
        (!name.is_empty()).then_some((heading, name))
    })
}

/// A piece runs to the next heading. A definition stops sooner, at the line that closes it.
fn finish(piece: &mut Piece, rule: &Heading, source: &Source) {
    let chunk = &mut piece.chunk;
    if chunk.kind.is_definition() {
        let depth = indent(source.line(chunk.name_line));
        let closes = |&line: &u32| {
            let text = source.line(line);
            let is_whole = line == chunk.name_line && text.trim_end().ends_with([';', '}']);
            let closes = || match &rule.until {
                Some(until) => until.regex().is_match(text.as_bytes()),
                None => indent(text) == depth && closes_block(text) && !text.ends_with([')', ',']),
            };
            is_whole || closes()
        };
        chunk.lines.end =
            (chunk.name_line..=chunk.lines.end).find(closes).unwrap_or(chunk.lines.end);
    }
    chunk.lines.end = last_filled(source, chunk.lines);
    let end = chunk.lines.end - u32::from(closes_block(source.line(chunk.lines.end)));
    chunk.body = Some(Lines::new(chunk.name_line + 1, end)).filter(|body| body.count() > 0);
}

/// The last of `lines` that is not blank, or else the first.
pub(crate) fn last_filled(source: &Source, lines: Lines) -> u32 {
    let mut upwards = (lines.start..=lines.end).rev();
    upwards.find(|&line| !source.line(line).trim().is_empty()).unwrap_or(lines.start)
}

/// Any line that starts something is a cut. The best are shallow and follow a blank line.
pub(crate) fn cuts(source: &Source, lines: Lines) -> Vec<Cut> {
    let mut cuts = Vec::new();
    let mut previous = None::<&str>;
    for line in lines.start..=lines.end {
        let text = source.line(line);
        let starts_something = !text.trim().is_empty()
            && !text.trim_start().starts_with(['}', ']', ')'])
            && !text.trim_start().starts_with("</");
        if let Some(previous) = previous.replace(text).filter(|_| starts_something) {
            let follows_blank = previous.trim().is_empty();
            let follows_end = previous.trim_end().ends_with([';', ',', '}', '>', '.']);
            let closeness = if follows_blank { 0 } else { 2 - u32::from(follows_end) };
            let is_first_inside = !follows_blank && indent(text) > indent(previous);
            let boundary = if is_first_inside { Boundary::Element } else { Boundary::Statement };
            cuts.push(Cut { line, depth: 3 * indent(text) as u32 + closeness, boundary });
        }
    }
    cuts
}

pub(crate) fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}
