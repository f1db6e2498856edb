use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use async_trait::async_trait;
use dowse_engine::{
    Client, Clock, Library, Problem, Progress, ProjectRecord, Request, Result, SameNameAnswer,
    SameNameQuestion, SettingsChange, SymbolChange, Unfinished, Update,
};
use dowse_index::{Ready, Snapshot};

use super::{Process, World, remote};

/// A page. It hears of every change in the folder and in the store.
pub struct Tab {
    pub library: Rc<Library>,
    pub process: Rc<Process>,
    page: Rc<Page>,
}

#[derive(Clone, Debug, Default)]
pub struct Shown {
    pub ready: Ready,
    pub progress: Option<Progress>,
    pub paused: bool,
    pub unfinished: Option<Unfinished>,
    pub read_only: bool,
    pub changes: Vec<SymbolChange>,
    pub changes_are_seen: bool,
    pub settings_notice: Option<String>,
    pub questions: Vec<SameNameQuestion>,
    pub problems: Vec<Problem>,
}

struct Page {
    process: Rc<Process>,
    shown: RefCell<Shown>,
    answer: Cell<SameNameAnswer>,
}

impl World {
    /// Opens the last project, if there is one, with its folder.
    pub async fn tab(self: &Rc<Self>) -> Rc<Tab> {
        let tab = self.tab_without_folder().await;
        tab.attach();
        tab
    }

    pub async fn tab_without_folder(self: &Rc<Self>) -> Rc<Tab> {
        let process = Process::start(self);
        let (shown, answer) = (RefCell::default(), Cell::new(SameNameAnswer::Refresh));
        let page = Rc::new(Page { process: Rc::clone(&process), shown, answer });
        let tab =
            Rc::new(Tab { library: Library::new(process.clone(), page.clone()), process, page });
        self.tabs.borrow_mut().push(Rc::downgrade(&tab));
        let _ = tab.library.handle(Request::Start { preferred: None, reopen: true }).await;
        tab
    }

    /// A tab that has been given the folder and an endpoint, and has begun to embed.
    pub async fn tab_with_project(self: &Rc<Self>) -> Rc<Tab> {
        let tab = self.tab().await;
        tab.add_folder().await.unwrap();
        tab.configure(SettingsChange { embedder: Some(remote("words")), ..Default::default() })
            .await;
        tab
    }

    pub(super) fn observe(&self, path: &str) {
        for project in self.open_tabs().iter().filter_map(|tab| tab.library.project()) {
            project.folder_changed(&[path.to_owned()]);
        }
    }

    pub(super) fn announce(&self, writer: &Process) {
        for tab in self.open_tabs().iter().filter(|tab| !std::ptr::eq(&*tab.process, writer)) {
            tab.send(Request::StoreChanged);
        }
    }

    fn open_tabs(&self) -> Vec<Rc<Tab>> {
        self.tabs.borrow().iter().filter_map(|tab| tab.upgrade()).collect()
    }
}

impl Tab {
    pub fn shown(&self) -> Shown {
        self.page.shown.borrow().clone()
    }

    /// Says what the user answers from now on.
    pub fn answer(&self, answer: SameNameAnswer) {
        self.page.answer.set(answer);
    }

    pub fn index(&self) -> Snapshot {
        self.library.project().unwrap().snapshot()
    }

    pub async fn add_folder(&self) -> Result<()> {
        let added = self.library.add(self.process.world.source()).await;
        self.attach();
        added
    }

    pub async fn configure(&self, change: SettingsChange) {
        self.library.handle(Request::Configure { change }).await.unwrap();
    }

    /// Without waiting for the outcome.
    pub fn send(&self, request: Request) {
        let library = Rc::clone(&self.library);
        self.process.spawn(Box::pin(async move { drop(library.handle(request).await) }));
    }

    /// As the page does once it has begun to watch the folder.
    fn attach(&self) {
        if let Some(project) = self.library.project() {
            self.library.attach(&project.id(), self.process.world.source());
            project.folder_changed(&[String::new()]);
        }
    }
}

#[async_trait(?Send)]
impl Client for Page {
    fn update(&self, updates: Vec<Update>) {
        let mut shown = self.shown.borrow_mut();
        for update in updates {
            match update {
                Update::Ready(ready) => shown.ready = ready,
                Update::Progress(progress) => shown.progress = progress,
                Update::Paused(paused) => shown.paused = paused,
                Update::ReadOnly(read_only) => shown.read_only = read_only,
                Update::Problems(problems) => shown.problems = problems,
                Update::Unfinished(unfinished) => shown.unfinished = unfinished,
                Update::Changes(changes) => shown.changes = changes,
                Update::ChangesAreSeen(are_seen) => shown.changes_are_seen = are_seen,
                Update::SettingsNotice(notice) => shown.settings_notice = notice,
                _ => {}
            }
        }
    }

    async fn ask(&self, question: SameNameQuestion) -> SameNameAnswer {
        self.shown.borrow_mut().questions.push(question);
        self.answer.get()
    }

    async fn records(&self) -> Result<Vec<ProjectRecord>> {
        let projects = self.process.world.store.projects.borrow();
        Ok(projects.values().map(|stored| stored.record.clone()).collect())
    }

    async fn remove(&self, id: &str) -> Result<()> {
        self.process.world.store.projects.borrow_mut().remove(id);
        self.process.world.announce(&self.process);
        Ok(())
    }

    async fn forget_folder(&self, _: &str) -> Result<()> {
        Ok(())
    }

    async fn remove_onnx_model(&self, _: &str) -> Result<()> {
        unreachable!("no simulation has a local model")
    }

    fn new_id(&self) -> String {
        self.process.world.below(u64::MAX).to_string()
    }

    /// A native build has the table already.
    async fn load_word_table(&self) -> Result<()> {
        Ok(())
    }

    async fn prepare_for_offline(&self) {}
}
