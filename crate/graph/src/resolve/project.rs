//! Every file's definitions in one table, sorted into the spaces in which names are looked up.

use std::ops::Range;

use dowse_languages::{Language, Linking, Sharing};
use dowse_types::{
    Definition, DefinitionKind, FileRole, Flags, NameIndex, TermIndex, TermList, Terms,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{incremental::Reads, multimap::MultiMap, vocabulary::Vocabulary};
pub(super) use crate::sources::Name;
use crate::{
    hash::{Key, hash_of, key, key_of, mix},
    sources::{Contents, Names, PackedSites, Source},
};

pub(super) type FileId = u32;
pub(super) type DefId = u32;
/// A set of members. A definition's own space has its number, and shared spaces follow those.
pub(super) type Space = u32;

/// What a header declares as private is private to each file that includes it.
const HEADER_ENDINGS: [&str; 6] = [".h", ".hh", ".hpp", ".hxx", ".inl", ".inc"];

pub(super) const DEFAULT_EXPORT: &str = "default";

pub(super) struct File<'a> {
    pub path: &'a str,
    /// The folder of its language.
    pub folder: &'a str,
    pub language: &'static Linking,
    pub source: &'a Source,
    pub terms: Terms<'a>,
    pub names: Vec<Name>,
    pub sites: PackedSites,
    pub first_definition: DefId,
    pub definition_count: u32,
    /// The outermost space of the file's language.
    pub root: Space,
    pub is_test: bool,
}

impl File<'_> {
    pub fn has_code(&self) -> bool {
        self.definition_count > 0
    }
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
    /// What a file that reads it depends on: its name, or else the place where it stands.
    pub key: Key,
}

pub(super) struct Project<'a> {
    pub files: Vec<File<'a>>,
    pub defs: Vec<Def>,
    vocabulary: Vocabulary<'a>,
    members: MultiMap<(Space, Name)>,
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
    /// The hashes of the paths of the shared spaces.
    pub places: Vec<u64>,
    first_shared: Space,
    pub reads: Reads,
}

impl<'a> Project<'a> {
    pub fn new(names: &'a Names, sources: &'a [Source], contents: Vec<Contents>) -> Self {
        let count = contents.iter().map(|contents| contents.definitions.len()).sum();
        let (files, members, wildcards, children, parents, file_of, parts) = Default::default();
        let (type_parameters, constructors, macros, extenders, sole_methods) = Default::default();
        let (declaration_of, places, reads) = Default::default();
        let mut project = Self {
            files,
            defs: Vec::with_capacity(count),
            vocabulary: Vocabulary::new(names),
            members,
            wildcards,
            children,
            parents,
            file_of,
            parts,
            type_parameters,
            constructors,
            macros,
            extenders,
            sole_methods,
            declaration_of,
            places,
            first_shared: count as Space,
            reads,
        };
        // Rules ask whether it is known, which must not depend on what other files mention.
        project.name(DEFAULT_EXPORT);
        let paths: FxHashSet<&str> = sources.iter().map(|source| source.path.as_str()).collect();
        let mut roots = FxHashMap::default();
        let roles = FileRole::of_all(sources.iter().map(|source| source.path.as_str()));
        for ((source, contents), role) in sources.iter().zip(contents).zip(roles) {
            let Contents { names, definitions, sites } = contents;
            let language = Language::in_folder(&source.language);
            let language = language.map_or(&Linking::DEFAULT, |language| &language.linking);
            let family = language.family.unwrap_or(&source.language);
            let file = File {
                path: &source.path,
                folder: &source.language,
                language,
                source,
                terms: source.terms(),
                names,
                sites,
                first_definition: project.defs.len() as DefId,
                definition_count: definitions.len() as u32,
                root: *roots.entry(family).or_insert_with(|| project.space(hash_of(family))),
                is_test: role == FileRole::Test,
            };
            project.files.push(file);
            project.add_definitions(&definitions, &paths);
        }
        project
    }

    pub fn name(&mut self, text: &'a str) -> Name {
        let name = self.vocabulary.add(text);
        self.noted(name)
    }

    pub fn known_name(&self, text: &str) -> Option<Name> {
        self.reads.note(key_of(text));
        self.vocabulary.find(text)
    }

