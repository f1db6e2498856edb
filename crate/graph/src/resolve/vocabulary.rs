//! The files' names, and after them those that only the rules know, each with its hash.

use rustc_hash::FxHashMap;

use crate::{
    hash::hash_of,
    sources::{Name, Names},
};

pub(super) struct Vocabulary<'a> {
    given: &'a Names,
    added: Vec<&'a str>,
    numbers: FxHashMap<&'a str, Name>,
    hashes: Vec<u64>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(given: &'a Names) -> Self {
        let hashes = (0..given.count()).map(|name| hash_of(given.text(name))).collect();
        Self { given, added: Vec::new(), numbers: FxHashMap::default(), hashes }
    }

    pub fn add(&mut self, text: &'a str) -> Name {
        self.find(text).unwrap_or_else(|| {
            let name = self.hashes.len() as Name;
            self.added.push(text);
            self.hashes.push(hash_of(text));
            self.numbers.insert(text, name);
            name
        })
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.given.find(text).or_else(|| self.numbers.get(text).copied())
    }

    pub fn text(&self, name: Name) -> &'a str {
        match name.checked_sub(self.given.count()) {
            Some(added) => self.added[added as usize],
            None => self.given.text(name),
        }
    }

    pub fn hash(&self, name: Name) -> u64 {
        self.hashes[name as usize]
    }
}
