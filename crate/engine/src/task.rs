//! Ways to start and to wait for work, on the host's clock.

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use futures_util::{
    FutureExt,
    future::{AbortHandle, Either, LocalBoxFuture, Shared, abortable, select},
};
use tokio::sync::oneshot;

use crate::{Error, Host, Result};

/// The outcome of work that goes on whether or not anybody waits for it.
pub type Outcome<T = ()> = Shared<LocalBoxFuture<'static, Result<T>>>;

pub fn detach<T: Clone + 'static>(
    host: &dyn Host,
    work: impl Future<Output = Result<T>> + 'static,
) -> Outcome<T> {
    let (sender, outcome) = oneshot::channel();
    host.spawn(work.map(|outcome| drop(sender.send(outcome))).boxed_local());
    let broke_off = |_| Err(Error::internal("a task broke off"));
    outcome.map(move |outcome| outcome.unwrap_or_else(broke_off)).boxed_local().shared()
}

/// `None` if `end` comes first, which cancels `work`.
pub fn unless<T>(
    end: impl Future<Output = ()>,
    work: impl Future<Output = T>,
) -> impl Future<Output = Option<T>> {
    // On the heap, or each level of nesting would double the size of a future.
    select(Box::pin(work), Box::pin(end)).map(|first| match first {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    })
}

/// Work that is cancelled when this is dropped.
pub struct Task {
    handle: AbortHandle,
    ended: Outcome,
}

impl Task {
    pub fn spawn(host: &dyn Host, work: impl Future<Output = ()> + 'static) -> Self {
        let (work, handle) = abortable(work);
        let ended = detach(host, async {
            // Awaited by value, so that it is dropped before its end is reported.
            let _ = work.await;
            Ok(())
        });
        Self { handle, ended }
    }

    /// Returns once the work has been dropped.
    pub async fn stop(self) {
        self.handle.abort();
        let _ = self.ended.clone().await;
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.handle.abort();
    }
}

/// Something that is loaded once. After a failure, the next use tries again.
#[derive(Default)]
pub struct Loading {
    outcome: RefCell<Option<Outcome>>,
    was_missed: Cell<bool>,
}

impl Loading {
    pub fn start<F>(&self, host: &dyn Host, load: impl FnOnce() -> F) -> Outcome
    where
        F: Future<Output = Result<()>> + 'static,
    {
        let has_failed = |old: &mut Outcome| matches!(old.clone().now_or_never(), Some(Err(_)));
        let mut outcome = self.outcome.borrow_mut();
        outcome.take_if(has_failed);
        outcome.get_or_insert_with(|| detach(host, load())).clone()
    }

    /// Waits for `outcome` a little, unless that has been in vain before.
    pub async fn wait_briefly(
        &self,
        host: &dyn Host,
        outcome: Outcome,
        patience: Duration,
    ) -> Option<Result<()>> {
        let patience = if self.was_missed() { Duration::ZERO } else { patience };
        let outcome = unless(host.sleep(patience), outcome).await;
        self.was_missed.set(!matches!(outcome, Some(Ok(()))));
        outcome
    }

    /// Whether the last query had to do without it.
    pub fn was_missed(&self) -> bool {
        self.was_missed.get()
    }
}

/// Raises `counter` until the result is dropped, and reports both changes.
pub(crate) fn counting(counter: &Cell<usize>, changed: impl Fn()) -> impl Drop {
    counter.update(|count| count + 1);
    changed();
    scopeguard::guard((), move |()| {
        counter.update(|count| count - 1);
        changed();
    })
}
