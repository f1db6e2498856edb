//! A labelled project, indexed by the real command.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use dowse_embed::Embedder;
use dowse_index::{Ready, Snapshot, StoredBlob, Writer};
use dowse_search::rank::headline;
use dowse_types::{ChunkMode, EmbedderId, Vector};
use serde::Deserialize;

use super::generated;
use super::labels::{Form, Label, Labelled};
use crate::repository::Repository;

/// To fit, only projects of up to this many chunks are embedded. The model adds five signals, and
/// these are enough to weigh them.
const EMBEDDED_CHUNKS: usize = 5_000;

pub struct Project {
    pub repo: String,
    pub index: Snapshot,
    /// Each with the vector of its query, if the project is embedded.
    pub labels: Vec<(Label, Option<Vector>)>,
}

/// Checkouts and their stores stay in `work`, so that a second run embeds only what is new.
pub struct Loader<'a> {
    work: &'a Path,
    pub embedder: Embedder,
}

#[derive(Deserialize)]
struct Status {
    store: PathBuf,
    chunks: usize,
}

impl<'a> Loader<'a> {
    pub fn new(work: &'a Path) -> Result<Self> {
        let files = dowse_model::Source::from_env()?.fetch(|_| {})?;
        Ok(Self { work, embedder: Embedder::load(files.model.bytes, files.tokenizer.bytes)? })
    }

    /// The project with generated labels too, and for a library, its copy without docs.
    pub fn to_fit(&self, Labelled { repo, commit, mut labels }: Labelled) -> Result<Vec<Project>> {
        let repository = Repository::open(self.work, &repo, &commit)?;
        let folder = repository.check_out(self.work)?;
        let index = self.index(&folder, ChunkMode::Signature, EMBEDDED_CHUNKS)?;
        let mut projects = Vec::new();
        if labels.iter().any(|label| label.form == Form::Topic) {
            let copy = folder.with_added_extension("undocumented");
            let labels = generated::descriptions(&index, &copy)?;
            projects.push(self.project(
                &repo,
                self.index(&copy, ChunkMode::Signature, 0)?,
                labels,
            )?);
        }
        labels.extend(generated::labels(&repository, &index)?);
        projects.push(self.project(&repo, index, labels)?);
        Ok(projects)
    }

    pub fn to_score(&self, labelled: Labelled, mode: ChunkMode) -> Result<Project> {
        let folder =
            Repository::open(self.work, &labelled.repo, &labelled.commit)?.check_out(self.work)?;
        self.project(&labelled.repo, self.index(&folder, mode, usize::MAX)?, labelled.labels)
    }

    /// The project's labels with their vectors, and its index with none.
    pub fn to_embed(&self, labelled: Labelled) -> Result<(Project, Writer)> {
        let folder =
            Repository::open(self.work, &labelled.repo, &labelled.commit)?.check_out(self.work)?;
        let mut writer = self.index(&folder, ChunkMode::Signature, 0)?;
        // Under its own name, the model is not given every card.
        writer.set_embedder(EmbedderId("every card".to_owned()));
        let labels = self.with_vectors(labelled.labels, true)?;
        Ok((Project { repo: labelled.repo, index: writer.snapshot(), labels }, writer))
    }

    fn project(&self, repo: &str, index: Writer, labels: Vec<Label>) -> Result<Project> {
        let labels = self.with_vectors(labels, index.ready() == Ready::Semantic)?;
        Ok(Project { repo: repo.to_owned(), index: index.snapshot(), labels })
    }

    fn with_vectors(
        &self,
        labels: Vec<Label>,
        is_embedded: bool,
    ) -> Result<Vec<(Label, Option<Vector>)>> {
        let with_vector = |label: Label| {
            let texts = Vec::from_iter(is_embedded.then(|| headline(&label.query)));
            let vector = self.embedder.embed(&texts)?.pop();
            Ok((label, vector))
        };
        labels.into_iter().map(with_vector).collect()
    }

    /// Embeds the folder if it has at most `embedded_chunks`.
    fn index(&self, folder: &Path, mode: ChunkMode, embedded_chunks: usize) -> Result<Writer> {
        let program = std::env::var("DOWSE_COMMAND").context("run this as `cargo xtask train`")?;
        let dowse = |arguments: &[&str]| {
            let mut dowse = Command::new(&program);
            dowse.env("DOWSE_HOME", self.work.join("store")).arg("-C").arg(folder).arg("--json");
            let output = dowse.args(arguments).output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(output.stdout)
        };
        let mode = mode.to_string();
        dowse(&["index", "--no-embed", "--mode", &mode])?;
        let Status { store, chunks } = serde_json::from_slice(&dowse(&["status"])?)?;
        if chunks <= embedded_chunks {
            dowse(&["index", "--mode", &mode])?;
        }
        let manifest = fs::read(store.join("manifest"))?;
        // In memory, since the blobs of all projects are more files than a process may keep open.
        let mut blobs = BTreeMap::<String, Arc<dyn StoredBlob>>::new();
        for name in dowse_index::blobs_of(&manifest)? {
            let bytes = fs::read(store.join("blobs").join(&name))?;
            blobs.insert(name, Arc::new(bytes));
        }
        Ok(Writer::open_verified(&manifest, &blobs)?)
    }
}
