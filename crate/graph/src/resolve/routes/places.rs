//! Routes whose paths are the places of their files, as in `app/users/[id]/route.ts`.

use dowse_frameworks::{ANY, FRAMEWORKS, Framework, Place, Words, method_in};
use dowse_types::{DefinitionKind, Flags};
use rustc_hash::FxHashSet;

use super::{
    super::project::{DefId, FileId},
    JoinedRoute, Joiner,
    patterns::Pattern,
    routers::Node,
};

const MANIFEST: &str = "package.json";
/// The export that stands for the file itself.
const WHOLE_FILE: &str = ".";

/// The folders at the tops of projects, each with the start of the file name that shows it.
type Tops<'a> = FxHashSet<(&'a str, &'static str)>;

fn places() -> impl Iterator<Item = (&'static Framework, &'static Place)> {
    FRAMEWORKS.iter().flat_map(|it| it.places.iter().map(move |place| (it, place)))
}

impl<'a> Joiner<'_, 'a> {
    pub(super) fn prefix_by_place(&self, node: Node) -> &'static str {
        let Node::Definition(id) = node else { return "" };
        let path = self.resolver.project.file(self.resolver.project.def(id).file).path;
        let mut places = places().map(|it| it.1).filter(|place| place.exports.is_empty());
        let is_there = |place: &&'static Place| {
            splits(path, place).any(|(_, below)| !below.contains('/'))
                && stem(path, place).is_some()
        };
        places.find(is_there).map_or("", |place| place.prefix)
    }

    pub(super) fn add_placed_routes(&mut self) {
        let places: Vec<_> = places().filter(|it| !it.1.exports.is_empty()).collect();
        let signs = places.iter().flat_map(|it| it.1.beside.words()).chain([MANIFEST]);
        let signs: FxHashSet<_> = signs.collect();
        let mut tops = Tops::default();
        for file in &self.resolver.project.files {
            let (folder, name) = file.path.rsplit_once('/').unwrap_or(("", file.path));
            tops.extend(
                signs.iter().filter(|&sign| name.starts_with(sign)).map(|&it| (folder, it)),
            );
        }
        for file in 0..self.routings.len() as FileId {
            let source = self.resolver.project.file(file);
            let (path, is_test) = (source.path, source.is_test);
            for &(framework, place) in
                places.iter().filter(|it| !is_test && stem(path, it.1).is_some())
            {
                let placed = self.path_by_place(file, framework, place, &tops);
                if !place.directive.is_empty() {
                    self.add_pages(file, framework, placed.map(|it| it.0));
                } else if let Some((pattern, method)) = placed {
                    self.add_exports(file, framework, place, &pattern, method);
                    break;
                }
            }
        }
    }

    fn add_pages(&mut self, file: FileId, framework: &Framework, placed: Option<Pattern>) {
        let is_code = self.resolver.project.file(file).has_code();
        for &(line, ref text) in &self.routings[file as usize].directives {
            let own = Pattern::new(text.trim_start_matches('~'), false);
            let Pattern { path, tail } = match &placed {
                _ if text.starts_with(['/', '~']) => own,
                Some(placed) => placed.then(&own),
                None => continue,
            };
            let (method, framework) = (ANY.to_owned(), framework.name.to_owned());
            let handler = is_code.then(|| self.definition(file, 0));
            self.list(JoinedRoute {
                method,
                path,
                tail,
                framework,
                names: Vec::new(),
                file,
                line,
                handler,
            });
        }
    }

    /// Also gives the method in a name such as `users.post.ts`.
    fn path_by_place(
        &self,
        file: FileId,
        framework: &Framework,
        place: &'static Place,
        tops: &Tops<'a>,
    ) -> Option<(Pattern, Option<&'static str>)> {
        let source = self.resolver.project.file(file);
        let stem = stem(source.path, place)?;
        let has = |above: &'a str, sign: &'static str| {
            let (outer, last) = above.rsplit_once('/').unwrap_or(("", above));
            tops.contains(&(above, sign))
                || matches!(last, "src" | "app") && tops.contains(&(outer, sign))
        };
        let is_source = |above: &str| above == "src" || above.ends_with("/src");
        let (above, below) = splits(source.path, place)
            .min_by_key(|&(above, _)| (!is_source(above), !has(above, MANIFEST)))?;
        let is_mentioned = || {
            let mut names = source.names.iter().map(|&name| self.resolver.project.text(name));
            names.any(|name| framework.mentions.words().any(|it| name.contains(it)))
        };
        if !place.beside.is_empty()
            && !place.beside.words().any(|it| has(above, it))
            && !is_mentioned()
        {
            return None;
        }

        let named = stem.rsplit_once('.').and_then(|(name, last)| {
            Some((name, method_in(last).filter(|method| method.len() == last.len())?))
        });
        let own = named.map_or(stem, |it| it.0);
        let mut segments: Vec<_> = below.split('/').collect();
        segments.pop();
        segments
            .extend((place.files.is_empty() && !own.eq_ignore_ascii_case("index")).then_some(own));
        if segments.iter().any(|it| place.hidden.words().any(|start| it.starts_with(start))) {
            return None;
        }
        // Groups and slots are no parts of the path.
        segments.retain(|it| !(it.starts_with('@') || it.starts_with('(') && it.ends_with(')')));
        let segments: Vec<_> = segments.into_iter().map(with_braces).collect();
        let mut outer = above.rsplit('/');
        let area = outer.next().filter(|_| outer.next() == Some(place.areas));
        let prefix = area.unwrap_or(place.prefix);
        let pattern = Pattern::new(&format!("{prefix}/{}", segments.join("/")), false);
        let root = Pattern::new("/", false);
        let path =
            root.then(&Pattern { path: pattern.path.trim_end_matches('/').into(), ..pattern });
        Some((path, named.map(|it| it.1)))
    }

    fn add_exports(
        &mut self,
        file: FileId,
        framework: &Framework,
        place: &Place,
        pattern: &Pattern,
        method: Option<&str>,
    ) {
        for export in place.exports.words() {
            let (name, stated) = export.split_once(':').unwrap_or((export, export));
            let is_code = self.resolver.project.file(file).has_code();
            let exported = match name {
                WHOLE_FILE => is_code.then(|| self.definition(file, 0)),
                _ if is_code && let Some(id) = self.exported(file, name) => Some(id),
                _ => continue,
            };
            let is_own = |&id: &DefId| self.resolver.project.def(id).file == file;
            let line = exported.filter(is_own).map_or(1, |id| self.resolver.project.def(id).line);
            let handler = exported.map(|id| self.exported_handler(id));
            self.list(JoinedRoute {
                names: Vec::new(),
                method: method.or(method_in(stated)).unwrap_or(ANY).to_owned(),
                path: pattern.path.clone(),
                tail: pattern.tail,
                framework: framework.name.to_owned(),
                file,
                line,
                handler,
            });
        }
    }

    fn exported(&mut self, file: FileId, name: &str) -> Option<DefId> {
        let project = &self.resolver.project;
        let space = project.def(self.definition(file, 0)).own;
        let mut members = project.members(space, project.known_name(name)?).iter().copied();
        members.find(|&id| {
            let def = project.def(id);
            !def.flags.has(Flags::PRIVATE) && def.kind != DefinitionKind::Import
        })
    }
}

