//! Calls a value: works out what it takes and what comes back.

use dowse_types::{DefinitionKind, Flags, Term, TermIndex, TermList};

use super::{
    Resolver,
    evaluate::Want,
    project::{DefId, FileId},
    values::{EMPTY, UNKNOWN, Value, ValueId},
};

/// A call's arguments, with the file that they stand in. Few calls need them evaluated.
pub(super) type Arguments = (FileId, TermList);

impl<'a> Resolver<'a> {
    pub fn result(&mut self, callee: ValueId, arguments: Arguments) -> ValueId {
        self.descend(|this| match this.values.get(callee) {
            Value::Function { .. } => this.function_result(callee, arguments),
            Value::Overloads(_) => {
                let best = this.best_overloads(callee, arguments);
                let results: Vec<_> =
                    best.into_iter().map(|one| this.function_result(one, arguments)).collect();
                this.values.union(&results)
            }
            Value::Type(def) => this.construct(def, arguments),
            Value::Held { value, .. } => this.result(value, arguments),
            Value::Union(list) => {
                let all = this.values.list(list);
                let results: Vec<_> = all.iter().map(|&one| this.result(one, arguments)).collect();
                this.values.union(&results)
            }
            Value::Derived(_) => this.derived_result(callee, arguments),
            Value::Foreign { .. } | Value::ForeignMember { .. } => {
                this.foreign_result(callee, arguments)
            }
            _ => this
                .stand_in(arguments.0, callee)
                .map_or(UNKNOWN, |one| this.result(one, arguments)),
        })
    }

    /// What runs when a module, an object or `super` is called.
    pub fn stand_in(&mut self, file: FileId, callee: ValueId) -> Option<ValueId> {
        let names = match self.values.get(callee) {
            Value::Unknown => return None,
            Value::Super(this) => {
                let base = *self.bases(this).first()?;
                let Value::Instance { def, .. } = self.values.get(base) else { return None };
                return Some(self.values.add(Value::Type(def)));
            }
            Value::Module(_) => &["default"],
            _ => self.project.file(file).language.call_methods,
        };
        let found = names.iter().find_map(|name| {
            self.own_member(file, callee, self.project.known_name(name)?, Want::Call)
        });
        found.filter(|&found| found != callee).or_else(|| {
            let ancestors = self.ancestors(callee);
            let is_function =
                |&one: &ValueId| matches!(self.values.get(one), Value::Function { .. });
            ancestors.iter().copied().find(is_function)
        })
    }

    /// What is called through a variable whose value a call has made. The variable itself is, if it
    /// is a global, as in `find = memoize(search)`, or if it wraps a closure.
    pub fn callable_variable(&mut self, id: DefId, value: ValueId) -> ValueId {
        let def = self.project.def(id);
        let made = match self.term(def.file, def.value) {
            Term::Or(_, made) => self.term(def.file, made),
            term => term,
        };
        let Term::Call { arguments, .. } = made else { return value };
        let has_name = match self.values.get(value) {
            Value::Function { .. } => !self.is_closure(value),
            other => matches!(other, Value::Type(_) | Value::Overloads(_) | Value::Held { .. }),
        };
        if has_name {
            return value;
        }
        let is_global = self.project.def(def.parent).kind == DefinitionKind::Module
            && !def.flags.has(Flags::LOCAL);
        // `export default memo(Page)` gives no name of its own.
        if !is_global || self.project.text(def.name) == "default" {
            let given = self.evaluate_all(def.file, arguments, Want::Value);
            let derived = self.derive(&given);
            if let Value::Derived(sources) = self.values.get(derived)
                && !self.wrapped(sources).is_empty()
            {
                return derived;
            }
            if !is_global && !given.iter().any(|&one| self.is_closure(one)) {
                return value;
            }
        }
        self.values.add(Value::Held { def: id, value })
    }

    fn construct(&mut self, def: DefId, arguments: Arguments) -> ValueId {
        let mut bindings = Vec::new();
        if let Some(&[constructor]) = self.project.constructors.get(&def).map(Vec::as_slice) {
            let parameters = self.project.terms_of(constructor);
            self.infer_from_arguments(constructor, parameters, arguments, &mut bindings);
        }
        let bindings = self.values.add_list(&bindings);
        self.values.add(Value::Instance { def, bindings })
    }

