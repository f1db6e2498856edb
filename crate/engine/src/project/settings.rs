//! What the user changes other than through the folder: settings and notes.

use std::cell::Cell;

use dowse_index::{JobKind, Key, Note, Ready, Writer};
use dowse_types::{ChunkMode, Skipped};

use super::{Event, Project, locking::Wait};
use crate::{ProjectRecord, ProjectSettings, Result, SettingsChange};

pub(super) struct State {
    /// That of the options, until it is taken back.
    chosen: Cell<Option<ChunkMode>>,
    /// The one that was stored until then.
    replaced: Cell<Option<ChunkMode>>,
}

impl State {
    pub fn new(chosen: Option<ChunkMode>) -> Self {
        Self { chosen: chosen.into(), replaced: Cell::default() }
    }
}

impl Project {
    /// Stores the settings together with what follows from them without the folder.
    pub async fn configure(&self, change: SettingsChange) -> Result<()> {
        self.change_index(async || {
            self.read_record().await?;
            let mut record = self.record();
            let forced = record.settings.force.clone();
            record.settings = change.clone().applied_to(record.settings);
            if change.selects_files() {
                let excluded = self.no_longer_wanted(&record.settings, &forced)?;
                self.exclude(excluded).await?;
            }
            if change.mode.is_some() {
                self.set_mode(record.settings.mode.or(record.own_mode).unwrap_or_default());
            }
            let change = change.clone();
            let edit = move |record: &mut ProjectRecord| {
                record.paused &= !change.needs_embedding();
                record.settings = change.applied_to(std::mem::take(&mut record.settings));
            };
            let saved = self.save(Some(Box::new(edit))).await;
            // The index must not keep the effects of settings that were not stored.
            saved.map(drop).inspect_err(|_| self.loaded.is_valid.set(false))
        })
        .await?;
        if change.embedder.is_some() {
            self.change_index(async || {
                self.switch_to(&*self.embedder().await?).await?;
                self.save(None).await.map(drop)
            })
            .await?;
        }
        Ok(())
    }

    /// Stores notes by the content keys of their chunks.
    pub async fn add_notes(&self, notes: Vec<(Key, Note)>) -> Result<()> {
        self.change_notes(|writer| writer.add_notes(notes.clone())).await
    }

    /// Removes the summary with this content key, or else all.
    pub async fn remove_summaries(&self, only: Option<Key>) -> Result<()> {
        let is_chosen = |key| only.is_none_or(|only| only == key);
        self.change_notes(|writer| writer.remove_summaries(is_chosen)).await
    }

    async fn change_notes(&self, change: impl Fn(&mut Writer)) -> Result<()> {
        self.change_index(async || {
            change(&mut self.writer.borrow_mut());
            self.save(None).await?;
            self.wake();
            Ok(())
        })
        .await
    }

    /// After a run has failed: goes back to the mode that the index had before the options' one.
    pub async fn take_back_mode(&self) -> Result<()> {
        let Some(mode) = self.modes.chosen.take().and(self.modes.replaced.take()) else {
            return Ok(());
        };
        self.change_index(async || {
            self.writer.borrow_mut().set_mode(mode);
            self.save(None).await.map(drop)
        })
        .await
    }

    /// `own_mode` is what the folder's settings say, if they have just been read.
    pub(super) fn apply_mode(&self, own_mode: Option<Option<ChunkMode>>) {
        let of_project =
            own_mode.map(|own| self.record().settings.mode.or(own).unwrap_or_default());
        self.modes.chosen.get().or(of_project).into_iter().for_each(|mode| self.set_mode(mode));
    }

    pub(super) async fn change_index(&self, change: impl AsyncFn() -> Result<()>) -> Result<()> {
        let _lease = self.lease(Wait::InLine).await?;
        self.mending(async || {
            let _exclusive = self.exclusive.lock().await;
            self.catch_up().await?;
            change().await
        })
        .await
    }

    fn set_mode(&self, mode: ChunkMode) {
        let old = self.writer.borrow().mode();
        if old != mode {
            self.modes.replaced.set(Some(old));
        }
        let notice = self.writer.borrow_mut().set_mode(mode);
        notice.into_iter().for_each(|notice| self.tell(Event::SettingChanged(notice)));
    }

    /// What the patterns exclude. Without the folder, no rule can be asked about a path that was
    /// `forced` and is not any more, so that goes too.
    fn no_longer_wanted(&self, new: &ProjectSettings, forced: &[String]) -> Result<Vec<Skipped>> {
        let (index, overrides) = (self.writer.borrow().snapshot(), new.overrides());
        let paths = index.files().iter().map(|file| file.path());
        let mut unwanted = overrides.excluded(paths.clone())?;
        if self.source().is_none() {
            let undone = overrides.undone(forced, paths, &unwanted);
            unwanted.extend(undone);
        }
        Ok(unwanted)
    }

    /// Leaves none of their text for the next commit.
    async fn exclude(&self, excluded: Vec<Skipped>) -> Result<()> {
        if excluded.is_empty() {
            return Ok(());
        }
        let invalid = scopeguard::guard((), |()| self.loaded.is_valid.set(false));
        self.writer.borrow_mut().exclude(excluded);
        self.run_jobs(&self.writer, JobKind::Link..=JobKind::Purge).await?;
        scopeguard::ScopeGuard::into_inner(invalid);
        // Even half a refresh is better than a snapshot that still has those files.
        if self.writer.borrow().ready() == Ready::None {
            self.published.take();
        }
        Ok(())
    }
}
