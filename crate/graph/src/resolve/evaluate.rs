//! Works out the value of a term, once.

use dowse_languages::Imports;
use dowse_types::{DefinitionKind, Flags, Term, TermIndex, TermList};

use super::{
    Resolver,
    modules::Target,
    project::{DefId, FileId, Name},
    values::{EMPTY, OPAQUE, UNKNOWN, Value, ValueId},
};

/// Deep enough for real code, and shallow enough for the stack of a wasm module.
const DEEPEST: u32 = 96;
/// The most steps that one question may take.
const FUEL: u32 = 20_000;

/// What a name is used as, which decides between a type, a function and a field that share it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Want {
    Value,
    /// A variable that is the only name of the callee is kept with it.
    Call,
    /// A type gives a value of that type.
    Type,
    /// As `Type`, where type arguments follow: an alias is kept with its value.
    Generic,
    /// As `Value`, but a variable or a property is given itself, and not its value.
    Symbol,
    /// As `Type`, but an alias is given itself.
    TypeSymbol,
}

impl Want {
    pub const COUNT: usize = 6;

    pub fn is_type(self) -> bool {
        matches!(self, Self::Type | Self::Generic | Self::TypeSymbol)
    }
}

impl<'a> Resolver<'a> {
    /// Starts a question with a full budget.
    pub fn refuel(&mut self) {
        (self.fuel, self.cut_short) = (FUEL, 0);
    }

