//! The keyword stage: list the folder, parse what changed, link, and store.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dowse_index::{JobKind, Ready};
use dowse_intake::{Listings, Overrides, Walked};
use dowse_types::{Listing, SkipCause, Skipped};
use rustc_hash::FxHashSet;

use super::{Event, Project, Role, locking::Wait};
use crate::{Cause, Error, Result, Source, Stage};

#[derive(Default)]
pub(super) struct State {
    source: RefCell<Option<Rc<dyn Source>>>,
    /// Walks are numbered as they begin, from 1.
    walks: Cell<usize>,
    /// The walk that the writer was last given, and the last whose whole outcome is stored.
    applied_walk: Cell<usize>,
    saved_walk: Cell<usize>,
    refreshing: Cell<usize>,
}

impl State {
    pub fn applied_walk(&self) -> usize {
        self.applied_walk.get()
    }

    pub fn walk_was_saved(&self, walk: usize) {
        self.saved_walk.set(walk);
    }

    pub fn has_unsaved_walk(&self) -> bool {
        self.applied_walk.get() > self.saved_walk.get()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Asked,
    /// Asked by a host that has told of every change in the folder.
    Told,
    /// Everything is parsed, linked and embedded anew.
    Forced,
    /// The folder was seen to change. Nothing is shown unless there proves to be work.
    Observed,
}

pub(super) struct Walk {
    number: usize,
    /// How many changes had been heard of when it began, if that is known.
    changes: Option<usize>,
    source: Rc<dyn Source>,
    overrides: Overrides,
    walked: Walked,
}

impl Project {
    /// Says where the project's files are. Without that, the index stands for them.
    pub fn set_source(&self, source: Option<Rc<dyn Source>>) {
        self.folder.source.replace(source);
        self.changes.hear("");
    }

    /// Brings the keyword stage up to date.
    pub async fn refresh(&self) -> Result<()> {
        self.refresh_for(Reason::Asked, self.options.role.wait()).await
    }

    /// Like [`Self::refresh`], for a host that has told [`Self::folder_changed`] of every change up
    /// to now. Only the folders around those are listed, and if there were none, nothing is done.
    pub async fn refresh_as_told(&self) -> Result<()> {
        self.load().await?;
        if self.changes.are_shown() {
            return Ok(());
        }
        self.refresh_for(Reason::Told, self.options.role.wait()).await
    }

    /// Like [`Self::refresh`], but keeps nothing that was parsed or embedded.
    pub async fn refresh_from_scratch(&self) -> Result<()> {
        if self.source().is_none() {
            let message = "without the project's folder, nothing can be parsed anew";
            return Err(Error::new(Cause::Intake, message));
        }
        self.refresh_for(Reason::Forced, self.options.role.wait()).await
    }

    /// Like [`Self::refresh`], from a walk of the source that has just been made with `overrides`.
    pub(crate) async fn refresh_with(&self, overrides: Overrides, walked: Walked) -> Result<()> {
        let number = self.next_walk();
        let walk =
            self.source().map(|source| Walk { number, changes: None, source, overrides, walked });
        self.refresh_from(walk, Reason::Asked, self.options.role.wait()).await
    }

    pub(crate) fn source(&self) -> Option<Rc<dyn Source>> {
        self.folder.source.borrow().clone()
    }

    pub(crate) fn is_refreshing(&self) -> bool {
        self.folder.refreshing.get() > 0
    }

    /// Whether a refresh broke off before its outcome was stored.
    pub(crate) fn has_unsaved_walk(&self) -> bool {
        self.folder.has_unsaved_walk()
    }

    /// Whether files wait to be read, without which nothing else can go on.
    pub(crate) fn needs_folder(&self) -> bool {
        self.writer.borrow().lacks_files()
    }

    /// How many files wait to be read.
    pub(crate) fn unread_files(&self) -> usize {
        self.writer.borrow().status().pending_files
    }

