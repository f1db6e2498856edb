//! `project.json`: the part of the engine's record that the command keeps.

use dowse_engine::{EmbedderChoice, Endpoint};
use serde::{Deserialize, Serialize};

/// A field that a later release adds is ignored.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredRecord {
    pub path: String,
    pub embedder: Option<StoredEmbedder>,
    /// What an imported index had left out. No export may bring a file in, which could be a secret.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StoredEmbedder {
    BuiltIn,
    Onnx { folder: String },
    Remote { url: String, model: String },
}

impl StoredEmbedder {
    /// `None` for a model that is known only from its vectors, which go on naming it.
    pub fn of(choice: EmbedderChoice) -> Option<Self> {
        match choice {
            EmbedderChoice::BuiltIn => Some(Self::BuiltIn),
            EmbedderChoice::Onnx { name, sha256 } => {
                sha256.is_empty().then_some(Self::Onnx { folder: name })
            }
            EmbedderChoice::Remote(Endpoint { base_url, model, .. }) => {
                (!base_url.is_empty()).then_some(Self::Remote { url: base_url, model })
            }
        }
    }

    pub fn into_choice(self) -> EmbedderChoice {
        match self {
            Self::BuiltIn => EmbedderChoice::BuiltIn,
            Self::Onnx { folder } => EmbedderChoice::Onnx { name: folder, sha256: String::new() },
            Self::Remote { url, model } => {
                EmbedderChoice::Remote(Endpoint { base_url: url, model, ..Endpoint::default() })
            }
        }
    }
}
