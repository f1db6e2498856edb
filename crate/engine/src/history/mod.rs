//! What has changed in a project since its user last looked, however many refreshes that took.

mod symbols;
mod version;

use std::{cmp::Reverse, collections::BTreeMap};

use dowse_index::{File, Key, Snapshot};
use dowse_types::ChunkKind;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use version::Version;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct SymbolChange {
    pub change: ChangeKind,
    pub path: String,
    /// The line of its name; for a removed symbol, where that was.
    pub line: u32,
    /// Empty for a file.
    pub qualified_name: String,
    /// `file` if the file was renamed, or changed in none of its definitions.
    pub kind: ChunkKind,
    /// What a renamed symbol was called, or where a renamed file was.
    pub formerly: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    Added,
    Changed,
    Renamed,
    Removed,
}

#[derive(Default)]
pub(crate) struct History {
    edits: BTreeMap<String, Edit>,
    changes: Vec<SymbolChange>,
    is_seen: bool,
}

/// A path's first and latest content, which differ.
struct Edit {
    before: Option<Version>,
    after: Option<Version>,
}

impl History {
    pub fn changes(&self) -> &[SymbolChange] {
        &self.changes
    }

    pub fn is_seen(&self) -> bool {
        self.is_seen || self.changes.is_empty()
    }

    /// The list stays until the next change, which begins a new one.
    pub fn mark_seen(&mut self) {
        self.is_seen = true;
    }

    /// Adds the step from one whole index to the next.
    pub fn record(&mut self, old: &Snapshot, new: &Snapshot) {
        let paths = differing_paths(old, new);
        if paths.is_empty() {
            return;
        }
        if std::mem::take(&mut self.is_seen) {
            self.edits.clear();
        }
        for path in paths {
            let version_in = |index: &Snapshot| index.find_file(path).map(Version::of);
            let before = self.edits.remove(path).map_or_else(|| version_in(old), |it| it.before);
            let after = version_in(new);
            if before.as_ref().map(|it| it.key) != after.as_ref().map(|it| it.key) {
                self.edits.insert(path.to_owned(), Edit { before, after });
            }
        }
        self.changes = self.list();
    }

    fn list(&self) -> Vec<SymbolChange> {
        let (mut gone, mut new, mut changes) = (Vec::new(), Vec::new(), Vec::new());
        for edit in self.edits.values() {
            match (&edit.before, &edit.after) {
                (Some(before), Some(after)) => changes.extend(symbols::between(before, after)),
                (before, after) => {
                    gone.extend(before);
                    new.extend(after);
                }
            }
        }
        let mut gone = Gone::new(gone);
        // A true copy has the first claim on a file that is gone.
        let copies = Vec::from_iter(new.iter().map(|file| gone.take_copy_of(file)));
        for (file, copy) in new.into_iter().zip(copies) {
            changes.extend(match copy.or_else(|| gone.take_most_like(file)) {
                Some(before) => symbols::between(before, file),
                None => symbols::all_of(file, ChangeKind::Added),
            });
        }
        let removed = gone.files.into_iter().flatten();
        changes.extend(removed.flat_map(|file| symbols::all_of(file, ChangeKind::Removed)));
        changes.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        changes
    }
}

fn differing_paths<'a>(old: &'a Snapshot, new: &'a Snapshot) -> Vec<&'a str> {
    // Snapshots that differ only in their vectors share the list.
    if std::ptr::eq(old.files(), new.files()) {
        return Vec::new();
    }
    let is_gone = |file: &&File| new.find_file(file.path()).is_none();
    let differs = |file: &&File| old.find_file(file.path()).map(File::key) != Some(file.key());
    let gone = old.files().iter().filter(is_gone);
    gone.chain(new.files().iter().filter(differs)).map(File::path).collect()
}

/// The files whose paths are gone. Each may turn out to be one new file's earlier version.
struct Gone<'a> {
    files: Vec<Option<&'a Version>>,
    /// The files that have this content, or a definition of this shape.
    holders: FxHashMap<Key, Vec<usize>>,
}

impl<'a> Gone<'a> {
    fn new(files: Vec<&'a Version>) -> Self {
        let mut holders = FxHashMap::<_, Vec<_>>::default();
        for (at, file) in files.iter().enumerate() {
            for key in FxHashSet::from_iter(file.shapes().chain([file.key])) {
                holders.entry(key).or_default().push(at);
            }
        }
        Self { files: files.into_iter().map(Some).collect(), holders }
    }

    /// Of several, such as empty ones, that with the same file name.
    fn take_copy_of(&mut self, file: &Version) -> Option<&'a Version> {
        let copies = self.holding(file.key).filter(|(_, old)| old.key == file.key);
        let (at, _) = copies.min_by_key(|(_, old)| old.name() != file.name())?;
        self.files[at].take()
    }

    /// The two must have one definition in common, and half of them by text or by name.
    fn take_most_like(&mut self, file: &Version) -> Option<&'a Version> {
        let mut shared = BTreeMap::<usize, usize>::new();
        for (at, _) in file.shapes().flat_map(|shape| self.holding(shape)) {
            *shared.entry(at).or_default() += 1;
        }
        let (at, _) = shared.into_iter().min_by_key(|&(_, count)| Reverse(count))?;
        self.files[at].take_if(|old| old.shares_half_with(file))
    }

    fn holding(&self, key: Key) -> impl Iterator<Item = (usize, &'a Version)> {
        self.holders.get(&key).into_iter().flatten().filter_map(|&at| Some((at, self.files[at]?)))
    }
}
