//! What is parsed from one blob of text. Raise `FACTS_REVISION` with any change to it.
//!
//! It numbers its own files and chunks, so no change elsewhere touches it. Each part is decoded when it
//! is first needed. One that cannot be read is the index's fault, and a blank of the same length stands
//! in for it, so that no number is out of range.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use dowse_secrets::Masked;
use dowse_types::{Chunk, Lines, Outline, References, Source};
use serde::{Deserialize, Serialize};

use super::Place;
use super::dictionary::Dictionary;
use super::digest::{Digest, DigestRecord};
use super::grams;
use super::postings::LengthsRecord;
use super::shape::ShapeRecord;
use super::static_vectors::StaticVectors;
use crate::cached::Cached;
use crate::derived::ChunkMap;
use crate::durable::{SourceRecord, Sources};
use crate::error::check;
use crate::store::{BlobReader, Bytes, Sections, codec};
use crate::{Error, Key, Result};

const HEADER: usize = 0;
/// The shapes follow.
const LENGTHS: usize = 1;
const DIGESTS: usize = 3;
const GRAMS: usize = 4;
const CHUNK_MAPS: usize = 5;
/// The pages of outlines come first, then as many of references, then the dictionary's sections.
const FIRST_PAGE: usize = 6;

pub(crate) struct Segment {
    pub blob: Arc<BlobReader>,
    pub sources: Arc<Sources>,
    contents: Cached<Contents>,
    /// Both have a record for each chunk, and ranking needs both.
    lengths_and_shapes: Cached<[Bytes; 2]>,
    digests: Cached<[Bytes; 1]>,
    decoded: OnceLock<Decoded>,
    pub static_vectors: StaticVectors,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Header {
    /// The files, by the page that has their outlines.
    pub pages: Vec<Vec<FileSummary>>,
    /// Of each page of the dictionary.
    pub first_terms: Vec<String>,
}

/// What is known of a file without reading its outline.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FileSummary {
    pub text_bytes: u32,
    pub line_count: u32,
    pub chunk_count: u32,
    pub words: u64,
    pub language: String,
    /// Its outline's, which a list of all files shows.
    pub fallback: Option<String>,
    /// The hash of all that linking takes from the file.
    pub linking: Key,
}

pub(crate) struct FileRecord {
    pub summary: FileSummary,
    pub slot: usize,
    /// The numbers that its chunks have in the segment.
    pub chunks: Range<usize>,
    /// Its bytes in each row of the table of n-grams.
    pub gram_columns: Range<usize>,
    page: usize,
}

#[derive(Default)]
struct Contents {
    files: Vec<Arc<FileRecord>>,
    /// The slots of each.
    pages: Vec<Range<usize>>,
    first_terms: Arc<[String]>,
}

/// What [`Segment::reopened`] forgets.
struct Decoded {
    /// By page.
    outlines: Vec<OnceLock<Vec<Outline>>>,
    /// By slot.
    masked: OnceLock<Vec<OnceLock<Masked>>>,
    dictionary: Dictionary,
}

impl Segment {
    pub fn open(blob: Arc<BlobReader>, sources: Arc<Sources>) -> Self {
        let (contents, lengths_and_shapes, digests, decoded, static_vectors) = Default::default();
        Self { blob, sources, contents, lengths_and_shapes, digests, decoded, static_vectors }
    }

    /// Without its decoded pages, but with the few bytes a chunk that every query needs.
    pub fn reopened(&self) -> Self {
        Self {
            contents: self.contents.clone(),
            lengths_and_shapes: self.lengths_and_shapes.clone(),
            digests: self.digests.clone(),
            static_vectors: self.static_vectors.without_rows(),
            ..Self::open(self.blob.clone(), self.sources.clone())
        }
    }

    pub fn verify(&self) -> Result<()> {
        (0..self.pages().len()).for_each(|page| _ = self.outlines(page));
        self.chunk_maps()?;
        self.lengths();
        self.digests();
        self.dictionary().verify();
        check(
            self.blob.section_count()? >= FIRST_PAGE + 2 * self.pages().len(),
            "a page is missing",
        )?;
        self.blob.state.check()
    }

    pub fn place(&self, slot: usize) -> Place {
        Place { sources: self.sources.blob.name.clone(), slot }
    }

    /// One for each slot of its text.
    pub fn files(&self) -> &[Arc<FileRecord>] {
        &self.contents().files
    }

    pub fn chunk_count(&self) -> usize {
        self.files().last().map_or(0, |file| file.chunks.end)
    }

    pub fn dictionary(&self) -> &Dictionary {
        &self.decoded().dictionary
    }

