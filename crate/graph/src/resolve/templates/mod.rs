//! Finds what a mention names: a template, a component, or a function or member by its name alone.

mod components;
mod files;

use std::ptr;

use dowse_languages::Language;
use dowse_types::{DefinitionKind, Flags, LinkKind, Mention, Site, Sought, Term, TermIndex};
use rustc_hash::FxHashMap;

use self::files::Files;
use super::{
    Resolver,
    evaluate::Want,
    globals::is_script,
    project::{DefId, FileId, Name, Project},
    sites::Resolution,
    values::{Value, ValueId},
};
use crate::Confidence;

/// A link lists no more candidates than this.
const MOST_CANDIDATES: usize = 32;
/// How many definitions of one name are weighed.
const MOST_NAMESAKES: usize = 256;

/// Empty for a project in which nothing is mentioned.
#[derive(Default)]
pub(super) struct Templates<'a> {
    files: Files<'a>,
    /// The registrations, functions and variables of each name that is mentioned.
    namesakes: FxHashMap<Name, Vec<DefId>>,
}

impl<'a> Templates<'a> {
    pub fn new(project: &Project<'a>) -> Self {
        let mentioned = project.files.iter().flat_map(|file| &file.source.mentioned);
        let mut namesakes = FxHashMap::from_iter(mentioned.map(|&name| (name, Vec::new())));
        if namesakes.is_empty() {
            return Self::default();
        }
        for (def, id) in project.defs.iter().zip(0..) {
            let counts = match def.kind {
                DefinitionKind::Function | DefinitionKind::Variable => {
                    !def.flags.has(Flags::LOCAL.with(Flags::CONSTRUCTOR))
                }
                kind => kind == DefinitionKind::Registration,
            };
            if let Some(list) = counts.then(|| namesakes.get_mut(&def.name)).flatten() {
                list.push(id);
            }
        }
        for list in namesakes.values_mut().filter(|list| list.len() > MOST_NAMESAKES) {
            list.sort_by_key(|&id| {
                let def = project.def(id);
                (def.kind != DefinitionKind::Registration, project.file(def.file).is_test)
            });
        }
        let names = namesakes.keys().map(|&name| project.text(name));
        Self { files: Files::new(project, names), namesakes }
    }

    pub fn namesakes(&self) -> impl Iterator<Item = DefId> {
        self.namesakes.values().flatten().copied()
    }
}

/// A mention in the project's names.
struct Wanted {
    file: FileId,
    sought: Sought,
    languages: Vec<Name>,
    names: Vec<Name>,
}

