//! A project's index, for the worker that schedules its work.

use std::cell::RefCell;
use std::rc::Rc;

use dowse_index::{Index, IndexStatus, Key, Note, PendingFile, Ready, SymbolChange, TextBatch};
use dowse_types::{ChunkMode, EmbedderId, Listing, Skipped, Vector};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::queries::Queries;
use crate::to_js;

type Result<T, E = Failure> = std::result::Result<T, E>;

#[wasm_bindgen]
#[derive(Clone, Default)]
pub struct ProjectIndex {
    index: Rc<RefCell<Index>>,
    /// What the store holds if its manifest was unreadable, until a commit replaces that.
    wreck: Rc<RefCell<Option<Wreck>>>,
}

struct Wreck {
    manifest: Vec<u8>,
    blobs: Vec<String>,
}

#[wasm_bindgen]
pub struct Imported(dowse_index::Imported);

#[wasm_bindgen]
impl Imported {
    pub fn name(&self) -> String {
        self.0.name.clone()
    }

    #[wasm_bindgen(js_name = intoIndex)]
    pub fn into_index(self) -> ProjectIndex {
        self.0.index.into()
    }
}

/// What `Database.commit` must write.
#[wasm_bindgen]
pub struct Commit {
    changes: dowse_index::Commit,
    of: ProjectIndex,
}

/// Files that the index holds as text alone.
#[wasm_bindgen]
pub struct Unparsed(dowse_index::Unparsed);

#[wasm_bindgen]
impl Unparsed {
    pub fn files(&self) -> Result<Vec<Ts<PendingFile>>> {
        self.0.files.iter().map(to_js).collect()
    }

    /// What a parser takes for the file's bytes.
    pub fn text(&self, path: &str) -> Result<Vec<u8>> {
        Ok(self.0.text(path)?.into_bytes())
    }
}

/// Work for `runJob`.
#[wasm_bindgen]
pub struct Job(dowse_index::Job);

