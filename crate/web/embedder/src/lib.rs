//! The embedder as a wasm module.

use wasm_bindgen::prelude::*;

/// An ONNX sentence model and its tokenizer.
#[wasm_bindgen]
pub struct Embedder(dowse_embed::Embedder);

#[wasm_bindgen]
impl Embedder {
    /// Takes the bytes of the `.onnx` file and of `tokenizer.json`. Checksums are the caller's job.
    #[wasm_bindgen(constructor)]
    pub fn new(model: Vec<u8>, tokenizer: Vec<u8>) -> Result<Self, JsError> {
        Ok(Self(dowse_embed::Embedder::load(model, tokenizer)?))
    }

    #[wasm_bindgen(getter)]
    pub fn dimensions(&self) -> usize {
        self.0.dimensions()
    }

    /// The name of the kernel that does the arithmetic, or `tract` if the graph runs unchanged.
    #[wasm_bindgen(getter)]
    pub fn kernel(&self) -> String {
        self.0.kernel().to_owned()
    }

    /// One vector for each text, one after another, in the order of `texts`.
    pub fn embed(&self, texts: Vec<String>) -> Result<Vec<f32>, JsError> {
        Ok(self.0.embed_floats(&texts)?.concat())
    }
}
