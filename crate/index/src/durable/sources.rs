//! The text of some files, with all that a parser needs to know of them.

use serde::{Deserialize, Serialize};

use crate::error::check;
use crate::store::{Blob, Sections, codec};
use crate::{Error, Key, Result};

const RECORDS: usize = 0;
/// Each file's text is a section of its own, so that one can be read and checked without the rest.
const FIRST_TEXT: usize = 1;

pub(crate) struct Sources {
    sections: Sections,
    /// By slot.
    pub records: Vec<SourceRecord>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SourceRecord {
    pub path: String,
    /// The hash of the file's bytes, which are gone once intake has made text of them.
    pub key: Key,
    /// What the project's settings say that it is written in.
    pub language: Option<String>,
    /// The hash of its section.
    pub checksum: Key,
}

impl Sources {
    pub fn open(blob: Blob) -> Result<Self> {
        let sections = Sections::open(blob, FIRST_TEXT)?;
        let records: Vec<SourceRecord> = codec::unpack(sections.get(RECORDS))?;
        check(sections.count() == FIRST_TEXT + records.len(), "a file's text is missing")?;
        Ok(Self { sections, records })
    }

    pub fn blob(&self) -> &Blob {
        &self.sections.blob
    }

    pub fn deflated_text(&self, slot: usize) -> &[u8] {
        self.sections.get(FIRST_TEXT + slot)
    }

    pub fn text(&self, slot: usize) -> Result<String> {
        let deflated = self.deflated_text(slot);
        check(Key::of(deflated) == self.records[slot].checksum, "a file's text was altered")?;
        String::from_utf8(codec::inflate(deflated)?).map_err(Error::damaged)
    }
}

#[derive(Default)]
pub(crate) struct SourcesWriter {
    records: Vec<SourceRecord>,
    texts: Vec<Vec<u8>>,
}

impl SourcesWriter {
    /// Returns the file's slot.
    pub fn add(
        &mut self,
        path: &str,
        key: Key,
        language: Option<&str>,
        deflated: Vec<u8>,
    ) -> usize {
        let (path, language) = (path.to_owned(), language.map(str::to_owned));
        self.records.push(SourceRecord { path, key, language, checksum: Key::of(&deflated) });
        self.texts.push(deflated);
        self.records.len() - 1
    }

    pub fn finish(self) -> Vec<u8> {
        let records = codec::pack(&self.records);
        Sections::join([&records].into_iter().chain(&self.texts).map(Vec::as_slice))
    }
}
