//! The call graph of the present files.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use dowse_graph::{LinkGraph, SourceFile, SymbolKind};
use dowse_types::{FACTS_REVISION, References};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::store::{Blob, BlobReader, codec};
use crate::{ChunkId, Error, File, FileId, Key, Result, Snapshot};

pub(super) struct Links {
    fingerprint: Key,
    /// `None` if linking failed, which leaves the graph empty until the index is next opened.
    blob: Option<Arc<BlobReader>>,
    graph: OnceLock<LinkGraph>,
}

impl Links {
    pub fn new(fingerprint: Key, blob: Option<Arc<BlobReader>>) -> Self {
        Self { fingerprint, blob, graph: OnceLock::new() }
    }

    pub fn fingerprint(&self) -> Key {
        self.fingerprint
    }
}

/// All that is needed to resolve a project's calls.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    /// Each segment's pages of packed references.
    segments: Vec<Vec<ByteBuf>>,
    files: Vec<LinkedFile>,
}

#[derive(Serialize, Deserialize)]
struct LinkedFile {
    path: String,
    language: String,
    segment: usize,
    slot: usize,
}

impl Link {
    /// The bytes of the call graph's blob.
    pub fn run(self) -> Result<Vec<u8>> {
        let mut segments = vec![Vec::new(); self.segments.len()];
        for (references, pages) in segments.iter_mut().zip(self.segments) {
            for page in pages {
                references.extend(codec::unpack::<Vec<References>>(&page)?);
            }
        }
        let files = self.files.iter().map(|LinkedFile { path, language, segment, slot }| {
            Some(SourceFile { path, language, references: segments[*segment].get(*slot)? })
        });
        let files: Option<Vec<_>> = files.collect();
        let files = files.ok_or_else(|| Error::damaged("a file's references are missing"))?;
        Ok(Blob::join([&codec::pack(&LinkGraph::build(&files))[..]]))
    }
}

impl Snapshot {
    /// Whether the calls of the present files are resolved.
    pub fn is_linked(&self) -> bool {
        self.links().is_some()
    }

    /// Its file numbers are those of [`FileId`]. It is empty until [`Self::is_linked`].
    pub fn graph(&self) -> &LinkGraph {
        static EMPTY: LazyLock<LinkGraph> = LazyLock::new(LinkGraph::default);
        let Some(Links { blob: Some(blob), graph, .. }) = self.links() else { return &EMPTY };
        graph.get_or_init(|| {
            // Its numbers would be out of range if a file could not be read.
            self.files();
            self.facts.reads.check().and_then(|()| blob.unpack(0)).unwrap_or_default()
        })
    }

    /// From 0 to 1: how much of the project depends on the chunk's symbol. A file's own chunk has
    /// the most of any in the file.
    pub fn importance(&self, chunk: ChunkId) -> f32 {
        self.derived.importance.get_or_init(|| self.importance_by_chunk())[chunk.0 as usize]
    }

    /// With the fingerprint of the files that it was made from.
    pub(crate) fn call_graph_blob(&self) -> Option<(Key, &Arc<BlobReader>)> {
        let links = self.links()?;
        Some((links.fingerprint, links.blob.as_ref()?))
    }

    pub(super) fn link(&self) -> Result<Link> {
        let (mut numbers, mut segments) = (BTreeMap::new(), Vec::new());
        for (segment, _) in &self.facts.view().segments {
            let page = |page| Ok(segment.packed_references(page)?.to_vec().into());
            numbers.insert(&segment.blob.name, segments.len());
            segments.push((0..segment.pages().len()).map(page).collect::<Result<_>>()?);
        }
        let files = self.files().iter().map(|file| LinkedFile {
            path: file.path().to_owned(),
            language: file.language().to_owned(),
            segment: numbers[&file.segment.blob.name],
            slot: file.record.slot,
        });
        Ok(Link { files: files.collect(), segments })
    }

    pub(super) fn fingerprint(&self) -> Key {
        *self.derived.fingerprint.get_or_init(|| {
            let sources: Vec<_> = self.files().iter().map(File::source_record).collect();
            Key::of(codec::encode(&(FACTS_REVISION, sources)))
        })
    }

    /// Drops a graph of files that have changed since.
    pub(super) fn set_links(&mut self, links: Links) {
        if links.fingerprint == self.fingerprint() {
            self.derived.links = Some(links.into());
            self.derived.importance.clear();
            self.derived.chunk_calls.clear();
        }
    }

    fn links(&self) -> Option<&Links> {
        self.derived.links.as_deref().filter(|links| links.fingerprint == self.fingerprint())
    }

    fn importance_by_chunk(&self) -> Vec<f32> {
        let mut importance = vec![0f32; self.chunk_count()];
        for symbol in self.graph().symbols().filter(|symbol| symbol.kind != SymbolKind::File) {
            let file = self.file(FileId(symbol.file));
            let around = std::iter::successors(file.chunk_at(symbol.line), |chunk| chunk.owner());
            let own = around.take(4).find(|chunk| chunk.name == symbol.name);
            for chunk in own.into_iter().chain([file.chunk(0)]) {
                let most = &mut importance[chunk.id.0 as usize];
                *most = most.max(symbol.importance);
            }
        }
        importance
    }
}
