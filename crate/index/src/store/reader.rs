//! Reads parts of a blob when they are first needed, and checks what it reads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use serde::de::DeserializeOwned;

use super::blob::Layout;
use super::cache::{BlobId, BlockCache};
use super::{Blob, Bytes, StoredBlob, codec};
use crate::error::check;
use crate::{Error, Result};

/// The first read of a blob takes its head and, unless that is longer than this, its first blocks.
const USUAL_HEAD: usize = 16 << 10;
/// Reads that follow one another double in size, up to this.
const LONGEST_READ_AHEAD: usize = 1 << 20;

/// What the blobs of one opened index share.
#[derive(Default)]
pub(crate) struct ReadState {
    cache: Mutex<BlockCache>,
    fault: Mutex<Option<Error>>,
    /// How many bytes have been decoded and kept, since that was last forgotten.
    kept: AtomicUsize,
    /// A blob that is made in this run has a state of its own, until it is stored as part of an index.
    index: OnceLock<Arc<ReadState>>,
}

impl ReadState {
    /// Fails with the first read that did.
    pub fn check(&self) -> Result<()> {
        lock(&self.shared().fault).clone().map_or(Ok(()), Err)
    }

    /// Keeps the failure of a read whose caller has no way to report it.
    pub fn or_fault<T>(&self, read: Result<T>) -> Option<T> {
        self.recorded(read).ok()
    }

    /// For a section whose values stay in memory.
    pub fn inflate_to_keep(&self, packed: &[u8]) -> Result<Vec<u8>> {
        codec::inflate(packed).inspect(|bytes| self.keep(bytes.len()))
    }

    pub fn keep(&self, bytes: usize) {
        self.shared().kept.fetch_add(bytes, Relaxed);
    }

    /// How many bytes are kept, if that is more than `bytes`. Then the count starts again.
    pub fn take_kept_over(&self, bytes: usize) -> Option<usize> {
        let reset = |kept| (kept > bytes).then_some(0);
        self.shared().kept.fetch_update(Relaxed, Relaxed, reset).ok()
    }

    pub fn limit_cache(&self, bytes: usize) {
        self.cache().set_capacity(bytes);
    }

    pub(super) fn take_fault(&self) -> Option<Error> {
        lock(&self.shared().fault).take()
    }

    fn shared(&self) -> &Self {
        self.index.get().map_or(self, Arc::as_ref)
    }

    fn cache(&self) -> MutexGuard<'_, BlockCache> {
        lock(&self.shared().cache)
    }

    pub(super) fn recorded<T>(&self, read: Result<T>) -> Result<T> {
        read.inspect_err(|error| {
            lock(&self.shared().fault).get_or_insert_with(|| error.clone());
        })
    }
}

/// A failure of the storage or of a checksum is returned, and is the index's fault too.
pub(crate) struct BlobReader {
    pub name: String,
    pub state: Arc<ReadState>,
    size: u64,
    origin: Mutex<Origin>,
    layout: OnceLock<Result<Layout>>,
}

#[derive(Clone)]
enum Origin {
    /// Its blocks are checked only by [`BlobReader::verify`].
    Memory(Arc<Vec<u8>>),
    Stored(Arc<dyn StoredBlob>, BlobId),
}

impl BlobReader {
    /// For what [`Blob::join`] made in this run.
    pub fn new(bytes: Vec<u8>) -> Arc<Self> {
        Self::in_memory(Blob::new(bytes), &Arc::default())
    }

    pub(super) fn in_memory(Blob { name, bytes }: Blob, state: &Arc<ReadState>) -> Arc<Self> {
        Self::of(name, bytes.len() as u64, Origin::Memory(bytes), state)
    }

    pub(super) fn stored(
        name: &str,
        blob: Arc<dyn StoredBlob>,
        state: &Arc<ReadState>,
    ) -> Arc<Self> {
        let (size, id) = (blob.size(), state.cache().new_id());
        Self::of(name.to_owned(), size, Origin::Stored(blob, id), state)
    }

    fn of(name: String, size: u64, origin: Origin, state: &Arc<ReadState>) -> Arc<Self> {
        let (state, origin) = (state.clone(), origin.into());
        Arc::new(Self { name, state, size, origin, layout: OnceLock::new() })
    }

