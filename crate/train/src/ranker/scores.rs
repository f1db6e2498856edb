//! How well lists answer their labels.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::Result;
use dowse_context::{ContextRequest, pack};
use dowse_index::ChunkId;
use dowse_search::Searcher;
use dowse_search::rank::{Relevance, Weights};
use dowse_types::ChunkMode;

use super::case::Case;
use super::labels::{Form, Target};

use super::project::Project;

pub const TOP: usize = 10;
const MODES: [ChunkMode; 2] = [ChunkMode::Signature, ChunkMode::Full];

/// The values of each measure, one for each query that it applies to.
#[derive(Default)]
pub struct Scores(BTreeMap<String, Vec<f32>>);

impl Scores {
    pub fn add(&mut self, case: &Case, weights: &Weights) {
        let (mut list, relevance) = case.candidates.judge(case.index, weights, TOP);
        list.retain(|_| relevance != Relevance::Nothing);
        self.add_list(case, &list.iter().map(|placed| placed.candidate.chunk).collect::<Vec<_>>());
        if matches!(case.label.form, Form::Question | Form::Nonsense) {
            let kind = if case.label.has_answer() { "with an answer" } else { "without one" };
            let kind = format!("{:?} {kind}", case.label.form);
            self.push(format!("{kind}: weak"), (relevance == Relevance::Weak).into());
            self.push(format!("{kind}: nothing"), (relevance == Relevance::Nothing).into());
        }
    }

    pub fn add_list(&mut self, case: &Case, list: &[ChunkId]) {
        let (form, targets) = (case.label.form, &case.label.targets);
        let rank = |target: &Target| {
            Some(1 + list.iter().position(|&id| target.takes(case.index.chunk(id)))?)
        };
        let ranks: BTreeSet<usize> = targets.iter().filter_map(rank).collect();
        let first = ranks.first().map_or(f32::INFINITY, |&rank| rank as f32);
        if form == Form::Report {
            let path = list.first().map(|&id| case.index.chunk(id).file.path());
            let is_first = targets.iter().any(|target| path == Some(&target.path));
            self.push("Report: the file is first".into(), is_first.into());
        }
        match form {
            _ if targets.is_empty() => {}
            Form::Topic => self.push("Topic: NDCG@10".into(), ndcg(&ranks, targets.len())),
            _ => {
                self.push(format!("{form:?}: MRR@10"), first.recip());
                self.push(format!("{form:?}: in five"), (first <= 5.0).into());
            }
        }
    }

    /// How many functions a context of the default size holds, in each mode.
    pub fn add_contexts(&mut self, project: &Project) -> Result<()> {
        for ((label, vector), mode) in
            project.labels.iter().flat_map(|label| MODES.map(|mode| (label, mode)))
        {
            let request = ContextRequest {
                query: label.query.clone(),
                mode: Some(mode),
                ..Default::default()
            };
            let blocks = pack(Searcher::new(&project.index), &request, vector.as_ref())?.blocks;
            let functions = blocks.iter().filter(|block| block.kind.is_callable()).count();
            self.push(format!("Functions, in {mode} mode"), functions as f32);
        }
        Ok(())
    }

    fn push(&mut self, measure: String, value: f32) {
        self.0.entry(measure).or_default().push(value);
    }
}

fn ndcg(ranks: &BTreeSet<usize>, targets: usize) -> f32 {
    let gain = |rank: usize| (rank as f32 + 1.0).log2().recip();
    ranks.iter().copied().map(gain).sum::<f32>() / (1..=targets.min(TOP)).map(gain).sum::<f32>()
}

impl fmt::Display for Scores {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(measure, values)| {
            let mean = values.iter().sum::<f32>() / values.len() as f32;
            writeln!(formatter, "  {measure:<36}{mean:.3} of {}", values.len())
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ndcg_is_one_for_the_best_order_and_falls_with_rank() {
        assert_eq!(super::ndcg(&[1, 2].into(), 2), 1.0);
        assert_eq!(super::ndcg(&[3].into(), 1), 0.5);
    }
}