    /// One of the names in a file's references.
    pub fn name_in(&self, file: FileId, name: NameIndex) -> Name {
        self.noted(self.file(file).names[name as usize])
    }

    fn noted(&self, name: Name) -> Name {
        self.reads.note(self.key_of_name(name));
        name
    }

    pub fn hash_of_name(&self, name: Name) -> u64 {
        self.vocabulary.hash(name)
    }

    pub fn key_of_name(&self, name: Name) -> Key {
        key(self.hash_of_name(name))
    }

    pub fn key_of_space(&self, space: Space) -> Key {
        match space.checked_sub(self.first_shared) {
            Some(shared) => key(self.places[shared as usize]),
            None => self.defs[space as usize].key,
        }
    }

    pub fn text(&self, name: Name) -> &'a str {
        self.vocabulary.text(name)
    }

    pub fn def(&self, id: DefId) -> Def {
        let def = self.defs[id as usize];
        self.reads.note(def.key);
        def
    }

    pub fn definitions_in(&self, file: FileId) -> Range<DefId> {
        let File { first_definition, definition_count, .. } = *self.file(file);
        first_definition..first_definition + definition_count
    }

    /// This notes no key, so it is for tables that the digests cover.
    pub fn defs_of(&self, file: &File<'_>) -> &[Def] {
        &self.defs[file.first_definition as usize..][..file.definition_count as usize]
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
        self.file(def.file).terms.list(def.terms)
    }

    /// The first few: no real lookup has more answers, and a hostile one must stay cheap.
    pub fn members(&self, space: Space, name: Name) -> &[DefId] {
        const MOST: usize = 64;
        self.reads.note(self.key_of_space(space));
        let members = self.members.get(&(space, self.noted(name)));
        &members[..members.len().min(MOST)]
    }

    pub fn all_members(&self) -> impl Iterator<Item = (Space, DefId)> {
        self.members.iter().map(|((space, _), id)| (space, id))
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

    /// A space that is reached from `parent` by `name`, but is no child of it.
    pub fn new_space(&mut self, parent: Space, name: Name) -> Space {
        let around = match parent.checked_sub(self.first_shared) {
            Some(shared) => self.places[shared as usize],
            None => self.key_of_space(parent).into(),
        };
        self.space(mix(around, self.hash_of_name(name)))
    }

    fn space(&mut self, place: u64) -> Space {
        self.places.push(place);
        self.first_shared + self.places.len() as Space - 1
    }

    pub fn add_member(&mut self, space: Space, id: DefId) {
        let def = self.def(id);
        let list = match def.kind {
            DefinitionKind::Wildcard => self.wildcards.entry(space).or_default(),
            _ if def.flags.has(Flags::CONSTRUCTOR) => self.constructors.entry(space).or_default(),
            _ if def.name == 0 => return,
            _ => return self.members.push((space, def.name), id),
        };
        list.push(id);
    }

    /// Adds those of the newest file.
    fn add_definitions(&mut self, definitions: &[Definition], paths: &FxHashSet<&str>) {
        let file = self.files.len() as FileId - 1;
        let File { first_definition, language, .. } = *self.file(file);
        for (definition, id) in definitions.iter().zip(first_definition..) {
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
                key: 0,
            });
            self.defs[id as usize].key = self.key_of_definition(id);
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

    /// Many files import a name or export a default, and that concerns only those who look there.
    fn key_of_definition(&self, id: DefId) -> Key {
        use DefinitionKind::{Alias, Function, Type, Variable};
        let def = self.def(id);
        let is_member = matches!(def.kind, Type | Function | Variable | Alias)
            && !def.flags.has(Flags::LOCAL.with(Flags::CONSTRUCTOR))
            && !["", DEFAULT_EXPORT].contains(&self.text(def.name));
        if def.parent == id {
            key_of(self.file(def.file).path)
        } else if is_member || def.flags.has(Flags::MACRO.with(Flags::EXTENDS)) {
            self.key_of_name(def.name)
        } else {
            self.key_of_space(self.def(def.parent).own)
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
                let child = self.new_space(space, key.1);
                self.children.insert(key, child);
                self.parents.insert(child, space);
                child
            });
        }
        space
    }
}
