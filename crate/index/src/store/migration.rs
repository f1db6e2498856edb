//! Turns an index of format 1 into one of today's, in memory. Nothing else knows that format.
//!
//! Its segments held text and what was parsed from it in one blob. The text is copied out, and then
//! lacks its segment as after any change of schema. The old outlines say where each note belongs.
//! Notes, vectors and their graphs are copied into blobs of today's layout. The store changes only
//! with the next commit, which is atomic.

use std::collections::{BTreeMap, BTreeSet};

use dowse_types::Skipped;

use super::loader::{CATALOG, Loader, NEIGHBOURS, NOTES, SOURCES, TABLE};
use super::manifest::{DerivedBlob, DerivedKind, Manifest, VectorTables, checked_names};
use super::{Blob, Rows, Sharded, codec};
use crate::durable::{self, Anchor, SourcesWriter};
use crate::error::check;
use crate::facts::{Catalog, Content, Entry, Place, Stamp};
use crate::vectors::{Row, Table};
use crate::{Error, Key, Note, Result};

/// The blobs that the JSON of an older manifest names.
pub(super) fn blobs_of(version: u32, json: &[u8]) -> Result<Vec<String>> {
    let old = decode(version, json)?;
    let vectors = old.vectors.into_iter().flat_map(|set| set.segments);
    let vectors = vectors.flat_map(|names| [names.table].into_iter().chain(names.neighbours));
    let facts = [old.catalog].into_iter().chain(old.segments);
    checked_names(facts.chain(old.notes).chain(old.call_graph).chain(vectors))
}

/// Today's manifest for an older one. `loader` is given the new blobs that it names.
pub(super) fn upgrade(version: u32, json: &[u8], loader: &mut Loader) -> Result<Manifest> {
    let old = decode(version, json)?;
    let (mut sources, mut anchors) = (BTreeMap::new(), BTreeSet::new());
    for segment in old.segments {
        if let Some((bytes, files)) = loader.load_whole(&segment, SOURCES, sources_of) {
            if old.notes.is_some() {
                anchors.extend(files.into_iter().flat_map(anchors_of));
            }
            sources.insert(segment, loader.supply(Blob::new(bytes)));
        }
    }
    let catalog: Option<v1::Catalog> = loader.load_whole(&old.catalog, CATALOG, codec::unpack);
    let listed = catalog.as_ref().is_some_and(|catalog| catalog.listed);
    let catalog = catalog.map(|old| catalog_of(old, &sources)).unwrap_or_default();
    let notes = old.notes.and_then(|name| loader.load_whole(&name, NOTES, codec::unpack));
    let notes = BTreeMap::<Key, Note>::from_rows(notes.unwrap_or_default());
    let mut derived = Vec::new();
    let vectors = old.vectors.into_iter().map(|set| tables_of(set, &mut derived, loader));
    Ok(Manifest {
        vectors: vectors.collect::<Result<_>>()?,
        mode: old.mode,
        listed,
        catalog: supply_shards(catalog, loader)?,
        sources: sources.into_values().collect(),
        notes: supply_shards(notes, loader)?,
        anchors: supply_shards(anchors, loader)?,
        derived,
        counts: None,
        project: None,
    })
}

fn supply_shards(rows: impl Rows, loader: &mut Loader) -> Result<Vec<String>> {
    Sharded::new(rows).blobs().iter().map(|blob| Ok(loader.supply(blob.to_blob()?))).collect()
}

/// An embedder's name stays as it is. Whether the texts of a `remote:` one had prefixes depends on
/// which program sent them, and nothing that is stored tells.
fn tables_of(
    old: v1::VectorSet,
    graphs: &mut Vec<DerivedBlob>,
    loader: &mut Loader,
) -> Result<VectorTables> {
    let mut set = VectorTables { embedder: old.embedder, ..VectorTables::default() };
    for v1::VectorSegment { table, neighbours } in old.segments {
        let Some(table) = loader.load_whole(&table, TABLE, table_of) else { continue };
        let name = loader.supply(table.blob.to_blob()?);
        let wrap = |packed: &[u8]| Ok(Blob::new(Blob::join([packed])));
        if let Some(graph) = neighbours.and_then(|old| loader.load_whole(&old, NEIGHBOURS, wrap)) {
            let entry = DerivedKind::NEIGHBOURS.entry(name.clone(), loader.supply(graph));
            graphs.push(DerivedBlob { schema: v1::NEIGHBOURS_SCHEMA, ..entry });
        }
        set.tables.push(name);
        set.rows.push(table.len());
        set.dimensions = table.dimensions();
        set.most_used += table.len();
    }
    Ok(set)
}

/// Each row keeps its number, which its graph knows it by.
fn table_of(blob: &[u8]) -> Result<Table> {
    let (_sections, header, values): (usize, &[u8], &[u8]) = codec::decode(blob)?;
    let (dimensions, rows): v1::TableHeader = codec::decode(header)?;
    let size = rows.len().checked_mul(dimensions).filter(|&size| size > 0);
    check(size == Some(values.len()), "its vectors are not whole")?;
    let rows = rows.into_iter().zip(bytemuck::cast_slice(values).chunks(dimensions));
    Table::new(rows.map(|((key, scale), values)| (key, Row { scale, values })))
}

fn decode(version: u32, json: &[u8]) -> Result<v1::Manifest> {
    check(version == 1, "no release has written its format")?;
    serde_json::from_slice(json).map_err(Error::damaged)
}

