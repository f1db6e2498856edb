//! Finds the members that are added to a type from outside: extension methods, and Rust's `impl`s.

use dowse_languages::Imports;
use dowse_types::{DefinitionKind, Flags};

use super::{
    Resolver,
    evaluate::Want,
    invoke::Arguments,
    library::Kind,
    lookup::Access,
    members::MOST_ANCESTORS,
    project::{DefId, FileId, Name},
    values::{Value, ValueId},
};

pub(super) const MOST_EXTENDERS: usize = 256;
const LOCKING: [&str; 10] = [
    "lock",
    "try_lock",
    "read",
    "write",
    "unwrap",
    "expect",
    "unwrap_or_else",
    "map_err",
    "ok",
    "clone",
];

impl Resolver<'_> {
    /// A member that an extension grants to a library's type by a supertype, or to any type at all.
    pub fn granted(
        &mut self,
        file: FileId,
        receiver: ValueId,
        name: Name,
        want: Want,
    ) -> Option<ValueId> {
        let space = match self.values.get(receiver) {
            Value::Foreign { name: 0, .. } => None,
            Value::Foreign { .. } => self.space_of(file, receiver),
            Value::Instance { .. } if self.library.is_common(name) => None,
            Value::Instance { .. } | Value::Function { .. } => {
                let key = (self.project.file(file).root, self.library.anything);
                self.foreign_spaces.get(&key).copied()
            }
            _ => None,
        }?;
        let written = self.project.members(space, name).to_vec();
        if let Some(value) = self.choose(&written, want, Access::Outside) {
            return Some(value);
        }
        let parts = self.project.parts.get(&space)?.clone();
        parts.into_iter().take(MOST_ANCESTORS).find_map(|part| {
            let part = self.project.def(part);
            let mut bases = self.evaluate_all(part.file, part.terms, Want::Type).into_iter();
            bases.find_map(|base| self.inherited(file, base, 0, name, want))
        })
    }

    /// The receiver's `own` methods with the extension methods that take it, if there are any.
    pub fn extended(
        &mut self,
        file: FileId,
        receiver: ValueId,
        name: Name,
        own: Option<ValueId>,
    ) -> Option<ValueId> {
        let extenders = self.project.extenders.get(&(self.project.file(file).root, name))?.clone();
        let mut all = match own.map(|own| (own, self.values.get(own))) {
            Some((_, Value::Overloads(list))) => self.values.list(list).to_vec(),
            Some((own, Value::Function { .. })) => vec![own],
            Some(_) => return None,
            None => Vec::new(),
        };
        let count = all.len();
        for def in extenders.into_iter().take(MOST_EXTENDERS) {
            let function = self.definition(def, Want::Call);
            let extended = self.parameter(file, function, 0);
            if self.is_extended_by(receiver, extended) {
                let mut bindings = Vec::new();
                self.infer(extended, receiver, &mut bindings);
                let bindings = self.values.add_list(&bindings);
                all.push(self.values.add(Value::Function { def, bindings, receiver }));
            }
        }
        (all.len() > count).then(|| self.values.join(&all, Value::Overloads))
    }

    /// Drops the members that are written for other type arguments than the receiver's, as those of
    /// `impl Call<Open>` are for a `Call<Closed>`.
    pub fn keep_applicable(&mut self, members: &mut Vec<DefId>, receiver: ValueId) {
        if members.len() < 2 {
            return;
        }
        let mut applicable = members.clone();
        applicable.retain(|&member| {
            let parent = self.project.def(member).parent;
            self.project.def(parent).kind != DefinitionKind::Extension || {
                let extended = self.this(parent);
                !self.clashes(extended, receiver)
            }
        });
        if !applicable.is_empty() {
            *members = applicable;
        }
    }

    /// Whether two types are known to differ.
    fn clashes(&self, a: ValueId, b: ValueId) -> bool {
        let is_concrete = |value| match self.values.get(value) {
            Value::Foreign { name, .. } => name != 0 && !self.library.is_plain(name),
            other => matches!(other, Value::Instance { .. } | Value::Tuple(_)),
        };
        match (self.values.get(a), self.values.get(b)) {
            _ if a == b || !is_concrete(a) || !is_concrete(b) => false,
            (
                Value::Instance { def, bindings },
                Value::Instance { def: other, bindings: given },
            ) => {
                let given = self.values.list(given);
                let differs = |own: &[u32]| {
                    given.chunks(2).any(|pair| pair[0] == own[0] && self.clashes(own[1], pair[1]))
                };
                def != other || self.values.list(bindings).chunks(2).any(differs)
            }
            (
                Value::Foreign { name, arguments },
                Value::Foreign { name: other, arguments: given },
            ) => {
                let (own, given) = (self.values.list(arguments), self.values.list(given));
                name != other || own.iter().zip(given.iter()).any(|(&a, &b)| self.clashes(a, b))
            }
            (Value::Tuple(_), Value::Tuple(_)) => false,
            _ => true,
        }
    }

    /// Whether a member stands in an extension of a type that the project does not declare.
    pub fn is_added_to_library(&mut self, id: DefId) -> bool {
        let parent = self.project.def(id).parent;
        self.project.def(parent).kind == DefinitionKind::Extension && {
            let extended = self.this(parent);
            matches!(self.values.get(extended), Value::Foreign { .. } | Value::Parameter(_))
        }
    }

    /// Whether a method is written for a library's type, in a trait that the file has in scope.
    pub fn is_addition_in_scope(&mut self, file: FileId, method: DefId) -> bool {
        let source = self.project.file(file);
        let first = source.first_definition;
        if source.language.imports != Imports::Rust || !self.is_added_to_library(method) {
            return false;
        }
        let Some(def) = self.trait_of(method) else { return false };
        let in_scope = self.look_up(first, self.project.def(def).name, Want::Type);
        matches!(self.values.get(in_scope), Value::Instance { def: same, .. } if same == def)
    }

    /// What Rust's `Trait::method(value)` runs, where the value's type is known.
    pub fn implemented(
        &mut self,
        callee: ValueId,
        (file, arguments): Arguments,
    ) -> Option<ValueId> {
        let source = self.project.file(file);
        let Value::Function { def, .. } = self.values.get(callee) else { return None };
        let &first = source.terms.list(arguments).first()?;
        (source.language.imports == Imports::Rust).then_some(())?;
        let method = self.project.def(def);
        // Its parameters do not count `self`.
        let takes_receiver = method.terms.count + 1 == arguments.count;
        (takes_receiver && self.project.def(method.parent).flags.has(Flags::ABSTRACT))
            .then_some(())?;
        let receiver = self.evaluate(file, first, Want::Value);
        let Value::Instance { def: owner, .. } = self.values.get(receiver) else { return None };
        let mut written = self.project.members(owner, method.name).to_vec();
        written.retain(|&other| self.trait_of(other) == Some(method.parent));
        self.choose(&written, Want::Call, Access::Outside)
    }

    /// The project's trait for which a method is written.
    fn trait_of(&mut self, method: DefId) -> Option<DefId> {
        let extension = self.project.def(self.project.def(method).parent);
        let traits = self.evaluate_all(extension.file, extension.terms, Want::Type);
        match self.values.get(*traits.first()?) {
            Value::Instance { def, .. } => Some(def),
            _ => None,
        }
    }

    /// The member that Rust finds by looking through a library's pointer or guard.
    pub fn dereferenced(
        &mut self,
        file: FileId,
        receiver: ValueId,
        name: Name,
        want: Want,
    ) -> Option<ValueId> {
        let Value::Foreign { name: pointer, arguments } = self.values.get(receiver) else {
            return None;
        };
        let &[inner] = &*self.values.list(arguments) else { return None };
        if self.project.file(file).language.imports != Imports::Rust || want.is_type() {
            return None;
        }
        match self.library.kind(pointer) {
            // A lock stands for its guard too, and for the result that holds the guard.
            Some(Kind::Lock) if !LOCKING.contains(&self.project.text(name)) => {
                Some(self.member(file, inner, name, want))
            }
            None if want == Want::Value || !self.library.is_common(name) => {
                self.own_member(file, inner, name, want)
            }
            _ => None,
        }
    }
}
