//! The index, its storage and search as a wasm module.
