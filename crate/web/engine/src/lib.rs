//! The engine as a wasm module. `www/engine` gives it its host, and this crate only converts.

mod archive;
mod blob;
mod client;
mod convert;
mod engine;
mod folder;
mod host;
mod imports;

use dowse_engine::Error;
use wasm_bindgen::prelude::*;

use crate::convert::Thrown;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    // Growing wasm memory is slow, and the allocator would do it 64 KiB at a time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(96 << 20)));
}

/// Runs the input of a job. Any worker can: it needs no index.
#[wasm_bindgen(js_name = runJob)]
pub fn run_job(input: Vec<u8>) -> Result<Vec<u8>, Thrown> {
    Ok(dowse_index::run_job(input).map_err(Error::from)?)
}
