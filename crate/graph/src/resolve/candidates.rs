//! Finds by name alone what a call may reach, where nothing shows that it does.

use dowse_languages::Imports;
use dowse_types::{DefinitionKind, Flags, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Resolver,
    evaluate::Want,
    invoke::Arguments,
    library::is_reopened,
    project::{Def, DefId, FileId, Name, Project, Space},
    targets::Found,
    values::{EMPTY, UNKNOWN, Value, ValueId},
};

/// How many functions of one name are weighed as candidates.
const MOST_NAMESAKES: usize = 256;
/// How deep within a store's description its functions stand.
const DEEPEST_ACTION: usize = 3;

pub(super) struct Namesakes {
    /// Every function that other files could call, by its language's root and its name.
    all: FxHashMap<(Space, Name), Vec<DefId>>,
    /// The names that a file lists in an object. `{ find, save }` makes methods of two functions.
    listed: FxHashSet<(FileId, Name)>,
}

impl Namesakes {
    pub fn new(project: &Project<'_>) -> Self {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut listed = FxHashSet::default();
        for (def, id) in project.defs.iter().zip(0..) {
            listed.extend(is_listed_in_object(project, def).then_some((def.file, def.name)));
            let is_hidden = [Flags::LOCAL, Flags::CONSTRUCTOR, Flags::MACRO, Flags::GETTER]
                .iter()
                .any(|&flag| def.flags.has(flag));
            if def.kind == DefinitionKind::Function && def.name != 0 && !is_hidden {
                all.entry((project.file(def.file).root, def.name)).or_default().push(id);
            }
        }
        Self { all, listed }
    }
}

fn is_listed_in_object(project: &Project<'_>, def: &Def) -> bool {
    def.kind == DefinitionKind::Variable && !def.flags.has(Flags::LOCAL) && {
        let object = project.def(def.parent);
        let value = project.file(def.file).terms.get(def.value);
        (object.kind, object.name) == (DefinitionKind::Type, 0)
            && match value {
                Term::Name { name, .. } => project.name_in(def.file, name) == def.name,
                _ => false,
            }
    }
}

/// Which of a callee's namesakes a call may reach.
#[derive(Default)]
struct Reach {
    /// Those that belong to no type.
    functions: bool,
    methods: bool,
    /// The methods that the project adds to libraries' types.
    additions: bool,
    /// Those of them whose trait the calling file has in scope.
    additions_in_scope: bool,
    /// The methods of this type's subtypes.
    supertype: Option<ValueId>,
    /// What is written within these objects.
    objects: Vec<DefId>,
}

impl Reach {
    fn is_empty(&self) -> bool {
        !(self.functions || self.methods || self.additions || self.additions_in_scope)
            && self.supertype.is_none()
            && self.objects.is_empty()
    }
}