/// Each file keeps its slot.
fn sources_of(segment: &[u8]) -> Result<(Vec<u8>, Vec<v1::File>)> {
    let sections: Vec<&[u8]> = codec::decode(segment)?;
    check(sections.len() >= v1::FIRST_TEXT, "a section is missing")?;
    let (_revisions, files): v1::Header = codec::unpack(sections[v1::HEADER])?;
    check(sections.len() == v1::FIRST_TEXT + files.len(), "a file's text is missing")?;
    let mut writer = SourcesWriter::default();
    for (section, (path, key, ..)) in (v1::FIRST_TEXT..).zip(&files) {
        writer.add(path, *key, None, sections[section].to_vec());
    }
    Ok((writer.finish(), files))
}

/// One for each definition. Those without a note go once the files are parsed.
fn anchors_of(
    (_, file, _, _, (_, _, chunks, _), digests): v1::File,
) -> impl Iterator<Item = Anchor> {
    chunks.into_iter().zip(digests).filter_map(move |(chunk, (_card, content, _))| {
        let ((_, [name, _], _, _, line, _), _, (.., part, _)) = chunk;
        let is_first_part = part.is_none_or(|(number, ..)| number == 1);
        is_first_part.then_some(Anchor { file, line, name, content })
    })
}

/// `sources` has the new name of each segment that could be read.
fn catalog_of(old: v1::Catalog, sources: &BTreeMap<String, String>) -> Catalog {
    let files = old.files.into_iter().map(|(path, (stamp, content))| {
        let (size, modified, forced, intake_revision) = stamp;
        let content = match content {
            v1::Content::Indexed { segment, slot } => {
                let sources = sources.get(&segment).cloned().unwrap_or(segment);
                Content::Indexed(Place { sources, slot })
            }
            v1::Content::Skipped(old) => Content::Skipped(skipped_of(old)),
        };
        (path, Entry { stamp: Stamp { size, modified, forced, intake_revision }, content })
    });
    Catalog {
        files: files.collect(),
        unread: old.unread.into_iter().map(skipped_of).collect(),
        pending: old.pending.into_iter().collect(),
    }
}

fn skipped_of(v1::Skipped { path, folder, cause, reason }: v1::Skipped) -> Skipped {
    let cause = v1::SKIP_CAUSES.get(cause as usize).copied().unwrap_or_default();
    Skipped { path, folder, cause: durable::catalog::skip_cause(cause), reason }
}

/// The types of format 1. In postcard a tuple equals a struct, and a number a plain enum, so what is
/// only stepped over is written as those.
mod v1 {
    use serde::Deserialize;

    use crate::Key;

    pub const HEADER: usize = 0;
    pub const FIRST_TEXT: usize = 4;
    pub const NEIGHBOURS_SCHEMA: u32 = 1;
    pub const SKIP_CAUSES: [&str; 9] = [
        "ignored",
        "binary",
        "minified",
        "generated",
        "lock_file",
        "secret",
        "too_large",
        "unreadable",
        "link",
    ];

    #[derive(Deserialize)]
    pub struct Manifest {
        pub mode: String,
        pub catalog: String,
        pub segments: Vec<String>,
        pub notes: Option<String>,
        pub vectors: Vec<VectorSet>,
        pub call_graph: Option<String>,
    }

    #[derive(Deserialize)]
    pub struct VectorSet {
        pub embedder: String,
        pub segments: Vec<VectorSegment>,
    }

    #[derive(Deserialize)]
    pub struct VectorSegment {
        pub table: String,
        pub neighbours: Option<String>,
    }

    #[derive(Deserialize)]
    pub struct Catalog {
        pub listed: bool,
        pub files: Vec<(String, (Stamp, Content))>,
        pub unread: Vec<Skipped>,
        pub pending: Vec<String>,
    }

    /// Size, time, whether the file is forced, and the revision of intake.
    pub type Stamp = (u64, u64, bool, u32);

    #[derive(Deserialize)]
    pub enum Content {
        Indexed { segment: String, slot: usize },
        Skipped(Skipped),
    }

    #[derive(Deserialize)]
    pub struct Skipped {
        pub path: String,
        pub folder: bool,
        pub cause: u32,
        pub reason: String,
    }

    /// The dimensions, and each row's hash and scale.
    pub type TableHeader = (usize, Vec<(Key, f32)>);
    pub type Header = ([u32; 3], Vec<File>);
    /// Path, the hash of its bytes, the text's bytes and lines, its outline, and a digest a chunk.
    pub type File = (String, Key, u32, u32, Outline, Vec<(Key, Key, [u32; 3])>);
    /// Language, comment marks, chunks, and why it is plain text.
    type Outline = (String, [String; 2], Vec<Chunk>, Option<String>);
    type Chunk = (Declaration, Description, Structure);
    /// Kind, name and qualified name, visibility, lines, the name's line, the declaration's lines.
    type Declaration = (u32, [String; 2], u32, Lines, u32, Lines);
    /// Signature, doc and card.
    type Description = [String; 3];
    /// Body, cuts, parent, part and addresses.
    type Structure = (Option<Lines>, Vec<u32>, Option<u32>, Option<Part>, Option<[u64; 2]>);
    type Part = (u32, u32, Lines);
    type Lines = [u32; 2];
}
