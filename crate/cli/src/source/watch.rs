//! Hears of changes in a project, so that they are indexed before anybody asks.

use std::{
    collections::HashSet,
    fs,
    io::Write,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc},
    time::Duration,
};

use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher,
    event::ModifyKind,
};

use super::{barrier, slashed};
use crate::terminal::say;

/// Linux needs a watch for each folder, so only those that are indexed get one. Elsewhere one
/// watch on the root covers all, and is the cheaper way.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");
/// After this long, looking at the folder is the quicker way.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(500);

pub struct Watch {
    /// `None` once the system has refused. Every call then checks the folder.
    watcher: Option<RecommendedWatcher>,
    interest: Arc<Mutex<Interest>>,
    report: Arc<dyn Fn(Vec<String>) + Send + Sync>,
    /// That of the folder that was the root when the watches were set.
    root_identity: Option<(u64, u64)>,
    may_miss_changes: bool,
}

#[derive(Default)]
struct Interest {
    root: PathBuf,
    watched: HashSet<PathBuf>,
    /// Watched folders that were deleted or moved. One made in their place needs a new watch.
    lost: HashSet<PathBuf>,
    /// Git replaces its files by renaming, so their folders are watched, in which much else goes on.
    git_files: HashSet<PathBuf>,
    /// The folders that are watched for nothing but those.
    git_folders: HashSet<PathBuf>,
    /// The file that was written to find the end of the events, and who waits for that.
    marker: Option<(PathBuf, mpsc::Sender<()>)>,
}

impl Watch {
    pub fn new(root: PathBuf, report: impl Fn(Vec<String>) + Send + Sync + 'static) -> Self {
        let (interest, report) =
            (Arc::new(Mutex::new(Interest { root, ..Default::default() })), Arc::new(report));
        let (own_interest, own_report) = (Arc::clone(&interest), Arc::clone(&report));
        let hear = move |event: notify::Result<Event>| {
            let paths = locked(&own_interest).changed_by(event.ok());
            if !paths.is_empty() {
                own_report(paths);
            }
        };
        // What is written through a memory map shows only when the file is closed.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let watcher = RecommendedWatcher::new(hear, Config::default().with_event_kinds(kinds));
        Self {
            watcher: watcher.map_err(refused).ok(),
            interest,
            report,
            root_identity: None,
            may_miss_changes: false,
        }
    }

    /// Waits until every change up to now has been reported, and says whether that is certain.
    pub fn catch_up(&mut self) -> bool {
        let identity = barrier::identity(&locked(&self.interest).root);
        let is_whole = !self.may_miss_changes && identity == self.root_identity;
        let Some(watcher) = self.watcher.as_mut().filter(|_| is_whole) else { return false };
        let Some((mut file, path)) = barrier::marker() else { return false };
        let (sender, heard) = mpsc::channel();
        locked(&self.interest).marker = Some((path.clone(), sender));
        let has_caught_up = watcher.watch(&path, RecursiveMode::NonRecursive).is_ok()
            && file.write_all(b".").is_ok()
            && heard.recv_timeout(LONGEST_CATCH_UP).is_ok();
        let _ = watcher.unwatch(&path);
        locked(&self.interest).marker = None;
        has_caught_up
    }

    /// Watches what a walk has looked at, and nothing else. The root is the first of `folders`.
    pub fn follow(&mut self, folders: Vec<PathBuf>, git_files: Vec<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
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

        // Not held while the watcher is called, which waits for the thread that reports.
        let mut interest = locked(&self.interest);
        (interest.git_files, interest.git_folders) = (git_files, git_folders);
        let root = interest.root.clone();
        let identity = barrier::identity(&root);
        if std::mem::replace(&mut self.root_identity, identity) != identity {
            interest.lost.insert(root.clone());
        }
        let (old, lost) = (
            std::mem::replace(&mut interest.watched, folders.clone()),
            std::mem::take(&mut interest.lost),
        );
        drop(interest);
        let is_lost = |folder: &Path| {
            !lost.is_empty() && folder.ancestors().any(|above| lost.contains(above))
        };
        for gone in old.iter().filter(|folder| !folders.contains(*folder) || is_lost(folder)) {
            // The watch on a deleted folder has ended by itself.
            let _ = watcher.unwatch(gone);
        }
        let depth = |folder: &PathBuf| match whole_tree.as_ref() == Some(folder) {
            true => RecursiveMode::Recursive,
            false => RecursiveMode::NonRecursive,
        };
        let new: Vec<&PathBuf> =
            folders.iter().filter(|folder| !old.contains(*folder) || is_lost(folder)).collect();
        for &folder in &new {
            match watcher.watch(folder, depth(folder)) {
                Ok(()) => self.may_miss_changes |= !barrier::reports_every_change(folder),
                Err(_) if !folder.exists() => drop(locked(&self.interest).watched.remove(folder)),
                Err(error) => {
                    self.watcher = None;
                    return refused(error);
                }
            }
        }
        // What was written into a folder before it was watched needs another look.
        if !new.is_empty() {
            (self.report)(new.iter().map(|folder| within(&root, folder)).collect());
        }
    }
}

impl Interest {
    /// The paths to report, as the engine has them. Without an event, anything may have changed.
    fn changed_by(&mut self, event: Option<Event>) -> Vec<String> {
        let Some(Event { kind, paths, .. }) = event.filter(|event| !event.paths.is_empty()) else {
            self.lost.insert(self.root.clone());
            return vec![String::new()];
        };
        if let Some((_, waiting)) =
            self.marker.as_ref().filter(|(marker, _)| paths.contains(marker))
        {
            let _ = waiting.send(());
            return Vec::new();
        }
        if matches!(kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))) {
            self.lost.extend(paths.iter().filter(|path| self.watched.contains(*path)).cloned());
        }
        let changed = |path: &PathBuf| match path.parent() {
            _ if self.git_files.contains(path) => Some(String::new()),
            Some(folder) if self.git_folders.contains(folder) => None,
            _ => Some(within(&self.root, path)),
        };
        paths.iter().filter_map(changed).collect()
    }
}

/// What lies outside the root may concern all of it.
fn within(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).map(slashed).unwrap_or_default()
}

fn locked(interest: &Mutex<Interest>) -> MutexGuard<'_, Interest> {
    interest.lock().unwrap_or_else(PoisonError::into_inner)
}

/// As events will name it, if its folder exists.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let folder = fs::canonicalize(file.parent()?).ok().filter(|folder| folder.is_dir())?;
    Some(folder.join(file.file_name()?))
}

fn refused(error: notify::Error) {
    say(format_args!("cannot watch the folder ({error}); changes are indexed at the next call"));
}
