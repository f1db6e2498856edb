//! Runs the forms that declare functions, types, modules and imports.

use dowse_types::{Definition, DefinitionIndex, DefinitionKind, Flags, Term};

use super::{
    extraction::{Binding, Context, Deferred, DeferredId, Extraction, LONGEST_LIST, Unfinished},
    form::{Application, Form, Key, Operation},
    scopes::{Local, LocalKind, Scope, ScopeId, ScopeKind},
    terms::Usage,
    tree::NodeId,
    uses::{Mark, Role},
};

/// A name with the node that it stands in.
pub(super) type Named<'a> = (&'a str, NodeId);

/// How many of a function's `return`s say what it returns.
const MOST_RESULTS: usize = 4;

const FLAGS: [(Key, Flags); 11] = [
    (Key::Extends, Flags::EXTENDS),
    (Key::Abstract, Flags::ABSTRACT),
    (Key::Constructor, Flags::CONSTRUCTOR),
    (Key::Getter, Flags::GETTER),
    (Key::Global, Flags::GLOBAL),
    (Key::Macro, Flags::MACRO),
    (Key::Partial, Flags::PARTIAL),
    (Key::Private, Flags::PRIVATE),
    (Key::Setter, Flags::SETTER),
    (Key::Test, Flags::TEST),
    (Key::Variadic, Flags::VARIADIC),
];

impl<'a> Extraction<'a> {
    /// A form that opens a scope leaves it in `context`, for the forms after it.
    pub fn declare(&mut self, form: &'a Form, context: &mut Context) {
        let Some(Form::Apply(rule)) = self.chosen(form, context.node) else { return };
        let (first, second) = (rule.arguments.first(), rule.arguments.get(1));
        match rule.operation {
            Operation::Do => rule.arguments.iter().for_each(|form| self.declare(form, context)),
            Operation::Each => {
                for (node, index) in self.all(first, context.node, usize::MAX).into_iter().zip(0..)
                {
                    let mut inner = Context { node, index, ..*context };
                    rule.arguments[1..].iter().for_each(|form| self.declare(form, &mut inner));
                }
            }
            Operation::Scope => {
                let definition = self.scopes.get(context.scope).definition;
                self.enter(context, ScopeKind::Block, definition);
            }
            Operation::Function => self.function(rule, context),
            Operation::Class | Operation::Record | Operation::Extension => {
                self.class(rule, context)
            }
            Operation::Alias => {
                let alias = self.named(DefinitionKind::Alias, rule, context);
                self.enter(context, ScopeKind::Header, alias);
                self.unfinished[alias as usize].value = self.defer(second, *context, Usage::Type);
            }
            Operation::Nickname => self.nickname(rule, *context),
            Operation::Namespace | Operation::Package => self.namespace(rule, context),
            Operation::TypeParameter | Operation::Bound => self.type_parameter(rule, *context),
            Operation::Inherit => self.mix_in(rule, *context),
            Operation::Import | Operation::Wildcard | Operation::Depend => {
                self.import(rule, *context)
            }
            Operation::Return => {
                let Some(scope) = self.scopes.nearest(context.scope, ScopeKind::is_function) else {
                    return;
                };
                let function = self.scopes.get(scope).definition as usize;
                if self.unfinished[function].results.len() < MOST_RESULTS {
                    let result = self.defer(first, *context, Usage::Value);
                    self.unfinished[function].results.extend(result);
                }
            }
            _ => self.declare_value(rule, *context),
        }
    }

