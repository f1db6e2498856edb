//! Picks among functions of one name, and finds the body for which a declaration stands.

use dowse_types::{DefinitionKind, Flags};

use super::{
    Resolver,
    evaluate::Want,
    invoke::Arguments,
    library::Kind,
    project::{DefId, FileId},
    values::{EMPTY, UNKNOWN, Value, ValueId},
};

/// How well an argument suits a parameter.
const CLASH: i32 = -100;
const DOUBTFUL: i32 = -2;
const CONVERTS: i32 = 2;
const EXACT: i32 = 20;

impl Resolver<'_> {
    /// The overloads that suit a call best: several, if what is known does not tell them apart.
    pub fn best_overloads(
        &mut self,
        overloads: ValueId,
        (file, arguments): Arguments,
    ) -> Vec<ValueId> {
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
        let tied = fitting.into_iter().zip(scores).filter(|&(_, score)| Some(score) == best);
        let mut tied: Vec<ValueId> = tied.map(|(one, _)| one).collect();
        // What a file defines hides the same function of another program in the project.
        let is_here = |one: &ValueId| {
            matches!(self.values.get(*one), Value::Function { def, .. }
                if self.project.def(def).file == file && !self.project.def(def).flags.has(Flags::ABSTRACT))
        };
        let (here, mut others): (Vec<_>, Vec<_>) = tied.iter().partition(|one| is_here(one));
        if let Some(&own) = here.first() {
            others.retain(|&other| !self.have_same_parameters(own, other));
            tied = [here, others].concat();
        }
        tied
    }

    fn takes(&self, function: ValueId, count: u32) -> bool {
        let count = count + u32::from(self.is_extending(function));
        matches!(self.values.get(function), Value::Function { def, .. } if self.accepts(def, count))
    }

    pub fn accepts(&self, function: DefId, count: u32) -> bool {
        let def = self.project.def(function);
        let is_variadic = def.flags.has(Flags::VARIADIC);
        let least =
            def.terms.count.saturating_sub(u32::from(def.optional) + u32::from(is_variadic));
        least <= count && (is_variadic || count <= def.terms.count)
    }

    fn score(&mut self, file: FileId, function: ValueId, given: &[ValueId]) -> i32 {
        let Value::Function { def, .. } = self.values.get(function) else { return CLASH };
        let def = self.project.def(def);
        let is_variadic = def.flags.has(Flags::VARIADIC);
        let count = self.parameters(function).len();
        let mut score = -i32::from(is_variadic || count != given.len())
            - i32::from(self.is_extending(function));
        for (index, &argument) in given.iter().enumerate().filter(|(_, given)| **given != UNKNOWN) {
            let is_rest = is_variadic && index + 1 >= count;
            let parameter = self.parameter(
                file,
                function,
                if is_rest { count.saturating_sub(1) } else { index },
            );
            let mut suitability = self.suitability(parameter, argument);
            if is_rest {
                let element = self.element(file, parameter, false);
                suitability = suitability.max(self.suitability(element, argument));
            }
            score += suitability;
        }
        score
    }

    /// Whether an extension method whose first parameter has this type takes the receiver.
    pub fn is_extended_by(&mut self, receiver: ValueId, parameter: ValueId) -> bool {
        let is_container =
            |value| matches!(value, Value::Foreign { arguments, .. } if arguments != EMPTY);
        match self.values.get(parameter) {
            _ if matches!(self.values.get(receiver), Value::Type(_) | Value::Module(_)) => false,
            Value::Unknown | Value::Parameter(_) => true,
            // Libraries' collections implement each other's interfaces.
            wanted if is_container(wanted) => {
                self.ancestors(receiver).iter().any(|&one| is_container(self.values.get(one)))
            }
            _ => self.suitability(parameter, receiver) >= CONVERTS,
        }
    }

    /// Whether a call's first argument is known to be what the function takes.
    pub fn is_meant_for(&mut self, function: DefId, (file, arguments): Arguments) -> bool {
        let Some(&first) = self.project.file(file).terms.list(arguments).first() else {
            // Within a macro, the arguments are not known.
            return self.accepts(function, 0);
        };
        let (function, argument) =
            (self.definition(function, Want::Call), self.evaluate(file, first, Want::Value));
        let parameter = self.parameter(file, function, 0);
        self.suitability(parameter, argument) >= CONVERTS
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
        let is_plain = |name| self.library.is_plain(name);
        match (self.values.get(wanted), self.values.get(argument)) {
            (Value::Foreign { name: a, .. }, Value::Foreign { name: b, .. }) => {
                match (kind(a), kind(b)) {
                    (Some(Kind::Number(wanted)), Some(Kind::Number(given))) => {
                        match wanted.checked_sub(given) {
                            Some(widening) => EXACT / 2 - i32::from(widening),
                            None => CONVERTS,
                        }
                    }
                    _ if is_plain(a) || is_plain(b) => DOUBTFUL,
                    _ => 0,
                }
            }
            (Value::Foreign { name, .. }, Value::Instance { .. }) => {
                let has_foreign_base = ancestors
                    .iter()
                    .any(|&one| !matches!(self.values.get(one), Value::Instance { .. }));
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
            Value::Instance { def, .. } => {
                self.values.add(Value::Instance { def, bindings: EMPTY })
            }
            // Arrays of numbers are not arrays of text.
            Value::Foreign { name, .. }
                if name == self.library.list && !self.values.is_own(value) =>
            {
                value
            }
            Value::Foreign { name, .. } if name != 0 => self.values.foreign(name, &[]),
            _ => UNKNOWN,
        }
    }

    pub fn have_same_parameters(&mut self, a: ValueId, b: ValueId) -> bool {
        let (Value::Function { def: first, .. }, Value::Function { def: second, .. }) =
            (self.values.get(a), self.values.get(b))
        else {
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
        for space in
            [parent.own, parent.shared].into_iter().filter(|_| !def.flags.has(Flags::LOCAL))
        {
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