    pub(super) async fn refresh_for(&self, reason: Reason, wait: Wait) -> Result<()> {
        let outcome = self.refresh_from(self.walk(reason).await?, reason, wait).await;
        // What the walk saw may be the cause, and a folder that is back sends no word.
        outcome.inspect_err(|_| self.changes.hear(""))
    }

    /// For a new writer. If the old one knew more of the folder, that must be read again.
    pub(super) fn forget_walks(&self) {
        if self.folder.has_unsaved_walk() {
            self.folder_changed(&[String::new()]);
        }
        self.folder.applied_walk.set(0);
        self.folder.saved_walk.set(0);
        self.changes.set_shown(None);
    }

    pub(super) async fn refresh_from(
        &self,
        walk: Option<Walk>,
        reason: Reason,
        wait: Wait,
    ) -> Result<()> {
        let _lease = self.lease(wait).await?;
        let (has_folder, walk) = (walk.is_some(), Cell::new(walk));
        self.mending(async || {
            let _exclusive = self.exclusive.lock().await;
            self.catch_up().await?;
            // The wait for the lock may have been long.
            let overrides = self.record().settings.overrides();
            let is_current = |walk: &Walk| {
                walk.overrides == overrides && walk.number > self.folder.applied_walk()
            };
            let walk = match walk.take().filter(is_current) {
                None if has_folder => self.walk(reason).await?,
                walk => walk,
            };
            self.apply(walk, reason).await
        })
        .await
    }

    async fn walk(&self, reason: Reason) -> Result<Option<Walk>> {
        let Some(source) = self.source() else { return Ok(None) };
        let (mut kept, mut none) = (None, Listings::default());
        let known = match reason {
            Reason::Told | Reason::Observed => &mut **kept.insert(self.changes.listings().await),
            Reason::Asked | Reason::Forced => {
                self.changes.hear("");
                &mut none
            }
        };
        let (number, changes) = (self.next_walk(), Some(self.changes.count()));
        let overrides = self.record().settings.overrides();
        let show = |seen: usize| {
            if reason != Reason::Observed {
                self.tell(Event::Progress(Stage::Listing.at(seen as u64, None)));
            }
        };
        let walked = source.walk(overrides.clone(), known, &show).await?;
        Ok(Some(Walk { number, changes, source, overrides, walked }))
    }

    fn next_walk(&self) -> usize {
        self.folder.walks.update(|walks| walks + 1);
        self.folder.walks.get()
    }

    /// The caller holds `exclusive`. Without a walk, this does what needs no folder.
    async fn apply(&self, walk: Option<Walk>, reason: Reason) -> Result<()> {
        // Half a refresh is not stored in the place of a whole index, except by a checkpoint.
        let is_first_build = self.published.borrow().ready() == Ready::None;
        let unsaved = self.save_if_dropped(move || is_first_build);
        // A folder may be empty for a moment. Only a command reports on one as it finds it.
        let refuses_empty = reason == Reason::Observed || self.options.role == Role::Page;
        let (mut pending, mut source, mut own_mode) = (Vec::new(), None, None);
        let changes = walk.as_ref().and_then(|walk| walk.changes);
        self.changes.set_shown(None);
        if let Some(Walk { number, source: folder, walked, .. }) = walk {
            let Walked { mut listing, settings } = walked;
            dowse_intake::check_size(&listing, self.options.role.most_bytes())?;
            if refuses_empty && listing.files.is_empty() {
                return Err(nothing_to_index(&folder.name(), &listing.skipped));
            }
            if self.options.role == Role::Page {
                self.account_for_hidden(&mut listing, &*folder).await?;
            }
            self.mention_unreadable_folders(&listing);
            self.upkeep.ignore(&listing.skipped);
            pending = self.writer.borrow_mut().begin_refresh(listing, reason == Reason::Forced);
            self.saving.has_index.set(true);
            self.folder.applied_walk.set(number);
            (source, own_mode) = (Some(folder), Some(settings.chunk_mode));
        }
        self.apply_mode(own_mode);

        let has_work = self.writer.borrow().ready() == Ready::None;
        let _shown =
            has_work.then(|| (self.counting(&self.busy), self.counting(&self.folder.refreshing)));
        let reads_files = !pending.is_empty();
        if let Some(source) = &source {
            self.parse_files(pending, &**source).await?;
            if self.options.role == Role::Page && self.writer.borrow().files().is_empty() {
                self.loaded.is_valid.set(false);
                self.folder.applied_walk.set(0);
                let error = nothing_to_index(&source.name(), self.writer.borrow().skipped());
                self.catch_up().await?;
                return Err(error);
            }
        }
        let last_job = match self.held_lease() {
            Some(_) => self.options.role.last_job_of_refresh(),
            None => JobKind::Link,
        };
        self.run_jobs(&self.writer, JobKind::Link..=last_job).await?;
        let is_changed = unsaved.save().await?;
        if let Some(own_mode) = own_mode.filter(|mode| *mode != self.record().own_mode) {
            self.save(Some(Box::new(move |record| record.own_mode = own_mode))).await?;
        }
        self.changes.set_shown(changes);
        if source.is_some() {
            self.report(reason, reads_files);
            if is_changed {
                self.linking.refreshed.notify_one();
                self.wake();
            }
        }
        Ok(())
    }