    /// Gives up its bytes in memory for the copy in the store of the index that has this `state`.
    pub(super) fn read_from(&self, blob: Arc<dyn StoredBlob>, state: &Arc<ReadState>) {
        if matches!(self.origin(), Origin::Stored(..)) || blob.size() != self.size {
            return;
        }
        if !Arc::ptr_eq(&self.state, state) {
            self.state.index.get_or_init(|| state.clone());
        }
        let id = self.state.cache().new_id();
        *lock(&self.origin) = Origin::Stored(blob, id);
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn section_count(&self) -> Result<usize> {
        Ok(self.layout()?.section_count())
    }

    pub fn section_size(&self, at: usize) -> Result<usize> {
        Ok(self.layout()?.section(at)?.len())
    }

    pub fn section(&self, at: usize) -> Result<Bytes> {
        self.part(at, 0..self.section_size(at)?)
    }

    /// Neighbouring sections in one read that bypasses the cache: their reader keeps them itself, or
    /// needs them only once.
    pub fn sections_apart(&self, sections: Range<usize>) -> Result<Vec<Bytes>> {
        let layout = self.layout()?;
        let ranges: Vec<_> = sections.map(|at| layout.section(at)).collect::<Result<_>>()?;
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else {
            return Ok(Vec::new());
        };
        let is_cached = |id| {
            let run = self.state.cache().run_before(id, first.start);
            run.is_some_and(|(start, run)| last.end <= start + run.len())
        };
        let blob = match self.origin() {
            Origin::Stored(blob, id) if !is_cached(id) => blob,
            // Copies, or they would keep all that is around them in memory.
            _ => {
                let copy = |range| Ok(self.read(layout, range, 0)?.to_vec().into());
                return ranges.into_iter().map(copy).collect();
            }
        };
        let blocks = layout.blocks_around(first.start..last.end, 0);
        let buffer = Arc::new(self.read_blocks(&*blob, layout, blocks.clone())?);
        let part = |Range { start, end }| Bytes {
            buffer: buffer.clone(),
            range: start - blocks.start..end - blocks.start,
        };
        Ok(ranges.into_iter().map(part).collect())
    }

    /// Whether reading all of a section takes no longer than reading a few parts of it.
    pub fn is_quickly_read(&self, section: usize) -> Result<bool> {
        const READS: usize = 24;
        Ok(match self.origin() {
            Origin::Memory(_) => true,
            Origin::Stored(blob, _) => self.section_size(section)? <= READS * blob.least_read(),
        })
    }

    /// For one of a series of sections that are often read in order, and that ends before `end`.
    pub fn section_in_series(&self, at: usize, end: usize) -> Result<Bytes> {
        let layout = self.layout()?;
        self.read(layout, layout.section(at)?, layout.section(end.saturating_sub(1))?.end)
    }

    pub fn unpack<T: DeserializeOwned>(&self, section: usize) -> Result<T> {
        codec::unpack(&self.section(section)?)
    }

    /// `range` counts from the start of the section.
    pub fn part(&self, section: usize, range: Range<usize>) -> Result<Bytes> {
        let layout = self.layout()?;
        let section = layout.section(section)?;
        check(range.start <= range.end && range.end <= section.len(), "a section is cut short")?;
        self.read(layout, section.start + range.start..section.start + range.end, 0)
    }

    /// Checks every block.
    pub fn verify(&self) -> Result<()> {
        let layout = self.layout()?;
        if let Origin::Memory(bytes) = self.origin() {
            return self.state.recorded(layout.check(0, &bytes[layout.head_size..]));
        }
        let size = layout.body_size();
        let mut starts = (0..size).step_by(LONGEST_READ_AHEAD);
        starts.try_for_each(|at| {
            self.read(layout, at..size.min(at + LONGEST_READ_AHEAD), 0).map(drop)
        })
    }

    /// All of it, for a job or another store.
    pub fn to_blob(&self) -> Result<Blob> {
        let bytes = match self.origin() {
            Origin::Memory(bytes) => bytes,
            Origin::Stored(blob, _) => {
                let checked = read_range(&*blob, 0..blob.size()).and_then(|bytes| {
                    let layout = Layout::read(&bytes, &self.name, blob.size())?;
                    layout.check(0, &bytes[layout.head_size..])?;
                    Ok(Arc::new(bytes))
                });
                self.state.recorded(checked)?
            }
        };
        Ok(Blob { name: self.name.clone(), bytes })
    }

    fn origin(&self) -> Origin {
        lock(&self.origin).clone()
    }

    fn layout(&self) -> Result<&Layout> {
        let layout = self.layout.get_or_init(|| match &self.origin() {
            Origin::Memory(bytes) => Layout::read(bytes, &self.name, self.size()),
            Origin::Stored(blob, id) => self.read_layout(&**blob, *id),
        });
        self.state.recorded(layout.as_ref().map_err(Error::clone))
    }

    fn read_layout(&self, blob: &dyn StoredBlob, id: BlobId) -> Result<Layout> {
        let least = blob.least_read();
        let mut start = read_range(blob, 0..blob.size().min((USUAL_HEAD + least) as u64))?;
        let head_size = Layout::head_size(&start).unwrap_or_default() as u64;
        if (start.len() as u64 + 1..=blob.size()).contains(&head_size) {
            start = read_range(blob, 0..head_size)?;
        }
        let layout = Layout::read(&start, &self.name, blob.size())?;
        if let Some(block) = start[layout.head_size..].get(layout.blocks_around(0..1, least))
            && layout.check(0, block).is_ok()
        {
            self.state.cache().insert(id, 0, Arc::new(block.to_vec()));
        }
        Ok(layout)
    }

    /// A read that continues an earlier one goes ahead, but not past the block that has `limit`.
    fn read(&self, layout: &Layout, range: Range<usize>, limit: usize) -> Result<Bytes> {
        let (blob, id) = match self.origin() {
            _ if range.is_empty() => return Ok(Bytes::default()),
            Origin::Memory(bytes) => {
                let range = layout.head_size + range.start..layout.head_size + range.end;
                return Ok(Bytes { buffer: bytes, range });
            }
            Origin::Stored(blob, id) => (blob, id),
        };
        let within =
            |start, buffer| Bytes { buffer, range: range.start - start..range.end - start };
        let least = blob.least_read();
        let (mut blocks, mut known) = (layout.blocks_around(range.clone(), least), &[][..]);
        let cached = self.state.cache().run_before(id, range.start);
        match &cached {
            Some((start, run)) if range.end <= start + run.len() => {
                return Ok(within(*start, run.clone()));
            }
            Some((start, run)) if blocks.start <= start + run.len() => {
                known = &run[blocks.start - start..];
                let next_run = self.state.cache().start_after(id, range.start);
                let ahead = start + run.len() + LONGEST_READ_AHEAD.min(2 * run.len());
                let ahead = ahead.min(limit).min(next_run.unwrap_or(usize::MAX));
                blocks = layout.blocks_around(blocks.start..blocks.end.max(ahead), least);
            }
            _ => {}
        }
        let new = self.read_blocks(&*blob, layout, blocks.start + known.len()..blocks.end)?;
        let run = Arc::new(if known.is_empty() { new } else { [known, &new].concat() });
        self.state.cache().insert(id, blocks.start, run.clone());
        Ok(within(blocks.start, run))
    }

    fn read_blocks(
        &self,
        blob: &dyn StoredBlob,
        layout: &Layout,
        blocks: Range<usize>,
    ) -> Result<Vec<u8>> {
        let [start, end] = [blocks.start, blocks.end].map(|at| (layout.head_size + at) as u64);
        let bytes = read_range(blob, start..end);
        self.state.recorded(bytes.and_then(|it| layout.check(blocks.start, &it).map(|()| it)))
    }
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        if let Origin::Stored(_, id) = self.origin() {
            self.state.cache().remove(id, 0..usize::MAX);
        }
    }
}

pub(super) fn read_range(blob: &dyn StoredBlob, range: Range<u64>) -> Result<Vec<u8>> {
    let bytes = blob.read(range.clone()).map_err(Error::unreadable)?;
    // That is the storage's failure, and must not pass for damage.
    if bytes.len() as u64 != range.end - range.start {
        return Err(Error::unreadable("a read gave more or fewer bytes than were asked for"));
    }
    Ok(bytes.into_owned())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