    pub fn lengths(&self) -> &[LengthsRecord] {
        self.lengths_and_shapes()[0].as_chunks().0
    }

    #[inline]
    pub fn shapes(&self) -> &[ShapeRecord] {
        self.lengths_and_shapes()[1].as_chunks().0
    }

    #[inline]
    pub fn digests(&self) -> &[DigestRecord] {
        let read = || self.read_records(DIGESTS, [size_of::<DigestRecord>()]);
        self.digests.get_or_init(read)[0].as_chunks().0
    }

    /// A packed `Vec<ChunkMap>`, by slot.
    pub fn packed_chunk_maps(&self) -> Sections {
        Sections::Unread(self.blob.clone(), CHUNK_MAPS..CHUNK_MAPS + 1)
    }

    pub fn chunk_maps(&self) -> Result<Vec<ChunkMap>> {
        let maps: Vec<ChunkMap> = self.blob.unpack(CHUNK_MAPS)?;
        let fits = |(map, file): (&ChunkMap, &Arc<FileRecord>)| map.fits(file.summary.chunk_count);
        let files = self.files();
        check(maps.len() == files.len() && maps.iter().zip(files).all(fits), UNSOUND_OUTLINE)?;
        Ok(maps)
    }

    pub fn digests_of(&self, file: &FileRecord) -> impl Iterator<Item = Digest> + Clone + use<'_> {
        self.digests()[file.chunks.clone()].iter().map(Digest::of_record)
    }

    /// It has the columns of every file.
    pub fn gram_row(&self, row: usize) -> Result<Bytes> {
        let width = self.files().last().map_or(0, |file| file.gram_columns.end);
        // A query needs many rows, and where reads are costly one of all is the quickest.
        if self.blob.is_quickly_read(GRAMS)? {
            self.blob.section(GRAMS)?;
        }
        self.blob.part(GRAMS, row * width..(row + 1) * width)
    }

    pub fn source_record(&self, file: &FileRecord) -> &SourceRecord {
        &self.sources.records()[file.slot]
    }

    pub fn source(&self, file: &FileRecord) -> Result<Source> {
        let source = Source::new(self.sources.text(file.slot)?);
        check(source.line_count() == file.summary.line_count, "a file's text is not whole")?;
        Ok(source)
    }

    #[inline]
    pub fn outline(&self, file: &FileRecord) -> &Outline {
        &self.outlines(file.page)[file.slot - self.pages()[file.page].start]
    }

    /// The file's text as a model may see it, once that has been asked for.
    pub fn masked(&self, file: &FileRecord) -> &OnceLock<Masked> {
        let blanks = || self.files().iter().map(|_| OnceLock::new()).collect();
        &self.decoded().masked.get_or_init(blanks)[file.slot]
    }

    pub fn references(&self, file: &FileRecord) -> Result<References> {
        let page: Vec<References> = codec::unpack(&self.packed_references(file.page)?)?;
        let own = page.into_iter().nth(file.slot - self.pages()[file.page].start);
        own.filter(References::is_sound)
            .ok_or_else(|| Error::damaged("a file's references are missing"))
    }

    /// The slots of the files whose outlines are stored together, as their references are too.
    pub fn pages(&self) -> &[Range<usize>] {
        &self.contents().pages
    }

    /// A packed `Vec<Outline>`.
    pub fn packed_outlines(&self, page: usize) -> Result<Bytes> {
        self.blob.section_in_series(FIRST_PAGE + page, FIRST_PAGE + self.pages().len())
    }

    /// A packed `Vec<References>`.
    pub fn packed_references(&self, page: usize) -> Result<Bytes> {
        let count = self.pages().len();
        self.blob.section_in_series(FIRST_PAGE + count + page, FIRST_PAGE + 2 * count)
    }

    /// [`Self::packed_references`] of every page.
    pub fn all_packed_references(&self) -> Sections {
        let count = self.pages().len();
        Sections::Unread(self.blob.clone(), FIRST_PAGE + count..FIRST_PAGE + 2 * count)
    }

    #[inline]
    fn outlines(&self, page: usize) -> &[Outline] {
        self.decoded().outlines[page].get_or_init(|| {
            let files = &self.files()[self.pages()[page].clone()];
            let blanks = || files.iter().map(|file| file.summary.blank_outline()).collect();
            self.blob.state.or_fault(self.read_outlines(page, files)).unwrap_or_else(blanks)
        })
    }

    #[cold]
    fn read_outlines(&self, page: usize, files: &[Arc<FileRecord>]) -> Result<Vec<Outline>> {
        let encoded = self.blob.state.inflate_to_keep(&self.packed_outlines(page)?)?;
        let outlines: Vec<Outline> = codec::decode(&encoded)?;
        check(outlines.len() == files.len(), "a file's outline is missing")?;
        let are_sound = files.iter().zip(&outlines).all(|(file, own)| file.summary.fits(own));
        check(are_sound, UNSOUND_OUTLINE).map(|()| outlines)
    }

    #[inline]
    fn decoded(&self) -> &Decoded {
        self.decoded.get_or_init(|| {
            let Contents { pages, first_terms, .. } = self.contents();
            let first_section = FIRST_PAGE + 2 * pages.len();
            Decoded {
                outlines: pages.iter().map(|_| OnceLock::new()).collect(),
                masked: OnceLock::new(),
                dictionary: Dictionary::open(self.blob.clone(), first_section, first_terms.clone()),
            }
        })
    }

    #[inline]
    fn contents(&self) -> &Contents {
        self.contents
            .get_or_init(|| self.blob.state.or_fault(self.read_contents()).unwrap_or_default())
    }

    fn read_contents(&self) -> Result<Contents> {
        let header: Header = self.blob.unpack(HEADER)?;
        // No forged count can then ask for much more memory than the blob has bytes.
        let most_chunks = self.blob.section_size(DIGESTS)? / size_of::<DigestRecord>();
        let (mut files, mut pages, mut next_chunk) = (Vec::new(), Vec::new(), 0);
        let (columns, mut next_column) = (self.blob.section_size(GRAMS)? / grams::ROWS, 0);
        for (page, summaries) in header.pages.into_iter().enumerate() {
            pages.push(files.len()..files.len() + summaries.len());
            for summary in summaries {
                let count = summary.chunk_count as usize;
                check((1..=most_chunks - next_chunk).contains(&count), UNSOUND_OUTLINE)?;
                let (slot, chunks) = (files.len(), next_chunk..next_chunk + count);
                let gram_columns = next_column..next_column + grams::width(summary.text_bytes);
                check(gram_columns.end <= columns, "a file's n-grams are missing")?;
                next_column = gram_columns.end;
                files.push(Arc::new(FileRecord { summary, slot, chunks, gram_columns, page }));
                next_chunk += count;
            }
        }
        check(files.len() == self.sources.records().len(), "a file's outline is missing")?;
        Ok(Contents { files, pages, first_terms: header.first_terms.into() })
    }

    #[inline]
    fn lengths_and_shapes(&self) -> &[Bytes; 2] {
        let sizes = [size_of::<LengthsRecord>(), size_of::<ShapeRecord>()];
        self.lengths_and_shapes.get_or_init(|| self.read_records(LENGTHS, sizes))
    }

    /// The sections from `first` on, which have a record of one of these sizes for each chunk.
    #[cold]
    fn read_records<const N: usize>(&self, first: usize, sizes: [usize; N]) -> [Bytes; N] {
        let sizes = sizes.map(|size| size * self.chunk_count());
        let read = self.blob.sections_apart(first..first + N).and_then(|all| {
            check(all.iter().map(|it| it.len()).eq(sizes), "a chunk is missing")?;
            Ok(std::array::from_fn(|at| all[at].clone()))
        });
        self.blob.state.or_fault(read).unwrap_or_else(|| sizes.map(|size| vec![0; size].into()))
    }
}

