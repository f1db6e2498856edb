//! Decides where one call goes, and how sure that is.

use dowse_languages::Sharing;
use dowse_types::{DefinitionKind, Flags, LinkKind, Site, Term, TermIndex};
use rustc_hash::FxHashMap;

use super::{
    Resolver,
    evaluate::Want,
    invoke::Arguments,
    project::{DefId, FileId, Name, Project, Space},
    sites::Resolution,
    values::{UNKNOWN, Value, ValueId},
};
use crate::Confidence;

/// A possible call lists no more candidates than this.
const MOST_CANDIDATES: usize = 32;
/// How many functions of one name are weighed as candidates.
const MOST_NAMESAKES: usize = 256;

/// Every function that other files could call, by its language's root and its name.
pub(super) struct Namesakes(FxHashMap<(Space, Name), Vec<DefId>>);

impl Namesakes {
    pub fn new(project: &Project<'_>) -> Self {
        let mut all: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (def, id) in project.defs.iter().zip(0..) {
            let is_hidden = [Flags::LOCAL, Flags::CONSTRUCTOR, Flags::MACRO, Flags::GETTER]
                .iter()
                .any(|&flag| def.flags.has(flag));
            if def.kind == DefinitionKind::Function && def.name != 0 && !is_hidden {
                let list = all.entry((project.file(def.file).root, def.name)).or_default();
                list.extend((list.len() < MOST_NAMESAKES).then_some(id));
            }
        }
        Self(all)
    }
}

#[derive(Default)]
struct Found {
    targets: Vec<DefId>,
    /// The callee may also be a library's.
    may_be_foreign: bool,
}

impl Resolver<'_> {
    /// The definitions with a body for which these stand, in order and each once.
    pub fn bodies(&mut self, declared: Vec<DefId>) -> Vec<DefId> {
        let declared = declared.into_iter().take(MOST_CANDIDATES);
        let mut bodies: Vec<DefId> = declared.flat_map(|id| self.implementations(id)).collect();
        bodies.sort_unstable();
        bodies.dedup();
        bodies.truncate(MOST_CANDIDATES);
        bodies
    }

    pub fn resolve_call(
        &mut self,
        file: FileId,
        site: &Site,
        namesakes: &Namesakes,
    ) -> Option<Resolution> {
        let Term::Call { callee, arguments } = self.term(file, site.term) else { return None };
        let mut resolution = Resolution::new(LinkKind::Call, Confidence::External, Vec::new());
        let value = self.evaluate(file, callee, Want::Call);
        let mut found = Found::default();
        self.collect(value, (file, arguments), &mut found);
        let name = self.name_in(file, site.name);
        let callee = self.bare(file, callee);
        if let Term::Member { of, .. } | Term::Path { of, .. } = callee {
            resolution.is_super = matches!(self.term(file, of), Term::Super(_));
        }
        // Valid code calls only what its receiver has, unless libraries' types have it too.
        let is_shared_name = found.may_be_foreign && self.library.gives(name).is_some();
        let mut is_sure = !is_shared_name;
        if found.targets.is_empty() {
            let all = namesakes.0.get(&(self.project.file(file).root, name));
            let all = all.map_or(&[][..], Vec::as_slice);
            found.targets = self.candidates(file, callee, value, all);
            let is_test = self.project.file(file).is_test;
            found
                .targets
                .retain(|&id| is_test || !self.project.file(self.project.def(id).file).is_test);
            if self.project.file(file).language.overloads {
                let count = |id| {
                    arguments.count + u32::from(self.project.def(id).flags.has(Flags::EXTENDS))
                };
                found.targets.retain(|&id| self.accepts(id, count(id)));
            }
            is_sure = false;
        }
        resolution.targets = self.bodies(found.targets);
        resolution.confidence = match resolution.targets.len() {
            0 => Confidence::External,
            1 if is_sure => Confidence::Resolved,
            _ => Confidence::Possible,
        };
        resolution.call = Some(resolution.confidence);
        Some(resolution)
    }

    /// A callee without its type arguments and alternatives.
    fn bare(&self, file: FileId, callee: TermIndex) -> Term {
        match self.term(file, callee) {
            Term::Apply { of: inner, .. } | Term::Or(inner, _) => self.term(file, inner),
            term => term,
        }
    }

    fn collect(&mut self, callee: ValueId, arguments: Arguments, found: &mut Found) {
        self.descend(|this| match this.values.get(callee) {
            Value::Function { def, .. } | Value::Type(def) | Value::Held { def, .. } => {
                found.targets.extend((this.project.def(def).name != 0).then_some(def));
            }
            Value::Overloads(_) => {
                for one in this.best_overloads(callee, arguments) {
                    this.collect(one, arguments, found);
                }
            }
            Value::Union(list) => {
                for &one in this.values.list(list).iter() {
                    this.collect(one, arguments, found);
                }
            }
            Value::Foreign { .. } | Value::ForeignMember { .. } => found.may_be_foreign = true,
            _ => {
                if let Some(stand_in) = this.stand_in(arguments.0, callee) {
                    this.collect(stand_in, arguments, found);
                }
            }
        });
    }

    /// Those of the callee's namesakes that a call may reach, though nothing shows that it does.
    fn candidates(
        &mut self,
        file: FileId,
        callee: Term,
        value: ValueId,
        namesakes: &[DefId],
    ) -> Vec<DefId> {
        let mut found = namesakes.to_vec();
        let language = self.project.file(file).language;
        let is_free = |project: &Project<'_>, id| {
            project.def(project.def(id).parent).kind == DefinitionKind::Module
        };
        match callee {
            _ if found.is_empty() => {}
            Term::Member { of, .. } | Term::Path { of, .. } => {
                let is_path = matches!(callee, Term::Path { .. });
                let receiver =
                    self.evaluate(file, of, if is_path { Want::Type } else { Want::Value });
                let may_be_module = is_path
                    || (language.types_are_values
                        && matches!(self.term(file, of), Term::Name { .. }));
                match self.values.get(receiver) {
                    Value::Unknown => {
                        found.retain(|&id| may_be_module || !is_free(&self.project, id))
                    }
                    Value::Instance { def, .. } if self.project.def(def).name != 0 => {
                        found.retain(|&id| self.is_method_of_subtype(id, def));
                    }
                    Value::Instance { .. } | Value::Parameter(_)
                        if !self.extends_library(receiver) =>
                    {
                        found.retain(|&id| !is_free(&self.project, id));
                    }
                    _ => found.retain(|&id| self.project.def(id).flags.has(Flags::EXTENDS)),
                }
            }
            // An import that leads nowhere.
            Term::Name { .. } if value == UNKNOWN => found.retain(|&id| is_free(&self.project, id)),
            Term::Name { .. } if language.hidden_receivers => {
                found.retain(|&id| !is_free(&self.project, id))
            }
            // A script's functions are global, though a module's are not.
            Term::Name { .. } if language.sharing == Sharing::File && language.types_are_values => {
                found.retain(|&id| {
                    is_free(&self.project, id) && self.scripts[self.project.def(id).file as usize]
                });
                found.retain(|_| self.scripts[file as usize]);
            }
            _ => found.clear(),
        }
        found
    }

    fn is_method_of_subtype(&mut self, method: DefId, supertype: DefId) -> bool {
        let Some(owner) = self.project.owner(method) else { return false };
        let instance = self.definition(owner, Want::Type);
        let is_it = |value| matches!(value, Value::Instance { def, .. } if def == supertype);
        self.ancestors(instance).iter().any(|&ancestor| is_it(self.values.get(ancestor)))
    }
}
