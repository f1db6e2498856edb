//! Lists and reads a folder for the walker.

use std::{
    fs::{self, File, Metadata},
    io::{self, Read},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use dowse_intake::{Entry, EntryKind, Files, Folders, GitConfig, GitFolders, Membership};
use rayon::prelude::*;

use super::{git, slashed};

/// Fewer are listed sooner than threads start.
const FOLDERS_FOR_THREADS: usize = 16;

pub struct Disk<'a> {
    root: &'a Path,
    /// The name of the one file to list, if the project is that alone.
    only: Option<String>,
    /// The top of a work tree above the root.
    work_tree: Option<&'a Path>,
    /// Those that were asked for. They may lie outside the project, and need not exist.
    pub git_files: Vec<PathBuf>,
}

impl<'a> Disk<'a> {
    pub fn at(root: &'a Path) -> Self {
        let work_tree = git::work_tree_of(root).filter(|work_tree| *work_tree != root);
        let mut disk = Self { root, only: None, work_tree, git_files: Vec::new() };
        // A repository of dotfiles has no say in a project that merely lies in the home folder.
        if work_tree.is_some_and(git::is_shared)
            && dowse_intake::membership(&mut disk) != Ok(Some(Membership::Tracked))
        {
            disk.work_tree = None;
        }
        disk
    }

    pub fn of_lone_file(root: &'a Path, name: String) -> Self {
        Self { root, only: Some(name), work_tree: None, git_files: Vec::new() }
    }

    fn entries(&self, path: &str) -> Result<Vec<Entry>, String> {
        let folder = self.root.join(path);
        let is_wanted = |found: &fs::DirEntry| {
            self.only.as_ref().is_none_or(|only| found.file_name() == only.as_str())
        };
        let found = fs::read_dir(&folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        // Other folders are named by the walker, which does not know where the root is.
        let explain = |error| match path {
            "" => format!("{}: {error}", self.root.display()),
            _ => cause_of(error),
        };
        Ok(found.map_err(explain)?.into_iter().filter(is_wanted).map(entry_of).collect())
    }
}

impl Folders for Disk<'_> {
    fn list(&mut self, folder: &str) -> Result<Vec<Entry>, String> {
        self.entries(folder)
    }

    fn list_all(&mut self, folders: &[String]) -> Vec<Result<Vec<Entry>, String>> {
        let list = |folder: &String| self.entries(folder);
        match folders.len() {
            ..FOLDERS_FOR_THREADS => folders.iter().map(list).collect(),
            _ => folders.par_iter().map(list).collect(),
        }
    }
}

impl Files for Disk<'_> {
    fn read_start(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>, String> {
        read_start(&self.root.join(path), most)
    }

    fn read_git_file(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>, String> {
        let path = self.root.join(path);
        // A global ignore file is often a link, and `/dev/null` is how people ask for none.
        let real = fs::canonicalize(&path).ok().filter(|real| real.is_file());
        self.git_files.push(real.clone().unwrap_or(path));
        real.map_or(Ok(None), |real| read_start(&real, most))
    }

    fn path_in_work_tree(&self) -> Option<String> {
        self.root.strip_prefix(self.work_tree?).ok().map(slashed)
    }

    fn complete_git_config(
        &mut self,
        config: &mut GitConfig,
        folders: &GitFolders,
    ) -> Result<(), String> {
        let git_folder = self.root.join(&folders.own);
        let files = git::complete_config(config, &git_folder, &self.root.join(&folders.work_tree))?;
        self.git_files.extend(files);
        Ok(())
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

pub fn read_start(path: &Path, most: u64) -> Result<Option<Vec<u8>>, String> {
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
pub fn stamp(about: &Metadata) -> u64 {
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
