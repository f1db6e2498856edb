//! What the next pass needs in order to take over a page's links. No query reads it.

use crate::columns::{Decoder, Encoder, Spans};
use crate::{
    draft::{DraftFile, DraftSymbol},
    hash::Key,
};

pub(crate) struct TracePage {
    /// By file: the hash of its path, and the halves of its seal.
    paths: Vec<u32>,
    seals: Vec<u32>,
    key_spans: Spans,
    keys: Vec<Key>,
    /// By link: its place among its file's sites, from 1; or 0 if joining the routes made it.
    pub sites: Vec<u32>,
    /// By symbol: how many of its file's earlier definitions have its name.
    pub ranks: Vec<u32>,
}

impl TracePage {
    pub(super) fn encode(files: &[DraftFile], symbols: &[DraftSymbol]) -> Vec<u8> {
        let mut page = Encoder::default();
        page.column(files.iter().map(|file| file.path));
        page.column(files.iter().flat_map(|file| [file.seal as u32, (file.seal >> 32) as u32]));
        page.column(files.iter().map(|file| file.keys.len() as u32));
        page.gaps(files.iter().flat_map(|file| &file.keys).copied());
        page.gaps(files.iter().flat_map(|file| &file.links).map(|link| link.site));
        page.column(symbols.iter().map(|symbol| symbol.rank));
        page.0
    }

    pub(super) fn decode(bytes: &[u8]) -> Self {
        let mut page = Decoder(bytes);
        Self {
            paths: page.column(),
            seals: page.column(),
            key_spans: page.spans(),
            keys: page.gaps(),
            sites: page.gaps(),
            ranks: page.column(),
        }
    }

    pub fn paths(&self) -> &[u32] {
        &self.paths
    }

    /// `file` counts from the page's first.
    pub fn seal(&self, file: u32) -> u64 {
        let at = 2 * file as usize;
        u64::from(self.seals[at]) | u64::from(self.seals[at + 1]) << 32
    }

    pub fn keys(&self, file: u32) -> &[Key] {
        self.key_spans.slice(file, &self.keys)
    }
}
