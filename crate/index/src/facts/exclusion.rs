//! Takes out of the index what a rule excludes, with all that was made from it.
//!
//! A file that is merely gone keeps its notes and vectors, since it may come back with a branch.

use std::iter::successors;

use dowse_types::{SkipCause, Skipped};
use rustc_hash::FxHashSet;

use crate::{File, Key, Writer};

impl Writer {
    /// Needs no folder: `excluded` names files and whole folders that the index holds.
    pub fn exclude(&mut self, excluded: Vec<Skipped>) {
        let roots: FxHashSet<&str> = excluded.iter().map(|skip| skip.path.as_str()).collect();
        let paths = self.facts.catalog.files.keys();
        let gone: Vec<String> = paths.filter(|path| is_under(path, &roots)).cloned().collect();
        self.forget_excluded(&gone, &excluded);

        let facts = &mut self.draft.facts;
        gone.iter().for_each(|path| facts.replace(path, None));
        facts.drop_unused_segments();
        let catalog = facts.edit_catalog();
        catalog.pending.retain(|path| !is_under(path, &roots));
        catalog.unread.retain(|skip| !is_under(&skip.path, &roots));
        catalog.unread.extend(excluded);
        catalog.unread.sort_by(|a, b| a.path.cmp(&b.path));
        self.files_changed();
    }

    /// Drops the notes and vectors of those files about to go that a rule skips.
    pub(super) fn forget_excluded(&mut self, going: &[String], skipped: &[Skipped]) {
        let is_ruled =
            |skip: &&Skipped| matches!(skip.cause, SkipCause::Ignored | SkipCause::Secret);
        let roots = skipped.iter().filter(is_ruled).map(|skip| skip.path.as_str()).collect();
        let excluded = going.iter().map(String::as_str).filter(|path| is_under(path, &roots));
        let excluded: FxHashSet<&str> = excluded.collect();
        if excluded.is_empty() {
            return;
        }
        let (theirs, others): (Vec<&File>, Vec<&File>) =
            self.files().iter().partition(|file| excluded.contains(file.path()));
        let keys_of = |files: Vec<&File>| -> FxHashSet<Key> {
            files
                .into_iter()
                .flat_map(File::chunk_ids)
                .flat_map(|id| self.keys_made_from(id))
                .collect()
        };
        let (theirs, others) = (keys_of(theirs), keys_of(others));
        // Nothing tells which of the unused ones came from an earlier version of an excluded file, so
        // all go, unless unparsed files may need them.
        let is_parsed = self.facts.is_parsed();
        let keep = |key| others.contains(&key) || !(is_parsed || theirs.contains(&key));
        self.draft.notes.retain(keep);
        self.draft.vectors.retain(keep);
    }
}

fn is_under(path: &str, roots: &FxHashSet<&str>) -> bool {
    successors(Some(path), |path| Some(path.rsplit_once('/')?.0)).any(|path| roots.contains(path))
}
