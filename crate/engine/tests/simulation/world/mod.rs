//! What all processes share. Each access takes a while, by the seed.

mod endpoint;
mod folder;
mod gift;
mod process;
mod store;
mod tab;

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
    time::Duration,
};

use dowse_engine::{EmbedderChoice, Endpoint, Options, Project, ProjectRecord, Role};
use dowse_index::{Snapshot, TextKind};
use dowse_search::Searcher;
use tokio::{runtime::Builder, task::LocalSet, time};

pub use endpoint::{Reply, SimulatedEndpoint, vectors};
pub use folder::{SimulatedFolder, module};
pub use gift::{Dropped, Gift};
pub use process::Process;
pub use store::SimulatedStore;
pub use tab::Tab;

thread_local! {
    static HAS_PANICKED: Cell<bool> = const { Cell::new(false) };
}

pub struct World {
    pub store: SimulatedStore,
    pub folder: SimulatedFolder,
    pub endpoint: SimulatedEndpoint,
    /// How long a worker takes over a batch, in milliseconds at most.
    pub parse_time: Cell<u64>,
    random: RefCell<fastrand::Rng>,
    tabs: RefCell<Vec<Weak<Tab>>>,
    started: time::Instant,
}

pub fn simulate(seed: u64, test: impl AsyncFnOnce(Rc<World>)) {
    let runtime = Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    LocalSet::new().block_on(&runtime, async {
        let whole = time::timeout(Duration::from_secs(30 * 86_400), test(World::new(seed)));
        whole.await.expect("the test waits for something that never comes");
    });
    assert!(!HAS_PANICKED.take(), "a task of the engine panicked");
}

pub async fn seconds(count: u64) {
    time::sleep(Duration::from_secs(count)).await;
}

/// Longer than any pause of the engine.
pub async fn settle() {
    seconds(1500).await;
}

pub fn remote(model: &str) -> EmbedderChoice {
    let (provider, base_url) = (String::new(), "http://endpoint".to_owned());
    EmbedderChoice::Remote(Endpoint { provider, base_url, model: model.to_owned() })
}

impl World {
    pub fn new(seed: u64) -> Rc<Self> {
        Rc::new(Self {
            store: SimulatedStore::default(),
            folder: SimulatedFolder::default(),
            endpoint: SimulatedEndpoint::default(),
            parse_time: Cell::new(300),
            random: fastrand::Rng::with_seed(seed).into(),
            tabs: RefCell::default(),
            started: time::Instant::now(),
        })
    }

    pub fn below(&self, limit: u64) -> u64 {
        self.random.borrow_mut().u64(..limit)
    }

    /// Takes up to this many milliseconds.
    pub async fn delay(&self, most: u64) {
        time::sleep(Duration::from_millis(self.below(most + 1))).await;
    }

    pub fn now(&self) -> Duration {
        self.started.elapsed()
    }

    /// A process of the command, on the one stored project or a new one.
    pub fn command(self: &Rc<Self>, role: Role) -> (Rc<Project>, Rc<Process>) {
        self.command_with(Options { role, embedder: Some(remote("words")), ..Options::default() })
    }

    pub fn command_with(self: &Rc<Self>, options: Options) -> (Rc<Project>, Rc<Process>) {
        let process = Process::start(self);
        let record = self.store.only_record().unwrap_or_else(|| {
            self.store.add(ProjectRecord { id: "project".into(), ..Default::default() })
        });
        let listener = Rc::clone(&process);
        let listener = Rc::new(move |_: &Project, event| listener.hear(event));
        let project = Project::open(process.clone(), record, options, listener);
        project.set_source(Some(self.source()));
        (project, process)
    }

    /// Builds the stored index to its end.
    pub async fn index(self: &Rc<Self>) -> Rc<Project> {
        let (project, _) = self.command(Role::Build);
        project.refresh().await.unwrap();
        project.embed().await.unwrap();
        project
    }

    /// What a process that checks every block finds in the store.
    pub async fn stored(self: &Rc<Self>) -> Snapshot {
        let (project, _) = self.command(Role::Report);
        project.load().await.unwrap();
        assert_eq!(project.status().damage, [""; 0]);
        project.snapshot()
    }

    /// The index that an undisturbed process makes of the same folder and settings.
    pub async fn fresh(&self) -> Snapshot {
        let world = Self::new(0);
        world.folder.copy_from(&self.folder);
        world.store.add(self.store.only_record().unwrap());
        world.index().await.snapshot()
    }
}

/// All that an index knows, for comparing.
pub fn contents(index: &Snapshot) -> Vec<String> {
    let (searcher, mode) = (Searcher::new(index), index.mode());
    let mut lines = vec![format!("{:?} {mode}", index.ready())];
    lines.extend(searcher.files().iter().map(|row| format!("{row:?}")));
    lines.extend(searcher.chunk_rows(mode).map(|row| format!("{:?}", row.unwrap())));
    lines.extend(searcher.call_rows().map(|row| format!("{row:?}")));
    for chunk in index.files().iter().flat_map(|file| file.chunks()) {
        lines.push(format!("{:?}", index.vector(chunk.id, TextKind::Card)));
    }
    lines
}

pub fn paths(index: &Snapshot) -> Vec<&str> {
    index.files().iter().map(|file| file.path()).collect()
}
