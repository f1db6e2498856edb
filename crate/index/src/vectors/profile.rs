//! How an embedder is spoken to. It is stored with its vectors, so its layout is
//! [durable](crate::durable).

use serde::{Deserialize, Serialize};

/// All that a later run, on either host, needs to add to a set of vectors and to compare with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmbedderProfile {
    /// Some models were trained to be told which texts are queries.
    pub query_prefix: String,
    pub document_prefix: String,
    /// The direction of a fixed text's vector. Two servers may give one name to two models.
    pub probe: Vec<i8>,
    pub calibration: Calibration,
}

/// Maps a model's cosines onto the range of the built-in one, on which the ranker was fitted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    pub scale: f32,
    pub offset: f32,
}

impl Calibration {
    pub fn apply(self, cosine: f32) -> f32 {
        cosine * self.scale + self.offset
    }
}

impl Default for Calibration {
    fn default() -> Self {
        Self { scale: 1.0, offset: 0.0 }
    }
}
