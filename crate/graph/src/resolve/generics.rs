//! Gives values to type parameters: from type arguments, receivers and a call's arguments.

use dowse_types::{DefinitionKind, Flags};

use super::{
    Resolver,
    evaluate::Want,
    project::{DefId, FileId},
    values::{EMPTY, ListId, UNKNOWN, Value, ValueId},
};

/// Type parameters and their values, in turn.
pub(super) type Bindings = Vec<u32>;

const MOST_BINDINGS: usize = 24;

fn bound(bindings: &[u32], parameter: DefId) -> Option<ValueId> {
    bindings.chunks(2).find(|pair| pair[0] == parameter).map(|pair| pair[1])
}

fn extend(bindings: &mut Bindings, parameter: DefId, value: ValueId) {
    if value != UNKNOWN
        && bindings.len() < 2 * MOST_BINDINGS
        && bound(bindings, parameter).is_none()
    {
        bindings.extend([parameter, value]);
    }
}

impl Resolver<'_> {
    /// Pairs a definition's type parameters with `arguments`.
    pub fn bind(&mut self, def: DefId, arguments: &[ValueId]) -> ListId {
        let mut bindings = Bindings::new();
        for (parameter, &value) in self.type_parameters(def).into_iter().zip(arguments) {
            extend(&mut bindings, parameter, value);
        }
        self.values.add_list(&bindings)
    }

    /// Those that it declares; or those that its supertypes name, as in `class Box(Generic[T])`.
    fn type_parameters(&mut self, id: DefId) -> Vec<DefId> {
        if let Some(declared) = self.project.type_parameters.get(&id) {
            return declared.clone();
        }
        let def = self.project.def(id);
        let mut named = Vec::new();
        if def.kind == DefinitionKind::Type && self.project.language_of(id).types_are_values {
            for base in self.evaluate_all(def.file, def.terms, Want::Type) {
                for argument in self.type_arguments(base) {
                    match self.values.get(argument) {
                        Value::Parameter(parameter) if !named.contains(&parameter) => {
                            named.push(parameter)
                        }
                        _ => {}
                    }
                }
            }
        }
        named
    }

    fn type_arguments(&self, value: ValueId) -> Vec<ValueId> {
        match self.values.get(value) {
            Value::Foreign { arguments, .. } => self.values.list(arguments).to_vec(),
            Value::Instance { bindings, .. } => {
                self.values.list(bindings).chunks(2).map(|pair| pair[1]).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn instantiate(
        &mut self,
        file: FileId,
        generic: ValueId,
        arguments: &[ValueId],
    ) -> ValueId {
        match self.values.get(generic) {
            Value::Foreign { name, .. } => self.foreign_generic(file, name, arguments),
            Value::Instance { def, bindings: EMPTY } => {
                let def = self.generic_namesake(def, arguments.len());
                let bindings = self.bind(def, arguments);
                self.values.add(Value::Instance { def, bindings })
            }
            Value::Held { def, value } => {
                let bindings = self.bind(def, arguments);
                self.substitute(value, &self.values.list(bindings))
            }
            Value::Function { def, .. } => {
                let bindings = self.bind(def, arguments);
                self.substitute(generic, &self.values.list(bindings))
            }
            Value::Overloads(list) => {
                let mut all = self.values.list(list).to_vec();
                let is_generic = |value: &ValueId| matches!(self.values.get(*value), Value::Function { def, .. } if self.project.type_parameters.contains_key(&def));
                if all.iter().any(is_generic) {
                    all.retain(is_generic);
                }
                let all: Vec<_> =
                    all.into_iter().map(|one| self.instantiate(file, one, arguments)).collect();
                self.values.join(&all, Value::Overloads)
            }
            Value::Union(list) => {
                let all = self.values.list(list);
                let all: Vec<_> =
                    all.iter().map(|&one| self.instantiate(file, one, arguments)).collect();
                self.values.union(&all)
            }
            Value::Type(def) => {
                self.values.add(Value::Type(self.generic_namesake(def, arguments.len())))
            }
            _ => generic,
        }
    }

    /// `Reader<T>` may be another type than `Reader`.
    fn generic_namesake(&self, id: DefId, count: usize) -> DefId {
        let def = self.project.def(id);
        let fits = |id: &DefId| {
            self.project.def(*id).kind == DefinitionKind::Type
                && self.project.type_parameters.get(id).is_some_and(|all| all.len() == count)
        };
        let namesakes = self.project.members(self.project.def(def.parent).shared, def.name);
        std::iter::once(id).chain(namesakes.iter().copied()).find(fits).unwrap_or(id)
    }

    /// What the type parameters of a type's declaration or extension are for one of its instances.
    pub fn bindings_within(&mut self, part: DefId, instance: ValueId) -> Bindings {
        let mut bindings = match self.values.get(instance) {
            Value::Instance { bindings, .. } => self.values.list(bindings).to_vec(),
            _ => Bindings::new(),
        };
        let is_extension = self.project.def(part).kind == DefinitionKind::Extension;
        if is_extension && self.project.type_parameters.contains_key(&part) {
            let target = self.this(part);
            self.infer(target, instance, &mut bindings);
        }
        bindings
    }

    /// A member of `owner` that `receiver` has, with the types that it has there.
    pub fn seen_from(
        &mut self,
        value: ValueId,
        member: DefId,
        owner: ValueId,
        receiver: ValueId,
    ) -> ValueId {
        match self.values.get(value) {
            Value::Overloads(list) => {
                let all = self.values.list(list);
                let all: Vec<_> =
                    all.iter().map(|&one| self.seen_from(one, member, owner, receiver)).collect();
                self.values.join(&all, Value::Overloads)
            }
            // Through its own class, an extension method is an ordinary function.
            Value::Function { def, .. } if self.project.def(def).flags.has(Flags::EXTENDS) => value,
            Value::Function { def, bindings: EMPTY, receiver: UNKNOWN } => {
                let bindings = self.bindings_within(self.project.def(def).parent, owner);
                let bindings = self.values.add_list(&bindings);
                match self.values.add(Value::Function { def, bindings, receiver }) {
                    UNKNOWN => value,
                    bound => bound,
                }
            }
            _ => {
                let bindings = self.bindings_within(self.project.def(member).parent, owner);
                self.substitute(value, &bindings)
            }
        }
    }

    pub fn substitute(&mut self, value: ValueId, bindings: &[u32]) -> ValueId {
        if bindings.is_empty() || !self.values.is_own(value) {
            return value;
        }
        let substituted = self.descend(|this| match this.values.get(value) {
            Value::Parameter(parameter) => bound(bindings, parameter).unwrap_or(value),
            Value::Foreign { name, arguments } => {
                let arguments = this.substitute_all(arguments, bindings);
                this.values.foreign(name, &arguments)
            }
            Value::Instance { def, bindings: own } => {
                // A structural type may use any type parameter around it.
                let sees_all = this.project.def(def).name == 0;
                let bindings = this.compose(own, bindings, sees_all);
                this.values.add(Value::Instance { def, bindings })
            }
            Value::Function { def, bindings: own, receiver } => {
                let bindings = this.compose(own, bindings, true);
                this.values.add(Value::Function { def, bindings, receiver })
            }
            Value::Derived(list) => {
                let sources = this.substitute_all(list, bindings);
                this.derive(&sources)
            }
            Value::Tuple(list) => {
                let items = this.substitute_all(list, bindings);
                this.values.tuple(&items)
            }
            Value::Union(list) => {
                let values = this.substitute_all(list, bindings);
                this.values.union(&values)
            }
            Value::Intersection(list) => {
                let values = this.substitute_all(list, bindings);
                this.values.join(&values, Value::Intersection)
            }
            _ => value,
        });
        if substituted == UNKNOWN { value } else { substituted }
    }

    fn substitute_all(&mut self, list: ListId, bindings: &[u32]) -> Vec<ValueId> {
        self.values.list(list).iter().map(|&value| self.substitute(value, bindings)).collect()
    }

    fn compose(&mut self, own: ListId, outer: &[u32], keeps_outer: bool) -> ListId {
        let mut bindings = Bindings::new();
        for pair in self.values.list(own).chunks(2) {
            let value = self.substitute(pair[1], outer);
            extend(&mut bindings, pair[0], value);
        }
        for pair in outer.chunks(2).filter(|_| keeps_outer) {
            extend(&mut bindings, pair[0], pair[1]);
        }
        self.values.add_list(&bindings)
    }

    /// Binds the type parameters in `pattern` to what stands in their place in `actual`.
    pub fn infer(&mut self, pattern: ValueId, actual: ValueId, bindings: &mut Bindings) {
        if actual == UNKNOWN
            || matches!(self.values.get(actual), Value::Derived(_))
            || !self.values.is_own(pattern)
        {
            return;
        }
        self.descend(|this| {
            let pairs: Vec<(ValueId, ValueId)> =
                match (this.values.get(pattern), this.values.get(actual)) {
                    (Value::Parameter(parameter), _) => return extend(bindings, parameter, actual),
                    (Value::Union(list) | Value::Intersection(list), _) => {
                        let mut all = this.values.list(list).to_vec();
                        // A bare parameter fits anything, so it comes last.
                        all.sort_by_key(|&one| matches!(this.values.get(one), Value::Parameter(_)));
                        all.into_iter().map(|one| (one, actual)).collect()
                    }
                    (Value::Foreign { arguments: a, .. }, Value::Foreign { arguments: b, .. })
                    | (Value::Tuple(a), Value::Tuple(b)) => this
                        .values
                        .list(a)
                        .iter()
                        .copied()
                        .zip(this.values.list(b).iter().copied())
                        .collect(),
                    // `Class<T>` or `Type[T]`, given a class.
                    (Value::Foreign { arguments, .. }, Value::Type(def)) => {
                        let instance = this.values.add(Value::Instance { def, bindings: EMPTY });
                        this.values
                            .list(arguments)
                            .iter()
                            .take(1)
                            .map(|&one| (one, instance))
                            .collect()
                    }
                    (Value::Instance { def, bindings: wanted }, _) if wanted != EMPTY => {
                        let given = this.ancestors(actual).iter().find_map(|&one| {
                            match this.values.get(one) {
                                Value::Instance { def: same, bindings } if same == def => {
                                    Some(this.values.list(bindings))
                                }
                                _ => None,
                            }
                        });
                        let Some(given) = given else { return };
                        let wanted = this.values.list(wanted);
                        wanted
                            .chunks(2)
                            .filter_map(|pair| Some((pair[1], bound(&given, pair[0])?)))
                            .collect()
                    }
                    (Value::Function { .. }, Value::Function { .. } | Value::Type(_)) => {
                        vec![(this.returned(pattern), this.returned(actual))]
                    }
                    _ => return,
                };
            pairs.into_iter().for_each(|(pattern, actual)| this.infer(pattern, actual, bindings));
        });
    }
}
