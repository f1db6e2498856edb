//! The link graph of the present files, and what ranking takes from it.
//!
//! In a large project the graph may _lag_ behind a few edits. Ranking then goes on with it, and a
//! question that needs the graph itself says so by [`Snapshot::missed_links`].

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, OnceLock};

use dowse_graph::LinkGraph;
use dowse_types::FACTS_REVISION;

use super::appendix::Appendix;
use super::chunk_calls::{CHUNKS_IN_PAGE, ChunkCalls, Partners};
use super::lag::Lag;
use crate::store::{BlobReader, codec};
use crate::{ChunkId, File, FileId, Key, Snapshot, Writer};

/// A smaller project is linked about as soon as it is searched, and so never lags.
const LARGE_PROJECT_LINES: u64 = 500_000;

pub(super) struct Links {
    fingerprint: Key,
    /// `None` if linking failed, which leaves the graph empty until the index is next opened.
    pub blob: Option<Arc<BlobReader>>,
    graph: OnceLock<LinkGraph>,
    /// By chunk.
    importance: OnceLock<Vec<u8>>,
    /// By page.
    calls: OnceLock<Vec<OnceLock<ChunkCalls>>>,
}

/// A graph that fits the present files, or nearly.
#[derive(Clone, Copy)]
struct Fitted<'a> {
    links: &'a Links,
    blob: &'a Arc<BlobReader>,
    lag: Option<&'a Lag>,
}

impl Links {
    pub fn new(fingerprint: Key, blob: Option<Arc<BlobReader>>) -> Self {
        let (graph, importance, calls) = Default::default();
        Self { fingerprint, blob, graph, importance, calls }
    }

    pub fn fingerprint(&self) -> Key {
        self.fingerprint
    }
}

fn graph_in(blob: &Arc<BlobReader>) -> LinkGraph {
    let blob = blob.clone();
    LinkGraph::open(move |at| {
        let section = blob.section(at).and_then(|packed| blob.state.inflate_to_keep(&packed));
        blob.state.or_fault(section).unwrap_or_default()
    })
}

impl Snapshot {
    /// Whether the links of the present files are resolved.
    pub fn is_linked(&self) -> bool {
        self.derived.links.as_ref().is_some_and(|links| links.fingerprint == self.fingerprint())
    }

    /// Whether the graph is that of earlier versions of a few files, in a large project.
    pub fn links_lag(&self) -> bool {
        self.lag().is_some()
    }

    /// A copy for one question, which has missed nothing yet.
    pub fn for_question(&self) -> Self {
        let mut copy = self.clone();
        copy.derived.was_missed = Arc::default();
        copy
    }

    /// Whether [`Self::graph`] was asked for while it lagged. Then the answer is of no use.
    pub fn missed_links(&self) -> bool {
        self.derived.was_missed.load(Relaxed)
    }

    /// Its file numbers are those of [`FileId`]. It is empty until [`Self::is_linked`].
    pub fn graph(&self) -> &LinkGraph {
        static EMPTY: LazyLock<LinkGraph> = LazyLock::new(LinkGraph::default);
        match self.fitted() {
            Some(fitted) if fitted.lag.is_none() => fitted.graph(),
            lagging => {
                self.derived.was_missed.fetch_or(lagging.is_some(), Relaxed);
                &EMPTY
            }
        }
    }

    /// Whether the file holds code that can be linked.
    pub fn has_symbols(&self, file: &File) -> bool {
        self.fitted().is_some_and(|fitted| {
            match fitted.lag.map_or(Some(file.id.0), |lag| lag.linked_files[file.id.0 as usize]) {
                Some(number) => fitted.graph().has_symbols(number),
                None => file.shapes().any(|shape| shape.kind.is_definition()),
            }
        })
    }

    /// From 0 to 1: how much of the project depends on the chunk's symbol. A file's own chunk has
    /// the most of any in the file.
    pub fn importance(&self, chunk: ChunkId) -> f32 {
        let steps = self.fitted().and_then(|fitted| {
            let Fitted { links, blob, .. } = fitted;
            let read = || blob.state.or_fault(Appendix(blob).importance()).unwrap_or_default();
            links.importance.get_or_init(read).get(fitted.linked(chunk)?.0 as usize)
        });
        steps.map_or(0.0, |&steps| f32::from(steps) / f32::from(u8::MAX))
    }

