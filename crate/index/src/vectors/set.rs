//! All vectors of one embedder.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use dowse_types::EmbedderId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::table::{Matrix, Row};
use super::{EmbedderProfile, Neighbours, Table};
use crate::store::BlobReader;
use crate::{Error, Key, Result};

/// A table of this many rows is sealed: it is not merged with the vectors of later edits.
const SEALED_ROWS: usize = 8_192;
/// A graph is searched in much the same time whatever its size, so a few large ones are best.
const LARGEST_TABLE_BYTES: usize = 16 << 20;
/// Below this, a search of a graph would look at every row anyway.
const GRAPH_ROWS: usize = 256;
/// More unsealed tables than this are merged, even if that costs them their graphs.
const MAX_UNSEALED: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct VectorSet {
    pub embedder: EmbedderId,
    pub profile: Option<EmbedderProfile>,
    /// Texts that the embedder refused.
    pub rejected: BTreeSet<Key>,
    /// The most vectors that were in use at once, since unused ones were last dropped.
    pub most_used: usize,
    pub(super) segments: Vec<VectorSegment>,
    /// Each text's segment and row, once a lookup needs them.
    places: OnceLock<FxHashMap<Key, (u32, u32)>>,
}

#[derive(Clone)]
pub(super) struct VectorSegment {
    pub table: Arc<Table>,
    pub neighbours: Option<Neighbours>,
}

impl VectorSet {
    pub fn new(embedder: EmbedderId) -> Self {
        Self { embedder, ..Self::default() }
    }

    pub fn dimensions(&self) -> Option<usize> {
        self.segments.first().map(|segment| segment.table.dimensions())
    }

    pub fn len(&self) -> usize {
        self.segments.iter().fold(0, |rows, segment| rows.saturating_add(segment.table.len()))
    }

    pub fn contains(&self, key: Key) -> bool {
        self.places().contains_key(&key)
    }

    pub fn with_row<T>(&self, key: Key, take: impl FnOnce(Row) -> T) -> Option<T> {
        let &(segment, row) = self.places().get(&key)?;
        self.segments[segment as usize].table.with_row(row as usize, take)
    }

    pub fn add(&mut self, table: Table) -> Result<()> {
        if let Some(expected) = self.dimensions().filter(|&ours| ours != table.dimensions()) {
            let found = table.dimensions();
            let cause = format!("it has {found} dimensions, and the index's vectors {expected}");
            return Err(Error::BadVectors(cause));
        }
        if let Some(places) = self.places.get_mut() {
            places.extend(places_in(self.segments.len(), &table));
        }
        self.segments.push(VectorSegment { table: Arc::new(table), neighbours: None });
        Ok(())
    }

    /// Does nothing if the table has been merged meanwhile.
    pub fn add_neighbours(&mut self, table: &str, blob: Arc<BlobReader>) {
        if let Some(segment) = self.segments.iter_mut().find(|s| s.table.blob.name == table) {
            segment.neighbours = Some(Neighbours::new(blob));
        }
    }

    pub fn tables_wanting_neighbours(&self) -> impl Iterator<Item = &Table> {
        let wanting = |s: &&VectorSegment| s.neighbours.is_none() && s.table.len() >= GRAPH_ROWS;
        self.segments.iter().filter(wanting).map(|segment| &*segment.table)
    }

    pub fn has_small_tables(&self, settled: bool) -> bool {
        self.has_loose_tables(settled) || (settled && self.has_many_unsealed_tables())
    }

    /// While vectors still arrive, waits for enough to seal a table. Once all have, joins those.
    pub fn merge_small_tables(&mut self, settled: bool) {
        let size = self.merged_rows(settled);
        if self.has_loose_tables(settled) {
            self.rewrite(size, |segment| segment.is_loose(size), |_| true);
        }
        if settled && self.has_many_unsealed_tables() {
            self.rewrite(size, VectorSegment::is_unsealed, |_| true);
        }
    }

    /// Only growth counts. A project that shrinks may be a folder that is away for a moment, or
    /// another branch.
    pub fn has_outgrown_its_use(&self) -> bool {
        self.len().saturating_mul(2) > self.most_used.saturating_mul(3)
    }

