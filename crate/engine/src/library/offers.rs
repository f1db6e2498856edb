//! What the user has given and the engine is still looking at. Nothing changes until it is taken,
//! so that the wrong thing disturbs no work under way.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
};

use futures_util::future::{AbortHandle, abortable};
use tokio::sync::Mutex;

use super::{ABOUT_INPUT, Library, SameNameAnswer, SameNameQuestion};
use crate::{Progress, Result};

#[derive(Default)]
pub(super) struct Offers {
    /// By their numbers, which rise.
    pending: RefCell<BTreeMap<usize, AbortHandle>>,
    count: Cell<usize>,
    asking: Mutex<()>,
}

pub(super) struct Offer<'a> {
    library: &'a Library,
    number: usize,
}

impl Offers {
    pub fn drop_all(&self) {
        self.drop_before(usize::MAX);
    }

    fn drop_before(&self, number: usize) {
        self.pending.borrow().range(..number).for_each(|(_, offer)| offer.abort());
    }
}

impl Library {
    /// Runs `examine` beside whatever else goes on. `None` if that finds nothing to take, or if
    /// the user moves on meanwhile.
    pub(super) async fn consider<T>(
        &self,
        examine: impl AsyncFnOnce(&Offer) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let offers = &self.offers;
        offers.count.update(|count| count + 1);
        let offer = Offer { library: self, number: offers.count.get() };
        let (examined, handle) = abortable(Box::pin(examine(&offer)));
        offers.pending.borrow_mut().insert(offer.number, handle);
        let _pending = scopeguard::guard(offer.number, |number| {
            offers.pending.borrow_mut().remove(&number);
        });
        self.withdraw(&ABOUT_INPUT);
        let taken = examined.await.unwrap_or(Ok(None)).inspect_err(|error| self.report(error))?;
        if taken.is_some() {
            offers.drop_before(offer.number);
        }
        Ok(taken)
    }

    /// Whether an offer is what the bar shows, and what Cancel means.
    pub(super) fn is_considering(&self) -> bool {
        !self.offers.pending.borrow().is_empty() && self.acting.try_lock().is_ok()
    }

    pub(super) fn show_offered(&self, progress: Progress) {
        if self.is_considering() {
            self.show_progress(progress);
        }
    }
}

impl Offer<'_> {
    pub fn show(&self, progress: Progress) {
        self.library.show_offered(progress);
    }

    /// This takes the place of earlier offers, and of their questions.
    pub async fn ask(&self, question: SameNameQuestion) -> SameNameAnswer {
        let Library { offers, client, .. } = self.library;
        offers.drop_before(self.number);
        let _asking = offers.asking.lock().await;
        client.ask(question).await
    }
}
