//! A client of the Language Server Protocol that never waits longer than it was told to.

use std::{
    collections::HashSet,
    io::{self, BufRead, BufReader, Read, Write},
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
use serde_json::{Value, json};

use crate::interrupt;

const MESSAGE_BYTES: u64 = 64 << 20;
const POLL: Duration = Duration::from_millis(50);
const FAREWELL: Duration = Duration::from_secs(1);

/// The server's answer to one request: a result, or its error's message.
pub type Answer = Result<Value, String>;

pub struct Client {
    child: Child,
    /// Threads of their own do the reading and writing, either of which a server can stall.
    outgoing: Sender<Value>,
    incoming: Receiver<Value>,
    /// The last line that the server wrote to standard error.
    last_words: Arc<Mutex<String>>,
    /// The tokens of the work that the server has announced and not finished.
    busy_with: HashSet<String>,
    last_id: u64,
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

        let (outgoing, to_write) = mpsc::channel::<Value>();
        thread::spawn(move || {
            to_write.iter().map(|message| message.to_string()).try_for_each(|body| {
                stdin.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            })
        });
        let (read, incoming) = mpsc::channel();
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            while read_message(&mut stdout).is_ok_and(|message| read.send(message).is_ok()) {}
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
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// Fails only if the server is of no more use.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Answer> {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        let deadline = Instant::now() + self.patience;
        loop {
            if let Some(mut answer) = self.receive(deadline)?.filter(|answer| answer["id"] == id) {
                return Ok(match answer["error"]["message"].as_str() {
                    Some(message) => Err(message.to_owned()),
                    None => Ok(answer["result"].take()),
                });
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

    fn send(&self, message: Value) {
        // A server that has gone is noticed when its answer is missed.
        let _ = self.outgoing.send(message);
    }

    /// Deals with the next message, if one comes soon, and returns it if it is an answer.
    fn receive(&mut self, deadline: Instant) -> Result<Option<Value>> {
        interrupt::check()?;
        if Instant::now() > deadline {
            bail!("it gave no answer in {} s (see --lsp-timeout)", self.patience.as_secs());
        }
        let message = match self.incoming.recv_timeout(POLL) {
            Ok(message) => message,
            Err(RecvTimeoutError::Timeout) => return Ok(None),
            Err(RecvTimeoutError::Disconnected) => return Err(self.cause_of_death()),
        };
        let Some(method) = message["method"].as_str() else { return Ok(Some(message)) };
        let params = &message["params"];
        if let Some(id) = message.get("id") {
            // Null declines whatever is asked, and leaves each setting at its default.
            let settings = params["items"].as_array().map(|items| vec![Value::Null; items.len()]);
            self.send(json!({ "jsonrpc": "2.0", "id": id, "result": settings }));
        } else if method == "$/progress" {
            let token = params["token"].to_string();
            match params["value"]["kind"].as_str() {
                Some("end") => self.busy_with.remove(&token),
                _ => self.busy_with.insert(token),
            };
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

fn read_message(reader: &mut impl BufRead) -> io::Result<Value> {
    let mut length = None;
    loop {
        let mut header = String::new();
        if reader.by_ref().take(1024).read_line(&mut header)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        match (header.trim().split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("content-length") => {
                length = value.trim().parse::<u64>().ok().filter(|&length| length <= MESSAGE_BYTES);
            }
            (None, Some(length)) => {
                let mut body = Vec::new();
                reader.take(length).read_to_end(&mut body)?;
                return Ok(serde_json::from_slice(&body)?);
            }
            _ => {}
        }
    }
}
