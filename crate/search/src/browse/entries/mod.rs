//! Where a project's code starts to run.

mod programs;
mod tasks;
mod web;

use dowse_index::File;
use rustc_hash::FxHashSet;

use crate::{EntryPoint, EntryPointKind, Result, Searcher};

impl<'a> Searcher<'a> {
    /// Those of `folder`, whose product is `code`. Routes are [listed apart](Self::routes_by_weight).
    pub fn entry_points(&self, folder: &str, code: &[&'a File]) -> Result<Vec<EntryPoint>> {
        let own = self.own_files(folder);
        let mut found = self.programs(folder, &own)?;
        found.extend(self.pages(&own));
        let is_application = found.iter().any(|entry| entry.kind == EntryPointKind::Page)
            || !self.index.graph().routes().is_empty() && !found.is_empty();
        if !is_application {
            found.extend(self.libraries(folder, &own, code));
        }
        found.extend(self.tasks(&own)?);
        let mut seen = FxHashSet::default();
        found.retain(|entry| seen.insert((entry.path.clone(), entry.line)));
        found.sort_by_key(|entry| entry.kind);
        Ok(found)
    }

    fn entry(&self, kind: EntryPointKind, name: &str, file: &File, line: u32) -> EntryPoint {
        EntryPoint { kind, name: name.to_owned(), path: self.shown_path(file), line }
    }
}
