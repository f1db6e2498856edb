//! The engine as a wasm module. `www/engine` gives it its host, and this crate only converts.

mod archive;
mod blob;
mod client;
mod convert;
mod engine;
mod folder;
mod host;
mod imports;
mod job;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
    // Growing wasm memory is slow, and the allocator would do it 64 KiB at a time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(96 << 20)));
}