    fn function(&mut self, rule: &'a Application, context: &mut Context) {
        let node = context.node;
        let function = self.named(DefinitionKind::Function, rule, context);
        let is_closure = self.first(rule.option(Key::Closure), node).is_some();
        let kind = if is_closure { ScopeKind::Closure } else { ScopeKind::Function };
        self.enter(context, kind, function);

        let parameters = self.all(rule.option(Key::Parameters), node, LONGEST_LIST);
        let optional = self.all(rule.option(Key::Optional), node, LONGEST_LIST).len();
        self.definition(function).optional = optional as u8;
        for (&parameter, index) in parameters.iter().zip(0..) {
            let value = Some(self.deferred(Deferred::Parameter {
                function: node,
                parameter: Some(parameter),
                index,
            }));
            let visible_from = self.tree.node(parameter).after;
            let binding = Binding { value, declared: value, visible_from, ..Binding::default() };
            self.bind_pattern(Context { node: parameter, index, binding, ..*context });
        }
        if let Some((name, _)) =
            self.name(rule.option(Key::Implicit), node).filter(|_| parameters.is_empty())
        {
            let value = Some(self.deferred(Deferred::Parameter {
                function: node,
                parameter: None,
                index: 0,
            }));
            let (kind, certain_until) = (LocalKind::Variable, NodeId::MAX);
            self.scopes.add(
                context.scope,
                name,
                Local { kind, from: 0, certain_until, value, declared: None },
            );
        }
        let value =
            rule.option(Key::Returns).map(|form| self.deferred(Deferred::Typed(form, *context)));
        let results = self.defer(rule.option(Key::Result), *context, Usage::Value);
        let results = results.into_iter().collect();
        self.unfinished[function as usize] =
            Unfinished { value, results, parameters, bases: Vec::new() };
    }

    fn class(&mut self, rule: &'a Application, context: &mut Context) {
        let (class, kind) = match rule.operation {
            Operation::Class => (self.named(DefinitionKind::Type, rule, context), ScopeKind::Type),
            Operation::Record => {
                (self.named(DefinitionKind::Type, rule, context), ScopeKind::Record)
            }
            _ => (
                self.add(DefinitionKind::Extension, ("", context.node), context.scope),
                ScopeKind::Type,
            ),
        };
        if kind == ScopeKind::Type {
            self.enter(context, ScopeKind::Header, class);
        }
        if rule.operation == Operation::Extension {
            self.place(rule.arguments.first(), context.node, context.scope);
            let target = self.defer(rule.arguments.first(), *context, Usage::Type);
            self.unfinished[class as usize].value = target;
        }
        for (_, bases) in rule.options.iter().filter(|option| option.0 == Key::Bases) {
            self.inherit(class, bases, *context, context.scope);
            // A literal only copies what is spread into it.
            if kind != ScopeKind::Record {
                self.mark_inherited(bases, context.node);
            }
        }
        self.enter(context, kind, class);
    }

    fn inherit(&mut self, class: DefinitionIndex, bases: &'a Form, at: Context, header: ScopeId) {
        self.place(Some(bases), at.node, header);
        let all = &mut self.unfinished[class as usize].bases;
        if all.len() < LONGEST_LIST {
            all.push((bases, Context { scope: header, ..at }));
        }
    }

    fn mark_inherited(&mut self, bases: &'a Form, node: NodeId) {
        let nodes = self.all(Some(bases), node, LONGEST_LIST);
        self.uses.pending.extend(nodes.into_iter().map(|node| (node, Mark::Inherited)));
    }

    /// Adds a supertype that is named within a type's body.
    fn mix_in(&mut self, rule: &'a Application, context: Context) {
        let scope = self.scopes.nearest(context.scope, ScopeKind::has_members).unwrap_or_default();
        let (Scope { kind, parent, definition, .. }, Some(bases)) =
            (self.scopes.get(scope), rule.arguments.first())
        else {
            return;
        };
        if kind == ScopeKind::Module || self.first(Some(bases), context.node) == Some(context.node)
        {
            self.unfinished[definition as usize].bases.push((bases, context));
        } else {
            self.inherit(definition, bases, context, parent);
            self.mark_inherited(bases, context.node);
        }
    }

    /// Puts the nodes that a form selects into a scope other than that of their parent.
    pub fn place(&mut self, form: Option<&'a Form>, node: NodeId, scope: ScopeId) {
        for selected in self.all(form, node, LONGEST_LIST) {
            self.scope_of[selected as usize] = Some(scope);
        }
    }

