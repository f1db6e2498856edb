use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    collections::BTreeMap,
    io,
    ops::Range,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use async_trait::async_trait;
use dowse_engine::{Cause, Error, Lock, ProjectRecord, RecordChange, Result, Store};
use dowse_index::{Commit, Storage, StoredBlob};
use tokio::sync::Mutex;

use super::Process;

#[derive(Default)]
pub struct SimulatedStore {
    pub projects: RefCell<BTreeMap<String, Stored>>,
    /// Why writes fail, while they do.
    pub refusal: Cell<Option<Cause>>,
    /// Makes the next read of a blob fail.
    pub fails_next_read: Arc<AtomicBool>,
    /// The simulations write one project at a time.
    lock: Arc<Mutex<()>>,
    waiting: Rc<()>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Stored {
    pub record: ProjectRecord,
    pub manifest: Option<Vec<u8>>,
    pub blobs: BTreeMap<String, Vec<u8>>,
}

impl SimulatedStore {
    pub fn only_record(&self) -> Option<ProjectRecord> {
        let projects = self.projects.borrow();
        assert!(projects.len() <= 1, "there are several projects");
        Some(projects.values().next()?.record.clone())
    }

    pub fn add(&self, record: ProjectRecord) -> ProjectRecord {
        let stored = Stored { record: record.clone(), ..Stored::default() };
        self.projects.borrow_mut().insert(record.id.clone(), stored);
        record
    }

    /// As another process would that has been suspended.
    pub async fn hold_lock(&self) -> impl Sized + use<> {
        Arc::clone(&self.lock).lock_owned().await
    }
}

#[async_trait(?Send)]
impl Store for Process {
    async fn record(&self, id: &str) -> Result<Option<ProjectRecord>> {
        self.world.delay(5).await;
        Ok(self.world.store.projects.borrow().get(id).map(|stored| stored.record.clone()))
    }

    async fn manifest(&self, id: &str) -> Result<Option<Vec<u8>>> {
        self.world.delay(5).await;
        Ok(self.world.store.projects.borrow().get(id).and_then(|stored| stored.manifest.clone()))
    }

    async fn open_blobs(&self, id: &str, names: &[String]) -> Result<Box<dyn Storage>> {
        self.world.delay(100).await;
        let (store, mut blobs) = (&self.world.store, BTreeMap::<_, Arc<dyn StoredBlob>>::new());
        for name in names {
            let bytes =
                store.projects.borrow().get(id).and_then(|stored| stored.blobs.get(name).cloned());
            let fails = Arc::clone(&store.fails_next_read);
            blobs.extend(bytes.map(|bytes| (name.clone(), Arc::new(Blob { bytes, fails }) as _)));
        }
        Ok(Box::new(blobs))
    }

    async fn write(
        &self,
        id: &str,
        change: RecordChange,
        commit: Option<Arc<Commit>>,
    ) -> Result<ProjectRecord> {
        self.world.delay(100).await;
        let store = &self.world.store;
        if let Some(cause) = store.refusal.get() {
            return Err(Error::new(cause, "the store refuses"));
        }
        let mut projects = store.projects.borrow_mut();
        let record = change(projects.get(id).map(|stored| stored.record.clone()))?;
        let stored = projects.entry(id.to_owned()).or_default();
        stored.record = record.clone();
        if let Some(commit) = commit {
            assert!(store.lock.try_lock().is_err(), "a commit without the lock");
            stored
                .blobs
                .extend(commit.put.iter().map(|blob| (blob.name.clone(), blob.bytes.to_vec())));
            stored.blobs.retain(|name, _| commit.keep.contains(name));
            assert_eq!(stored.blobs.len(), commit.keep.len(), "a commit names a blob that is gone");
            stored.manifest = Some(commit.manifest.clone());
        }
        self.world.announce(self);
        Ok(record)
    }

    async fn try_lock(&self, _: &str) -> Result<Option<Lock>> {
        self.world.delay(5).await;
        if self.world.store.refusal.get() == Some(Cause::ReadOnly) {
            return Err(Error::new(Cause::ReadOnly, "the store refuses"));
        }
        Ok(Arc::clone(&self.world.store.lock)
            .try_lock_owned()
            .ok()
            .map(|lock| Box::new(lock) as Lock))
    }

    async fn lock(&self, _: &str) -> Result<Lock> {
        let _waiting = Rc::clone(&self.world.store.waiting);
        Ok(Box::new(Arc::clone(&self.world.store.lock).lock_owned().await))
    }

    async fn is_lock_wanted(&self, _: &str) -> bool {
        Rc::strong_count(&self.world.store.waiting) > 1
    }
}

struct Blob {
    bytes: Vec<u8>,
    fails: Arc<AtomicBool>,
}

impl StoredBlob for Blob {
    fn size(&self) -> u64 {
        self.bytes.size()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        match self.fails.swap(false, Relaxed) {
            true => Err(io::Error::other("too many open files")),
            false => self.bytes.read(range),
        }
    }
}
