//! How the files that a user gives compare with those of a stored project.

use dowse_index::{File, Key, Snapshot};
use dowse_intake::limits::FORCED_FILE_BYTES;
use dowse_types::{FileEntry, Listing};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{Kinship, Result, Source};

const FILES_AT_ONCE: usize = 64;
/// How many of the stored files there must be for each that is lost without a question.
const FILES_PER_LOSS: usize = 20;

/// Numbers of files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Likeness {
    /// At the same path, with no known difference.
    pub same: usize,
    /// At the same path, with at least half of their lines in common.
    pub edited: usize,
    /// At the same path, with less in common.
    pub rewritten: usize,
    /// Only among what was given.
    pub new: usize,
    /// Only in the stored project.
    pub gone: usize,
}

impl Likeness {
    /// Reads the files whose size and time do not show them to be the stored ones.
    pub(super) async fn of_source(
        stored: &Snapshot,
        source: &dyn Source,
        listing: &Listing,
        kinship: Kinship,
    ) -> Result<Self> {
        let mut likeness = Self::by_paths(stored, listing.files.iter().map(|file| &*file.path));
        if kinship == Kinship::Same && likeness.is_certain(kinship) {
            return Ok(likeness);
        }
        let unsure = listing.files.iter().filter(|entry| !stored.is_current(entry));
        let unsure: Vec<(&FileEntry, &File)> =
            unsure.filter_map(|entry| Some((entry, stored.find_file(&entry.path)?))).collect();
        for some in unsure.chunks(FILES_AT_ONCE) {
            let entries = some.iter().map(|&(entry, _)| entry.clone()).collect();
            let contents = source.read(entries, FORCED_FILE_BYTES).await?;
            for (&(entry, old), bytes) in some.iter().zip(contents) {
                let bytes = bytes.unwrap_or_default();
                if Key::of(&bytes) != old.key() {
                    let text = dowse_intake::decode(entry, &bytes).unwrap_or_default();
                    likeness.count_difference(old, &text);
                }
            }
        }
        Ok(likeness)
    }

    pub(super) fn of_index(stored: &Snapshot, given: &Snapshot) -> Result<Self> {
        let mut likeness = Self::by_paths(stored, given.listed_paths());
        for file in given.files() {
            if let Some(old) = stored.find_file(file.path()).filter(|old| old.key() != file.key()) {
                likeness.count_difference(old, file.read()?.text());
            }
        }
        Ok(likeness)
    }

    /// Whether the stored project may be refreshed without a question.
    pub(super) fn is_certain(self, kinship: Kinship) -> bool {
        let Self { same, edited, rewritten, new, gone } = self;
        let shared = same + edited + rewritten;
        let stored = shared + gone;
        match kinship {
            // The folder may have been emptied, and filled with something else.
            Kinship::Same => stored == 0 || 2 * shared >= new + gone,
            // A second checkout is a project of its own. A folder that only moved is not.
            Kinship::Other => edited + rewritten + new + gone == 0,
            // Two projects from one template have much in common.
            Kinship::Unknown => {
                stored == 0 || (FILES_PER_LOSS * (rewritten + gone) <= stored && new <= shared)
            }
        }
    }

    /// The higher, the more alike.
    pub(super) fn score(self) -> isize {
        (2 * self.same + self.edited) as isize - (self.rewritten + self.new + self.gone) as isize
    }

    fn by_paths<'a>(stored: &Snapshot, given: impl Iterator<Item = &'a str>) -> Self {
        let known = FxHashSet::from_iter(stored.listed_paths());
        let (same, new): (Vec<_>, Vec<_>) = given.partition(|path| known.contains(path));
        Self { same: same.len(), new: new.len(), gone: known.len() - same.len(), ..Self::default() }
    }

    fn count_difference(&mut self, old: &File, text: &str) {
        fn lines(text: &str) -> FxHashSet<&str> {
            text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
        }
        let is_edit = old.read().is_ok_and(|old| {
            let (old, new) = (lines(old.text()), lines(text));
            4 * old.intersection(&new).count() >= old.len() + new.len()
        });
        self.same -= 1;
        *(if is_edit { &mut self.edited } else { &mut self.rewritten }) += 1;
    }
}
