//! A labelled query with its candidates.

use dowse_index::{ChunkId, Snapshot};
use dowse_search::Using;
use dowse_search::rank::{Candidates, Request, Stage};

use super::labels::Label;
use super::project::Project;

pub struct Case<'a> {
    pub repo: &'a str,
    pub index: &'a Snapshot,
    pub label: &'a Label,
    pub candidates: Candidates,
}

impl<'a> Case<'a> {
    /// In a project that is not embedded, `Hybrid` has the candidates and signals of `Instant`.
    pub fn all(project: &'a Project, stage: Stage) -> impl Iterator<Item = Self> {
        let Project { repo, index, labels } = project;
        let using = match stage {
            Stage::Keyword => Using::Keyword,
            Stage::Instant => Using::Instant,
            Stage::Vector => Using::Vector,
            Stage::Hybrid => Using::Hybrid,
        };
        let possible =
            labels.iter().filter(move |(_, vector)| stage != Stage::Vector || vector.is_some());
        possible.map(move |(label, vector)| {
            let request = Request {
                text: &label.query,
                vector: vector.as_ref(),
                using,
                top: 10,
                filter: None,
            };
            Self { repo, index, label, candidates: Candidates::new(index, &request) }
        })
    }

    pub fn is_answer(&self, chunk: ChunkId) -> bool {
        self.label.targets.iter().any(|target| target.takes(self.index.chunk(chunk)))
    }
}
