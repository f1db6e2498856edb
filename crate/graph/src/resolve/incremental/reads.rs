//! Notes the keys of what a file's sites depend on.

use std::cell::{Cell, RefCell};

use crate::hash::{KEY_BITS, Key};

/// Every file depends on it: the build files, and any space that has no key of its own.
pub const EVERYTHING: Key = 0;
/// Which files there are.
pub const PATHS: Key = 1;

pub struct Reads {
    /// A bit for each key.
    seen: Vec<Cell<u64>>,
    keys: RefCell<Vec<Key>>,
}

impl Default for Reads {
    fn default() -> Self {
        Self { seen: vec![Cell::new(0); 1 << KEY_BITS >> 6], keys: RefCell::default() }
    }
}

impl Reads {
    #[inline]
    pub fn note(&self, key: Key) {
        let (word, bit) = (&self.seen[key as usize >> 6], 1 << (key & 63));
        if word.replace(word.get() | bit) & bit == 0 {
            self.keys.borrow_mut().push(key);
        }
    }

    pub fn count(&self) -> usize {
        self.keys.borrow().len()
    }

    /// Each key once, in the order in which they were first noted.
    pub fn take(&self) -> Vec<Key> {
        let keys = self.keys.take();
        keys.iter().for_each(|&key| self.seen[key as usize >> 6].set(0));
        keys
    }
}