impl Resolver<'_> {
    /// Finds the candidates of a call whose callee, given as a term and its value, names nothing.
    pub fn guess(
        &mut self,
        callee: (Term, ValueId),
        name: Name,
        (file, arguments): Arguments,
        namesakes: &Namesakes,
        found: &mut Found,
    ) {
        let source = self.project.file(file);
        let (is_test, overloads) = (source.is_test, source.language.overloads);
        let Some(all) = namesakes.all.get(&(source.root, name)) else { return };
        let reach = self.reach(file, callee, name);
        if reach.is_empty() {
            return;
        }
        found.is_guessed = true;
        found.is_cut |= all.len() > MOST_NAMESAKES;
        for &id in all.iter().take(MOST_NAMESAKES) {
            let def = self.project.def(id);
            let count = arguments.count + u32::from(def.flags.has(Flags::EXTENDS));
            if (is_test || !self.project.file(def.file).is_test)
                && (!overloads || self.accepts(id, count))
                && (self.is_reached(id, &reach)
                    || reach.methods && namesakes.listed.contains(&(def.file, name))
                    || reach.additions_in_scope && self.is_addition_in_scope(file, id))
            {
                found.targets.push(id);
            }
        }
        // A trait is imported for its methods, so a rare name that only one of them has is that one.
        let is_written = |id: &DefId| !self.project.def(*id).flags.has(Flags::ABSTRACT);
        let written: Vec<_> = found.targets.iter().copied().filter(is_written).collect();
        if let [only] = written[..]
            && !self.library.is_common(name)
            && self.is_addition_in_scope(file, only)
        {
            (found.targets, found.is_guessed) = (written, false);
        }
    }

    fn reach(&mut self, file: FileId, (callee, value): (Term, ValueId), name: Name) -> Reach {
        let language = self.project.file(file).language;
        match (callee, self.values.get(value)) {
            (Term::Member { of, .. } | Term::Path { of, .. }, _) => {
                let is_path = matches!(callee, Term::Path { .. });
                let receiver =
                    self.evaluate(file, of, if is_path { Want::Type } else { Want::Value });
                let is_name = matches!(self.term(file, of), Term::Name { .. });
                let may_be_module = is_path || (language.types_are_values && is_name);
                let reach = self.reach_through(file, receiver, name);
                Reach { functions: receiver == UNKNOWN && may_be_module, ..reach }
            }
            // A member that was taken out of its object, as in `const { reset } = slice.actions`.
            (_, Value::ForeignMember { receiver, .. })
                if matches!(self.values.get(receiver), Value::Derived(_)) =>
            {
                self.reach_through(file, receiver, name)
            }
            // An import that leads nowhere.
            (Term::Name { .. }, Value::Unknown) => Reach { functions: true, ..Reach::default() },
            (Term::Name { .. }, _) => {
                Reach { methods: language.hidden_receivers, ..Reach::default() }
            }
            _ => Reach::default(),
        }
    }

    fn reach_through(&mut self, file: FileId, receiver: ValueId, name: Name) -> Reach {
        let is_dynamic = self.project.file(file).language.dynamic;
        let is_rare = !self.library.is_common(name);
        let mut reach = Reach { additions: is_rare, ..Reach::default() };
        reach.additions_in_scope = self.project.file(file).language.imports == Imports::Rust
            && match self.values.get(receiver) {
                Value::Foreign { name, .. } => name == 0 || name == self.library.list,
                other => matches!(other, Value::ForeignMember { .. } | Value::Derived(_)),
            };
        match self.values.get(receiver) {
            Value::Unknown => reach.methods = true,
            Value::Union(list) => {
                for &one in self.values.list(list).iter() {
                    reach.methods |= self.reach_through(file, one, name).methods;
                }
            }
            Value::Derived(sources) => {
                reach.methods = is_rare;
                let mut sources = self.values.list(sources).to_vec();
                sources.extend(self.contents(receiver));
                let objects = sources.into_iter().filter_map(|one| match self.values.get(one) {
                    Value::Instance { def, .. } => Some(def),
                    _ => None,
                });
                reach.objects = objects.filter(|&def| self.project.def(def).name == 0).collect();
            }
            Value::Instance { def, .. } if self.project.def(def).name != 0 => {
                reach.supertype = Some(receiver);
                // It has the method from somewhere, and no library can have given it.
                reach.methods = is_dynamic && is_rare && !self.extends_library(receiver);
            }
            Value::Instance { .. } | Value::Parameter(_) => {
                reach.methods = !self.extends_library(receiver);
            }
            // A facade hands its calls on to an object that a library finds.
            Value::Type(_) => reach.methods = is_dynamic && is_rare,
            // A field of a library's, or a variable that it sets, holds what it likes.
            Value::Foreign { name: held, .. } | Value::ForeignMember { name: held, .. }
                if is_rare && held != 0 && !self.library.is_plain(held) =>
            {
                let is_type = self.project.text(held).starts_with(char::is_uppercase)
                    || self.library.kind(held).is_some();
                reach.methods = is_dynamic && !is_type;
                reach.supertype = is_type.then_some(receiver);
            }
            Value::Module(_) => reach.additions = false,
            _ => {}
        }
        reach
    }

    fn is_reached(&mut self, id: DefId, reach: &Reach) -> bool {
        let def = self.project.def(id);
        let parent = self.project.def(def.parent);
        if parent.kind == DefinitionKind::Module {
            return reach.functions;
        }
        let around =
            std::iter::successors(Some(def.parent), |&at| Some(self.project.def(at).parent));
        let is_in_object = around.take(DEEPEST_ACTION).any(|at| reach.objects.contains(&at));
        let is_trait_method = parent.flags.has(Flags::ABSTRACT)
            && self.project.language_of(id).imports == Imports::Rust;
        let is_in_reopened = parent.flags.has(Flags::PARTIAL)
            && self.project.language_of(id).dynamic
            && is_reopened(self.project.text(parent.name));
        let is_addition = def.flags.has(Flags::EXTENDS)
            || is_trait_method
            || is_in_reopened
            || self.is_added_to_library(id);
        reach.methods
            || (reach.additions && is_addition)
            || is_in_object
            || reach.supertype.is_some_and(|supertype| self.is_method_of_subtype(id, supertype))
    }

    pub fn is_method_of_subtype(&mut self, method: DefId, supertype: ValueId) -> bool {
        let Some(owner) = self.project.owner(method) else { return false };
        let instance = self.definition(owner, Want::Type);
        let erased = |value| match value {
            Value::Instance { def, .. } => Value::Instance { def, bindings: EMPTY },
            Value::Foreign { name, .. } => Value::Foreign { name, arguments: EMPTY },
            other => other,
        };
        let wanted = erased(self.values.get(supertype));
        self.ancestors(instance).iter().any(|&ancestor| erased(self.values.get(ancestor)) == wanted)
    }
}
