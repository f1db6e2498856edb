//! Calls a value: picks among overloads, and works out what comes back.

use dowse_types::{DefinitionKind, Flags, Term, TermList};

use super::{
    Resolver,
    evaluate::Want,
    library::Kind,
    project::{DefId, FileId},
    values::{EMPTY, UNKNOWN, Value, ValueId},
};

/// A call's arguments, with the file that they stand in. Few calls need them evaluated.
pub(super) type Arguments = (FileId, TermList);

/// How well an argument suits a parameter.
const CLASH: i32 = -100;
const DOUBTFUL: i32 = -2;
const CONVERTS: i32 = 2;
const EXACT: i32 = 20;

impl Resolver<'_> {
    pub fn result(&mut self, callee: ValueId, arguments: Arguments) -> ValueId {
        self.descend(|this| match this.values.get(callee) {
            Value::Function { .. } => this.function_result(callee, arguments),
            Value::Overloads(_) => {
                let best = this.best_overloads(callee, arguments);
                let results: Vec<_> = best.into_iter().map(|one| this.function_result(one, arguments)).collect();
                this.values.union(&results)
            }
            Value::Type(def) => this.construct(def, arguments),
            Value::Held { value, .. } => this.result(value, arguments),
            Value::Union(list) => {
                let all = this.values.list(list);
                let results: Vec<_> = all.iter().map(|&one| this.result(one, arguments)).collect();
                this.values.union(&results)
            }
            Value::Foreign { .. } | Value::ForeignMember { .. } => this.foreign_result(callee, arguments),
            _ => this.stand_in(arguments.0, callee).map_or(UNKNOWN, |one| this.result(one, arguments)),
        })
    }

    /// What runs when a module, an object or `super` is called.
    pub fn stand_in(&mut self, file: FileId, callee: ValueId) -> Option<ValueId> {
        let name = match self.values.get(callee) {
            Value::Unknown => return None,
            Value::Super(this) => {
                let base = *self.bases(this).first()?;
                let Value::Instance { def, .. } = self.values.get(base) else { return None };
                return Some(self.values.add(Value::Type(def)));
            }
            Value::Module(_) => "default",
            _ => "__call__",
        };
        let found = self.project.known_name(name).and_then(|name| self.own_member(file, callee, name, Want::Call));
        found.filter(|&found| found != callee).or_else(|| {
            let is_function = |&one: &ValueId| matches!(self.values.get(one), Value::Function { .. });
            self.ancestors.get(&callee)?.iter().copied().find(is_function)
        })
    }

    fn construct(&mut self, def: DefId, arguments: Arguments) -> ValueId {
        let mut bindings = Vec::new();
        if let Some(&[constructor]) = self.project.constructors.get(&def).map(Vec::as_slice) {
            self.infer_from_arguments(constructor, arguments, &mut bindings);
        }
        let bindings = self.values.add_list(&bindings);
        self.values.add(Value::Instance { def, bindings })
    }

    fn function_result(&mut self, function: ValueId, arguments: Arguments) -> ValueId {
        let Value::Function { def: id, bindings, receiver } = self.values.get(function) else { return UNKNOWN };
        let def = self.project.def(id);
        if matches!(self.term(def.file, def.value), Term::This(_)) {
            match self.values.get(receiver) {
                Value::Instance { .. } | Value::Parameter(_) => return receiver,
                Value::Type(def) => return self.values.add(Value::Instance { def, bindings: EMPTY }),
                _ => {}
            }
        }
        let result = self.evaluate(def.file, def.value, Want::Value);
        if !self.values.is_own(result) {
            return result;
        }
        let mut bindings = self.values.list(bindings).to_vec();
        // Where type parameters are variables, any function may be generic.
        if self.project.type_parameters.contains_key(&id) || self.project.language_of(id).iterates_keys {
            self.infer_from_arguments(id, arguments, &mut bindings);
        }
        self.substitute(result, &bindings)
    }

    fn infer_from_arguments(&mut self, function: DefId, (file, arguments): Arguments, bindings: &mut Vec<u32>) {
        let arguments = self.project.file(file).references.list(arguments);
        let home = self.project.def(function).file;
        for (&parameter, &argument) in self.project.terms_of(function).iter().zip(arguments) {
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
                let Some(&term) = this.project.terms_of(def).get(index) else { return UNKNOWN };
                let stated = this.evaluate(this.project.def(def).file, term, Want::Value);
                this.substitute(stated, &this.values.list(bindings))
            }
            Value::Overloads(list) | Value::Union(list) => {
                let all = this.values.list(list);
                let all: Vec<_> = all.iter().map(|&one| this.parameter(file, one, index)).collect();
                this.values.union(&all)
            }
            Value::Type(def) => {
                let constructor = this.project.constructors.get(&def).and_then(|all| all.first().copied());
                let constructor = constructor.map_or(UNKNOWN, |id| this.definition(id, Want::Call));
                this.parameter(file, constructor, index)
            }
            Value::Held { value, .. } => this.parameter(file, value, index),
            Value::Foreign { .. } | Value::ForeignMember { .. } | Value::Tuple(_) => {
                this.foreign_parameter(file, callable, index)
            }
            _ => this.stand_in(file, callable).map_or(UNKNOWN, |one| this.parameter(file, one, index)),
        })
    }

    /// The overloads that suit a call best: several, if what is known does not tell them apart.
    pub fn best_overloads(&mut self, overloads: ValueId, (file, arguments): Arguments) -> Vec<ValueId> {
        let Value::Overloads(list) = self.values.get(overloads) else { return vec![overloads] };
        let all = self.values.list(list);
        let takes = |&one: &ValueId| self.takes(one, arguments.count);
        let mut fitting: Vec<ValueId> = all.iter().copied().filter(takes).collect();
        if fitting.is_empty() {
            fitting = all.to_vec();
        }
        if fitting.len() == 1 || self.project.file(file).language.clauses {
            return fitting[..1].to_vec();
        }
        let given = self.evaluate_all(file, arguments, Want::Value);
        let scores: Vec<i32> = fitting.iter().map(|&one| self.score(file, one, &given)).collect();
        let best = scores.iter().copied().max();
        fitting.into_iter().zip(scores).filter(|&(_, score)| Some(score) == best).map(|(one, _)| one).collect()
    }

    fn takes(&self, function: ValueId, count: u32) -> bool {
        matches!(self.values.get(function), Value::Function { def, .. } if self.accepts(def, count))
    }

    pub fn accepts(&self, function: DefId, count: u32) -> bool {
        let def = self.project.def(function);
        let is_variadic = def.flags.has(Flags::VARIADIC);
        let least = def.terms.count.saturating_sub(u32::from(def.optional) + u32::from(is_variadic));
        least <= count && (is_variadic || count <= def.terms.count)
    }

    fn score(&mut self, file: FileId, function: ValueId, given: &[ValueId]) -> i32 {
        let Value::Function { def, .. } = self.values.get(function) else { return CLASH };
        let def = self.project.def(def);
        let is_variadic = def.flags.has(Flags::VARIADIC);
        let mut score = -i32::from(is_variadic || def.terms.count as usize != given.len());
        for (index, &argument) in given.iter().enumerate().filter(|(_, given)| **given != UNKNOWN) {
            let parameter = self.parameter(file, function, index);
            score += self.suitability(parameter, argument);
        }
        score
    }

    fn suitability(&mut self, parameter: ValueId, argument: ValueId) -> i32 {
        let wanted = self.erased(parameter);
        if wanted == UNKNOWN || !self.is_telling(argument) {
            return 0;
        }
        let ancestors = self.ancestors(argument);
        if let Some(distance) = ancestors.iter().position(|&one| self.erased(one) == wanted) {
            return (EXACT - 2 * distance as i32).max(CONVERTS);
        }
        let kind = |name| self.library.kind(name);
        let is_plain = |name| matches!(kind(name), Some(Kind::Number | Kind::Scalar));
        match (self.values.get(wanted), self.values.get(argument)) {
            (Value::Foreign { name: a, .. }, Value::Foreign { name: b, .. }) => match (kind(a), kind(b)) {
                (Some(Kind::Number), Some(Kind::Number)) => CONVERTS,
                _ if is_plain(a) || is_plain(b) => DOUBTFUL,
                _ => 0,
            },
            (Value::Foreign { name, .. }, Value::Instance { .. }) => {
                let has_foreign_base = ancestors.iter().any(|&one| !matches!(self.values.get(one), Value::Instance { .. }));
                if has_foreign_base && !is_plain(name) { 0 } else { CLASH }
            }
            (Value::Foreign { name, .. }, Value::Function { .. }) if is_plain(name) => CLASH,
            (Value::Instance { .. }, Value::Instance { .. } | Value::Foreign { .. }) => CLASH,
            _ => 0,
        }
    }

    /// A type without its arguments. A type parameter fits anything, as what is unknown does.
    fn erased(&mut self, value: ValueId) -> ValueId {
        match self.values.get(value) {
            Value::Instance { def, .. } => self.values.add(Value::Instance { def, bindings: EMPTY }),
            // Arrays of numbers are not arrays of text.
            Value::Foreign { name, .. } if name == self.library.list && !self.values.is_own(value) => value,
            Value::Foreign { name, .. } if name != 0 => self.values.foreign(name, &[]),
            _ => UNKNOWN,
        }
    }

    pub fn have_same_parameters(&mut self, a: ValueId, b: ValueId) -> bool {
        let (Value::Function { def: first, .. }, Value::Function { def: second, .. }) = (self.values.get(a), self.values.get(b)) else {
            return false;
        };
        let (first, second) = (self.project.def(first), self.project.def(second));
        first.terms.count == second.terms.count
            && (0..first.terms.count as usize).all(|index| {
                let [a, b] = [a, b].map(|function| {
                    let parameter = self.parameter(first.file, function, index);
                    self.erased(parameter)
                });
                a == b
            })
    }

    /// The functions with a body for which a prototype, a signature or a later clause stands.
    pub fn implementations(&mut self, id: DefId) -> Vec<DefId> {
        let def = self.project.def(id);
        let language = self.project.language_of(id);
        if !def.flags.has(Flags::ABSTRACT) && !language.clauses {
            return vec![id];
        }
        let parent = self.project.def(def.parent);
        let declared = self.definition(id, Want::Call);
        for space in [parent.own, parent.shared].into_iter().filter(|_| !def.flags.has(Flags::LOCAL)) {
            let mut found = self.project.members(space, def.name).to_vec();
            found.retain(|&other| {
                let other = self.project.def(other);
                other.kind == DefinitionKind::Function && !other.flags.has(Flags::ABSTRACT)
            });
            // Outside a type, a lone namesake needs no proof: C has no overloads.
            if language.overloads && (found.len() > 1 || parent.kind != DefinitionKind::Module) {
                found.retain(|&other| {
                    let other = self.definition(other, Want::Call);
                    self.have_same_parameters(declared, other)
                });
            }
            found.truncate(if language.clauses { 1 } else { usize::MAX });
            if !found.is_empty() {
                return found;
            }
        }
        vec![id]
    }
}