    /// The other chunks that this one surely calls, each once.
    pub fn callees(&self, chunk: ChunkId) -> Cow<'_, [ChunkId]> {
        self.fitted().and_then(|it| it.partners(chunk, |calls| &calls.callees)).unwrap_or_default()
    }

    pub fn callers(&self, chunk: ChunkId) -> Cow<'_, [ChunkId]> {
        self.fitted().and_then(|it| it.partners(chunk, |calls| &calls.callers)).unwrap_or_default()
    }

    /// Each file with another that it surely calls into, and the number of those calls.
    pub fn calls_between_files(&self) -> Vec<(FileId, FileId, u32)> {
        let Some(Fitted { blob, lag, .. }) = self.fitted() else { return Vec::new() };
        let present = |file: u32| lag.map_or(FileId(file), |lag| lag.present_files[file as usize]);
        let by_file = blob.state.or_fault(Appendix(blob).file_calls()).unwrap_or_default();
        let of_file = |(calls, from): (Vec<(u32, u32)>, u32)| {
            calls.into_iter().map(move |(to, count)| (present(from), present(to), count))
        };
        by_file.into_iter().zip(0..).flat_map(of_file).collect()
    }

    /// Takes the graph of `linked` in the place of one that lags, if it is of use for these files.
    pub fn take_links_of(&mut self, linked: &Self) -> bool {
        if !self.facts.is_complete() || !self.links_lag() {
            return false;
        }
        let mut new = self.clone();
        new.derived.links.clone_from(&linked.derived.links);
        new.derived.lag.clear();
        let is_of_use = new.is_linked() || new.links_lag();
        if is_of_use {
            *self = new;
        }
        is_of_use
    }

    /// With the fingerprint of the files that it was made from.
    pub(crate) fn call_graph_blob(&self) -> Option<(Key, &Arc<BlobReader>)> {
        let links = self.derived.links.as_ref().filter(|_| self.is_linked() || self.links_lag())?;
        Some((links.fingerprint, links.blob.as_ref()?))
    }

    pub(super) fn fingerprint(&self) -> Key {
        *self.derived.fingerprint.get_or_init(|| {
            let files = self.files().iter().map(|file| (file.path(), file.record.summary.linking));
            Key::of(codec::encode(&(FACTS_REVISION, Vec::from_iter(files))))
        })
    }

    /// Drops a graph of files that have changed since.
    pub(super) fn set_links(&mut self, links: Links) {
        if links.fingerprint == self.fingerprint() {
            self.derived.links = Some(links.into());
            self.derived.lag.clear();
        }
    }

    fn lag(&self) -> Option<&Lag> {
        let blob = self.derived.links.as_ref()?.blob.as_ref()?;
        let compare = || {
            let may_lag = !self.is_linked() && self.facts.counts().lines >= LARGE_PROJECT_LINES;
            blob.state.or_fault(may_lag.then(|| Lag::new(Appendix(blob), self.files()))?)?
        };
        self.derived.lag.get_or_init(compare).as_ref()
    }

    #[inline]
    fn fitted(&self) -> Option<Fitted<'_>> {
        let links = self.derived.links.as_deref()?;
        let lag = if self.is_linked() { None } else { Some(self.lag()?) };
        let is_sound = self.derived.are_files_sound.get_or_init(|| {
            // The graph's numbers would be out of range if a file could not be read.
            self.files();
            self.facts.reads.check().is_ok()
        });
        Some(Fitted { links, blob: links.blob.as_ref().filter(|_| *is_sound)?, lag })
    }
}

impl Writer {
    /// Its only use is to link that snapshot.
    pub fn linking(draft: Snapshot) -> Self {
        Self { draft, ..Self::default() }
    }

    /// While the graph only lags, no job to link is due.
    pub fn let_links_lag(&mut self, may_lag: bool) {
        self.lets_links_lag = may_lag;
    }

    /// See [`Snapshot::take_links_of`].
    pub fn take_links_of(&mut self, linked: &Snapshot) -> bool {
        self.draft.take_links_of(linked)
    }
}

impl<'a> Fitted<'a> {
    fn graph(self) -> &'a LinkGraph {
        self.links.graph.get_or_init(|| graph_in(self.blob))
    }

    /// The number that the graph has for a chunk.
    fn linked(self, chunk: ChunkId) -> Option<ChunkId> {
        self.lag.map_or(Some(chunk), |lag| lag.to_linked.of(chunk))
    }

    fn partners(
        self,
        chunk: ChunkId,
        side: fn(&ChunkCalls) -> &Partners,
    ) -> Option<Cow<'a, [ChunkId]>> {
        let (chunk, state) = (self.linked(chunk)?, &self.blob.state);
        let pages = self.links.calls.get_or_init(|| {
            let count = state.or_fault(Appendix(self.blob).call_page_count());
            (0..count.unwrap_or(0)).map(|_| OnceLock::new()).collect()
        });
        let page = chunk.0 / CHUNKS_IN_PAGE;
        let calls = pages.get(page as usize)?.get_or_init(|| {
            let stored = state.or_fault(Appendix(self.blob).calls(page as usize));
            ChunkCalls::new(page, stored.unwrap_or_default())
        });
        let partners = side(calls).of(chunk);
        Some(match self.lag {
            None => partners.into(),
            Some(lag) => partners.iter().filter_map(|&other| lag.to_present.of(other)).collect(),
        })
    }
}