#[wasm_bindgen]
impl ProjectIndex {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = fromExport)]
    pub fn from_export(file: &[u8]) -> Result<Imported> {
        let imported = Index::import(file).map_err(|error| match error {
            dowse_index::Error::NewerFormat(_) => error.into(),
            _ => Failure::new("import", format!("Nothing was imported: {error}")),
        })?;
        Ok(Imported(imported))
    }

    #[wasm_bindgen(js_name = toExport)]
    pub fn to_export(&self, name: &str) -> Result<Vec<u8>> {
        Ok(self.index.borrow().export(name)?)
    }

    pub fn queries(&self) -> Queries {
        Queries::new(Rc::clone(&self.index))
    }

    pub fn status(&self) -> Result<Ts<IndexStatus>> {
        let mut status = self.index.borrow().status();
        if self.wreck.borrow().is_some() {
            let message =
                "Its table of contents cannot be read. Drop the folder to build it again.";
            status.damage.push(message.to_owned());
        }
        to_js(&status)
    }

    pub fn ready(&self) -> Result<Ts<Ready>> {
        to_js(&self.index.borrow().ready())
    }

    pub fn embedder(&self) -> String {
        self.index.borrow().embedder().0.clone()
    }

    #[wasm_bindgen(js_name = fileCount)]
    pub fn file_count(&self) -> usize {
        self.index.borrow().files().len()
    }

    pub fn paths(&self) -> Vec<String> {
        self.index.borrow().files().iter().map(|file| file.path().to_owned()).collect()
    }

    pub fn skipped(&self) -> Result<Vec<Ts<Skipped>>> {
        self.index.borrow().skipped().iter().map(to_js).collect()
    }

    pub fn changes(&self) -> Result<Option<Vec<Ts<SymbolChange>>>> {
        self.index.borrow().changes().map(|all| all.iter().map(to_js).collect()).transpose()
    }

    /// If that changes the mode, says what must be redone.
    #[wasm_bindgen(js_name = setMode)]
    pub fn set_mode(&self, mode: Ts<ChunkMode>) -> Result<Option<String>> {
        Ok(self.index.borrow_mut().set_mode(mode.to_rust()?))
    }

    /// If that changes the embedder, says what must be redone.
    #[wasm_bindgen(js_name = setEmbedder)]
    pub fn set_embedder(&self, id: String) -> Option<String> {
        self.index.borrow_mut().set_embedder(EmbedderId(id))
    }

    #[wasm_bindgen(js_name = beginRefresh)]
    pub fn begin_refresh(&self, listing: Ts<Listing>) -> Result<Vec<Ts<PendingFile>>> {
        self.index.borrow_mut().begin_refresh(listing.to_rust()?, false).iter().map(to_js).collect()
    }

    pub fn unparsed(&self) -> Unparsed {
        Unparsed(self.index.borrow().unparsed())
    }

    #[wasm_bindgen(js_name = addBatch)]
    pub fn add_batch(&self, batch: &[u8]) -> Result<()> {
        Ok(self.index.borrow_mut().add_batch(batch)?)
    }

    /// Hand the job back through one of the next three.
    #[wasm_bindgen(js_name = nextJob)]
    pub fn next_job(&self) -> Option<Job> {
        self.index.borrow_mut().next_job().map(Job)
    }

    #[wasm_bindgen(js_name = finishJob)]
    pub fn finish_job(&self, job: Job, output: &[u8]) -> Result<()> {
        Ok(self.index.borrow_mut().finish_job(job.0.id, output)?)
    }

    #[wasm_bindgen(js_name = releaseJob)]
    pub fn release_job(&self, job: Job) {
        self.index.borrow_mut().release_job(job.0.id);
    }

    #[wasm_bindgen(js_name = giveUpJob)]
    pub fn give_up_job(&self, job: Job, cause: &str) {
        self.index.borrow_mut().job_failed(job.0.id, cause);
    }

    /// Secrets are masked in texts that are `leaving` this machine.
    #[wasm_bindgen(js_name = takeTexts)]
    pub fn take_texts(&self, limit: usize, leaving: bool) -> Result<Option<Ts<TextBatch>>> {
        let mask = leaving.then_some(dowse_search::mask_file as _);
        self.index.borrow_mut().take_texts(limit, mask)?.as_ref().map(to_js).transpose()
    }

    /// `floats` holds the batch's vectors, one after another.
    #[wasm_bindgen(js_name = addVectors)]
    pub fn add_vectors(&self, batch: Ts<TextBatch>, floats: &[f32]) -> Result<()> {
        let TextBatch { embedder, keys, .. } = batch.to_rust()?;
        let dimensions = (floats.len() / keys.len().max(1)).max(1);
        let vectors: Vec<Vector> = floats.chunks(dimensions).map(Vector::quantize).collect();
        Ok(self.index.borrow_mut().add_vectors(&embedder, &keys, &vectors)?)
    }

    #[wasm_bindgen(js_name = releaseTexts)]
    pub fn release_texts(&self, batch: Ts<TextBatch>) -> Result<()> {
        self.index.borrow_mut().release_texts(&batch.to_rust()?.keys);
        Ok(())
    }

    #[wasm_bindgen(js_name = addSummary)]
    pub fn add_summary(&self, key: &str, summary: String) -> Result<()> {
        let key: Key = key.parse().map_err(Failure::internal)?;
        let note = Note { summary: Some(summary), ..Note::default() };
        self.index.borrow_mut().add_notes([(key, note)]);
        Ok(())
    }

    /// Nothing, if the store is up to date.
    #[wasm_bindgen(js_name = nextCommit)]
    pub fn next_commit(&self) -> Option<Commit> {
        let mut changes = self.index.borrow_mut().next_commit()?;
        if let Some(wreck) = &*self.wreck.borrow() {
            let is_unused = |name: &&String| changes.put.iter().all(|blob| blob.name != **name);
            let unused: Vec<String> = wreck.blobs.iter().filter(is_unused).cloned().collect();
            changes.delete.extend(unused);
        }
        Some(Commit { changes, of: self.clone() })
    }
}

impl ProjectIndex {
    pub(crate) fn in_place_of_damaged(manifest: Vec<u8>, blobs: Vec<String>) -> Self {
        Self { wreck: Rc::new(Some(Wreck { manifest, blobs }).into()), ..Self::default() }
    }

    pub(crate) fn came_from(&self, manifest: &[u8]) -> bool {
        match &*self.wreck.borrow() {
            Some(wreck) => wreck.manifest == manifest,
            None => self.index.borrow().stored_manifest() == manifest,
        }
    }
}

impl From<Index> for ProjectIndex {
    fn from(index: Index) -> Self {
        Self { index: Rc::new(index.into()), wreck: Rc::default() }
    }
}

#[wasm_bindgen]
impl Commit {
    #[wasm_bindgen(getter, js_name = storedBytes)]
    pub fn stored_bytes(&self) -> f64 {
        self.changes.stored_bytes as f64
    }
}

impl Commit {
    pub(crate) fn changes(&self) -> &dowse_index::Commit {
        &self.changes
    }

    pub(crate) fn stored(self) {
        self.of.index.borrow_mut().commit_stored(&self.changes);
        self.of.wreck.take();
    }
}

#[wasm_bindgen]
impl Job {
    /// Moves the input out, so call it once.
    #[wasm_bindgen(js_name = takeInput)]
    pub fn take_input(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.0.input)
    }
}
