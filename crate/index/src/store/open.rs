//! Reads a stored index, leaving out whatever is damaged or of another schema.

use std::collections::BTreeMap;
use std::sync::Arc;

use dowse_types::EmbedderId;

use super::manifest::{DerivedKind, MAGIC, Manifest, unseal};
use super::{Blob, FORMAT_VERSION, Stored, migration};
use crate::derived::Derived;
use crate::durable::{self, Sources};
use crate::error::check;
use crate::facts::{Facts, Segment};
use crate::notes::{Anchors, Notes};
use crate::vectors::{Table, VectorSet, Vectors};
use crate::{Error, Index, Result};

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

impl Index {
    /// The blobs that a manifest names. [`Self::open`] asks for no others.
    pub fn blobs_of(manifest: &[u8]) -> Result<Vec<String>> {
        match unseal(MAGIC, manifest)? {
            (FORMAT_VERSION, json) => Manifest::from_json(json)?.into_blobs(),
            (older, json) => migration::blobs_of(older, json),
        }
    }

    /// Fails only if the manifest is damaged or newer. A blob that is missing or damaged makes its
    /// work pending again, and is reported in [`IndexStatus::damage`](crate::IndexStatus::damage).
    ///
    /// Parse the files that are [`unparsed`](Self::unparsed) before any query.
    pub fn open(manifest: &[u8], mut read: impl FnMut(&str) -> Option<Vec<u8>>) -> Result<Self> {
        let (loader, manifest) = Loader::new(manifest, &mut read)?;
        Ok(loader.index(&manifest))
    }
}

pub(super) struct Loader<'a> {
    read: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
    /// What a migration has made, and the store has yet to get.
    supplied: BTreeMap<String, Blob>,
    stored: Stored,
}

impl<'a> Loader<'a> {
    pub fn new(
        manifest: &[u8],
        read: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<(Self, Manifest)> {
        let unsound = Index::blobs_of(manifest)?.into_iter().collect();
        let stored = Stored { manifest: manifest.to_owned(), unsound, ..Stored::default() };
        let mut loader = Self { read, supplied: BTreeMap::new(), stored };
        let manifest = match unseal(MAGIC, manifest)? {
            (FORMAT_VERSION, json) => Manifest::from_json(json)?,
            (older, json) => migration::upgrade(older, json, &mut loader)?,
        };
        Ok((loader, manifest))
    }

    pub fn index(mut self, manifest: &Manifest) -> Index {
        let facts = self.facts(manifest);
        let notes = self.notes(manifest);
        let call_graph = manifest.derived.iter().find(|blob| DerivedKind::CALL_GRAPH.fits(blob));
        let derived =
            call_graph.and_then(|graph| self.load(&graph.blob, CALL_GRAPH, Derived::open));
        Index {
            mode: manifest.mode.parse().unwrap_or_default(),
            facts,
            notes: notes.unwrap_or_default(),
            vectors: self.vectors(manifest),
            derived: derived.unwrap_or_default(),
            stored: self.stored,
        }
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
        let blob = self.supplied.get(name).cloned().or_else(|| (self.read)(name).map(Blob::new));
        let loaded = blob.ok_or_else(|| Error::damaged("it is missing")).and_then(|blob| {
            check(blob.name == name, "its checksum is wrong")?;
            decode(blob)
        });
        match &loaded {
            Ok(_) if self.supplied.contains_key(name) => {}
            Ok(_) => self.stored.sound.extend(self.stored.unsound.take(name)),
            Err(error) => {
                let cause = match error {
                    Error::Damaged(cause) => cause.clone(),
                    other => other.to_string(),
                };
                let message = format!("{what} was left out, because {cause}. {remedy}");
                if !self.stored.damage.contains(&message) {
                    self.stored.damage.push(message);
                }
            }
        }
        loaded.ok()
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
            sets.push(set);
        }
        Vectors::open(sets)
    }
}
