//! A project's index on disk, safe against crashes and against other processes.
//!
//! ```text
//! projects/NAME-HASH/manifest      names the blobs; replaced in one step
//! projects/NAME-HASH/blobs/…       never changed once written
//! projects/NAME-HASH/project.json  which project this is, its embedder, and imported exclusions
//! locks/NAME-HASH.turn, .queue     the writer's lock, and that of whoever waits for it
//! ```

use std::{
    collections::HashSet,
    env,
    fs::{self, DirBuilder, File},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use async_trait::async_trait;
use dowse_engine::{
    Cause, Error, Lock, ProjectRecord, ProjectSettings, RecordChange, Result, Store,
};
use dowse_index::{Commit, Storage, blobs_of};

use super::{
    Machine, blob, blocking,
    lock::LockFiles,
    record::{StoredEmbedder, StoredRecord},
};
use crate::source::name_of;

const MANIFEST: &str = "manifest";
const BLOBS: &str = "blobs";
const RECORD: &str = "project.json";
/// Where a file is written before it gets its name.
const DRAFT: &str = "draft";
/// Backup tools, and our own walker, leave out a folder that holds this.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# Made by dowse.\n";

#[derive(Clone)]
pub struct ProjectStore {
    home: PathBuf,
    id: String,
    project: PathBuf,
}

/// A process works on one project, so the ids say nothing new.
#[async_trait(?Send)]
impl Store for Machine {
    async fn record(&self, _: &str) -> Result<Option<ProjectRecord>> {
        self.store()?.record().map(Some)
    }

    async fn manifest(&self, _: &str) -> Result<Option<Vec<u8>>> {
        self.store()?.read(MANIFEST)
    }

    async fn open_blobs(&self, _: &str, names: &[String]) -> Result<Box<dyn Storage>> {
        let folder = self.store()?.folder().join(BLOBS);
        Ok(Box::new(blob::open_all(&folder, names).map_err(|error| read_error(&folder, &error))?))
    }

    async fn write(
        &self,
        _: &str,
        change: RecordChange,
        commit: Option<Arc<Commit>>,
    ) -> Result<ProjectRecord> {
        let store = self.store()?.clone();
        let record = change(Some(store.record()?))?;
        let settings = record.settings.clone();
        blocking(move || store.write(settings, commit.as_deref())).await?;
        Ok(record)
    }

    async fn try_lock(&self, _: &str) -> Result<Option<Lock>> {
        let store = self.store()?;
        let lock = store.create_locks_folder().and_then(|()| store.lock_files().try_lock());
        Ok(lock.map_err(|error| store.write_error(&error))?.map(|file| Box::new(file) as Lock))
    }

    async fn lock(&self, _: &str) -> Result<Lock> {
        Ok(Box::new(self.store()?.lock().await?))
    }

    async fn is_lock_wanted(&self, _: &str) -> bool {
        let Some(store) = &self.store else { return false };
        store.lock_files().is_wanted().await
    }
}

impl Machine {
    fn store(&self) -> Result<&ProjectStore> {
        self.store.as_ref().ok_or_else(|| Error::internal("an exported file has no store"))
    }
}

impl ProjectStore {
    /// `project` need not exist any more. Nothing is written yet.
    pub fn of(project: &Path) -> anyhow::Result<Self> {
        let project = &real_path(&std::path::absolute(project)?);
        let name: String = name_of(project)
            .chars()
            .filter(|c| c.is_ascii_alphanumeric() || *c == '-')
            .take(32)
            .collect();
        let hash = blake3::hash(project.as_os_str().as_encoded_bytes()).to_hex();
        Ok(Self {
            home: home()?,
            id: format!("{name}-{}", &hash[..16]),
            project: project.to_owned(),
        })
    }

    /// Every project that has an index, in the order of their paths.
    pub fn all() -> anyhow::Result<Vec<Self>> {
        let home = home()?;
        let folders = fs::read_dir(home.join("projects")).into_iter().flatten().flatten();
        let store_of = |folder: fs::DirEntry| {
            let id = folder.file_name().into_string().ok()?;
            let store = Self { home: home.clone(), id, project: PathBuf::new() };
            let project = store.stored_record().unwrap_or_default().path.into();
            Some(Self { project, ..store }).filter(Self::exists)
        };
        let mut stores: Vec<Self> = folders.filter_map(store_of).collect();
        stores.sort_by(|a, b| a.project.cmp(&b.project));
        Ok(stores)
    }

    pub fn project(&self) -> &Path {
        &self.project
    }

    pub fn folder(&self) -> PathBuf {
        self.home.join("projects").join(&self.id)
    }

    pub fn exists(&self) -> bool {
        self.folder().join(MANIFEST).exists()
    }

    pub fn bytes(&self) -> u64 {
        let blobs = fs::read_dir(self.folder().join(BLOBS)).into_iter().flatten().flatten();
        blobs.filter_map(|blob| blob.metadata().ok()).map(|about| about.len()).sum()
    }

    /// Every path has one, whether or not anything is stored for it.
    pub fn record(&self) -> Result<ProjectRecord> {
        let name = name_of(&self.project);
        let mut record = ProjectRecord {
            id: self.id.clone(),
            source_name: name.clone(),
            name,
            ..Default::default()
        };
        let StoredRecord { embedder, exclude, .. } = self.stored_record()?;
        record.settings.embedder = embedder.map(StoredEmbedder::into_choice);
        record.settings.exclude = exclude;
        Ok(record)
    }

    pub async fn delete(&self) -> anyhow::Result<()> {
        let (_lock, folder) = (self.lock().await?, self.folder());
        // Without its manifest, whatever a crash leaves here counts as nothing.
        let _ = fs::remove_file(folder.join(MANIFEST));
        fs::remove_dir_all(&folder).with_context(|| format!("cannot delete {}", folder.display()))
    }

    async fn lock(&self) -> Result<File> {
        self.create_locks_folder().map_err(|error| self.write_error(&error))?;
        self.lock_files().lock().await.map_err(|error| self.write_error(&error))
    }

    fn create_locks_folder(&self) -> io::Result<()> {
        create_cache_folder(&self.home.join("locks"))
    }

    fn lock_files(&self) -> LockFiles {
        let path = |ending| self.home.join("locks").join(format!("{}.{ending}", self.id));
        LockFiles { lock: path("turn"), queue: path("queue") }
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.folder().join(name);
        match fs::read(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            other => other.map(Some).map_err(|error| read_error(&path, &error)),
        }
    }

    fn stored_record(&self) -> Result<StoredRecord> {
        Ok(serde_json::from_slice(&self.read(RECORD)?.unwrap_or_default()).unwrap_or_default())
    }

    fn write(&self, settings: ProjectSettings, commit: Option<&Commit>) -> Result<()> {
        let record = StoredRecord {
            path: self.project.to_string_lossy().into_owned(),
            embedder: settings.embedder.and_then(StoredEmbedder::of),
            exclude: settings.exclude,
        };
        let is_new_record = record != self.stored_record()?;
        let write = || {
            create_cache_folder(&self.home.join("projects"))?;
            fs::create_dir_all(self.folder().join(BLOBS))?;
            if is_new_record {
                self.replace(Path::new(RECORD), &serde_json::to_vec_pretty(&record)?)?;
            }
            let Some(commit) = commit else { return Ok(()) };
            for blob in &commit.put {
                self.replace(&Path::new(BLOBS).join(&blob.name), &blob.bytes)?;
            }
            sync_folder(&self.folder().join(BLOBS));
            self.replace(Path::new(MANIFEST), &commit.manifest)?;
            sync_folder(&self.folder());
            Ok(())
        };
        let written = write();
        if commit.is_some() {
            self.sweep();
        }
        written.map_err(|error| self.write_error(&error))
    }

    fn replace(&self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = self.folder();
        let mut draft = File::create(folder.join(DRAFT))?;
        draft.write_all(bytes)?;
        draft.sync_data()?;
        drop(draft);
        fs::rename(folder.join(DRAFT), folder.join(name))
    }

    /// Removes what the manifest does not name: old blobs, and those of commits that never ended.
    /// Whatever resists is tried again after the next commit.
    fn sweep(&self) {
        let folder = self.folder();
        let _ = fs::remove_file(folder.join(DRAFT));
        let named = match self.read(MANIFEST).map(|manifest| manifest.as_deref().map(blobs_of)) {
            Ok(None) => Vec::new(),
            Ok(Some(Ok(named))) => named,
            _ => return,
        };
        let named: HashSet<String> = named.into_iter().collect();
        for blob in fs::read_dir(folder.join(BLOBS)).into_iter().flatten().flatten() {
            if !blob.file_name().to_str().is_some_and(|name| named.contains(name)) {
                let _ = fs::remove_file(blob.path());
            }
        }
    }

    fn write_error(&self, error: &io::Error) -> Error {
        const ELSEWHERE: &str = "Set DOWSE_HOME to a folder that you can write to";
        let (cause, advice) = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => (
                Cause::DiskFull,
                "The index that was stored before is unchanged. To free room, list the stored \
                 projects with `dowse status --all` and delete some with `dowse -C DIR forget`, or \
                 set DOWSE_HOME to a folder on another disk",
            ),
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem if self.exists() => {
                (Cause::ReadOnly, ELSEWHERE)
            }
            _ => (Cause::Storage, ELSEWHERE),
        };
        Error::new(
            cause,
            format!("cannot store the index in {}: {error}. {advice}", self.home.display()),
        )
    }
}

fn read_error(path: &Path, error: &io::Error) -> Error {
    Error::new(Cause::Storage, format!("cannot read {}: {error}", path.display()))
}

/// Free of links, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => real_path(parent).join(name),
        None => path.to_owned(),
    })
}

fn home() -> anyhow::Result<PathBuf> {
    match env::var_os("DOWSE_HOME").filter(|home| !home.is_empty()) {
        Some(home) => Ok(std::path::absolute(home)?),
        None => {
            Ok(dirs::cache_dir().context("you have no cache folder; set DOWSE_HOME")?.join("dowse"))
        }
    }
}

/// For its owner alone, since an index holds source code.
fn create_cache_folder(folder: &Path) -> io::Result<()> {
    let tag = folder.join("CACHEDIR.TAG");
    if tag.exists() {
        return Ok(());
    }
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    fs::write(tag, CACHE_TAG)
}

/// Makes new names outlast a power cut, on systems that let a folder be opened.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
