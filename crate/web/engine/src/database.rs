//! IndexedDB. Each method is one transaction. `docs/format.md` describes the stores.

use std::collections::HashMap;

use dowse_index::Index;
use futures_util::future::join_all;
use js_sys::{Array, Object, Reflect, Uint8Array};
use rexie::{KeyRange, ObjectStore, Rexie, Store, Transaction, TransactionMode};
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::project_index::{Commit, ProjectIndex};

const NAME: &str = "dowse";
/// Raise this to add a store. A store that is left out of the list below is deleted.
const VERSION: u32 = 1;

/// By a project's id.
const PROJECTS: &str = "projects";
/// By a project's id.
const MANIFESTS: &str = "manifests";
/// By `[id, name]`.
const BLOBS: &str = "blobs";
/// By `[id, collection, key]`.
const RECORDS: &str = "records";

type Result<T, E = Failure> = std::result::Result<T, E>;

#[wasm_bindgen]
pub struct Database(Rexie);

#[wasm_bindgen]
impl Database {
    pub async fn open() -> Result<Database> {
        let stores = [PROJECTS, MANIFESTS, BLOBS, RECORDS].map(ObjectStore::new);
        let builder = Rexie::builder(NAME).version(VERSION);
        let builder = stores.into_iter().fold(builder, |all, store| all.add_object_store(store));
        Ok(Self(builder.build().await?))
    }

    #[wasm_bindgen(unchecked_return_type = "unknown[]")]
    pub async fn projects(&self) -> Result<Vec<JsValue>> {
        let (_, [projects]) = self.begin([PROJECTS], TransactionMode::ReadOnly)?;
        Ok(projects.get_all(None, None).await?)
    }

    /// Sets some fields of a project's record, and returns all of them.
    #[wasm_bindgen(js_name = updateProject)]
    pub async fn update_project(&self, id: String, fields: Object) -> Result<Object> {
        let (transaction, [projects]) = self.begin([PROJECTS], TransactionMode::ReadWrite)?;
        let record = update(&projects, &id, &fields).await?;
        end(transaction).await?;
        Ok(record)
    }

    #[wasm_bindgen(js_name = removeProject)]
    pub async fn remove_project(&self, id: String) -> Result<()> {
        let names = [PROJECTS, MANIFESTS, BLOBS, RECORDS];
        let (transaction, [projects, manifests, blobs, records]) =
            self.begin(names, TransactionMode::ReadWrite)?;
        for store in [projects, manifests] {
            store.delete((&id).into()).await?;
        }
        for store in [blobs, records] {
            store.delete(starting_with(&[&id])?.into()).await?;
        }
        end(transaction).await
    }

    /// A project's index. What is damaged is left out, and its status says so.
    pub async fn read(&self, id: String) -> Result<ProjectIndex> {
        let (_, [manifests, blobs]) = self.begin([MANIFESTS, BLOBS], TransactionMode::ReadOnly)?;
        let manifest = bytes_of(manifests.get((&id).into()).await?).unwrap_or_default();
        let names = match Index::blobs_of(&manifest) {
            Err(error @ dowse_index::Error::NewerFormat(_)) => return Err(error.into()),
            Err(_) => {
                let strays = blobs.get_all_keys(Some(starting_with(&[&id])?), None).await?;
                let names = strays.iter().filter_map(|key| Array::from(key).get(1).as_string());
                return Ok(ProjectIndex::in_place_of_damaged(manifest, names.collect()));
            }
            Ok(names) => names,
        };
        let get = async |blobs: &Store, name| blobs.get(key(&[&id, name])).await.map(bytes_of);
        let outcomes = join_all(names.iter().map(|name| get(&blobs, name))).await;
        let mut found = HashMap::new();
        for (name, mut outcome) in names.iter().zip(outcomes) {
            // Chromium keeps a large value in a file, and fails the request if that is damaged.
            // One failure ends the transaction, so it must not be held against the other blobs.
            if outcome.is_err() {
                let (_, [blobs]) = self.begin([BLOBS], TransactionMode::ReadOnly)?;
                outcome = get(&blobs, name).await;
            }
            found.extend(outcome.ok().flatten().map(|bytes| (name.as_str(), bytes)));
        }
        Ok(Index::open(&manifest, |name| found.remove(name))?.into())
    }

    /// Whether no other tab has written since `index` was read or stored.
    #[wasm_bindgen(js_name = isCurrent)]
    pub async fn is_current(&self, id: String, index: &ProjectIndex) -> Result<bool> {
        let (_, [manifests]) = self.begin([MANIFESTS], TransactionMode::ReadOnly)?;
        let manifest = bytes_of(manifests.get(id.into()).await?).unwrap_or_default();
        Ok(index.came_from(&manifest))
    }

