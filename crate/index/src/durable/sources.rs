//! The text of some files, with all that a parser needs to know of them.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::error::check;
use crate::store::{Blob, BlobReader, Bytes, codec};
use crate::{Error, Key, Result};

const RECORDS: usize = 0;
/// Each file's text is a section of its own, so that one can be read without the rest.
const FIRST_TEXT: usize = 1;

pub(crate) struct Sources {
    pub blob: Arc<BlobReader>,
    records: OnceLock<Vec<SourceRecord>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SourceRecord {
    pub path: String,
    /// The hash of the file's bytes, which are gone once intake has made text of them.
    pub key: Key,
    /// What the project's settings say that it is written in.
    pub language: Option<String>,
    /// The hash of its section. Another release may make other text of the same bytes.
    pub text: Key,
}

impl Sources {
    pub fn open(blob: Arc<BlobReader>) -> Self {
        Self { blob, records: OnceLock::new() }
    }

    pub fn verify(&self) -> Result<()> {
        self.records();
        self.blob.state.check()
    }

    /// By slot.
    pub fn records(&self) -> &[SourceRecord] {
        self.records
            .get_or_init(|| self.blob.state.or_fault(self.read_records()).unwrap_or_default())
    }

    pub fn deflated_text(&self, slot: usize) -> Result<Bytes> {
        self.blob.section_in_series(FIRST_TEXT + slot, self.blob.section_count()?)
    }

    pub fn text(&self, slot: usize) -> Result<String> {
        String::from_utf8(codec::inflate(&self.deflated_text(slot)?)?).map_err(Error::damaged)
    }

    fn read_records(&self) -> Result<Vec<SourceRecord>> {
        let records: Vec<SourceRecord> = self.blob.unpack(RECORDS)?;
        check(
            self.blob.section_count()? == FIRST_TEXT + records.len(),
            "a file's text is missing",
        )?;
        Ok(records)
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
        self.records.push(SourceRecord { path, key, language, text: Key::of(&deflated) });
        self.texts.push(deflated);
        self.records.len() - 1
    }

    pub fn copy(&mut self, from: &Sources, slot: usize) -> Result<()> {
        self.texts.push(from.deflated_text(slot)?.to_vec());
        self.records.push(from.records()[slot].clone());
        Ok(())
    }

    pub fn finish(self) -> Vec<u8> {
        let records = codec::pack(&self.records);
        Blob::join([&records].into_iter().chain(&self.texts).map(Vec::as_slice))
    }
}
