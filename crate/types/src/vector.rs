//! Embeddings as they are stored and compared.

use serde::{Deserialize, Serialize};

/// A vector of length one, held as `scale` times `values`.
#[derive(Clone, Debug, PartialEq)]
pub struct Vector {
    pub scale: f32,
    pub values: Vec<i8>,
}

impl Vector {
    /// Keeps the direction of `floats`. If they have none, the result is similar to nothing.
    pub fn quantize(floats: &[f32]) -> Self {
        // Magnitudes order as their bits do. Unlike `f32::max` and `round`, all this is vectorized.
        let largest = f32::from_bits(floats.iter().map(|v| v.abs().to_bits()).fold(0, u32::max));
        let round = |value: f32| (value + 0.5f32.next_down().copysign(value)) as i32 as i8;
        let values: Vec<i8> = floats.iter().map(|value| round(value / largest * 127.0)).collect();
        let squares: u64 = values.iter().map(|&value| i32::from(value).pow(2) as u64).sum();
        let length = (squares as f32).sqrt();
        Self { scale: if length > 0.0 { length.recip() } else { 0.0 }, values }
    }
}

/// Names what made a set of vectors. Those of different embedders are never compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct EmbedderId(pub String);

impl EmbedderId {
    /// The model that Dowse ships with. The number rises when its vectors change.
    const BUILT_IN: &str = "all-MiniLM-L6-v2#1";

    pub fn built_in() -> Self {
        Self(Self::BUILT_IN.to_owned())
    }

    pub fn is_built_in(&self) -> bool {
        self.0 == Self::BUILT_IN
    }

    /// A model behind an Ollama or OpenAI-compatible endpoint, wherever that is.
    pub fn remote(model: &str) -> Self {
        Self(format!("remote:{model}"))
    }

    /// An ONNX model from a folder, by the hexadecimal SHA-256 of its file.
    pub fn onnx(sha256: &str) -> Self {
        Self(format!("onnx:{sha256}"))
    }
}

impl Default for EmbedderId {
    fn default() -> Self {
        Self::built_in()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantizing_keeps_the_direction_at_length_one() {
        let Vector { scale, values } = Vector::quantize(&[30.0, -40.0]);
        let floats: Vec<f32> = values.iter().map(|&value| f32::from(value) * scale).collect();
        assert!((floats[0] - 0.6).abs() < 0.005 && (floats[1] + 0.8).abs() < 0.005, "{floats:?}");
    }

    #[test]
    fn a_vector_without_direction_is_similar_to_nothing() {
        for floats in [[0.0, 0.0], [f32::NAN, f32::INFINITY]] {
            assert_eq!(Vector::quantize(&floats), Vector { scale: 0.0, values: vec![0, 0] });
        }
    }
}