impl Resolver<'_> {
    pub fn resolve_template(&mut self, file: FileId, site: &Site) -> Option<Resolution> {
        let Mention { sought, binding, languages, names } =
            Mention::load(self.project.file(file).terms, site.term)?;
        let [languages, names] = [languages, names]
            .map(|names| names.into_iter().map(|name| self.name_in(file, name)).collect());
        let wanted = Wanted { file, sought, languages, names };
        let (mut targets, is_sure) = match sought {
            Sought::Template | Sought::Path => (self.template(&wanted), sought == Sought::Template),
            Sought::Component => self.component(&wanted, binding),
            Sought::Filter | Sought::Function | Sought::Method => self.function(&wanted),
            Sought::Global => (self.globals(&wanted), false),
            Sought::Member => (self.members(&wanted), false),
            Sought::GlobalMember => (self.global_members(&wanted), false),
        };
        targets.sort_unstable();
        targets.dedup();
        let is_cut = targets.len() > MOST_CANDIDATES || !is_sure && self.has_unweighed(&wanted);
        let confidence = match targets.len() {
            0 if !is_cut => return None,
            1 if is_sure => Confidence::Resolved,
            _ => Confidence::Possible,
        };
        let (kind, is_call) = match sought {
            Sought::Template | Sought::Path => (LinkKind::Template, false),
            Sought::Component => (LinkKind::Template, true),
            Sought::Member | Sought::GlobalMember
                if !targets.iter().all(|&id| self.is_function(id)) =>
            {
                let runs = |&id: &DefId| self.project.def(id).kind == DefinitionKind::Function;
                (LinkKind::Read, targets.iter().any(runs))
            }
            _ => (LinkKind::Call, true),
        };
        targets.truncate(MOST_CANDIDATES);
        let call = is_call.then_some(confidence);
        Some(Resolution { call, is_cut, ..Resolution::new(kind, confidence, targets) })
    }

    /// The files for the first name that has any: those that register it, or else by their paths.
    fn template(&mut self, wanted: &Wanted) -> Vec<DefId> {
        let found = wanted.names.iter().find_map(|&name| {
            let registered = self.registered(wanted, name, Sought::Template);
            let mut files = Vec::from_iter(registered.map(|(file, _)| file));
            if files.contains(&wanted.file) {
                files = vec![wanted.file];
            } else if files.is_empty() {
                files =
                    self.templates.files.at(&self.project, wanted.file, self.project.text(name));
            }
            (!files.is_empty()).then_some(files)
        });
        found.into_iter().flatten().map(|file| self.project.file(file).first_definition).collect()
    }

    /// Also whether they are sure, as those are that were registered for templates.
    fn function(&mut self, wanted: &Wanted) -> (Vec<DefId>, bool) {
        let path = self.project.file(wanted.file).path;
        let is_beside = |id: DefId| {
            let other = self.project.file(self.project.def(id).file).path;
            self.is_function(id) && files::without_endings(other) == files::without_endings(path)
        };
        // A component's template sees the methods of its class before any helper.
        let own = self.by_name(wanted, |id| wanted.sought != Sought::Filter && is_beside(id));
        if !own.is_empty() {
            return (own, true);
        }
        let registered = |&name: &Name| self.registered(wanted, name, Sought::Function);
        let mut registered = Vec::from_iter(wanted.names.iter().flat_map(registered));
        if registered.iter().any(|&(file, _)| file == wanted.file) {
            registered.retain(|&(file, _)| file == wanted.file);
        }
        let mut found = Vec::new();
        for &(file, binding) in &registered {
            let value = self.evaluate(file, binding, Want::Call);
            found.extend(self.callees(value));
        }
        if !registered.is_empty() || wanted.sought == Sought::Filter {
            return (found, registered.len() == 1);
        }
        let may_be_meant = |id| {
            let def = self.project.def(id);
            let parent = self.project.def(def.parent);
            // What has no supertype may be a module that is mixed into the views.
            let is_mixin = self.project.language_of(id).hidden_receivers && parent.terms.count == 0;
            let is_free = parent.kind == DefinitionKind::Module || is_mixin;
            def.kind == DefinitionKind::Function && (is_free || wanted.sought == Sought::Method)
        };
        (self.by_name(wanted, may_be_meant), false)
    }

    /// A macro is used as a member of the template that it is imported from.
    fn members(&mut self, wanted: &Wanted) -> Vec<DefId> {
        let mut found = self.by_name(wanted, |id| self.project.owner(id).is_some());
        found.iter_mut().for_each(|id| *id = self.accessed(*id, LinkKind::Read));
        let registered = |&name: &Name| self.registered(wanted, name, Sought::Function);
        for (file, binding) in wanted.names.iter().flat_map(registered) {
            let Term::Definition(at) = self.term(file, binding) else { continue };
            let id = self.project.file(file).first_definition + at;
            found.extend(self.project.def(id).flags.has(Flags::LOCAL).then_some(id));
        }
        found
    }

    fn globals(&self, wanted: &Wanted) -> Vec<DefId> {
        self.by_name(wanted, |id| {
            let def = self.project.def(id);
            let is_top = def.parent == self.project.file(def.file).first_definition;
            is_top && self.is_function(id) && is_script(&self.project, self.project.file(def.file))
        })
    }

    /// A common name such as `get` is more likely that of one of the browser's objects.
    fn global_members(&self, wanted: &Wanted) -> Vec<DefId> {
        self.by_name(wanted, |id| {
            let def = self.project.def(id);
            self.project.owner(id).is_some()
                && !self.library.is_common(def.name)
                && is_script(&self.project, self.project.file(def.file))
        })
    }

    /// The named definitions that calling a value runs.
    fn callees(&self, value: ValueId) -> Vec<DefId> {
        match self.values.get(value) {
            Value::Function { def, .. } | Value::Type(def) | Value::Held { def, .. } => vec![def],
            Value::Overloads(list) | Value::Union(list) => {
                self.values.list(list).iter().flat_map(|&one| self.callees(one)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The file and the term of each registration of a name.
    fn registered(
        &self,
        wanted: &Wanted,
        name: Name,
        sought: Sought,
    ) -> impl Iterator<Item = (FileId, TermIndex)> {
        self.visible(wanted, name).filter_map(move |id| {
            let def = self.project.def(id);
            let terms = self.project.file(def.file).terms;
            let is_registration = def.kind == DefinitionKind::Registration;
            let mention = is_registration.then(|| Mention::load(terms, def.value))??;
            let is_shared = |&name: &u32| wanted.languages.contains(&self.name_in(def.file, name));
            let fits = sought != Sought::Function || mention.languages.iter().any(is_shared);
            (mention.sought == sought && fits).then_some((def.file, mention.binding))
        })
    }

    /// The functions and variables in the wanted languages that pass a test.
    fn by_name(&self, wanted: &Wanted, test: impl Fn(DefId) -> bool) -> Vec<DefId> {
        let fits = |&id: &DefId| {
            self.project.def(id).kind != DefinitionKind::Registration
                && self.is_in_languages(wanted, id)
                && test(id)
        };
        wanted.names.iter().flat_map(|&name| self.visible(wanted, name)).filter(fits).collect()
    }

    fn is_in_languages(&self, wanted: &Wanted, id: DefId) -> bool {
        let linking = self.project.language_of(id);
        wanted.languages.iter().any(|&name| {
            let name = self.project.text(name);
            linking.family == Some(name)
                || Language::in_folder(name).is_some_and(|it| ptr::eq(&it.linking, linking))
        })
    }

    /// Whether one of the namesakes that were too many to weigh may be meant.
    fn has_unweighed(&self, wanted: &Wanted) -> bool {
        let lists = wanted.names.iter().filter_map(|name| self.templates.namesakes.get(name));
        lists.flat_map(|all| all.iter().skip(MOST_NAMESAKES)).any(|&id| {
            self.project.def(id).kind == DefinitionKind::Registration
                || self.is_in_languages(wanted, id)
        })
    }

    /// Only a test uses what tests define.
    fn visible(&self, wanted: &Wanted, name: Name) -> impl Iterator<Item = DefId> {
        let is_test = |file| self.project.file(file).is_test;
        let sees_tests = is_test(wanted.file);
        let all = self.templates.namesakes.get(&name).into_iter().flatten().copied();
        all.take(MOST_NAMESAKES)
            .filter(move |&id| sees_tests || !is_test(self.project.def(id).file))
    }
}
