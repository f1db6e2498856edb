use std::{
    cell::{Cell, RefCell},
    panic::AssertUnwindSafe,
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use dowse_engine::{
    Cause, Clock, EmbedderChoice, Error, Event, FileToParse, LocalModel, Result, WorkerFailure,
    Workers,
};
use dowse_index::{Batch, Made, Work};
use dowse_syntax::Parser;
use futures_util::{FutureExt, future::LocalBoxFuture};
use tokio::{
    runtime::Handle,
    task::{self, JoinHandle},
};

use super::World;

thread_local! {
    static PARSER: RefCell<Parser> = Parser::new(dowse_grammars::find).into();
}

/// One host of the engine.
pub struct Process {
    pub world: Rc<World>,
    /// What a command would print.
    pub said: RefCell<String>,
    tasks: RefCell<Vec<JoinHandle<()>>>,
    is_dead: Cell<bool>,
}

impl Process {
    pub fn start(world: &Rc<World>) -> Rc<Self> {
        let (said, tasks, is_dead) = Default::default();
        Rc::new(Self { world: Rc::clone(world), said, tasks, is_dead })
    }

    /// Ends every task where it stands. Nothing that they start while ending runs.
    pub fn crash(&self) {
        self.is_dead.set(true);
        self.tasks.take().iter().for_each(JoinHandle::abort);
    }

    pub fn hear(&self, event: Event) {
        let line = match event {
            Event::SettingChanged(line) | Event::Remark(line) => line,
            Event::Damaged(lines) => lines.join(" "),
            Event::Retrying(error) | Event::Failed(error) => error.message,
            _ => return,
        };
        self.said.borrow_mut().push_str(&(line + "\n"));
    }
}

#[async_trait(?Send)]
impl Clock for Process {
    fn now(&self) -> Duration {
        self.world.now()
    }

    fn since_1970(&self) -> Duration {
        self.world.now()
    }

    async fn sleep(&self, time: Duration) {
        tokio::time::sleep(time.max(Duration::from_millis(1))).await;
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        // The end of a test drops every task, and nothing can be started then.
        if !self.is_dead.get() && Handle::try_current().is_ok() {
            let handle = task::spawn_local(async {
                // The runtime would swallow the panic of a task that nobody waits for.
                if AssertUnwindSafe(task).catch_unwind().await.is_err() {
                    super::HAS_PANICKED.set(true);
                }
            });
            self.tasks.borrow_mut().push(handle);
        }
    }
}

#[async_trait(?Send)]
impl Workers for Process {
    fn count(&self) -> usize {
        2
    }

    /// A file named `crash.py` takes the parser down, and `always.py` does so even as plain text.
    async fn parse(
        &self,
        _: Option<&'static str>,
        files: Arc<Vec<FileToParse>>,
    ) -> Result<Vec<u8>, WorkerFailure> {
        self.world.delay(self.world.parse_time.get()).await;
        let mut batch = Batch::default();
        for (at, FileToParse { file, content, fallback }) in files.iter().enumerate() {
            match (content, file.entry.path.as_str(), fallback) {
                (Err(cause), ..) => batch.add_unreadable(file, cause),
                (_, "always.py", _) | (_, "crash.py", None) => {
                    return Err(WorkerFailure::Crashed {
                        at: Some(at),
                        cause: "a trap".to_owned(),
                    });
                }
                (Ok(bytes), ..) => batch.add(file, bytes, |path, text| match fallback {
                    None => PARSER.with_borrow_mut(|parser| parser.parse(path, text)),
                    Some(reason) => Parser::parse_plainly(None, path, text, reason),
                }),
            }
        }
        Ok(batch.finish())
    }

    async fn run_job(&self, work: Work) -> Result<Made, WorkerFailure> {
        self.world.delay(500).await;
        work.run().map_err(|error| WorkerFailure::Crashed { at: None, cause: error.to_string() })
    }

    /// The tests of the command and the page run the real one.
    async fn local_model(&self, _: &EmbedderChoice) -> Result<Rc<dyn LocalModel>> {
        Err(Error::new(Cause::Model, "the model cannot be downloaded"))
    }
}
