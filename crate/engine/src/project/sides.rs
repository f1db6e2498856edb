//! Makes the project as it is on the other side of a diff, in memory and for one question.

use dowse_index::{JobKind, Rewrites, Snapshot, Writer};
use dowse_search::Sides;

use super::Project;
use crate::{Error, Result, WorkerFailure};

impl Project {
    /// If this fails, the answer says why, and has all that needs no comparison.
    pub(super) async fn sides(&self, index: &Snapshot, [before, after]: [Rewrites; 2]) -> Sides {
        let both = async {
            Ok([self.rewritten(index, &before).await?, self.rewritten(index, &after).await?])
        };
        Sides::made(both.await.map_err(|error: Error| error.sentence()))
    }

    async fn rewritten(&self, index: &Snapshot, rewrites: &Rewrites) -> Result<Snapshot> {
        let (mut writer, files) = Writer::rewriting(index.clone(), rewrites);
        for batch in self.parse_rewrites(files, rewrites).await? {
            writer.add_batch(&batch)?;
        }
        if let Some(job) = writer.next_job(JobKind::Link) {
            match self.host.run_job(job.work.clone()).await {
                Ok(output) => writer.finish_job(&job, output)?,
                Err(WorkerFailure::Crashed { cause, .. }) => return Err(Error::internal(cause)),
                Err(WorkerFailure::Unavailable(error)) => return Err(error),
            }
        }
        Ok(writer.snapshot())
    }
}
