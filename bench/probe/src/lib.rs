//! What the benchmarks need in wasm and the page does not.

use dowse_index::Writer;
use dowse_types::Vector;
use wasm_bindgen::prelude::*;

/// tree-sitter alone, with the grammars and compiler settings that the page has.
#[wasm_bindgen]
#[derive(Default)]
pub struct BareParser(tree_sitter::Parser);

#[wasm_bindgen]
impl BareParser {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds a tree and drops it. False if there is no such grammar.
    pub fn parse(&mut self, grammar: &str, text: &[u8]) -> Result<bool, JsError> {
        let Some(language) = dowse_grammars::find(grammar) else { return Ok(false) };
        self.0.set_language(&language.into())?;
        Ok(self.0.parse(text, None).is_some())
    }
}

/// The share of each query's `top` nearest texts that the graphs of an exported index find.
#[wasm_bindgen]
pub fn recall(export: &[u8], queries: &[f32], top: usize) -> Result<f64, JsError> {
    let mut index = Writer::import(export)?.index;
    index.run_jobs()?;
    let dimensions = index.dimensions().ok_or_else(|| JsError::new("the index has no vectors"))?;
    let (mut found, mut wanted) = (0, 0);
    for query in queries.chunks(dimensions).map(Vector::quantize) {
        let (near, exact) =
            (index.nearest(&query, top), index.nearest_exactly(&query, top, |_| true));
        found += exact.iter().filter(|text| near.contains(text)).count();
        wanted += exact.len();
    }
    Ok(found as f64 / wanted as f64)
}
