//! What parsing learns about one file. It is stored, but can be parsed again.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Addresses, References};

/// The schema of a stored segment. Raise it when the same text would give other chunks, cards,
/// references or terms, or another layout of them. Every index is then rebuilt from its stored text.
pub const FACTS_REVISION: u32 = 12;

/// Longer code is split between statements. Docs and nested definitions do not count.
pub const MAX_CHUNK_CHARS: usize = 3_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {
    pub outline: Outline,
    pub references: References,
}

/// A file cut into chunks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// In lower case, such as `python`, `csharp`, `markdown` or `text`.
    pub language: String,
    pub comment: CommentSyntax,
    /// The file's own chunk first, then the rest by first line, a parent before its members.
    pub chunks: Vec<Chunk>,
    /// Which lines were read as plain text although the language is known, and why.
    pub fallback: Option<String>,
    pub sensitive: Sensitive,
}

/// What masking needs of a file's syntax tree. Most files have nothing here.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sensitive {
    /// The contents of the literals that are secrets.
    pub secrets: Vec<Span>,
    /// The comments and strings of several lines that name a secret, ascending.
    pub prose: Vec<Span>,
}

/// Bytes of a file's text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    start: u32,
    length: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, length: range.len() as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start.saturating_add(self.length) as usize
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CommentSyntax {
    pub open: String,
    /// Empty where a comment ends with its line.
    pub close: String,
}

/// One unit of a file. Chunks nest: a class spans its methods, and the file's chunk spans all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    pub kind: ChunkKind,
    /// The bare name, also on the parts of a split definition. Empty if there is none.
    pub name: String,
    /// The name after those of its owners, joined by `.`.
    pub qualified_name: String,
    pub visibility: Visibility,
    /// With decorators and doc comments.
    pub lines: Lines,
    /// The line on which the name stands, or else the first. All parts of a definition share it.
    pub name_line: u32,
    /// The lines from the first decorator to the end of the signature. All parts share them.
    pub declaration: Lines,
    /// The declaration, without its body or doc.
    pub signature: String,
    /// The doc comment, without comment markers.
    pub doc: String,
    /// The English sentence that is embedded.
    pub card: String,
    /// The lines that signature mode leaves out.
    pub body: Option<Lines>,
    /// The lines, ascending, before which the text can be cut without splitting a statement.
    pub cuts: Vec<u32>,
    /// Where the enclosing chunk stands in [`Outline::chunks`]; `None` only for the file's own.
    pub parent: Option<u32>,
    pub part: Option<Part>,
    /// Where a disassembled or decompiled function lies in its binary.
    pub addresses: Option<Addresses>,
}

/// Marks a chunk as one of the pieces of a long definition.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Starts at 1.
    pub number: u32,
    pub count: u32,
    pub whole: Lines,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ChunkKind {
    #[default]
    File,
    Function,
    Method,
    Type,
    Constant,
    Import,
    /// A namespace, or a block that adds members to a type declared elsewhere.
    Module,
    Property,
    /// Code outside any definition.
    Statements,
    /// A piece of prose or data: a heading's text, a paragraph, a table of settings.
    Section,
}

impl ChunkKind {
    pub const ALL: [Self; 10] = [
        Self::File,
        Self::Function,
        Self::Method,
        Self::Type,
        Self::Constant,
        Self::Import,
        Self::Module,
        Self::Property,
        Self::Statements,
        Self::Section,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Function => "function",
            Self::Method => "method",
            Self::Type => "type",
            Self::Constant => "constant",
            Self::Import => "import",
            Self::Module => "module",
            Self::Property => "property",
            Self::Statements => "statements",
            Self::Section => "section",
        }
    }

    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    /// Whether the chunk's name is a symbol of the program.
    pub fn is_definition(self) -> bool {
        !matches!(self, Self::File | Self::Import | Self::Statements | Self::Section)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Visibility {
    #[default]
    Public,
    Protected,
    /// Visible in its package, crate or assembly.
    Internal,
    Private,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Lines {
    pub start: u32,
    pub end: u32,
}

impl Lines {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn count(self) -> u32 {
        (self.end + 1).saturating_sub(self.start)
    }

    pub fn contains(self, line: u32) -> bool {
        self.start <= line && line <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start <= other.end && other.start <= self.end
    }
}

impl Outline {
    /// For each chunk, the lines that none of its members has. A definition always keeps the line
    /// of its name, even where a member shares it.
    pub fn own_lines(&self) -> Vec<Vec<Lines>> {
        let mut own = vec![Vec::new(); self.chunks.len()];
        let mut next: Vec<u32> = self.chunks.iter().map(|chunk| chunk.lines.start).collect();
        for member in &self.chunks {
            let Some(at) = member.parent.map(|parent| parent as usize) else { continue };
            let parent = &self.chunks[at];
            let shares_name_line =
                parent.kind.is_definition() && member.lines.start == parent.name_line;
            let taken_from = member.lines.start + u32::from(shares_name_line);
            if next[at] < taken_from {
                own[at].push(Lines::new(next[at], taken_from - 1));
            }
            next[at] = next[at].max(member.lines.end + 1);
        }
        for (at, chunk) in self.chunks.iter().enumerate() {
            if next[at] <= chunk.lines.end {
                own[at].push(Lines::new(next[at], chunk.lines.end));
            }
        }
        own
    }

    /// Where the innermost chunk around `line` stands.
    pub fn chunk_at(&self, line: u32) -> Option<usize> {
        let started = self.chunks.partition_point(|chunk| chunk.lines.start <= line);
        let mut at = started.checked_sub(1)?;
        while !self.chunks[at].lines.contains(line) {
            at = self.chunks[at].parent? as usize;
        }
        Some(at)
    }
}
