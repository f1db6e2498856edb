//! Runs the forms that give values to variables, fields and the names within patterns.

use dowse_types::{DefinitionIndex, DefinitionKind, Flags, LinkKind};

use super::{
    declarations::Named,
    extraction::{Binding, Context, Deferred, DeferredId, Extraction, LONGEST_LIST},
    form::{Application, Form, Key, Operation},
    scopes::{Found, Local, LocalKind, ScopeId, ScopeKind},
    terms::Usage,
    tree::NodeId,
    uses::{Mark, Mention},
};

impl<'a> Extraction<'a> {
    pub fn declare_value(&mut self, rule: &'a Application, context: Context) {
        let Context { node, scope, .. } = context;
        match rule.operation {
            Operation::Bind | Operation::Assign => {
                let patterns = self.all(rule.arguments.first(), node, usize::MAX);
                for (pattern, index) in patterns.into_iter().zip(0..) {
                    let mut binding = self.binding(rule, Context { index, ..context });
                    binding.is_assignment |= rule.operation == Operation::Assign;
                    binding.is_private |= self.first(rule.option(Key::Private), node).is_some();
                    let last = self.first(rule.option(Key::After), node).unwrap_or(pattern);
                    let after = binding.visible_from.max(self.tree.node(last).after);
                    binding.visible_from =
                        self.first(rule.option(Key::From), node).unwrap_or(after);
                    self.bind_pattern(Context { node: pattern, scope, index, binding });
                }
            }
            Operation::Variable => {
                if let Some(name) = self.name_at(node).filter(|&name| name != "_") {
                    self.variable((name, node), scope, context.binding);
                }
            }
            Operation::Global => {
                for node in self.all(rule.arguments.first(), node, LONGEST_LIST) {
                    if let Some(name) = self.name_at(node) {
                        self.add_local(LocalKind::Member, (name, node), scope, 0);
                    }
                }
            }
            Operation::Narrow => self.narrow(rule, context),
            Operation::Field | Operation::Define | Operation::Export => self.member(rule, context),
            _ => {}
        }
    }

    pub fn bind_pattern(&mut self, mut context: Context) {
        if let Some(form) = &self.rule(context.node).pattern {
            self.descend(|this| this.declare(form, &mut context));
        }
    }

