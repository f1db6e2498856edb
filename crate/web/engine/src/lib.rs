//! The index, its storage and search as a wasm module.

mod archive;
mod chat_queries;
mod database;
mod failure;
mod project_index;
mod queries;
mod walker;

use dowse_types::EmbedderId;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::failure::Failure;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    // Growing wasm memory is slow, and the allocator would do it 64 KiB at a time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(96 << 20)));
}

/// Runs the input of a job. Any worker can: it needs no index.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job(input: &[u8]) -> Result<Vec<u8>, Failure> {
    Ok(dowse_index::run_job(input)?)
}

/// Until this is called, words are ranked by keywords alone.
#[wasm_bindgen(js_name = installWordTable)]
pub fn install_word_table(bytes: Vec<u8>) -> Result<(), Failure> {
    let is_table = dowse_lexicon::Lexicon::install(bytes.leak());
    is_table.then_some(()).ok_or_else(|| Failure::internal("the word table is damaged"))
}

/// The grammar pack that a file needs, if any. Give its first bytes where `needsHead`.
#[wasm_bindgen(js_name = packOf)]
pub fn pack_of(language: Option<String>, path: &str, head: Option<Vec<u8>>) -> Option<String> {
    let head = head.map(|bytes| dowse_intake::text_of(&bytes));
    dowse_syntax::pack_of(language.as_deref(), path, head.as_deref()).map(str::to_owned)
}

#[wasm_bindgen(js_name = needsHead)]
pub fn needs_head(path: &str) -> bool {
    dowse_syntax::needs_head(path)
}

/// How many bytes of files a parser should be given at once.
#[wasm_bindgen(js_name = batchBytes)]
pub fn batch_bytes() -> u32 {
    dowse_index::Batch::BYTES as u32
}

#[wasm_bindgen(js_name = maskSecrets)]
pub fn mask_secrets(text: &str) -> String {
    dowse_search::mask_secrets(text).into_owned()
}

#[wasm_bindgen(js_name = builtInEmbedder)]
pub fn built_in_embedder() -> String {
    EmbedderId::built_in().0
}

#[wasm_bindgen(js_name = onnxEmbedder)]
pub fn onnx_embedder(sha256: &str) -> String {
    EmbedderId::onnx(sha256).0
}

#[wasm_bindgen(js_name = remoteEmbedder)]
pub fn remote_embedder(model: &str) -> String {
    EmbedderId::remote(model).0
}

/// Unlike `into_ts`, this makes plain objects of structs with a flattened field too.
fn to_js<T: Serialize + Tsify>(value: &T) -> Result<Ts<T>, Failure> {
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    Ok(Ts::new_unchecked(value.serialize(&serializer).map_err(Failure::internal)?))
}
