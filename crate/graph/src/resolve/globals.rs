//! The names that JavaScript uses with no import: those that a bundler imports by itself, and
//! those of plain scripts, which share one scope.

use dowse_languages::Sharing;
use dowse_types::{DefinitionKind, Flags, Term};
use rustc_hash::FxHashMap;

use super::{
    Resolver,
    evaluate::Want,
    lookup::{Access, MOST_OVERLOADS},
    modules::{Modules, is_within},
    project::{Def, DefId, File, FileId, Name, Project},
    values::{Value, ValueId},
};

/// The names by which scripts reach their shared scope.
const GLOBAL_OBJECTS: [&str; 3] = ["window", "globalThis", "global"];

#[derive(Default)]
pub(super) struct Globals<'a> {
    of_scripts: FxHashMap<&'a str, Vec<DefId>>,
    /// Each with the folder in which it holds.
    auto_imports: FxHashMap<String, Vec<(&'a str, DefId)>>,
}

impl<'a> Globals<'a> {
    pub fn new(project: &Project<'a>, modules: &Modules<'a>) -> Self {
        let mut globals = Self::default();
        for file in project.files.iter().filter(|file| has_globals(file)) {
            let (is_script, folder) = (is_script(project, file), modules.auto_importer(file.path));
            let first = file.first_definition;
            let ids = (first..).take(file.definition_count as usize).skip(1);
            for id in ids.filter(|_| is_script || folder.is_some()) {
                let def = project.def(id);
                if def.parent != first || def.name == 0 || def.flags.has(Flags::LOCAL) {
                    continue;
                }
                let name = project.text(def.name);
                match folder {
                    Some(_) if def.flags.has(Flags::PRIVATE) => {}
                    Some(folder) => {
                        let name = if name == "default" { name_of(file.path) } else { name.into() };
                        globals.auto_imports.entry(name).or_default().push((folder, id));
                    }
                    // An interface only adds to the library's type of its name.
                    None if def.kind == DefinitionKind::Type && def.flags.has(Flags::ABSTRACT) => {}
                    None => globals.of_scripts.entry(name).or_default().push(id),
                }
            }
        }
        globals
    }

    /// Each with the name that it goes by, and an auto-import with its folder.
    pub fn all(&self) -> impl Iterator<Item = (&str, Option<&str>, DefId)> {
        let of_scripts = self
            .of_scripts
            .iter()
            .flat_map(|(&name, all)| all.iter().map(move |&id| (name, None, id)));
        let imported = self.auto_imports.iter().flat_map(|(name, all)| {
            all.iter().map(move |&(folder, id)| (name.as_str(), Some(folder), id))
        });
        of_scripts.chain(imported)
    }
}

impl Resolver<'_> {
    /// What a script declares is a member of `window` too.
    pub fn of_global_object(
        &mut self,
        file: FileId,
        receiver: ValueId,
        name: Name,
        want: Want,
    ) -> Option<ValueId> {
        let Value::Foreign { name: object, .. } = self.values.get(receiver) else { return None };
        GLOBAL_OBJECTS
            .contains(&self.project.text(object))
            .then(|| self.global(file, name, want))?
    }

    /// What a name means that no scope around it declares.
    pub fn global(&mut self, file: FileId, name: Name, want: Want) -> Option<ValueId> {
        let (source, text) = (self.project.file(file), self.project.text(name));
        if !has_globals(source) || self.library.kind(name).is_some() {
            return None;
        }
        let (path, root, is_test) = (source.path, source.root, source.is_test);
        let imported = self.globals.auto_imports.get(text).into_iter().flatten();
        let imported = imported.filter(|(folder, _)| is_within(path, folder)).map(|&(_, id)| id);
        let imported: Vec<DefId> = imported.take(MOST_OVERLOADS).collect();
        if let Some(value) = self.choose(&imported, want, Access::Outside) {
            return Some(value);
        }
        // Which scripts a page loads is not known, so any of them may be meant.
        let mut shared: Vec<DefId> = self.globals.of_scripts.get(text).cloned().unwrap_or_default();
        for object in GLOBAL_OBJECTS.iter().filter_map(|object| self.project.known_name(object)) {
            if let Some(&space) = self.foreign_spaces.get(&(root, object)) {
                shared.extend(self.project.members(space, name));
            }
        }
        shared.retain(|&id| is_test || !self.project.file(self.project.def(id).file).is_test);
        shared.truncate(MOST_OVERLOADS);
        let values: Vec<_> = shared.into_iter().map(|id| self.definition(id, want)).collect();
        (!values.is_empty()).then(|| self.derive(&values))
    }
}

fn has_globals(file: &File<'_>) -> bool {
    file.language.sharing == Sharing::File && file.language.dynamic
}

/// Whether a file neither imports nor exports anything.
pub(super) fn is_script(project: &Project<'_>, file: &File<'_>) -> bool {
    let defs = project.defs_of(file).iter().skip(1);
    let mut outermost = defs.filter(|def| def.parent == file.first_definition);
    let is_exported = |def: &Def| {
        let is_declared = matches!(def.kind, DefinitionKind::Function | DefinitionKind::Type);
        def.flags.has(Flags::EXPORT)
            || (is_declared
                && def.name != 0
                && !def.flags.has(Flags::PRIVATE)
                && !def.flags.has(Flags::LOCAL))
    };
    let is_component = [".vue", ".svelte", ".astro"].iter().any(|end| file.path.ends_with(end));
    !is_component
        && !outermost.any(is_exported)
        && !file.terms.all.iter().any(|term| matches!(term, Term::Module(_)))
}

/// The name under which a file's default export is imported: `use-foo.ts` gives `useFoo`.
fn name_of(path: &str) -> String {
    let mut names = path.rsplit('/').filter_map(|name| name.split('.').next());
    let mut words = names.find(|&name| name != "index").unwrap_or_default().split(['-', '_']);
    let mut name = words.next().unwrap_or_default().to_owned();
    for mut letters in words.map(str::chars) {
        name.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    name
}
