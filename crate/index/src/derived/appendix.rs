//! What follows the graph's own sections in its blob: the graph in terms of files and chunks.

use dowse_graph::{LinkGraph, SureCall, SymbolKind};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::chunk_calls::{self, CHUNKS_IN_PAGE, StoredCalls};
use super::chunk_map::{ChunkMap, Chunks, NameHash};
use crate::store::{BlobReader, codec};
use crate::{Error, Key, Result};

// These count from the end of the blob. The pages of names come after those of calls.
const CHUNK_COUNT: usize = 0;
const FILES: usize = 1;
const IMPORTANCE: usize = 2;
const FILE_CALLS: usize = 3;
const FIRST_CALLS: usize = 4;

pub(super) const FILES_IN_PAGE: usize = 256;

/// A file as it was when it was linked.
#[derive(Serialize, Deserialize)]
pub(super) struct LinkedFile {
    pub path: Key,
    pub linking: Key,
    pub chunk_count: u32,
}

/// By file: the others that it surely calls into, and how often.
pub(super) type FileCalls = Vec<Vec<(u32, u32)>>;

pub(super) struct Appendix<'a>(pub &'a BlobReader);

/// In the order in which they are stored, and not yet deflated.
pub(super) fn sections(graph: &LinkGraph, files: &[LinkedFile], maps: &[ChunkMap]) -> Vec<Vec<u8>> {
    let (chunks, calls) = (Chunks::new(maps), Vec::from_iter(graph.sure_calls()));
    let mut sections = vec![
        codec::encode(&chunks.count()),
        codec::encode(&files),
        codec::encode(&serde_bytes::Bytes::new(&importance(graph, &chunks))),
        codec::encode(&file_calls(graph, &calls, files.len())),
    ];
    sections.extend(chunk_calls::pages(graph, &calls, &chunks).iter().map(codec::encode));
    let names = Vec::from_iter(maps.iter().map(|map| &map.names));
    sections.extend(names.chunks(FILES_IN_PAGE).map(|page| codec::encode(&page)));
    sections.reverse();
    sections
}

impl Appendix<'_> {
    pub fn call_page_count(&self) -> Result<usize> {
        Ok(self.read::<u32>(CHUNK_COUNT)?.div_ceil(CHUNKS_IN_PAGE) as usize)
    }

    pub fn files(&self) -> Result<Vec<LinkedFile>> {
        self.read(FILES)
    }

    /// By chunk, in steps of 1/255.
    pub fn importance(&self) -> Result<Vec<u8>> {
        self.read(IMPORTANCE).map(serde_bytes::ByteBuf::into_vec)
    }

    pub fn file_calls(&self) -> Result<FileCalls> {
        self.read(FILE_CALLS)
    }

    pub fn calls(&self, page: usize) -> Result<StoredCalls> {
        self.read(FIRST_CALLS + page)
    }

    /// By file of the page, those of its chunks.
    pub fn names(&self, page: usize) -> Result<Vec<Vec<NameHash>>> {
        self.read(FIRST_CALLS + self.call_page_count()? + page)
    }

    fn read<T: DeserializeOwned>(&self, from_end: usize) -> Result<T> {
        let at = self.0.section_count()?.checked_sub(from_end + 1);
        self.0.unpack(at.ok_or_else(|| Error::damaged("a section is missing"))?)
    }
}

/// A file's own chunk has the most of any symbol in the file.
fn importance(graph: &LinkGraph, chunks: &Chunks) -> Vec<u8> {
    let steps = |share: f32| (share * f32::from(u8::MAX)).round() as u8;
    let mut all = vec![0; chunks.count() as usize];
    for file in 0..chunks.maps.len() as u32 {
        all[chunks.firsts[file as usize] as usize] = steps(graph.file_importance(file));
        let symbols = graph.symbols_in(file).filter(|symbol| symbol.kind != SymbolKind::File);
        for symbol in symbols.filter(|symbol| symbol.importance > 0.0) {
            if let Some(chunk) = chunks.defining(file, symbol.line, symbol.name) {
                all[chunk as usize] = all[chunk as usize].max(steps(symbol.importance));
            }
        }
    }
    all
}

fn file_calls(graph: &LinkGraph, calls: &[SureCall], file_count: usize) -> FileCalls {
    let mut all = vec![Vec::new(); file_count];
    for calls in calls.chunk_by(|a, b| a.file == b.file) {
        let (file, mut counts) = (calls[0].file, FxHashMap::<u32, u32>::default());
        let callees = calls.iter().map(|call| graph.file_of(call.target));
        callees.filter(|&to| to != file).for_each(|to| *counts.entry(to).or_default() += 1);
        all[file as usize].extend(counts);
        all[file as usize].sort_unstable();
    }
    all
}
