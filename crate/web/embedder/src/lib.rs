//! The embedder as a wasm module.
