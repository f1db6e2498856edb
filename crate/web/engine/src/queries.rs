//! What the page may ask of the open index.
//!
//! A method takes one request or none. One that can use a vector takes it second, and has a twin
//! ending in `Wants` that names the text to embed.

use std::{cell::RefCell, rc::Rc};

use dowse_index::Index;
use dowse_search::{
    CallPath, CallPathRequest, Calls, Completion, CompletionRequest, Context, ContextRequest,
    Definitions, FileRow, FileView, Impact, ImpactRequest, MapRequest, NameAt, Overview,
    SearchRequest, SearchResponse, Searcher, ToolCall, ToolDefinition, ToolResult,
};
use dowse_types::Vector;
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::to_js;

pub(crate) type Answer<T> = Result<Ts<T>, JsError>;
type Answers<T> = Result<Vec<Ts<T>>, JsError>;

#[wasm_bindgen]
pub struct Queries {
    pub(crate) index: Rc<RefCell<Index>>,
}

impl Queries {
    pub fn new(index: Rc<RefCell<Index>>) -> Self {
        Self { index }
    }

    fn with<T>(&self, question: impl FnOnce(Searcher) -> T) -> T {
        question(Searcher::new(&self.index.borrow()))
    }

    fn ask<T: Tsify + Serialize>(
        &self,
        question: impl FnOnce(Searcher) -> dowse_search::Result<T>,
    ) -> Answer<T> {
        Ok(to_js(&self.with(question)?)?)
    }
}

#[wasm_bindgen]
impl Queries {
    #[wasm_bindgen(js_name = searchWants)]
    pub fn search_wants(&self, request: Ts<SearchRequest>) -> Result<Option<String>, JsError> {
        let request = request.to_rust()?;
        Ok(self.with(|searcher| searcher.search_wants(&request)))
    }

    pub fn search(
        &self,
        request: Ts<SearchRequest>,
        vector: Option<Vec<f32>>,
    ) -> Answer<SearchResponse> {
        let request = request.to_rust()?;
        self.ask(|searcher| searcher.search(&request, quantized(vector).as_ref()))
    }

    #[wasm_bindgen(js_name = contextWants)]
    pub fn context_wants(&self, request: Ts<ContextRequest>) -> Result<Option<String>, JsError> {
        let request = request.to_rust()?;
        Ok(self.with(|searcher| searcher.context_wants(&request)))
    }

    pub fn context(
        &self,
        request: Ts<ContextRequest>,
        vector: Option<Vec<f32>>,
    ) -> Answer<Context> {
        let request = request.to_rust()?;
        self.ask(|searcher| searcher.context(&request, quantized(vector).as_ref()))
    }

    pub fn tools(&self) -> Answers<ToolDefinition> {
        each(&dowse_search::tool_definitions())
    }

    pub fn instructions(&self) -> String {
        dowse_search::INSTRUCTIONS.to_owned()
    }

    #[wasm_bindgen(js_name = callToolWants)]
    pub fn call_tool_wants(&self, call: Ts<ToolCall>) -> Result<Option<String>, JsError> {
        let call = call.to_rust()?;
        Ok(self.with(|searcher| searcher.tool_wants(&call)))
    }

    #[wasm_bindgen(js_name = callTool)]
    pub fn call_tool(&self, call: Ts<ToolCall>, vector: Option<Vec<f32>>) -> Answer<ToolResult> {
        let call = call.to_rust()?;
        self.ask(|searcher| Ok(searcher.tool(&call, quantized(vector).as_ref())))
    }

    pub fn definition(&self, target: &str) -> Answer<Definitions> {
        self.ask(|searcher| searcher.definition(target))
    }

    #[wasm_bindgen(js_name = definitionAt)]
    pub fn definition_at(&self, name: Ts<NameAt>) -> Answer<Definitions> {
        let name = name.to_rust()?;
        self.ask(|searcher| searcher.definition_at(&name))
    }

    pub fn callers(&self, target: &str) -> Answer<Calls> {
        self.ask(|searcher| searcher.callers(target))
    }

    pub fn callees(&self, target: &str) -> Answer<Calls> {
        self.ask(|searcher| searcher.callees(target))
    }

    pub fn impact(&self, request: Ts<ImpactRequest>) -> Answer<Impact> {
        let request = request.to_rust()?;
        self.ask(|searcher| searcher.impact(&request))
    }

    #[wasm_bindgen(js_name = callPath)]
    pub fn call_path(&self, request: Ts<CallPathRequest>) -> Answer<CallPath> {
        let request = request.to_rust()?;
        self.ask(|searcher| searcher.call_path(&request))
    }

    #[wasm_bindgen(js_name = projectMap)]
    pub fn project_map(&self, request: Ts<MapRequest>) -> Answer<Context> {
        let request = request.to_rust()?;
        self.ask(|searcher| searcher.project_map(&request))
    }

    pub fn overview(&self) -> Answer<Overview> {
        self.ask(|searcher| searcher.overview())
    }

    pub fn files(&self) -> Answers<FileRow> {
        each(&self.with(|searcher| searcher.files()))
    }

    pub fn file(&self, path: &str) -> Answer<FileView> {
        self.ask(|searcher| searcher.file(path))
    }

    pub fn complete(&self, request: Ts<CompletionRequest>) -> Answers<Completion> {
        let request = request.to_rust()?;
        each(&self.with(|searcher| searcher.complete(&request))?)
    }

    pub fn mask(&self, text: &str) -> String {
        dowse_search::mask_secrets(text).into_owned()
    }

    #[wasm_bindgen(js_name = countTokens, unchecked_return_type = "number[]")]
    pub fn count_tokens(&self, texts: Vec<String>) -> Vec<JsValue> {
        texts.iter().map(|text| (dowse_search::estimate_tokens(text) as f64).into()).collect()
    }
}

fn quantized(vector: Option<Vec<f32>>) -> Option<Vector> {
    vector.map(|floats| Vector::quantize(&floats))
}

fn each<T: Tsify + Serialize>(items: &[T]) -> Answers<T> {
    Ok(items.iter().map(to_js).collect::<Result<_, _>>()?)
}
