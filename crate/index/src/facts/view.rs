//! The present files and chunks, numbered in the order of their paths.
//!
//! The numbers depend on the project alone, never on how it came to be stored. They hold until the
//! index next changes.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use dowse_types::{Chunk, FileRole, Lines, Outline, Skipped, Source};

use super::catalog::{Catalog, Content};
use super::segment::{Digest, FileRecord, Segment};
use crate::durable::SourceRecord;
use crate::{Key, Lengths, Result, Snapshot};

/// How many files' texts are kept inflated. Hits and their neighbours come back to the same few.
const CACHED_SOURCES: usize = 32;

/// A file's place in [`Snapshot::files`], which is also its number in the call graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ChunkId(pub u32);

/// An indexed file.
pub struct File {
    pub id: FileId,
    pub role: FileRole,
    /// How many words it has.
    pub words: u64,
    first_chunk: u32,
    pub(crate) segment: Arc<Segment>,
    pub(crate) slot: usize,
}

/// A chunk in its file.
#[derive(Clone, Copy)]
pub struct ChunkView<'a> {
    pub id: ChunkId,
    pub file: &'a File,
    /// Its place in the file's outline.
    pub at: usize,
    pub chunk: &'a Chunk,
}

#[derive(Default)]
pub(crate) struct View {
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
    /// Each segment, with the id of each of its chunks that is in a present file.
    pub segments: Vec<(Arc<Segment>, Vec<Option<ChunkId>>)>,
    pub lengths: Vec<Lengths>,
    pub partial_files: usize,
    pub lines: u64,
    pub bytes: u64,
    pub words: u64,
    file_of_chunk: Vec<FileId>,
    sources: Mutex<VecDeque<(FileId, Arc<Source>)>>,
}

impl View {
    pub fn new(catalog: &Catalog, segments: &BTreeMap<String, Arc<Segment>>) -> Self {
        let mut view = Self { skipped: catalog.unread.clone(), ..Self::default() };
        let mut first_chunks: BTreeMap<&String, Vec<Option<u32>>> = segments
            .iter()
            .map(|(name, segment)| (name, vec![None; segment.files.len()]))
            .collect();
        for entry in catalog.files.values() {
            match &entry.content {
                Content::Skipped(skipped) => view.skipped.push(skipped.clone()),
                Content::Indexed(place) => {
                    let Some(segment) = segments.get(&place.sources) else { continue };
                    let first_chunk = view.add_file(segment, place.slot);
                    first_chunks.entry(&place.sources).or_default()[place.slot] = Some(first_chunk);
                }
            }
        }
        let roles = FileRole::of_all(view.files.iter().map(File::path));
        view.files.iter_mut().zip(roles).for_each(|(file, role)| file.role = role);
        view.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        for (segment, first_chunks) in segments.values().zip(first_chunks.values()) {
            let ids = segment.files.iter().zip(first_chunks).flat_map(|(file, first)| {
                (0..file.digests.len() as u32).map(|at| first.map(|first| ChunkId(first + at)))
            });
            view.segments.push((segment.clone(), ids.collect()));
        }
        view
    }

    /// Returns the number of the file's first chunk.
    fn add_file(&mut self, segment: &Arc<Segment>, slot: usize) -> u32 {
        let (id, record) = (FileId(self.files.len() as u32), &segment.files[slot]);
        let first_chunk = self.lengths.len() as u32;
        let words = record.digests.iter().map(|digest| u64::from(digest.lengths.body)).sum();
        self.lengths.extend(record.digests.iter().map(|digest| digest.lengths));
        self.file_of_chunk.resize(self.lengths.len(), id);
        self.lines += u64::from(record.line_count);
        self.bytes += u64::from(record.text_bytes);
        self.words += words;
        let (role, segment) = (FileRole::Source, segment.clone());
        self.partial_files += usize::from(record.outline.fallback.is_some());
        self.files.push(File { id, role, words, first_chunk, segment, slot });
        first_chunk
    }
}

impl Snapshot {
    /// The indexed files, in the order of their paths.
    pub fn files(&self) -> &[File] {
        &self.facts.view().files
    }

