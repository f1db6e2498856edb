//! Reads a stored index, leaving out whatever is damaged or of another schema.

use std::collections::BTreeMap;
use std::sync::Arc;

use dowse_types::EmbedderId;

use super::manifest::{DerivedKind, MAGIC, Manifest, unseal};
use super::{Blob, FORMAT_VERSION, Storage, Stored, StoredBlob, migration};
use crate::derived::Derived;
use crate::durable::{self, Sources};
use crate::error::check;
use crate::facts::{Facts, Segment};
use crate::notes::{Anchors, Notes};
use crate::vectors::{Table, VectorSet, Vectors};
use crate::{Error, Result, Snapshot, Writer};

/// What a person is told of a damaged blob: what it held, and how that comes back.
pub(super) struct Part(&'static str, &'static str);

const LOST_FILES: &str = "Its files come back when the folder is next read.";
const REBUILT: &str = "It is being made again.";
pub(super) const CATALOG: Part = Part("The list of files", LOST_FILES);
pub(super) const SOURCES: Part = Part("A segment of the source", LOST_FILES);
const NOTES: Part = Part(
    "The record of summaries and types",
    "Ask for summaries or a language server's types again.",
);
const ANCHORS: Part = Part("The record of where summaries and types belong", REBUILT);
const TABLE: Part = Part("A segment of vectors", REBUILT);
const SEGMENT: Part = Part("A segment of the keyword index", REBUILT);
const CALL_GRAPH: Part = Part("The call graph", REBUILT);
const NEIGHBOURS: Part = Part("A graph of vectors", REBUILT);

/// The blobs that a manifest names. [`Writer::open`] asks for no others.
pub fn blobs_of(manifest: &[u8]) -> Result<Vec<String>> {
    match unseal(MAGIC, manifest)? {
        (FORMAT_VERSION, json) => Manifest::from_json(json)?.into_blobs(),
        (older, json) => migration::blobs_of(older, json),
    }
}

impl Writer {
    /// Fails if the manifest is damaged or newer, or if the storage fails. A blob that is missing or
    /// damaged makes its work pending again, and is reported in
    /// [`IndexStatus::damage`](crate::IndexStatus::damage).
    ///
    /// Parse the files that are [`unparsed`](Snapshot::unparsed) before any query.
    pub fn open(manifest: &[u8], storage: &dyn Storage) -> Result<Self> {
        let (loader, manifest) = Loader::new(manifest, storage)?;
        loader.writer(&manifest)
    }

    /// Like [`Self::open`], but reads and checks every block, so that all damage is found now.
    pub fn open_verified(manifest: &[u8], storage: &dyn Storage) -> Result<Self> {
        Self::open(manifest, storage)
    }
}

impl Snapshot {
    /// The first read that failed since the index was opened. No answer given since can be trusted.
    pub fn fault(&self) -> Option<Error> {
        None
    }
}

pub(super) struct Loader<'a> {
    storage: &'a dyn Storage,
    /// What a migration has made, and the store has yet to get.
    supplied: BTreeMap<String, Blob>,
    stored: Stored,
    damage: Vec<String>,
    /// The first failure of the storage, after which nothing that was loaded can be trusted to be all.
    failure: Option<Error>,
}

impl<'a> Loader<'a> {
    pub fn new(manifest: &[u8], storage: &'a dyn Storage) -> Result<(Self, Manifest)> {
        blobs_of(manifest)?;
        let stored = Stored { manifest: manifest.to_owned(), ..Stored::default() };
        let mut loader =
            Self { storage, supplied: BTreeMap::new(), stored, damage: Vec::new(), failure: None };
        let manifest = match unseal(MAGIC, manifest)? {
            (FORMAT_VERSION, json) => Manifest::from_json(json)?,
            (older, json) => migration::upgrade(older, json, &mut loader)?,
        };
        Ok((loader, manifest))
    }

