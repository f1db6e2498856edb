//! A model that runs here: the built-in one, or an ONNX sentence model in a folder.

use std::{
    cell::OnceCell,
    fmt::Display,
    fs,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use async_trait::async_trait;
use dowse_embed::Embedder;
use dowse_engine::{Cause, EmbedderChoice, Error, Lane, LocalModel, Result, WorkerFailure};
use dowse_types::EmbedderId;
use futures_util::future::join;
use tokio::sync::mpsc::{self, UnboundedSender};

use super::{blocking, workers::Threads};

/// Where a sentence model's folder may keep it, the smallest first.
const ONNX_FILES: [&str; 4] =
    ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

pub struct OnnxModel {
    id: EmbedderId,
    /// `None` for the built-in one.
    folder: Option<PathBuf>,
    loaded: OnceCell<Arc<Embedder>>,
    threads: Threads,
}

impl OnnxModel {
    pub async fn find(choice: &EmbedderChoice, threads: Threads) -> Result<Self> {
        let (id, folder) = match choice {
            EmbedderChoice::Onnx { sha256, .. } if !sha256.is_empty() => {
                return Err(failure(format!(
                    "the index's vectors come from the model onnx:{sha256}; pass `--embedder \
                     FOLDER`, or `--embedder built-in` to embed anew"
                )));
            }
            EmbedderChoice::Onnx { name, .. } => {
                let file = onnx_file(Path::new(name))?;
                let sha256 = blocking(move || Ok(dowse_model::sha256(&read(&file)?))).await?;
                (EmbedderId::onnx(&sha256), Some(name.into()))
            }
            _ => (EmbedderId::built_in(), None),
        };
        Ok(Self { id, folder, loaded: OnceCell::new(), threads })
    }
}

#[async_trait(?Send)]
impl LocalModel for OnnxModel {
    fn id(&self) -> EmbedderId {
        self.id.clone()
    }

    async fn load(&self, downloaded: Rc<dyn Fn(u64, u64)>) -> Result<()> {
        let (folder, (sender, mut progress)) = (self.folder.clone(), mpsc::unbounded_channel());
        let show = async {
            while let Some((done, total)) = progress.recv().await {
                downloaded(done, total);
            }
        };
        let (embedder, ()) = join(blocking(move || load(folder, &sender)), show).await;
        let _ = self.loaded.set(Arc::new(embedder?));
        Ok(())
    }

    async fn embed(&self, texts: Vec<String>, lane: Lane) -> Result<Vec<Vec<f32>>> {
        let embedder =
            self.loaded.get().cloned().ok_or_else(|| Error::internal("no model is loaded"))?;
        let embed = move || embedder.embed_floats(&texts).map_err(failure);
        if lane == Lane::Resident {
            return blocking(embed).await;
        }
        match self.threads.run(move || Ok(embed())).await {
            Ok(vectors) => vectors,
            Err(WorkerFailure::Crashed { cause, .. }) => Err(failure(cause)),
            Err(WorkerFailure::Unavailable(error)) => Err(error),
        }
    }
}

pub fn onnx_file(folder: &Path) -> Result<PathBuf> {
    ONNX_FILES.iter().map(|name| folder.join(name)).find(|path| path.is_file()).ok_or_else(|| {
        failure(format!(
            "the model folder {} has none of {}",
            folder.display(),
            ONNX_FILES.join(", ")
        ))
    })
}

/// Slow: the built-in model may have to be downloaded.
fn load(folder: Option<PathBuf>, progress: &UnboundedSender<(u64, u64)>) -> Result<Embedder> {
    let (model, tokenizer) = match folder {
        Some(folder) => (read(&onnx_file(&folder)?)?, read(&folder.join("tokenizer.json"))?),
        None => {
            let source = dowse_model::Source::from_env().map_err(failure)?;
            let files =
                source.fetch(|now| _ = progress.send((now.done, now.total))).map_err(failure)?;
            (files.model.bytes, files.tokenizer.bytes)
        }
    };
    Embedder::load(model, tokenizer).map_err(failure)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|error| failure(format!("cannot read {}: {error}", path.display())))
}

fn failure(error: impl Display) -> Error {
    Error::new(Cause::Model, error)
}