    /// Like `updateProject`, with the index. A project whose `fields` have an `id` may be new.
    pub async fn commit(&self, id: String, fields: Object, commit: Commit) -> Result<Object> {
        let (transaction, [projects, manifests, blobs]) =
            self.begin([PROJECTS, MANIFESTS, BLOBS], TransactionMode::ReadWrite)?;
        let write = async {
            let record = update(&projects, &id, &fields).await?;
            let changes = commit.changes();
            for name in &changes.delete {
                blobs.delete(key(&[&id, name])).await?;
            }
            for blob in &changes.put {
                blobs
                    .put(&Uint8Array::from(&blob.bytes[..]), Some(&key(&[&id, &blob.name])))
                    .await?;
            }
            manifests.put(&Uint8Array::from(&changes.manifest[..]), Some(&(&id).into())).await?;
            Ok(record)
        };
        let record: Result<Object> = write.await;
        if record.is_ok() {
            end(transaction).await?;
            commit.stored();
        } else {
            // A failed request has aborted it already. One that could not even be made has not.
            let _ = transaction.abort().await;
        }
        record
    }

    #[wasm_bindgen(js_name = listRecords, unchecked_return_type = "unknown[]")]
    pub async fn list_records(&self, id: String, collection: String) -> Result<Vec<JsValue>> {
        let (_, [records]) = self.begin([RECORDS], TransactionMode::ReadOnly)?;
        Ok(records.get_all(Some(starting_with(&[&id, &collection])?), None).await?)
    }

    #[wasm_bindgen(js_name = getRecord, unchecked_return_type = "unknown")]
    pub async fn get_record(
        &self,
        id: String,
        collection: String,
        name: String,
    ) -> Result<JsValue> {
        let (_, [records]) = self.begin([RECORDS], TransactionMode::ReadOnly)?;
        Ok(records.get(key(&[&id, &collection, &name])).await?.unwrap_or(JsValue::UNDEFINED))
    }

    /// `undefined` deletes. The id `""` is for what belongs to no project.
    #[wasm_bindgen(js_name = setRecord)]
    pub async fn set_record(
        &self,
        id: String,
        collection: String,
        name: String,
        #[wasm_bindgen(unchecked_param_type = "unknown")] value: JsValue,
    ) -> Result<()> {
        let (transaction, [projects, records]) =
            self.begin([PROJECTS, RECORDS], TransactionMode::ReadWrite)?;
        let key = key(&[&id, &collection, &name]);
        if value.is_undefined() {
            records.delete(key).await?;
        } else if id.is_empty() || projects.key_exists(id.into()).await? {
            records.put(&value, Some(&key)).await?;
        } else {
            return Err(deleted());
        }
        end(transaction).await
    }
}

impl Database {
    fn begin<const N: usize>(
        &self,
        names: [&str; N],
        mode: TransactionMode,
    ) -> Result<(Transaction, [Store; N])> {
        let transaction = self.0.transaction(&names, mode)?;
        let stores: Vec<Store> =
            names.iter().map(|name| transaction.store(name)).collect::<Result<_, _>>()?;
        let stores = stores.try_into().map_err(|_| Failure::internal("a store is missing"))?;
        Ok((transaction, stores))
    }
}

async fn end(transaction: Transaction) -> Result<()> {
    // Every request succeeded, so it is the disk that refused. rexie does not pass on the details.
    if transaction.done().await?.is_committed() { Ok(()) } else { Err(Failure::disk_full()) }
}

async fn update(projects: &Store, id: &str, fields: &Object) -> Result<Object> {
    let record = match projects.get(id.into()).await? {
        Some(record) => record.unchecked_into(),
        None if Reflect::has(fields, &"id".into()) == Ok(true) => Object::new(),
        None => return Err(deleted()),
    };
    projects.put(&Object::assign(&record, fields), Some(&id.into())).await?;
    Ok(record)
}

fn deleted() -> Failure {
    Failure::new("storage", "The project has been deleted")
}

fn key(parts: &[&str]) -> JsValue {
    parts.iter().copied().map(JsValue::from).collect::<Array>().into()
}

fn starting_with(parts: &[&str]) -> Result<KeyRange> {
    // An array sorts after every string.
    let last = Array::from(&key(parts));
    last.push(&Array::new());
    Ok(KeyRange::bound(&key(parts), &last, None, None).map_err(rexie::Error::from)?)
}

fn bytes_of(value: Option<JsValue>) -> Option<Vec<u8>> {
    value?.dyn_ref().map(Uint8Array::to_vec)
}
