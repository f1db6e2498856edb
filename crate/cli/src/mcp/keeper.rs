//! The thread that owns the index: it answers calls, and keeps the index fresh between them.

use std::{
    process,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::SeqCst},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use dowse_index::Ready;
use dowse_search::{ToolCall, ToolResult};
use tokio::sync::oneshot;

use super::watch::Watch;
use crate::{
    interrupt,
    session::{Session, on_large_stack, surviving_panics},
    terminal::say,
};

/// How long changes gather before a refresh, so that a checkout causes few.
const SETTLE: Duration = Duration::from_millis(300);
/// How long a call waits for a model that is loading.
const MODEL_WAIT: Duration = Duration::from_secs(5);
const RETRY_MODEL_AFTER: Duration = Duration::from_secs(60);
/// How long the server may linger to store its work after the client has left.
const FAREWELL: Duration = Duration::from_millis(1500);

enum Message {
    Call(ToolCall, oneshot::Sender<Result<ToolResult>>),
    FolderChanged,
    Stop,
}

#[derive(Clone)]
pub struct Mailbox {
    sender: Sender<Message>,
    /// Messages not yet taken. Background work pauses while there are any.
    waiting: Arc<AtomicUsize>,
}

impl Mailbox {
    pub async fn ask(&self, call: ToolCall) -> Result<ToolResult> {
        let (sender, answer) = oneshot::channel();
        self.post(Message::Call(call, sender));
        answer.await.context("the server is stopping")?
    }

    fn post(&self, message: Message) {
        self.waiting.fetch_add(1, SeqCst);
        // This fails only once the keeper has stopped, and then a call's dropped sender says so.
        let _ = self.sender.send(message);
    }
}

pub struct Keeper {
    mailbox: Mailbox,
    stopped: Receiver<()>,
}

impl Keeper {
    pub fn start(session: Session) -> Result<Self> {
        let (sender, inbox) = mpsc::channel();
        let mailbox = Mailbox { sender, waiting: Arc::default() };
        let (running, stopped) = mpsc::channel();
        let own = mailbox.clone();
        thread::Builder::new().spawn(move || {
            let waiting = Arc::clone(&own.waiting);
            let watch = Watch::new(move || own.post(Message::FolderChanged));
            let work = Work { session, inbox, waiting, watch, refresh_at: None, retry_at: None };
            on_large_stack(|| work.run()).unwrap_or_else(say);
            drop(running);
        })?;
        Ok(Self { mailbox, stopped })
    }

    pub fn mailbox(&self) -> Mailbox {
        self.mailbox.clone()
    }

    pub fn stop(self) {
        self.mailbox.post(Message::Stop);
        // The store survives being left at any point, so a slow step is not waited for.
        let _ = self.stopped.recv_timeout(FAREWELL);
    }
}

struct Work {
    session: Session,
    inbox: Receiver<Message>,
    waiting: Arc<AtomicUsize>,
    watch: Watch,
    refresh_at: Option<Instant>,
    /// When to try a failed model again.
    retry_at: Option<Instant>,
}

impl Work {
    fn run(mut self) -> Result<()> {
        self.refresh_at = Some(Instant::now());
        loop {
            surviving_panics(|| self.keep_up())
                .unwrap_or_else(|error| say(format_args!("{error:#}")));
            if interrupt::is_requested() {
                process::exit(interrupt::EXIT_CODE.into());
            }
            let wake_at = self.refresh_at.into_iter().chain(self.retry_at).min();
            let patience =
                wake_at.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
            let message = match self.inbox.recv_timeout(patience) {
                Ok(message) => message,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            self.waiting.fetch_sub(1, SeqCst);
            match message {
                Message::Call(call, reply) => {
                    drop(reply.send(surviving_panics(|| self.answer(&call))))
                }
                Message::FolderChanged => {
                    self.refresh_at.get_or_insert(Instant::now() + SETTLE);
                }
                Message::Stop => return Ok(()),
            }
        }
    }

    /// Works until all is up to date, or until something else is due.
    fn keep_up(&mut self) -> Result<()> {
        let is_due = |at: &mut Instant| *at <= Instant::now();
        if self.retry_at.take_if(is_due).is_some() {
            self.session.forgive_model();
        }
        if self.refresh_at.take_if(is_due).is_some() {
            self.refresh()?;
        }
        if self.session.index.ready() == Ready::None {
            return Ok(());
        }
        let (waiting, refresh_at) = (&self.waiting, self.refresh_at);
        let pause =
            || waiting.load(SeqCst) > 0 || refresh_at.is_some_and(|at| at <= Instant::now());
        self.session.embed(&pause)?;
        if let Some(trouble) = self.session.model_trouble().filter(|_| self.retry_at.is_none()) {
            say(format_args!("searching by keyword and word table only: {trouble}"));
            self.retry_at = Some(Instant::now() + RETRY_MODEL_AFTER);
        }
        if pause() { Ok(()) } else { self.session.build_graphs(&pause) }
    }

    fn refresh(&mut self) -> Result<()> {
        self.refresh_at = None;
        self.watch.expect_changes();
        let consulted = self.session.refresh(false)?.consulted;
        // What was written into a new folder before it was watched needs another look.
        if self.watch.follow(consulted) {
            self.refresh_at = Some(Instant::now() + SETTLE);
        }
        Ok(())
    }

    fn answer(&mut self, call: &ToolCall) -> Result<ToolResult> {
        // The watcher hears of a change some time after it, and on some file systems never.
        self.refresh()?;
        if let Some(why) = self.session.why_empty() {
            bail!("{why}");
        }
        let wanted = self.session.searcher().tool_wants(call);
        let vector =
            wanted.filter(|_| self.session.index.dimensions().is_some()).and_then(|text| {
                let deadline = Instant::now() + MODEL_WAIT;
                self.session.vector_of(&text, &|| Instant::now() > deadline)
            });
        Ok(self.session.searcher().tool(call, vector.as_ref()))
    }
}
