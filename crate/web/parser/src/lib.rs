//! The parser as a wasm module, built once for each grammar pack.
