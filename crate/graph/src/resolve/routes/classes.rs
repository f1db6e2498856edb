//! Routes on methods, which subclasses inherit, and controllers that are named by text.

use dowse_frameworks::Framework;
use dowse_types::{DeclaredRoute, DefinitionKind, Flags, ResourcePart, RouterKind, Target, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    super::{
        evaluate::Want,
        modules::shared_length,
        project::{DefId, FileId},
        values::Value,
    },
    Joiner,
    contexts::Context,
    handlers::Served,
    routers::{Node, without_ending},
};

const MOST_HEIRS: usize = 512;
const MOST_NAMESAKES: usize = 64;
const CONTROLLER: &str = "[controller]";

#[derive(Default)]
pub(super) struct Classes {
    /// The subclasses that have routers or are mounted.
    heirs: FxHashMap<DefId, Vec<DefId>>,
    /// The functions on which a route is declared.
    pub annotated: FxHashSet<DefId>,
    /// By name, in lower case and without underscores.
    by_name: Option<FxHashMap<String, Vec<DefId>>>,
}

/// A class in which an annotated method serves its route.
#[derive(Clone, Copy)]
pub(super) struct Heir {
    class: DefId,
    method: DefId,
}

impl<'a> Joiner<'_, 'a> {
    pub(super) fn find_heirs(&mut self) {
        let mounted = self.routers.parents.keys().filter_map(|node| match *node {
            Node::Definition(id) => Some(id),
            _ => None,
        });
        let mut classes: Vec<_> = mounted.chain(self.routers.around.keys().copied()).collect();
        classes.retain(|&id| self.resolver.project.def(id).kind == DefinitionKind::Type);
        classes.sort_unstable();
        classes.dedup();
        for class in classes {
            for ancestor in self.lineage(class).into_iter().skip(1) {
                let heirs = self.classes.heirs.entry(ancestor).or_default();
                heirs.extend((heirs.len() < MOST_HEIRS).then_some(class));
            }
        }
        for (file, routing) in self.application_files() {
            let routes = routing.routes.iter().filter(|route| !route.is_implied);
            let marked: Vec<_> = routes.filter_map(|route| self.marked(file, route)).collect();
            self.classes.annotated.extend(marked);
        }
    }

    /// The class and its supertypes in the project.
    fn lineage(&mut self, class: DefId) -> Vec<DefId> {
        self.resolver.refuel();
        let instance = self.resolver.definition(class, Want::Type);
        let ancestors = self.resolver.ancestors(instance);
        let own = ancestors.iter().filter_map(|&it| match self.resolver.values.get(it) {
            Value::Instance { def, .. } => Some(def),
            _ => None,
        });
        own.collect()
    }

    /// The function that a route is an annotation of, if it has no other router.
    fn marked(&self, file: FileId, route: &DeclaredRoute) -> Option<DefId> {
        let RouterKind::Definition(at) = self.router(file, route.endpoint.router?).kind else {
            return None;
        };
        let Target::Term(handler) = route.handler else { return None };
        let is_handler = self.resolver.term(file, handler) == Term::Definition(at);
        is_handler.then(|| self.definition(file, at))
    }

    /// Each context that a route is listed in.
    pub(super) fn subjects(
        &mut self,
        file: FileId,
        route: &DeclaredRoute,
    ) -> Vec<(Context<'a>, Option<Heir>)> {
        let Some(router) = route.endpoint.router else { return Vec::new() };
        let method = self.marked(file, route);
        let owner = method.and_then(|id| self.resolver.project.owner(id));
        let Some((method, owner)) = method.zip(owner) else {
            let node = self.node(file, router);
            return self.contexts(node).iter().map(|context| (context.clone(), None)).collect();
        };
        let mut classes = self.classes.heirs.get(&owner).cloned().unwrap_or_default();
        if classes.is_empty() || self.serves_itself(owner) {
            classes.insert(0, owner);
        }
        let mut subjects = Vec::new();
        for class in classes {
            let mut lineage = self.lineage(class).into_iter();
            let holder = lineage.find(|&it| self.has_prefix(it)).unwrap_or(class);
            let contexts = self.contexts(Node::Definition(holder));
            subjects.extend(contexts.iter().map(|it| (it.clone(), Some(Heir { class, method }))));
        }
        subjects
    }

    fn has_prefix(&self, class: DefId) -> bool {
        let mut parents = self.routers.parents.get(&Node::Definition(class)).into_iter().flatten();
        parents.any(|&(parent, _)| self.group(parent).is_some_and(|it| !it.1.paths.is_empty()))
    }

    /// Whether a class with heirs is more than a pattern for them.
    fn serves_itself(&mut self, class: DefId) -> bool {
        let is_pattern =
            |context: &Context<'a>| context.prefix(ResourcePart::Nested).path.contains(CONTROLLER);
        self.has_prefix(class) && !self.contexts(Node::Definition(class)).iter().any(is_pattern)
    }

    pub(super) fn served_in(
        &mut self,
        Heir { class, method }: Heir,
        route: &DeclaredRoute,
    ) -> Vec<Served> {
        let name = self.resolver.project.text(self.resolver.project.def(method).name);
        let found = self.methods_named(class, name);
        let is_own = found.contains(&method) && !self.is_abstract(method);
        let handler =
            found.into_iter().find(|&id| !is_own && !self.is_abstract(id)).unwrap_or(method);
        let has_own_route = self.classes.annotated.contains(&handler);
        let is_hidden = has_own_route && (route.is_implied || handler != method);
        let served = Served { handler: Some(handler), class: Some(class), method: None };
        Vec::from_iter((!is_hidden && !self.is_abstract(handler)).then_some(served))
    }

    fn is_abstract(&self, id: DefId) -> bool {
        self.resolver.project.def(id).flags.has(Flags::ABSTRACT)
    }

    /// Fills in `[controller]`, `[action]` and `[area]`.
    pub(super) fn fill_tokens(
        &self,
        path: &mut String,
        context: &Context<'a>,
        framework: &Framework,
        served: &Served,
    ) {
        let project = &self.resolver.project;
        let name = |id: Option<DefId>, suffix| {
            let name = id.map_or("", |id| project.text(project.def(id).name));
            name.strip_suffix(suffix).unwrap_or(name)
        };
        *path = path
            .replace(CONTROLLER, name(served.class, framework.controller_suffix))
            .replace("[action]", name(served.handler, "Async"))
            .replace("[area]", context.namespace.trim_start_matches('/'));
    }

    /// The class whose name, after its namespaces or its folders, ends in `name`.
    pub(super) fn class_named(&mut self, from: FileId, name: &str) -> Option<DefId> {
        let project = &self.resolver.project;
        let by_name = self.classes.by_name.get_or_insert_with(|| {
            let mut all = FxHashMap::<_, Vec<_>>::default();
            for (def, id) in project.defs.iter().zip(0..) {
                let is_class = def.kind == DefinitionKind::Type
                    || def.kind == DefinitionKind::Module && project.is_type_module(id);
                if is_class && !project.file(def.file).is_test {
                    let name = words(project.text(def.name)).pop().unwrap_or_default();
                    let namesakes = all.entry(name).or_default();
                    namesakes.extend((namesakes.len() < MOST_NAMESAKES).then_some(id));
                }
            }
            all
        });
        let wanted = words(name);
        let source = project.file(from);
        let fits = by_name.get(wanted.last()?)?.iter().filter_map(|&id| {
            let def = project.def(id);
            let file = project.file(def.file);
            let mut qualified = words(project.text(project.def(def.parent).name));
            qualified.extend(words(project.text(def.name)));
            let placed = words(without_ending(file.path));
            let fits = file.root == source.root
                && [&qualified, &placed].iter().any(|it| it.ends_with(&wanted));
            let nearness = shared_length(source.path, file.path);
            fits.then_some((nearness, usize::MAX - placed.len(), id))
        });
        fits.max().map(|(.., id)| project.whole(id))
    }
}

/// The parts of a qualified name or a path, in a spelling in which the two compare equal.
fn words(name: &str) -> Vec<String> {
    let parts = name.split(['/', '\\', '.', ':']).filter(|part| !part.is_empty());
    parts.map(|part| part.replace(['_', '-'], "").to_lowercase()).collect()
}
