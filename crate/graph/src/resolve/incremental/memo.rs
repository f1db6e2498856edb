//! The values of the terms that have been evaluated.

use dowse_types::TermIndex;
use rustc_hash::FxHashMap;

use crate::resolve::{evaluate::Want, project::FileId, values::ValueId};

/// A file's term.
type Place = (FileId, TermIndex);

#[derive(Default)]
pub struct Memo {
    evaluated: FxHashMap<Place, [Option<ValueId>; Want::COUNT]>,
    /// These hold whatever is wanted, and outlast [`Self::clear`].
    pub pinned: FxHashMap<Place, ValueId>,
}

impl Memo {
    pub fn get(&self, place: Place, want: Want) -> Option<ValueId> {
        let evaluated = self.evaluated.get(&place).and_then(|values| values[want as usize]);
        evaluated.or_else(|| self.pinned.get(&place).copied())
    }

    pub fn set(&mut self, place: Place, want: Want, value: Option<ValueId>) {
        self.evaluated.entry(place).or_default()[want as usize] = value;
    }

    pub fn clear(&mut self) {
        // A new table, or each file would pay for emptying that of the largest.
        self.evaluated = FxHashMap::default();
    }
}