/// What stands above and below each folder of a path that could be the place's.
fn splits<'p>(path: &'p str, place: &'static Place) -> impl Iterator<Item = (&'p str, &'p str)> {
    path.match_indices(place.folder).filter_map(|(at, folder)| {
        let above = if at == 0 { "" } else { path[..at].strip_suffix('/')? };
        Some((above, path[at + folder.len()..].strip_prefix('/')?))
    })
}

/// The file's name without its ending, if the place has such files.
fn stem<'p>(path: &'p str, place: &Place) -> Option<&'p str> {
    let (stem, ending) = path.rsplit('/').next()?.rsplit_once('.')?;
    let has_name = place.files.is_empty() || place.files.lists(stem);
    (place.endings.lists(ending) && has_name && !stem.ends_with(".d")).then_some(stem)
}

/// `[id]`, `[[optional]]` and `[...rest]`, as `{id}`, `{optional?}` and `{*rest}`.
fn with_braces(segment: &str) -> String {
    let segment = segment.replace("[[...", "{*").replace("[...", "{*").replace("[[", "{");
    let mut segment = segment.replace('[', "{").replace("]]", "?}").replace(']', "}");
    // A matcher, as in `[id=integer]`, is no default.
    if segment.contains('{') {
        segment = segment.replace('=', ":");
    }
    segment
}
