//! A large table that is cheap to empty.

use std::ops::{Index, IndexMut};

pub struct Memo<T> {
    entries: Vec<T>,
    blank: T,
    written: Vec<u32>,
}

impl<T: Copy + PartialEq> Memo<T> {
    pub fn new(blank: T, count: usize) -> Self {
        Self { entries: vec![blank; count], blank, written: Vec::new() }
    }

    /// Sets an entry that [`Self::clear`] leaves alone, if the table has been cleared since the
    /// entry was last written.
    pub fn pin(&mut self, at: usize, entry: T) {
        self.entries[at] = entry;
    }

    pub fn clear(&mut self) {
        for at in self.written.drain(..) {
            self.entries[at as usize] = self.blank;
        }
    }
}

impl<T> Index<usize> for Memo<T> {
    type Output = T;

    fn index(&self, at: usize) -> &T {
        &self.entries[at]
    }
}

impl<T: PartialEq> IndexMut<usize> for Memo<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        if self.entries[at] == self.blank {
            self.written.push(at as u32);
        }
        &mut self.entries[at]
    }
}
