//! Whatever turns texts into vectors: the built-in model, an ONNX folder or an endpoint.

mod remote;

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use dowse_embed::Embedder;
use dowse_types::{EmbedderId, Vector};
use serde::{Deserialize, Serialize};

use crate::{args::EmbedderArgs, session::cores, terminal};
use remote::Endpoint;

/// Where a sentence model's folder may keep it, the smallest first.
const ONNX_FILES: [&str; 4] =
    ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];

/// This is stored, so it holds no key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Choice {
    BuiltIn,
    Onnx { folder: PathBuf },
    Remote { url: String, model: String },
}

impl Choice {
    pub fn from_args(args: &EmbedderArgs) -> Result<Option<Self>> {
        let which = args.embedder.as_deref().filter(|which| !which.is_empty());
        let model = args.embed_model.as_deref().filter(|model| !model.is_empty());
        Ok(Some(match (which, model) {
            (None, None) => return Ok(None),
            (None, Some(_)) => bail!("--embed-model needs --embedder with the endpoint's URL"),
            (Some("built-in"), _) => Self::BuiltIn,
            (Some(url), model) if url.contains("://") => Self::Remote {
                url: remote::checked_url(url)?,
                model: model.context("an embedding endpoint needs --embed-model NAME")?.to_owned(),
            },
            (Some(folder), _) => {
                let folder = fs::canonicalize(folder).with_context(|| {
                    format!("--embedder {folder} is not `built-in`, an http(s) URL or a folder")
                })?;
                onnx_file(&folder)?;
                Self::Onnx { folder }
            }
        }))
    }

    /// The choice that an index's own vectors imply. They never say where a model is to be found.
    pub fn implied_by(id: &EmbedderId) -> Result<Self> {
        let way_out = "or `--embedder built-in` to embed anew";
        match id.0.split_once(':') {
            Some(("remote", model)) => bail!(
                "the index's vectors come from the model {model}; pass `--embedder URL \
                 --embed-model {model}`, {way_out}"
            ),
            Some(_) => bail!(
                "the index's vectors come from the model {}; pass `--embedder FOLDER`, {way_out}",
                id.0
            ),
            None => Ok(Self::BuiltIn),
        }
    }

    pub fn id(&self) -> Result<EmbedderId> {
        Ok(match self {
            Self::BuiltIn => EmbedderId::built_in(),
            Self::Onnx { folder } => {
                EmbedderId::onnx(&dowse_model::sha256(&read(&onnx_file(folder)?)?))
            }
            Self::Remote { model, .. } => EmbedderId::remote(model),
        })
    }

    /// Slow: the built-in model may have to be downloaded.
    pub fn load(&self, requests: usize) -> Result<Model> {
        let (model, tokenizer) = match self {
            Self::BuiltIn => {
                let files = fetch_built_in()?;
                (files.model.bytes, files.tokenizer.bytes)
            }
            Self::Onnx { folder } => {
                (read(&onnx_file(folder)?)?, read(&folder.join("tokenizer.json"))?)
            }
            Self::Remote { url, model } => {
                return Ok(Model::Remote(Endpoint::new(url, model, requests)));
            }
        };
        Ok(Model::Local(Box::new(Embedder::load(model, tokenizer)?)))
    }
}

pub enum Model {
    Local(Box<Embedder>),
    Remote(Endpoint),
}

impl Model {
    /// Enough to fill the local model's matrices, and no more than common servers accept.
    pub const BATCH_TEXTS: usize = 32;

    pub fn batches_at_once(&self) -> usize {
        match self {
            // One more than the cores, so that none idles while the index takes a result.
            Self::Local(_) => cores() + 1,
            Self::Remote(endpoint) => endpoint.requests,
        }
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vector>> {
        match self {
            Self::Local(embedder) => Ok(embedder.embed(texts)?),
            Self::Remote(endpoint) => endpoint.embed(texts),
        }
    }
}

fn fetch_built_in() -> Result<dowse_model::Files> {
    let mut bar = None;
    let files = dowse_model::Source::from_env()?.fetch(|progress| {
        let bar = bar.get_or_insert_with(|| {
            terminal::say(format_args!("downloading the model {}, once", dowse_model::REPOSITORY));
            terminal::byte_bar("Downloading", progress.total)
        });
        bar.set_length(progress.total);
        bar.set_position(progress.done);
    });
    Ok(files?)
}

fn onnx_file(folder: &Path) -> Result<PathBuf> {
    ONNX_FILES.iter().map(|name| folder.join(name)).find(|path| path.is_file()).with_context(|| {
        format!("the model folder {} has none of {}", folder.display(), ONNX_FILES.join(", "))
    })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}
