//! A table's instant-distance graph, which finds the nearest rows without a look at all of them.

use std::sync::{Arc, OnceLock};

use instant_distance::{Builder, Heuristic, Hnsw, Point, Search};
use serde::{Deserialize, Serialize};

use super::Table;
use crate::cached::Cached;
use crate::store::{Blob, codec};

/// How many rows a search returns, for a query and for a row that is being linked.
const CANDIDATES: usize = 200;
const SEED: u64 = 1;

#[derive(Clone)]
pub(crate) struct Neighbours {
    pub blob: Blob,
    /// Decoded by the first search, so that opening a project does not wait for it.
    graph: Cached<Option<Hnsw<RowOf>>>,
}

/// Only the row's number is stored; the vector stays in its table.
#[derive(Clone, Serialize, Deserialize)]
struct RowOf {
    at: usize,
    #[serde(skip)]
    table: OnceLock<Arc<Table>>,
}

impl Point for RowOf {
    fn distance(&self, other: &Self) -> f32 {
        match (self.table.get(), other.table.get()) {
            (Some(ours), Some(theirs)) => 1.0 - ours.row(self.at).cosine(theirs.row(other.at)),
            _ => f32::MAX,
        }
    }
}

impl Neighbours {
    /// Raise this when a stored graph no longer fits, as it may not after a new instant-distance.
    pub const SCHEMA: u32 = 1;

    /// The stored form of a new graph.
    pub fn build(table: Table) -> Vec<u8> {
        let table = Arc::new(table);
        let points = (0..table.len()).map(|at| RowOf { at, table: table.clone().into() }).collect();
        // Keeping pruned links would be most of a graph's size, and of a search's time.
        let links = Some(Heuristic { extend_candidates: false, keep_pruned: false });
        let builder =
            Builder::default().seed(SEED).ef_construction(CANDIDATES).select_heuristic(links);
        codec::pack(&builder.ef_search(CANDIDATES).build_hnsw(points).0)
    }

    pub fn new(blob: Blob) -> Self {
        Self { blob, graph: Cached::default() }
    }

    /// The rows of `table` nearest to the one row of `query`; `None` if it is better scanned.
    pub fn search(&self, table: &Arc<Table>, query: &Arc<Table>) -> Option<Vec<usize>> {
        // A search would look at most of these rows anyway.
        if table.len() <= 2 * CANDIDATES {
            return None;
        }
        let graph = self.graph.get_or_init(|| {
            let graph: Hnsw<RowOf> = codec::unpack(&self.blob.bytes).ok()?;
            let bind =
                |point: &RowOf| point.at < table.len() && point.table.set(table.clone()).is_ok();
            let is_bound = graph.iter().all(|(_, point)| bind(point));
            is_bound.then_some(graph)
        });
        let (query, mut search) = (RowOf { at: 0, table: query.clone().into() }, Search::default());
        let rows = graph.as_ref()?.search(&query, &mut search).map(|item| item.point.at);
        // Equal vectors link only to one another, and a search that enters them finds no way out.
        Some(rows.collect::<Vec<_>>()).filter(|rows| rows.len() == CANDIDATES)
    }
}
