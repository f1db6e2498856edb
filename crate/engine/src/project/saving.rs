//! Commits. They run one after another, each to its end, whatever becomes of the task that asked.

use std::{
    cell::{Cell, RefCell},
    sync::Arc,
    thread,
    time::Duration,
};

use dowse_index::{Commit, Ready, Snapshot};
use futures_util::FutureExt;

use super::{
    Event, Project, Role,
    loading::{Origin, deleted},
    locking::Lease,
};
use crate::{
    Cause, Error, ProjectRecord, Result,
    task::{Outcome, detach},
};

/// The most work that a crash loses, unless storing would then take over a tenth of the time.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
const WORK_PER_CHECKPOINT: u32 = 10;
/// New blobs stay in memory until they are stored, and a browser never takes memory back.
const MOST_UNSAVED_BYTES: usize = 12 << 20;

type Edit = Box<dyn FnOnce(&mut ProjectRecord)>;

#[derive(Default)]
pub(super) struct State {
    /// False until an index has been read or a folder listed. An empty writer must not replace
    /// blobs whose manifest was lost.
    pub has_index: Cell<bool>,
    latest: RefCell<Option<Outcome<bool>>>,
    checkpoint: RefCell<Option<Outcome<bool>>>,
    checkpoint_at: Cell<Duration>,
    /// What has been made since the latest commit was asked for.
    unsaved_bytes: Cell<usize>,
}

/// Stores the work done so far if its task is cancelled.
pub(super) struct Unsaved<'a, F: Fn() -> bool> {
    project: &'a Project,
    is_worth_saving: Option<F>,
}

impl<F: Fn() -> bool> Unsaved<'_, F> {
    pub fn save(mut self) -> Outcome<bool> {
        self.is_worth_saving = None;
        self.project.save(None)
    }
}

impl<F: Fn() -> bool> Drop for Unsaved<'_, F> {
    fn drop(&mut self) {
        if thread::panicking() {
            // The writer may be half changed.
            self.project.loaded.is_valid.set(false);
        } else if self.is_worth_saving.as_ref().is_some_and(|is_worth| is_worth()) {
            drop(self.project.save(None));
        }
    }
}

impl Project {
    /// Waits for the commits that have been asked for, such as that of cancelled work.
    pub async fn flush(&self) {
        let latest = self.saving.latest.borrow().clone();
        if let Some(latest) = latest {
            let _ = latest.await;
        }
    }

    /// Changes the record alone, which needs no lock.
    pub(crate) async fn edit_record(
        &self,
        edit: impl FnOnce(&mut ProjectRecord) + 'static,
    ) -> Result<()> {
        self.write(Box::new(edit), None).await?;
        self.tell(Event::Published { is_changed: false });
        Ok(())
    }

    /// Stores the index if the lock is held, with `edit` to the record, and shows it to queries.
    /// Says whether it may have changed.
    pub(super) fn save(&self, edit: Option<Edit>) -> Outcome<bool> {
        let (project, lease, previous) =
            (self.shared(), self.held_lease(), self.saving.latest.take());
        self.saving.unsaved_bytes.set(0);
        let outcome = detach(&*self.host, async move {
            if let Some(previous) = previous {
                let _ = previous.await;
            }
            project.commit(lease, edit).await
        });
        self.saving.latest.replace(Some(outcome.clone()));
        outcome
    }

