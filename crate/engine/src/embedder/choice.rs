//! Which embedder a project uses. This is stored, so it holds no key.

use dowse_types::EmbedderId;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum EmbedderChoice {
    BuiltIn,
    /// The page keeps a model under its checksum. The command finds one by `name`, which is its
    /// folder, and leaves the checksum empty.
    Onnx {
        name: String,
        sha256: String,
    },
    Remote(Endpoint),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Endpoint {
    /// `ollama` has an API of its own. Any other is taken to speak OpenAI's.
    pub provider: String,
    /// Empty if the model is known only from an imported index.
    pub base_url: String,
    pub model: String,
}

impl EmbedderChoice {
    /// Vectors name their model, but not where that is to be found.
    pub(crate) fn implied_by(id: &EmbedderId) -> Self {
        match id.0.split_once(':') {
            Some(("remote", model)) => {
                Self::Remote(Endpoint { model: model.to_owned(), ..Endpoint::default() })
            }
            Some((_, sha256)) => {
                Self::Onnx { name: format!("ONNX model {sha256:.8}"), sha256: sha256.to_owned() }
            }
            None => Self::BuiltIn,
        }
    }

    pub(super) fn model_name(&self) -> &str {
        match self {
            Self::BuiltIn => "",
            Self::Onnx { name, .. } => name.rsplit(['/', '\\']).next().unwrap_or(name),
            Self::Remote(endpoint) => &endpoint.model,
        }
    }
}
