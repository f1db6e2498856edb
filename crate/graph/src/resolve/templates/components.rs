//! Finds the component that a tag stands for.

use dowse_types::{DefinitionKind, Flags, Mention, Sought, Term, TermIndex};

use super::{Wanted, files::stem};
use crate::resolve::{
    Resolver,
    evaluate::Want,
    project::{DefId, File, FileId, Name, Project, Space},
    values::Value,
};

/// What a name in a script leads to.
#[derive(Default)]
enum Bound {
    #[default]
    Nothing,
    /// A library's component, or a value that is known only when the code runs.
    Other,
    Own(DefId),
}

impl Resolver<'_> {
    /// Also whether that is sure. It is not for a file that only has the tag's name.
    pub(super) fn component(&mut self, wanted: &Wanted, binding: TermIndex) -> (Vec<DefId>, bool) {
        match self.bound(wanted.file, binding) {
            Bound::Own(id) => return (vec![id], true),
            Bound::Other => return (Vec::new(), false),
            Bound::Nothing => {}
        }
        let is_itself = |this: &Self, (file, term)| this.term(file, term) == Term::Definition(0);
        for &name in &wanted.names {
            let all = self.registered(wanted, name, Sought::Component);
            let (named, registered): (Vec<_>, Vec<_>) = all.partition(|&it| is_itself(self, it));
            let is_sure = !registered.is_empty();
            let meant = if is_sure { registered } else { named };
            if !meant.is_empty() {
                let own = |(file, term)| match self.bound(file, term) {
                    Bound::Own(id) => Some(id),
                    _ => None,
                };
                return (meant.into_iter().filter_map(own).collect(), is_sure);
            }
        }
        (self.template(wanted).into_iter().map(|file| self.class_or_file(file)).collect(), true)
    }

    /// A component that is a class has that class's name as its file's.
    fn class_or_file(&self, file: DefId) -> DefId {
        let id = self.project.def(file).file;
        let name = self.project.known_name(stem(self.project.file(id).path));
        let is_its_class = |&id: &DefId| {
            let def = &self.project.defs[id as usize];
            def.kind == DefinitionKind::Type
                && !def.flags.has(Flags::LOCAL)
                && Some(def.name) == name
        };
        self.project.definitions_in(id).find(is_its_class).unwrap_or(file)
    }

    /// Follows imports as they are written, since a component's file need export nothing.
    fn bound(&mut self, file: FileId, term: TermIndex) -> Bound {
        let first = self.project.file(file).first_definition;
        self.descend(|this| match this.term(file, term) {
            Term::Name { name, .. } => {
                this.bound_in(this.project.def(first).own, this.name_in(file, name))
            }
            Term::Definition(at) => this.bound_to(first + at),
            Term::Module(_) => this.bound_member(file, term, None),
            Term::Member { of, name } => {
                this.bound_member(file, of, Some(this.name_in(file, name)))
            }
            // A wrapper around a component, or around the function that loads one.
            Term::Call { arguments, .. } => {
                let arguments = this.project.file(file).terms.list(arguments);
                arguments.first().map_or(Bound::Other, |&inner| this.bound(file, inner))
            }
            _ => Bound::Other,
        })
    }

    fn bound_member(&mut self, file: FileId, of: TermIndex, name: Option<Name>) -> Bound {
        let holder = self.evaluate(file, of, Want::Value);
        let Some(space) = self.space_of(file, holder) else { return Bound::Other };
        let name = name.filter(|&name| self.project.text(name) != "default");
        let source = self.project.file_of.get(&space).map(|&id| self.project.file(id));
        if let Some(source) =
            source.filter(|source| name.is_none() && is_component(&self.project, source))
        {
            return Bound::Own(source.first_definition);
        }
        let Some(name) = name.or(self.project.known_name("default")) else { return Bound::Other };
        if let found @ (Bound::Own(_) | Bound::Other) = self.bound_in(space, name) {
            return found;
        }
        // It may come through `export *`.
        let value = self.member(file, holder, name, Want::Value);
        let holder = match self.values.get(value) {
            Value::Module(space) => self.project.file_of.get(&space).copied(),
            Value::Instance { def, .. } => Some(self.project.def(def).file),
            _ => None,
        };
        match holder
            .map(|id| self.project.file(id))
            .filter(|source| is_component(&self.project, source))
        {
            Some(source) => Bound::Own(source.first_definition),
            None => self.callees(value).first().map_or(Bound::Other, |&id| Bound::Own(id)),
        }
    }

    fn bound_in(&mut self, space: Space, name: Name) -> Bound {
        let found = self.project.members(space, name).first().copied();
        found.map_or(Bound::Nothing, |id| match self.bound_to(id) {
            Bound::Nothing => Bound::Other,
            bound => bound,
        })
    }

    fn bound_to(&mut self, id: DefId) -> Bound {
        let def = self.project.def(id);
        let is_loader = matches!(self.term(def.file, def.value), Term::Module(_));
        match def.kind {
            DefinitionKind::Module | DefinitionKind::Type if def.name != 0 || def.parent == id => {
                Bound::Own(id)
            }
            DefinitionKind::Function if def.name != 0 && !is_loader => Bound::Own(id),
            _ => self.bound(def.file, def.value),
        }
    }
}

/// Whether the whole file is a component, as one of Vue's is.
fn is_component(project: &Project<'_>, file: &File<'_>) -> bool {
    let last = project.defs_of(file).iter().rev();
    let registrations = last.take_while(|def| def.kind == DefinitionKind::Registration);
    registrations.filter_map(|def| Mention::load(file.terms, def.value)).any(|mention| {
        mention.sought == Sought::Component
            && file.terms.get(mention.binding) == Term::Definition(0)
    })
}
