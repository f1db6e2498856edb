//! Hears of changes in a project, so that they are indexed before anybody asks.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::terminal::say;

/// Linux needs a watch for each folder, so only those that are indexed get one. Elsewhere one
/// watch on the root covers all, and is the cheaper way.
const WATCHES_EACH_FOLDER: bool = cfg!(target_os = "linux");

pub struct Watch {
    /// `None` once the system has refused. Every call checks the folder anyway.
    watcher: Option<RecommendedWatcher>,
    watched: HashSet<PathBuf>,
    has_reported: Arc<AtomicBool>,
}

impl Watch {
    /// `report` is called once for each [`Self::expect_changes`], however many changes follow.
    pub fn new(report: impl Fn() + Send + 'static) -> Self {
        let has_reported = Arc::new(AtomicBool::new(false));
        let reported = Arc::clone(&has_reported);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_reading = event.is_ok_and(|event| event.kind.is_access());
            if !is_reading && !reported.swap(true, SeqCst) {
                report();
            }
        });
        Self { watcher: watcher.map_err(refused).ok(), watched: HashSet::new(), has_reported }
    }

    pub fn expect_changes(&self) {
        self.has_reported.store(false, SeqCst);
    }

    /// Watches these folders, the root first, and no others. Says whether any is new.
    pub fn follow(&mut self, mut folders: Vec<PathBuf>) -> bool {
        let Some(watcher) = &mut self.watcher else { return false };
        let mut depth = RecursiveMode::NonRecursive;
        if !WATCHES_EACH_FOLDER {
            folders.truncate(1);
            depth = RecursiveMode::Recursive;
        }
        let folders: HashSet<PathBuf> = folders.into_iter().collect();
        for gone in self.watched.difference(&folders) {
            // The watch on a deleted folder has ended by itself.
            let _ = watcher.unwatch(gone);
        }
        let new: Vec<&PathBuf> = folders.difference(&self.watched).collect();
        let failure = new
            .iter()
            .find_map(|folder| watcher.watch(folder, depth).err().filter(|_| folder.exists()));
        let any_new = !new.is_empty();
        if let Some(error) = failure {
            refused(error);
            self.watcher = None;
        }
        self.watched = folders;
        any_new
    }
}

fn refused(error: notify::Error) {
    say(format_args!("cannot watch the folder ({error}); changes are indexed at the next call"));
}
