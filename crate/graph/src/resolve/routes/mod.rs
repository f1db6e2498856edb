//! Joins the files' routes, prefixes and mounts into whole routes, and leads requests to them.

mod classes;
mod contexts;
mod handlers;
mod matching;
mod names;
mod patterns;
mod places;
mod requests;
mod routers;
mod texts;

use dowse_frameworks::{ANY, FRAMEWORKS, Framework, Words};
use dowse_types::{DeclaredRoute, Endpoint, Flags, LinkKind, Routing, Site, Target, Term};
use rustc_hash::FxHashSet;

pub use self::names::route_name;
use self::{
    classes::Classes, contexts::Context, handlers::Served, names::Names, patterns::Pattern,
    routers::Routers, texts::Constants,
};
use super::{
    Resolver,
    project::{DefId, FileId},
    sites::Resolution,
};
use crate::Confidence;

#[derive(Default)]
pub(super) struct JoinedRoutes {
    pub routes: Vec<JoinedRoute>,
    /// Sites of the kind `Route`, each with its file and the handlers that it leads to.
    pub links: Vec<(FileId, Site, Resolution)>,
}

/// Its handler is a definition, until the symbols are numbered.
pub(super) type JoinedRoute = crate::Route;

/// A method and a path, with the handler or else the place of the declaration.
type RouteKey = (String, String, Result<DefId, (FileId, u32)>);

struct Joiner<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    /// By file.
    routings: Vec<&'a Routing>,
    constants: Constants<'a>,
    routers: Routers<'a>,
    classes: Classes,
    names: Names,
    joined: JoinedRoutes,
    listed: FxHashSet<RouteKey>,
    /// The file, the line and the column of each link with its handler, and of each route without.
    linked: FxHashSet<(FileId, u32, u32, Option<DefId>)>,
}

impl<'a> Resolver<'a> {
    pub fn join_routes(&mut self) -> JoinedRoutes {
        let routings = self.project.files.iter().map(|file| &file.source.routing);
        let mut joiner = Joiner {
            routings: routings.collect(),
            resolver: self,
            constants: Constants::default(),
            routers: Routers::default(),
            classes: Classes::default(),
            names: Names::default(),
            joined: JoinedRoutes::default(),
            listed: FxHashSet::default(),
            linked: FxHashSet::default(),
        };
        joiner.connect_routers();
        joiner.find_heirs();
        for (file, routing) in joiner.application_files() {
            routing.routes.iter().for_each(|route| joiner.join(file, route));
        }
        joiner.add_placed_routes();
        joiner.link_requests();
        joiner.joined
    }
}