    fn function_result(&mut self, function: ValueId, arguments: Arguments) -> ValueId {
        let Value::Function { def: id, bindings, receiver } = self.values.get(function) else {
            return UNKNOWN;
        };
        let def = self.project.def(id);
        // `Wrapper::new(inner)` leaves it to its arguments to say what it wraps.
        let infers_owner = bindings == EMPTY
            && arguments.1.count > 0
            && self.project.def(def.parent).kind == DefinitionKind::Extension
            && self.project.type_parameters.contains_key(&def.parent)
            && matches!(self.values.get(receiver), Value::Instance { bindings: EMPTY, def }
                if !self.project.def(def).flags.has(Flags::ABSTRACT));
        if !infers_owner && matches!(self.term(def.file, def.value), Term::This(_)) {
            match self.values.get(receiver) {
                Value::Instance { .. } | Value::Parameter(_) => return receiver,
                Value::Type(def) => {
                    return self.values.add(Value::Instance { def, bindings: EMPTY });
                }
                _ => {}
            }
        }
        let result = self.evaluate(def.file, def.value, Want::Value);
        if !self.values.is_own(result) {
            return result;
        }
        let mut bindings = self.values.list(bindings).to_vec();
        // Where type parameters are variables, any function may be generic.
        if infers_owner
            || self.project.type_parameters.contains_key(&id)
            || self.project.language_of(id).iterates_keys
        {
            self.infer_from_arguments(id, self.parameters(function), arguments, &mut bindings);
        }
        self.substitute(result, &bindings)
    }

    fn infer_from_arguments(
        &mut self,
        function: DefId,
        parameters: &[TermIndex],
        (file, arguments): Arguments,
        bindings: &mut Vec<u32>,
    ) {
        let arguments = self.project.file(file).terms.list(arguments);
        let home = self.project.def(function).file;
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            let parameter = self.evaluate(home, parameter, Want::Value);
            if self.values.is_own(parameter) {
                let argument = self.evaluate(file, argument, Want::Value);
                self.infer(parameter, argument, bindings);
            }
        }
    }

    /// What a function returns, whatever it is given.
    pub fn returned(&mut self, function: ValueId) -> ValueId {
        match self.values.get(function) {
            Value::Function { def, .. } => {
                self.function_result(function, (self.project.def(def).file, TermList::default()))
            }
            Value::Type(def) => self.values.add(Value::Instance { def, bindings: EMPTY }),
            _ => UNKNOWN,
        }
    }

    /// The type of a callable's parameter.
    pub fn parameter(&mut self, file: FileId, callable: ValueId, index: usize) -> ValueId {
        self.descend(|this| match this.values.get(callable) {
            Value::Function { def, bindings, .. } => {
                let Some(&term) = this.parameters(callable).get(index) else { return UNKNOWN };
                let stated = this.evaluate(this.project.def(def).file, term, Want::Value);
                this.substitute(stated, &this.values.list(bindings))
            }
            Value::Overloads(list) | Value::Union(list) => {
                let all = this.values.list(list);
                let all: Vec<_> = all.iter().map(|&one| this.parameter(file, one, index)).collect();
                this.values.union(&all)
            }
            Value::Type(def) => {
                let constructor =
                    this.project.constructors.get(&def).and_then(|all| all.first().copied());
                let constructor = constructor.map_or(UNKNOWN, |id| this.definition(id, Want::Call));
                this.parameter(file, constructor, index)
            }
            Value::Held { value, .. } => this.parameter(file, value, index),
            // A store gives its state to the closure that picks from it.
            Value::Derived(_) if this.values.is_own(callable) => {
                let state = this.derived_part(callable);
                if this.values.is_own(state) { this.values.tuple(&[state]) } else { UNKNOWN }
            }
            Value::Foreign { .. } | Value::ForeignMember { .. } | Value::Tuple(_) => {
                this.foreign_parameter(file, callable, index)
            }
            _ => {
                let function =
                    this.stand_in(file, callable).or_else(|| this.sole_method(file, callable));
                function.map_or(UNKNOWN, |one| this.parameter(file, one, index))
            }
        })
    }

    /// The method that a lambda implements, where a value of this interface is wanted.
    fn sole_method(&mut self, file: FileId, interface: ValueId) -> Option<ValueId> {
        let Value::Instance { def, .. } = self.values.get(interface) else { return None };
        let method = (*self.project.sole_methods.get(&def)?)?;
        self.own_member(file, interface, self.project.def(method).name, Want::Call)
    }

    /// The stated types of the parameters for which a call of this function gives arguments.
    pub fn parameters(&self, function: ValueId) -> &'a [TermIndex] {
        let Value::Function { def, .. } = self.values.get(function) else { return &[] };
        let all = self.project.terms_of(def);
        all.get(usize::from(self.is_extending(function))..).unwrap_or_default()
    }

    /// Whether it is an extension method whose first argument is its receiver.
    pub fn is_extending(&self, function: ValueId) -> bool {
        matches!(self.values.get(function), Value::Function { def, receiver, .. }
            if receiver != UNKNOWN && self.project.def(def).flags.has(Flags::EXTENDS))
    }
}
