//! All the projects in a store, one of them open, for a person who acts on them one step at a time.

mod adding;
mod likeness;
mod offers;
mod query;
mod recognition;
mod request;
mod state;

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::Duration,
};

use async_trait::async_trait;
use futures_util::future::{AbortHandle, LocalBoxFuture, abortable};
use tokio::sync::Mutex;

use crate::{
    Cause, Error, Host, Options, Project, ProjectRecord, Result, Role, Stage,
    project::Listener,
    task::{Loading, Task},
};
pub use adding::ExportFile;
pub use likeness::Likeness;
pub use query::{Query, QueryAnswer};
pub use recognition::{SameNameAnswer, SameNameQuestion};
pub use request::{Request, Summary};
pub use state::{Unfinished, Update};

/// How long all must be quiet before the workers are let go.
const IDLE: Duration = Duration::from_secs(4);

/// What a new attempt may mend: faults of what the user gave, and those met in the work on it.
const ABOUT_INPUT: [Cause; 3] = [Cause::Intake, Cause::Settings, Cause::Import];
const PASSING: [Cause; 4] = [Cause::Download, Cause::Model, Cause::Embedder, Cause::DiskFull];

/// What a library needs beyond its [`Host`].
#[async_trait(?Send)]
pub trait Client {
    /// These belong together: show none before the others.
    fn update(&self, updates: Vec<Update>);

    /// Dropping the future takes the question back.
    async fn ask(&self, question: SameNameQuestion) -> SameNameAnswer;

    async fn records(&self) -> Result<Vec<ProjectRecord>>;

    /// Deletes a project with all that is stored beside it.
    async fn remove(&self, id: &str) -> Result<()>;

    /// Drops what [`Source::remember`](crate::Source::remember) has kept.
    async fn forget_folder(&self, id: &str) -> Result<()>;

    async fn remove_onnx_model(&self, sha256: &str) -> Result<()>;

    fn new_id(&self) -> String;

    /// Fetches and installs the table with which a search goes by meaning before any model does.
    async fn load_word_table(&self) -> Result<()>;

    /// Fetches what a later visit without a connection may need.
    async fn prepare_for_offline(&self);
}

pub struct Library {
    this: Weak<Self>,
    host: Rc<dyn Host>,
    client: Rc<dyn Client>,
    project: RefCell<Option<Rc<Project>>>,
    /// What the user asked for last. Its successor cancels it, and waits for `acting`.
    action: RefCell<Option<AbortHandle>>,
    acting: Mutex<()>,
    offers: offers::Offers,
    /// How many requests of the user are under way, and how many of those read a folder.
    actions: Cell<usize>,
    readings: Cell<usize>,
    resting: RefCell<Option<Task>>,
    stocking: RefCell<Option<Task>>,
    words: Loading,
    shown: state::Shown,
}

