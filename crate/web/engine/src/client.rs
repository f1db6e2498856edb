//! The library's client: the page, by way of the worker's script.

use std::rc::Rc;

use async_trait::async_trait;
use dowse_engine::{
    Client, Error, ExportFile, ProjectRecord, Result, SameNameAnswer, SameNameQuestion, Update,
};
use wasm_bindgen::prelude::*;

use crate::{
    convert::{Abort, bytes_of, caught, from_js, to_js_with_nulls},
    host::Browser,
    imports::ExportReader,
};

#[async_trait(?Send)]
impl Client for Browser {
    fn update(&self, updates: Vec<Update>) {
        self.0.update(to_js_with_nulls(&updates).unwrap_throw());
    }

    async fn ask(&self, question: SameNameQuestion) -> SameNameAnswer {
        let abort = Abort::on_drop();
        let answer = self.0.ask(to_js_with_nulls(&question).unwrap_throw(), abort.signal()).await;
        answer.map_err(caught).and_then(from_js).unwrap_or(SameNameAnswer::Cancel)
    }

    async fn records(&self) -> Result<Vec<ProjectRecord>> {
        let records = js_sys::Array::from(&self.0.records().await.map_err(caught)?);
        // One that only a newer Dowse can read must not hide the others.
        Ok(records.into_iter().filter_map(|record| from_js(record).ok()).collect())
    }

    async fn remove(&self, id: &str) -> Result<()> {
        self.0.remove(id).await.map(drop).map_err(caught)
    }

    async fn forget_folder(&self, id: &str) -> Result<()> {
        self.0.forget_folder(id).await.map(drop).map_err(caught)
    }

    async fn remove_onnx_model(&self, sha256: &str) -> Result<()> {
        self.0.remove_onnx_model(sha256).await.map(drop).map_err(caught)
    }

    fn new_id(&self) -> String {
        self.0.new_id()
    }

    async fn load_word_table(&self) -> Result<()> {
        let bytes = bytes_of(&self.0.word_table().await.map_err(caught)?).unwrap_or_default();
        let is_table = dowse_lexicon::Lexicon::install(bytes.leak());
        is_table.then_some(()).ok_or_else(|| Error::internal("the word table is damaged"))
    }

    async fn prepare_for_offline(&self) {
        // Nobody waits for these files. If one is ever needed, its failure is shown then.
        let _ = self.0.prepare_for_offline().await;
    }
}

pub struct Export(pub ExportReader);

#[async_trait(?Send)]
impl ExportFile for Export {
    fn sample_id(&self) -> Option<String> {
        self.0.sample_id()
    }

    async fn read(&self, downloaded: Rc<dyn Fn(u64, Option<u64>)>) -> Result<Vec<u8>> {
        let show = move |done: f64, total: Option<f64>| {
            downloaded(done as u64, total.map(|total| total as u64))
        };
        let (show, abort) = (Closure::<dyn Fn(f64, Option<f64>)>::new(show), Abort::on_drop());
        let bytes =
            self.0.read(show.into_js_value().into(), abort.signal()).await.map_err(caught)?;
        Ok(bytes_of(&bytes).unwrap_or_default())
    }
}
