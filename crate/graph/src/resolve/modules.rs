//! Finds the file or folder that an import names.

use std::cmp::Reverse;

use dowse_languages::Imports;
use dowse_types::{AUTO_IMPORTS, DefinitionKind, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::project::{File, FileId, Project, Space};

/// Folders whose files are each the root of a Rust crate.
const CRATE_FOLDERS: [&str; 4] = ["tests", "examples", "benches", "bin"];
const PYTHON_MANIFESTS: [&str; 3] = ["pyproject.toml", "setup.py", "setup.cfg"];
/// The usual stand-ins for a project's source folder.
const SOURCE_ALIASES: [(&str, &str); 6] =
    [("@/", ""), ("~/", ""), ("#/", ""), ("@@/", ""), ("~~/", ""), ("$lib", "lib")];

pub(super) enum Target {
    Space(Space),
    /// A library.
    Foreign,
    /// Something of the project's own that was not indexed.
    Missing,
}

/// A line of a build file.
struct Mapping<'a> {
    folder: &'a str,
    /// A `*` in it stands for the rest of the import, which otherwise follows it.
    target: String,
    /// A package's name holds everywhere, and a compiler's setting only within its folder.
    is_package: bool,
}

impl Mapping<'_> {
    fn path(&self, rest: &str) -> Option<String> {
        match self.target.split_once('*') {
            Some((start, end)) => {
                // The import may spell out the ending that the pattern adds.
                let rest = rest.trim_start_matches('/');
                let stem = rest.strip_suffix(end).or(rest.strip_suffix(".js")).unwrap_or(rest);
                Some(format!("{start}{stem}{end}"))
            }
            None => join(&self.target, rest),
        }
    }
}

pub(super) struct Modules<'a> {
    by_path: FxHashMap<&'a str, FileId>,
    by_name: FxHashMap<&'a str, Vec<FileId>>,
    mappings: FxHashMap<&'a str, Vec<Mapping<'a>>>,
    /// The Python packages that stand in no other, by name.
    packages: FxHashMap<&'a str, Vec<(FileId, Space)>>,
    /// The folders below the project's own that hold a Python manifest.
    python_roots: FxHashSet<&'a str>,
    /// By language root: the name that imports give to the project's own folder.
    root_names: FxHashMap<Space, &'a str>,
}

impl<'a> Modules<'a> {
    pub fn new(project: &Project<'a>) -> Self {
        let mut modules = Self {
            by_path: FxHashMap::default(),
            by_name: FxHashMap::default(),
            mappings: FxHashMap::default(),
            packages: FxHashMap::default(),
            python_roots: (project.files.iter().map(|file| split(file.path)))
                .filter(|(folder, name)| !folder.is_empty() && PYTHON_MANIFESTS.contains(name))
                .map(|(folder, _)| folder)
                .collect(),
            root_names: FxHashMap::default(),
        };
        let with_code = || project.files.iter().zip(0..).filter(|(f, _)| f.has_code());
        for (file, id) in with_code() {
            modules.by_path.insert(file.path, id);
            modules.by_name.entry(split(file.path).1).or_default().push(id);
        }
        for (file, id) in with_code().filter(|(file, _)| file.language.imports == Imports::Python) {
            modules.add_package(project, file, id);
        }
        for def in project.defs.iter().filter(|def| def.kind == DefinitionKind::Mapping) {
            let file = project.file(def.file);
            let Term::Module(target) = file.terms.get(def.value) else { continue };
            let (folder, name) = split(file.path);
            let Some(target) = join(folder, project.text(file.names[target as usize])) else {
                continue;
            };
            let start = project.text(def.name);
            let is_package = !name.contains("config.") && !name.starts_with("webpack.");
            let is_package = is_package && !start.starts_with('#');
            modules.mappings.entry(start).or_default().push(Mapping { folder, target, is_package });
        }
        modules.guess_root_name(project, Imports::Python, '.');
        modules.guess_root_name(project, Imports::Go, '/');
        modules
    }

