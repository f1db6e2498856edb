//! One project: its index, the work that keeps that up to date, and the answers that it gives.
//!
//! Several tasks share the one [`Writer`], each between two of its awaits. Queries never touch it:
//! they read the snapshot that was last published.

mod changes;
mod embedding;
mod jobs;
mod linking;
mod loading;
mod locking;
mod parsing;
mod portable;
mod queries;
mod refresh;
mod role;
mod saving;
mod settings;
mod sides;
mod upkeep;

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use dowse_index::{IndexStatus, Ready, Snapshot, Writer};
use dowse_search::Viewpoint;
use dowse_types::ChunkMode;
use tokio::sync::Mutex;

use crate::{EmbedderChoice, Error, Host, Progress, ProjectRecord, history::History};
pub use queries::Answered;
pub(crate) use refresh::nothing_to_index;
pub use role::Role;

pub struct Project {
    this: Weak<Self>,
    host: Rc<dyn Host>,
    options: Options,
    listener: Listener,
    record: RefCell<ProjectRecord>,
    writer: RefCell<Writer>,
    published: RefCell<Snapshot>,
    /// Kept only for a page.
    pub(crate) history: RefCell<History>,
    /// Held while the writer is replaced, or its set of files is changed. Take the lease first.
    exclusive: Mutex<()>,
    /// How many tasks do work that a person waits for.
    busy: Cell<usize>,
    loaded: loading::State,
    locking: locking::State,
    saving: saving::State,
    folder: refresh::State,
    changes: changes::Changes,
    linking: linking::State,
    modes: settings::State,
    embedding: embedding::State,
    queries: queries::State,
    upkeep: upkeep::State,
}

/// What holds for one opening of a project, and is not stored.
#[derive(Clone, Default)]
pub struct Options {
    pub role: Role,
    /// In place of the project's own.
    pub mode: Option<ChunkMode>,
    pub embedder: Option<EmbedderChoice>,
    /// How many requests an endpoint gets at once.
    pub requests: Option<usize>,
    pub viewpoint: Viewpoint,
}

pub type Listener = Rc<dyn Fn(&Project, Event)>;

#[derive(Debug)]
pub enum Event {
    Progress(Progress),
    /// Work has begun or ended, or a wait for another process has.
    Activity,
    /// Queries have a new snapshot, and the record may be new too.
    Published {
        is_changed: bool,
    },
    /// The folder was read.
    Refreshed {
        was_asked: bool,
    },
    /// Every text has its vector, so any trouble with the embedder is over.
    Embedded,
    /// The mode or the model is another: what it was, what it is, and what must be redone.
    SettingChanged(String),
    /// What was found damaged, and how it comes back.
    Damaged(Vec<String>),
    /// Worth a line in a terminal.
    Remark(String),
    /// An endpoint failed, and is tried again after a pause.
    Retrying(Error),
    /// Work in the background has stopped.
    Failed(Error),
}

impl Project {
    /// The stored project that `record` describes. Nothing is read yet.
    pub fn open(
        host: Rc<dyn Host>,
        record: ProjectRecord,
        options: Options,
        listener: Listener,
    ) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            host,
            listener,
            record: record.into(),
            writer: RefCell::default(),
            published: RefCell::default(),
            history: RefCell::default(),
            exclusive: Mutex::default(),
            busy: Cell::default(),
            loaded: Default::default(),
            locking: Default::default(),
            saving: Default::default(),
            folder: Default::default(),
            changes: Default::default(),
            linking: Default::default(),
            modes: settings::State::new(options.mode),
            embedding: Default::default(),
            queries: Default::default(),
            upkeep: Default::default(),
            options,
        })
    }

    pub fn id(&self) -> String {
        self.record.borrow().id.clone()
    }

    pub fn record(&self) -> ProjectRecord {
        self.record.borrow().clone()
    }

    /// What queries see now.
    pub fn snapshot(&self) -> Snapshot {
        self.published.borrow().clone()
    }

    pub fn status(&self) -> IndexStatus {
        let mut status = self.published.borrow().status();
        status.damage.extend(self.loaded.lost_manifest());
        status
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.busy.get() > 0 || self.upkeep.is_due()
    }

    /// Whether every stage is complete, with no change on its way to the store.
    pub(crate) fn is_complete(&self) -> bool {
        self.published.borrow().ready() == Ready::Semantic && !self.folder.has_unsaved_walk()
    }

    /// A half-done refresh is shown only while there is nothing better.
    fn publish(&self, snapshot: Snapshot, is_changed: bool) {
        let is_sound = |old: &Snapshot| old.ready() != Ready::None && old.fault().is_none();
        let is_worse = snapshot.ready() == Ready::None && is_sound(&self.published.borrow());
        if !is_worse {
            let old = self.published.replace(snapshot);
            if self.options.role == Role::Page && is_sound(&old) {
                self.history.borrow_mut().record(&old, &self.published.borrow());
            }
        }
        self.tell(Event::Published { is_changed: is_changed && !is_worse });
    }

    fn limit_memory(&self) {
        let memory = self.options.role.memory();
        self.writer.borrow_mut().limit_memory(&mut self.published.borrow_mut(), memory);
    }

    /// The listener may look at the project, so nothing of it may be borrowed mutably.
    fn tell(&self, event: Event) {
        (self.listener)(self, event);
    }

    fn counting<'a>(&'a self, counter: &'a Cell<usize>) -> impl Drop + 'a {
        crate::task::counting(counter, move || self.tell(Event::Activity))
    }

    fn shared(&self) -> Rc<Self> {
        self.this.upgrade().expect("a project in use is alive")
    }
}
