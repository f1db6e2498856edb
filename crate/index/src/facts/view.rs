//! The present files and chunks, numbered in the order of their paths.
//!
//! The numbers depend on the project alone, never on how it came to be stored. They hold until the
//! index next changes.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use dowse_types::{Chunk, FileRole, Lines, Outline, References, Skipped, Source};
use rustc_hash::FxHashMap;

use super::digest::Digest;
use super::segment::{FileRecord, FileSummary, Segment};
use super::{Content, Facts, FileCounts};
use crate::cached::Cached;
use crate::durable::SourceRecord;
use crate::{Key, Lengths, Result, Snapshot};

/// The most texts that are kept inflated, and their bytes. Hits and their neighbours come back to the
/// same files, as does each query while it is typed.
const CACHED_SOURCES: usize = 256;
const CACHED_BYTES: usize = 8 << 20;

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
    pub(crate) first_chunk: u32,
    pub(crate) segment: Arc<Segment>,
    pub(crate) record: Arc<FileRecord>,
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

/// It is made from the catalog and the segments' headers, and needs no outline.
#[derive(Default)]
pub(crate) struct View {
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
    segments: OnceLock<Vec<Numbered>>,
    pub lengths: Cached<Vec<Lengths>>,
    pub counts: FileCounts,
    pub words: u64,
    /// How many chunks the files of the role `Source` have.
    pub source_chunks: usize,
    file_of_chunk: Arc<Vec<FileId>>,
    sources: Mutex<VecDeque<(FileId, Arc<Source>)>>,
}

impl View {
    pub fn new(facts: &Facts) -> Self {
        let mut view = Self { skipped: facts.catalog.unread.clone(), ..Self::default() };
        view.files.reserve(facts.catalog.files.len());
        let mut records = facts.records();
        for (path, entry) in &facts.catalog.files {
            match &entry.content {
                Content::Skipped(skipped) => view.skipped.push(skipped.clone()),
                Content::Indexed(place) => {
                    let Some((segment, record)) = records.of_file(path, place) else { continue };
                    view.add_file(segment, record);
                }
            }
        }
        let mut file_of_chunk = Vec::with_capacity(view.counts.chunks);
        for file in &view.files {
            file_of_chunk.extend(std::iter::repeat_n(file.id, file.record.chunks.len()));
        }
        view.file_of_chunk = file_of_chunk.into();
        let roles = FileRole::of_all(view.files.iter().map(File::path));
        view.files.iter_mut().zip(roles).for_each(|(file, role)| file.role = role);
        let source = view.files.iter().filter(|file| file.role == FileRole::Source);
        view.source_chunks = source.map(|file| file.record.chunks.len()).sum();
        view.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        view.counts.skipped = view.skipped.len();
        view
    }

    /// The same files and numbers, in `reopened` segments, which are by the name of their text.
    pub(super) fn with_segments(&self, reopened: &BTreeMap<String, Arc<Segment>>) -> Self {
        let anew = |old: &Arc<Segment>| reopened.get(&old.sources.blob.name).unwrap_or(old).clone();
        let file = |file: &File| File {
            segment: anew(&file.segment),
            record: file.record.clone(),
            ..*file
        };
        let numbered =
            |old: &Numbered| Numbered { segment: anew(&old.segment), ids: old.ids.clone() };
        let segments = self.segments.get().map(|all| all.iter().map(numbered).collect::<Vec<_>>());
        Self {
            files: self.files.iter().map(file).collect(),
            skipped: self.skipped.clone(),
            segments: segments.map(OnceLock::from).unwrap_or_default(),
            lengths: self.lengths.clone(),
            file_of_chunk: self.file_of_chunk.clone(),
            sources: Mutex::default(),
            ..*self
        }
    }

    pub(super) fn segments(&self) -> &[Numbered] {
        self.segments.get_or_init(|| Numbered::all_of(&self.files))
    }

    fn add_file(&mut self, segment: &Arc<Segment>, record: &Arc<FileRecord>) {
        let (id, first_chunk) = (FileId(self.files.len() as u32), self.counts.chunks as u32);
        let FileSummary { text_bytes, line_count, words, ref fallback, .. } = record.summary;
        self.counts.indexed += 1;
        self.counts.partial += usize::from(fallback.is_some());
        self.counts.chunks += record.chunks.len();
        self.counts.lines += u64::from(line_count);
        self.counts.bytes += u64::from(text_bytes);
        self.words = self.words.saturating_add(words);
        let (role, segment, record) = (FileRole::Source, segment.clone(), record.clone());
        self.files.push(File { id, role, words, first_chunk, segment, record });
    }
}

/// A segment that has present files.
pub(super) struct Numbered {
    pub segment: Arc<Segment>,
    /// By the segment's own number for a chunk.
    ids: Arc<[u32]>,
}

impl Numbered {
    const ABSENT: u32 = u32::MAX;

    /// `None` unless the chunk is in a present file.
    #[inline]
    pub fn id_of(&self, chunk: u32) -> Option<ChunkId> {
        self.ids.get(chunk as usize).copied().filter(|&id| id != Self::ABSENT).map(ChunkId)
    }