    pub fn file(&self, id: FileId) -> &File {
        &self.files()[id.0 as usize]
    }

    pub fn find_file(&self, path: &str) -> Option<&File> {
        let files = self.files();
        files.binary_search_by(|file| file.path().cmp(path)).ok().map(|at| &files[at])
    }

    /// The files and folders that are left out, in the order of their paths.
    pub fn skipped(&self) -> &[Skipped] {
        &self.facts.view().skipped
    }

    pub fn chunk_count(&self) -> usize {
        self.facts.view().file_of_chunk.len()
    }

    pub fn chunks(&self) -> impl Iterator<Item = ChunkView<'_>> {
        self.files().iter().flat_map(File::chunks)
    }

    pub fn chunk(&self, id: ChunkId) -> ChunkView<'_> {
        let file = self.file(self.file_of(id));
        file.chunk((id.0 - file.first_chunk) as usize)
    }

    pub fn file_of(&self, id: ChunkId) -> FileId {
        self.facts.view().file_of_chunk[id.0 as usize]
    }

    /// The file's text. The latest few are cached; [`File::read`] suits a pass over all files.
    pub fn source(&self, id: FileId) -> Result<Arc<Source>> {
        let mut cache = self.facts.view().sources.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, source)) = cache.iter().find(|(cached, _)| *cached == id) {
            return Ok(source.clone());
        }
        let source = Arc::new(self.file(id).read()?);
        cache.truncate(CACHED_SOURCES - 1);
        cache.push_front((id, source.clone()));
        Ok(source)
    }
}

impl File {
    pub fn path(&self) -> &str {
        &self.source_record().path
    }

    pub fn language(&self) -> &str {
        &self.outline().language
    }

    pub fn outline(&self) -> &Outline {
        &self.record().outline
    }

    pub fn line_count(&self) -> u32 {
        self.record().line_count
    }

    /// The size of its text, in UTF-8.
    pub fn bytes(&self) -> u64 {
        self.record().text_bytes.into()
    }

    pub fn read(&self) -> Result<Source> {
        self.segment.source(self.slot)
    }

    /// The chunk that stands at `at` in the outline. The file's own is at 0.
    pub fn chunk(&self, at: usize) -> ChunkView<'_> {
        let id = ChunkId(self.first_chunk + at as u32);
        ChunkView { id, file: self, at, chunk: &self.outline().chunks[at] }
    }

    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = ChunkView<'_>> + ExactSizeIterator {
        (0..self.outline().chunks.len()).map(|at| self.chunk(at))
    }

    pub fn chunk_ids(&self) -> impl Iterator<Item = ChunkId> {
        (self.first_chunk..).take(self.outline().chunks.len()).map(ChunkId)
    }

    /// The innermost chunk around `line`.
    pub fn chunk_at(&self, line: u32) -> Option<ChunkView<'_>> {
        self.outline().chunk_at(line).map(|at| self.chunk(at))
    }

    pub(crate) fn source_record(&self) -> &SourceRecord {
        &self.segment.sources.records[self.slot]
    }

    pub(crate) fn record(&self) -> &FileRecord {
        &self.segment.files[self.slot]
    }
}

impl<'a> ChunkView<'a> {
    /// Its lines, or if it is a part of a split definition, those of the whole.
    pub fn extent(&self) -> Lines {
        self.part.map_or(self.lines, |part| part.whole)
    }

    /// The enclosing chunk; `None` only for the file's own.
    pub fn owner(&self) -> Option<ChunkView<'a>> {
        self.chunk.parent.map(|at| self.file.chunk(at as usize))
    }

    /// The hash of its qualified name and its own lines, by which notes are kept.
    pub fn content_key(&self) -> Key {
        self.digest().content
    }

    pub(crate) fn digest(&self) -> Digest {
        self.file.record().digests[self.at]
    }
}

impl Deref for ChunkView<'_> {
    type Target = Chunk;

    fn deref(&self) -> &Chunk {
        self.chunk
    }
}