    pub fn find(&self, project: &Project<'a>, from: FileId, text: &str) -> Target {
        let file = project.file(from);
        let own_space = |id: FileId| project.def(project.file(id).first_definition).own;
        let (found, is_own) = match file.language.imports {
            Imports::Python => {
                (self.python_module(project, (from, file.root), text), text.starts_with('.'))
            }
            Imports::Rust => (self.rust_module(project, from, text), true),
            Imports::Go => (self.go_package(project, file, text), false),
            Imports::Dart => (self.dart_library(file, text).map(own_space), !text.contains(':')),
            Imports::Relative => {
                let is_own = text.starts_with(['.', '~', '#']) || text.starts_with("@/");
                (self.relative(file, text).map(own_space), is_own)
            }
            Imports::Suffix | Imports::Namespace => {
                let dotted = || self.by_suffix(project, file, &text.replace('.', "/"));
                let is_path = text.ends_with(".zig");
                let found = if is_path { self.included(project, from, text) } else { dotted() };
                (found.map(own_space), is_path)
            }
        };
        found.map_or(if is_own { Target::Missing } else { Target::Foreign }, Target::Space)
    }

    /// The file that `#include`, `require` or `source` reads.
    pub fn included(&self, project: &Project<'a>, from: FileId, text: &str) -> Option<FileId> {
        let file = project.file(from);
        let beside = join(split(file.path).0, text).and_then(|path| self.with_ending(file, &path));
        beside.or_else(|| self.by_suffix(project, file, text.trim_start_matches(['.', '/'])))
    }

    /// The Python module that a file of any language means, where `root` is Python's.
    pub fn python_module(
        &self,
        project: &Project<'a>,
        (from, root): (FileId, Space),
        text: &str,
    ) -> Option<Space> {
        let file = project.file(from);
        let folder = split(file.path).0;
        let path = text.trim_start_matches('.');
        let below = |space| walk(project, space, path.split('.'));
        if let Some(levels) = (text.len() - path.len()).checked_sub(1) {
            return below(walk(project, root, outwards(folder).nth(levels)?.split('/'))?);
        }
        let (head, rest) = path.split_once('.').unwrap_or((path, ""));
        if self.root_names.get(&root) == Some(&head) {
            return walk(project, root, rest.split('.'));
        }
        // A folder that is no package may be on the search path.
        let search_path = outwards(folder).filter(|folder| !self.is_package(folder));
        let mut tops = search_path.filter_map(|folder| walk(project, root, folder.split('/')));
        let nearby = tops.find_map(|top| {
            let found = below(top).or_else(|| below(project.child(top, "src")?))?;
            // A bare folder with a library's name, such as `docs/requests`, is not that library.
            (project.file_of.contains_key(&found) || !self.packages.contains_key(head))
                .then_some(found)
        });
        nearby.or_else(|| {
            let packages = self.packages.get(head)?.iter();
            let found = packages
                .filter_map(|&(id, space)| Some((id, walk(project, space, rest.split('.'))?)));
            Some(found.max_by_key(|&(id, _)| shared_length(file.path, project.file(id).path))?.1)
        })
    }

    /// Each language root with the name that imports give to the project's own folder.
    pub fn root_names(&self) -> impl Iterator<Item = (Space, &'a str)> {
        self.root_names.iter().map(|(&root, &name)| (root, name))
    }

    /// The root module of one of the project's crates.
    pub fn rust_crate(&self, project: &Project<'a>, name: &str) -> Option<Space> {
        let mapped = self.mappings.get(name).into_iter().flatten();
        let root = mapped.filter_map(|mapping| self.by_path.get(mapping.target.as_str())).next()?;
        Some(project.def(project.file(*root).first_definition).shared)
    }