impl Library {
    pub fn new(host: Rc<dyn Host>, client: Rc<dyn Client>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            host,
            client,
            project: RefCell::default(),
            action: RefCell::default(),
            acting: Mutex::default(),
            offers: Default::default(),
            actions: Cell::default(),
            readings: Cell::default(),
            resting: RefCell::default(),
            stocking: RefCell::default(),
            words: Loading::default(),
            shown: Default::default(),
        })
    }

    pub fn project(&self) -> Option<Rc<Project>> {
        self.project.borrow().clone()
    }

    /// Does what the user has just asked, in the place of what they asked before. A failure is
    /// shown, and returned too.
    async fn act(&self, action: LocalBoxFuture<'_, Result<()>>) -> Result<()> {
        self.offers.drop_all();
        self.withdraw(&ABOUT_INPUT);
        self.take_over(action).await
    }

    /// Like [`Self::act`], for an offer that is taken. Later ones are still considered.
    async fn take_over(&self, action: LocalBoxFuture<'_, Result<()>>) -> Result<()> {
        let _counted = self.counting(&self.actions);
        let (action, handle) = abortable(async {
            let _acting = self.acting.lock().await;
            self.withdraw(&PASSING);
            action.await
        });
        self.action.replace(Some(handle)).into_iter().for_each(|earlier| earlier.abort());
        action.await.unwrap_or(Ok(())).inspect_err(|error| self.report(error))
    }

    async fn open(&self, id: Option<&str>) -> Result<()> {
        if id == self.project().map(|project| project.id()).as_deref() {
            return self.list_projects().await;
        }
        let Some(id) = id else { return self.adopt(None).await };
        self.show_progress(Stage::Opening.begun());
        let project = self.load(id).await?;
        if project.files_parsed() > 0 {
            // On a full disk the store keeps the old index, and the rebuilt one is searched anyway.
            project
                .refresh()
                .await
                .or_else(|e| if e.cause == Cause::DiskFull { Ok(()) } else { Err(e) })?;
        }
        if project.record().file_count > 0 {
            project.prepare_model(true);
        }
        let now = self.milliseconds();
        let _ = project.edit_record(move |record| record.opened_at = now).await;
        self.adopt(Some(Rc::clone(&project))).await?;
        project.start_upkeep();
        Ok(())
    }

    /// The open project if it has this id, or else the stored one.
    async fn load(&self, id: &str) -> Result<Rc<Project>> {
        if let Some(project) = self.project().filter(|project| project.id() == id) {
            return Ok(project);
        }
        let missing = || Error::new(Cause::Storage, "that project is not stored in this browser");
        let project = self.project_of(self.host.record(id).await?.ok_or_else(missing)?);
        project.load().await?;
        Ok(project)
    }

    /// Makes `project` the open one. Its upkeep is the caller's to start.
    async fn adopt(&self, project: Option<Rc<Project>>) -> Result<()> {
        let records = self.client.records().await?;
        self.shown.records.replace(records);
        if let Some(old) = self.project.replace(project.clone()) {
            self.host.spawn(Box::pin(async move { old.stop_upkeep().await }));
        }
        self.send([Update::QueryNotice(None), Update::SettingsNotice(None)]);
        self.withdraw(&[Cause::Damaged]);
        if let Some(project) = project {
            drop(self.load_words());
            self.report_damage(&project.status().damage);
        }
        self.show_project(true);
        Ok(())
    }

    async fn list_projects(&self) -> Result<()> {
        let records = self.client.records().await?;
        self.shown.records.replace(records);
        self.show_project(false);
        Ok(())
    }

    fn project_of(&self, record: ProjectRecord) -> Rc<Project> {
        Project::open(Rc::clone(&self.host), record, Self::options(), self.listener())
    }

    fn options() -> Options {
        Options { role: Role::Page, ..Options::default() }
    }

    fn listener(&self) -> Listener {
        let this = self.this.clone();
        Rc::new(move |project, event| {
            if let Some(this) = this.upgrade() {
                this.hear(project, event);
            }
        })
    }

    fn rest_unless(&self, is_busy: bool, is_tidying: bool) {
        self.once_idle(&self.resting, is_busy || is_tidying, async |this| this.host.release_idle());
        // Only a visitor who has a project is sent the rest of the site, which needs no worker.
        self.once_idle(&self.stocking, is_busy, async |this| {
            if this.project().is_some() {
                this.client.prepare_for_offline().await;
            }
        });
    }

    fn once_idle(
        &self,
        task: &RefCell<Option<Task>>,
        is_busy: bool,
        work: impl AsyncFnOnce(Rc<Self>) + 'static,
    ) {
        if is_busy {
            task.take();
        } else if task.borrow().is_none() {
            let this = self.shared();
            task.replace(Some(Task::spawn(&*self.host, async move {
                this.host.sleep(IDLE).await;
                work(this).await;
            })));
        }
    }

    fn counting<'a>(&'a self, counter: &'a Cell<usize>) -> impl Drop + 'a {
        crate::task::counting(counter, move || self.send(self.activity()))
    }

    fn milliseconds(&self) -> u64 {
        self.host.since_1970().as_millis() as u64
    }

    fn shared(&self) -> Rc<Self> {
        self.this.upgrade().expect("a library in use is alive")
    }
}
