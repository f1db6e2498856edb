//! Work that is too slow for the thread that answers queries.

use std::{io::Write, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::link_job::Link;
use super::links::Links;
use crate::facts::{Facts, Merge};
use crate::store::{Blob, BlobReader, codec};
use crate::vectors::{Neighbours, Table};
use crate::{Error, Key, Result, Writer};

/// Linking more source than this takes over a hundred megabytes.
const LARGE_PROJECT_BYTES: u64 = 64 << 20;

/// Run its `work` anywhere, and give the outcome to [`Writer::finish_job`].
pub struct Job {
    pub id: Key,
    pub kind: JobKind,
    pub work: Work,
    pub takes_much_memory: bool,
}

/// It may read the store as it is run or written. A failure of that is the index's
/// [`fault`](crate::Snapshot::fault).
#[derive(Clone)]
pub struct Work(Arc<Input>);

/// The most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum JobKind {
    /// Resolves calls. The keyword stage waits for this one; no stage waits for the others.
    Link,
    /// Rewrites the segments that still hold the text of a deleted or excluded file.
    Purge,
    /// Merges segments of like size, and rewrites those with much dead text.
    Compact,
    /// Builds an instant-distance graph, which takes seconds.
    Neighbours,
}

#[derive(Clone, Serialize, Deserialize)]
enum Input {
    Link(Link),
    Compact(Merge),
    Neighbours { table: ByteBuf, rows: usize, dimensions: usize },
}

/// What [`Work`] makes: a few byte strings. Each large one is a blob, which is taken without a copy.
pub type Made = Vec<Vec<u8>>;

impl Work {
    /// For a worker that shares no memory.
    pub fn write_to(&self, out: impl Write) -> Result<()> {
        codec::encode_to(&*self.0, out)
    }

    pub fn from_bytes(written: &[u8]) -> Result<Self> {
        codec::decode(written).map(|input| Self(Arc::new(input)))
    }

    pub fn run(self) -> Result<Made> {
        match Arc::unwrap_or_clone(self.0) {
            Input::Link(link) => Ok(vec![link.run()?]),
            Input::Compact(merge) => Ok(merge.run()?.into()),
            Input::Neighbours { table, rows, dimensions } => {
                let table = Table::open(BlobReader::new(table.into_vec()), rows, dimensions);
                table.verify()?;
                Ok(vec![table.blob.name.clone().into_bytes(), Neighbours::build(table.matrix())])
            }
        }
    }
}

impl Writer {
    /// The next job that nobody has taken, of the kinds up to `last`. Several may run at once. There
    /// is none after a [`fault`](crate::Snapshot::fault).
    pub fn next_job(&mut self, last: JobKind) -> Option<Job> {
        let kinds = [JobKind::Link, JobKind::Purge, JobKind::Compact, JobKind::Neighbours];
        let job = kinds.into_iter().filter(|&kind| kind <= last).find_map(|kind| self.due(kind))?;
        self.facts.reads.check().ok()?;
        self.taken_jobs.insert(job.id);
        Some(job)
    }

    /// Takes what its work has made. An outdated outcome is dropped.
    pub fn finish_job(&mut self, job: &Job, made: Made) -> Result<()> {
        let draft = &mut self.draft;
        match job.kind {
            JobKind::Link => {
                let [graph] = parts(made)?;
                draft.set_links(Links::new(job.id, Some(BlobReader::new(graph))));
            }
            JobKind::Purge | JobKind::Compact => draft.facts.finish_merge(parts(made)?)?,
            JobKind::Neighbours => {
                let [table, graph] = parts(made)?;
                let table = String::from_utf8_lossy(&table);
                draft.vectors.edit().add_neighbours(&table, BlobReader::new(graph));
            }
        }
        self.release_job(job.id);
        Ok(())
    }

    /// Lets a job that was cancelled be handed out again.
    pub fn release_job(&mut self, id: Key) {
        self.taken_jobs.remove(&id);
    }

    /// The index does without this job until it is next opened.
    pub fn job_failed(&mut self, id: Key, cause: &str) {
        if id == self.fingerprint() {
            self.draft.set_links(Links::new(id, None));
            self.release_job(id);
            self.draft.facts.warnings.push(format!("The calls could not be resolved: {cause}"));
        }
    }

    /// Runs the jobs that are due, one after the other, on this thread.
    pub fn run_jobs(&mut self) -> Result<()> {
        while let Some(job) = self.next_job(JobKind::Neighbours) {
            self.finish_job(&job, job.work.clone().run()?)?;
        }
        self.facts.reads.check()
    }

    fn due(&mut self, kind: JobKind) -> Option<Job> {
        let merge = |next: fn(&Facts) -> Option<Merge>| {
            // Two merges at once could both take the same segment.
            self.job(Key::of("merge"), kind, || next(&self.facts).map(Input::Compact).map(Ok))
        };
        match kind {
            JobKind::Purge if self.facts.is_parsed() => merge(Facts::next_purge),
            _ if !self.facts.is_complete() => None,
            JobKind::Link if self.lets_links_lag && self.links_lag() => None,
            JobKind::Link if !self.is_linked() => {
                self.job(self.fingerprint(), kind, || Some(self.link().map(Input::Link)))
            }
            JobKind::Compact => merge(Facts::next_merge),
            // It waits for the end of embedding, which a person is waiting for too.
            JobKind::Neighbours if !self.lacks_vectors() => self.neighbours_job(),
            _ => None,
        }
    }

    fn neighbours_job(&mut self) -> Option<Job> {
        self.draft.tidy_vectors();
        self.vectors.current.tables_wanting_neighbours().find_map(|table| {
            let (rows, dimensions) = (table.len(), table.dimensions());
            let input = |blob: Blob| Input::Neighbours {
                table: blob.bytes.to_vec().into(),
                rows,
                dimensions,
            };
            let id = Key::of(&table.blob.name);
            self.job(id, JobKind::Neighbours, || Some(table.blob.to_blob().map(input)))
        })
    }

    fn job(
        &self,
        id: Key,
        kind: JobKind,
        input: impl FnOnce() -> Option<Result<Input>>,
    ) -> Option<Job> {
        if self.taken_jobs.contains(&id) {
            return None;
        }
        let work = Work(self.facts.reads.or_fault(input()?)?.into());
        let is_large = self.facts.counts().bytes > LARGE_PROJECT_BYTES;
        Some(Job { id, kind, work, takes_much_memory: is_large && kind == JobKind::Link })
    }
}

fn parts<const N: usize>(made: Made) -> Result<[Vec<u8>; N]> {
    made.try_into().map_err(|_| Error::damaged("a job's outcome is not whole"))
}
