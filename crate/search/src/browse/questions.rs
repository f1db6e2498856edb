//! Questions to start with. Each is offered only if its search lists the code that it names first.

use dowse_index::ChunkView;
use dowse_types::ChunkKind;

use super::product::{file_name, folder_of, stem_of};
use crate::{EntryPoint, EntryPointKind, RouteRow, Searcher, rank::surely_first, view::FileExt};

impl<'a> Searcher<'a> {
    pub(super) fn questions(
        &self,
        central: &[ChunkView<'a>],
        routes: &[RouteRow],
        entry_points: &[EntryPoint],
    ) -> Vec<String> {
        let defined_at = |path: &str, line: u32| {
            let chunk = self.file_at(path)?.innermost(line);
            (chunk.kind.is_definition() && chunk.name_line == line).then_some(chunk)
        };
        let entries = |kind| {
            let entries = entry_points.iter().filter(move |entry| entry.kind == kind);
            entries.take(2).filter_map(|entry| defined_at(&entry.path, entry.line))
        };
        let mut types = central.iter().copied().filter(|chunk| chunk.kind == ChunkKind::Type);
        let mut functions = central.iter().copied().filter(|chunk| chunk.kind.is_callable());
        let mut handlers = routes.iter().filter_map(|route| defined_at(&route.path, route.line));
        let questions = [
            Some("Give me an overview of this project".to_owned()),
            self.about(&mut types, "What is {} responsible for?"),
            self.about(&mut handlers, "How does {} answer a request?"),
            self.about(&mut functions, "How does {} work?"),
            self.about(&mut entries(EntryPointKind::Program), "What happens when {} runs?"),
            self.about(&mut types, "Where is {} created and used?"),
            self.about(&mut entries(EntryPointKind::Job), "When does {} run, and what does it do?"),
            self.about(&mut functions, "What would break if {} changed?"),
        ];
        questions.into_iter().flatten().collect()
    }

    /// The question in `wording` about the next of `chunks` that some name tells from all others.
    fn about(
        &self,
        chunks: &mut dyn Iterator<Item = ChunkView<'a>>,
        wording: &str,
    ) -> Option<String> {
        let ask = |chunk: ChunkView| {
            let owner =
                chunk.qualified_name.rsplit('.').nth(1).filter(|_| chunk.kind == ChunkKind::Method);
            let folder = file_name(folder_of(chunk.file).trim_end_matches('/'));
            let qualified = |owner: &str| format!("{owner}.{}", chunk.name);
            let usual = owner.map_or_else(|| chunk.name.clone(), qualified);
            let places = [stem_of(chunk.file), folder].into_iter();
            let places = places.filter(|place| !place.eq_ignore_ascii_case(&chunk.name));
            let names = [usual].into_iter().chain(places.map(qualified));
            let mut questions = names.map(|name| wording.replace("{}", &format!("`{name}`")));
            questions.find(|question| surely_first(self.index, question) == Some(chunk.id))
        };
        chunks.filter_map(ask).next()
    }
}
