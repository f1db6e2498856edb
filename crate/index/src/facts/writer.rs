//! Makes a segment and its blob of text: the one way there, for new files, rebuilds and merges.

use std::sync::Arc;

use dowse_types::{Chunk, ChunkKind, FileFacts, Lines, Outline, References, Source};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::dictionary::Dictionary;
use super::digest::{Digest, DigestRecord, Embeds};
use super::grams::GramsWriter;
use super::postings::{Fields, Lengths, LengthsRecord, PostingsWriter};
use super::segment::{FileSummary, Header, Segment, UNSOUND_OUTLINE};
use super::shape::{Shape, ShapeRecord};
use crate::derived::ChunkMap;
use crate::durable::{Sources, SourcesWriter};
use crate::error::check;
use crate::store::{Blob, BlobReader, codec};
use crate::{Key, Result};

/// A page ends once its outlines have this many bytes. Smaller ones compress worse.
const PAGE_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(super) struct SegmentWriter {
    sources: SourcesWriter,
    header: Header,
    lengths: Vec<LengthsRecord>,
    digests: Vec<DigestRecord>,
    shapes: Vec<ShapeRecord>,
    chunk_maps: Vec<ChunkMap>,
    grams: GramsWriter,
    outline_pages: Vec<Vec<u8>>,
    reference_pages: Vec<Vec<u8>>,
    page: OpenPage,
    postings: PostingsWriter,
    has_unsound_outline: bool,
}

/// The files since the last full page, with their outlines and references encoded one after another.
#[derive(Default)]
struct OpenPage {
    files: Vec<FileSummary>,
    outlines: Vec<u8>,
    references: Vec<u8>,
}

/// A segment and its text, on their way to or from a worker.
#[derive(Serialize, Deserialize)]
pub(super) struct SegmentBytes {
    sources: ByteBuf,
    segment: ByteBuf,
    /// A parser's mistake. Once stored, it would pass for damage.
    has_unsound_outline: bool,
}

