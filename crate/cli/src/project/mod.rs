//! The files of a project on this machine: a folder, a zip archive or a single file.

mod disk;
mod git;
mod root;

use std::{
    fs::{self, File, Metadata},
    io::BufReader,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use anyhow::{Context, Result};
use dowse_intake::{Archive, Files, Overrides, Walked, limits::FORCED_FILE_BYTES};
use dowse_types::FileEntry;

pub use disk::Consulted;
use disk::{Disk, read_start, stamp};
pub use root::locate;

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
    pub consulted: Consulted,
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
        let mut disk = match &self.kind {
            Kind::Folder => Disk::at(root),
            Kind::LoneFile => Disk::of_lone_file(root, self.name()),
            Kind::Zip(open) => {
                let about = || self.path.display().to_string();
                let file = BufReader::new(File::open(&self.path).with_context(about)?);
                let archive = Archive::open(file).with_context(about)?;
                let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
                let walked = open.insert(archive).walk(Overrides::default()).with_context(about)?;
                return Ok(Walk { walked, consulted: Consulted::default() });
            }
        };
        let walked = dowse_intake::walk(&mut disk, Overrides::default())?;
        Ok(Walk { walked, consulted: disk.consulted })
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

/// With `/` between names, as the engine has paths.
pub fn slashed(path: &Path) -> String {
    let path = path.to_string_lossy();
    if cfg!(windows) { path.trim_start_matches(r"\\?\").replace('\\', "/") } else { path.into() }
}
