//! Scores the ranking on labelled queries, and again without each of its signals.
//! `docs/ranking.md` describes the input.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use dowse_embed::Embedder;
use dowse_index::{ChunkView, Index};
use dowse_search::rank::{self, Request, Signal};
use dowse_search::{ContextRequest, Searcher, Using};
use dowse_types::{ChunkMode, Lines, Vector};
use serde::Deserialize;

const TOP: usize = 10;

#[derive(Parser)]
struct Args {
    /// A folder with one folder a project
    corpus: PathBuf,
    /// JSON Lines, each with `project`, `query` and `targets`
    queries: PathBuf,
    #[arg(long, default_value = "signature")]
    mode: String,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Query {
    project: String,
    query: String,
    targets: Vec<Target>,
}

/// A file, or with the other fields a part of it.
#[derive(Deserialize)]
struct Target {
    path: String,
    start_line: Option<u32>,
    end_line: Option<u32>,
    name: Option<String>,
}

struct Project {
    index: Index,
    queries: Vec<(Query, Vector)>,
}

fn main() -> Result<()> {
    let projects = load(&Args::parse())?;
    println!("{:<20}{:>9}{:>9}{:>18}", "", "NDCG@10", "MRR@10", "NDCG@10, keywords");
    for off in [None].into_iter().chain(Signal::ALL.map(Some)) {
        let label = off.map_or("all signals".to_owned(), |signal| format!("without {signal:?}"));
        let score = |using, metric| {
            mean(projects.iter().map(|project| project.score(using, off.as_slice(), metric)))
        };
        let (hybrid, first) = (score(Using::Hybrid, ndcg), score(Using::Hybrid, reciprocal_rank));
        println!("{label:<20}{hybrid:>9.3}{first:>9.3}{:>18.3}", score(Using::Keyword, ndcg));
    }
    for mode in [ChunkMode::Signature, ChunkMode::Full] {
        let counts = projects.iter().map(|project| project.functions_in_context(mode));
        let counts: Vec<f32> = counts.collect::<Result<_>>()?;
        println!("Functions in a context, {mode} mode: {:.1}", mean(counts));
    }
    Ok(())
}

fn load(args: &Args) -> Result<Vec<Project>> {
    let text = std::fs::read_to_string(&args.queries)
        .with_context(|| format!("cannot read {}", args.queries.display()))?;
    let mut by_project = BTreeMap::<String, Vec<Query>>::new();
    for query in serde_json::Deserializer::from_str(&text).into_iter::<Query>() {
        let query = query.with_context(|| format!("in {}", args.queries.display()))?;
        by_project.entry(query.project.clone()).or_default().push(query);
    }
    let files = dowse_model::Source::from_env()?.fetch(|_| {})?;
    let embedder = Embedder::load(files.model.bytes, files.tokenizer.bytes)?;
    let project = |(name, queries): (String, Vec<Query>)| {
        let texts: Vec<String> = queries.iter().map(|query| query.query.clone()).collect();
        let queries = queries.into_iter().zip(embedder.embed(&texts)?).collect();
        Ok(Project { index: index(&args.corpus.join(name), &args.mode)?, queries })
    };
    by_project.into_iter().map(project).collect()
}

/// Has the command index a folder, so that its store spares a second run the work.
fn index(folder: &Path, mode: &str) -> Result<Index> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("project.dowse");
    let mut export = Command::new(env!("CARGO_BIN_EXE_dowse"));
    let export =
        export.arg("-C").arg(folder).args(["export", "--mode", mode]).arg(&file).output()?;
    ensure!(export.status.success(), "{}", String::from_utf8_lossy(&export.stderr));
    let mut index = Index::import(&std::fs::read(file)?)?.index;
    index.run_jobs()?;
    Ok(index)
}

impl Project {
    /// `metric` takes the ranks at which targets were found, and how many targets there are.
    fn score(&self, using: Using, off: &[Signal], metric: fn(&[usize], usize) -> f32) -> f32 {
        mean(self.queries.iter().map(|(Query { query, targets, .. }, vector)| {
            let request =
                Request { text: query, vector: Some(vector), using, top: TOP, filter: None };
            let hits = rank::rank_without(&self.index, &request, off).hits;
            let rank = |target: &Target| {
                Some(1 + hits.iter().position(|hit| target.takes(self.index.chunk(hit.chunk)))?)
            };
            let ranks: BTreeSet<usize> = targets.iter().filter_map(rank).collect();
            metric(&Vec::from_iter(ranks), targets.len())
        }))
    }

    fn functions_in_context(&self, mode: ChunkMode) -> Result<f32> {
        let counts = self.queries.iter().map(|(Query { query, .. }, vector)| {
            let request =
                ContextRequest { query: query.clone(), mode: Some(mode), ..Default::default() };
            let blocks = Searcher::new(&self.index).context(&request, Some(vector))?.blocks;
            Ok(blocks.iter().filter(|block| block.kind.is_callable()).count() as f32)
        });
        Ok(mean(counts.collect::<Result<Vec<_>>>()?))
    }
}

impl Target {
    fn takes(&self, chunk: ChunkView) -> bool {
        let lines = Lines::new(self.start_line.unwrap_or(1), self.end_line.unwrap_or(u32::MAX));
        chunk.file.path() == self.path
            && chunk.lines.overlaps(lines)
            && self.name.as_ref().is_none_or(|name| *name == chunk.name)
    }
}

fn ndcg(ranks: &[usize], targets: usize) -> f32 {
    let gain = |rank: usize| (rank as f32 + 1.0).log2().recip();
    ranks.iter().copied().map(gain).sum::<f32>() / (1..=targets.min(TOP)).map(gain).sum::<f32>()
}

fn reciprocal_rank(ranks: &[usize], _targets: usize) -> f32 {
    ranks.first().map_or(0.0, |&rank| (rank as f32).recip())
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0), |(sum, count), one| (sum + one, count + 1));
    sum / count.max(1) as f32
}