    /// Runs `step` one level deeper, unless the depth or the budget is used up.
    pub fn descend<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= DEEPEST || self.fuel == 0 {
            self.cut_short += 1;
            return T::default();
        }
        (self.depth, self.fuel) = (self.depth + 1, self.fuel - 1);
        let result = step(self);
        self.depth -= 1;
        result
    }

    pub fn evaluate(&mut self, file: FileId, term: TermIndex, want: Want) -> ValueId {
        if let Some(known) = self.evaluated.get((file, term), want) {
            return known;
        }
        // A term that needs itself is unknown.
        self.evaluated.set((file, term), want, Some(UNKNOWN));
        let cut_short = self.cut_short;
        let asker = std::mem::replace(&mut self.asker, file);
        let value = self.descend(|this| this.value_of(file, this.term(file, term), want));
        self.asker = asker;
        // From a shallower start there may be an answer, but not once the budget has run out.
        let may_improve = value == UNKNOWN && self.cut_short != cut_short && self.fuel > 0;
        self.evaluated.set((file, term), want, (!may_improve).then_some(value));
        value
    }

    pub fn term(&self, file: FileId, term: TermIndex) -> Term {
        self.project.file(file).terms.get(term)
    }

    pub fn evaluate_all(&mut self, file: FileId, list: TermList, want: Want) -> Vec<ValueId> {
        let terms = self.project.file(file).terms.list(list);
        terms.iter().map(|&term| self.evaluate(file, term, want)).collect()
    }

    pub fn name_in(&self, file: FileId, name: u32) -> Name {
        self.project.name_in(file, name)
    }

    fn value_of(&mut self, file: FileId, term: Term, want: Want) -> ValueId {
        let first = self.project.file(file).first_definition;
        // Where a type is wanted, the parts of a term are types too.
        let inner = if want.is_type() { Want::Type } else { Want::Value };
        match term {
            Term::Unknown | Term::Spelled(_) => UNKNOWN,
            Term::Builtin(name) => self.foreign_name(self.name_in(file, name)),
            Term::Name { scope, name } => {
                self.look_up(first + scope, self.name_in(file, name), want)
            }
            Term::Definition(def) => self.definition(first + def, want),
            Term::Macro(name) => self.find_macro(file, self.name_in(file, name)),
            Term::Module(name) => self.module(file, self.name_in(file, name), want),
            Term::Member { of, name } | Term::Path { of, name } => {
                let is_path = matches!(term, Term::Path { .. });
                let receiver = self.evaluate(file, of, if is_path { Want::Type } else { inner });
                self.member(file, receiver, self.name_in(file, name), want)
            }
            Term::Call { callee, arguments } => {
                let function = self.evaluate(file, callee, Want::Call);
                let result = self.result(function, (file, arguments));
                match self.is_telling(result) && self.values.is_own(result) {
                    true => result,
                    false => self.asked_for(file, callee).unwrap_or(result),
                }
            }
            Term::Instance(of) => self.evaluate(file, of, Want::Type),
            Term::Constructor(of) => {
                let instance = self.evaluate(file, of, Want::Type);
                match self.values.get(instance) {
                    Value::Instance { def, .. } => self.values.add(Value::Type(def)),
                    Value::Parameter(_) | Value::Union(_) => {
                        self.values.foreign(self.library.class, &[instance])
                    }
                    _ => instance,
                }
            }
            Term::Value(of) => self.evaluate(file, of, Want::Value),
            Term::Apply { of, arguments } => self.apply(file, of, arguments, want),
            Term::Element(of) | Term::Index(of) => {
                let collection = self.evaluate(file, of, inner);
                self.element(file, collection, matches!(term, Term::Index(_)))
            }
            Term::Item { of, index } => {
                let tuple = self.evaluate(file, of, inner);
                self.item(file, tuple, index as usize)
            }
            Term::Parameter { of, index } => {
                let function = self.evaluate(file, of, Want::Call);
                self.parameter(file, function, index as usize)
            }
            Term::Or(first, second) => {
                let first = self.evaluate(file, first, want);
                if self.is_telling(first) {
                    return first;
                }
                let second = self.evaluate(file, second, want);
                let says_more = self.values.is_own(second) && !self.values.is_own(first);
                if first == UNKNOWN || says_more || self.is_telling(second) {
                    second
                } else {
                    first
                }
            }
            Term::Tuple(list) => {
                let items = self.evaluate_all(file, list, inner);
                self.values.tuple(&items)
            }
            Term::Union(list) => {
                let values =
                    self.evaluate_all(file, list, if want.is_type() { inner } else { want });
                self.values.union(&values)
            }
            Term::Intersection(list) => {
                let values = self.evaluate_all(file, list, inner);
                self.values.join(&values, Value::Intersection)
            }
            Term::This(def) => self.this(first + def),
            Term::Super(def) => {
                let this = self.this(first + def);
                match self.values.get(this) {
                    Value::Module(space) => self.parent_module(space),
                    _ => self.values.add(Value::Super(this)),
                }
            }
        }
    }

    /// Whether a value says more than that it comes from a library.
    pub fn is_telling(&self, value: ValueId) -> bool {
        !matches!(value, UNKNOWN | OPAQUE)
            && !matches!(self.values.get(value), Value::ForeignMember { .. } | Value::Derived(_))
    }

    pub fn definition(&mut self, id: DefId, want: Want) -> ValueId {
        if matches!(want, Want::Symbol | Want::TypeSymbol)
            && let Some(symbol) = self.as_symbol(id, want)
        {
            return symbol;
        }
        let def = self.project.def(id);
        match def.kind {
            DefinitionKind::Module => self.values.add(Value::Module(def.shared)),
            DefinitionKind::Type if want.is_type() || def.name == 0 => {
                self.values.add(Value::Instance { def: def.shared, bindings: EMPTY })
            }
            DefinitionKind::Type => self.values.add(Value::Type(def.shared)),
            DefinitionKind::Function if def.flags.has(Flags::GETTER) => {
                self.evaluate(def.file, def.value, Want::Value)
            }
            DefinitionKind::Function => {
                self.values.add(Value::Function { def: id, bindings: EMPTY, receiver: UNKNOWN })
            }
            DefinitionKind::TypeParameter => self.values.add(Value::Parameter(id)),
            DefinitionKind::Alias => {
                let value = self.evaluate(def.file, def.value, Want::Type);
                match (want, self.values.get(value)) {
                    (Want::Generic, _) if self.project.type_parameters.contains_key(&id) => {
                        self.values.add(Value::Held { def: id, value })
                    }
                    (Want::Call, Value::Instance { def, .. }) => self.values.add(Value::Type(def)),
                    _ => value,
                }
            }
            DefinitionKind::Variable => {
                let value = self.evaluate(def.file, def.value, want);
                if want == Want::Call { self.callable_variable(id, value) } else { value }
            }
            _ => self.evaluate(def.file, def.value, want),
        }
    }

    /// The receiver within a definition, in which each type parameter stands for itself.
    pub fn this(&mut self, id: DefId) -> ValueId {
        let def = self.project.def(id);
        match def.kind {
            DefinitionKind::Module => self.values.add(Value::Module(def.shared)),
            DefinitionKind::Extension => {
                let target = self.evaluate(def.file, def.value, Want::Type);
                match self.values.get(target) {
                    Value::Function { def, .. } => {
                        self.values.add(Value::Instance { def, bindings: EMPTY })
                    }
                    _ => target,
                }
            }
            _ => {
                let parameters = self.project.type_parameters.get(&id).cloned().unwrap_or_default();
                let own: Vec<_> =
                    parameters.iter().map(|&p| self.values.add(Value::Parameter(p))).collect();
                let bindings = self.bind(id, &own);
                self.values.add(Value::Instance { def: self.project.whole(id), bindings })
            }
        }
    }

    fn module(&mut self, file: FileId, name: Name, want: Want) -> ValueId {
        let text = self.project.text(name);
        let source = self.project.file(file);
        if source.language.imports != Imports::Namespace {
            return match self.modules.find(&self.project, file, text) {
                Target::Space(space) => self.values.add(Value::Module(space)),
                Target::Foreign => OPAQUE,
                Target::Missing => UNKNOWN,
            };
        }
        let mut value = self.values.add(Value::Module(source.root));
        let mut segments =
            text.split(['.', ':', '\\']).filter(|segment| !segment.is_empty()).peekable();
        while let Some(segment) = segments.next() {
            let want = if segments.peek().is_some() { Want::Type } else { want };
            let name = self.project.name(segment);
            value = self.member(file, value, name, want);
        }
        value
    }

    fn apply(&mut self, file: FileId, of: TermIndex, arguments: TermList, want: Want) -> ValueId {
        let generic = self.evaluate(file, of, if want.is_type() { Want::Generic } else { want });
        let is_literal = matches!(self.term(file, of), Term::Builtin(_));
        if want.is_type() || is_literal {
            let arguments = self.evaluate_all(
                file,
                arguments,
                if want.is_type() { Want::Type } else { Want::Value },
            );
            return self.instantiate(file, generic, &arguments);
        }
        match self.values.get(generic) {
            Value::Function { .. } | Value::Overloads(_) | Value::Type(_) => {
                let arguments = self.evaluate_all(file, arguments, Want::Type);
                self.instantiate(file, generic, &arguments)
            }
            Value::ForeignMember { .. }
            | Value::Foreign { arguments: EMPTY, .. }
            | Value::Derived(_)
                if want == Want::Call =>
            {
                generic
            }
            _ => self.element(file, generic, true),
        }
    }
}
