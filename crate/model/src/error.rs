use std::io;
use std::path::PathBuf;

use crate::REPOSITORY;

const ADVICE: &str = "Try again, set HF_ENDPOINT to a mirror, or set DOWSE_MODEL to a folder that \
                      holds model_quantized.onnx and tokenizer.json";

/// Why the model is not to be had. Each message is complete without a chain of causes.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("could not download the model from {url}: {reason}. {ADVICE}")]
    Download { url: String, reason: String },
    #[error("the model download from {url} is corrupt: {fault}. {ADVICE}")]
    CorruptDownload { url: String, fault: String },
    #[error("the model folder {} (DOWSE_MODEL) has no {name} of {REPOSITORY}", folder.display())]
    NotInFolder { folder: PathBuf, name: &'static str },
    #[error("{} is corrupt or not from the model {REPOSITORY}: {fault}", path.display())]
    WrongFile { path: PathBuf, fault: String },
    #[error("could not read the model file {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("could not save the model as {}: {cause}", path.display())]
    Save { path: PathBuf, cause: io::Error },
    #[error("there is no cache folder to keep the model in; set DOWSE_MODEL to a copy of it")]
    NoCacheFolder,
}
