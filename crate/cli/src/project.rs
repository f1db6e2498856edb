//! The files of a project on this machine: a folder, a zip archive or a single file.

use std::{
    fs::{self, File, Metadata},
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::{Duration, SystemTime},
};

use anyhow::{Context, Result};
use dowse_intake::{
    Archive, Entry, EntryKind, Folders, Overrides, Walked, limits::FORCED_FILE_BYTES,
};
use dowse_types::FileEntry;

pub struct Project {
    /// Absolute, and free of links.
    pub path: PathBuf,
    kind: Kind,
}

enum Kind {
    Folder,
    LoneFile,
    /// Open from one walk to the next.
    Zip(Mutex<Option<Archive<BufReader<File>>>>),
}

pub struct Walk {
    pub walked: Walked,
    /// The folders that were listed: a change anywhere else cannot matter.
    pub folders: Vec<PathBuf>,
}

impl Project {
    pub fn find(path: &Path) -> Result<Self> {
        let path =
            fs::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
        let kind = match path.extension() {
            _ if path.is_dir() => Kind::Folder,
            Some(ending) if ending.eq_ignore_ascii_case("zip") => Kind::Zip(Mutex::default()),
            _ => Kind::LoneFile,
        };
        Ok(Self { path, kind })
    }

    pub fn name(&self) -> String {
        name_of(&self.path)
    }

    /// The folder on disk that paths are relative to. An archive has none.
    pub fn root(&self) -> Option<&Path> {
        match self.kind {
            Kind::Folder => Some(&self.path),
            Kind::LoneFile => self.path.parent(),
            Kind::Zip(_) => None,
        }
    }

    pub fn walk(&self) -> Result<Walk> {
        let root = self.root().unwrap_or(&self.path);
        let mut disk = Disk { root, only: None, listed: Vec::new() };
        let walked = match &self.kind {
            Kind::Folder => dowse_intake::walk(&mut disk, Overrides::default())?,
            Kind::LoneFile => {
                disk.only = Some(self.name());
                dowse_intake::walk(&mut disk, Overrides::default())?
            }
            Kind::Zip(open) => {
                let about = || self.path.display().to_string();
                let file = BufReader::new(File::open(&self.path).with_context(about)?);
                let archive = Archive::open(file).with_context(about)?;
                let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
                open.insert(archive).walk(Overrides::default()).with_context(about)?
            }
        };
        Ok(Walk { walked, folders: disk.listed })
    }

    /// A listed file's bytes, or why they are not to be had.
    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let found = match &self.kind {
            Kind::Zip(open) => match &mut *open.lock().unwrap_or_else(PoisonError::into_inner) {
                Some(archive) => archive.read_start(path, FORCED_FILE_BYTES + 1),
                None => Ok(None),
            },
            _ => read_start(&self.root().unwrap_or(&self.path).join(path), FORCED_FILE_BYTES + 1),
        };
        found?.ok_or_else(|| "it vanished after the folder was listed".to_owned())
    }

    /// Whether the file was written to after it was listed, and kept its size.
    pub fn was_overwritten(&self, file: &FileEntry) -> bool {
        let now = self.root().and_then(|root| fs::symlink_metadata(root.join(&file.path)).ok());
        let differs = |now: Metadata| now.len() == file.size && stamp(&now) != file.modified;
        file.modified != 0 && now.is_some_and(differs)
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name().map_or("project".into(), |name| name.to_string_lossy().into_owned())
}

struct Disk<'a> {
    root: &'a Path,
    /// The name of the one file to list, if the project is that alone.
    only: Option<String>,
    listed: Vec<PathBuf>,
}

impl Folders for Disk<'_> {
    fn list(&mut self, folder: &str) -> Result<Vec<Entry>, String> {
        let folder = self.root.join(folder);
        let is_wanted = |found: &fs::DirEntry| {
            self.only.as_ref().is_none_or(|only| found.file_name() == only.as_str())
        };
        let found = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries =
            found.map_err(cause_of)?.into_iter().filter(is_wanted).map(entry_of).collect();
        self.listed.push(folder);
        Ok(entries)
    }

    fn read_start(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>, String> {
        read_start(&self.root.join(path), most)
    }
}

fn entry_of(found: fs::DirEntry) -> Entry {
    let name = found.file_name();
    let (kind, size, modified) = match found.metadata() {
        _ if name.to_str().is_none() => {
            (EntryKind::Unreadable("its name is not UTF-8".into()), 0, 0)
        }
        Err(error) => (EntryKind::Unreadable(cause_of(error)), 0, 0),
        Ok(about) if about.is_file() => (EntryKind::File, about.len(), stamp(&about)),
        Ok(about) if about.is_dir() => (EntryKind::Folder, 0, 0),
        Ok(about) if about.is_symlink() => (EntryKind::Link, 0, 0),
        Ok(_) => (EntryKind::Unreadable("it is a pipe, socket or device".into()), 0, 0),
    };
    Entry { name: name.to_string_lossy().into_owned(), kind, size, modified }
}

fn read_start(path: &Path, most: u64) -> Result<Option<Vec<u8>>, String> {
    let read = || {
        // Since it was listed it may have become a link, or a pipe that would never end.
        let about = fs::symlink_metadata(path)?;
        if !about.is_file() {
            return Err(io::Error::other("it is no longer a file"));
        }
        let mut bytes = Vec::with_capacity(about.len().min(most) as usize);
        File::open(path)?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    match read() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).map_err(cause_of),
    }
}

/// When the file last changed, or 0 if it could change again within the same tick of the clock.
fn stamp(about: &Metadata) -> u64 {
    let since_1970 = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
    let Some((changed, now)) =
        last_change(about).and_then(since_1970).zip(since_1970(SystemTime::now()))
    else {
        return 0;
    };
    // Whole seconds show a file system such as FAT, which counts in twos.
    let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2000 } else { 20 });
    if now.abs_diff(changed) < tick { 0 } else { changed.as_micros() as u64 }
}

/// Unlike the time of modification, this one moves with `mv`, `cp -p` and unpacking too.
#[cfg(unix)]
fn last_change(about: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let since_1970 =
        Duration::new(about.ctime().try_into().ok()?, about.ctime_nsec().try_into().ok()?);
    SystemTime::UNIX_EPOCH.checked_add(since_1970)
}

#[cfg(not(unix))]
fn last_change(about: &Metadata) -> Option<SystemTime> {
    about.modified().ok()
}

fn cause_of(error: io::Error) -> String {
    error.to_string()
}
