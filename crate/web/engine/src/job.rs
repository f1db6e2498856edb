//! Takes a job from the engine's worker to another in parts, so that the engine never holds it whole.

use std::io::{self, BufWriter, Write};

use dowse_engine::Error;
use dowse_index::Work;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::convert::{Thrown, array_of, bytes_of};

const PART_BYTES: usize = 1 << 20;

/// An array of `Uint8Array`s.
pub fn parts_of(work: &Work) -> dowse_index::Result<Array> {
    let parts = Array::new();
    work.write_to(BufWriter::with_capacity(PART_BYTES, Parts(&parts)))?;
    Ok(parts)
}

struct Parts<'a>(&'a Array);

impl Write for Parts<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(&Uint8Array::from(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Any worker can: it needs no index. This empties `parts`, so that they can be collected meanwhile.
#[wasm_bindgen(js_name = runJob, unchecked_return_type = "Uint8Array<ArrayBuffer>[]")]
pub fn run_job(
    #[wasm_bindgen(unchecked_param_type = "Uint8Array[]")] parts: &Array,
) -> Result<Array, Thrown> {
    let written = Vec::from_iter(parts.iter().filter_map(|part| bytes_of(&part))).concat();
    parts.set_length(0);
    let work = Work::from_bytes(&written);
    drop(written);
    let made = work.and_then(Work::run).map_err(Error::from)?;
    Ok(made.iter().map(|bytes| array_of(bytes)).collect())
}