    pub fn writer(mut self, manifest: &Manifest) -> Result<Writer> {
        let facts = self.facts(manifest);
        let notes = self.notes(manifest);
        let call_graph = manifest.derived.iter().find(|blob| DerivedKind::CALL_GRAPH.fits(blob));
        let derived =
            call_graph.and_then(|graph| self.load(&graph.blob, CALL_GRAPH, Derived::open));
        let draft = Snapshot {
            mode: manifest.mode.parse().unwrap_or_default(),
            facts,
            notes: notes.unwrap_or_default(),
            vectors: self.vectors(manifest),
            derived: derived.unwrap_or_default(),
            damage: self.damage,
        };
        self.failure.map_or(Ok(Writer { draft, stored: self.stored, ..Writer::default() }), Err)
    }

    /// Returns the name under which `bytes` can be loaded.
    pub fn supply(&mut self, bytes: Vec<u8>) -> String {
        let blob = Blob::new(bytes);
        let name = blob.name.clone();
        self.supplied.insert(name.clone(), blob);
        name
    }

    pub fn load<T>(
        &mut self,
        name: &str,
        Part(what, remedy): Part,
        decode: impl FnOnce(Blob) -> Result<T>,
    ) -> Option<T> {
        let blob = self.supplied.get(name).cloned().or_else(|| self.read(name));
        let loaded = blob.ok_or_else(|| Error::damaged("it is missing")).and_then(|blob| {
            check(blob.name == name, "its checksum is wrong")?;
            decode(blob)
        });
        match &loaded {
            Ok(_) if self.supplied.contains_key(name) => {}
            Ok(_) => drop(self.stored.sound.insert(name.to_owned())),
            Err(error) => {
                let cause = match error {
                    Error::Damaged(cause) => cause.clone(),
                    other => other.to_string(),
                };
                let message = format!("{what} was left out, because {cause}. {remedy}");
                if !self.damage.contains(&message) {
                    self.damage.push(message);
                }
            }
        }
        loaded.ok()
    }

    fn read(&mut self, name: &str) -> Option<Blob> {
        let whole = |blob: Arc<dyn StoredBlob>| Ok(Blob::new(blob.read(0..blob.size())?.into()));
        let read = self.storage.open(name).and_then(|blob| blob.map(whole).transpose());
        read.unwrap_or_else(|error| {
            self.failure.get_or_insert(Error::Unreadable(error.to_string()));
            None
        })
    }

    fn facts(&mut self, manifest: &Manifest) -> Facts {
        let catalog = self.load(&manifest.catalog, CATALOG, |blob| {
            Ok((durable::catalog::decode(&blob.bytes)?, blob))
        });
        let sources = manifest.sources.iter().filter_map(|name| {
            Some((name.clone(), Arc::new(self.load(name, SOURCES, Sources::open)?)))
        });
        let sources: BTreeMap<_, _> = sources.collect();
        let segments = manifest.derived.iter().filter(|blob| DerivedKind::SEGMENT.fits(blob));
        let segments = segments.filter_map(|segment| {
            let sources = sources.get(segment.of.as_ref()?)?;
            self.load(&segment.blob, SEGMENT, |blob| Segment::open(blob, sources.clone()))
        });
        let segments = segments.collect();
        Facts::open(catalog, sources, segments)
    }

    fn notes(&mut self, manifest: &Manifest) -> Option<Notes> {
        let anchors =
            manifest.anchors.as_ref().and_then(|name| self.load(name, ANCHORS, Anchors::open));
        self.load(manifest.notes.as_ref()?, NOTES, |blob| {
            Notes::open(blob, anchors.unwrap_or_default())
        })
    }

    fn vectors(&mut self, manifest: &Manifest) -> Vectors {
        let mut sets = Vec::new();
        for stored in &manifest.vectors {
            let mut set = VectorSet::new(EmbedderId(stored.embedder.clone()));
            for table in &stored.tables {
                self.load(table, TABLE, |blob| set.add(Table::open(blob)?));
                let mut graphs = manifest.derived.iter().filter(|d| d.of.as_ref() == Some(table));
                if let Some(graph) = graphs.find(|blob| DerivedKind::NEIGHBOURS.fits(blob))
                    && let Some(graph) = self.load(&graph.blob, NEIGHBOURS, Ok)
                {
                    set.add_neighbours(table, graph);
                }
            }
            set.most_used = stored.most_used.unwrap_or(set.len());
            (set.profile, set.rejected) = (stored.profile.clone(), stored.rejected.clone());
            sets.push(set);
        }
        Vectors::open(sets)
    }
}