    fn namespace(&mut self, rule: &'a Application, context: &mut Context) {
        let Some(name) = self.name(rule.arguments.first(), context.node) else { return };
        let module = self.add(DefinitionKind::Module, name, context.scope);
        self.set_flags(module, rule, context.node);
        self.enter(context, ScopeKind::Module, module);
        // A package statement holds for the rest of the file.
        if rule.operation == Operation::Package {
            self.scope_of[self.tree.node(context.node).parent as usize] = Some(context.scope);
        }
    }

    fn type_parameter(&mut self, rule: &'a Application, context: Context) {
        let holds_them = |kind| !matches!(kind, ScopeKind::Type | ScopeKind::Block);
        let scope = self.scopes.nearest(context.scope, holds_them).unwrap_or_default();
        let Some(name) = self.name(rule.arguments.first(), context.node) else { return };
        let known = self.scopes.outwards(scope).find_map(|(id, _)| self.scopes.latest(id, name.0));
        let known = known.and_then(|local| match self.deferred_terms[local.value? as usize] {
            Deferred::Known(term) => Some(self.builder.references.terms[term as usize]),
            _ => None,
        });
        let parameter = match (rule.operation, known) {
            (Operation::TypeParameter, _) => {
                self.introduce(DefinitionKind::TypeParameter, name, scope)
            }
            (_, Some(Term::Definition(known)))
                if self.definition(known).kind == DefinitionKind::TypeParameter =>
            {
                known
            }
            _ => return,
        };
        let bounds = rule.arguments[1..].iter().map(|bounds| (bounds, context));
        self.unfinished[parameter as usize].bases.extend(bounds);
    }

    fn import(&mut self, rule: &'a Application, context: Context) {
        let Context { node, scope, .. } = context;
        let import = match rule.operation {
            Operation::Wildcard => {
                self.scopes.note_wildcard(scope);
                self.add(DefinitionKind::Wildcard, ("", node), scope)
            }
            Operation::Depend => self.add(DefinitionKind::Import, ("", node), scope),
            _ => {
                let Some((name, at)) = self.name(rule.option(Key::As), node) else { return };
                let import =
                    self.introduce(DefinitionKind::Import, (last_segment(name), at), scope);
                if self.first(rule.option(Key::Module), node).is_some() {
                    let name = self.definition(import).name;
                    self.uses.modules.insert(name);
                }
                import
            }
        };
        self.set_flags(import, rule, node);
        self.uses.set_role(node, Role::Import);
        let value = self.defer(rule.arguments.first(), context, Usage::Type);
        self.unfinished[import as usize].value = value;
    }

    /// The definition of the context's node: the one that a variable reserved, or a new one.
    fn named(
        &mut self,
        kind: DefinitionKind,
        rule: &'a Application,
        context: &mut Context,
    ) -> DefinitionIndex {
        let node = context.node;
        let name = self.name(rule.arguments.first(), node);
        let definition = match (self.definition_of.get(&node).copied(), name) {
            (Some(reserved), _) => {
                self.definition(reserved).kind = kind;
                // What is attached to another object has that object as its receiver.
                let parent = self.definition(reserved).parent;
                if self.definition(parent).kind == DefinitionKind::Extension {
                    context.scope = self.scopes.open(context.scope, ScopeKind::Type, parent);
                }
                if let Some((own_name, at)) = name {
                    self.declare_name((own_name, at), Mark::Declared);
                    context.scope = self.scopes.open(context.scope, ScopeKind::Block, reserved);
                    self.add_local(LocalKind::Hoisted, (own_name, node), context.scope, reserved);
                }
                reserved
            }
            (None, Some(name)) => {
                context.scope = self.extension_scope(rule, *context).unwrap_or(context.scope);
                self.introduce(kind, name, context.scope)
            }
            (None, None) => self.add(kind, ("", node), context.scope),
        };
        self.definition_of.insert(node, definition);
        self.set_flags(definition, rule, node);
        definition
    }

