//! One process writes a project at a time. Long work gives way to a newcomer, and then polls, so
//! that two never take the lock from each other by turns.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::Duration,
};

use tokio::sync::Mutex;

use super::{Event, Project, loading::Origin};
use crate::{Cause, Lock, Result, task::unless};

const POLL: Duration = Duration::from_millis(250);
/// How long to wait for another process before saying so.
const QUIET_WAIT: Duration = Duration::from_millis(1500);

/// A share in the lock. While there is one, the writer is known to follow from what is stored.
pub(super) type Lease = Rc<Lock>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wait {
    Never,
    /// Until nobody holds the lock or wants it.
    Politely,
    /// The holder is asked to give way.
    InLine,
}

#[derive(Default)]
pub(super) struct State {
    lease: RefCell<Weak<Lock>>,
    /// Keeps one task from mistaking another's new lock for that of another process.
    acquiring: Mutex<()>,
    waiting: Cell<usize>,
}

impl Project {
    /// Whether work waits for another process.
    pub(crate) fn is_waiting(&self) -> bool {
        self.locking.waiting.get() > 0
    }

    pub(super) fn held_lease(&self) -> Option<Lease> {
        self.locking.lease.borrow().upgrade()
    }

    /// `None` if the lock is not worth the wait, or the store is read-only and need not be written.
    pub(super) async fn lease(&self, wait: Wait) -> Result<Option<Lease>> {
        let lease = async {
            let lease = self.try_lease().await?;
            if lease.is_some() || wait == Wait::Never {
                return Ok(lease);
            }
            let _waiting = self.counting(&self.locking.waiting);
            unless(self.mention_wait(), self.wait_for_lease(wait)).await.transpose()
        };
        match lease.await {
            Err(error) if error.cause == Cause::ReadOnly && !self.options.role.must_store() => {
                Ok(None)
            }
            lease => lease,
        }
    }

    /// Does `work` under the lock, and stores what it achieved however it ends. It is cancelled
    /// for a process that wants the lock, and begun again after that.
    pub(super) async fn giving_way(
        &self,
        mut wait: Wait,
        work: impl AsyncFn() -> Result<()>,
    ) -> Result<()> {
        loop {
            let Some(lease) = self.lease(wait).await? else { return Ok(()) };
            let attempt = async || {
                let unsaved = self.save_if_dropped(|| true);
                let outcome = unless(self.until_wanted(), work()).await;
                let saved = unsaved.save().await;
                let outcome = outcome.transpose()?;
                saved.map(|_| outcome)
            };
            if self.mending(attempt).await?.is_some() || wait == Wait::Never {
                return Ok(());
            }
            drop(lease);
            wait = Wait::Politely;
            let _waiting = self.counting(&self.locking.waiting);
            // The newcomer may have more to do than it asked the lock for.
            self.host.sleep(2 * POLL).await;
        }
    }

    async fn try_lease(&self) -> Result<Option<Lease>> {
        let _acquiring = self.locking.acquiring.lock().await;
        if let Some(lease) = self.held_lease() {
            return Ok(Some(lease));
        }
        let lock = match self.loaded.origin.get() {
            Origin::Export => Some(Box::new(()) as Lock),
            _ => self.host.try_lock(&self.id()).await?,
        };
        match lock {
            Some(lock) => self.lease_from(lock).await.map(Some),
            None => Ok(None),
        }
    }

    async fn wait_for_lease(&self, wait: Wait) -> Result<Lease> {
        if wait == Wait::InLine {
            let lock = self.host.lock(&self.id()).await?;
            let _acquiring = self.locking.acquiring.lock().await;
            return self.lease_from(lock).await;
        }
        loop {
            self.host.sleep(POLL).await;
            if let Some(lease) = self.try_lease().await? {
                return Ok(lease);
            }
        }
    }

    async fn lease_from(&self, lock: Lock) -> Result<Lease> {
        let _exclusive = self.exclusive.lock().await;
        self.catch_up().await?;
        let lease = Rc::new(lock);
        self.locking.lease.replace(Rc::downgrade(&lease));
        Ok(lease)
    }

    /// Never returns.
    async fn mention_wait(&self) {
        if !self.options.role.is_long_lived() {
            self.host.sleep(QUIET_WAIT).await;
            let remark = "waiting for another dowse process that is updating this project's index";
            self.tell(Event::Remark(remark.to_owned()));
        }
        std::future::pending().await
    }

    async fn until_wanted(&self) {
        loop {
            self.host.sleep(POLL).await;
            if self.loaded.origin.get() != Origin::Export
                && self.host.is_lock_wanted(&self.id()).await
            {
                return;
            }
        }
    }
}
