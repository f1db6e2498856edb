//! Walks a project without touching it: the host lists the folders that the walker names.

use std::{collections::BTreeMap, fmt::Display};

use dowse_types::{FileEntry, Listing, Settings, SkipCause};
use serde::{Deserialize, Serialize};

use crate::{
    Error,
    encoding::text_of,
    limits::{FILE_COUNT, FOLDER_DEPTH, RULE_FILE_BYTES, Size},
    names::{BuildSite, FileName, Verdict, folder_verdict, marked_folder_verdict},
    patterns::Patterns,
    rules::{Overrides, Ruling, Scope},
    settings::{SETTINGS_FILE, parse_settings},
};

const GITIGNORE: &str = ".gitignore";
const DOWSEIGNORE: &str = ".dowseignore";
const GIT_EXCLUDE: &str = ".git/info/exclude";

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

/// The content of a file that [`Walker::rule_files`] asked for.
#[derive(Clone, Debug)]
pub struct RuleFile {
    pub path: String,
    pub bytes: Vec<u8>,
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

struct Waiting {
    scope: Scope,
    forced: bool,
}

impl Walker {
    pub fn new(overrides: Overrides) -> Self {
        Self { overrides, waiting: BTreeMap::new(), walked: Walked::default() }
    }

    /// The paths, from the root, of the files to read for [`Self::visit`]. One may be
    /// `.git/info/exclude`, which need not exist.
    pub fn rule_files(folder: &str, entries: &[Entry]) -> Vec<String> {
        let rule_file = |entry: &Entry| match (entry.name.as_str(), &entry.kind) {
            (".git", EntryKind::Folder) => Some(join(folder, GIT_EXCLUDE)),
            (GITIGNORE | DOWSEIGNORE, EntryKind::File) => Some(join(folder, &entry.name)),
            (SETTINGS_FILE, EntryKind::File) if folder.is_empty() => Some(entry.name.clone()),
            _ => None,
        };
        entries.iter().filter_map(rule_file).collect()
    }

    /// Takes in one folder, and returns those of its subfolders that must be visited too.
    pub fn visit(
        &mut self,
        folder: &str,
        entries: &[Entry],
        rule_files: &[RuleFile],
    ) -> Result<Vec<String>, Error> {
        let Some(Waiting { mut scope, forced }) = self.arrive(folder, rule_files)? else {
            return Ok(Vec::new());
        };
        let names = || entries.iter().map(|entry| entry.name.as_str());
        if let Some(verdict) = marked_folder_verdict(names()).filter(|_| !forced) {
            if !scope.wants_something_in(folder) {
                self.walked.listing.skipped.push(verdict.on_folder(folder));
                return Ok(Vec::new());
            }
            scope.skip_the_rest(verdict);
        }
        let patterns = |name: &str| {
            let path = join(folder, name);
            let bytes = rule_bytes(rule_files, &path)?;
            bytes.map(|bytes| Patterns::of_file(folder, &path, &text_of(bytes))).transpose()
        };
        patterns(GIT_EXCLUDE)?.into_iter().for_each(|found| scope.add_git_exclude(found));
        patterns(GITIGNORE)?.into_iter().for_each(|found| scope.add_gitignore(found));
        patterns(DOWSEIGNORE)?.into_iter().for_each(|found| scope.add_dowseignore(found));

        let site = if scope.has_gitignore() {
            BuildSite::default()
        } else {
            BuildSite::of(folder, names())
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

    fn arrive(&mut self, folder: &str, rule_files: &[RuleFile]) -> Result<Option<Waiting>, Error> {
        if !folder.is_empty() {
            return Ok(self.waiting.remove(folder));
        }
        if let Some(bytes) = rule_bytes(rule_files, SETTINGS_FILE)? {
            self.walked.settings = parse_settings(bytes)?;
        }
        Ok(Some(Waiting {
            scope: Scope::root(&self.walked.settings, &self.overrides)?,
            forced: true,
        }))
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
                let scope = scope.enter(&path, verdict);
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
                path,
                size: entry.size,
                modified: entry.modified,
                forced,
                language: None,
            }),
        }
    }
}

/// A project that can be read without waiting, unlike a folder in a browser.
pub trait Folders {
    fn list(&mut self, folder: &str) -> Result<Vec<Entry>, String>;

    /// The first `most` bytes of a file, or `None` if there is no such file.
    fn read_start(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>, String>;
}

/// Drives a [`Walker`] from start to end.
pub fn walk(project: &mut impl Folders, overrides: Overrides) -> Result<Walked, Error> {
    let mut walker = Walker::new(overrides);
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        let entries = match project.list(&folder) {
            Ok(entries) => entries,
            Err(cause) => {
                walker.give_up(&folder, cause)?;
                continue;
            }
        };
        let mut rule_files = Vec::new();
        for path in Walker::rule_files(&folder, &entries) {
            match project.read_start(&path, RULE_FILE_BYTES + 1) {
                Ok(found) => rule_files.extend(found.map(|bytes| RuleFile { path, bytes })),
                Err(_) if path.ends_with(GIT_EXCLUDE) => {}
                // Going on could index what the file was written to keep out.
                Err(cause) => return Err(Error::UnreadableRules { path, cause }),
            }
        }
        folders.extend(walker.visit(&folder, &entries, &rule_files)?);
    }
    Ok(walker.finish())
}

fn rule_bytes<'a>(rule_files: &'a [RuleFile], path: &str) -> Result<Option<&'a [u8]>, Error> {
    match rule_files.iter().find(|file| file.path == path) {
        Some(file) if file.bytes.len() as u64 > RULE_FILE_BYTES => Err(Error::UnreadableRules {
            path: path.to_owned(),
            cause: format!("it is larger than {}", Size(RULE_FILE_BYTES)),
        }),
        found => Ok(found.map(|file| file.bytes.as_slice())),
    }
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}