impl<'a> Joiner<'_, 'a> {
    fn files(&self) -> impl Iterator<Item = (FileId, &'a Routing)> {
        (0..).zip(self.routings.iter().copied())
    }

    /// Those with routers, but for tests.
    fn application_files(&self) -> Vec<(FileId, &'a Routing)> {
        let is_test = |file| self.resolver.project.file(file).is_test;
        self.files().filter(|&(file, it)| !it.routers.is_empty() && !is_test(file)).collect()
    }

    fn is_in_test(&self, id: DefId) -> bool {
        let project = &self.resolver.project;
        let outer = |&id: &DefId| Some(project.def(id).parent).filter(|&parent| parent != id);
        std::iter::successors(Some(id), outer).any(|id| project.def(id).flags.has(Flags::TEST))
    }

    fn name(&self, file: FileId, name: u32) -> &'a str {
        self.resolver.project.text(self.resolver.name_in(file, name))
    }

    fn definition(&self, file: FileId, index: u32) -> DefId {
        self.resolver.project.file(file).first_definition + index
    }

    fn join(&mut self, file: FileId, route: &'a DeclaredRoute) {
        self.resolver.refuel();
        let name = self.name(file, route.framework);
        let Some(framework) = FRAMEWORKS.iter().find(|it| it.name == name) else { return };
        let Some(text) = self.text(file, &route.endpoint.path).known() else { return };
        if self.is_in_test(self.definition(file, route.endpoint.within)) {
            return;
        }
        let (method, text) = patterns::split_method(&text);
        for (context, heir) in self.subjects(file, route) {
            let mut methods: Vec<&str> = [&route.endpoint.methods, &context.methods]
                .into_iter()
                .find(|methods| !methods.is_empty())
                .map_or(Vec::from_iter(method), |it| it.iter().map(String::as_str).collect());
            methods.extend(methods.is_empty().then_some(ANY));
            let all = match heir {
                Some(heir) => self.served_in(heir, route),
                None => self.served(file, route, &context, framework),
            };
            for served in all {
                if route.is_doubtful && !self.is_vouched(file, route, &context, framework, &served)
                {
                    continue;
                }
                let Pattern { path, tail } =
                    self.whole(file, route, text, &context, framework, &served);
                let names = self.names.add(route, &context, &path);
                let stated = served.handler.filter(|_| methods == [ANY]);
                let stated = stated.and_then(|handler| self.stated_methods(handler));
                for method in stated.unwrap_or_else(|| served.methods(&methods)) {
                    let (method, path) = (method.to_owned(), path.clone());
                    let (framework, line) = (framework.name.to_owned(), route.endpoint.line);
                    let (names, handler) = (names.clone(), served.handler);
                    self.list(JoinedRoute {
                        method,
                        path,
                        tail,
                        framework,
                        names,
                        file,
                        line,
                        handler,
                    });
                }
                self.link_declaration(file, route, served.handler);
            }
        }
    }

    fn is_vouched(
        &self,
        file: FileId,
        route: &DeclaredRoute,
        context: &Context<'a>,
        framework: &Framework,
        served: &Served,
    ) -> bool {
        let path = self.resolver.project.file(file).path;
        // Where routers are values, `api.get(path, options)` may be a client's call.
        let is_open = matches!(route.handler, Target::Term(_)) && !framework.routers.is_empty();
        (context.is_vouched || framework.files.words().any(|part| path.contains(part)))
            && (served.handler.is_some() || !is_open)
    }

    fn whole(
        &self,
        file: FileId,
        route: &DeclaredRoute,
        text: &str,
        context: &Context<'a>,
        framework: &Framework,
        served: &Served,
    ) -> Pattern {
        let is_action = served.class.is_some();
        let mut starts = framework.absolute.words().filter(|_| is_action);
        let absolute = starts.find_map(|start| text.strip_prefix(start));
        let is_conventional = is_action && !context.has_prefix && route.endpoint.path.is_empty();
        let (prefix, text) = match absolute {
            Some(text) => (Pattern::default(), text),
            None if is_conventional && !framework.convention.is_empty() => {
                (Pattern::new(&context.namespace, false), framework.convention)
            }
            None => (context.prefix(route.at).clone(), text),
        };
        let mut own = prefix.then(&Pattern::new(text, route.is_regex));
        if framework.keeps_slash && text == "/" && !own.path.ends_with('/') {
            own.path.push('/');
        }
        let own = if route.is_prefix { own.with_rest() } else { own };
        let mut whole = self.global_prefix(file, framework).then(&own);
        self.fill_tokens(&mut whole.path, context, framework, served);
        if whole.path.is_empty() {
            whole.path.push('/');
        }
        whole
    }

    fn list(&mut self, route: JoinedRoute) {
        let handler = route.handler.ok_or((route.file, route.line));
        if self.listed.insert((route.method.clone(), route.path.clone(), handler)) {
            self.joined.routes.push(route);
        }
    }

    fn link_declaration(&mut self, file: FileId, route: &DeclaredRoute, handler: Option<DefId>) {
        let at = &route.endpoint;
        self.linked.insert((file, at.line, at.column, None));
        if let Some(handler) = handler
            && self.linked.insert((file, at.line, at.column, Some(handler)))
        {
            let mut site = site_of(at);
            // An annotation is part of the function that it marks, so no other code depends on that.
            if let Target::Term(term) = route.handler
                && let Term::Definition(own) = self.resolver.term(file, term)
                && let def = self.resolver.project.def(self.definition(file, own))
                && def.name != 0
                && def.line >= at.line
            {
                site.within = own;
            }
            let resolution = Resolution::new(LinkKind::Route, Confidence::Resolved, vec![handler]);
            self.joined.links.push((file, site, resolution));
        }
    }
}

fn site_of(&Endpoint { name, line, column, within, .. }: &Endpoint) -> Site {
    Site { kind: LinkKind::Route, line, column, name, within, term: 0 }
}
