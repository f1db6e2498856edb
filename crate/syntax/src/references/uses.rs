//! Notes each use of a name that is no call.
//!
//! Whenever a term is made of a name, the name is _mentioned_. A last pass over the tree works out
//! the names that no call or declaration has needed, and reads from the language's `[uses]` what
//! their places make of them.

use dowse_types::{DefinitionKind, LinkKind, NameIndex, Term, TermIndex};
use rustc_hash::FxHashSet;

use super::{
    extraction::{Context, Deferred, Extraction, UNKNOWN},
    form::{Form, Operation},
    terms::Usage,
    tree::NodeId,
};

/// A name, with the term that was made of it.
#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub node: NodeId,
    /// The node's text, or a part of it.
    pub name: &'a str,
    pub term: TermIndex,
    /// Set if the name is used in one way whatever its place.
    pub kind: Option<LinkKind>,
}

/// What a place makes of every name within it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Read,
    Type,
    Import,
    /// The name is meant and not its value, as in `nameof(x)`.
    Name,
}

/// What is known of one name. A greater mark replaces a lesser.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) enum Mark {
    #[default]
    None,
    /// Something has read it, or nothing should: it is not to be looked up by itself.
    Taken,
    /// The start of a path.
    Qualifier,
    Written,
    /// It names a method, even beside a field of that name.
    Method,
    Called,
    Inherited,
    /// A function or a type is declared by it.
    Declared,
}

/// What the passes learn about names.
pub(super) struct Uses<'a> {
    mentions: Vec<Mention<'a>>,
    /// By node.
    roles: Vec<Option<Role>>,
    marks: Vec<Mark>,
    /// Marks for the names by which these expressions go.
    pub pending: Vec<(NodeId, Mark)>,
    /// The names of imports that are sure to be modules, and so no symbols.
    pub modules: FxHashSet<NameIndex>,
    /// The names of fields that are also those of their types.
    pub twins: FxHashSet<NameIndex>,
}

impl<'a> Uses<'a> {
    pub fn new(node_count: usize) -> Self {
        let (roles, marks) = (vec![None; node_count], vec![Mark::None; node_count]);
        Self {
            mentions: Vec::new(),
            roles,
            marks,
            pending: Vec::new(),
            modules: FxHashSet::default(),
            twins: FxHashSet::default(),
        }
    }

    pub fn mark(&mut self, node: NodeId, mark: Mark) {
        if node != 0 && self.marks[node as usize] < mark {
            self.marks[node as usize] = mark;
        }
    }

    pub fn set_role(&mut self, node: NodeId, role: Role) {
        self.roles[node as usize] = Some(role);
    }

    /// Gives the latest mention another term, if it is of this node.
    pub fn restate(&mut self, node: NodeId, term: TermIndex) {
        if let Some(last) = self.mentions.last_mut().filter(|last| last.node == node) {
            last.term = term;
        }
    }

    pub fn mention(&mut self, mention: Mention<'a>) {
        self.mark(mention.node, Mark::Taken);
        self.mentions.push(mention);
    }
}

impl<'a> Extraction<'a> {
    pub fn note_uses(&mut self) {
        // A pattern that takes a value apart reads its fields, whether or not they are used.
        for id in 0..self.deferred_terms.len() {
            if matches!(self.deferred_terms[id], Deferred::Form(form, ..) if form.uses(&[Operation::Member]))
            {
                self.force(id as u32);
            }
        }
        let mut taken_until = 0;
        for node in 1..self.tree.len() {
            let (at, rule) = (self.tree.node(node), self.rule(node));
            let around = self.uses.roles[at.parent as usize].unwrap_or(Role::Read);
            self.uses.roles[node as usize].get_or_insert(around);
            let scope = self.scope_of[node as usize].unwrap_or_default();
            for form in self.rules.use_in_field(at.field).into_iter().chain(&rule.usage) {
                self.apply_use(form, Context { node, scope, ..Context::default() });
            }
            if self.uses.marks[node as usize] != Mark::None {
                taken_until = taken_until.max(at.after);
            }
            match self.uses.roles[node as usize] {
                _ if !rule.may_name || node < taken_until => {}
                Some(Role::Import) => {}
                Some(Role::Type) => _ = self.meaning_of(node, Usage::Type),
                _ => _ = self.meaning_of(node, Usage::Value),
            }
        }
        for (node, mark) in std::mem::take(&mut self.uses.pending) {
            let meaning =
                self.meanings[node as usize].or(self.meanings[self.unwrapped(node) as usize]);
            let name = meaning.map_or(0, |meaning| meaning.name);
            self.uses.mark(name, mark);
        }
        for mention in self.distinct_mentions() {
            self.note_use(mention);
        }
    }