impl SegmentWriter {
    /// Returns the file's slot.
    pub fn add(
        &mut self,
        path: &str,
        key: Key,
        language: Option<&str>,
        source: &Source,
        FileFacts { outline, references }: &FileFacts,
    ) -> usize {
        let (folders, file_name) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = file_name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty());
        let mut words = 0;
        for (chunk, own_lines) in outline.chunks.iter().zip(outline.own_lines()) {
            let body = own_text(source, &own_lines);
            let (name, owner) = match chunk.parent {
                None => (stem.map_or(file_name, |(stem, _)| stem), folders),
                Some(_) => {
                    let owner = chunk.qualified_name.strip_suffix(&chunk.name);
                    (chunk.name.as_str(), owner.unwrap_or_default())
                }
            };
            let symbol = chunk.kind.is_definition().then_some(name);
            let (signature, doc) = (&chunk.signature, &chunk.doc);
            let fields = Fields { symbol, name, owner, signature, doc, body: &body };
            let lengths = self.postings.add(self.digests.len() as u32, fields);
            let content = Key::of([&chunk.qualified_name, "\0", &body].concat());
            let (card, embeds) = (Key::of(&chunk.card), embeds(chunk, lengths));
            self.digests.push(Digest { card, content, embeds }.to_record());
            self.lengths.push(lengths.to_record());
            words += u64::from(lengths.body);
        }
        let mut summary = FileSummary {
            text_bytes: source.text().len() as u32,
            line_count: source.line_count(),
            chunk_count: outline.chunks.len() as u32,
            words,
            language: outline.language.clone(),
            fallback: outline.fallback.clone(),
            linking: Key::default(),
        };
        if summary.fits(outline) {
            let map = ChunkMap::new(outline);
            summary.linking = Key::of(codec::encode(&(&outline.language, &map, references)));
            self.chunk_maps.push(map);
        } else {
            self.has_unsound_outline = true;
        }
        self.shapes.extend(Shape::of_all(outline).map(Shape::to_record));
        self.add_to_page(summary, outline, references);
        self.grams.add(source.text());
        self.sources.add(path, key, language, codec::deflate(source.text().as_bytes()))
    }

    /// Takes the files in `slots`, which ascend, as they are: no text is inflated or cut into words.
    pub fn copy(&mut self, from: &Segment, slots: &[usize]) -> Result<()> {
        let (mut numbers, mut maps) = (vec![None; from.chunk_count()], from.chunk_maps()?);
        for file in slots.iter().map(|&slot| &from.files()[slot]) {
            for (old, new) in file.chunks.clone().zip(self.digests.len() as u32..) {
                numbers[old] = Some(new);
            }
            self.digests.extend(&from.digests()[file.chunks.clone()]);
            self.lengths.extend(&from.lengths()[file.chunks.clone()]);
            self.shapes.extend(&from.shapes()[file.chunks.clone()]);
            self.chunk_maps.push(std::mem::take(&mut maps[file.slot]));
            self.sources.copy(&from.sources, file.slot)?;
        }
        self.grams.copy(from, slots)?;
        for (page, all) in from.pages().iter().enumerate() {
            let [start, end] = [all.start, all.end].map(|end| slots.partition_point(|&s| s < end));
            self.copy_page(from, page, &slots[start..end])?;
        }
        from.dictionary().for_each(|term, postings| {
            let kept = postings.filter_map(|(old, at)| Some(((*numbers.get(old as usize)?)?, at)));
            self.postings.append(term, kept);
        });
        from.blob.state.check()
    }

    pub fn finish(mut self) -> SegmentBytes {
        self.end_page();
        let (first_terms, dictionary) = Dictionary::write(&self.postings.finish());
        let first = [
            codec::pack(&Header { first_terms, ..self.header }),
            self.lengths.into_flattened(),
            self.shapes.into_flattened(),
            self.digests.into_flattened(),
            self.grams.finish(),
            codec::pack(&self.chunk_maps),
        ];
        let sections = [&first[..], &self.outline_pages, &self.reference_pages, &dictionary];
        SegmentBytes {
            segment: Blob::join(sections.into_iter().flatten().map(Vec::as_slice)).into(),
            sources: self.sources.finish().into(),
            has_unsound_outline: self.has_unsound_outline,
        }
    }

    fn copy_page(&mut self, from: &Segment, page: usize, slots: &[usize]) -> Result<()> {
        let (all, references) = (&from.pages()[page], from.packed_references(page)?);
        let files = slots.iter().map(|&slot| &from.files()[slot]);
        // A segment's only page is that of a few edited files, and is better joined with others.
        if slots.len() == all.len() && from.pages().len() > 1 {
            self.end_page();
            self.header.pages.push(files.map(|file| file.summary.clone()).collect());
            self.outline_pages.push(from.packed_outlines(page)?.to_vec());
            self.reference_pages.push(references.to_vec());
        } else if !slots.is_empty() {
            let references: Vec<References> = codec::unpack(&references)?;
            check(references.len() == all.len(), "a file's references are missing")?;
            for file in files {
                let references = &references[file.slot - all.start];
                self.add_to_page(file.summary.clone(), from.outline(file), references);
            }
        }
        Ok(())
    }

    fn add_to_page(&mut self, summary: FileSummary, outline: &Outline, references: &References) {
        self.page.files.push(summary);
        self.page.outlines.extend(codec::encode(outline));
        self.page.references.extend(codec::encode(references));
        if self.page.outlines.len() >= PAGE_BYTES {
            self.end_page();
        }
    }

    fn end_page(&mut self) {
        let OpenPage { files, outlines, references } = std::mem::take(&mut self.page);
        if !files.is_empty() {
            // In postcard, a list is its length and then its items.
            let pack = |items| codec::deflate(&[codec::encode(&files.len()), items].concat());
            self.outline_pages.push(pack(outlines));
            self.reference_pages.push(pack(references));
            self.header.pages.push(files);
        }
    }
}

impl SegmentBytes {
    pub fn new(sources: Vec<u8>, segment: Vec<u8>) -> Self {
        Self { sources: sources.into(), segment: segment.into(), has_unsound_outline: false }
    }

    pub fn of(segment: &Segment) -> Result<Self> {
        let copy = |blob: &BlobReader| Ok(Arc::unwrap_or_clone(blob.to_blob()?.bytes));
        Ok(Self::new(copy(&segment.sources.blob)?, copy(&segment.blob)?))
    }

    pub fn into_blobs(self) -> [Vec<u8>; 2] {
        [self.sources, self.segment].map(ByteBuf::into_vec)
    }

    pub fn open(self) -> Result<Segment> {
        check(!self.has_unsound_outline, UNSOUND_OUTLINE)?;
        let sources = Sources::open(BlobReader::new(self.sources.into_vec()));
        sources.verify()?;
        let segment = Segment::open(BlobReader::new(self.segment.into_vec()), Arc::new(sources));
        segment.files();
        segment.blob.state.check().map(|()| segment)
    }
}

fn embeds(chunk: &Chunk, lengths: Lengths) -> Embeds {
    if chunk.kind == ChunkKind::Import || chunk.card.is_empty() {
        Embeds::Nothing
    } else if chunk.kind == ChunkKind::File || lengths.body == 0 {
        Embeds::Card
    } else {
        Embeds::CardAndBody
    }
}

/// The text of a chunk without that of its members.
pub(crate) fn own_text(source: &Source, own_lines: &[Lines]) -> String {
    own_lines.iter().map(|&lines| source.lines(lines)).collect::<Vec<_>>().join("\n")
}
