//! A project's index on disk, safe against crashes and against other processes.
//!
//! ```text
//! projects/NAME-HASH/manifest      names the blobs; replaced in one step
//! projects/NAME-HASH/blobs/…       never changed once written
//! projects/NAME-HASH/project.json  which project this is, and its choice of embedder
//! locks/NAME-HASH.turn, .queue     see `Turn`
//! ```

use std::{
    collections::HashSet,
    env,
    fs::{self, DirBuilder, File, TryLockError},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, anyhow};
use dowse_index::{Commit, Index};
use serde::{Deserialize, Serialize};

use crate::{model::Choice, project::name_of, terminal::say};

const MANIFEST: &str = "manifest";
const BLOBS: &str = "blobs";
const RECORD: &str = "project.json";
/// Where a file is written before it gets its name.
const DRAFT: &str = "draft";
/// Backup tools, and our own walker, leave out a folder that holds this.
const CACHE_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# Made by dowse.\n";
/// How long to wait for another process before saying so.
const QUIET_WAIT: Duration = Duration::from_millis(1500);

#[derive(Clone)]
pub struct Store {
    home: PathBuf,
    id: String,
    project: PathBuf,
}

/// What is kept about a project beside its index. A field that a later release adds is ignored.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    path: String,
    embedder: Option<Choice>,
}

