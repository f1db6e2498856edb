//! Links a large project after an edit: in the background, or for the question that needs it.
//!
//! It works on a copy of the published snapshot, so edits and searches go on meanwhile.

use std::{cell::RefCell, time::Duration};

use dowse_index::{JobKind, Snapshot, Writer};
use tokio::sync::{Mutex, Notify};

use super::{Event, Project, locking::Wait};
use crate::{Result, task::unless};

/// Linking takes a core for seconds, so it waits until the edits have paused for this long.
const QUIET: Duration = Duration::from_secs(2);

#[derive(Default)]
pub(super) struct State {
    running: Mutex<()>,
    pub refreshed: Notify,
}

impl Project {
    /// What queries see now, with links that do not lag.
    pub(super) async fn linked_snapshot(&self) -> Result<Snapshot> {
        let _running = self.linking.running.lock().await;
        let index = self.snapshot();
        if !index.links_lag() {
            return Ok(index);
        }
        let _busy = self.counting(&self.busy);
        // Handing the job over takes a moment, and searches that have arrived need not wait for it.
        self.host.sleep(Duration::ZERO).await;
        let writer = RefCell::new(Writer::linking(index));
        self.run_jobs(&writer, JobKind::Link..=JobKind::Link).await?;
        let linked = writer.into_inner().snapshot();
        self.published.borrow_mut().take_links_of(&linked);

        let _lease = self.lease(Wait::Never).await?;
        let _exclusive = self.exclusive.lock().await;
        self.catch_up().await?;
        if self.writer.borrow_mut().take_links_of(&linked) {
            self.save(None).await?;
        }
        Ok(linked)
    }

    pub(super) async fn keep_linked(&self) {
        let refreshed = &self.linking.refreshed;
        loop {
            while unless(self.host.sleep(QUIET), refreshed.notified()).await.is_some() {}
            if let Err(error) = self.surviving(self.linked_snapshot()).await {
                self.tell(Event::Failed(error));
            }
            refreshed.notified().await;
        }
    }
}
