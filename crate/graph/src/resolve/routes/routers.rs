//! Finds which router hangs in which, across files.

use std::rc::Rc;

use dowse_types::{
    DefinitionKind, Flags, RouteGroup, Router, RouterArgument, RouterIndex, RouterKind, Term,
    TermIndex, Variable,
};
use rustc_hash::FxHashMap;

use super::{
    super::{
        evaluate::Want,
        modules::shared_length,
        project::{DefId, FileId, Name},
        values::Value,
    },
    Joiner,
    contexts::Context,
};

/// How many names and calls may stand between a router and its use.
const FARTHEST: u32 = 24;
/// How many functions of one name an unknown callee may be.
const MOST_NAMESAKES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Own(FileId, RouterIndex),
    /// A function, a class, a file, or a variable of unknown value.
    Definition(DefId),
    Parameter(DefId, u32),
}

#[derive(Default)]
pub(super) struct Routers<'a> {
    /// What mounts a node, each with the folders between them.
    pub parents: FxHashMap<Node, Vec<(Node, &'a str)>>,
    /// The code around each definition that holds routers.
    pub around: FxHashMap<DefId, Option<(FileId, RouterIndex)>>,
    pub contexts: FxHashMap<Node, Rc<[Context<'a>]>>,
    /// Each group that holds all routes of a framework, with its file and its path.
    pub globals: Vec<(&'a str, FileId, String)>,
    /// By file, line and name.
    declared: FxHashMap<(FileId, u32, Name), RouterIndex>,
    assigned: FxHashMap<DefId, (FileId, RouterIndex)>,
    /// The functions that use a parameter as a router, by their name and its place.
    takers: FxHashMap<(Name, u32), Vec<DefId>>,
    /// The functions with routers that extend a type, by name.
    extensions: FxHashMap<Name, Vec<DefId>>,
    /// The files with routers, by their names without endings and by their folders' names.
    files: FxHashMap<&'a str, Vec<FileId>>,
}

impl<'a> Joiner<'_, 'a> {
    pub(super) fn connect_routers(&mut self) {
        for (file, routing) in self.files().collect::<Vec<_>>() {
            for &(variable, router) in &routing.variables {
                match variable {
                    Variable::Declared { name, line } => {
                        let name = self.resolver.name_in(file, name);
                        self.routers.declared.insert((file, line, name), router);
                    }
                    Variable::Member(_) if self.resolver.project.file(file).is_test => {}
                    Variable::Member(term) => {
                        let field = self.symbol(file, term);
                        self.routers.assigned.extend(field.map(|field| (field, (file, router))));
                    }
                }
            }
        }
        let files = self.application_files();
        for &(file, routing) in &files {
            let path = without_ending(self.resolver.project.file(file).path);
            path.rsplit('/')
                .take(2)
                .for_each(|it| self.routers.files.entry(it).or_default().push(file));
            routing.routers.iter().for_each(|router| self.enlist(file, router));
        }
        for (file, routing) in files {
            for &(child, parent) in &routing.mounts {
                self.mount(file, child, parent);
            }
            routing.arguments.iter().for_each(|&argument| self.pass(file, argument));
        }
    }

    fn enlist(&mut self, file: FileId, router: &'a Router) {
        match router.kind {
            RouterKind::Definition(at) => {
                let id = self.resolver.project.whole(self.definition(file, at));
                self.routers.around.insert(id, router.within.map(|within| (file, within)));
                let def = self.resolver.project.def(id);
                let is_within =
                    self.resolver.project.def(def.parent).kind == DefinitionKind::Extension;
                if is_within || def.flags.has(Flags::EXTENDS) {
                    self.routers.extensions.entry(def.name).or_default().push(id);
                }
            }
            RouterKind::Parameter { function, index } => {
                let function = self.definition(file, function);
                let name = self.resolver.project.def(function).name;
                let takers = self.routers.takers.entry((name, index)).or_default();
                let is_new = takers.last() != Some(&function) && takers.len() < MOST_NAMESAKES;
                takers.extend(is_new.then_some(function));
            }
            RouterKind::Group(ref group) => {
                if let Some((framework, path)) = group.holds_all_of.zip(group.paths.first()) {
                    let global = (self.name(file, framework), file, self.text(file, path).text);
                    self.routers.globals.push(global);
                }
            }
            _ => {}
        }
    }

    pub(super) fn router(&self, file: FileId, at: RouterIndex) -> &'a Router {
        &self.routings[file as usize].routers[at as usize]
    }

    pub(super) fn group(&self, node: Node) -> Option<(FileId, &'a RouteGroup)> {
        let Node::Own(file, at) = node else { return None };
        match &self.router(file, at).kind {
            RouterKind::Group(group) => Some((file, group)),
            _ => None,
        }
    }

    fn mount(&mut self, file: FileId, child: RouterIndex, parent: RouterIndex) {
        if self.is_of_test(file, parent) {
            return;
        }
        let parent = self.node(file, parent);
        let mut children = Vec::new();
        match &self.router(file, child).kind {
            RouterKind::File(name) => children.extend(self.file_named(file, name)),
            RouterKind::Folder(name) => return self.mount_folder(file, name, parent),
            _ => {
                let own = self.follow(file, child, &mut children, FARTHEST);
                children.push(own);
            }
        }
        children.into_iter().for_each(|child| self.connect(child, parent, ""));
    }

    /// Whether a router stands in a test within a file of the application.
    fn is_of_test(&self, file: FileId, at: RouterIndex) -> bool {
        let outwards = std::iter::successors(Some(at), |&at| self.router(file, at).within);
        let definition =
            outwards.take(FARTHEST as usize).find_map(|at| match self.router(file, at).kind {
                RouterKind::Definition(definition) => Some(definition),
                _ => None,
            });
        definition.is_some_and(|at| self.is_in_test(self.definition(file, at)))
    }

    fn connect(&mut self, child: Node, parent: Node, folders: &'a str) {
        if child != parent {
            self.routers.parents.entry(child).or_default().push((parent, folders));
        }
    }

    fn mount_folder(&mut self, from: FileId, name: &str, parent: Node) {
        let own = self.resolver.project.file(from).path;
        let Some(folder) = beside(own, name) else { return };
        for (file, _) in self.application_files() {
            let path = self.resolver.project.file(file).path;
            if let Some(below) = path.strip_prefix(&folder).and_then(|it| it.strip_prefix('/')) {
                let folders = below.rsplit_once('/').map_or("", |it| it.0);
                self.connect(Node::Definition(self.definition(file, 0)), parent, folders);
            }
        }
    }

    /// The nearest file with routers that a path or a module's name ends in.
    fn file_named(&self, from: FileId, name: &str) -> Option<Node> {
        let project = &self.resolver.project;
        let own = project.file(from).path;
        let ending = &own[without_ending(own).len()..];
        let name = name.strip_suffix(ending).unwrap_or(name).trim_start_matches(['.', '/']);
        let dotted = name.replace('.', "/");
        let candidates = [name, &dotted].into_iter().flat_map(|name| {
            let files = self.routers.files.get(name.rsplit('/').next().unwrap_or(name));
            files.into_iter().flatten().filter_map(move |&file| {
                let path = without_ending(project.file(file).path);
                let start = path.strip_suffix("/__init__").unwrap_or(path).strip_suffix(name)?;
                let is_whole = file != from && (start.is_empty() || start.ends_with('/'));
                is_whole.then(|| (shared_length(own, start), usize::MAX - start.len(), file))
            })
        });
        candidates.max().map(|(.., file)| Node::Definition(self.definition(file, 0)))
    }

    fn pass(&mut self, file: FileId, RouterArgument { call, index, router }: RouterArgument) {
        let Some(callee) = self.callee(file, call).filter(|_| !self.is_of_test(file, router))
        else {
            return;
        };
        let parent = self.node(file, router);
        let mut functions = self.functions(file, callee);
        functions.retain(|&id| !self.resolver.project.def(id).flags.has(Flags::ABSTRACT));
        let named = match self.resolver.term(file, callee) {
            Term::Member { name, .. } => Some(self.resolver.name_in(file, name)),
            _ => None,
        };
        // A method of an interface, or of a value whose type is not known.
        if functions.is_empty()
            && let Some(key) = named.zip(index)
        {
            functions.extend(self.routers.takers.get(&key).into_iter().flatten());
        }
        for function in functions {
            let extends = self.resolver.project.def(function).flags.has(Flags::EXTENDS);
            let index = match index {
                Some(index) => index + u32::from(extends && named.is_some()),
                None if extends => 0,
                None => continue,
            };
            self.connect(Node::Parameter(function, index), parent, "");
        }
    }

    pub(super) fn callee(&self, file: FileId, call: TermIndex) -> Option<TermIndex> {
        match self.resolver.term(file, call) {
            Term::Call { callee, .. } => Some(callee),
            _ => None,
        }
    }

    /// What runs when a term is called.
    pub(super) fn functions(&mut self, file: FileId, callee: TermIndex) -> Vec<DefId> {
        self.resolver.refuel();
        let mut value = self.resolver.evaluate(file, callee, Want::Call);
        if let Value::Module(_) = self.resolver.values.get(value) {
            value = self.resolver.stand_in(file, value).unwrap_or(value);
        }
        let project = &self.resolver.project;
        let functions = match self.resolver.values.get(value) {
            Value::Type(class) => project.constructors.get(&class).cloned().unwrap_or_default(),
            _ => self.definitions_of(value),
        };
        match self.resolver.term(file, callee) {
            // An extension, whose receiver's type only a library knows.
            Term::Name { name, .. } | Term::Member { name, .. } if functions.is_empty() => {
                let all = self.routers.extensions.get(&self.resolver.name_in(file, name));
                all.filter(|all| all.len() == 1).cloned().unwrap_or_default()
            }
            _ => functions,
        }
    }

    /// The node that routes hang in when they are given to a router.
    pub(super) fn node(&mut self, file: FileId, at: RouterIndex) -> Node {
        self.follow(file, at, &mut Vec::new(), FARTHEST)
    }

    /// Adds to `sources` the code whose routes the router comes with.
    fn follow(
        &mut self,
        file: FileId,
        at: RouterIndex,
        sources: &mut Vec<Node>,
        reach: u32,
    ) -> Node {
        match self.router(file, at).kind {
            RouterKind::Definition(at) => {
                Node::Definition(self.resolver.project.whole(self.definition(file, at)))
            }
            RouterKind::Parameter { function, index } => {
                Node::Parameter(self.definition(file, function), index)
            }
            RouterKind::Reference { term, receiver } if reach > 0 => {
                let mut own = Vec::new();
                let held = self.trace(file, term, &mut own, reach - 1);
                let extends = |node: &Node| matches!(*node, Node::Definition(id) if self.resolver.project.def(id).flags.has(Flags::EXTENDS));
                let receiver = receiver.filter(|_| own.is_empty() || own.iter().any(extends));
                sources.append(&mut own);
                let received = || Some(self.follow(file, receiver?, sources, reach - 1));
                held.or_else(received).unwrap_or(Node::Own(file, at))
            }
            _ => Node::Own(file, at),
        }
    }

    /// The router in the variable that a term names.
    fn trace(
        &mut self,
        file: FileId,
        term: TermIndex,
        sources: &mut Vec<Node>,
        reach: u32,
    ) -> Option<Node> {
        let reach = reach.checked_sub(1)?;
        let id = match self.resolver.term(file, term) {
            Term::Or(_, value) => return self.trace(file, value, sources, reach),
            Term::Call { callee, .. } => *self.functions(file, callee).first()?,
            _ => self.symbol(file, term)?,
        };
        let def = self.resolver.project.def(id);
        if def.kind != DefinitionKind::Variable {
            let is_made = def.flags.has(Flags::CONSTRUCTOR);
            sources.push(Node::Definition(if is_made { def.parent } else { id }));
            let is_stated = matches!(self.resolver.term(def.file, def.value), Term::Instance(_));
            let returned = (!is_stated).then(|| self.trace(def.file, def.value, sources, reach));
            sources.extend(returned.flatten());
            return None;
        }
        let declared = self.routers.declared.get(&(def.file, def.line, def.name));
        match self.routers.assigned.get(&id).copied().or(declared.map(|&at| (def.file, at))) {
            Some((file, at)) => Some(self.follow(file, at, sources, reach)),
            None => self.trace(def.file, def.value, sources, reach).or(Some(Node::Definition(id))),
        }
    }
}

pub(super) fn without_ending(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(path, |it| it.0)
}

/// `relative`, from the folder of `file`.
fn beside(file: &str, relative: &str) -> Option<String> {
    let mut segments: Vec<_> = file.split('/').collect();
    segments.pop();
    for segment in relative.split('/').filter(|it| !matches!(*it, "" | ".")) {
        match segment {
            ".." => _ = segments.pop()?,
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}
