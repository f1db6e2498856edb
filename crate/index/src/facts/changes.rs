//! Which symbols differ between two versions of a file.

use std::collections::BTreeMap;

use dowse_types::{Chunk, ChunkKind};
use serde::Serialize;

use super::segment::{FileRecord, Segment};
use crate::Key;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SymbolChange {
    pub change: ChangeKind,
    pub path: String,
    /// The line of its name; for a removed symbol, where that was.
    pub line: u32,
    pub qualified_name: String,
    /// `file` if the file changed in none of its definitions.
    pub kind: ChunkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
}

pub(super) type Version<'a> = (&'a Segment, &'a FileRecord);

pub(super) fn between(old: Option<Version>, new: Option<Version>) -> Vec<SymbolChange> {
    let key = |(segment, file): Version| segment.source_record(file).key;
    let ((segment, file), file_change) = match (old, new) {
        (Some(old), Some(new)) if key(old) != key(new) => (new, ChangeKind::Changed),
        (None, Some(new)) => (new, ChangeKind::Added),
        (Some(old), None) => (old, ChangeKind::Removed),
        _ => return Vec::new(),
    };
    let change = |change, chunk: &Chunk| SymbolChange {
        change,
        path: segment.source_record(file).path.clone(),
        line: chunk.name_line,
        qualified_name: chunk.qualified_name.clone(),
        kind: chunk.kind,
    };
    let mut before = symbols(old);
    let mut changes = Vec::new();
    for (name, (chunk, keys)) in symbols(new) {
        match before.remove(name) {
            None => changes.push(change(ChangeKind::Added, chunk)),
            Some((_, old)) if old != keys => changes.push(change(ChangeKind::Changed, chunk)),
            Some(_) => {}
        }
    }
    changes.extend(before.values().map(|(chunk, _)| change(ChangeKind::Removed, chunk)));
    if changes.is_empty() {
        changes.push(change(file_change, &segment.outline(file).chunks[0]));
    }
    changes
}

/// Overloads and the parts of a split definition are one symbol.
fn symbols(file: Option<Version<'_>>) -> BTreeMap<&str, (&Chunk, Vec<Key>)> {
    let mut symbols = BTreeMap::new();
    let chunks = file.into_iter().flat_map(|(segment, file)| {
        segment.outline(file).chunks.iter().zip(segment.digests_of(file))
    });
    for (chunk, digest) in chunks.filter(|(chunk, _)| chunk.kind.is_definition()) {
        let symbol = symbols.entry(chunk.qualified_name.as_str()).or_insert((chunk, Vec::new()));
        symbol.1.push(digest.content);
    }
    symbols
}
