//! Hears of changes in a project, so that they are indexed before anybody asks.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{project::Consulted, terminal::say};

/// Linux needs a watch for each folder, so only those that are indexed get one. Elsewhere one
/// watch on the root covers all, and is the cheaper way.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

pub struct Watch {
    /// `None` once the system has refused. Every call checks the folder anyway.
    watcher: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
    interest: Arc<Mutex<Interest>>,
    has_reported: Arc<AtomicBool>,
}

/// Git replaces its files by renaming, so their folders are watched, in which much else goes on.
#[derive(Default)]
struct Interest {
    git_files: HashSet<PathBuf>,
    /// The folders that are watched for nothing but those.
    git_folders: HashSet<PathBuf>,
}

impl Interest {
    fn excludes(&self, path: &Path) -> bool {
        path.parent().is_some_and(|folder| self.git_folders.contains(folder))
            && !self.git_files.contains(path)
    }
}

impl Watch {
    /// `report` is called once for each [`Self::expect_changes`], however many changes follow.
    pub fn new(report: impl Fn() + Send + 'static) -> Self {
        let has_reported = Arc::new(AtomicBool::new(false));
        let interest = Arc::<Mutex<Interest>>::default();
        let (reported, filter) = (Arc::clone(&has_reported), Arc::clone(&interest));
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_excluded = |path: &PathBuf| filter.lock().is_ok_and(|own| own.excludes(path));
            let is_idle = event.is_ok_and(|Event { kind, paths, .. }| {
                kind.is_access() || (!paths.is_empty() && paths.iter().all(is_excluded))
            });
            if !is_idle && !reported.swap(true, SeqCst) {
                report();
            }
        });
        let watcher = watcher.map_err(refused).ok();
        Self { watcher, watched: HashSet::new(), interest, has_reported }
    }

    pub fn expect_changes(&self) {
        self.has_reported.store(false, SeqCst);
    }

    /// Watches what a walk has looked at, and nothing else. Says whether any folder is new.
    pub fn follow(&mut self, Consulted { folders, git_files }: Consulted) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let whole_tree = folders.first().filter(|_| !WATCHES_EACH_FOLDER).cloned();
        let mut folders: HashSet<PathBuf> =
            whole_tree.clone().map_or_else(|| folders.into_iter().collect(), |root| [root].into());
        let git_files: HashSet<PathBuf> =
            git_files.iter().filter_map(|f| in_real_folder(f)).collect();
        let is_covered = |folder: &Path| {
            folders.contains(folder)
                || whole_tree.as_ref().is_some_and(|root| folder.starts_with(root))
        };
        let git_folders = git_files.iter().filter_map(|file| file.parent());
        let git_folders: HashSet<PathBuf> =
            git_folders.filter(|folder| !is_covered(folder)).map(Path::to_owned).collect();
        folders.extend(git_folders.iter().cloned());
        if let Ok(mut interest) = self.interest.lock() {
            *interest = Interest { git_files, git_folders };
        }
        let depth = |folder: &PathBuf| match whole_tree.as_ref() == Some(folder) {
            true => RecursiveMode::Recursive,
            false => RecursiveMode::NonRecursive,
        };
        for gone in self.watched.difference(&folders) {
            // The watch on a deleted folder has ended by itself.
            let _ = watcher.unwatch(gone);
        }
        let new: Vec<&PathBuf> = folders.difference(&self.watched).collect();
        let failure = new.iter().find_map(|folder| {
            watcher.watch(folder, depth(folder)).err().filter(|_| folder.exists())
        });
        let any_new = !new.is_empty();
        if let Some(error) = failure {
            refused(error);
            self.watcher = None;
        }
        self.watched = folders;
        any_new
    }
}

/// As events will name it, if its folder exists.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let folder = fs::canonicalize(file.parent()?).ok().filter(|folder| folder.is_dir())?;
    Some(folder.join(file.file_name()?))
}

fn refused(error: notify::Error) {
    say(format_args!("cannot watch the folder ({error}); changes are indexed at the next call"));
}
