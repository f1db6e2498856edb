//! The index's long computations: linking, purging, merging and graphs of vectors.

use std::{cell::RefCell, ops::RangeInclusive, time::Duration};

use dowse_index::{Job, JobKind, Made, Ready, Writer};
use futures_util::{StreamExt, stream::FuturesUnordered};
use scopeguard::ScopeGuard;

use super::{Event, Project, locking::Wait};
use crate::{Result, Stage, WorkerFailure};

impl Project {
    /// Does the jobs that only make the index smaller or faster.
    pub async fn optimize(&self) -> Result<()> {
        self.tidy(JobKind::Neighbours, self.options.role.wait()).await
    }

    pub(super) async fn tidy(&self, last: JobKind, wait: Wait) -> Result<()> {
        self.giving_way(wait, async || self.run_jobs(&self.writer, JobKind::Purge..=last).await)
            .await
    }

    /// Goes on until none of these `kinds` is due, or an earlier kind is, which is another task's.
    pub(super) async fn run_jobs(
        &self,
        writer: &RefCell<Writer>,
        kinds: RangeInclusive<JobKind>,
    ) -> Result<()> {
        let next_job = || {
            let job = writer.borrow_mut().next_job(*kinds.end())?;
            let job = scopeguard::guard(job, |job| writer.borrow_mut().release_job(job.id));
            kinds.contains(&job.kind).then_some(job)
        };
        // In the background one at a time, which leaves cores and memory for the queries.
        let lanes = if self.options.role.is_long_lived() { 1 } else { self.host.count() };
        let mut running = FuturesUnordered::new();
        loop {
            while running.len() < lanes
                && let Some(job) = next_job()
            {
                running.push(async move { (self.run_job(&job).await, job) });
            }
            let Some((outcome, job)) = running.next().await else { break };
            let made = outcome.iter().flatten().map(Vec::len).sum();
            let finished = match outcome {
                Ok(output) => {
                    writer.borrow_mut().finish_job(&job, output).map_err(|e| e.to_string())
                }
                // It is due again once the index has been opened anew.
                Err(_) if writer.borrow().fault().is_some() => continue,
                Err(WorkerFailure::Crashed { cause, .. }) => Err(cause),
                Err(WorkerFailure::Unavailable(error)) => return Err(error),
            };
            let job = ScopeGuard::into_inner(job);
            if let Err(cause) = finished {
                writer.borrow_mut().job_failed(job.id, &cause);
                let remark =
                    format!("a step of indexing failed, and the index does without it: {cause}");
                self.tell(Event::Remark(remark));
            }
            // What a merge makes stays in memory until it is stored.
            if job.kind != JobKind::Link {
                self.checkpoint_after(made).await?;
            }
        }
        // After merging, or the lists would go with their segments.
        let is_merged =
            || kinds.contains(&JobKind::Compact) && writer.borrow().ready() != Ready::None;
        while is_merged() && writer.borrow_mut().list_words() {
            self.host.sleep(Duration::ZERO).await;
            self.checkpoint()?;
        }
        Ok(())
    }

    async fn run_job(&self, job: &Job) -> Result<Made, WorkerFailure> {
        if job.kind == JobKind::Link {
            self.tell(Event::Progress(Stage::Linking.begun()));
        }
        // A worker keeps all the memory that it has ever needed.
        let make_room = || job.takes_much_memory.then(|| self.host.release_idle());
        make_room();
        let outcome = match self.host.run_job(job.work.clone()).await {
            // The first worker may have failed only for the memory that its earlier tasks took.
            Err(WorkerFailure::Crashed { .. }) => self.host.run_job(job.work.clone()).await,
            outcome => outcome,
        };
        make_room();
        outcome
    }
}
