//! Finds the members of a value: its type's own, those that it inherits, and those added to it.

use std::rc::Rc;

use dowse_languages::Imports;
use dowse_types::DefinitionKind;

use super::{
    Resolver,
    evaluate::Want,
    lookup::Access,
    project::{FileId, Name, Space},
    values::{EMPTY, UNKNOWN, Value, ValueId},
};

pub(super) const MOST_ANCESTORS: usize = 48;

impl Resolver<'_> {
    pub fn member(&mut self, file: FileId, receiver: ValueId, name: Name, want: Want) -> ValueId {
        match self.values.get(receiver) {
            Value::Unknown => UNKNOWN,
            Value::Union(list) => {
                let receivers = self.values.list(list);
                let members: Vec<_> =
                    receivers.iter().map(|&one| self.member(file, one, name, want)).collect();
                self.values.union(&members)
            }
            _ => {
                let own = self.own_member(file, receiver, name, want);
                let extended = if want == Want::Call {
                    self.extended(file, receiver, name, own)
                } else {
                    None
                };
                let found = extended.or(own).or_else(|| self.granted(file, receiver, name, want));
                let found = found.or_else(|| self.dereferenced(file, receiver, name, want));
                let found = found.or_else(|| self.of_global_object(file, receiver, name, want));
                found.unwrap_or_else(|| self.foreign_member(receiver, name, want))
            }
        }
    }

    /// A member that the project defines.
    pub fn own_member(
        &mut self,
        file: FileId,
        receiver: ValueId,
        name: Name,
        want: Want,
    ) -> Option<ValueId> {
        self.descend(|this| match this.values.get(receiver) {
            Value::Unknown => None,
            Value::Module(space) => this.in_imported_module(file, space, name, want),
            Value::Foreign { name: class, arguments }
                if class == this.library.class
                    && this.project.file(file).language.types_are_values =>
            {
                let instance = *this.values.list(arguments).first()?;
                this.own_member(file, instance, name, want)
            }
            Value::Derived(_) => this.derived_member(file, receiver, name, want),
            Value::Held { value, .. } => this.own_member(file, value, name, want),
            Value::Super(instance) => this.inherited(file, instance, 1, name, want),
            _ => this.inherited(file, receiver, 0, name, want).or_else(|| {
                let target = this.project.known_name("Target").filter(|&target| target != name)?;
                this.project.file(file).language.wraps_elements.then_some(())?;
                // Rust's `Deref`.
                let target = this.inherited(file, receiver, 0, target, Want::Type)?;
                (target != receiver).then(|| this.member(file, target, name, want))
            }),
        })
    }

    fn in_imported_module(
        &mut self,
        file: FileId,
        space: Space,
        name: Name,
        want: Want,
    ) -> Option<ValueId> {
        let language = self.project.file(file).language;
        if language.imports == Imports::Rust && self.project.text(name) == "super" {
            return Some(self.parent_module(space));
        }
        let Some(default) =
            self.project.known_name("default").filter(|_| language.types_are_values)
        else {
            return self.in_space(space, name, want, Access::Outside);
        };
        // A module may be one value, as with `module.exports = ...` or Lua's `return M`.
        self.in_space(space, name, want, Access::Wildcard)
            .or_else(|| {
                if name == default {
                    return Some(self.values.add(Value::Module(space)));
                }
                let whole = self.in_space(space, default, Want::Value, Access::Wildcard)?;
                self.own_member(file, whole, name, want)
            })
            .or_else(|| self.in_space(space, name, want, Access::Outside))
    }

    pub fn parent_module(&mut self, space: Space) -> ValueId {
        let parent = self.project.parents.get(&space).copied();
        parent.map_or(UNKNOWN, |parent| self.values.add(Value::Module(parent)))
    }

    /// A member of one of the receiver's ancestors, but for the first `skipped` of them.
    pub fn inherited(
        &mut self,
        file: FileId,
        receiver: ValueId,
        skipped: usize,
        name: Name,
        want: Want,
    ) -> Option<ValueId> {
        let gathers = self.project.file(file).language.overloads && want == Want::Call;
        let mut overloads: Vec<ValueId> = Vec::new();
        let is_dynamic = self.project.file(file).language.dynamic;
        let is_of_class = matches!(self.values.get(receiver), Value::Type(_));
        let mut guess = None;
        for &ancestor in self.ancestors(receiver).iter().skip(skipped) {
            let Some(space) = self.space_of(file, ancestor) else { continue };
            let mut defs = self.project.members(space, name).to_vec();
            // A constructor is no member, but `super().__init__()` names it as one.
            if defs.is_empty() && (skipped > 0 || is_of_class && is_dynamic) {
                defs.extend(self.project.constructors.get(&space).into_iter().flatten());
                defs.retain(|&id| self.project.def(id).name == name);
            }
            self.keep_applicable(&mut defs, ancestor);
            let Some(value) = self.choose(&defs, want, Access::Outside) else { continue };
            let value = self.seen_from(value, defs[0], ancestor, receiver);
            let functions = match self.values.get(value) {
                Value::Overloads(list) if gathers => self.values.list(list),
                Value::Function { .. } if gathers => Rc::from([value]),
                _ if !overloads.is_empty() => break,
                // A class's manager, as in `objects = Manager()`, hands out its instances.
                Value::Derived(_) if is_of_class && want == Want::Value => {
                    guess = guess.or(Some(self.derive(&[value, receiver])));
                    continue;
                }
                // A supertype may say what a field is, where the type itself only sets it.
                Value::Unknown | Value::Derived(_) => {
                    guess = guess.or(Some(value));
                    continue;
                }
                _ => return Some(value),
            };
            let nearer = overloads.len();
            for &function in functions.iter() {
                if !(0..nearer).any(|at| self.have_same_parameters(overloads[at], function)) {
                    overloads.push(function);
                }
            }
        }
        if overloads.is_empty() {
            guess
        } else {
            Some(self.values.join(&overloads, Value::Overloads))
        }
    }

    pub fn space_of(&self, file: FileId, value: ValueId) -> Option<Space> {
        match self.values.get(value) {
            Value::Instance { def, .. } | Value::Type(def) | Value::Function { def, .. } => {
                Some(def)
            }
            Value::Parameter(def) => Some(def),
            Value::Module(space) => Some(space),
            Value::Foreign { name, .. } => {
                self.foreign_spaces.get(&(self.project.file(file).root, name)).copied()
            }
            _ => None,
        }
    }

    /// The value and then its supertypes, each before those that it extends.
    pub fn ancestors(&mut self, value: ValueId) -> Rc<[ValueId]> {
        if let Some(known) = self.ancestors.get(&value) {
            return Rc::clone(known);
        }
        // A type that extends itself ends here.
        self.ancestors.insert(value, Rc::from([value]));
        let bases = self.descend(|this| this.bases(value));
        let mut all = vec![value];
        for base in bases {
            for &ancestor in self.descend(|this| this.ancestors(base)).iter() {
                all.retain(|&other| other != ancestor || other == value);
                all.extend((ancestor != value && all.len() < MOST_ANCESTORS).then_some(ancestor));
            }
        }
        let all: Rc<[ValueId]> = all.into();
        self.ancestors.insert(value, Rc::clone(&all));
        all
    }

    pub fn bases(&mut self, value: ValueId) -> Vec<ValueId> {
        let (def, instance) = match self.values.get(value) {
            Value::Instance { def, .. } | Value::Parameter(def) => (def, value),
            Value::Type(def) => (def, self.values.add(Value::Instance { def, bindings: EMPTY })),
            Value::Module(space) => match self.project.declaration_of.get(&space) {
                Some(&def) => (def, value),
                None => return Vec::new(),
            },
            Value::Intersection(list) => return self.values.list(list).to_vec(),
            _ => return Vec::new(),
        };
        let parts = self.project.parts.get(&def).cloned().unwrap_or_default();
        let mut bases = Vec::new();
        for part in std::iter::once(def).chain(parts) {
            let part_def = self.project.def(part);
            if part_def.kind == DefinitionKind::Function || part_def.terms.count == 0 {
                continue;
            }
            let bindings = self.bindings_within(part, instance);
            for base in self.evaluate_all(part_def.file, part_def.terms, Want::Type) {
                let base = self.substitute(base, &bindings);
                bases.push(match self.values.get(base) {
                    Value::Type(def) => self.values.add(Value::Instance { def, bindings: EMPTY }),
                    _ => base,
                });
            }
        }
        bases.retain(|&base| base != UNKNOWN);
        bases
    }
}
