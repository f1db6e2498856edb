//! Makes terms of names, members and paths, and mentions each name that it reads.

use dowse_types::{DefinitionIndex, LinkKind, NameIndex, Term, TermIndex, TermList};

use super::{
    declarations::Named,
    extraction::{Context, Deferred, Extraction, UNKNOWN},
    form::{Application, Form, Key, Operation},
    scopes::{Found, Scope, ScopeId, ScopeKind},
    terms::{Meaning, SEPARATORS, Usage},
    tree::NodeId,
    uses::{Mark, Mention},
};

impl<'a> Extraction<'a> {
    pub fn look_up(
        &mut self,
        rule: &'a Application,
        context: Context,
        usage: Usage,
    ) -> Option<Meaning> {
        let (text, at) = self.name(rule.arguments.first(), context.node)?;
        let is_path = rule.operation == Operation::Dotted;
        let mut segments =
            text.split(|c| is_path && SEPARATORS.contains(&c)).filter(|s| !s.is_empty());
        let head = segments.next()?;
        let sees_variables = rule.operation != Operation::Symbol
            && (usage == Usage::Value || self.rules.settings.types_are_values);
        let place = (self.scope_of[at as usize].unwrap_or(context.scope), at);
        let found = self
            .replaced_by_class(place.0, head)
            .unwrap_or_else(|| self.scopes.find(&self.rules.settings, place, head, sees_variables));
        if matches!(found, Found::Outside(_)) && rule.operation == Operation::Local {
            return Some(self.meaning(rule.arguments.get(1)?, context, usage));
        }
        let mut longer = UNKNOWN;
        if let (&Found::Outside(scope), Some(name)) = (&found, self.suffixed(rule, head)) {
            longer = self.builder.term(Term::Name { scope, name });
            self.uses.mention(Mention { node: at, name: head, term: longer, kind: None });
        }
        let term = self.dotted(found, (head, at), segments);
        Some(Meaning { term: self.or(longer, term), name: at })
    }

    /// In Python's `class View(View)`, the base is what had the name before.
    fn replaced_by_class(&mut self, scope: ScopeId, name: &str) -> Option<Found> {
        let Scope { kind, definition, .. } = self.scopes.get(scope);
        (kind == ScopeKind::Header && self.rules.settings.assignment_declares).then_some(())?;
        let name = self.builder.name(name);
        let (earlier, later) = self.builder.references.definitions.split_at(definition as usize);
        let class = later.first().filter(|class| class.name == name)?;
        let at = earlier.iter().rposition(|it| (it.name, it.parent) == (name, class.parent))?;
        let term = self.builder.term(Term::Definition(at as DefinitionIndex));
        Some(Found::Local(vec![self.deferred(Deferred::Known(term))]))
    }

    /// The longer name that the code may have shortened, as `[Route]` does `RouteAttribute`.
    fn suffixed(&mut self, rule: &'a Application, name: &str) -> Option<NameIndex> {
        let Form::Text(suffix) = rule.option(Key::Suffix)? else { return None };
        Some(self.builder.name(&format!("{name}{suffix}")))
    }

    /// The term of a name that has been looked up, and of the path that may follow it.
    pub fn dotted(
        &mut self,
        found: Found,
        (name, node): Named<'a>,
        rest: impl Iterator<Item = &'a str>,
    ) -> TermIndex {
        self.uses.mark(node, Mark::Taken);
        let is_local = matches!(found, Found::Local(_));
        let term = self.found(found, name);
        let mut rest = rest.peekable();
        // A local variable stands for its value, which has another name or none.
        let is_own_name = match self.builder.references.terms[term as usize] {
            Term::Definition(at) => self.definition(at).name == self.builder.name(name),
            _ => !is_local,
        };
        if is_own_name {
            let kind = rest.peek().map(|_| LinkKind::Type);
            self.uses.mention(Mention { node, name, term, kind });
        }
        self.path(term, node, rest)
    }

    pub fn found(&mut self, found: Found, name: &str) -> TermIndex {
        match found {
            Found::Local(values) => {
                let values = values.into_iter().map(|deferred| self.force(deferred)).collect();
                self.union(values, Term::Union)
            }
            Found::Outside(scope) => {
                let name = self.builder.name(name);
                self.builder.term(Term::Name { scope, name })
            }
        }
    }

    pub fn path(
        &mut self,
        mut term: TermIndex,
        node: NodeId,
        segments: impl Iterator<Item = &'a str>,
    ) -> TermIndex {
        let mut segments = segments.filter(|segment| !segment.is_empty()).peekable();
        while let Some(name) = segments.next() {
            let path = Term::Path { of: term, name: self.builder.name(name) };
            term = self.builder.term(path);
            let kind = segments.peek().map(|_| LinkKind::Type);
            self.uses.mention(Mention { node, name, term, kind });
        }
        term
    }

    pub fn access(
        &mut self,
        rule: &'a Application,
        context: Context,
        usage: Usage,
    ) -> Option<Meaning> {
        let is_path = rule.operation == Operation::Path;
        let usage = if is_path { Usage::Type } else { usage };
        let Meaning { term: of, name: start } =
            self.meaning(rule.arguments.first()?, context, usage);
        if is_path {
            self.uses.mark(start, Mark::Qualifier);
        }
        let mut callee = of;
        if let Some(name) = rule.arguments.get(1) {
            let (text, at) = self.name(Some(name), context.node)?;
            let name = self.builder.name(text);
            let term = if is_path { Term::Path { of, name } } else { Term::Member { of, name } };
            if rule.operation != Operation::Invoke {
                let term = self.builder.term(term);
                if matches!(self.builder.references.terms[of as usize], Term::Name { name, .. }
                    if self.uses.twins.contains(&name))
                {
                    let receiver = self.builder.term(Term::Instance(term));
                    self.uses.restate(start, receiver);
                }
                if let Some(name) = self.suffixed(rule, text) {
                    let term = self.builder.term(Term::Member { of, name });
                    self.uses.mention(Mention { node: at, name: text, term, kind: None });
                }
                if self.name_at(at) == Some(text) {
                    self.uses.mention(Mention { node: at, name: text, term, kind: None });
                }
                return Some(Meaning { term, name: at });
            }
            callee = self.derived(of, term);
        }
        let term = self.derived(callee, Term::Call { callee, arguments: TermList::default() });
        Some(Meaning { term, name: 0 })
    }

    /// A file goes by its path, and a namespace by its last part.
    pub fn mention_module(&mut self, (path, node): Named<'a>, term: TermIndex) {
        let is_file = path.contains('/') || self.tree.text(node).starts_with(['"', '\'']);
        let name = path.rsplit(SEPARATORS).next().filter(|_| !is_file).unwrap_or(path);
        if self.name_at(node) == Some(path) && !name.is_empty() {
            let kind = Some(LinkKind::Import);
            self.uses.mention(Mention { node, name, term, kind });
            // `import shop.State.Open` also needs the type `State`.
            let around = path.rsplit_once('.').filter(|_| self.rules.settings.implicit_this);
            if let Some((around, _)) = around.filter(|_| !is_file)
                && let Some(name) = around.rsplit('.').next()
                && name.starts_with(char::is_uppercase)
            {
                let around = self.builder.name(around);
                let term = self.builder.term(Term::Module(around));
                self.uses.mention(Mention { node, name, term, kind });
            }
        }
    }
}
