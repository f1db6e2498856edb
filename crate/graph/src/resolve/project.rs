//! Every file's definitions in one table, sorted into the spaces in which names are looked up.

use std::sync::LazyLock;

use dowse_languages::{Language, Linking, Sharing};
use dowse_types::{DefinitionKind, FileRole, Flags, References, TermIndex, TermList};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::SourceFile;

pub(super) type FileId = u32;
pub(super) type DefId = u32;
/// A name's number, the same in every file. The empty name is 0.
pub(super) type Name = u32;
/// A set of members. A definition's own space has its number, and shared spaces follow those.
pub(super) type Space = u32;

static NO_REFERENCES: LazyLock<References> = LazyLock::new(References::default);

/// What a header declares as private is private to each file that includes it.
const HEADER_ENDINGS: [&str; 6] = [".h", ".hh", ".hpp", ".hxx", ".inl", ".inc"];

pub(super) struct File<'a> {
    pub path: &'a str,
    pub language: &'static Linking,
    pub references: &'a References,
    pub names: Vec<Name>,
    pub first_definition: DefId,
    pub first_term: u32,
    /// The outermost space of the file's language.
    pub root: Space,
    pub is_test: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Def {
    pub file: FileId,
    pub kind: DefinitionKind,
    pub flags: Flags,
    pub name: Name,
    pub line: u32,
    /// A file is its own parent.
    pub parent: DefId,
    pub value: TermIndex,
    pub terms: TermList,
    pub optional: u8,
    /// All of its members.
    pub own: Space,
    /// Its members that other files see, with those of its other parts.
    pub shared: Space,
}

#[derive(Default)]
pub(super) struct Project<'a> {
    pub files: Vec<File<'a>>,
    pub defs: Vec<Def>,
    pub texts: Vec<&'a str>,
    names: FxHashMap<&'a str, Name>,
    members: FxHashMap<(Space, Name), Vec<DefId>>,
    pub wildcards: FxHashMap<Space, Vec<DefId>>,
    pub children: FxHashMap<(Space, Name), Space>,
    pub parents: FxHashMap<Space, Space>,
    /// The first file that is the whole of a space.
    pub file_of: FxHashMap<Space, FileId>,
    /// The further declarations and the extensions of a type.
    pub parts: FxHashMap<DefId, Vec<DefId>>,
    pub type_parameters: FxHashMap<DefId, Vec<DefId>>,
    pub constructors: FxHashMap<Space, Vec<DefId>>,
    pub macros: FxHashMap<Name, Vec<DefId>>,
    /// By language root: the functions that may be called as methods of their first parameters.
    pub extenders: FxHashMap<(Space, Name), Vec<DefId>>,
    /// Each interface's one method without a body, or `None` if it has several.
    pub sole_methods: FxHashMap<DefId, Option<DefId>>,
    /// The first declaration of each namespace.
    pub declaration_of: FxHashMap<Space, DefId>,
    next_space: Space,
}

impl<'a> Project<'a> {
    pub fn new(sources: &[SourceFile<'a>]) -> Self {
        let count = sources.iter().map(|source| source.references.definitions.len()).sum();
        let mut project = Self { next_space: count as Space, ..Self::default() };
        project.defs.reserve(count);
        project.name("");
        let paths: FxHashSet<&str> = sources.iter().map(|source| source.path).collect();
        let mut roots = FxHashMap::default();
        let mut first_term = 0;
        let roles = FileRole::of_all(sources.iter().map(|source| source.path));
        for (source, role) in sources.iter().zip(roles) {
            let language = Language::in_folder(source.language);
            let language = language.map_or(&Linking::DEFAULT, |language| &language.linking);
            let family = language.family.unwrap_or(source.language);
            let is_sound = source.references.is_sound();
            let references = if is_sound { source.references } else { &*NO_REFERENCES };
            let file = File {
                path: source.path,
                language,
                references,
                names: references.names.split('\n').map(|text| project.name(text)).collect(),
                first_definition: project.defs.len() as DefId,
                first_term,
                root: *roots.entry(family).or_insert_with(|| project.new_space()),
                is_test: role == FileRole::Test,
            };
            first_term += references.terms.len() as u32;
            project.files.push(file);
            project.add_definitions(&paths);
        }
        project
    }

    pub fn name(&mut self, text: &'a str) -> Name {
        *self.names.entry(text).or_insert_with(|| {
            self.texts.push(text);
            self.texts.len() as Name - 1
        })
    }

    pub fn known_name(&self, text: &str) -> Option<Name> {
        self.names.get(text).copied()
    }

    pub fn text(&self, name: Name) -> &'a str {
        self.texts[name as usize]
    }

