//! Walks a project without touching it: the host lists the folders that the walker names.

use std::{collections::BTreeMap, fmt::Display};

use dowse_types::{FileEntry, Listing, Settings, SkipCause};
use serde::{Deserialize, Serialize};

use crate::{
    Error, Fetched, Files,
    git::{GITIGNORE, GitRules},
    limits::{FILE_COUNT, FOLDER_DEPTH},
    names::{BuildSite, FileName, Verdict, folder_verdict, marked_folder_verdict},
    path::join,
    rule_files::RuleFiles,
    rules::{Overrides, Ruling, Scope},
    settings::parse_settings,
};

/// One thing in a folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
    #[serde(default)]
    pub size: u64,
    /// Microseconds since 1970, or 0 where the time says nothing about the content.
    #[serde(default)]
    pub modified: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// With the cause, such as that it is a socket.
    Unreadable(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Walked {
    /// In the order of the paths, however the folders were visited.
    pub listing: Listing,
    pub settings: Settings,
}

/// Start by visiting the root, whose path is `""`, then visit each folder that a visit returns,
/// in any order. Ignored folders are never returned.
pub struct Walker {
    overrides: Overrides,
    waiting: BTreeMap<String, Waiting>,
    walked: Walked,
}

#[derive(Clone)]
struct Waiting {
    scope: Scope,
    forced: bool,
}

enum Arrival {
    Inside(Scope),
    /// What is in the folder shows that it is no part of the project.
    Skipped(Verdict),
    Unexpected,
}

impl Walker {
    pub fn new(overrides: Overrides) -> Self {
        Self { overrides, waiting: BTreeMap::new(), walked: Walked::default() }
    }

    /// The files to fetch before `folder` is visited, each with how many of its bytes. One file can
    /// lead to another, so ask until there are none.
    pub fn lacks(
        &mut self,
        folder: &str,
        entries: &[Entry],
        fetched: &mut Fetched,
    ) -> BTreeMap<String, u64> {
        // A rehearsal. What goes wrong in it will go wrong in the visit too, and is reported then.
        let _ = self.arrive(folder, entries, fetched);
        std::mem::take(&mut fetched.lacking)
    }

    /// Takes in one folder, and returns those of its subfolders that must be visited too.
    pub fn visit(
        &mut self,
        folder: &str,
        entries: &[Entry],
        files: &mut dyn Files,
    ) -> Result<Vec<String>, Error> {
        let arrival = self.arrive(folder, entries, files)?;
        self.waiting.remove(folder);
        let scope = match arrival {
            Arrival::Inside(scope) => scope,
            Arrival::Skipped(verdict) => {
                self.walked.listing.skipped.push(verdict.on_folder(folder));
                return Ok(Vec::new());
            }
            Arrival::Unexpected => return Ok(Vec::new()),
        };
        let site = if scope.git.has_gitignore {
            BuildSite::default()
        } else {
            BuildSite::of(folder, entries.iter().map(|entry| entry.name.as_str()))
        };
        let mut subfolders = Vec::new();
        for entry in entries {
            let path = join(folder, &entry.name);
            match entry.kind {
                EntryKind::Folder => {
                    subfolders.extend(self.meet_folder(path, entry, &scope, &site))
                }
                _ => self.meet_file(path, entry, &scope),
            }
        }
        let Listing { files, skipped } = &self.walked.listing;
        if files.len() + skipped.len() + self.waiting.len() > FILE_COUNT {
            return Err(Error::TooManyFiles);
        }
        Ok(subfolders)
    }

    /// Instead of [`Self::visit`], for a folder that could not be listed.
    pub fn give_up(&mut self, folder: &str, cause: impl Display) -> Result<(), Error> {
        if folder.is_empty() {
            return Err(Error::UnreadableRoot(cause.to_string()));
        }
        self.waiting.remove(folder);
        self.walked.listing.skipped.push(Verdict::unreadable(cause).on_folder(folder));
        Ok(())
    }

    pub fn finish(mut self) -> Walked {
        let Listing { files, skipped } = &mut self.walked.listing;
        let unvisited = self.waiting.keys();
        skipped
            .extend(unvisited.map(|path| Verdict::unreadable("it was not listed").on_folder(path)));
        files.sort_by(|a, b| a.path.cmp(&b.path));
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        self.walked
    }

    /// Reads a folder's own rules.
    fn arrive(
        &mut self,
        folder: &str,
        entries: &[Entry],
        files: &mut dyn Files,
    ) -> Result<Arrival, Error> {
        let RuleFiles { settings, dowseignore, gitignore, dot_git } =
            RuleFiles::read(folder, entries, files)?;
        let Waiting { mut scope, forced } = match self.waiting.get(folder) {
            Some(waiting) => waiting.clone(),
            None if folder.is_empty() => {
                self.walked.settings = parse_settings(&settings.unwrap_or_default())?;
                let git = GitRules::above_project(files)?;
                Waiting {
                    scope: Scope::root(&self.walked.settings, &self.overrides, git)?,
                    forced: true,
                }
            }
            None => return Ok(Arrival::Unexpected),
        };
        let verdict = marked_folder_verdict(entries.iter().map(|entry| entry.name.as_str()))
            .or_else(|| scope.git.copy_verdict(dot_git.as_ref()?, files));
        match verdict.filter(|_| !forced) {
            Some(verdict) if scope.wants_something_in(folder) => scope.skip_the_rest(verdict),
            Some(verdict) => return Ok(Arrival::Skipped(verdict)),
            None => {}
        }
        if let Some(dot_git) = dot_git {
            scope.git.add_repository(folder, &dot_git, files)?;
        }
        if let Some(bytes) = gitignore {
            scope.git.add_gitignore(folder, &join(folder, GITIGNORE), &bytes)?;
        }
        if let Some(bytes) = dowseignore {
            scope.add_dowseignore(folder, &bytes)?;
        }
        scope.meet_names(entries.iter().map(|entry| entry.name.as_str()))?;
        Ok(Arrival::Inside(scope))
    }

    fn meet_folder(
        &mut self,
        path: String,
        entry: &Entry,
        scope: &Scope,
        site: &BuildSite,
    ) -> Option<String> {
        let skipped = &mut self.walked.listing.skipped;
        if path.matches('/').count() >= FOLDER_DEPTH {
            let reason =
                format!("too deep: the limit is {FOLDER_DEPTH} folders inside one another");
            skipped.push(Verdict::new(SkipCause::TooLarge, reason).on_folder(&path));
            return None;
        }
        let ruling = scope.rule_on(&path, true);
        let forced = matches!(ruling, Ruling::Forced);
        let verdict = match ruling {
            Ruling::Forced => None,
            Ruling::Allowed => folder_verdict(&entry.name).or_else(|| site.verdict(&entry.name)),
            Ruling::Skipped(verdict) => Some(verdict),
        };
        match verdict {
            Some(verdict) if !scope.wants_something_in(&path) => {
                skipped.push(verdict.on_folder(&path));
                None
            }
            verdict => {
                let scope = scope.enter(&path, forced, verdict);
                self.waiting.insert(path.clone(), Waiting { scope, forced });
                Some(path)
            }
        }
    }

    fn meet_file(&mut self, path: String, entry: &Entry, scope: &Scope) {
        let name = FileName::of(&path);
        let ruling = scope.rule_on(&path, false);
        let forced = matches!(ruling, Ruling::Forced);
        let verdict = match (ruling, &entry.kind) {
            (Ruling::Skipped(verdict), _) => Some(verdict),
            // Not even when forced: a project's own rules must not reach outside the project.
            (_, EntryKind::Link) => Some(Verdict::new(SkipCause::Link, "symbolic link")),
            (_, EntryKind::Unreadable(cause)) => Some(Verdict::unreadable(cause)),
            (Ruling::Allowed, _) => name.verdict(),
            (Ruling::Forced, _) => None,
        };
        let Listing { files, skipped } = &mut self.walked.listing;
        match verdict.or_else(|| name.size_verdict(entry.size, forced)) {
            Some(verdict) => skipped.push(verdict.on_file(&path)),
            None => files.push(FileEntry {
                language: self.walked.settings.language_of(&path).cloned(),
                path,
                size: entry.size,
                modified: entry.modified,
                forced,
            }),
        }
    }
}

/// A project that can be read without waiting, unlike a folder in a browser.
pub trait Folders: Files {
    fn list(&mut self, folder: &str) -> Result<Vec<Entry>, String>;
}

/// Drives a [`Walker`] from start to end.
pub fn walk(project: &mut impl Folders, overrides: Overrides) -> Result<Walked, Error> {
    let mut walker = Walker::new(overrides);
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        match project.list(&folder) {
            Ok(entries) => folders.extend(walker.visit(&folder, &entries, project)?),
            Err(cause) => walker.give_up(&folder, cause)?,
        }
    }
    Ok(walker.finish())
}
