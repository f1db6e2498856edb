//! Variables, fields and properties as symbols: which definition is the real one, and which may be
//! meant where the receiver is not known.

use dowse_types::{DefinitionKind, Flags, LinkKind, Term, TermIndex};
use rustc_hash::FxHashMap;

use super::{
    Resolver,
    evaluate::Want,
    project::{Def, DefId, FileId, Name, Project, Space},
    values::{EMPTY, UNKNOWN, Value, ValueId},
};

/// Names such as `id` are everywhere, so a possible use lists few candidates.
const MOST_CANDIDATES: usize = 8;
/// How many members of one name are weighed as candidates.
const MOST_NAMESAKES: usize = 32;
/// A longer chain of variables that stand for each other is taken for a cycle.
const MOST_STEPS: usize = 4;

/// Every member of a type, by its language's root, its name and whether it is a method. The
/// likeliest come first.
pub(super) struct Members(FxHashMap<(Space, Name, bool), Vec<DefId>>);

impl Members {
    pub fn new(project: &Project<'_>) -> Self {
        let mut all: FxHashMap<_, Vec<DefId>> = FxHashMap::default();
        for (def, id) in project.defs.iter().zip(0..) {
            let is_method = def.kind == DefinitionKind::Function && !is_value(*def);
            let is_member = project.def(def.parent).kind != DefinitionKind::Module
                || (project.is_type_module(def.parent) && !is_method);
            let is_hidden = def.flags.has(Flags::LOCAL) || def.flags.has(Flags::CONSTRUCTOR);
            if (is_method || is_value(*def)) && is_member && !is_hidden && def.name != 0 {
                let list =
                    all.entry((project.file(def.file).root, def.name, is_method)).or_default();
                let is_repeated = def.flags.has(Flags::ASSIGNED)
                    && list.last().is_some_and(|&last| project.def(last).parent == def.parent);
                list.extend((!is_repeated).then_some(id));
            }
        }
        for list in all.values_mut() {
            list.sort_by_key(|&id| {
                let def = project.def(id);
                (project.file(def.file).is_test, project.def(def.parent).name == 0)
            });
        }
        Self(all)
    }
}

fn is_value(def: Def) -> bool {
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
    /// field that it sets again.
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
        }
        real
    }

    /// A function counts if it only gives the field of its own name, as Ruby's `attr_reader` does.
    fn is_field_like(&self, id: DefId) -> bool {
        let def = self.project.def(id);
        is_value(def)
            || matches!(self.term(def.file, def.value), Term::Member { of, name }
                if self.name_in(def.file, name) == def.name
                    && matches!(self.term(def.file, of), Term::This(_)))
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

    /// Adds the members that a name may stand for, though nothing shows that it does. Says whether
    /// there are more.
    pub fn guess_fields(
        &mut self,
        file: FileId,
        term: TermIndex,
        want: Want,
        found: &mut Vec<DefId>,
    ) -> bool {
        let source = self.project.file(file);
        let (root, is_test, language) = (source.root, source.is_test, source.language);
        let (of, name) = match self.term(file, term) {
            _ if want.is_type() => return false,
            Term::Or(_, last) => return self.guess_fields(file, last, want, found),
            Term::Member { of, name } => (Some(of), self.name_in(file, name)),
            Term::Name { name, .. } if language.hidden_receivers => {
                (None, self.name_in(file, name))
            }
            _ => return false,
        };
        let has = |is_method| self.members.0.contains_key(&(root, name, is_method));
        let is_method = want == Want::Call || !has(false);
        if !has(is_method) || (is_method && of.is_none()) {
            return false;
        }
        let receiver = of.map_or(UNKNOWN, |of| self.evaluate(file, of, Want::Value));
        let supertype = match self.values.get(receiver) {
            Value::Unknown | Value::Parameter(_) | Value::Union(_) | Value::Intersection(_) => None,
            Value::Instance { def, .. } => (self.project.def(def).name != 0).then_some(receiver),
            Value::Derived(_) => {
                for one in self.contents(receiver) {
                    let member = self.member(file, one, name, want);
                    self.symbols_of(member, found);
                }
                if !found.is_empty() || (is_method && want != Want::Call) {
                    return false;
                }
                None
            }
            // A library's named type, or what is imported from it, has only its own fields.
            Value::Foreign { name: 1.., arguments: EMPTY } => return false,
            Value::Foreign { .. } | Value::ForeignMember { .. }
                if (!is_method || want == Want::Call)
                    && !of.is_some_and(|of| self.is_from_library(file, of)) =>
            {
                None
            }
            _ => return false,
        };
        let all = &self.members.0[&(root, name, is_method)];
        let is_cut = all.len() > MOST_NAMESAKES;
        for id in all.iter().take(MOST_NAMESAKES).copied().collect::<Vec<_>>() {
            if (is_test || !self.project.file(self.project.def(id).file).is_test)
                && supertype.is_none_or(|supertype| self.is_method_of_subtype(id, supertype))
            {
                if found.len() == MOST_CANDIDATES {
                    return true;
                }
                found.push(id);
            }
        }
        is_cut && !found.is_empty()
    }

    /// Whether a term is the name of a library's module, class or global.
    fn is_from_library(&mut self, file: FileId, term: TermIndex) -> bool {
        matches!(self.term(file, term), Term::Name { .. } | Term::Module(_) | Term::Path { .. })
            && {
                let named = self.evaluate(file, term, Want::Symbol);
                !matches!(self.values.get(named), Value::Held { .. })
            }
    }
}
