//! Runs the engine's tasks on this thread.

use std::io;

use tokio::{runtime::Builder, task::LocalSet};

pub struct Runtime {
    tokio: tokio::runtime::Runtime,
    tasks: LocalSet,
}

impl Runtime {
    /// It lasts as long as the process, whose end must not wait for a thread that reads standard
    /// input or a silent server. The store survives being left at any point.
    pub fn start() -> io::Result<&'static Self> {
        let tokio = Builder::new_current_thread().enable_time().build()?;
        Ok(Box::leak(Box::new(Self { tokio, tasks: LocalSet::new() })))
    }

    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.tasks.block_on(&self.tokio, work)
    }
}
