//! Lists of definitions by key, for millions of keys of which most have one.

use std::{collections::hash_map::Entry, hash::Hash, slice};

use rustc_hash::FxHashMap;

use super::project::DefId;

#[derive(Default)]
pub(super) struct MultiMap<K> {
    slots: FxHashMap<K, Slot>,
    lists: Vec<Vec<DefId>>,
}

enum Slot {
    One(DefId),
    /// A place in `lists`.
    Several(u32),
}

impl<K: Copy + Eq + Hash> MultiMap<K> {
    pub fn push(&mut self, key: K, id: DefId) {
        match self.slots.entry(key) {
            Entry::Vacant(entry) => _ = entry.insert(Slot::One(id)),
            Entry::Occupied(mut entry) => match *entry.get() {
                Slot::One(first) => {
                    entry.insert(Slot::Several(self.lists.len() as u32));
                    self.lists.push(vec![first, id]);
                }
                Slot::Several(at) => self.lists[at as usize].push(id),
            },
        }
    }

    /// In the order in which they were pushed.
    pub fn get(&self, key: &K) -> &[DefId] {
        self.slots.get(key).map_or(&[], |slot| self.list(slot))
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, DefId)> {
        self.slots.iter().flat_map(|(&key, slot)| self.list(slot).iter().map(move |&id| (key, id)))
    }

    fn list<'a>(&'a self, slot: &'a Slot) -> &'a [DefId] {
        match slot {
            Slot::One(id) => slice::from_ref(id),
            Slot::Several(at) => &self.lists[*at as usize],
        }
    }
}
