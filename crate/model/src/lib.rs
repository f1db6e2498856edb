//! Fetches, checks and caches the embedding model's files.
//!
//! ```no_run
//! let files = dowse_model::Source::from_env()?.fetch(|_| {})?;
//! println!("{} has {} bytes", files.model.path.display(), files.model.bytes.len());
//! # Ok::<(), dowse_model::Error>(())
//! ```

mod artifact;
mod download;
mod error;
mod proxy;

use std::env;
use std::path::{Path, PathBuf};

pub use artifact::{Artifact, File, MODEL, REFERENCE_MODEL, TOKENIZER, sha256};
pub use download::{Progress, agent_config, proxy_of};
pub use error::Error;

/// The model's name on its hub.
pub const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
/// The commit of [`REPOSITORY`] that the checksums belong to.
pub const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";

/// What the embedder loads.
#[derive(Debug)]
pub struct Files {
    pub model: File,
    pub tokenizer: File,
}

/// Where the model comes from.
#[derive(Clone, Debug)]
pub enum Source {
    /// A copy that the user made: the hub's layout, or the files side by side.
    Folder(PathBuf),
    /// A hub such as `https://huggingface.co`, and the folder that keeps what came from it.
    Hub { endpoint: String, cache: PathBuf },
}

impl Source {
    /// The folder in `DOWSE_MODEL`, or else the hub in `HF_ENDPOINT`, or else Hugging Face.
    ///
    /// The cache does not follow `DOWSE_HOME`: one download serves every store and the page's build.
    pub fn from_env() -> Result<Self, Error> {
        if let Some(folder) = env::var_os("DOWSE_MODEL").filter(|folder| !folder.is_empty()) {
            return Ok(Self::Folder(folder.into()));
        }
        let endpoint = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
        let cache = dirs::cache_dir().ok_or(Error::NoCacheFolder)?;
        Ok(Self::Hub {
            endpoint: endpoint.unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: cache.join("dowse").join("models").join(REVISION),
        })
    }

    /// The checked files, downloaded first if they are missing or damaged.
    pub fn fetch(&self, mut report: impl FnMut(Progress)) -> Result<Files, Error> {
        let tokenizer = self.fetch_one(&TOKENIZER, &mut report)?;
        Ok(Files { model: self.fetch_one(&MODEL, &mut report)?, tokenizer })
    }

    /// Like [`Self::fetch`], for a single file.
    pub fn fetch_one(
        &self,
        artifact: &Artifact,
        report: impl FnMut(Progress),
    ) -> Result<File, Error> {
        match self {
            Self::Folder(folder) => from_folder(folder, artifact),
            Self::Hub { endpoint, cache } => {
                let path = cache.join(artifact.name());
                artifact.read(&path).or_else(|_| {
                    let endpoint = endpoint.trim_end_matches('/');
                    let url =
                        format!("{endpoint}/{REPOSITORY}/resolve/{REVISION}/{}", artifact.path);
                    download::download(&url, artifact, &path, report)
                })
            }
        }
    }
}

fn from_folder(folder: &Path, artifact: &Artifact) -> Result<File, Error> {
    let places = [folder.join(artifact.path), folder.join(artifact.name())];
    match places.iter().find(|path| path.is_file()) {
        Some(path) => artifact.read(path),
        None => Err(Error::NotInFolder { folder: folder.to_owned(), name: artifact.name() }),
    }
}
