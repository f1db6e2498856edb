//! The engine's host on this machine: a folder for the store, threads, and HTTP.

mod blob;
mod endpoint;
mod lock;
mod model;
mod record;
mod store;
mod workers;

use std::{
    cell::OnceCell,
    time::{Duration, Instant, SystemTime},
};

use async_trait::async_trait;
use dowse_engine::{Clock, Error, Result};
use futures_util::future::LocalBoxFuture;
use tokio::task;

pub use endpoint::checked_url;
pub use model::onnx_file;
pub use store::ProjectStore;
pub use workers::STACK_BYTES;

pub struct Machine {
    /// `None` for an exported file, which is only read.
    store: Option<ProjectStore>,
    threads: workers::Threads,
    agent: OnceCell<ureq::Agent>,
    started: Instant,
}

impl Machine {
    pub fn new(store: Option<ProjectStore>) -> Self {
        Self { store, threads: Default::default(), agent: OnceCell::new(), started: Instant::now() }
    }
}

#[async_trait(?Send)]
impl Clock for Machine {
    fn now(&self) -> Duration {
        self.started.elapsed()
    }

    fn since_1970(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    async fn sleep(&self, time: Duration) {
        if time.is_zero() { task::yield_now().await } else { tokio::time::sleep(time).await }
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        task::spawn_local(task);
    }
}

/// Waits for a disk or a network on another thread. If this is dropped, `work` goes on unheard.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    task::spawn_blocking(work).await.map_err(Error::internal)?
}