    /// The scope of the extension that a rule's `on` option asks for.
    pub fn extension_scope(&mut self, rule: &'a Application, context: Context) -> Option<ScopeId> {
        let target = self.chosen(rule.option(Key::On)?, context.node)?;
        if matches!(target, Form::Select(_)) {
            self.first(Some(target), context.node)?;
            self.place(Some(target), context.node, context.scope);
        }
        let extension = self.add(DefinitionKind::Extension, ("", context.node), context.scope);
        self.unfinished[extension as usize].value = self.defer(Some(target), context, Usage::Type);
        Some(self.scopes.open(context.scope, ScopeKind::Type, extension))
    }

    /// Adds a definition and makes its name known in `scope`.
    pub fn introduce(
        &mut self,
        kind: DefinitionKind,
        name: Named<'a>,
        scope: ScopeId,
    ) -> DefinitionIndex {
        let definition = self.add(kind, name, scope);
        let around = self.scopes.get(scope).kind;
        if around == ScopeKind::Type && self.rules.settings.constructors.iter().any(|c| c == name.0)
        {
            self.add_flag(definition, Flags::CONSTRUCTOR);
        }
        let kind = if around.has_members() { LocalKind::Member } else { LocalKind::Hoisted };
        self.add_local(kind, name, scope, definition);
        definition
    }

    pub fn add(
        &mut self,
        kind: DefinitionKind,
        name: Named<'a>,
        scope: ScopeId,
    ) -> DefinitionIndex {
        // A variable's name may also be a use, as in `{ name }`, and an import's is one.
        let is_use = matches!(kind, DefinitionKind::Variable | DefinitionKind::Import);
        self.declare_name(name, if is_use { Mark::Taken } else { Mark::Declared });
        let scope = self.scopes.get(scope);
        let definition = Definition {
            kind,
            flags: if scope.kind.has_members() { Flags::NONE } else { Flags::LOCAL },
            name: self.builder.name(name.0),
            line: self.tree.node(name.1).line,
            parent: scope.definition,
            ..Definition::default()
        };
        self.builder.references.definitions.push(definition);
        self.unfinished.push(Unfinished::default());
        self.unfinished.len() as DefinitionIndex - 1
    }

    /// Marks a name, unless a rule made it up for a whole node.
    pub fn declare_name(&mut self, (name, node): Named<'a>, mark: Mark) {
        if self.name_at(node) == Some(name) {
            self.uses.mark(node, mark);
        }
    }

    pub fn add_local(
        &mut self,
        kind: LocalKind,
        name: Named<'a>,
        scope: ScopeId,
        of: DefinitionIndex,
    ) {
        let value = (kind != LocalKind::Member).then(|| {
            let term = self.builder.term(Term::Definition(of));
            self.deferred(Deferred::Known(term))
        });
        let local = Local { kind, from: name.1, certain_until: NodeId::MAX, value, declared: None };
        self.scopes.add(scope, name.0, local);
    }

    fn enter(&mut self, context: &mut Context, kind: ScopeKind, definition: DefinitionIndex) {
        context.scope = self.scopes.open(context.scope, kind, definition);
        self.scope_of[context.node as usize] = Some(context.scope);
    }

    pub fn set_flags(&mut self, definition: DefinitionIndex, rule: &'a Application, node: NodeId) {
        for (key, flag) in FLAGS {
            if self.first(rule.option(key), node).is_some() {
                self.add_flag(definition, flag);
            }
        }
    }

    pub fn add_flag(&mut self, definition: DefinitionIndex, flag: Flags) {
        let flags = &mut self.definition(definition).flags;
        *flags = flags.with(flag);
    }

    pub fn defer(
        &mut self,
        form: Option<&'a Form>,
        at: Context,
        usage: Usage,
    ) -> Option<DeferredId> {
        form.map(|form| self.deferred(Deferred::Form(form, at, usage)))
    }
}

/// The name by which an import goes: the end of its path, but for a version such as `v2`.
fn last_segment(path: &str) -> &str {
    let is_version =
        |segment: &str| segment.strip_prefix('v').is_some_and(|n| n.parse::<u8>().is_ok());
    let mut segments =
        path.rsplit(['/', '.', '\\', ':', '-']).filter(|segment| !segment.is_empty());
    segments.find(|segment| !path.contains('/') || !is_version(segment)).unwrap_or(path)
}