impl Store {
    /// `project` need not exist any more. Nothing is written yet.
    pub fn of(project: &Path) -> Result<Self> {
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
    pub fn all() -> Result<Vec<Self>> {
        let home = home()?;
        let folders = fs::read_dir(home.join("projects")).into_iter().flatten().flatten();
        let store_of = |folder: fs::DirEntry| {
            let id = folder.file_name().into_string().ok()?;
            let store = Self { home: home.clone(), id, project: PathBuf::new() };
            Some(Self { project: store.record().path.into(), ..store }).filter(Self::exists)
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

    pub fn embedder(&self) -> Option<Choice> {
        self.record().embedder
    }

    /// Waits until no other process is reading or writing this store.
    pub fn take_turn(&self) -> Result<Turn> {
        let take = || {
            let locks = self.home.join("locks");
            create_cache_folder(&locks)?;
            let open = |ending| File::create(locks.join(format!("{}.{ending}", self.id)));
            let (queue, lock) = (open("queue")?, open("turn")?);
            wait_for([&queue, &lock])?;
            queue.unlock()?;
            Ok(Turn { store: self.clone(), queue, _lock: lock, began: Instant::now() })
        };
        take().map_err(|error| self.write_error(error))
    }

    fn record(&self) -> Record {
        let bytes = fs::read(self.folder().join(RECORD)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn write_error(&self, error: io::Error) -> anyhow::Error {
        let advice = match error.kind() {
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                "The index that was stored before is unchanged. To free room, list the stored \
                 projects with `dowse status --all` and delete some with `dowse -C DIR forget`, or \
                 set DOWSE_HOME to a folder on another disk"
            }
            _ => "Set DOWSE_HOME to a folder that you can write to",
        };
        anyhow!("cannot store the index in {}: {error}. {advice}", self.home.display())
    }
}

/// The sole right to a store, which the system takes back if its process dies.
///
/// Whoever waits for it holds a second lock, the queue. So a process that has long work to do can
/// see that it should step aside, and cannot jump back in ahead of the one that waited.
pub struct Turn {
    store: Store,
    queue: File,
    _lock: File,
    began: Instant,
}

impl Turn {
    /// Long enough to be worth reopening the index for.
    const FAIR_SHARE: Duration = Duration::from_secs(1);

    pub fn should_step_aside(&self) -> bool {
        self.began.elapsed() > Self::FAIR_SHARE
            && self.queue.try_lock().map(|()| self.queue.unlock()).is_err()
    }

    /// Empty if nothing is stored.
    pub fn manifest(&self) -> Result<Vec<u8>> {
        let path = self.store.folder().join(MANIFEST);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            other => other.with_context(|| format!("cannot read {}", path.display())),
        }
    }

    pub fn open(&self, manifest: &[u8]) -> dowse_index::Result<Index> {
        let blobs = self.store.folder().join(BLOBS);
        Index::open(manifest, |name| fs::read(blobs.join(name)).ok())
    }

    /// After a failure or a crash at any point, the store holds either this commit or the last.
    pub fn commit(&self, commit: &Commit) -> Result<()> {
        let write = || {
            self.write_record(self.store.embedder())?;
            for blob in &commit.put {
                self.replace(&Path::new(BLOBS).join(&blob.name), &blob.bytes)?;
            }
            sync_folder(&self.store.folder().join(BLOBS));
            self.replace(Path::new(MANIFEST), &commit.manifest)?;
            sync_folder(&self.store.folder());
            Ok(())
        };
        let written = write();
        self.sweep();
        written.map_err(|error| self.store.write_error(error))
    }

    pub fn remember_embedder(&self, choice: Option<Choice>) -> Result<()> {
        self.write_record(choice).map_err(|error| self.store.write_error(error))
    }

    pub fn delete(self) -> Result<()> {
        let folder = self.store.folder();
        // Without its manifest, whatever a crash leaves here counts as nothing.
        let _ = fs::remove_file(folder.join(MANIFEST));
        fs::remove_dir_all(&folder).with_context(|| format!("cannot delete {}", folder.display()))
    }

    fn write_record(&self, embedder: Option<Choice>) -> io::Result<()> {
        create_cache_folder(&self.store.home.join("projects"))?;
        fs::create_dir_all(self.store.folder().join(BLOBS))?;
        let record = Record { path: self.store.project.to_string_lossy().into_owned(), embedder };
        if record == self.store.record() {
            return Ok(());
        }
        self.replace(Path::new(RECORD), &serde_json::to_vec_pretty(&record)?)
    }

    fn replace(&self, name: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = self.store.folder();
        let mut draft = File::create(folder.join(DRAFT))?;
        draft.write_all(bytes)?;
        draft.sync_data()?;
        drop(draft);
        fs::rename(folder.join(DRAFT), folder.join(name))
    }

    /// Removes what the manifest does not name: old blobs, and those of commits that never ended.
    /// Whatever resists is tried again after the next commit.
    fn sweep(&self) {
        let folder = self.store.folder();
        let _ = fs::remove_file(folder.join(DRAFT));
        let Ok(manifest) = self.manifest() else { return };
        let named: HashSet<String> = Index::blobs_of(&manifest).into_iter().flatten().collect();
        for blob in fs::read_dir(folder.join(BLOBS)).into_iter().flatten().flatten() {
            if !blob.file_name().to_str().is_some_and(|name| named.contains(name)) {
                let _ = fs::remove_file(blob.path());
            }
        }
    }
}

/// Free of links, as far as it exists.
fn real_path(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| match path.parent().zip(path.file_name()) {
        Some((parent, name)) => real_path(parent).join(name),
        None => path.to_owned(),
    })
}

fn home() -> Result<PathBuf> {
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

fn wait_for(locks: [&File; 2]) -> io::Result<()> {
    let mut quiet_until = Some(Instant::now() + QUIET_WAIT);
    for lock in locks {
        while let Err(error) = lock.try_lock() {
            if let TryLockError::Error(error) = error {
                return Err(error);
            }
            if quiet_until.take_if(|until| Instant::now() > *until).is_some() {
                say("waiting for another dowse process that is updating this project's index");
            }
            thread::sleep(Duration::from_millis(5));
        }
    }
    Ok(())
}

/// Makes new names outlast a power cut, on systems that let a folder be opened.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::{args::Args, session::Session};

    #[test]
    fn a_panic_gives_up_the_turn() {
        let home = tempfile::tempdir().unwrap();
        let mut session = Session::open(&Args::parse_from(["dowse", "mcp"]).global, None).unwrap();
        session.store =
            Some(Store { home: home.path().to_owned(), id: "a".into(), project: PathBuf::new() });
        assert!(session.in_turn(|_| -> Result<()> { panic!("a fault") }).is_err());
        assert!(File::open(home.path().join("locks/a.turn")).unwrap().try_lock().is_ok());
    }
}