    fn all_of(files: &[File]) -> Vec<Self> {
        let (mut all, mut places) = (Vec::new(), FxHashMap::default());
        for File { segment, record, first_chunk, .. } in files {
            let place = *places.entry(Arc::as_ptr(segment)).or_insert_with(|| {
                let ids = std::iter::repeat_n(Self::ABSENT, segment.chunk_count()).collect();
                all.push(Self { segment: segment.clone(), ids });
                all.len() - 1
            });
            let own = Arc::make_mut(&mut all[place].ids)[record.chunks.clone()].iter_mut();
            own.zip(*first_chunk..).for_each(|(own, id)| *own = id);
        }
        all
    }
}

impl Snapshot {
    /// The indexed files, in the order of their paths.
    #[inline]
    pub fn files(&self) -> &[File] {
        &self.facts.view().files
    }

    #[inline]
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

    #[inline]
    pub fn chunk(&self, id: ChunkId) -> ChunkView<'_> {
        let (file, at) = self.place_of(id);
        file.chunk(at)
    }

    #[inline]
    pub fn file_of(&self, id: ChunkId) -> FileId {
        self.facts.view().file_of_chunk[id.0 as usize]
    }

    /// The chunk's file, and its place in that file's outline.
    #[inline]
    pub(crate) fn place_of(&self, id: ChunkId) -> (&File, usize) {
        let file = self.file(self.file_of(id));
        (file, (id.0 - file.first_chunk) as usize)
    }

    pub(crate) fn digest(&self, id: ChunkId) -> Digest {
        let (file, at) = self.place_of(id);
        file.digest(at)
    }

    /// The file's text. The latest few are cached; [`File::read`] suits a pass over all files.
    pub fn source(&self, id: FileId) -> Result<Arc<Source>> {
        let mut cache = self.facts.view().sources.lock().unwrap_or_else(PoisonError::into_inner);
        let cached = cache.iter().position(|(cached, _)| *cached == id);
        let source = match cached.and_then(|at| cache.remove(at)) {
            Some((_, source)) => source,
            None => Arc::new(self.file(id).read()?),
        };
        let mut bytes = 0;
        let has_room = |(_, earlier): &&(_, Arc<Source>)| {
            bytes += earlier.text().len();
            bytes <= CACHED_BYTES
        };
        let kept = cache.iter().take(CACHED_SOURCES - 1).take_while(has_room).count();
        cache.truncate(kept);
        cache.push_front((id, source.clone()));
        Ok(source)
    }
}

impl File {
    pub fn path(&self) -> &str {
        &self.source_record().path
    }

    /// The hash of its bytes as they were read.
    pub fn key(&self) -> Key {
        self.source_record().key
    }

    pub fn language(&self) -> &str {
        &self.record.summary.language
    }

    /// Read when it is first needed, here or by [`Self::chunk`].
    #[inline]
    pub fn outline(&self) -> &Outline {
        self.segment.outline(&self.record)
    }

    /// Why it was read only in part, if it was.
    pub fn fallback(&self) -> Option<&str> {
        self.record.summary.fallback.as_deref()
    }

    pub fn line_count(&self) -> u32 {
        self.record.summary.line_count
    }

    /// The size of its text, in UTF-8.
    pub fn bytes(&self) -> u64 {
        self.record.summary.text_bytes.into()
    }

    pub fn read(&self) -> Result<Source> {
        self.segment.source(&self.record)
    }

    /// The names that it defines and uses, before linking. They are read anew each time.
    pub fn references(&self) -> Result<References> {
        self.segment.references(&self.record)
    }

    /// The chunk that stands at `at` in the outline. The file's own is at 0.
    #[inline]
    pub fn chunk(&self, at: usize) -> ChunkView<'_> {
        let id = ChunkId(self.first_chunk + at as u32);
        ChunkView { id, file: self, at, chunk: &self.outline().chunks[at] }
    }

    pub fn chunks(&self) -> impl DoubleEndedIterator<Item = ChunkView<'_>> + ExactSizeIterator {
        (0..self.record.chunks.len()).map(|at| self.chunk(at))
    }

    /// The chunk that stands for the whole file.
    pub fn own_chunk(&self) -> ChunkId {
        ChunkId(self.first_chunk)
    }

    #[inline]
    pub fn chunk_ids(&self) -> impl Iterator<Item = ChunkId> {
        (self.first_chunk..self.first_chunk + self.record.summary.chunk_count).map(ChunkId)
    }

    /// The innermost chunk around `line`.
    pub fn chunk_at(&self, line: u32) -> Option<ChunkView<'_>> {
        self.outline().chunk_at(line).map(|at| self.chunk(at))
    }

    pub(crate) fn source_record(&self) -> &SourceRecord {
        self.segment.source_record(&self.record)
    }

    fn digest(&self, at: usize) -> Digest {
        Digest::of_record(&self.segment.digests()[self.record.chunks.start + at])
    }

    pub(crate) fn digests(&self) -> impl Iterator<Item = Digest> {
        self.segment.digests_of(&self.record)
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
        self.file.digest(self.at).content
    }
}

impl Deref for ChunkView<'_> {
    type Target = Chunk;

    fn deref(&self) -> &Chunk {
        self.chunk
    }
}
