//! Finds the code that serves a route.

use dowse_frameworks::{ANY, Framework, Words, method_in};
use dowse_types::{DeclaredRoute, DefinitionKind, Target, Term, TermIndex};

use super::{
    super::{
        evaluate::Want,
        project::{DefId, FileId},
        values::{Value, ValueId},
    },
    Joiner,
    contexts::Context,
};

/// How many terms are looked at between a route and its handler.
const FUEL: u32 = 64;

pub(super) struct Served {
    pub handler: Option<DefId>,
    pub class: Option<DefId>,
    /// The one method that the handler takes, if its name says so.
    pub method: Option<&'static str>,
}

impl Served {
    fn by(handler: Option<DefId>) -> Self {
        Self { handler, class: None, method: None }
    }

    /// Those of a route's methods that this serves.
    pub fn methods<'m>(&self, of_route: &[&'m str]) -> Vec<&'m str> {
        match self.method {
            Some(own) => {
                Vec::from_iter(of_route.iter().any(|&it| it == own || it == ANY).then_some(own))
            }
            None => of_route.to_vec(),
        }
    }
}

impl<'a> Joiner<'_, 'a> {
    pub(super) fn served(
        &mut self,
        file: FileId,
        route: &DeclaredRoute,
        context: &Context<'a>,
        framework: &Framework,
    ) -> Vec<Served> {
        let own = (route.controller != Target::Absent).then_some((file, &route.controller));
        let class_of = |this: &mut Self, (file, target): (FileId, &Target)| match target {
            Target::Term(term) => this.handler(file, *term),
            Target::Named(name) => this.controller(file, name, context, framework),
            Target::Absent => None,
        };
        let handler = match &route.handler {
            Target::Absent => own.and_then(|own| class_of(self, own)),
            Target::Term(term) => self.handler(file, *term),
            Target::Named(name) => match (split_action(name), own.or(context.controller)) {
                (Some((controller, action)), _) => {
                    let class = self.controller(file, controller, context, framework);
                    return self.by_action(class, action, route, framework);
                }
                (None, Some(controller)) => {
                    let class = class_of(self, controller);
                    return self.by_action(class, name, route, framework);
                }
                (None, None) => self.controller(file, name, context, framework),
            },
        };
        let class = handler.filter(|&id| self.is_class(id));
        let actions = framework.class_actions.words().filter_map(|action| {
            let handler = self.action(class?, action, framework)?;
            Some(Served { handler: Some(handler), class, method: method_in(action) })
        });
        let actions: Vec<_> = actions.collect();
        if actions.is_empty() { vec![Served::by(handler)] } else { actions }
    }

    /// The methods that a handler's own annotation names.
    pub(super) fn stated_methods(&self, handler: DefId) -> Option<Vec<&'a str>> {
        let file = self.resolver.project.def(handler).file;
        let mut all = self.routings[file as usize].handler_methods.iter();
        let (_, methods) = all.find(|(own, _)| self.definition(file, *own) == handler)?;
        (!methods.is_empty()).then(|| methods.iter().map(String::as_str).collect())
    }

    /// The action of the controller that a file such as `admin/users_controller_spec.rb` tests.
    pub(super) fn tested_action(&mut self, file: FileId, action: &str) -> Option<DefId> {
        let (path, _) = self.resolver.project.file(file).path.rsplit_once('_')?;
        let name = path.rsplit_once("controllers/").map_or(path.rsplit('/').next()?, |it| it.1);
        let class = self.class_named(file, name).filter(|_| name.ends_with("_controller"))?;
        Some(self.methods_named(class, action).first().copied().unwrap_or(class))
    }

    fn controller(
        &mut self,
        file: FileId,
        name: &str,
        context: &Context<'a>,
        framework: &Framework,
    ) -> Option<DefId> {
        let is_absolute = name.starts_with(['/', '\\']);
        let namespace = if is_absolute { "" } else { &context.namespace };
        self.class_named(file, &format!("{namespace}/{name}{}", framework.controller_suffix))
    }

    /// A class stands in for an action that it lacks, which a template or a library may serve.
    fn by_action(
        &mut self,
        class: Option<DefId>,
        name: &str,
        route: &DeclaredRoute,
        framework: &Framework,
    ) -> Vec<Served> {
        let name = name.trim_matches('/').replace('-', "_");
        let action = class.and_then(|class| self.action(class, &name, framework));
        let is_real = action.is_some_and(|it| !self.classes.annotated.contains(&it));
        let served = Served { handler: action.or(class), class, method: None };
        Vec::from_iter((is_real || !route.is_implied).then_some(served))
    }

    /// The method of this name, or the class if it has that from a library.
    fn action(&mut self, class: DefId, name: &str, framework: &Framework) -> Option<DefId> {
        self.methods_named(class, name).first().copied().or_else(|| {
            let instance = self.resolver.definition(class, Want::Type);
            let ancestors = self.resolver.ancestors(instance);
            let provides = |&base: &ValueId| match self.resolver.values.get(base) {
                Value::Foreign { name: base, .. } | Value::ForeignMember { name: base, .. } => {
                    let base = self.resolver.project.text(base);
                    framework
                        .inherited
                        .iter()
                        .any(|it| it.bases.lists(base) && it.actions.lists(name))
                }
                _ => false,
            };
            ancestors.iter().any(provides).then_some(class)
        })
    }

    pub(super) fn methods_named(&mut self, class: DefId, name: &str) -> Vec<DefId> {
        self.resolver.refuel();
        let file = self.resolver.project.def(class).file;
        let instance = self.resolver.definition(class, Want::Type);
        let name = self.resolver.project.known_name(name);
        let member =
            name.and_then(|name| self.resolver.own_member(file, instance, name, Want::Call));
        member.map_or(Vec::new(), |member| self.definitions_of(member))
    }

    pub(super) fn definitions_of(&self, value: ValueId) -> Vec<DefId> {
        match self.resolver.values.get(value) {
            Value::Function { def, .. } | Value::Type(def) | Value::Held { def, .. } => vec![def],
            Value::Overloads(list) | Value::Union(list) => {
                let all = self.resolver.values.list(list);
                all.iter().flat_map(|&one| self.definitions_of(one)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The variable, function, class or file that a term names, or the class of its value.
    pub(super) fn symbol(&mut self, file: FileId, term: TermIndex) -> Option<DefId> {
        self.resolver.refuel();
        let value = self.resolver.evaluate(file, term, Want::Symbol);
        let project = &self.resolver.project;
        match self.resolver.values.get(value) {
            Value::Instance { def, .. } => Some(def),
            Value::Module(space) => {
                let whole =
                    project.known_name("default").and_then(|it| project.members(space, it).first());
                let file =
                    || project.file_of.get(&space).map(|&it| project.file(it).first_definition);
                whole.copied().or_else(file)
            }
            _ => self.definitions_of(value).first().copied(),
        }
    }

    fn is_class(&self, id: DefId) -> bool {
        let def = self.resolver.project.def(id);
        def.kind == DefinitionKind::Type && def.name != 0
    }

    pub(super) fn handler(&mut self, file: FileId, term: TermIndex) -> Option<DefId> {
        self.unwrap(file, term, true, &mut { FUEL })
    }

    /// Looks through wrappers, which take the handler, and factories, which make it.
    fn unwrap(
        &mut self,
        file: FileId,
        term: TermIndex,
        may_be_class: bool,
        fuel: &mut u32,
    ) -> Option<DefId> {
        *fuel = fuel.checked_sub(1)?;
        let own = self.resolver.project.file(file).terms;
        let mut last_of = |this: &mut Self, list, may_be_class| {
            let mut terms = own.list(list).iter().rev();
            terms.find_map(|&term| this.unwrap(file, term, may_be_class, fuel))
        };
        match self.resolver.term(file, term) {
            Term::Call { callee, arguments } => self
                .wrapped(file, own.list(arguments), fuel)
                .or_else(|| self.unwrap(file, callee, may_be_class, fuel))
                .or_else(|| match self.resolver.term(file, callee) {
                    // `View.as_view()` and `this.list.bind(this)`
                    Term::Member { of, .. } => {
                        let receiver = self.resolver.evaluate(file, of, Want::Value);
                        let is_class = matches!(self.resolver.values.get(receiver), Value::Type(_));
                        self.unwrap(file, of, is_class, fuel)
                    }
                    _ => None,
                }),
            Term::Apply { of, arguments } => match self.resolver.term(file, of) {
                // A list may end in the handler, but a map holds options.
                Term::Builtin(name) => {
                    let is_list = self.resolver.name_in(file, name) == self.resolver.library.list;
                    is_list.then(|| last_of(self, arguments, false))?
                }
                _ => self.unwrap(file, of, may_be_class, fuel),
            },
            Term::Union(list) | Term::Tuple(list) => last_of(self, list, may_be_class),
            Term::Or(stated, value) => self
                .unwrap(file, value, may_be_class, fuel)
                .or_else(|| self.unwrap(file, stated, may_be_class, fuel)),
            _ => {
                let id = self.symbol(file, term)?;
                self.unwrap_definition(id, may_be_class, fuel)
            }
        }
    }

    /// The handler among a wrapper's arguments. Middleware tends to follow one that has a name.
    fn wrapped(&mut self, file: FileId, arguments: &[TermIndex], fuel: &mut u32) -> Option<DefId> {
        let is_inline = |term: &&TermIndex| matches!(self.resolver.term(file, **term), Term::Definition(at) if self.resolver.project.def(self.definition(file, at)).name == 0);
        let inline = arguments.iter().rfind(is_inline);
        inline.into_iter().chain(arguments).find_map(|&term| {
            let found = self.unwrap(file, term, false, fuel)?;
            self.may_give_handler(file, term, found).then_some(found)
        })
    }

    /// `false` for an argument such as `openStore()`, which a factory of handlers is given.
    fn may_give_handler(&mut self, file: FileId, term: TermIndex, found: DefId) -> bool {
        let call = match self.resolver.term(file, term) {
            Term::Or(_, value) | Term::Item { of: value, .. } => value,
            _ => term,
        };
        if !self.callee(file, call).is_some_and(|it| self.functions(file, it).contains(&found)) {
            return true;
        }
        let value = self.resolver.evaluate(file, term, Want::Value);
        let project = &self.resolver.project;
        match self.resolver.values.get(value) {
            Value::Function { .. } => true,
            Value::Foreign { name, .. } => project.text(name).contains("Handler"),
            Value::Instance { def, .. } => project.text(project.def(def).name).ends_with("Func"),
            _ => false,
        }
    }

    pub(super) fn exported_handler(&mut self, id: DefId) -> DefId {
        self.unwrap_definition(id, true, &mut { FUEL }).unwrap_or(id)
    }

    fn unwrap_definition(
        &mut self,
        id: DefId,
        may_be_class: bool,
        fuel: &mut u32,
    ) -> Option<DefId> {
        let def = self.resolver.project.def(id);
        match def.kind {
            DefinitionKind::Function => Some(id),
            DefinitionKind::Variable => {
                let inner = self.unwrap(def.file, def.value, may_be_class, fuel)?;
                // In `list = wrap(() => {})`, the variable is the function's only name.
                let project = &self.resolver.project;
                let lends_name =
                    project.def(inner).name == 0 && project.text(def.name) != "default";
                Some(if lends_name { id } else { inner })
            }
            _ => (may_be_class && self.is_class(id)).then_some(id),
        }
    }
}

/// The controller and the action in `users#show`, `Users@show` or `users/show`.
fn split_action(name: &str) -> Option<(&str, &str)> {
    let marked = ["#", "@", "::"].iter().find_map(|mark| name.rsplit_once(mark));
    let is_plain = !name.contains([':', '(', '*']);
    let placed = || name.trim_matches('/').rsplit_once('/').filter(|_| is_plain);
    marked.or_else(placed).or_else(|| name.rsplit_once(':').filter(|_| !name.contains('/')))
}