pub(super) const UNSOUND_OUTLINE: &str = "a file's outline contradicts itself";

impl FileSummary {
    /// Readers index by these numbers, and an imported file may hold any.
    pub(crate) fn fits(&self, Outline { chunks, .. }: &Outline) -> bool {
        let has_parent = |at: usize, parent: Option<u32>| match parent {
            Some(parent) => (parent as usize) < at,
            None => at == 0,
        };
        let is_line = |line: u32| (1..=self.line_count.max(1)).contains(&line);
        !chunks.is_empty()
            && self.line_count <= self.text_bytes
            && self.line_count < i32::MAX as u32
            && chunks.len() == self.chunk_count as usize
            && chunks.iter().enumerate().all(|(at, chunk)| {
                let mut spans = [Some(chunk.lines), chunk.part.map(|part| part.whole)].into_iter();
                has_parent(at, chunk.parent)
                    && spans.all(|lines| lines.is_none_or(|l| is_line(l.start) && is_line(l.end)))
            })
    }

    fn blank_outline(&self) -> Outline {
        let (lines, declaration) = (Lines::new(1, self.line_count.max(1)), Lines::new(1, 1));
        let blank = Chunk { lines, declaration, name_line: 1, ..Chunk::default() };
        let chunk = |at| Chunk { parent: (at > 0).then_some(0), ..blank.clone() };
        Outline { chunks: (0..self.chunk_count).map(chunk).collect(), ..Outline::default() }
    }
}
