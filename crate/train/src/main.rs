//! Trains the word table, and fits and scores the ranker. `docs/ranking.md` gives the methods.

mod docs;
mod history;
mod ranker;
mod repository;
mod words;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use dowse_types::ChunkMode;

#[derive(Parser)]
#[command(bin_name = "cargo xtask train")]
struct Args {
    #[command(subcommand)]
    task: Task,
    /// Where clones, pairs and indexes are kept for the next run [default: dowse-train in your cache]
    #[arg(long, global = true)]
    work: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Train the word table on training/sources.txt and training/paraphrases
    Words,
    /// Fit the ranker's weights on training/questions, and cross-validate them by project
    Ranker {
        /// Into how many groups the projects are parted; 0 skips the cross-validation
        #[arg(long, default_value_t = 3)]
        folds: usize,
    },
    /// Score the ranker as it is on other labels
    Score {
        /// A folder of files like those in training/questions
        labels: PathBuf,
        #[arg(long, default_value_t)]
        mode: ChunkMode,
    },
    /// Score the ranker after each tenth of the cards is embedded
    Cards {
        /// A folder of files like those in training/questions
        labels: PathBuf,
    },
}

fn main() -> Result<()> {
    let Args { task, work } = Args::parse();
    // Inside this repository, its own ignore rules would hide the checkouts.
    let work = work.or_else(|| Some(dirs::cache_dir()?.join("dowse-train")));
    let work = std::path::absolute(work.context("there is no cache folder: give --work")?)?;
    match task {
        Task::Words => words::train(&work),
        Task::Ranker { folds } => ranker::fit(&work, folds),
        Task::Score { labels, mode } => ranker::score(&work, &labels, mode),
        Task::Cards { labels } => ranker::score_cards(&work, &labels),
    }
}

/// A file or folder of the project's own training data.
fn training(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../training").join(name)
}

/// The files of a folder, in the order of their names.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