    fn report(&self, reason: Reason, has_read_files: bool) {
        if has_read_files {
            let warnings = self.writer.borrow().warnings();
            warnings.into_iter().for_each(|warning| self.tell(Event::Remark(warning)));
        }
        self.tell(Event::Refreshed { was_asked: reason != Reason::Observed });
    }

    /// The page lists them with the other skipped files, and a server would say it with every call.
    fn mention_unreadable_folders(&self, listing: &Listing) {
        let is_missed = |skip: &&Skipped| skip.folder && skip.cause == SkipCause::Unreadable;
        for Skipped { path, reason, .. } in listing.skipped.iter().filter(is_missed) {
            if !self.options.role.is_long_lived() {
                self.tell(Event::Remark(format!("{path}/ is left out ({reason})")));
            }
        }
    }

    /// A browser's kept handle does not show names such as `aux.c`. They must not just disappear.
    async fn account_for_hidden(&self, listing: &mut Listing, source: &dyn Source) -> Result<()> {
        let unseen: Vec<String> = {
            let listed = listing.files.iter().map(|file| file.path.as_str());
            let seen: FxHashSet<&str> =
                listed.chain(listing.skipped.iter().map(|skip| skip.path.as_str())).collect();
            let index = self.writer.borrow();
            let unread = index.skipped().iter().filter(|skip| skip.cause == SkipCause::Unreadable);
            let known = index.files().iter().map(|file| file.path());
            let known = known.chain(unread.map(|skip| skip.path.as_str()));
            known.filter(|path| !seen.contains(path)).map(str::to_owned).collect()
        };
        let cause = "the browser shows this name only when the folder is dropped";
        let hidden = source.hidden(unseen).await?;
        listing.skipped.extend(hidden.iter().map(|path| dowse_intake::unreadable(path, cause)));
        Ok(())
    }
}

/// Refuses a source without one file of text, and says what it has instead.
pub(crate) fn nothing_to_index(name: &str, skipped: &[Skipped]) -> Error {
    const EXAMPLES: usize = 3;
    let example = |skip: &Skipped| format!("{} ({})", skip.path, skip.reason);
    let examples = skipped.iter().take(EXAMPLES).map(example).collect::<Vec<_>>().join(", ");
    let more = match skipped.len().saturating_sub(EXAMPLES) {
        0 => String::new(),
        count => format!(", and {count} more"),
    };
    let message = match skipped {
        [only] if only.path == name && dowse_intake::is_archive(name) => {
            format!(
                "nothing was indexed: of archives, only a .zip is read. Unpack {name}, and use the folder"
            )
        }
        [] => format!("nothing was indexed: {name} is empty"),
        _ => format!("nothing was indexed: {name} has no text files. Left out: {examples}{more}"),
    };
    Error::new(Cause::Intake, message)
}