    pub fn def(&self, id: DefId) -> Def {
        self.defs[id as usize]
    }

    pub fn file(&self, id: FileId) -> &File<'a> {
        &self.files[id as usize]
    }

    pub fn language_of(&self, id: DefId) -> &'static Linking {
        self.file(self.def(id).file).language
    }

    /// A function's parameters, a type's supertypes or a type parameter's bounds.
    pub fn terms_of(&self, id: DefId) -> &'a [TermIndex] {
        let def = self.def(id);
        self.file(def.file).references.list(def.terms)
    }

    /// The first few: no real lookup has more answers, and a hostile one must stay cheap.
    pub fn members(&self, space: Space, name: Name) -> &[DefId] {
        const MOST: usize = 64;
        self.members.get(&(space, name)).map_or(&[], |defs| &defs[..defs.len().min(MOST)])
    }

    pub fn child(&self, space: Space, text: &str) -> Option<Space> {
        self.children.get(&(space, self.known_name(text)?)).copied()
    }

    /// The first of the declarations that make up a type or a namespace.
    pub fn whole(&self, id: DefId) -> DefId {
        let def = self.def(id);
        match def.kind {
            DefinitionKind::Type => def.shared,
            DefinitionKind::Module => self.declaration_of.get(&def.shared).copied().unwrap_or(id),
            _ => id,
        }
    }

    /// The type that a member belongs to, also through an extension.
    pub fn owner(&self, id: DefId) -> Option<DefId> {
        let def = self.def(id);
        let parent = self.def(def.parent);
        if self.is_type_module(def.parent) {
            return (def.kind == DefinitionKind::Function).then(|| self.whole(def.parent));
        }
        let is_member = matches!(parent.kind, DefinitionKind::Type | DefinitionKind::Extension);
        let owner = self.defs.get(parent.shared as usize)?;
        (is_member
            && !def.flags.has(Flags::LOCAL)
            && matches!(owner.kind, DefinitionKind::Type | DefinitionKind::Function))
        .then_some(parent.shared)
    }

    pub fn is_type_module(&self, id: DefId) -> bool {
        let def = self.def(id);
        def.kind == DefinitionKind::Module
            && def.name != 0
            && self.language_of(id).modules_are_types
    }

    pub fn new_space(&mut self) -> Space {
        self.next_space += 1;
        self.next_space - 1
    }

    pub fn add_member(&mut self, space: Space, id: DefId) {
        let def = self.def(id);
        let list = match def.kind {
            DefinitionKind::Wildcard => self.wildcards.entry(space).or_default(),
            _ if def.flags.has(Flags::CONSTRUCTOR) => self.constructors.entry(space).or_default(),
            _ if def.name == 0 => return,
            _ => self.members.entry((space, def.name)).or_default(),
        };
        list.push(id);
    }

    /// Adds those of the newest file.
    fn add_definitions(&mut self, paths: &FxHashSet<&str>) {
        let file = self.files.len() as FileId - 1;
        let File { references, first_definition, language, .. } = *self.file(file);
        for (definition, id) in references.definitions.iter().zip(first_definition..) {
            self.defs.push(Def {
                file,
                kind: definition.kind,
                flags: definition.flags,
                name: self.file(file).names[definition.name as usize],
                line: definition.line,
                parent: first_definition + definition.parent,
                value: definition.value,
                terms: definition.terms,
                optional: definition.optional,
                own: id,
                shared: id,
            });
            let shared = match definition.kind {
                _ if id == first_definition => self.space_of_file(file, paths),
                DefinitionKind::Module => {
                    let Def { name, parent, .. } = self.def(id);
                    let path = self.text(name).split(['.', ':', '\\']);
                    let space = self.space_at(self.def(parent).shared, path);
                    self.declaration_of.entry(space).or_insert(id);
                    space
                }
                _ => self.enlist(id),
            };
            let def = &mut self.defs[id as usize];
            def.shared = shared;
            if def.kind == DefinitionKind::Type
                || matches!(language.sharing, Sharing::File | Sharing::Tree)
            {
                def.own = shared;
            }
        }
    }

    /// Makes a definition known to its parent, and gives its shared space.
    fn enlist(&mut self, id: DefId) -> Space {
        let def = self.def(id);
        let parent = self.def(def.parent);
        if def.kind == DefinitionKind::TypeParameter {
            self.type_parameters.entry(def.parent).or_default().push(id);
        }
        if def.flags.has(Flags::EXTENDS) {
            self.extenders.entry((self.file(def.file).root, def.name)).or_default().push(id);
        }
        if def.kind == DefinitionKind::Function
            && def.flags.has(Flags::ABSTRACT)
            && parent.flags.has(Flags::ABSTRACT)
        {
            self.sole_methods.entry(def.parent).and_modify(|sole| *sole = None).or_insert(Some(id));
        }
        if def.flags.has(Flags::MACRO) {
            self.macros.entry(def.name).or_default().push(id);
            return id;
        }
        if def.flags.has(Flags::LOCAL) && def.kind != DefinitionKind::Wildcard {
            return id;
        }
        let is_partial =
            |def: Def| def.kind == DefinitionKind::Type && def.flags.has(Flags::PARTIAL);
        let mut namesakes = self.members(parent.shared, def.name).iter().copied();
        if let Some(first) = namesakes.find(|&other| is_partial(def) && is_partial(self.def(other)))
        {
            self.parts.entry(first).or_default().push(id);
            return first;
        }
        self.add_member(parent.own, id);
        if parent.shared != parent.own && self.is_shared(def) {
            self.add_member(parent.shared, id);
        }
        id
    }

    fn is_shared(&self, def: Def) -> bool {
        let is_in_header =
            || HEADER_ENDINGS.iter().any(|end| self.file(def.file).path.ends_with(end));
        match def.kind {
            DefinitionKind::Import | DefinitionKind::Wildcard => def.flags.has(Flags::GLOBAL),
            _ => {
                !def.flags.has(Flags::EXPORT) && (!def.flags.has(Flags::PRIVATE) || is_in_header())
            }
        }
    }

    fn space_of_file(&mut self, id: FileId, paths: &FxHashSet<&str>) -> Space {
        let File { path, language, root, first_definition, .. } = *self.file(id);
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        self.file_of.insert(first_definition, id);
        let place = match language.sharing {
            Sharing::File => return first_definition,
            Sharing::Global => return root,
            Sharing::Folder => folder,
            Sharing::Tree => {
                // The first of the index files that the folder has stands for the folder.
                let exists =
                    |end: &&&str| paths.contains(format!("{folder}{end}").trim_start_matches('/'));
                let may_be_index = language.import_suffixes.iter().any(|end| end[1..] == *name);
                let index =
                    may_be_index.then(|| language.import_suffixes.iter().find(exists)).flatten();
                match index.filter(|end| end[1..] == *name) {
                    Some(_) => folder,
                    None => &path[..path.len() - name.rfind('.').map_or(0, |dot| name.len() - dot)],
                }
            }
        };
        let space = self.space_at(root, place.split('/'));
        self.file_of.entry(space).or_insert(id);
        space
    }

    fn space_at(&mut self, mut space: Space, path: impl Iterator<Item = &'a str>) -> Space {
        for segment in path.filter(|segment| !segment.is_empty()) {
            let key = (space, self.name(segment));
            space = self.children.get(&key).copied().unwrap_or_else(|| {
                let child = self.new_space();
                self.children.insert(key, child);
                self.parents.insert(child, space);
                child
            });
        }
        space
    }
}