    pub fn drop_unused(&mut self, live: &FxHashSet<Key>) {
        let used = live.iter().filter(|&&key| self.contains(key)).count();
        self.most_used = self.most_used.max(used);
        if self.has_outgrown_its_use() {
            self.retain(|key| live.contains(&key));
            self.most_used = used;
        }
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        let has_unwanted = |s: &VectorSegment| s.table.keys().any(|key| !keep(key));
        self.rewrite(self.largest_rows(), has_unwanted, &keep);
        self.rejected.retain(|&key| keep(key));
    }

    /// Each table, with its graph.
    pub fn tables(&self) -> impl Iterator<Item = (&Table, Option<&Arc<BlobReader>>)> {
        self.segments.iter().map(|VectorSegment { table, neighbours }| {
            (&**table, neighbours.as_ref().map(|graph| &graph.blob))
        })
    }

    fn places(&self) -> &FxHashMap<Key, (u32, u32)> {
        self.places.get_or_init(|| {
            let mut places = FxHashMap::default();
            places.reserve(self.segments.iter().map(|segment| segment.table.keys().len()).sum());
            for (at, segment) in self.segments.iter().enumerate() {
                places.extend(places_in(at, &segment.table));
            }
            places
        })
    }

    fn has_loose_tables(&self, settled: bool) -> bool {
        let size = self.merged_rows(settled);
        let loose = self.segments.iter().filter(|segment| segment.is_loose(size));
        let (count, rows) = loose.fold((0, 0), |(n, rows), s| (n + 1, rows + s.table.len()));
        count > 1 && (settled || rows >= SEALED_ROWS)
    }

    fn has_many_unsealed_tables(&self) -> bool {
        self.segments.iter().filter(|segment| segment.is_unsealed()).count() > MAX_UNSEALED
    }

    fn merged_rows(&self, settled: bool) -> usize {
        if settled { self.largest_rows() } else { SEALED_ROWS }
    }

    fn largest_rows(&self) -> usize {
        (LARGEST_TABLE_BYTES / self.dimensions().unwrap_or(1)).max(SEALED_ROWS)
    }

    /// Makes tables of up to `size` rows from what `keep` takes of the chosen ones.
    fn rewrite(
        &mut self,
        size: usize,
        choose: impl Fn(&VectorSegment) -> bool,
        keep: impl Fn(Key) -> bool,
    ) {
        let old: Vec<_> = self.segments.extract_if(.., |segment| choose(segment)).collect();
        if !old.is_empty() {
            self.places.take();
        }
        let old: Vec<_> = old.iter().map(|segment| segment.table.matrix()).collect();
        let rows: Vec<_> = old.iter().flat_map(Matrix::rows).filter(|row| keep(row.0)).collect();
        for rows in rows.chunks(size) {
            let table = Table::new(rows.iter().copied());
            table.and_then(|table| self.add(table)).expect("these rows were in sound tables");
        }
    }
}

fn places_in(segment: usize, table: &Table) -> impl Iterator<Item = (Key, (u32, u32))> {
    table.keys().zip(0..).map(move |(key, row)| (key, (segment as u32, row)))
}

impl VectorSegment {
    fn is_unsealed(&self) -> bool {
        self.table.len() < SEALED_ROWS
    }

    /// Whether it can join a table of `size` rows without losing a graph.
    fn is_loose(&self, size: usize) -> bool {
        self.table.len() <= SEALED_ROWS && self.table.len() < size && self.neighbours.is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sealed_tables_are_joined_once_when_all_vectors_have_come() {
        let (mut set, values) = (VectorSet::default(), [1; 1024]);
        let mut sizes_after = |rows: usize, settled| {
            let keys = (set.len()..).take(rows).map(|at| Key::of(at.to_string()));
            let row = Row { scale: 0.5, values: &values };
            set.add(Table::new(keys.map(|key| (key, row))).unwrap()).unwrap();
            set.merge_small_tables(settled);
            set.segments.iter().map(|segment| segment.table.len()).collect::<Vec<_>>()
        };
        assert_eq!(sizes_after(8_000, false), [8_000]);
        assert_eq!(sizes_after(8_384, false), [8_000, 8_384]);
        assert_eq!(sizes_after(8_000, false), [8_384, 8_192, 7_808]);
        assert_eq!(sizes_after(400, true), [8_384, 16_384, 16]);
        assert_eq!(sizes_after(1, true), [8_384, 16_384, 17]);
    }
}
