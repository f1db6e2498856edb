//! Runs a reader's states over a file, with a stack of those that are open.

use std::ops::Range;

use dowse_types::Source;

use super::{
    placeholders::{Part, parts},
    rules::{Reader, Rule, State},
};

/// A match of a rule that links or registers a name.
pub(super) struct Hit {
    pub rule: &'static Rule,
    /// The whole match, and then each group. One that took no part is empty.
    pub groups: Vec<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Lexed {
    pub hits: Vec<Hit>,
    pub program: Draft,
}

enum Piece {
    Added(&'static str),
    Copied(Range<usize>),
}

#[derive(Default)]
pub(super) struct Draft(Vec<Piece>);

pub(super) struct Program {
    pub code: Source,
    /// Where each copied stretch stands in the code, and where it starts in the page.
    copies: Vec<(Range<usize>, usize)>,
}

struct Frame {
    state: &'static State,
    /// Its first piece.
    start: usize,
    due: Vec<&'static str>,
}

pub(super) fn run(reader: &'static Reader, text: &str) -> Lexed {
    let Lexed { mut hits, mut program } = Lexed::default();
    let state = State::named(reader.folder, &reader.start);
    let (mut frame, mut outer) = (Frame { state, start: 0, due: Vec::new() }, Vec::new());
    let mut at = 0;
    while let Some((rule, groups)) = next_match(frame.state, text, at) {
        let end = rule.stop.and_then(|group| groups.get(group)).map_or(groups[0].end, |g| g.start);
        let (state, start) = (frame.state, groups[0].start);
        if state.is_code {
            program.copy(at..start);
        }
        let popped = rule.pop.then(|| outer.pop()).flatten();
        // Each step takes some text or leaves a state, so the loop ends.
        at = if popped.is_some() { end } else { end.max(start + 1) };
        if let Some(around) = popped {
            program.close(std::mem::replace(&mut frame, around));
        }
        let length = program.0.len();
        match &rule.code {
            Some(code) => program.write(code, &groups),
            None if state.is_code && !rule.pop => program.copy(start..end),
            None => {}
        }
        if rule.first {
            let count = program.0.len() - length;
            program.0[frame.start..].rotate_right(count);
            frame.start = program.0.len();
        }
        let named = |name: &str| State::named(rule.folder, name);
        if let Some(name) = &rule.goto {
            frame.state = named(name);
        }
        if let Some(name) = &rule.push {
            let inner = Frame { state: named(name), start: program.0.len(), due: Vec::new() };
            outer.push(std::mem::replace(&mut frame, inner));
        }
        frame.due.extend((!rule.after.is_empty()).then_some(rule.after.as_str()));
        if rule.link.or(rule.register).is_some() {
            hits.push(Hit { rule, groups });
        }
    }
    for frame in std::iter::once(frame).chain(outer.into_iter().rev()) {
        program.close(frame);
    }
    Lexed { hits, program }
}

fn next_match(
    state: &'static State,
    text: &str,
    at: usize,
) -> Option<(&'static Rule, Vec<Range<usize>>)> {
    let compiled = state.compiled();
    let found = (at < text.len()).then(|| compiled.regex.captures_at(text.as_bytes(), at))??;
    let place = compiled.rules.iter().position(|&(group, _)| found.get(group).is_some())?;
    let (first, rule) = compiled.rules[place];
    let end = compiled.rules.get(place + 1).map_or(found.len(), |&(group, _)| group);
    let none = found.get_match().end()..found.get_match().end();
    let range = |group| found.get(group).map_or(none.clone(), |group| group.range());
    Some((rule, (first..end).map(range).collect()))
}

impl Draft {
    /// Whether it holds none of the page's text.
    pub fn is_empty(&self) -> bool {
        !self.0.iter().any(|piece| matches!(piece, Piece::Copied(_)))
    }

    fn copy(&mut self, range: Range<usize>) {
        self.0.extend((!range.is_empty()).then_some(Piece::Copied(range)));
    }

    fn write(&mut self, code: &'static str, groups: &[Range<usize>]) {
        for part in parts(code) {
            match part {
                Part::Text(text) => self.0.push(Piece::Added(text)),
                Part::Placeholder(name) => {
                    let group = name.parse().ok().and_then(|number: usize| groups.get(number));
                    self.copy(group.cloned().unwrap_or_default());
                }
            }
        }
    }

    fn close(&mut self, frame: Frame) {
        self.0.extend(frame.due.into_iter().rev().map(Piece::Added));
    }

    pub fn finish(self, reader: &Reader, page: &str) -> Option<Program> {
        if self.is_empty() {
            return None;
        }
        let [before, after] = &reader.around;
        let (mut code, mut copies) = (before.clone().into_bytes(), Vec::new());
        for piece in self.0 {
            match piece {
                Piece::Added(text) => code.extend(text.bytes()),
                Piece::Copied(range) => {
                    copies.push((code.len()..code.len() + range.len(), range.start));
                    code.extend(&page.as_bytes()[range]);
                }
            }
        }
        code.extend(after.bytes());
        Some(Program { code: Source::new(String::from_utf8(code).ok()?), copies })
    }
}

impl Program {
    /// Where a byte of the code stands in the page, unless a rule added it.
    pub fn origin(&self, offset: usize) -> Option<usize> {
        let at = self.copies.partition_point(|(copy, _)| copy.end <= offset);
        let (copy, origin) = self.copies.get(at)?;
        Some(origin + offset.checked_sub(copy.start)?)
    }
}
