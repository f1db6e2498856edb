//! The parser as a wasm module, built once for each grammar pack.

use dowse_index::{Batch, PendingFile};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// Turns files into a batch for the engine, again and again.
#[wasm_bindgen]
pub struct Parser {
    parser: dowse_syntax::Parser,
    batch: Batch,
}

#[wasm_bindgen]
impl Parser {
    #[wasm_bindgen(constructor)]
    #[expect(clippy::new_without_default, reason = "only JavaScript makes one")]
    pub fn new() -> Self {
        console_error_panic_hook::set_once();
        // Growing wasm memory is slow, and the allocator would do it 64 KiB at a time.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(32 << 20)));
        Self { parser: dowse_syntax::Parser::new(dowse_grammars::find), batch: Batch::default() }
    }

    /// With a `fallback`, the file is cut as plain text, for that reason.
    pub fn add(
        &mut self,
        file: Ts<PendingFile>,
        bytes: &[u8],
        fallback: Option<String>,
    ) -> Result<(), JsError> {
        let file = file.to_rust()?;
        let language = file.entry.language.as_deref();
        self.batch.add(&file, bytes, |path, text| match &fallback {
            None => self.parser.parse_as(language, path, text),
            Some(reason) => dowse_syntax::Parser::parse_plainly(language, path, text, reason),
        });
        Ok(())
    }

    #[wasm_bindgen(js_name = addUnreadable)]
    pub fn add_unreadable(&mut self, file: Ts<PendingFile>, cause: &str) -> Result<(), JsError> {
        self.batch.add_unreadable(&file.to_rust()?, cause);
        Ok(())
    }

    /// The files added since the last call.
    pub fn finish(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.batch).finish()
    }
}
