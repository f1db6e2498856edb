//! A file's text by line, and a chunk's text in either mode.

use crate::{Chunk, ChunkKind, ChunkMode, CommentSyntax, Lines, MAX_CHUNK_CHARS, Outline};

/// A file's text, with the place of each line.
#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    starts: Vec<u32>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let after_newlines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = [0].into_iter().chain(after_newlines).filter(|&start| start < text.len());
        Self { starts: starts.map(|start| start as u32).collect(), text }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// The line that holds the byte at `offset`.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.starts.partition_point(|&start| start as usize <= offset).max(1) as u32
    }

    /// The offset at which `line` starts, or the text's length if there is no such line.
    pub fn start_of(&self, line: u32) -> usize {
        let start = self.starts.get(line.saturating_sub(1) as usize);
        start.map_or(self.text.len(), |&start| start as usize)
    }

    pub fn line(&self, line: u32) -> &str {
        self.lines(Lines::new(line, line))
    }

    /// Those of `lines` that exist, without the last line end.
    pub fn lines(&self, lines: Lines) -> &str {
        let offset =
            |at: u32| self.starts.get(at as usize).map_or(self.text.len(), |&o| o as usize);
        let start = offset(lines.start.saturating_sub(1));
        let text = &self.text[start..offset(lines.end).max(start)];
        text.strip_suffix('\n').unwrap_or(text)
    }
}

/// One stretch of a chunk's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    Lines(Lines),
    /// Lines that an omission marker stands for.
    Omitted(Lines),
}

impl Outline {
    /// The text of the chunk that stands at `at`.
    ///
    /// In either mode a type, module or file shows only the signatures of its members, and a later
    /// part of a split definition starts with the declaration.
    pub fn text(&self, at: usize, source: &Source, mode: ChunkMode) -> String {
        let text = |shown| match shown {
            Shown::Lines(lines) => source.lines(lines).to_owned(),
            Shown::Omitted(lines) => self.comment.omission(lines, source),
        };
        self.shown(at, source, mode).into_iter().map(text).collect::<Vec<_>>().join("\n")
    }

    /// What [`Outline::text`] is made of.
    pub fn shown(&self, at: usize, source: &Source, mode: ChunkMode) -> Vec<Shown> {
        let chunk = &self.chunks[at];
        let mut view = View { source, shown: Vec::new(), next: 1 };
        if chunk.part.is_some_and(|part| part.number > 1) && chunk.kind.is_definition() {
            view.next = chunk.declaration.start;
            view.show_through(chunk.declaration.end);
            view.omit_through(chunk.lines.start - 1);
        }
        view.next = chunk.lines.start;
        match chunk.body.filter(|_| mode == ChunkMode::Signature) {
            Some(body) => {
                view.show_through(body.start - 1);
                view.omit_through(body.end);
            }
            None => self.show_members(at, &mut view),
        }
        view.show_through(chunk.lines.end);
        view.shown
    }

    fn show_members(&self, at: usize, view: &mut View<'_>) {
        let chunk = &self.chunks[at];
        let is_container =
            matches!(chunk.kind, ChunkKind::File | ChunkKind::Type | ChunkKind::Module);
        // A function reads best with the functions in it, unless they make it long.
        if !is_container
            && chunk.part.is_none()
            && view.source.lines(chunk.lines).len() <= MAX_CHUNK_CHARS
        {
            return;
        }
        let inside = self.chunks[at + 1..]
            .iter()
            .take_while(|chunk| chunk.parent.is_some_and(|parent| parent as usize >= at));
        for member in inside.filter(|chunk| chunk.parent == Some(at as u32)) {
            view.show_through(member.lines.start - 1);
            view.show_signature(member);
        }
    }
}

impl CommentSyntax {
    /// The comment that stands for `lines`, indented as the first of them.
    fn omission(&self, lines: Lines, source: &Source) -> String {
        let first = source.lines(lines).lines().find(|line| !line.trim().is_empty()).unwrap_or("");
        let indent = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
        let count = lines.count();
        let noun = if count == 1 { "line" } else { "lines" };
        let marker = format!("{} ... {count} {noun} omitted {}", self.open, self.close);
        format!("{indent}{}", marker.trim())
    }
}

/// Whether `line` does nothing but end a block, as `});` and `end` do.
pub fn closes_block(line: &str) -> bool {
    let line = line.trim();
    let rest = line.trim_matches(|c| matches!(c, '}' | ')' | ']' | ';' | ',' | ' '));
    !line.is_empty() && matches!(rest, "" | "end")
}

/// Goes down a file's lines, showing or omitting each at most once.
struct View<'a> {
    source: &'a Source,
    shown: Vec<Shown>,
    next: u32,
}

impl View<'_> {
    fn show_signature(&mut self, member: &Chunk) {
        let end = member.lines.end;
        let is_first_part = member.part.is_none_or(|part| part.number == 1);
        if !member.name.is_empty() && is_first_part {
            self.next = self.next.max(member.declaration.start);
            self.show_through(member.declaration.end);
        }
        let is_last_part = member.part.is_none_or(|part| part.number == part.count);
        let keeps_end =
            !member.name.is_empty() && is_last_part && closes_block(self.source.line(end));
        self.omit_through(end - u32::from(keeps_end));
        self.show_through(end);
    }

    fn advance(&mut self, end: u32) -> Option<Lines> {
        let lines = (self.next <= end).then_some(Lines::new(self.next, end))?;
        self.next = end + 1;
        Some(lines)
    }

    fn show_through(&mut self, end: u32) {
        let Some(lines) = self.advance(end) else { return };
        match self.shown.last_mut() {
            Some(Shown::Lines(last)) if last.end + 1 == lines.start => last.end = end,
            _ => self.shown.push(Shown::Lines(lines)),
        }
    }

    fn omit_through(&mut self, end: u32) {
        let Some(lines) = self.advance(end) else { return };
        // Two omissions with only blank lines between them become one.
        if let [.., Shown::Omitted(_), Shown::Lines(between)] = self.shown[..]
            && self.source.lines(between).trim().is_empty()
        {
            self.shown.pop();
        }
        match self.shown.last_mut() {
            Some(Shown::Omitted(last)) => last.end = end,
            _ => self.shown.push(Shown::Omitted(lines)),
        }
    }
}
