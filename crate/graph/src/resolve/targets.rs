//! Decides where one call goes, and how sure that is.

use dowse_types::{Flags, LinkKind, Site, Term, TermIndex};

pub(super) use super::candidates::Namesakes;
use super::{
    Resolver,
    evaluate::Want,
    extensions::MOST_EXTENDERS,
    invoke::Arguments,
    lookup::MOST_OVERLOADS,
    project::{DefId, FileId},
    sites::Resolution,
    values::{Value, ValueId},
};
use crate::Confidence;

/// A possible call lists no more candidates than this.
const MOST_CANDIDATES: usize = 32;

#[derive(Default)]
pub(super) struct Found {
    pub targets: Vec<DefId>,
    /// The callee may also be a library's.
    may_be_foreign: bool,
    pub is_guessed: bool,
    /// There may be more targets.
    pub is_cut: bool,
}

impl Resolver<'_> {
    /// The definitions with a body for which these stand, in order and each once, and whether
    /// some were left out.
    pub fn bodies(&mut self, declared: Vec<DefId>) -> (Vec<DefId>, bool) {
        let mut found = Found { targets: declared, ..Found::default() };
        self.settle(&mut found);
        (found.targets, found.is_cut)
    }

    fn settle(&mut self, found: &mut Found) {
        let declared = found.targets.iter().take(MOST_CANDIDATES);
        let mut bodies: Vec<DefId> = declared.flat_map(|&id| self.implementations(id)).collect();
        bodies.sort_unstable();
        bodies.dedup();
        found.is_cut |= found.targets.len().max(bodies.len()) > MOST_CANDIDATES;
        bodies.truncate(MOST_CANDIDATES);
        found.targets = bodies;
    }

    pub fn resolve_call(
        &mut self,
        file: FileId,
        site: &Site,
        namesakes: &Namesakes,
    ) -> Option<Resolution> {
        let Term::Call { callee, arguments } = self.term(file, site.term) else { return None };
        let value = self.evaluate(file, callee, Want::Call);
        let value = self.implemented(value, (file, arguments)).unwrap_or(value);
        let mut found = Found::default();
        self.collect(value, (file, arguments), &mut found);
        let name = self.name_in(file, site.name);
        let callee = self.bare(file, callee);
        // Valid code calls only what its receiver has, unless libraries' types have it too.
        found.is_guessed |= found.may_be_foreign && self.library.gives(name).is_some();
        // `Vec::from(x)` has the library's implementations beside the project's.
        if let (Term::Path { .. }, &[only]) = (callee, found.targets.as_slice())
            && self.is_added_to_library(only)
            && self.project.def(self.project.def(only).parent).terms.count > 0
        {
            found.is_guessed |= !self.is_meant_for(only, (file, arguments));
        }
        // Scala's `Grid(1)` goes to the `apply` of a companion, which is one type with its class.
        if let Value::Type(def) = self.values.get(value)
            && self.project.def(def).flags.has(Flags::PARTIAL)
            && !matches!(callee, Term::Constructor(_))
            && let Some(apply) = self.stand_in(file, value)
        {
            self.collect(apply, (file, arguments), &mut found);
        }
        if found.targets.is_empty()
            && let Some(work) = self.queued(file, callee, name)
        {
            self.collect(work, (file, arguments), &mut found);
            found.is_guessed = true;
        }
        if found.targets.is_empty() {
            self.guess((callee, value), name, (file, arguments), namesakes, &mut found);
        }
        let extenders = self.project.extenders.get(&(self.project.file(file).root, name));
        found.is_cut |= extenders.is_some_and(|all| all.len() > MOST_EXTENDERS);
        self.settle(&mut found);
        let confidence = match found.targets.len() {
            _ if found.is_cut => Confidence::Possible,
            0 => Confidence::External,
            1 if !found.is_guessed => Confidence::Resolved,
            _ => Confidence::Possible,
        };
        let is_super = matches!(callee, Term::Member { of, .. } | Term::Path { of, .. }
            if matches!(self.term(file, of), Term::Super(_)));
        Some(Resolution {
            call: Some(confidence),
            is_super,
            is_cut: found.is_cut,
            ..Resolution::new(LinkKind::Call, confidence, found.targets)
        })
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
            Value::Overloads(list) => {
                found.is_cut |= this.values.list(list).len() >= MOST_OVERLOADS;
                for one in this.best_overloads(callee, arguments) {
                    this.collect(one, arguments, found);
                }
            }
            Value::Union(list) => {
                for &one in this.values.list(list).iter() {
                    this.collect(one, arguments, found);
                }
            }
            Value::Derived(sources) => {
                let mut callees = this.wrapped(sources);
                // A container may hand out an object that can be called.
                for &one in this.values.list(sources).iter() {
                    if matches!(this.values.get(one), Value::Instance { .. }) {
                        callees.extend(this.stand_in(arguments.0, one));
                    }
                }
                for one in callees {
                    found.is_guessed = true;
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
}
