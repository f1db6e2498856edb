use std::{ops::Range, sync::Arc};

use serde_bytes::Bytes;

use super::codec;
use crate::Result;
use crate::error::check;

/// Immutable bytes, named by their hash. The name is thus their checksum too.
#[derive(Clone, Debug)]
pub struct Blob {
    /// 32 hexadecimal digits.
    pub name: String,
    pub bytes: Arc<Vec<u8>>,
}

impl Blob {
    const NAME_LENGTH: usize = 32;

    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let name = blake3::hash(&bytes).to_hex()[..Self::NAME_LENGTH].to_owned();
        Self { name, bytes: Arc::new(bytes) }
    }

    /// Hosts make file names of these, so nothing else may pass for one.
    pub(crate) fn is_name(text: &str) -> bool {
        text.len() == Self::NAME_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
    }
}

/// A blob that is a list of byte strings, each of which can be read without the others.
pub(crate) struct Sections {
    pub blob: Blob,
    ranges: Vec<Range<usize>>,
}

impl Sections {
    pub fn join<'a>(sections: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
        codec::encode(&sections.into_iter().map(Bytes::new).collect::<Vec<_>>())
    }

    pub fn open(blob: Blob, at_least: usize) -> Result<Self> {
        let sections: Vec<&Bytes> = codec::decode(&blob.bytes)?;
        check(sections.len() >= at_least, "a section is missing")?;
        let range = |section: &&Bytes| {
            let start = section.as_ptr().addr() - blob.bytes.as_ptr().addr();
            start..start + section.len()
        };
        Ok(Self { ranges: sections.iter().map(range).collect(), blob })
    }

    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    pub fn get(&self, at: usize) -> &[u8] {
        &self.blob.bytes[self.ranges[at].clone()]
    }
}
