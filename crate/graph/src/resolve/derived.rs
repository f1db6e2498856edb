//! Follows the project's values through libraries of which nothing is known.
//!
//! An ORM that is given a class hands back its instances, a wrapper calls the function in it, and a
//! store has the members that its setup returns. One rule covers them all: what comes out of a
//! library may be whatever went in.

use dowse_types::{Term, TermIndex};

use super::{
    Resolver,
    evaluate::Want,
    invoke::Arguments,
    library::Kind,
    project::{FileId, Name},
    values::{ListId, UNKNOWN, Value, ValueId},
};

/// A value with more of the project's parts than this is unknown.
const MOST_PARTS: usize = 48;

impl Resolver<'_> {
    /// What a library may make of these values.
    pub fn derive(&mut self, inputs: &[ValueId]) -> ValueId {
        let Some(sources) = self.sources(inputs) else { return UNKNOWN };
        let sources = self.values.add_list(&sources);
        self.values.add(Value::Derived(sources))
    }

    /// The project's types, instances and functions within these values, unless they are too many.
    fn sources(&self, values: &[ValueId]) -> Option<Vec<ValueId>> {
        let (mut waiting, mut seen, mut sources) = (values.to_vec(), Vec::new(), Vec::new());
        while let Some(value) = waiting.pop() {
            if !self.values.is_own(value) || seen.contains(&value) {
                continue;
            }
            (seen.len() < MOST_PARTS).then(|| seen.push(value))?;
            match self.values.get(value) {
                Value::Foreign { arguments: list, .. }
                | Value::Derived(list)
                | Value::Overloads(list)
                | Value::Tuple(list)
                | Value::Union(list)
                | Value::Intersection(list) => waiting.extend_from_slice(&self.values.list(list)),
                Value::ForeignMember { receiver: inner, .. }
                | Value::Super(inner)
                | Value::Held { value: inner, .. } => waiting.push(inner),
                Value::Module(_) => {}
                _ => sources.push(value),
            }
        }
        sources.sort_unstable();
        Some(sources)
    }

    /// What a library's member may draw from its receiver. An instance of the project's gives the
    /// type arguments of the library's types that it extends, as in `extends Repository<Order>`.
    pub fn contents(&mut self, receiver: ValueId) -> Vec<ValueId> {
        let mut contents = Vec::new();
        match self.values.get(receiver) {
            Value::Derived(sources) => {
                for &source in self.values.list(sources).iter() {
                    contents.push(match self.values.get(source) {
                        Value::Function { .. } | Value::Type(_) => self.returned(source),
                        _ => source,
                    });
                }
            }
            Value::Super(this) => return self.contents(this),
            Value::Instance { .. } | Value::Type(_) => {
                contents.extend_from_slice(&self.ancestors(receiver));
                contents.retain(|&base| matches!(self.values.get(base), Value::Foreign { .. }));
                contents.push(self.returned(receiver));
            }
            _ => contents.push(receiver),
        }
        contents
    }

    /// A field, an element or the like that a library's value has.
    pub fn derived_part(&mut self, whole: ValueId) -> ValueId {
        let contents = self.contents(whole);
        self.derive(&contents)
    }

    /// The members of this name that a derived value's sources have, if there are any.
    pub fn derived_member(
        &mut self,
        file: FileId,
        receiver: ValueId,
        name: Name,
        want: Want,
    ) -> Option<ValueId> {
        let contents = self.contents(receiver);
        let holders = self.sources(&contents).unwrap_or_default();
        let members: Vec<_> =
            holders.into_iter().filter_map(|one| self.own_member(file, one, name, want)).collect();
        match members.contains(&UNKNOWN) {
            true => Some(UNKNOWN),
            false => (!members.is_empty()).then(|| self.derive(&members)),
        }
    }

    pub fn derived_result(&mut self, callee: ValueId, (file, arguments): Arguments) -> ValueId {
        let mut inputs = self.contents(callee);
        if inputs == [UNKNOWN] {
            return UNKNOWN;
        }
        inputs.extend(self.evaluate_all(file, arguments, Want::Value));
        self.derive(&inputs)
    }

    /// What a library's function gives if it is asked for a type, as in `parse<Settings>(text)`.
    pub fn asked_for(&mut self, file: FileId, callee: TermIndex) -> Option<ValueId> {
        let Term::Apply { of, arguments } = self.term(file, callee) else { return None };
        let function = self.evaluate(file, of, Want::Call);
        let (Value::Foreign { name, .. } | Value::ForeignMember { name, .. }) =
            self.values.get(function)
        else {
            return None;
        };
        let types = self.evaluate_all(file, arguments, Want::Type);
        let first = *types.first()?;
        match self.library.kind(name) {
            _ if !types.iter().any(|&one| self.values.is_own(one)) => None,
            Some(Kind::Cast) => Some(first),
            Some(Kind::CheckedCast) => Some(self.values.foreign(self.library.list, &[first])),
            _ => Some(self.derive(&types)),
        }
    }

    /// The named functions and classes that calling a derived value may run: its sources, and those
    /// that its closures pick, as in `useStore((state) => state.reset)`.
    pub fn wrapped(&mut self, sources: ListId) -> Vec<ValueId> {
        let mut inputs = self.values.list(sources).to_vec();
        for input in inputs.iter_mut() {
            if self.is_closure(*input) {
                *input = self.returned(*input);
            }
        }
        let mut wrapped = self.sources(&inputs).unwrap_or_default();
        wrapped.retain(|&one| match self.values.get(one) {
            Value::Function { .. } => !self.is_closure(one),
            other => matches!(other, Value::Type(_)),
        });
        wrapped
    }

    pub fn is_closure(&self, value: ValueId) -> bool {
        matches!(self.values.get(value), Value::Function { def, .. } if self.project.def(def).name == 0)
    }
}