    /// One mention of each name for each kind of use. Of several terms, the first that is known holds.
    fn distinct_mentions(&mut self) -> Vec<Mention<'a>> {
        let mut all = std::mem::take(&mut self.uses.mentions);
        all.sort_by_key(|mention| (mention.node, mention.name.as_ptr()));
        let mut distinct: Vec<Mention<'a>> = Vec::with_capacity(all.len());
        let mut terms: Vec<TermIndex> = Vec::new();
        for same in all.chunk_by(|a, b| a.node == b.node && a.name.as_ptr() == b.name.as_ptr()) {
            let special = same.iter().find(|mention| mention.kind.is_some()).copied();
            terms.clear();
            for &Mention { term, kind, .. } in same {
                let is_new = !terms.contains(&term) && special.is_none_or(|it| it.term != term);
                if kind.is_none() && is_new && self.may_be_symbol(term) {
                    terms.push(term);
                }
            }
            distinct.extend(special.filter(|mention| self.may_be_symbol(mention.term)));
            let is_no_use =
                matches!(self.uses.marks[same[0].node as usize], Mark::Called | Mark::Declared);
            let term = terms.iter().copied().filter(|_| !is_no_use).reduce(|a, b| self.or(a, b));
            distinct.extend(term.map(|term| Mention { term, kind: None, ..same[0] }));
        }
        distinct
    }

    fn apply_use(&mut self, form: &'a Form, context: Context) {
        let Some(Form::Apply(rule)) = self.chosen(form, context.node) else { return };
        let first = rule.arguments.first();
        match rule.operation {
            Operation::Do => rule.arguments.iter().for_each(|form| self.apply_use(form, context)),
            Operation::Each => {
                for node in self.all(first, context.node, usize::MAX) {
                    let inner = Context { node, ..context };
                    rule.arguments[1..].iter().for_each(|form| self.apply_use(form, inner));
                }
            }
            operation => {
                for form in &rule.arguments {
                    match self.chosen(form, context.node) {
                        Some(term @ Form::Apply(_)) => self.use_term(operation, term, context),
                        nodes => self.use_nodes(operation, nodes, context.node),
                    }
                }
            }
        }
    }

    fn use_nodes(&mut self, operation: Operation, form: Option<&'a Form>, from: NodeId) {
        for node in self.all(form, from, usize::MAX) {
            match operation {
                Operation::Read => self.uses.set_role(node, Role::Read),
                Operation::Type => self.uses.set_role(node, Role::Type),
                Operation::Import => self.uses.set_role(node, Role::Import),
                Operation::Name => self.uses.set_role(node, Role::Name),
                Operation::Write => self.uses.pending.push((node, Mark::Written)),
                Operation::Function => self.uses.pending.push((node, Mark::Method)),
                _ => self.uses.mark(node, Mark::Taken),
            }
        }
    }

    /// A name that stands for what the form says, as a key of a literal stands for a field.
    fn use_term(&mut self, operation: Operation, form: &'a Form, context: Context) {
        let meaning = self.meaning(form, context, Usage::Value);
        let is_it = |last: &&mut Mention<'_>| last.term == meaning.term;
        let Some(mention) = self.uses.mentions.last_mut().filter(is_it) else { return };
        match operation {
            Operation::Write => mention.kind = Some(LinkKind::Write),
            Operation::Type => self.uses.set_role(meaning.name, Role::Type),
            Operation::Name => self.uses.set_role(meaning.name, Role::Name),
            Operation::Function => self.uses.mark(meaning.name, Mark::Method),
            _ => {}
        }
    }

    fn note_use(&mut self, Mention { node, name, mut term, kind }: Mention<'a>) {
        let role = self.uses.roles[node as usize];
        let kind = match (kind, self.uses.marks[node as usize]) {
            (Some(LinkKind::Type), _) if role == Some(Role::Import) => LinkKind::Import,
            (Some(kind), _) => kind,
            (_, Mark::Inherited) => LinkKind::Inherit,
            _ if role == Some(Role::Import) => LinkKind::Import,
            (_, Mark::Written) => LinkKind::Write,
            (_, Mark::Qualifier) => LinkKind::Type,
            (_, Mark::Method) => LinkKind::Read,
            _ if role == Some(Role::Type) => LinkKind::Type,
            _ => LinkKind::Read,
        };
        if kind == LinkKind::Read && self.uses.marks[node as usize] == Mark::Method {
            term = self.builder.term(Term::Call { callee: term, arguments: Default::default() });
        } else if kind == LinkKind::Read && role == Some(Role::Name) {
            term = self.builder.term(Term::Value(term));
        }
        self.note(kind, (name, node), self.scope_of[node as usize].unwrap_or_default(), term);
    }

    fn may_be_symbol(&self, term: TermIndex) -> bool {
        let references = &self.builder.references;
        match references.terms[term as usize] {
            Term::Name { name, .. } => !self.uses.modules.contains(&name),
            Term::Path { of, .. } => of != UNKNOWN,
            Term::Member { of, .. } => !matches!(references.terms[of as usize], Term::Builtin(_)),
            Term::Definition(at) => {
                references.definitions[at as usize].kind != DefinitionKind::TypeParameter
            }
            _ => true,
        }
    }
}
