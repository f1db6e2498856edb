//! Work that is too slow for the thread that answers queries. Bytes go out, and bytes come back.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::links::{Link, Links};
use crate::facts::{Merge, Merged};
use crate::store::{Blob, codec};
use crate::vectors::{Neighbours, Table};
use crate::{Index, Key, Result};

/// Give `input` to [`run_job`] anywhere, and its outcome to [`Index::finish_job`].
pub struct Job {
    pub id: Key,
    pub kind: JobKind,
    pub input: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum JobKind {
    /// Resolves calls. The keyword stage waits for this one; no stage waits for the others.
    Link,
    /// Merges segments.
    Compact,
    /// Builds an instant-distance graph, which takes seconds.
    Neighbours,
}

#[derive(Serialize, Deserialize)]
enum Input {
    Link(Link),
    Compact(Merge),
    Neighbours(ByteBuf),
}

#[derive(Serialize, Deserialize)]
enum Output {
    Link(ByteBuf),
    Compact(Merged),
    Neighbours { table: String, graph: ByteBuf },
}

pub fn run_job(input: &[u8]) -> Result<Vec<u8>> {
    let output = match codec::decode(input)? {
        Input::Link(link) => Output::Link(link.run()?.into()),
        Input::Compact(merge) => Output::Compact(merge.run()?),
        Input::Neighbours(bytes) => {
            let table = Table::open(Blob::new(bytes.into_vec()))?;
            let name = table.blob().name.clone();
            Output::Neighbours { table: name, graph: Neighbours::build(table).into() }
        }
    };
    Ok(codec::encode(&output))
}

impl Index {
    /// The next job that nobody has taken. Several may run at once.
    pub fn next_job(&mut self) -> Option<Job> {
        if !self.facts.is_complete() {
            return None;
        }
        let job = if self.is_linked() {
            self.compaction_job().or_else(|| self.neighbours_job())
        } else {
            self.job(self.fingerprint(), JobKind::Link, || Some(Input::Link(self.link())))
        }?;
        self.derived.taken.insert(job.id);
        Some(job)
    }

    /// Takes what [`run_job`] made of the job with this id. An outdated outcome is dropped.
    pub fn finish_job(&mut self, id: Key, output: &[u8]) -> Result<()> {
        match codec::decode(output)? {
            Output::Link(bytes) => self.set_links(Links::open(Blob::new(bytes.into_vec()))?),
            Output::Compact(merged) => self.facts.finish_merge(merged)?,
            Output::Neighbours { table, graph } => {
                self.vectors.current.add_neighbours(&table, Blob::new(graph.into_vec()));
            }
        }
        self.release_job(id);
        Ok(())
    }

    /// Lets a job that was cancelled be handed out again.
    pub fn release_job(&mut self, id: Key) {
        self.derived.taken.remove(&id);
    }

    /// The index does without this job until it is next opened.
    pub fn job_failed(&mut self, id: Key, cause: &str) {
        if id == self.fingerprint() {
            self.set_links(Links::failed(id));
            self.release_job(id);
            self.facts.warnings.push(format!("The calls could not be resolved: {cause}"));
        }
    }

    /// Runs the jobs that are due, one after the other, on this thread.
    pub fn run_jobs(&mut self) -> Result<()> {
        while let Some(job) = self.next_job() {
            self.finish_job(job.id, &run_job(&job.input)?)?;
        }
        Ok(())
    }

    fn compaction_job(&self) -> Option<Job> {
        self.job(Key::of("compaction"), JobKind::Compact, || {
            self.facts.next_merge().map(Input::Compact)
        })
    }

    /// Waits for the end of embedding, which a person is waiting for too.
    fn neighbours_job(&mut self) -> Option<Job> {
        if self.backlog().missing > 0 {
            return None;
        }
        self.tidy_vectors();
        self.vectors.current.tables_wanting_neighbours().find_map(|table| {
            let input = || Some(Input::Neighbours(table.bytes.to_vec().into()));
            self.job(Key::of(&table.name), JobKind::Neighbours, input)
        })
    }

    fn job(&self, id: Key, kind: JobKind, input: impl FnOnce() -> Option<Input>) -> Option<Job> {
        if self.derived.taken.contains(&id) {
            return None;
        }
        Some(Job { id, kind, input: codec::encode(&input()?) })
    }
}