    /// Begins a stretch of work. Declare the result after the lease, so that it is dropped first.
    pub(super) fn save_if_dropped<F: Fn() -> bool>(&self, is_worth_saving: F) -> Unsaved<'_, F> {
        let (saving, now) = (&self.saving, self.host.now());
        saving.checkpoint.take();
        if saving.checkpoint_at.get() <= now {
            saving.checkpoint_at.set(now + CHECKPOINT_EVERY);
        }
        Unsaved { project: self, is_worth_saving: Some(is_worth_saving) }
    }

    /// Like [`Self::checkpoint`], after work that made so many bytes. If they pile up, it waits for
    /// the commit under way and starts the next.
    pub(super) async fn checkpoint_after(&self, bytes: usize) -> Result<()> {
        let saving = &self.saving;
        saving.unsaved_bytes.update(|unsaved| unsaved.saturating_add(bytes));
        if saving.unsaved_bytes.get() >= MOST_UNSAVED_BYTES {
            self.flush().await;
            saving.checkpoint_at.set(Duration::ZERO);
        }
        self.checkpoint()
    }

    /// Starts a commit if one is due, without waiting for it. Fails if the one before did.
    pub(super) fn checkpoint(&self) -> Result<()> {
        let saving = &self.saving;
        let previous = saving.checkpoint.borrow().clone();
        if let Some(previous) = previous {
            let Some(outcome) = previous.now_or_never() else { return Ok(()) };
            saving.checkpoint.take();
            outcome?;
        }
        if self.host.now() >= saving.checkpoint_at.get() && self.held_lease().is_some() {
            saving.checkpoint.replace(Some(self.save(None)));
        }
        Ok(())
    }

    async fn commit(&self, lease: Option<Lease>, edit: Option<Edit>) -> Result<bool> {
        if !self.loaded.is_valid.get() {
            return Err(Error::new(
                Cause::Storage,
                "the index must be read again before it is stored",
            ));
        }
        let began = self.host.now();
        let is_stored = lease.is_some() && self.loaded.origin.get() != Origin::Export;
        if self.options.role == Role::Page {
            // The page counts its texts after each commit. Stored, they spare a reload that work.
            self.writer.borrow().status();
        }
        let commit = match is_stored && self.saving.has_index.get() {
            true => self.writer.borrow_mut().next_commit().map(Arc::new),
            false => None,
        };
        let (snapshot, walk) = (self.writer.borrow().snapshot(), self.folder.applied_walk());
        let is_whole = snapshot.ready() != Ready::None;
        if let Some(fault) = snapshot.fault() {
            return Err(fault.into());
        }
        let is_changed = commit.is_some() || !is_stored;
        if is_stored {
            match self.write_index(&snapshot, commit, edit).await {
                Err(error) if error.cause == Cause::ReadOnly && !self.options.role.must_store() => {
                }
                written => written?,
            }
            if is_whole {
                self.folder.walk_was_saved(walk);
            }
        }
        let now = self.host.now();
        self.saving
            .checkpoint_at
            .set(now + CHECKPOINT_EVERY.max((now - began) * WORK_PER_CHECKPOINT));
        self.publish(snapshot, is_changed);
        self.limit_memory();
        Ok(is_changed)
    }

    async fn write_index(
        &self,
        index: &Snapshot,
        commit: Option<Arc<Commit>>,
        edit: Option<Edit>,
    ) -> Result<()> {
        let Some(commit) = commit else {
            return match edit {
                Some(edit) => self.write(edit, None).await,
                None => Ok(()),
            };
        };
        let facts = (index.files().len(), index.mode(), commit.stored_bytes);
        let is_partial = index.ready() == Ready::None;
        let refreshed_at =
            self.folder.has_unsaved_walk().then(|| self.host.since_1970().as_millis() as u64);
        let edit = move |record: &mut ProjectRecord| {
            edit.into_iter().for_each(|edit| edit(record));
            (record.file_count, record.mode, record.stored_bytes) = facts;
            record.is_partial = is_partial;
            record.refreshed_at = refreshed_at.unwrap_or(record.refreshed_at);
        };
        self.write(Box::new(edit), Some(Arc::clone(&commit))).await?;
        self.writer.borrow_mut().commit_stored(&commit);
        self.loaded.manifest.replace(Some(commit.manifest.clone()));
        self.loaded.lost_manifest.take();
        let names = Vec::from_iter(commit.put.iter().map(|blob| blob.name.clone()));
        // If this fails, the index only takes more memory.
        if let Ok(storage) = self.host.open_blobs(&self.id(), &names).await {
            self.writer.borrow_mut().read_back(&*storage);
        }
        Ok(())
    }

    async fn write(&self, edit: Edit, commit: Option<Arc<Commit>>) -> Result<()> {
        let new = (self.loaded.origin.get() == Origin::New).then(|| self.record());
        let change = move |stored: Option<ProjectRecord>| {
            let mut record = stored.or(new).ok_or_else(deleted)?;
            edit(&mut record);
            Ok(record)
        };
        let record = self.host.write(&self.id(), Box::new(change), commit).await?;
        self.record.replace(record);
        self.loaded.origin.set(Origin::Store);
        Ok(())
    }
}
