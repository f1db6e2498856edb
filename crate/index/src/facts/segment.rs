//! What is parsed from one blob of text. Raise `FACTS_REVISION` with any change to it.

use std::sync::{Arc, OnceLock};

use dowse_types::{Outline, References, Source};
use serde::{Deserialize, Serialize};

use super::Place;
use super::postings::{Dictionary, Lengths, Postings};
use super::static_vectors::StaticVectors;
use crate::durable::Sources;
use crate::error::check;
use crate::store::{Blob, Sections, codec};
use crate::{Key, Result};

const FILES: usize = 0;
const REFERENCES: usize = 1;
const DICTIONARY: usize = 2;
const POSTINGS: usize = 3;
const SECTIONS: usize = 4;

pub(crate) struct Segment {
    sections: Sections,
    pub sources: Arc<Sources>,
    /// One for each slot of `sources`.
    pub files: Vec<FileRecord>,
    pub dictionary: Dictionary,
    pub static_vectors: OnceLock<StaticVectors>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct FileRecord {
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
    pub fn open(blob: Blob, sources: Arc<Sources>) -> Result<Self> {
        let sections = Sections::open(blob, SECTIONS)?;
        let files: Vec<FileRecord> = codec::unpack(sections.get(FILES))?;
        check(files.len() == sources.records.len(), "a file's outline is missing")?;
        check(files.iter().all(FileRecord::is_sound), "a file's outline contradicts itself")?;
        let dictionary = Dictionary::decode(sections.get(DICTIONARY))?;
        Ok(Self { sections, sources, files, dictionary, static_vectors: OnceLock::new() })
    }

    pub fn blob(&self) -> &Blob {
        &self.sections.blob
    }

    pub fn place(&self, slot: usize) -> Place {
        Place { sources: self.sources.blob().name.clone(), slot }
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

    pub fn source(&self, slot: usize) -> Result<Source> {
        let source = Source::new(self.sources.text(slot)?);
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
