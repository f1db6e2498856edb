//! The stored facts of some files.

use dowse_intake::INTAKE_REVISION;
use dowse_types::{FACTS_REVISION, Outline, References, Source};
use serde::{Deserialize, Serialize};

use super::postings::{Dictionary, Lengths, Postings};
use crate::error::check;
use crate::store::{Blob, Sections, codec};
use crate::{Error, Key, Result};

/// A segment of other revisions is served as it is, and its files are parsed again by the next
/// refresh. Raise the last number when terms, postings or body texts change.
pub(super) const REVISIONS: Revisions = [INTAKE_REVISION, FACTS_REVISION, 1];

type Revisions = [u32; 3];

const HEADER: usize = 0;
const REFERENCES: usize = 1;
const DICTIONARY: usize = 2;
const POSTINGS: usize = 3;
/// Each file's text is a section of its own, so that one can be read without the rest.
const FIRST_SOURCE: usize = 4;

pub(crate) struct Segment {
    sections: Sections,
    pub revisions: Revisions,
    pub files: Vec<FileRecord>,
    pub dictionary: Dictionary,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub revisions: Revisions,
    pub files: Vec<FileRecord>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FileRecord {
    pub path: String,
    /// The hash of the file's bytes.
    pub key: Key,
    pub text_bytes: u32,
    pub line_count: u32,
    pub outline: Outline,
    /// One for each chunk of the outline.
    pub digests: Vec<Digest>,
}

/// What is known of a chunk's text without reading it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub card: Key,
    pub content: Key,
    pub lengths: Lengths,
}

impl Segment {
    pub fn open(blob: Blob) -> Result<Self> {
        let sections = Sections::open(blob, FIRST_SOURCE)?;
        let Header { revisions, files } = codec::unpack(sections.get(HEADER))?;
        check(sections.count() == FIRST_SOURCE + files.len(), "a file's text is missing")?;
        check(files.iter().all(FileRecord::is_sound), "a file's outline contradicts itself")?;
        let dictionary = Dictionary::decode(sections.get(DICTIONARY))?;
        Ok(Self { sections, revisions, files, dictionary })
    }

    pub fn blob(&self) -> &Blob {
        &self.sections.blob
    }

    pub fn is_outdated(&self) -> bool {
        self.revisions != REVISIONS
    }

    /// A packed `Vec<References>`, one for each file.
    pub fn packed_references(&self) -> &[u8] {
        self.sections.get(REFERENCES)
    }

    pub fn references(&self) -> Result<Vec<References>> {
        let references: Vec<References> = codec::unpack(self.packed_references())?;
        check(references.len() == self.files.len(), "a file's references are missing")?;
        Ok(references)
    }

    pub fn deflated_source(&self, slot: usize) -> &[u8] {
        self.sections.get(FIRST_SOURCE + slot)
    }

    pub fn source(&self, slot: usize) -> Result<Source> {
        let text = String::from_utf8(codec::inflate(self.deflated_source(slot))?);
        let source = Source::new(text.map_err(Error::damaged)?);
        check(source.line_count() == self.files[slot].line_count, "a file's text is not whole")?;
        Ok(source)
    }

    /// The postings of the dictionary's term at `at`. They number chunks through the segment.
    pub fn postings(&self, at: usize) -> Postings<'_> {
        let bytes = self.sections.get(POSTINGS).get(self.dictionary.postings_range(at));
        Postings::new(bytes.unwrap_or_default())
    }
}

impl FileRecord {
    /// Readers index by these numbers, and an imported file may hold any.
    fn is_sound(&self) -> bool {
        let chunks = &self.outline.chunks;
        let has_parent = |at: usize, parent: Option<u32>| match parent {
            Some(parent) => (parent as usize) < at,
            None => at == 0,
        };
        let is_line = |line: u32| (1..=self.line_count.max(1)).contains(&line);
        !chunks.is_empty()
            && self.line_count <= self.text_bytes
            && self.line_count < i32::MAX as u32
            && chunks.len() == self.digests.len()
            && chunks.iter().enumerate().all(|(at, chunk)| {
                let mut spans = [Some(chunk.lines), chunk.part.map(|part| part.whole)].into_iter();
                has_parent(at, chunk.parent)
                    && spans.all(|lines| lines.is_none_or(|l| is_line(l.start) && is_line(l.end)))
            })
    }
}
