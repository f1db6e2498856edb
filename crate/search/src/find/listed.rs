//! What filters alone select: files, or with `kind:` the chunks of that kind.

use dowse_index::File;
use dowse_types::ChunkKind;

use super::{Found, HitKind, Results, breakdown::Share, scope::Scope};
use crate::{
    Searcher,
    view::{ChunkExt, FileExt},
};

impl<'a> Searcher<'a> {
    /// The first `top`, and the count of all.
    pub(super) fn listed(&self, scope: &Scope, top: usize) -> Results<'a> {
        let mut files: Vec<&File> =
            self.index.files().iter().filter(|file| scope.takes_file(file)).collect();
        files.sort_by_key(|file| file.order());
        let lists_files = scope.takes_kind(ChunkKind::File);
        let (mut found, mut shares) = (Vec::new(), Vec::new());
        for file in files {
            let chunks = || {
                let taken = file.chunks().filter(|it| scope.takes(*it) && it.is_first_part());
                taken.take(if lists_files { 1 } else { usize::MAX })
            };
            // A file that is only counted needs no outline.
            let count = if lists_files { 1 } else { chunks().count() };
            shares.extend((count > 0).then_some(Share { file: file.id, kind: None, count }));
            if found.len() < top {
                let hit = |it| Found::new(it, HitKind::Ranked, "passes the filters".into(), vec![]);
                found.extend(chunks().take(top - found.len()).map(hit));
            }
        }
        let has_more = found.len() < shares.iter().map(|share| share.count).sum();
        Results { found, shares: Some(shares), has_more, ..Results::default() }
    }
}
