//! Makes a segment and its blob of text: the one way there, for new files, rebuilds and merges.

use std::sync::Arc;

use dowse_types::{FileFacts, Lines, References, Source};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::postings::{Fields, PostingsWriter};
use super::segment::{Digest, FileRecord, Segment};
use crate::durable::{Sources, SourcesWriter};
use crate::store::{Blob, Sections, codec};
use crate::{Key, Result};

#[derive(Default)]
pub(super) struct SegmentWriter {
    sources: SourcesWriter,
    files: Vec<FileRecord>,
    references: Vec<References>,
    postings: PostingsWriter,
}

/// A segment and its text, on their way to or from a worker.
#[derive(Serialize, Deserialize)]
pub(super) struct SegmentBytes {
    sources: ByteBuf,
    segment: ByteBuf,
}

impl SegmentWriter {
    /// Returns the file's slot.
    pub fn add(
        &mut self,
        path: &str,
        key: Key,
        language: Option<&str>,
        source: &Source,
        deflated_source: Vec<u8>,
        facts: FileFacts,
    ) -> usize {
        let FileFacts { outline, references } = facts;
        let (folders, file_name) = path.rsplit_once('/').unwrap_or(("", path));
        let stem = file_name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty());
        let mut digests = Vec::with_capacity(outline.chunks.len());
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
            let lengths =
                self.postings.add(Fields { symbol, name, owner, signature, doc, body: &body });
            let content = Key::of([&chunk.qualified_name, "\0", &body].concat());
            digests.push(Digest { card: Key::of(&chunk.card), content, lengths });
        }
        self.files.push(FileRecord {
            text_bytes: source.text().len() as u32,
            line_count: source.line_count(),
            outline,
            digests,
        });
        self.references.push(references);
        self.sources.add(path, key, language, deflated_source)
    }

    pub fn finish(self) -> SegmentBytes {
        let (files, references) = (codec::pack(&self.files), codec::pack(&self.references));
        let (dictionary, postings) = self.postings.finish();
        let sections = [&files, &references, &dictionary, &postings];
        let segment = Sections::join(sections.map(Vec::as_slice));
        SegmentBytes { sources: self.sources.finish().into(), segment: segment.into() }
    }
}

impl SegmentBytes {
    pub fn of(segment: &Segment) -> Self {
        let copy = |blob: &Blob| blob.bytes.to_vec().into();
        Self { sources: copy(segment.sources.blob()), segment: copy(segment.blob()) }
    }

    pub fn open(self) -> Result<Segment> {
        let sources = Sources::open(Blob::new(self.sources.into_vec()))?;
        Segment::open(Blob::new(self.segment.into_vec()), Arc::new(sources))
    }
}

/// The text of a chunk without that of its members.
pub(crate) fn own_text(source: &Source, own_lines: &[Lines]) -> String {
    own_lines.iter().map(|&lines| source.lines(lines)).collect::<Vec<_>>().join("\n")
}
