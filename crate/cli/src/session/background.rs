//! Work on other threads. It runs on while the session pauses, and its outcomes wait.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::mpsc::{self, Receiver, Sender},
    thread,
    time::Duration,
};

use anyhow::{Result, anyhow};
use dowse_index::{Job, Key, TextBatch, run_job};
use dowse_types::Vector;

/// Syntax trees and call chains can be deep. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 256 << 20;

pub enum Finished {
    Vectors(TextBatch, Result<Vec<Vector>>),
    Job(Key, Result<Vec<u8>>),
}

pub struct Background {
    sender: Sender<Finished>,
    finished: Receiver<Finished>,
    /// Tasks whose outcome has not been taken.
    pub running: usize,
}

impl Default for Background {
    fn default() -> Self {
        let (sender, finished) = mpsc::channel();
        Self { sender, finished, running: 0 }
    }
}

impl Background {
    pub fn embed(
        &mut self,
        batch: TextBatch,
        embed: impl FnOnce(&[String]) -> Result<Vec<Vector>> + Send + 'static,
    ) {
        self.start(move || {
            let vectors = surviving_panics(|| embed(&batch.texts));
            Finished::Vectors(batch, vectors)
        });
    }

    pub fn run(&mut self, job: Job) {
        self.start(move || Finished::Job(job.id, on_large_stack(|| Ok(run_job(&job.input)?))));
    }

    pub fn next(&mut self, patience: Duration) -> Option<Finished> {
        self.finished.recv_timeout(patience).ok().inspect(|_| self.running -= 1)
    }

    fn start(&mut self, task: impl FnOnce() -> Finished + Send + 'static) {
        let sender = self.sender.clone();
        self.running += 1;
        // Sending fails only once the session has ended.
        thread::spawn(move || drop(sender.send(task())));
    }
}

pub fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        worker.join().unwrap_or_else(|_| Err(internal_error()))
    })
}

pub fn surviving_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(internal_error()))
}

fn internal_error() -> anyhow::Error {
    anyhow!("an internal error, whose details are on standard error")
}
