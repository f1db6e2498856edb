//! Opens the blobs of an index one by one, and tells damage from a failure of the storage.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::blob::wrong_checksum;
use super::reader::read_range;
use super::{Blob, BlobReader, ReadState, Storage, StoredBlob};
use crate::{Error, Result};

/// What a person is told of a damaged blob: what it held, and how that comes back.
#[derive(Clone, Copy)]
pub(super) struct Part(&'static str, &'static str);

const LOST_FILES: &str = "Its files come back when the folder is next read.";
const REBUILT: &str = "It is being made again.";
pub(super) const CATALOG: Part = Part("A part of the list of files", LOST_FILES);
pub(super) const SOURCES: Part = Part("A segment of the source", LOST_FILES);
pub(super) const NOTES: Part = Part(
    "A part of the record of summaries and types",
    "Ask for summaries or a language server's types again.",
);
pub(super) const ANCHORS: Part = Part("The record of where summaries and types belong", REBUILT);
pub(super) const TABLE: Part = Part("A segment of vectors", REBUILT);
pub(super) const SEGMENT: Part = Part("A segment of the keyword index", REBUILT);
pub(super) const WORDS: Part = Part("A list of the chunks' words", REBUILT);
pub(super) const CALL_GRAPH: Part = Part("The call graph", REBUILT);
pub(super) const NEIGHBOURS: Part = Part("A graph of vectors", REBUILT);

pub(super) struct Loader<'a> {
    /// Whether each blob is read and checked as it is opened.
    pub verifies: bool,
    pub reads: Arc<ReadState>,
    storage: &'a dyn Storage,
    /// What a migration or an import has brought, and the store has yet to get.
    supplied: BTreeMap<String, Blob>,
    /// The stored blobs that are in use.
    sound: BTreeSet<String>,
    damage: Vec<String>,
    /// The first failure of the storage, after which what was loaded may not be all.
    failure: Option<Error>,
}

impl<'a> Loader<'a> {
    pub fn new(storage: &'a dyn Storage) -> Self {
        Self {
            verifies: false,
            reads: Arc::default(),
            storage,
            supplied: BTreeMap::new(),
            sound: BTreeSet::new(),
            damage: Vec::new(),
            failure: None,
        }
    }

    /// Returns the name under which it can be loaded.
    pub fn supply(&mut self, blob: Blob) -> String {
        let name = blob.name.clone();
        self.supplied.insert(name.clone(), blob);
        name
    }

    /// `verify` must decode all that would be a fault if it failed to decode later.
    pub fn load<T>(
        &mut self,
        name: &str,
        part: Part,
        open: impl FnOnce(Arc<BlobReader>) -> T,
        verify: impl FnOnce(&T) -> Result<()>,
    ) -> Option<T> {
        let blob = match self.supplied.get(name) {
            Some(blob) => Ok(BlobReader::in_memory(blob.clone(), &self.reads)),
            None => self.open(name).map(|blob| BlobReader::stored(name, blob, &self.reads)),
        };
        let loaded = blob.and_then(|blob| {
            let value = open(blob.clone());
            if self.verifies {
                blob.verify()?;
                verify(&value)?;
            }
            Ok(value)
        });
        let loaded = self.or_report(part, self.reads.take_fault().map_or(loaded, Err))?;
        if !self.supplied.contains_key(name) {
            self.sound.insert(name.to_owned());
        }
        Some(loaded)
    }

    /// For a blob that is named by the hash of all its bytes, as in format 1.
    pub fn load_whole<T>(
        &mut self,
        name: &str,
        part: Part,
        decode: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Option<T> {
        let bytes = match self.supplied.get(name) {
            Some(blob) => Ok(blob.bytes.clone()),
            None => {
                self.open(name).and_then(|blob| read_range(&*blob, 0..blob.size())).map(Arc::new)
            }
        };
        let checked = |bytes: Arc<Vec<u8>>| {
            if Blob::name_of(&bytes) == name { decode(&bytes) } else { Err(wrong_checksum()) }
        };
        self.or_report(part, bytes.and_then(checked))
    }

    /// The stored blobs that were loaded, and a sentence for each kind of damage.
    pub fn finish(self) -> Result<(BTreeSet<String>, Vec<String>)> {
        self.reads.check()?;
        self.failure.map_or(Ok((self.sound, self.damage)), Err)
    }

    fn open(&self, name: &str) -> Result<Arc<dyn StoredBlob>> {
        let blob = self.storage.open(name).map_err(Error::unreadable)?;
        blob.ok_or_else(|| Error::damaged("it is missing"))
    }

    fn or_report<T>(&mut self, Part(what, remedy): Part, loaded: Result<T>) -> Option<T> {
        match &loaded {
            Ok(_) => {}
            Err(Error::Damaged(cause)) => {
                let message = format!("{what} was left out, because {cause}. {remedy}");
                if !self.damage.contains(&message) {
                    self.damage.push(message);
                }
            }
            Err(failure) => drop(self.failure.get_or_insert_with(|| failure.clone())),
        }
        loaded.ok()
    }
}