    /// What a rule's second argument and its `type` option give to its first.
    fn binding(&mut self, rule: &'a Application, context: Context) -> Binding {
        let mut binding = context.binding;
        let value = rule.arguments.get(1).and_then(|form| self.chosen(form, context.node));
        if !matches!(value, Some(Form::Apply(value)) if value.operation == Operation::It) {
            let literal = self.first(value, context.node).map(|node| self.unwrapped(node));
            binding.literal = literal.filter(|&node| self.is_nameable(node));
            binding.value = self.defer(value, context, Usage::Value);
            binding.declared = None;
            // `let x = x.next()` sees the earlier `x`.
            let end = value.map_or(0, |value| self.end_of(value, context.node));
            binding.visible_from = binding.visible_from.max(end);
        }
        let stated = rule.option(Key::Type).and_then(|form| self.chosen(form, context.node));
        let is_absent = |form: &'a Form| {
            matches!(form, Form::Select(_)) && self.first(Some(form), context.node).is_none()
        };
        if let Some(stated) = stated.filter(|form| !is_absent(form)) {
            binding.declared = Some(self.deferred(Deferred::Typed(stated, context)));
            binding.value = Some(self.deferred(Deferred::Or(binding.declared, binding.value)));
        }
        binding
    }

    /// Where the last of the nodes that a form selects ends.
    fn end_of(&self, form: &'a Form, node: NodeId) -> NodeId {
        match self.chosen(form, node) {
            Some(Form::Apply(rule)) => {
                rule.arguments.iter().map(|form| self.end_of(form, node)).max().unwrap_or(0)
            }
            form => self.first(form, node).map_or(0, |node| self.tree.node(node).after),
        }
    }

    fn variable(&mut self, name: Named<'a>, scope: ScopeId, mut binding: Binding) {
        let mut certain_until = NodeId::MAX;
        let mut home = scope;
        let mut is_new = true;
        if binding.is_assignment {
            let Some((found, earlier)) = self.home_of(name.0, scope) else { return };
            (home, is_new) = (found, earlier.is_none());
            if let Some(earlier) = earlier {
                let mut around = self.tree.ancestors(name.1).take(LONGEST_LIST);
                let branch = around.find(|&node| self.rule(node).is_branch);
                certain_until = branch.map_or(NodeId::MAX, |node| self.tree.node(node).after);
                if binding.declared.is_none() && earlier.declared.is_some() {
                    binding.declared = earlier.declared;
                    binding.value =
                        Some(self.deferred(Deferred::Or(binding.value, earlier.declared)));
                }
            }
        }
        if is_new {
            self.declare_name(name, Mark::Taken);
        } else if self.scopes.get(home).kind.has_members() {
            let term = self.found(Found::Outside(self.scopes.get(home).definition), name.0);
            let kind = Some(LinkKind::Write);
            self.uses.mention(Mention { node: name.1, name: name.0, term, kind });
        }
        let kind = self.scopes.get(home).kind;
        if let Some(literal) =
            binding.literal.filter(|_| !kind.has_members() && !self.rules.settings.late_binding)
        {
            // Such a function does not see its own name.
            let definition = self.add(DefinitionKind::Variable, name, home);
            self.reserve(literal, definition, binding.declared);
            return self.add_local(
                LocalKind::Variable,
                (name.0, binding.visible_from),
                home,
                definition,
            );
        }
        if binding.literal.is_some() || kind.has_members() {
            let definition = self.define(name, home, binding);
            if !is_new {
                self.add_flag(definition, Flags::ASSIGNED);
            }
            // Statements at the top of a script see the latest value; functions see the member.
            if kind == ScopeKind::Module && binding.literal.is_none() {
                let from = (name.0, binding.visible_from);
                self.add_local(LocalKind::Variable, from, home, definition);
            }
            return;
        }
        let Binding { value, declared, visible_from: from, .. } = binding;
        let local = Local { kind: LocalKind::Variable, from, certain_until, value, declared };
        self.scopes.add(home, name.0, local);
    }

    /// The scope of the variable that an assignment changes, with its latest value there.
    fn home_of(&self, name: &str, start: ScopeId) -> Option<(ScopeId, Option<Local>)> {
        let declares = self.rules.settings.assignment_declares;
        for (id, scope) in self.scopes.outwards(start) {
            let is_last = declares && !matches!(scope.kind, ScopeKind::Block);
            let local = self.scopes.latest(id, name);
            let is_field = matches!(scope.kind, ScopeKind::Type | ScopeKind::Record);
            if !scope.kind.has_members() && local.is_some_and(|l| l.kind == LocalKind::Member) {
                return None;
            }
            if is_last || (local.is_some() && !is_field) {
                return Some((id, local));
            }
        }
        None
    }

    fn member(&mut self, rule: &'a Application, context: Context) {
        let Some(name) = self.name(rule.arguments.first(), context.node) else { return };
        let scope = match rule.operation {
            Operation::Field => self.receiver_scope(context.scope),
            Operation::Export => {
                self.scopes.nearest(context.scope, |kind| kind == ScopeKind::Module)
            }
            _ => self.extension_scope(rule, context).or(Some(context.scope)),
        };
        let Some(scope) = scope else { return };
        let binding = self.binding(rule, context);
        let definition = self.define(name, scope, binding);
        self.set_flags(definition, rule, context.node);
        let stated = self.first(rule.option(Key::Type), context.node);
        if self.rules.settings.implicit_this
            && stated.is_some_and(|stated| self.tree.text(stated).trim_end_matches('?') == name.0)
        {
            let name = self.definition(definition).name;
            self.uses.twins.insert(name);
        }
        match rule.operation {
            Operation::Export => self.add_flag(definition, Flags::EXPORT),
            Operation::Field if binding.is_assignment => self.add_flag(definition, Flags::ASSIGNED),
            _ => {}
        }
        // `exports.name = value` is all the definition that there is, and no write.
        let is_attached = binding.is_assignment || rule.option(Key::On).is_some();
        if is_attached && rule.operation != Operation::Field {
            self.declare_name(name, Mark::Declared);
        }
    }

    /// A variable; or, if its value is a function or class written out, that under its name.
    fn define(&mut self, name: Named<'a>, scope: ScopeId, binding: Binding) -> DefinitionIndex {
        let definition = self.introduce(DefinitionKind::Variable, name, scope);
        if binding.is_private && self.scopes.get(scope).kind == ScopeKind::Module {
            self.add_flag(definition, Flags::PRIVATE);
        }
        match binding.literal.filter(|node| !self.definition_of.contains_key(node)) {
            Some(literal) => self.reserve(literal, definition, binding.declared),
            None => self.unfinished[definition as usize].value = binding.value,
        }
        definition
    }

    /// Keeps a variable's definition for the function or class that is its value.
    fn reserve(
        &mut self,
        literal: NodeId,
        definition: DefinitionIndex,
        declared: Option<DeferredId>,
    ) {
        self.definition_of.insert(literal, definition);
        self.expected.extend(declared.map(|declared| (literal, declared)));
    }

    /// Within the node that the `in` option selects, a variable has a more exact type.
    fn narrow(&mut self, rule: &'a Application, context: Context) {
        let Context { node, scope, .. } = context;
        let Some((name, _)) = self.name(rule.arguments.first(), node) else { return };
        let Some(within) = self.first(rule.option(Key::In), node) else { return };
        let around = self.scope_of[within as usize].unwrap_or(scope);
        if self.scopes.get(around).kind.has_members() {
            return;
        }
        let inner = self.scopes.open(around, ScopeKind::Block, self.scopes.get(scope).definition);
        self.scope_of[within as usize] = Some(inner);
        let value = rule.arguments.get(1).map(|form| self.deferred(Deferred::Typed(form, context)));
        let (kind, certain_until) = (LocalKind::Variable, NodeId::MAX);
        self.scopes.add(inner, name, Local { kind, from: 0, certain_until, value, declared: None });
    }

    /// The scope of the type that `this` is a value of; for a constructor function, its own.
    pub fn receiver_scope(&self, start: ScopeId) -> Option<ScopeId> {
        self.scopes.outwards(start).find_map(|(id, scope)| match scope.kind {
            ScopeKind::Type => Some(id),
            ScopeKind::Function => {
                let around = self.scopes.nearest(scope.parent, |kind| kind != ScopeKind::Block)?;
                match self.scopes.get(around).kind {
                    ScopeKind::Type | ScopeKind::Record => Some(around),
                    _ => self.rules.settings.dynamic_this.then_some(id),
                }
            }
            _ => None,
        })
    }
}
