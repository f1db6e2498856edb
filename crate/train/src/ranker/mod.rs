//! Fits and scores the ranker.

mod cards;
mod case;
mod fit;
mod generated;
mod labels;
mod learn;
mod project;
mod scores;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use dowse_index::{ChunkId, TextKind};
use dowse_search::rank::{Stage, WEIGHTS_PATH, Weights};
use dowse_types::{ChunkMode, Vector};

pub use cards::score_cards;
use case::Case;
use project::{Loader, Project};
use scores::{Scores, TOP};

/// Writes the weights, and prints how those fitted without a project score on it.
pub fn fit(work: &Path, folds: usize) -> Result<()> {
    let (loader, mut projects) = (Loader::new(work)?, Vec::new());
    for labelled in labels::read(&crate::training("questions"))? {
        eprintln!("Indexing {}", labelled.repo);
        projects.extend(loader.to_fit(labelled)?);
    }
    let repos: BTreeSet<&str> = projects.iter().map(|project| &*project.repo).collect();
    let fold_of: BTreeMap<&str, usize> = repos.into_iter().zip((0..folds).cycle()).collect();

    let mut all = BTreeMap::new();
    for stage in Stage::ALL {
        let cases: Vec<Case> =
            projects.iter().flat_map(|project| Case::all(project, stage)).collect();
        all.insert(stage, fit::weights(stage, &Vec::from_iter(&cases)));
        let mut scores = Scores::default();
        for fold in 0..folds {
            let (left_out, rest): (Vec<_>, Vec<_>) =
                cases.iter().partition(|case| fold_of[case.repo] == fold);
            let weights = fit::weights(stage, &rest);
            let of_stage = left_out.into_iter().filter(|case| case.candidates.stage == stage);
            of_stage.for_each(|case| scores.add(case, &weights));
        }
        println!("{stage:?}\n{scores}");
    }
    // One line for each signal of a network.
    let json = serde_json::to_string(&all)?.replace("],\"", "],\n\"").replace("},\"", "},\n\"");
    Ok(std::fs::write(WEIGHTS_PATH, json + "\n")?)
}

/// Prints how the present weights score on the labels in `folder`.
pub fn score(work: &Path, folder: &Path, mode: ChunkMode) -> Result<()> {
    let loader = Loader::new(work)?;
    let mut all = BTreeMap::<String, Scores>::new();
    for labelled in labels::read(folder)? {
        let project = loader.to_score(labelled, mode)?;
        for stage in Stage::ALL {
            let scores = all.entry(format!("{stage:?}")).or_default();
            Case::all(&project, stage).for_each(|case| scores.add(&case, Weights::of(stage)));
        }
        all.entry("Context".into()).or_default().add_contexts(&project)?;
        let cases = Case::all(&project, Stage::Keyword).zip(&project.labels);
        for (case, (_, vector)) in cases.filter(|_| mode == ChunkMode::Full) {
            let list = vector.iter().flat_map(|vector| nearest_bodies(&project, vector));
            all.entry("Bodies alone".into()).or_default().add_list(&case, &Vec::from_iter(list));
        }
    }
    all.iter().for_each(|(name, scores)| println!("{name}\n{scores}"));
    Ok(())
}

fn nearest_bodies(Project { index, .. }: &Project, query: &Vector) -> Vec<ChunkId> {
    let cosine = |id| Some((index.cosine(query, id, TextKind::Body)?, id));
    let mut all: Vec<(f32, ChunkId)> =
        index.chunks().filter_map(|chunk| cosine(chunk.id)).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all.into_iter().take(TOP).map(|(_, id)| id).collect()
}
