//! The engine's host in a browser: IndexedDB, Web Locks, Web Workers and `fetch`.

use std::{collections::BTreeMap, rc::Rc, sync::Arc, time::Duration};

use async_trait::async_trait;
use dowse_engine::{
    Clock, EmbedderChoice, EmbeddingRequest, Endpoint, EndpointResponse, Error, FileToParse, Lane,
    LocalModel, Lock, Network, ProjectRecord, RecordChange, Result, Store, WorkerFailure, Workers,
};
use dowse_index::{Commit, Made, Storage, StoredBlob, Work};
use dowse_types::EmbedderId;
use futures_util::future::LocalBoxFuture;
use js_sys::{Array, Float32Array};
use wasm_bindgen::prelude::*;

use crate::{
    blob::BrowserBlob,
    convert::{
        Abort, Thrown, array_of, bytes_of, caught, field, from_js, object, to_js, to_js_with_nulls,
    },
    imports::{JsHost, JsModel, now},
    job,
};

pub struct Browser(pub JsHost);

#[async_trait(?Send)]
impl Clock for Browser {
    fn now(&self) -> Duration {
        Duration::from_secs_f64(now() / 1000.0)
    }

    fn since_1970(&self) -> Duration {
        Duration::from_secs_f64(js_sys::Date::now().max(0.0) / 1000.0)
    }

    async fn sleep(&self, time: Duration) {
        self.0.sleep(time.as_secs_f64() * 1000.0).await;
    }

    fn spawn(&self, task: LocalBoxFuture<'static, ()>) {
        wasm_bindgen_futures::spawn_local(task);
    }
}

#[async_trait(?Send)]
impl Store for Browser {
    async fn record(&self, id: &str) -> Result<Option<ProjectRecord>> {
        from_js(self.0.record(id).await.map_err(caught)?)
    }

    async fn manifest(&self, id: &str) -> Result<Option<Vec<u8>>> {
        let manifest = self.0.manifest(id).await.map_err(caught)?;
        Ok((!manifest.is_undefined()).then(|| bytes_of(&manifest).unwrap_or_default()))
    }

    async fn open_blobs(&self, id: &str, names: &[String]) -> Result<Box<dyn Storage>> {
        let values = Array::from(&self.0.blobs(id, names.to_vec()).await.map_err(caught)?);
        let open = |(name, value): (&String, JsValue)| {
            let blob: Arc<dyn StoredBlob> = match value.dyn_into() {
                Ok(blob) => Arc::new(BrowserBlob::new(blob)),
                Err(value) => Arc::new(bytes_of(&value)?),
            };
            Some((name.clone(), blob))
        };
        Ok(Box::new(names.iter().zip(values).filter_map(open).collect::<BTreeMap<_, _>>()))
    }

    async fn write(
        &self,
        id: &str,
        change: RecordChange,
        commit: Option<Arc<Commit>>,
    ) -> Result<ProjectRecord> {
        let change = Closure::once_into_js(|old: JsValue| -> Result<JsValue, JsValue> {
            let new = from_js(old).and_then(change).and_then(|new| to_js_with_nulls(&new));
            new.map_err(|error| Thrown::from(error).into())
        });
        let commit = commit.map_or(JsValue::UNDEFINED, |commit| {
            let blobs = commit.put.iter();
            let put = blobs.map(|blob| {
                object([("name", (&blob.name).into()), ("bytes", array_of(&blob.bytes))])
            });
            object([
                ("manifest", array_of(&commit.manifest)),
                ("put", put.collect::<Array>().into()),
                ("keep", commit.keep.iter().map(JsValue::from).collect::<Array>().into()),
            ])
        });
        from_js(self.0.write(id, change, commit).await.map_err(caught)?)
    }

    async fn try_lock(&self, id: &str) -> Result<Option<Lock>> {
        let release = Abort::on_drop();
        let is_granted =
            self.0.lock(id, false, release.signal()).await.map_err(caught)?.is_truthy();
        Ok(is_granted.then(|| Box::new(release) as Lock))
    }

    async fn lock(&self, id: &str) -> Result<Lock> {
        let release = Abort::on_drop();
        self.0.lock(id, true, release.signal()).await.map_err(caught)?;
        Ok(Box::new(release))
    }

