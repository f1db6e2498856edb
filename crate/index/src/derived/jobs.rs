//! Work that is too slow for the thread that answers queries. Bytes go out, and bytes come back.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::link_job::Link;
use super::links::Links;
use crate::facts::{Facts, Merge, Merged};
use crate::store::{Blob, BlobReader, codec};
use crate::vectors::{Neighbours, Table};
use crate::{Key, Result, Writer};

/// Give `input` to [`run_job`] anywhere, and its outcome to [`Writer::finish_job`].
pub struct Job {
    pub id: Key,
    pub kind: JobKind,
    pub input: Vec<u8>,
}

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

#[derive(Serialize, Deserialize)]
enum Input {
    Link(Link),
    Compact(Merge),
    Neighbours { table: ByteBuf, rows: usize, dimensions: usize },
}

#[derive(Serialize, Deserialize)]
enum Output {
    Link(ByteBuf),
    Compact(Merged),
    Neighbours { table: String, graph: ByteBuf },
}

/// An owned `input` is freed before the work begins.
pub fn run_job(input: impl AsRef<[u8]>) -> Result<Vec<u8>> {
    let decoded = codec::decode(input.as_ref())?;
    drop(input);
    let output = match decoded {
        Input::Link(link) => Output::Link(link.run()?.into()),
        Input::Compact(merge) => Output::Compact(merge.run()?),
        Input::Neighbours { table, rows, dimensions } => {
            let table = Table::open(BlobReader::new(table.into_vec()), rows, dimensions);
            table.verify()?;
            let graph = Neighbours::build(table.matrix()).into();
            Output::Neighbours { table: table.blob.name.clone(), graph }
        }
    };
    Ok(codec::encode_exactly(&output))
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

    /// Takes what [`run_job`] made of the job with this id. An outdated outcome is dropped.
    pub fn finish_job(&mut self, id: Key, output: &[u8]) -> Result<()> {
        let draft = &mut self.draft;
        match codec::decode(output)? {
            Output::Link(bytes) => {
                draft.set_links(Links::new(id, Some(BlobReader::new(bytes.into_vec()))))
            }
            Output::Compact(merged) => draft.facts.finish_merge(merged)?,
            Output::Neighbours { table, graph } => {
                draft.vectors.edit().add_neighbours(&table, BlobReader::new(graph.into_vec()));
            }
        }
        self.release_job(id);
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
            self.finish_job(job.id, &run_job(job.input)?)?;
        }
        self.facts.reads.check()
    }

    fn due(&mut self, kind: JobKind) -> Option<Job> {
        let merge = |next: fn(&Facts) -> Result<Option<Merge>>| {
            // Two merges at once could both take the same segment.
            self.job(Key::of("merge"), kind, || {
                next(&self.facts).transpose().map(|m| m.map(Input::Compact))
            })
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
        Some(Job { id, kind, input: codec::encode_exactly(&self.facts.reads.or_fault(input()?)?) })
    }
}
