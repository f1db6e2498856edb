//! The routes that say most about an application, and its pages.

use std::cmp::Reverse;

use dowse_graph::Route;
use dowse_index::File;
use dowse_types::{LinkKind, words::words};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    EntryPoint, EntryPointKind, RouteRow, Searcher,
    browse::product::{file_name, folder_of, folders_around, is_among, stem_of},
};

/// A file with one of these endings draws something.
const VIEW_ENDINGS: &str = "vue svelte astro jsx tsx razor cshtml";
const PAGE_FOLDERS: &str = "pages screens";
/// `BasketPage.tsx`, `BasketScreen.kt`, `basket_screen.dart`
const PAGE_WORDS: &str = "page screen";
const SCREEN_ENDINGS: &str = "kt swift dart xaml";

impl<'a> Searcher<'a> {
    /// All routes that are handled in `folder`. The handlers' files take turns, so that the first
    /// few show different parts of the application, each by its longest handler. Files with long
    /// and many handlers lead.
    pub fn routes_by_weight(&self, folder: &str) -> Vec<RouteRow> {
        let mut routes = Vec::from_iter(self.index.graph().routes());
        routes.retain(|route| self.file_of_handler(route).path().starts_with(folder));
        let mut handlers = FxHashMap::<_, FxHashSet<_>>::default();
        for route in &routes {
            handlers.entry(self.file_of_handler(route).id).or_default().extend(route.handler);
        }
        routes.sort_by_cached_key(|route| {
            let neighbours = handlers[&self.file_of_handler(route).id].len() as u64;
            (Reverse(u64::from(self.handler_lines(route)).pow(2) * neighbours), route.path.len())
        });
        let own: FxHashSet<_> = self.own_files(folder).iter().map(|file| file.id).collect();
        let mut turns = FxHashMap::default();
        let (mut handlers, mut paths) = (FxHashSet::default(), FxHashSet::default());
        let place = |route: &'a Route| {
            let file = self.file_of_handler(route).id;
            let is_minor = route.handler.is_none_or(|handler| !handlers.insert(handler))
                || !paths.insert(&route.path);
            let turn: &mut usize = turns.entry(file).or_default();
            *turn += usize::from(!is_minor);
            ((!own.contains(&file), is_minor, *turn), route)
        };
        let mut placed = Vec::from_iter(routes.into_iter().map(place));
        placed.sort_by_key(|(place, _)| *place);
        placed.into_iter().map(|(_, route)| self.route_row(route)).collect()
    }

    /// The routes that draw something, those with most routes below them first. Then the screens
    /// that no route names.
    pub(super) fn pages(&self, own: &[&'a File]) -> Vec<EntryPoint> {
        let graph = self.index.graph();
        let ids: FxHashSet<_> = own.iter().map(|file| file.id).collect();
        let mut routes = Vec::from_iter(graph.routes().iter().filter(|route| {
            matches!(&*route.method, "GET" | "ANY")
                && ids.contains(&self.file_of_handler(route).id)
                && self.draws(route)
        }));
        let mut below = FxHashMap::<&str, usize>::default();
        for route in graph.routes() {
            folders_around(&route.path)
                .for_each(|it| *below.entry(it.trim_end_matches('/')).or_default() += 1);
        }
        routes.sort_by_key(|route| {
            let below = below.get(route.path.trim_end_matches('/')).copied();
            (Reverse(below), route.path.matches('/').count(), &route.path)
        });
        let routed: FxHashSet<_> = routes.iter().map(|it| self.file_of_handler(it).id).collect();
        let routes = routes.into_iter().map(|route| {
            let RouteRow { route: name, path, line, .. } = self.route_row(route);
            EntryPoint { kind: EntryPointKind::Page, name, path, line }
        });
        let mut screens = own.to_vec();
        // Where files are routes, the others beside them are only their parts.
        let has_routed_views = routed.iter().any(|&id| is_view(self.index.file(id)));
        screens.retain(|file| is_screen(file) && !(has_routed_views && is_view(file)));
        screens.sort_by_key(|file| (file.path().matches('/').count(), Reverse(file.line_count())));
        let screen = |file| self.entry(EntryPointKind::Page, stem_of(file), file, 1);
        routes.chain(screens.into_iter().map(screen)).collect()
    }

    /// Whether the route's handler is a view, or renders a template.
    fn draws(&self, route: &Route) -> bool {
        let Some(handler) = route.handler else { return false };
        let file = self.file_of_handler(route);
        let mut links = self.index.graph().links_in(file.id.0);
        is_view(file) && stem_of(file) != "route"
            || links.any(|link| link.kind == LinkKind::Template && link.from == handler)
    }

    fn file_of_handler(&self, route: &Route) -> &'a File {
        self.numbered(route.handler.map_or(route.file, |id| self.index.graph().file_of(id)))
    }

    fn handler_lines(&self, route: &Route) -> u32 {
        let handler = route.handler.map(|id| self.definition_of_symbol(id));
        let function = handler.filter(|it| it.chunk.kind.is_callable() && !it.is_nested);
        function.map_or(0, |function| function.chunk.extent().count())
    }
}

fn ending_of(file: &File) -> &str {
    file_name(file.path()).rsplit('.').next().unwrap_or_default()
}

fn is_view(file: &File) -> bool {
    is_among(VIEW_ENDINGS, ending_of(file))
}

fn is_screen(file: &File) -> bool {
    let folder = file_name(folder_of(file).trim_end_matches('/'));
    let last_word = words(stem_of(file)).skip(1).last().unwrap_or_default();
    is_view(file) && is_among(PAGE_FOLDERS, folder) && !stem_of(file).starts_with('_')
        || (is_view(file) || is_among(SCREEN_ENDINGS, ending_of(file)))
            && is_among(PAGE_WORDS, last_word)
}
