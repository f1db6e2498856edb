//! A client of the Language Server Protocol that never waits longer than it was told to.

use std::{
    collections::HashSet,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow, bail};
use lsp_server::{Message, Notification, Request, RequestId, Response};
use serde_json::Value;

use crate::interrupt;

const POLL: Duration = Duration::from_millis(50);
const FAREWELL: Duration = Duration::from_secs(1);

/// The server's answer to one request: a result, or its error's message.
pub type Answer = Result<Value, String>;

pub struct Client {
    child: Child,
    /// Threads of their own do the reading and writing, either of which a server can stall.
    outgoing: Sender<Message>,
    incoming: Receiver<Message>,
    /// The last line that the server wrote to standard error.
    last_words: Arc<Mutex<String>>,
    /// The tokens of the work that the server has announced and not finished.
    busy_with: HashSet<String>,
    last_id: i32,
    patience: Duration,
}

impl Client {
    pub fn start(
        program: &Path,
        arguments: &[&str],
        root: &Path,
        patience: Duration,
    ) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(root).env_remove("DOWSE_EMBED_KEY");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| anyhow!("it did not start: {error}"))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), stderr) = pipes.context("it has no pipes")?;

        let (outgoing, to_write) = mpsc::channel::<Message>();
        thread::spawn(move || to_write.iter().try_for_each(|message| message.write(&mut stdin)));
        let (read, incoming) = mpsc::channel();
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while let Ok(Some(message)) = Message::read(&mut stdout)
                && read.send(message).is_ok()
            {}
        });
        let last_words = Arc::<Mutex<String>>::default();
        let words = Arc::clone(&last_words);
        thread::spawn(move || {
            for line in BufReader::new(stderr).split(b'\n').map_while(Result::ok) {
                let line = String::from_utf8_lossy(line.trim_ascii());
                if let (false, Ok(mut words)) = (line.is_empty(), words.lock()) {
                    *words = line.chars().take(200).collect();
                }
            }
        });
        Ok(Self {
            child,
            outgoing,
            incoming,
            last_words,
            busy_with: HashSet::new(),
            last_id: 0,
            patience,
        })
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(Notification::new(method.to_owned(), params));
    }

    /// Fails only if the server is of no more use.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Answer> {
        self.last_id += 1;
        let id = RequestId::from(self.last_id);
        self.send(Request::new(id.clone(), method.to_owned(), params));
        let deadline = Instant::now() + self.patience;
        loop {
            if let Some(answer) = self.receive(deadline)?.filter(|answer| answer.id == id) {
                return Ok(answer.response_result.map_err(|error| error.message));
            }
        }
    }

    /// Lets the server finish loading the project, and says whether it had to.
    pub fn wait_until_idle(&mut self) -> Result<bool> {
        let (was_busy, deadline) = (!self.busy_with.is_empty(), Instant::now() + self.patience);
        while !self.busy_with.is_empty() {
            self.receive(deadline)?;
        }
        Ok(was_busy)
    }

    /// Gives the server a moment to end by itself, before it is ended.
    pub fn shut_down(mut self) {
        self.patience = FAREWELL;
        if self.request("shutdown", Value::Null).is_ok() {
            self.notify("exit", Value::Null);
            let deadline = Instant::now() + FAREWELL;
            while self
                .incoming
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
                .is_ok()
                && Instant::now() < deadline
            {}
        }
    }

    fn send(&self, message: impl Into<Message>) {
        // A server that has gone is noticed when its answer is missed.
        let _ = self.outgoing.send(message.into());
    }

    /// Deals with the next message, if one comes soon, and returns it if it is an answer.
    fn receive(&mut self, deadline: Instant) -> Result<Option<Response>> {
        interrupt::check()?;
        if Instant::now() > deadline {
            bail!("it gave no answer in {} s (see --lsp-timeout)", self.patience.as_secs());
        }
        let message = match self.incoming.recv_timeout(POLL) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_death()),
        };
        match message {
            Message::Response(answer) => return Ok(Some(answer)),
            Message::Request(Request { id, params, .. }) => {
                // Null declines whatever is asked, and leaves each setting at its default.
                let settings = params["items"].as_array().map(|all| vec![Value::Null; all.len()]);
                self.send(Response::new_ok(id, settings));
            }
            Message::Notification(Notification { method, params }) if method == "$/progress" => {
                let token = params["token"].to_string();
                match params["value"]["kind"].as_str() {
                    Some("end") => self.busy_with.remove(&token),
                    _ => self.busy_with.insert(token),
                };
            }
            Message::Notification(_) => {}
        }
        Ok(None)
    }

    fn cause_of_death(&mut self) -> anyhow::Error {
        // Its exit and its last words come a moment after its output closes.
        thread::sleep(POLL);
        let what = match self.child.try_wait() {
            Ok(Some(status)) => format!("it stopped with {status}"),
            _ => "it stopped speaking the protocol".to_owned(),
        };
        match self.last_words.lock() {
            Ok(words) if !words.is_empty() => anyhow!("{what}, saying: {words}"),
            _ => anyhow!("{what}"),
        }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Either fails only if the server has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
