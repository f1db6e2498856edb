//! What the page shows. Each part is sent when it changes.

use std::{
    cell::{Cell, RefCell},
    mem::{Discriminant, discriminant},
};

use dowse_index::{IndexStatus, Ready};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Library;
use crate::{
    Cause, Error, Event, Problem, Progress, Project, ProjectRecord, SymbolChange, progress::Meter,
};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(tag = "name", content = "value", rename_all = "camelCase")]
pub enum Update {
    /// Most recently opened first.
    Projects(Vec<ProjectRecord>),
    Project(Option<ProjectRecord>),
    /// What is stored of the open project, never what is only in memory.
    Ready(Ready),
    Status(Option<IndexStatus>),
    /// Rises whenever queries may give other answers.
    Revision(u32),
    /// Null while idle.
    Progress(Option<Progress>),
    /// Work was cancelled or failed, and resuming would continue it.
    Paused(bool),
    /// Set while `paused`: what is left to do.
    Unfinished(Option<Unfinished>),
    /// Another tab writes this project. This one follows it, and takes over when it must.
    ReadOnly(bool),
    /// What has changed since the project was opened. The first change after `changesSeen` begins
    /// a new list.
    Changes(Vec<SymbolChange>),
    ChangesAreSeen(bool),
    /// Rises when a refresh that the user asked for has ended, unless it was the first build.
    Refreshes(u32),
    /// After a change of mode or model: what it was, what it is, and what must be redone.
    /// Null again once that is done.
    SettingsNotice(Option<String>),
    /// Why the last query had to do without the model or the word table.
    QueryNotice(Option<String>),
    /// At most one of each cause.
    Problems(Vec<Problem>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "stage", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Unfinished {
    /// Resuming reads the folder. `files` is 0 if it is not known how many are unread.
    Reading { files: usize, is_attached: bool },
    /// Resuming needs no folder.
    Embedding,
}

#[derive(Default)]
pub(super) struct Shown {
    sent: RefCell<FxHashMap<Discriminant<Update>, Update>>,
    problems: RefCell<Vec<Problem>>,
    meter: RefCell<Meter>,
    revision: Cell<u32>,
    pub refreshes: Cell<u32>,
    pub records: RefCell<Vec<ProjectRecord>>,
}

impl Unfinished {
    pub(super) fn of(project: &Project) -> Self {
        let is_attached = project.source().is_some();
        match project.needs_folder() || (project.has_unsaved_walk() && is_attached) {
            true => Self::Reading { files: project.unread_files(), is_attached },
            false => Self::Embedding,
        }
    }
}

impl Library {
    /// Shows a failure until it is dismissed or mended.
    pub(super) fn report(&self, error: &Error) {
        self.shown.problems.borrow_mut().retain(|problem| problem.cause != error.cause);
        self.shown.problems.borrow_mut().push(error.into());
        self.withdraw(&[]);
    }

    pub(super) fn withdraw(&self, causes: &[Cause]) {
        self.shown.problems.borrow_mut().retain(|problem| !causes.contains(&problem.cause));
        let problems = self.shown.problems.borrow().clone();
        self.send([Update::Problems(problems)]);
    }

    pub(super) fn send(&self, updates: impl IntoIterator<Item = Update>) {
        let mut news = Vec::new();
        for update in updates {
            let old = self.shown.sent.borrow_mut().insert(discriminant(&update), update.clone());
            news.extend((old.as_ref() != Some(&update)).then_some(update));
        }
        if !news.is_empty() {
            self.client.update(news);
        }
    }

    pub(super) fn hear(&self, project: &Project, event: Event) {
        let is_open = self.project().is_some_and(|open| std::ptr::eq(&*open, project));
        match event {
            Event::Progress(_) if is_open && self.is_considering() => {}
            Event::Progress(progress) if is_open || self.actions.get() > 0 => {
                self.show_progress(progress)
            }
            _ if !is_open => {}
            Event::Activity => self.send(self.activity()),
            Event::Published { is_changed } => self.show_project(is_changed),
            Event::Refreshed { was_asked: true } => {}
            Event::Refreshed { .. } => self.withdraw(&[Cause::Intake, Cause::Settings]),
            Event::Embedded => {
                self.withdraw(&[Cause::Model, Cause::Embedder, Cause::DiskFull]);
                self.send([Update::SettingsNotice(None)]);
                project.prepare_model(true);
            }
            Event::SettingChanged(notice) => self.send([Update::SettingsNotice(Some(notice))]),
            Event::Damaged(damage) => self.report_damage(&damage),
            Event::Retrying(error) | Event::Failed(error) => self.report(&error),
            Event::Progress(_) | Event::Remark(_) => {}
        }
    }

    pub(super) fn show_progress(&self, progress: Progress) {
        if self.shows_progress() {
            let shown = self.shown.meter.borrow_mut().read(progress, self.host.now());
            self.send(shown.map(|progress| Update::Progress(Some(progress))));
        }
    }

    /// Sends all that follows from the open project and the list of projects, in one step.
    pub(super) fn show_project(&self, answers_changed: bool) {
        let project = self.project();
        let record = project.as_ref().map(|project| project.record());
        let mut records = self.shown.records.borrow().clone();
        if let Some(record) = &record {
            records.retain(|other| other.id != record.id);
            records.push(record.clone());
        }
        records.sort_by_key(|record| std::cmp::Reverse(record.opened_at));
        self.shown.records.replace(records.clone());
        self.shown.revision.update(|revision| revision + u32::from(answers_changed));
        let (changes, are_seen) = project.as_ref().map_or((Vec::new(), true), |project| {
            let history = project.history.borrow();
            (history.changes().to_vec(), history.is_seen())
        });
        let updates = [
            Update::Changes(changes),
            Update::ChangesAreSeen(are_seen),
            Update::Projects(records),
            Update::Project(record),
            Update::Status(project.map(|project| project.status())),
            Update::Revision(self.shown.revision.get()),
        ];
        self.send(updates.into_iter().chain(self.activity()));
    }

    pub(super) fn report_damage(&self, damage: &[String]) {
        if !damage.is_empty() {
            let message = format!("The stored index was damaged. {}", damage.join(" "));
            self.report(&Error::new(Cause::Damaged, message));
        }
    }

    pub(super) fn activity(&self) -> Vec<Update> {
        let project = self.project();
        let holds = |test: fn(&Project) -> bool| project.as_deref().is_some_and(test);
        let ready = project.as_ref().map(|project| project.snapshot().ready()).unwrap_or_default();
        // While a folder is being read, the stored vectors are not all that it will need.
        let is_reading = self.readings.get() > 0 || holds(Project::is_refreshing);
        let is_busy = self.actions.get() > 0 || holds(Project::is_busy);
        self.rest_unless(is_busy, holds(Project::is_tidying));
        let unfinished = project.as_deref().filter(|it| !is_busy && !it.is_complete());
        let mut updates = vec![
            Update::Ready(if is_reading { ready.min(Ready::Keyword) } else { ready }),
            Update::Paused(unfinished.is_some()),
            Update::Unfinished(unfinished.map(Unfinished::of)),
            Update::ReadOnly(holds(Project::is_waiting)),
        ];
        if !self.shows_progress() {
            self.shown.meter.take();
            updates.push(Update::Progress(None));
        }
        updates
    }

    fn shows_progress(&self) -> bool {
        let is_working = |project: &Project| project.is_busy() && !project.is_waiting();
        self.actions.get() > 0 || self.project().is_some_and(|project| is_working(&project))
    }
}