    async fn is_lock_wanted(&self, id: &str) -> bool {
        self.0.is_lock_wanted(id).await.is_ok_and(|is_wanted| is_wanted.is_truthy())
    }
}

#[async_trait(?Send)]
impl Workers for Browser {
    fn count(&self) -> usize {
        self.0.worker_count()
    }

    fn prefetch_grammars(&self, pack: Option<&'static str>) {
        self.0.prefetch_grammars(pack);
    }

    async fn parse(
        &self,
        pack: Option<&'static str>,
        files: Arc<Vec<FileToParse>>,
    ) -> Result<Vec<u8>, WorkerFailure> {
        let file_to_js = |FileToParse { file, content, fallback }: &FileToParse| {
            let content = content.as_deref().map_or_else(JsValue::from, array_of);
            Ok(object([
                ("file", to_js(file)?),
                ("content", content),
                ("fallback", to_js(fallback)?),
            ]))
        };
        let files = files
            .iter()
            .map(file_to_js)
            .collect::<Result<_>>()
            .map_err(WorkerFailure::Unavailable)?;
        let abort = Abort::on_drop();
        outcome_of(self.0.parse(pack, files, abort.signal()).await, bytes_of)
    }

    async fn run_job(&self, work: Work) -> Result<Made, WorkerFailure> {
        let parts =
            job::parts_of(&work).map_err(|error| WorkerFailure::Unavailable(error.into()))?;
        let abort = Abort::on_drop();
        let made_of =
            |all: &JsValue| all.dyn_ref::<Array>()?.iter().map(|it| bytes_of(&it)).collect();
        outcome_of(self.0.run_job(parts, abort.signal()).await, made_of)
    }

    async fn local_model(&self, choice: &EmbedderChoice) -> Result<Rc<dyn LocalModel>> {
        let id = match choice {
            EmbedderChoice::Onnx { sha256, .. } => EmbedderId::onnx(sha256),
            _ => EmbedderId::built_in(),
        };
        Ok(Rc::new(Model { id, model: self.0.local_model(to_js(choice)?) }))
    }

    fn release_idle(&self) {
        self.0.release_idle();
    }
}

#[async_trait(?Send)]
impl Network for Browser {
    async fn post(
        &self,
        endpoint: &Endpoint,
        path: &str,
        request: &EmbeddingRequest,
    ) -> Result<EndpointResponse> {
        let (body, abort) =
            (serde_json::to_string(request).map_err(Error::internal)?, Abort::on_drop());
        from_js(self.0.post(to_js(endpoint)?, path, &body, abort.signal()).await.map_err(caught)?)
    }

    fn place_of_key(&self) -> &'static str {
        "the key in the settings"
    }
}

struct Model {
    id: EmbedderId,
    model: JsModel,
}

#[async_trait(?Send)]
impl LocalModel for Model {
    fn id(&self) -> EmbedderId {
        self.id.clone()
    }

    async fn load(&self, downloaded: Rc<dyn Fn(u64, u64)>) -> Result<()> {
        let show = Closure::<dyn Fn(f64, f64)>::new(move |done, total| {
            downloaded(done as u64, total as u64)
        });
        self.model.load(show.into_js_value().into()).await.map(drop).map_err(caught)
    }

    async fn embed(&self, texts: Vec<String>, lane: Lane) -> Result<Vec<Vec<f32>>> {
        let (count, abort) = (texts.len().max(1), Abort::on_drop());
        let floats = self.model.embed(texts, lane == Lane::Resident, abort.signal()).await;
        let floats = Float32Array::from(floats.map_err(caught)?).to_vec();
        Ok(floats.chunks((floats.len() / count).max(1)).map(<[f32]>::to_vec).collect())
    }
}

fn outcome_of<T>(
    outcome: Result<JsValue, JsValue>,
    success_of: fn(&JsValue) -> Option<T>,
) -> Result<T, WorkerFailure> {
    let outcome = outcome.map_err(|thrown| WorkerFailure::Unavailable(caught(thrown)))?;
    success_of(&outcome).ok_or_else(|| WorkerFailure::Crashed {
        at: field(&outcome, "at").as_f64().map(|at| at as usize),
        cause: field(&outcome, "cause").as_string().unwrap_or_default(),
    })
}
