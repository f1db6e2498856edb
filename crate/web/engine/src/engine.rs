//! What the worker's script calls. An action's failure reaches the page as a problem, not from here.

use std::{pin::pin, rc::Rc};

use dowse_engine::{EmbedderChoice, Error, Library, Query, QueryAnswer, Request, Summary};
use futures_util::future::{Either, select};
use js_sys::Promise;
use tsify::Ts;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::{
    archive::ZipSource,
    client::Export,
    convert::{Thrown, from_js, to_js},
    folder::BrowserFolder,
    host::Browser,
    imports::{ExportReader, FolderReader, JsHost},
};

#[wasm_bindgen(js_name = Library)]
pub struct WasmLibrary(Rc<Library>);

#[wasm_bindgen(js_class = Library)]
impl WasmLibrary {
    #[wasm_bindgen(constructor)]
    pub fn new(host: JsHost) -> Self {
        let browser = Rc::new(Browser(host));
        Self(Library::new(browser.clone(), browser))
    }

    pub async fn handle(&self, request: Ts<Request>) -> Result<(), Thrown> {
        let _ = self.0.handle(from_js(request.js_value())?).await;
        Ok(())
    }

    /// Resolves with nothing if `cancelled` resolves first.
    pub async fn query(
        &self,
        query: Ts<Query>,
        #[wasm_bindgen(unchecked_param_type = "Promise<void>")] cancelled: Promise,
    ) -> Result<Option<Ts<QueryAnswer>>, Thrown> {
        let answer = pin!(self.0.query(from_js(query.js_value())?));
        match select(answer, JsFuture::from(cancelled)).await {
            Either::Left((answer, _)) => Ok(Some(Ts::new_unchecked(to_js(&answer?)?))),
            Either::Right(_) => Ok(None),
        }
    }

    #[wasm_bindgen(js_name = addFolder)]
    pub async fn add_folder(&self, folder: FolderReader) {
        let _ = self.0.add(Rc::new(BrowserFolder(folder))).await;
    }

    #[wasm_bindgen(js_name = addZip)]
    pub async fn add_zip(&self, file: Blob, name: String) {
        let _ = self.0.add(Rc::new(ZipSource::new(file, name))).await;
    }

    #[wasm_bindgen(js_name = addExport)]
    pub async fn add_export(&self, file: ExportReader) {
        let _ = self.0.import(&Export(file)).await;
    }

    /// Says how the folder of the open project with this id can be read again.
    pub fn attach(&self, id: &str, folder: FolderReader) {
        self.0.attach(id, Rc::new(BrowserFolder(folder)));
    }

    #[wasm_bindgen(js_name = toExport)]
    pub async fn to_export(&self, id: String) -> Result<Vec<u8>, Thrown> {
        Ok(self.0.export(&id).await.map_err(in_sentences)?)
    }

    #[wasm_bindgen(js_name = addSummaries)]
    pub async fn add_summaries(
        &self,
        id: String,
        summaries: Vec<Ts<Summary>>,
    ) -> Result<(), Thrown> {
        let summaries =
            summaries.iter().map(|one| from_js(one.js_value())).collect::<Result<_, _>>()?;
        Ok(self.0.add_summaries(&id, summaries).await.map_err(in_sentences)?)
    }

    /// Resolves with the length of its vectors.
    #[wasm_bindgen(js_name = testEmbedder)]
    pub async fn test_embedder(&self, choice: Ts<EmbedderChoice>) -> Result<usize, Thrown> {
        Ok(self.0.test_embedder(from_js(choice.js_value())?).await.map_err(in_sentences)?)
    }
}

fn in_sentences(error: Error) -> Error {
    Error::new(error.cause, error.sentence())
}
