//! Ctrl-C ends the command at once, unless there is finished work to store first.

use std::{
    fmt,
    pin::pin,
    process,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
};

use futures_util::future::{Either, select};
use tokio::sync::Notify;

/// What shells report for a command that Ctrl-C ended.
pub const EXIT_CODE: u8 = 130;

static REQUESTED: AtomicBool = AtomicBool::new(false);
static WAKER: Notify = Notify::const_new();
static DEFERRALS: AtomicUsize = AtomicUsize::new(0);

/// A second Ctrl-C always ends the command; the store survives that too.
pub fn listen() {
    // Without a handler Ctrl-C costs the last few seconds of work, which is no reason to stop.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, SeqCst) || DEFERRALS.load(SeqCst) == 0 {
            process::exit(EXIT_CODE.into());
        }
        WAKER.notify_one();
    });
}

/// Does `work`, unless Ctrl-C comes first. The caller holds a [`Deferral`].
pub async fn cancelling<T>(work: impl Future<Output = T>) -> Result<T, Interrupted> {
    match select(pin!(WAKER.notified()), pin!(work)).await {
        Either::Left(_) => Err(Interrupted),
        Either::Right((value, _)) => Ok(value),
    }
}

pub fn is_requested() -> bool {
    REQUESTED.load(SeqCst)
}

pub fn check() -> Result<(), Interrupted> {
    if is_requested() { Err(Interrupted) } else { Ok(()) }
}

/// While one exists, its owner must [`check`] often, and once more after dropping it.
pub struct Deferral(());

impl Deferral {
    pub fn begin() -> Self {
        DEFERRALS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Deferral {
    fn drop(&mut self) {
        DEFERRALS.fetch_sub(1, SeqCst);
    }
}

#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("interrupted; the next run goes on from here")
    }
}

impl std::error::Error for Interrupted {}