    /// The folder whose code may use this file's exports without importing them.
    pub fn auto_importer(&self, path: &str) -> Option<&'a str> {
        let mut mappings = self.mappings.get(AUTO_IMPORTS)?.iter();
        mappings.find(|mapping| is_within(path, &mapping.target)).map(|mapping| mapping.folder)
    }

    fn relative(&self, file: &File<'a>, text: &str) -> Option<FileId> {
        let folder = split(file.path).0;
        let at = |folder: &str, rest: &str| self.with_ending(file, &join(folder, rest)?);
        if text.starts_with('.') {
            return at(folder, text);
        }
        let mapped =
            self.mapped(file, text).find_map(|(mapping, rest)| at("", &mapping.path(rest)?));
        mapped.or_else(|| {
            let (alias, below) =
                SOURCE_ALIASES.iter().find(|(alias, _)| text.starts_with(alias))?;
            let rest = format!("{below}/{}", &text[alias.len()..]);
            outwards(folder)
                .find_map(|root| at(root, &format!("src/{rest}")).or_else(|| at(root, &rest)))
        })
    }

    /// `package:shop/cart.dart`, or a path from the importing file.
    fn dart_library(&self, file: &File<'a>, text: &str) -> Option<FileId> {
        let at = |folder: &str, rest: &str| self.with_ending(file, &join(folder, rest)?);
        if !text.contains(':') {
            return at(split(file.path).0, text);
        }
        self.mapped(file, text).find_map(|(mapping, rest)| at(&mapping.target, rest))
    }

    /// The mappings that cover an import, the most exact first, each with the rest of the import.
    fn mapped<'s>(
        &'s self,
        file: &File<'a>,
        text: &'s str,
    ) -> impl Iterator<Item = (&'s Mapping<'a>, &'s str)> {
        let path = file.path;
        outwards(text).flat_map(move |start| {
            let all = self.mappings.get(start).into_iter().flatten();
            let mut fitting: Vec<_> =
                all.filter(|m| m.is_package || is_within(path, m.folder)).collect();
            fitting.sort_by_key(|m| (!is_within(path, m.folder), Reverse(m.folder.len())));
            fitting.into_iter().map(move |mapping| (mapping, &text[start.len()..]))
        })
    }

    fn with_ending(&self, file: &File<'a>, path: &str) -> Option<FileId> {
        let exactly = |stem: &str| {
            let mut paths =
                file.language.import_suffixes.iter().map(|ending| format!("{stem}{ending}"));
            paths.find_map(|path| self.by_path.get(path.trim_start_matches('/')).copied())
        };
        // TypeScript is imported under the name of the JavaScript that it compiles to.
        let source =
            || [".js", ".jsx", ".mjs", ".cjs"].iter().find_map(|end| path.strip_suffix(end));
        exactly(path).or_else(|| exactly(source()?))
    }

    /// The nearest file whose path ends with `text`.
    fn by_suffix(&self, project: &Project<'a>, file: &File<'a>, text: &str) -> Option<FileId> {
        file.language.import_suffixes.iter().find_map(|ending| {
            let end = format!("{text}{ending}");
            let fits = |&id: &FileId| {
                let start = project.file(id).path.strip_suffix(&end);
                start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
            };
            let fitting = self.by_name.get(split(&end).1)?.iter().copied().filter(fits);
            fitting.max_by_key(|&id| {
                let path = project.file(id).path;
                (shared_length(file.path, &path[..path.len() - end.len()]), Reverse(path.len()))
            })
        })
    }

    fn is_package(&self, folder: &str) -> bool {
        self.by_path.contains_key(format!("{folder}/__init__.py").trim_start_matches('/'))
    }

    fn add_package(&mut self, project: &Project<'a>, file: &File<'a>, id: FileId) {
        let (folder, name) = split(file.path);
        if outwards(folder).skip(1).any(|f| self.is_package(f)) {
            return;
        }
        let own = (name == "__init__.py").then_some(folder);
        // A folder in `src` or beside a manifest is a package even without that file.
        let is_searched =
            |folder: &str| split(folder).1 == "src" || self.python_roots.contains(folder);
        let namespace = outwards(folder).find(|f| is_searched(split(f).0) && split(f).1 != "src");
        for folder in own.into_iter().chain(namespace).filter(|folder| !folder.is_empty()) {
            let Some(space) = walk(project, file.root, folder.split('/')) else { continue };
            let all = self.packages.entry(split(folder).1).or_default();
            if all.last().is_none_or(|last| last.1 != space) {
                all.push((id, space));
            }
        }
    }

    /// `crate`, or the file of a `mod` item.
    fn rust_module(&self, project: &Project<'a>, from: FileId, text: &str) -> Option<Space> {
        let file = project.file(from);
        let own = project.def(file.first_definition).shared;
        if text != "crate" {
            let beside = || project.child(*project.parents.get(&own)?, text);
            return project.child(own, text).or_else(beside);
        }
        let around =
            |space| std::iter::successors(Some(space), |space| project.parents.get(space).copied());
        let is_root = |space: &Space| {
            project.file_of.get(space).is_some_and(|&id| {
                let (folder, name) = split(project.file(id).path);
                let is_target = CRATE_FOLDERS.contains(&split(folder).1) && name != "mod.rs";
                // Within a crate's source, a folder named `tests` is a module like any other.
                let is_in_source = folder.split('/').any(|f| f == "src")
                    || around(*space).skip(2).any(|outer| project.file_of.contains_key(&outer));
                matches!(name, "lib.rs" | "main.rs")
                    || (is_target && (split(folder).1 == "bin" || !is_in_source))
            })
        };
        around(own).find(is_root).or(Some(file.root))
    }

    fn go_package(&self, project: &Project<'a>, file: &File<'a>, text: &str) -> Option<Space> {
        let at = |path: &str| {
            walk(project, file.root, path.split('/'))
                .filter(|space| project.file_of.contains_key(space))
        };
        let mut mapped = self.mapped(file, text).filter(|(mapping, _)| mapping.is_package);
        mapped.find_map(|(mapping, rest)| at(&join(&mapping.target, rest)?)).or_else(|| {
            let rest = text.strip_prefix(self.root_names.get(&file.root)?)?;
            (rest.is_empty() || rest.starts_with('/')).then(|| at(rest))?
        })
    }

    /// Where the project is a package itself, or lacks the build file that names it, its name is
    /// the start of those imports whose rest nearly always is one of its paths.
    fn guess_root_name(&mut self, project: &Project<'a>, imports: Imports, separator: char) {
        let files = || project.files.iter().filter(|file| file.language.imports == imports);
        let Some(root) = files().next().map(|file| file.root) else { return };
        if imports == Imports::Python && !self.is_package("") {
            return;
        }
        let texts = files().flat_map(|file| {
            file.terms.all.iter().filter_map(|term| match *term {
                Term::Module(name) => Some(project.text(file.names[name as usize])),
                _ => None,
            })
        });
        let mut votes: FxHashMap<&str, (u32, u32)> = FxHashMap::default();
        for text in texts.filter(|text| !text.starts_with('.')).collect::<FxHashSet<_>>() {
            let most = if imports == Imports::Python { 1 } else { usize::MAX };
            for (at, _) in text.match_indices(separator).take(most) {
                let (found, all) = votes.entry(&text[..at]).or_default();
                *found += u32::from(walk(project, root, text[at..].split(separator)).is_some());
                *all += 1;
            }
        }
        let sure =
            votes.into_iter().filter(|&(_, (found, all))| found >= 2 && found * 10 >= all * 9);
        if let Some((name, _)) = sure.max_by_key(|&(name, (found, _))| (found, name)) {
            self.root_names.insert(root, name);
        }
    }
}

fn walk<'s>(
    project: &Project<'_>,
    from: Space,
    path: impl Iterator<Item = &'s str>,
) -> Option<Space> {
    path.filter(|segment| !segment.is_empty())
        .try_fold(from, |space, segment| project.child(space, segment))
}

/// A path's folder and its last name.
fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// A path, each folder around it, and last the empty path.
fn outwards(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| split(path).0))
}

pub(super) fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

pub(super) fn shared_length(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count()
}

/// `None` if the path leaves the project.
fn join(folder: &str, relative: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(relative.split('/')) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    Some(segments.join("/"))
}
