//! All that the engine needs of the world. An implementation does as it is asked, once, and decides
//! nothing. Any of these futures may be dropped before it ends.

use std::{any::Any, rc::Rc, sync::Arc, time::Duration};

use async_trait::async_trait;
use dowse_index::{Commit, Made, PendingFile, Storage, Work};
use dowse_intake::{Listings, Overrides, Walked};
use dowse_types::{EmbedderId, FileEntry};
use futures_util::future::LocalBoxFuture;

use crate::{EmbedderChoice, EmbeddingRequest, Endpoint, Error, ProjectRecord, Result, SourceKind};

pub trait Host: Clock + Store + Workers + Network {}

impl<T: Clock + Store + Workers + Network> Host for T {}

#[async_trait(?Send)]
pub trait Clock {
    /// Since any fixed moment. It never goes back.
    fn now(&self) -> Duration;

    fn since_1970(&self) -> Duration;

    /// Even a sleep of no time lets waiting messages in.
    async fn sleep(&self, time: Duration);

    /// Runs `task` on this thread.
    fn spawn(&self, task: LocalBoxFuture<'static, ()>);
}

/// The sole right to write a project's index, until this is dropped or its process dies.
pub type Lock = Box<dyn Any>;

/// Makes a project's record from the stored one, if there is one.
pub type RecordChange = Box<dyn FnOnce(Option<ProjectRecord>) -> Result<ProjectRecord>>;

/// Projects by their ids. Other processes use it too, and reading needs no lock.
#[async_trait(?Send)]
pub trait Store {
    async fn record(&self, id: &str) -> Result<Option<ProjectRecord>>;

    async fn manifest(&self, id: &str) -> Result<Option<Vec<u8>>>;

    /// Leaves out a blob only if it is certain that there is none.
    async fn open_blobs(&self, id: &str, names: &[String]) -> Result<Box<dyn Storage>>;

    /// After a failure or a crash, the store holds either all of `commit` or the one before.
    async fn write(
        &self,
        id: &str,
        change: RecordChange,
        commit: Option<Arc<Commit>>,
    ) -> Result<ProjectRecord>;

    /// `None` if another process holds the lock, or waits for it.
    async fn try_lock(&self, id: &str) -> Result<Option<Lock>>;

    async fn lock(&self, id: &str) -> Result<Lock>;

    /// Whether anybody waits in [`Self::lock`].
    async fn is_lock_wanted(&self, id: &str) -> bool;
}

/// Threads or Web Workers, for whatever takes long.
#[async_trait(?Send)]
pub trait Workers {
    fn count(&self) -> usize;

    /// Says that files of this grammar pack will follow.
    fn prefetch_grammars(&self, _pack: Option<&'static str>) {}

    /// Makes a [`Batch`](dowse_index::Batch) of files that need no grammar but those of `pack`.
    async fn parse(
        &self,
        pack: Option<&'static str>,
        files: Arc<Vec<FileToParse>>,
    ) -> Result<Vec<u8>, WorkerFailure>;

    /// Calls [`Work::run`].
    async fn run_job(&self, work: Work) -> Result<Made, WorkerFailure>;

    /// Finds a model that is no endpoint, without loading it.
    async fn local_model(&self, choice: &EmbedderChoice) -> Result<Rc<dyn LocalModel>>;

    /// Gives back the memory of idle workers.
    fn release_idle(&self) {}
}

#[derive(Clone)]
pub struct FileToParse {
    pub file: PendingFile,
    pub content: FileContent,
    /// Why it must be cut as plain text.
    pub fallback: Option<String>,
}

/// A file's bytes, or why they are not to be had.
pub type FileContent = Result<Vec<u8>, String>;

pub enum WorkerFailure {
    /// The worker panicked, hung or ran out of memory: on the file at this place, if that is known.
    Crashed { at: Option<usize>, cause: String },
    /// The work could not begin.
    Unavailable(Error),
}

#[async_trait(?Send)]
pub trait LocalModel {
    fn id(&self) -> EmbedderId;

    /// Gets what [`Self::embed`] needs. `downloaded` hears how many bytes have come, of how many.
    async fn load(&self, downloaded: Rc<dyn Fn(u64, u64)>) -> Result<()>;

    async fn embed(&self, texts: Vec<String>, lane: Lane) -> Result<Vec<Vec<f32>>>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    /// In line with other work.
    Pool,
    /// At once, on a worker that keeps the model loaded.
    Resident,
}

#[async_trait(?Send)]
pub trait Network {
    /// Posts JSON to `path` under the endpoint's address, with its key, and follows no redirect.
    /// An error whose cause is [`Settings`](crate::Cause::Settings) is not tried again.
    async fn post(
        &self,
        endpoint: &Endpoint,
        path: &str,
        request: &EmbeddingRequest,
    ) -> Result<EndpointResponse>;

    /// Where the user puts the key, as in "check …".
    fn place_of_key(&self) -> &'static str;
}

#[derive(Default, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EndpointResponse {
    pub status: u16,
    #[cfg_attr(feature = "typescript", tsify(type = "string | null"))]
    pub retry_after: Option<String>,
    /// Without the key, which some servers repeat in a complaint.
    pub body: String,
}

/// Where a project's files come from: a folder, loose files or an archive.
#[async_trait(?Send)]
pub trait Source {
    fn name(&self) -> String;

    fn kind(&self) -> SourceKind {
        SourceKind::Folder
    }

    /// Looks at the files anew. It need not list the folders that are `known`, and leaves its own
    /// listings there. `listed` hears how many files have been seen.
    async fn walk(
        &self,
        overrides: Overrides,
        known: &mut Listings,
        listed: &dyn Fn(usize),
    ) -> Result<Walked>;

    /// Each of `files`, or at least its first `most` bytes.
    async fn read(&self, files: Vec<FileEntry>, most: u64) -> Result<Vec<FileContent>>;

    /// Those of `paths` that no walk would show, whether they exist or not.
    async fn hidden(&self, _paths: Vec<String>) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Keeps the way back to these files, if there is one, beside the project with this id.
    async fn remember(&self, _id: &str) -> Result<()> {
        Ok(())
    }

    /// Compares these files' place with the one that is kept beside the project with this id.
    async fn kinship(&self, _id: &str) -> Result<Kinship> {
        Ok(Kinship::Unknown)
    }
}

/// Whether two folders are one, wherever the host can tell.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Kinship {
    Same,
    Other,
    Unknown,
}
