//! Variables, fields and properties as symbols: which definition is the real one.

use dowse_types::{DefinitionKind, Flags, LinkKind, Term, TermIndex};
use rustc_hash::FxHashMap;

use super::{
    Resolver,
    evaluate::Want,
    project::{Def, DefId, FileId},
    values::{UNKNOWN, Value, ValueId},
};

/// A longer chain of variables that stand for each other is taken for a cycle.
const MOST_STEPS: usize = 4;

pub(super) fn is_value(def: Def) -> bool {
    def.kind == DefinitionKind::Variable || def.flags.has(Flags::GETTER)
}

impl Resolver<'_> {
    /// A variable, a property or an alias itself, where other wants are given its value.
    pub fn as_symbol(&mut self, id: DefId, want: Want) -> Option<ValueId> {
        let def = self.project.def(id);
        if !is_value(def) && def.kind != DefinitionKind::Alias {
            return None;
        }
        if self.is_forwarding(def) {
            let real = self.evaluate(def.file, def.value, want);
            let is_symbol = matches!(self.values.get(real), Value::Held { .. });
            if is_symbol || self.values.is_own(real) || self.is_required(def.file, def.value) {
                return Some(real);
            }
        }
        Some(self.values.add(Value::Held { def: id, value: UNKNOWN }))
    }

    /// Whether a variable only imports or exports something that is defined elsewhere.
    fn is_forwarding(&self, def: Def) -> bool {
        let is_export = def.flags.has(Flags::EXPORT);
        let parent = self.project.def(def.parent);
        // `module.exports = { send }`
        let is_in_literal = parent.kind == DefinitionKind::Type && parent.name == 0;
        let first = self.project.file(def.file).first_definition;
        let name = match self.term(def.file, def.value) {
            _ if def.kind != DefinitionKind::Variable => return false,
            Term::Name { name, .. } => self.name_in(def.file, name),
            Term::Definition(at) => self.project.def(first + at).name,
            _ => return self.is_required(def.file, def.value),
        };
        name != 0 && (is_export || (is_in_literal && name == def.name))
    }

    /// Whether a term is a module or one of its members, as `require("./mail").send` is.
    fn is_required(&self, file: FileId, term: TermIndex) -> bool {
        match self.term(file, term) {
            Term::Member { of, .. } => matches!(self.term(file, of), Term::Module(_)),
            term => matches!(term, Term::Module(_)),
        }
    }

    /// The definition for which a variable stands: the one that it exports or declares, or the
    /// member that it sets again.
    pub fn real_variable(&mut self, mut id: DefId) -> DefId {
        let start = id;
        for _ in 0..MOST_STEPS {
            let is_variable = self.project.def(id).kind == DefinitionKind::Variable;
            let next = if is_variable { self.variable_behind(id) } else { id };
            if std::mem::replace(&mut id, next) == next {
                return id;
            }
        }
        start
    }

    fn variable_behind(&mut self, id: DefId) -> DefId {
        let def = self.project.def(id);
        let parent = self.project.def(def.parent);
        if self.is_forwarding(def) {
            let (real, mut found) = (self.definition(id, Want::Symbol), Vec::new());
            self.symbols_of(real, &mut found);
            return found.first().map_or(id, |&real| self.implementations(real)[0]);
        }
        if def.flags.has(Flags::ABSTRACT) {
            let all = self.project.members(parent.shared, def.name).iter().copied();
            let mut defined = all.filter(|&other| {
                let other = self.project.def(other);
                other.kind == DefinitionKind::Variable && !other.flags.has(Flags::ABSTRACT)
            });
            return defined.next().unwrap_or(id);
        }
        if !def.flags.has(Flags::ASSIGNED) {
            return id;
        }
        let mut spaces = vec![parent.own];
        if parent.kind != DefinitionKind::Module {
            let this = self.this(def.parent);
            let ancestors = self.ancestors(this);
            spaces = ancestors.iter().filter_map(|&one| self.space_of(def.file, one)).collect();
        }
        // The nearest declaration, or else the assignment in the farthest supertype.
        let mut real = id;
        for space in spaces {
            let all = self.project.members(space, def.name).iter().copied();
            let mut values = all.filter(|&other| self.is_field_like(other));
            let is_declared = |&other: &DefId| !self.project.def(other).flags.has(Flags::ASSIGNED);
            if let Some(declared) = values.clone().find(is_declared) {
                return declared;
            }
            real = values.next().unwrap_or(real);
            let mut all = self.project.members(space, def.name).iter().copied();
            if let Some(method) = all.find(|&other| self.is_function(other))
                && self.is_rebound(def)
            {
                return method;
            }
        }
        real
    }

    /// A function counts if it only gives the field of its own name, as Ruby's `attr_reader` does.
    fn is_field_like(&self, id: DefId) -> bool {
        let def = self.project.def(id);
        is_value(def) || self.is_own_member(def, def.value)
    }

    /// Whether a field is made of its namesake, as in `this.tick = this.tick.bind(this)`.
    fn is_rebound(&self, def: Def) -> bool {
        let Term::Call { callee, arguments } = self.term(def.file, def.value) else { return false };
        let receiver = match self.term(def.file, callee) {
            Term::Member { of, .. } => of,
            _ => callee,
        };
        let first = self.project.file(def.file).terms.list(arguments).first();
        first.into_iter().chain([&receiver]).any(|&term| self.is_own_member(def, term))
    }

    /// Whether a term is `this.name`, for the name of this definition.
    fn is_own_member(&self, def: Def, term: TermIndex) -> bool {
        matches!(self.term(def.file, term), Term::Member { of, name }
            if self.name_in(def.file, name) == def.name
                && matches!(self.term(def.file, of), Term::This(_)))
    }

    /// The fields that may override others, by their type.
    pub fn overriding_fields(&self) -> FxHashMap<DefId, Vec<DefId>> {
        let mut fields: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (def, id) in self.project.defs.iter().zip(0..) {
            // The field of an embedded struct stays apart from its namesake.
            if def.kind == DefinitionKind::Variable
                && !def.flags.has(Flags::ASSIGNED)
                && !self.project.language_of(id).structural
                && let Some(owner) = self.project.owner(id)
                && self.project.def(owner).name != 0
            {
                fields.entry(owner).or_default().push(id);
            }
        }
        fields
    }

    /// What a use of this definition reaches. Of a property, a write reaches the setter.
    pub fn accessed(&mut self, mut id: DefId, kind: LinkKind) -> DefId {
        if self.project.def(id).kind == DefinitionKind::Variable {
            id = self.real_variable(id);
        }
        let def = self.project.def(id);
        if !def.flags.has(Flags::GETTER) {
            return id;
        }
        let accessors = self.project.members(self.project.def(def.parent).shared, def.name);
        let fits = |other: &DefId| {
            let flags = self.project.def(*other).flags;
            flags.has(Flags::GETTER) && flags.has(Flags::SETTER) == (kind == LinkKind::Write)
        };
        std::iter::once(id).chain(accessors.iter().copied()).find(fits).unwrap_or(id)
    }
}
