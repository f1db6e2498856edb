//! Spares a walk the folders in which nothing has happened since the walk before.

use std::collections::BTreeMap;

use crate::{Entry, EntryKind};

/// The folders that a walk listed, by path, with what they held unless that may have changed.
#[derive(Default)]
pub struct Listings(BTreeMap<String, Option<Vec<Entry>>>);

impl Listings {
    /// Hears that this file or folder may have changed, come or gone. The root is `""`.
    pub fn forget(&mut self, path: &str) {
        if path.is_empty() {
            return self.0.clear();
        }
        let above = path.match_indices('/').map(|(slash, _)| &path[..slash]);
        for folder in above.chain(["", path]) {
            self.0.remove(folder);
        }
        // `0` is the character after `/`.
        self.0.extract_if(format!("{path}/")..format!("{path}0"), |_, _| true).for_each(drop);
    }

    pub fn take(&mut self, folder: &str) -> Option<Vec<Entry>> {
        self.0.remove(folder)?
    }

    /// A file without a time, or a failure, may look otherwise next time with no change to hear of.
    pub fn keep(&mut self, folder: String, entries: Vec<Entry>) {
        let is_final = |entry: &Entry| match entry.kind {
            EntryKind::File => entry.modified != 0,
            EntryKind::Folder | EntryKind::Link => true,
            EntryKind::Unreadable(_) => false,
        };
        self.0.insert(folder, entries.iter().all(is_final).then_some(entries));
    }

    /// The root first.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_concerns_the_folders_above_and_below_it() {
        let mut listings = Listings::default();
        for folder in ["", "a", "a/b", "a/b-c", "a/b/c", "a/b/c/d", "a/b0", "a/c", "b"] {
            listings.keep(folder.to_owned(), Vec::new());
        }
        listings.forget("a/b");
        assert_eq!(Vec::from_iter(listings.folders()), ["a/b-c", "a/b0", "a/c", "b"]);
        listings.forget("");
        assert_eq!(listings.folders().count(), 0);
    }
}
