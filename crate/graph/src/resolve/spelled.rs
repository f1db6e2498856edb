//! Follows a path that a string spells, from the root of a language to a definition or a module.

use dowse_languages::Imports;
use dowse_types::{LinkKind, NameIndex};

use super::{
    Resolver,
    evaluate::Want,
    incremental::PATHS,
    modules::Target,
    project::{FileId, Project},
    sites::Resolution,
    values::{Value, ValueId},
};
use crate::Confidence;

/// The first file of each family of languages whose paths a string may spell.
pub(super) fn spellers(project: &Project<'_>) -> Vec<FileId> {
    let mut first: Vec<FileId> = Vec::new();
    for (file, id) in project.files.iter().zip(0..) {
        let is_new = first.iter().all(|&known| project.file(known).root != file.root);
        if file.language.paths_in_strings && is_new {
            first.push(id);
        }
    }
    first
}

impl Resolver<'_> {
    /// A string in code is a path of that language, and one in settings is a path of any. A site of
    /// the kind `Type` is the start of a longer path, and counts only if it names a type.
    pub fn resolve_spelled(
        &mut self,
        file: FileId,
        kind: LinkKind,
        path: NameIndex,
    ) -> Option<Resolution> {
        self.project.reads.note(PATHS);
        let names = Vec::from_iter(self.project.text(self.name_in(file, path)).split('.'));
        let is_code = self.project.file(file).language.paths_in_strings;
        let spellers = if is_code { vec![file] } else { self.spellers.clone() };
        let asker = std::mem::replace(&mut self.asker, file);
        let found = spellers.into_iter().find_map(|speller| {
            let value = self.follow(file, speller, &names)?;
            self.reached_by_path(speller, value)
        });
        self.asker = asker;
        found.filter(|found| kind != LinkKind::Type || found.kind == LinkKind::Type)
    }

    /// What `names` lead to by the rules of the language of `speller`.
    fn follow(&mut self, file: FileId, speller: FileId, names: &[&str]) -> Option<ValueId> {
        let (mut value, taken) = self.start_of_path(file, speller, names)?;
        let is_dynamic = self.project.file(speller).language.imports == Imports::Python;
        let inner = if is_dynamic { Want::Value } else { Want::Type };
        for (at, name) in names.iter().enumerate().skip(taken) {
            let want = if at + 1 == names.len() { Want::Symbol } else { inner };
            // What a library made of something may have any member.
            self.is_telling(value).then_some(())?;
            value = self.own_member(speller, value, self.project.known_name(name)?, want)?;
        }
        Some(value)
    }

    /// The module at which a path starts, and how many of its names that takes.
    fn start_of_path(
        &mut self,
        file: FileId,
        speller: FileId,
        names: &[&str],
    ) -> Option<(ValueId, usize)> {
        let source = self.project.file(speller);
        let (root, scope) = (source.root, source.first_definition);
        let (space, taken) = match source.language.imports {
            Imports::Python => {
                let module = |count: usize| {
                    let text = names[..count].join(".");
                    Some((self.modules.python_module(&self.project, (file, root), &text)?, count))
                };
                // The last name may be that of both a module and its function.
                (1..names.len()).rev().find_map(module)?
            }
            Imports::Rust if file != speller => {
                self.project.known_name(names[0])?;
                (self.modules.rust_crate(&self.project, names[0])?, 1)
            }
            Imports::Rust if names[0] == "crate" => {
                let Target::Space(space) = self.modules.find(&self.project, file, "crate") else {
                    return None;
                };
                (space, 1)
            }
            // Attributes such as serde's name a function as the code around them would.
            Imports::Rust => {
                let name = self.project.known_name(names[0])?;
                return Some((self.look_up(scope, name, Want::Type), 1));
            }
            _ => (root, 0),
        };
        Some((self.values.add(Value::Module(space)), taken))
    }

    fn reached_by_path(&mut self, speller: FileId, value: ValueId) -> Option<Resolution> {
        let mut found = Vec::new();
        self.symbols_of(value, &mut found);
        let found = found.into_iter().map(|id| self.accessed(id, LinkKind::Read)).collect();
        let (targets, is_cut) = self.bodies(found);
        let Some(&first) = targets.first() else {
            let Value::Module(space) = self.values.get(value) else { return None };
            let module = self.project.file(*self.project.file_of.get(&space)?);
            let is_code = module.has_code() && module.root == self.project.file(speller).root;
            let targets = is_code.then(|| vec![module.first_definition])?;
            return Some(Resolution::new(LinkKind::Import, Confidence::Resolved, targets));
        };
        let is_sure = targets.len() == 1 && !is_cut;
        let confidence = if is_sure { Confidence::Resolved } else { Confidence::Possible };
        let (kind, call) =
            (self.kind_of_use(LinkKind::Read, first), self.runs(first, LinkKind::Read));
        Some(Resolution { call, is_cut, ..Resolution::new(kind, confidence, targets) })
    }
}
