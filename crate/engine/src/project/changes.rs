//! What the host has heard of the folder, which spares a refresh the rest of it.

use std::cell::{Cell, RefCell};

use dowse_intake::Listings;
use tokio::sync::{Mutex, MutexGuard};

#[derive(Default)]
pub(super) struct Changes {
    /// A walk holds them while it runs.
    listings: Mutex<Listings>,
    /// What was heard meanwhile.
    heard: RefCell<Vec<String>>,
    count: Cell<usize>,
    /// The count at which the walk began that the published snapshot shows.
    shown: Cell<Option<usize>>,
}

impl Changes {
    pub fn hear(&self, path: &str) {
        self.count.update(|count| count + 1);
        match self.listings.try_lock() {
            Ok(mut listings) => listings.forget(path),
            Err(_) => self.heard.borrow_mut().push(path.to_owned()),
        }
    }

    /// Those in which no change has been heard of.
    pub async fn listings(&self) -> MutexGuard<'_, Listings> {
        let mut listings = self.listings.lock().await;
        self.heard.take().iter().for_each(|path| listings.forget(path));
        listings
    }

    pub fn count(&self) -> usize {
        self.count.get()
    }

    pub fn set_shown(&self, count: Option<usize>) {
        self.shown.set(count);
    }

    pub fn are_shown(&self) -> bool {
        self.shown.get() == Some(self.count())
    }
}
