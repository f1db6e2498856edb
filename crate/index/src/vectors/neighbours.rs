//! A table's instant-distance graph, which finds the nearest rows without comparing all of them.

use std::sync::Arc;

use dowse_types::Vector;
use instant_distance::{Builder, Heuristic, Hnsw, Point, Search};
use serde::{Deserialize, Serialize};

use super::table::Matrix;
use crate::cached::Cached;
use crate::store::{Blob, BlobReader, codec};

/// How many rows a search returns, for a query and for a row that is being linked.
const CANDIDATES: usize = 200;
const SEED: u64 = 1;

#[derive(Clone)]
pub(crate) struct Neighbours {
    pub blob: Arc<BlobReader>,
    /// Decoded by the first search, so that opening a project does not wait for it.
    graph: Cached<Option<Hnsw<RowOf>>>,
}

/// Only the row's number is stored; the vector stays in its table.
#[derive(Clone, Serialize, Deserialize)]
struct RowOf {
    at: usize,
    /// A stored point has none, so that a graph keeps no table in memory. The query brings it.
    #[serde(skip)]
    space: Option<Arc<Space>>,
}

struct Space {
    rows: Arc<Matrix>,
    /// Stands in for the row of the point that has this space.
    query: Option<Vector>,
}

impl Point for RowOf {
    fn distance(&self, other: &Self) -> f32 {
        let Some(Space { rows, query }) = self.space.as_deref() else { return f32::MAX };
        let ours = query.as_ref().map_or_else(|| rows.row(self.at), Into::into);
        1.0 - ours.cosine(rows.row(other.at))
    }
}

impl Neighbours {
    /// Raise this when a stored graph no longer fits, as it may not after a new instant-distance.
    pub const SCHEMA: u32 = 1;

    /// The stored form of a new graph.
    pub fn build(rows: Matrix) -> Vec<u8> {
        let space = Arc::new(Space { rows: rows.into(), query: None });
        let points = (0..space.rows.len()).map(|at| RowOf { at, space: Some(space.clone()) });
        // Keeping pruned links would be most of a graph's size, and of a search's time.
        let links = Some(Heuristic { extend_candidates: false, keep_pruned: false });
        let builder =
            Builder::default().seed(SEED).ef_construction(CANDIDATES).select_heuristic(links);
        let (graph, _) = builder.ef_search(CANDIDATES).build_hnsw(points.collect());
        Blob::join([&codec::pack(&graph)[..]])
    }

    pub fn new(blob: Arc<BlobReader>) -> Self {
        Self { blob, graph: Cached::default() }
    }

    /// Those of its table's `rows` that are nearest to `query`; `None` if they are better scanned.
    pub fn search(&self, rows: &Arc<Matrix>, query: &Vector) -> Option<Vec<usize>> {
        // A search would look at most of these rows anyway.
        if rows.len() <= 2 * CANDIDATES {
            return None;
        }
        let graph = self.graph.get_or_init(|| {
            let graph: Hnsw<RowOf> = self.blob.unpack(0).ok()?;
            let fits = graph.iter().all(|(_, point)| point.at < rows.len());
            fits.then_some(graph)
        });
        let space = Some(Arc::new(Space { rows: rows.clone(), query: Some(query.clone()) }));
        let (query, mut search) = (RowOf { at: 0, space }, Search::default());
        let rows = graph.as_ref()?.search(&query, &mut search).map(|item| item.point.at);
        // Equal vectors link only to one another, and a search that enters them finds no way out.
        Some(rows.collect::<Vec<_>>()).filter(|rows| rows.len() == CANDIDATES)
    }
}
