//! A file's text by line, and a chunk's text in either mode.

use crate::{ChunkMode, Lines, Outline};

/// A file's text, with the place of each line.
#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    starts: Vec<u32>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let after_newlines = text.match_indices('\n').map(|(at, _)| at + 1);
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

impl Outline {
    /// The text of the chunk that stands at `at`.
    pub fn text(&self, at: usize, source: &Source, _mode: ChunkMode) -> String {
        source.lines(self.chunks[at].lines).to_owned()
    }
}
