//! Bounds what an open index keeps in decoded form.
//!
//! Queries borrow outlines, terms and links from their snapshot, so none can be dropped alone. Instead
//! all are dropped together, between queries.

use crate::{Snapshot, Writer};

/// As inflated bytes, which take about twice as much once decoded. That is all the outlines of some
/// two million lines, so a smaller project is never decoded twice.
const MOST_KEPT: usize = 64 << 20;

impl Writer {
    /// If too much has been decoded, forgets it here and in `published`. Other copies of a snapshot
    /// keep what they have, and every number stays as it is.
    pub fn limit_memory(&mut self, published: &mut Snapshot) {
        if self.facts.reads.has_kept_over(MOST_KEPT) {
            self.draft.forget_decoded();
            published.forget_decoded();
        }
    }
}

impl Snapshot {
    fn forget_decoded(&mut self) {
        self.facts.forget_decoded();
        self.derived.forget_decoded();
    }
}
