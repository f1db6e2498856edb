//! Reads a stored index, leaving out whatever is damaged.

use super::{Blob, Stored, codec, manifest::Manifest};
use crate::derived::Derived;
use crate::error::check;
use crate::facts::{Facts, Segment};
use crate::notes::Notes;
use crate::vectors::{Table, VectorSet, Vectors};
use crate::{Error, Index, Result};

const LOST_FILES: &str = "Its files come back when the folder is next read.";
const REBUILT: &str = "It is being made again.";

impl Index {
    /// The blobs that [`Self::open`] will ask for.
    pub fn blobs_of(manifest: &[u8]) -> Result<Vec<String>> {
        Ok(Manifest::decode(manifest)?.blobs().cloned().collect())
    }

    /// Fails only if the manifest is damaged or newer. A blob that is missing or damaged makes its
    /// work pending again, and is reported in [`IndexStatus::damage`](crate::IndexStatus::damage).
    pub fn open(manifest: &[u8], read: impl FnMut(&str) -> Option<Vec<u8>>) -> Result<Self> {
        let stored = Stored { manifest: manifest.to_owned(), ..Stored::default() };
        let manifest = Manifest::decode(manifest)?;
        let mut loader = Loader { read, stored };

        let catalog = loader.load(&manifest.catalog, "The list of files", LOST_FILES, |blob| {
            Ok((codec::unpack(&blob.bytes)?, blob))
        });
        let segments = manifest.segments.iter().filter_map(|name| {
            loader.load(name, "A segment of the source", LOST_FILES, Segment::open)
        });
        let facts = Facts::open(catalog, segments.collect());
        let notes = manifest.notes.and_then(|name| {
            let remedy = "Ask for summaries or a language server's types again.";
            loader.load(&name, "The record of summaries and types", remedy, Notes::open)
        });
        let derived = manifest
            .call_graph
            .and_then(|name| loader.load(&name, "The call graph", REBUILT, Derived::open));

        let mut sets = Vec::new();
        for names in manifest.vectors {
            let mut set = VectorSet::new(names.embedder);
            for names in names.segments {
                loader.load(&names.table, "A segment of vectors", REBUILT, |blob| {
                    set.add(Table::open(blob)?)
                });
                if let Some(name) = &names.neighbours {
                    loader.load(name, "A graph of vectors", REBUILT, |blob| {
                        set.add_neighbours(&names.table, blob);
                        Ok(())
                    });
                }
            }
            sets.push(set);
        }
        Ok(Self {
            mode: manifest.mode,
            facts,
            notes: notes.unwrap_or_default(),
            vectors: Vectors::open(sets),
            derived: derived.unwrap_or_default(),
            stored: loader.stored,
        })
    }
}

struct Loader<R> {
    read: R,
    stored: Stored,
}

impl<R: FnMut(&str) -> Option<Vec<u8>>> Loader<R> {
    fn load<T>(
        &mut self,
        name: &str,
        what: &str,
        remedy: &str,
        decode: impl FnOnce(Blob) -> Result<T>,
    ) -> Option<T> {
        let blob = (self.read)(name).map(Blob::new).ok_or_else(|| Error::damaged("it is missing"));
        let loaded = blob.and_then(|blob| {
            check(blob.name == name, "its checksum is wrong")?;
            decode(blob)
        });
        match &loaded {
            Ok(_) => self.stored.sound.insert(name.to_owned()),
            Err(error) => {
                let cause = match error {
                    Error::Damaged(cause) => cause.clone(),
                    other => other.to_string(),
                };
                let message = format!("{what} was left out, because {cause}. {remedy}");
                if !self.stored.damage.contains(&message) {
                    self.stored.damage.push(message);
                }
                self.stored.unsound.insert(name.to_owned())
            }
        };
        loaded.ok()
    }
}
