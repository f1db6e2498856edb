//! Decides what a name that is not called stands for.

use dowse_languages::Sharing;
use dowse_types::{DefinitionKind, Flags, LinkKind, Site, Term, TermIndex};

use super::{
    Resolver,
    evaluate::Want,
    fields::is_value,
    project::{DefId, FileId},
    sites::Resolution,
    values::{Value, ValueId},
};
use crate::Confidence;

impl Resolver<'_> {
    pub fn resolve_use(&mut self, file: FileId, site: &Site) -> Option<Resolution> {
        let (term, want, may_run) = match (self.term(file, site.term), site.kind) {
            (Term::Call { callee, .. }, _) => (callee, Want::Call, true),
            (Term::Instance(member), _) => self.receiver_of(file, member)?,
            (Term::Value(named), _) => (named, Want::Symbol, false),
            (_, LinkKind::Type | LinkKind::Inherit) => (site.term, Want::TypeSymbol, false),
            (_, kind) => (site.term, Want::Symbol, kind != LinkKind::Import),
        };
        let value = self.evaluate(file, term, want);
        let mut found = Vec::new();
        self.symbols_of(value, &mut found);
        // Kotlin's `Item::price` names a function, or else a property.
        if found.is_empty() && want == Want::Call {
            let value = self.evaluate(file, term, Want::Symbol);
            self.symbols_of(value, &mut found);
        }
        if found.is_empty() && site.kind == LinkKind::Import {
            found.extend(self.imported_module(file, term, value));
            self.imported_extensions(file, term, &mut found);
        }
        let is_sure = !found.is_empty();
        let is_cut = !is_sure && self.guess_use(file, term, want, &mut found);
        let targets: Vec<_> = found.into_iter().map(|id| self.accessed(id, site.kind)).collect();
        let call =
            targets.iter().filter(|_| may_run).filter_map(|&id| self.runs(id, site.kind)).min();
        let (targets, has_more) = self.bodies(targets);
        let is_cut = is_cut || has_more;
        let confidence = match targets.len() {
            0 if !is_cut => return None,
            1 if is_sure && !is_cut => Confidence::Resolved,
            _ => Confidence::Possible,
        };
        // A field that is only set may be another name for a property.
        let accessor = targets.iter().find(|&&id| self.project.def(id).flags.has(Flags::GETTER));
        let call = accessor.filter(|_| may_run).map(|_| confidence).or(call);
        let kind = targets.first().map_or(site.kind, |&first| self.kind_of_use(site.kind, first));
        let call = call.map(|call| call.max(confidence));
        let is_super = matches!(self.term(file, term), Term::Member { of, .. }
            if matches!(self.term(file, of), Term::Super(_)));
        Some(Resolution { call, is_super, is_cut, ..Resolution::new(kind, confidence, targets) })
    }

    /// The read of the variable or field that a call goes through, as in `command.Run(args)`.
    /// `called` are the call's own targets.
    pub fn resolve_callee(
        &mut self,
        file: FileId,
        site: &Site,
        called: &[DefId],
    ) -> Option<Resolution> {
        let Term::Call { callee, .. } = self.term(file, site.term) else { return None };
        let name = self.name_in(file, site.name);
        // A method may have a field's name.
        let is_method =
            |&id: &DefId| self.project.def(id).name == name && self.project.owner(id).is_some();
        if !self.members.has_variable(name) || called.iter().any(is_method) {
            return None;
        }
        let callee = match self.term(file, callee) {
            Term::Apply { of, .. } => of,
            _ => callee,
        };
        self.refuel();
        let (value, mut found) = (self.evaluate(file, callee, Want::Symbol), Vec::new());
        self.symbols_of(value, &mut found);
        let language = self.project.file(file).language;
        let is_guessed = found.is_empty()
            && called.is_empty()
            && language.types_are_values
            && !language.hidden_receivers
            && !self.library.is_common(name);
        let is_cut = is_guessed && self.guess_use(file, callee, Want::Symbol, &mut found);
        let mut targets: Vec<_> =
            found.into_iter().map(|id| self.accessed(id, LinkKind::Read)).collect();
        targets.retain(|id| {
            let def = self.project.def(*id);
            is_value(def) && def.name == name && !called.contains(id)
        });
        let (targets, has_more) = self.bodies(targets);
        let is_cut = is_cut || has_more;
        let confidence = match targets.len() {
            0 => return None,
            1 if !is_guessed && !is_cut => Confidence::Resolved,
            _ => Confidence::Possible,
        };
        Some(Resolution { is_cut, ..Resolution::new(LinkKind::Read, confidence, targets) })
    }

    /// In C#'s `Size.Large`, a property `Size Size` gives way to its type if the member is a constant.
    fn receiver_of(&mut self, file: FileId, member: TermIndex) -> Option<(TermIndex, Want, bool)> {
        let Term::Member { of, .. } = self.term(file, member) else { return None };
        let value = self.evaluate(file, member, Want::Symbol);
        let is_constant = matches!(self.values.get(value), Value::Held { def, .. } if {
            let def = self.project.def(def);
            matches!(self.term(def.file, def.value), Term::This(_))
        });
        Some((of, if is_constant { Want::TypeSymbol } else { Want::Symbol }, true))
    }

    /// The definitions with a name that a value is.
    pub fn symbols_of(&self, value: ValueId, found: &mut Vec<DefId>) {
        match self.values.get(value) {
            Value::Held { def, .. }
            | Value::Function { def, .. }
            | Value::Type(def)
            | Value::Instance { def, .. } => {
                found.extend((self.project.def(def).name != 0).then_some(def));
            }
            Value::Module(space) => {
                let module = self.project.declaration_of.get(&space).copied();
                found.extend(module.filter(|&module| self.project.is_type_module(module)));
            }
            Value::Overloads(list) | Value::Union(list) => {
                self.values.list(list).iter().for_each(|&one| self.symbols_of(one, found));
            }
            _ => {}
        }
    }

    /// The file that an import names as a whole.
    fn imported_module(&self, file: FileId, term: TermIndex, value: ValueId) -> Option<DefId> {
        let language = self.project.file(file).language;
        let imported = match (self.values.get(value), self.term(file, term)) {
            _ if language.sharing == Sharing::Folder => return None,
            (Value::Module(space), _) => *self.project.file_of.get(&space)?,
            (_, term) => self.included_file(file, term)?,
        };
        let is_code = self.project.file(imported).has_code();
        is_code.then(|| self.project.file(imported).first_definition)
    }

    /// How sure it is that this use of a function runs it.
    pub fn runs(&mut self, id: DefId, kind: LinkKind) -> Option<Confidence> {
        let def = self.project.def(id);
        match (def.kind, kind) {
            (DefinitionKind::Function, LinkKind::Read) => Some(Confidence::Possible),
            (DefinitionKind::Function, _) => {
                def.flags.has(Flags::SETTER).then_some(Confidence::Resolved)
            }
            (DefinitionKind::Variable, LinkKind::Read) => {
                self.wraps_function(id).then_some(Confidence::Possible)
            }
            _ => None,
        }
    }

    /// Whether a variable is made by a call that is given a function, as in `memo(() => ...)`.
    fn wraps_function(&mut self, id: DefId) -> bool {
        let def = self.project.def(id);
        let made = match self.term(def.file, def.value) {
            Term::Or(_, made) => made,
            _ => def.value,
        };
        let Term::Call { arguments, .. } = self.term(def.file, made) else { return false };
        let first = self.project.file(def.file).terms.list(arguments).first();
        first.into_iter().chain([&made]).any(|&term| {
            let value = self.evaluate(def.file, term, Want::Value);
            matches!(self.values.get(value), Value::Function { .. })
        })
    }

    /// The place of a name says how it is used, but for whether it is a type's.
    pub fn kind_of_use(&self, kind: LinkKind, target: DefId) -> LinkKind {
        let is_type = matches!(
            self.project.def(target).kind,
            DefinitionKind::Type | DefinitionKind::Alias | DefinitionKind::Module
        );
        if kind == LinkKind::Read && is_type { LinkKind::Type } else { kind }
    }
}
