//! What queries ask of the index's files and chunks.

use std::sync::Arc;

use dowse_index::{ChunkView, File, FileId};
use dowse_types::{FileRole, Source};

use crate::{Result, Searcher, SymbolInfo, shortened, text::first_sentence};

const SUMMARY_BYTES: usize = 240;

pub trait FileExt {
    /// Sorts the project's own code before its tests, and those before what is not its own.
    fn order(&self) -> (u8, FileId);
    /// The innermost chunk around `line`, or else the file's own.
    fn innermost(&self, line: u32) -> ChunkView<'_>;
}

impl FileExt for File {
    fn order(&self) -> (u8, FileId) {
        let rank = match self.role {
            FileRole::Source => 0,
            FileRole::Example => 1,
            FileRole::Test => 2,
            FileRole::Documentation => 3,
            FileRole::Generated => 4,
            FileRole::Vendored => 5,
        };
        (rank, self.id)
    }

    fn innermost(&self, line: u32) -> ChunkView<'_> {
        self.chunk_at(line).unwrap_or_else(|| self.chunk(0))
    }
}

pub trait ChunkExt<'a>: Copy {
    fn is_first_part(self) -> bool;
    fn first_part(self) -> ChunkView<'a>;
    /// The part of the same definition that holds `line`.
    fn part_at(self, line: u32) -> ChunkView<'a>;
    /// Itself, then each chunk around it.
    fn lineage(self) -> impl Iterator<Item = ChunkView<'a>>;
    /// The chunks inside it, however deep.
    fn inner(self) -> impl Iterator<Item = ChunkView<'a>>;
    /// A target that names it alone.
    fn target(self) -> String;
}

impl<'a> ChunkExt<'a> for ChunkView<'a> {
    fn is_first_part(self) -> bool {
        self.part.is_none_or(|part| part.number == 1)
    }

    fn first_part(self) -> ChunkView<'a> {
        self.part_at(self.extent().start)
    }

    fn part_at(self, line: u32) -> ChunkView<'a> {
        let is_sibling =
            |other: &ChunkView| other.part.is_some() && other.extent() == self.extent();
        let other = self.part.and_then(|_| self.file.innermost(line).lineage().find(is_sibling));
        other.unwrap_or(self)
    }

    fn lineage(self) -> impl Iterator<Item = ChunkView<'a>> {
        std::iter::successors(Some(self), ChunkView::owner)
    }

    fn inner(self) -> impl Iterator<Item = ChunkView<'a>> {
        let later = (self.at + 1..self.file.outline().chunks.len()).map(|at| self.file.chunk(at));
        later.take_while(move |other| other.parent.is_some_and(|at| at as usize >= self.at))
    }

    fn target(self) -> String {
        match self.at {
            0 => self.file.path().to_owned(),
            _ => format!("{}:{}", self.file.path(), self.name_line),
        }
    }
}

impl<'a> Searcher<'a> {
    /// By its number in the call graph.
    pub fn numbered(&self, number: u32) -> &'a File {
        self.index.file(FileId(number))
    }

    pub fn source(&self, file: &File) -> Result<Arc<Source>> {
        Ok(self.index.source(file.id)?)
    }

    /// The definitions of exactly this bare name.
    pub fn chunks_named(&self, name: &str) -> Vec<ChunkView<'a>> {
        let chunks = self.index.named(name).into_iter().map(|id| self.index.chunk(id));
        chunks.filter(|chunk| chunk.name == name).collect()
    }

    pub(crate) fn describe(&self, chunk: ChunkView) -> SymbolInfo {
        SymbolInfo {
            path: self.shown_path(chunk.file),
            start_line: chunk.lines.start,
            end_line: chunk.lines.end,
            line: chunk.name_line,
            name: chunk.name.clone(),
            qualified_name: chunk.qualified_name.clone(),
            kind: chunk.kind,
            visibility: chunk.visibility,
            language: chunk.file.language().to_owned(),
            signature: self.index.signature(chunk.id).into_owned(),
            summary: shortened(&first_sentence(&chunk.doc), SUMMARY_BYTES).into_owned(),
        }
    }
}
