//! A hash for each key, of all that a file can learn under it.

use dowse_types::{DefinitionKind, Flags};
use rustc_hash::FxHashMap;

use super::{
    reads::{EVERYTHING, PATHS},
    terms::{Part, reached, visit_parts},
};
use crate::{
    hash::{KEY_BITS, Key, hash_of, key_of, mix},
    resolve::{
        Resolver,
        findings::Trace,
        project::{Def, DefId, FileId, Project, Space},
        values::Value,
    },
};

#[derive(Default)]
pub struct Digests {
    by_key: Vec<u64>,
    /// By definition: what tells it from all others, and stays when the code around it changes.
    identities: Vec<u64>,
    /// By definition: how many of its file's earlier ones have its name.
    pub ranks: Vec<u32>,
    /// The identities of the spaces that follow the definitions' own.
    spaces: Vec<u64>,
    /// By file: all of it, and where its imports and extensions lead.
    files: Vec<u64>,
}

impl Digests {
    /// Extensions must have been applied, and modules found.
    pub fn new(resolver: &Resolver<'_>) -> Self {
        let project = &resolver.project;
        let mut digests = Self { by_key: vec![0; 1 << KEY_BITS], ..Self::default() };
        digests.identities.reserve(project.defs.len());
        digests.ranks.reserve(project.defs.len());
        let files = || 0..project.files.len() as FileId;
        files().for_each(|file| digests.identify_definitions(project, file));
        digests.identify_spaces(project);
        files().for_each(|file| digests.add_file(resolver, file));
        digests.add_tables(resolver);
        digests
    }

    /// The seal that `trace` has if it holds for the file.
    pub fn seal(&self, project: &Project<'_>, file: FileId, trace: &Trace) -> u64 {
        let hashes = Vec::from_iter(trace.outcomes.iter().map(|it| self.of_targets(&it.targets)));
        let targets = trace.links.iter().map(|link| hashes[link.1 as usize]).fold(0, mix);
        let own = project.file(file).names.iter().map(|&name| project.key_of_name(name));
        let keys = own.chain(trace.keys.iter().copied()).chain([EVERYTHING]);
        keys.map(|key| self.by_key[key as usize]).fold(mix(self.files[file as usize], targets), mix)
    }

    /// Frees the rest, which is large.
    pub fn into_ranks(self) -> Vec<u32> {
        self.ranks
    }

    /// It covers the order of their definitions, by which the rules list them.
    fn of_targets(&self, targets: &[DefId]) -> u64 {
        let steps = targets.windows(2).map(|pair| u64::from(pair[0] < pair[1]));
        targets.iter().map(|&id| self.identities[id as usize]).chain(steps).fold(0, mix)
    }

    fn identify_definitions(&mut self, project: &Project<'_>, id: FileId) {
        let file = project.file(id);
        let whole = hash_of((file.path, file.folder, file.is_test));
        let (mut namesakes, mut siblings) = (FxHashMap::default(), FxHashMap::default());
        let count = |counter: &mut u32| std::mem::replace(counter, *counter + 1);
        for (at, &Def { name, parent, kind, .. }) in project.defs_of(file).iter().enumerate() {
            let rank = count(namesakes.entry(name).or_default());
            let identity = if at == 0 || name != 0 {
                hash_of((whole, project.hash_of_name(name), rank))
            } else {
                let place = count(siblings.entry((parent, kind)).or_default());
                hash_of((self.identities[parent as usize], kind, place))
            };
            self.identities.push(identity);
            self.ranks.push(rank);
        }
    }

    fn identify_spaces(&mut self, project: &Project<'_>) {
        for (&place, space) in project.places.iter().zip(project.defs.len() as Space..) {
            let file = project.file_of.get(&space).map(|&id| project.file(id).first_definition);
            let others = [file, project.declaration_of.get(&space).copied()];
            let others = others.into_iter().chain([project.parents.get(&space).copied()]);
            let others = others.map(|other| other.map_or(0, |other| self.identity(other)));
            self.spaces.push(others.fold(place, mix));
        }
    }

    /// That of a definition or a space.
    fn identity(&self, space: Space) -> u64 {
        let own = self.identities.get(space as usize);
        *own.unwrap_or_else(|| &self.spaces[space as usize - self.identities.len()])
    }

    fn add_file(&mut self, resolver: &Resolver<'_>, id: FileId) {
        let (project, file) = (&resolver.project, resolver.project.file(id));
        let (defs, terms, first) = (project.defs_of(file), file.terms, file.first_definition);
        let mut whole = file.source.hash;
        let roots = defs.iter().zip(0..).filter(|(def, _)| !is_hidden(def));
        let [is_seen, is_term_seen] = reached(defs, terms, roots.map(|(_, at)| at));

        let mut hashes = vec![0; terms.all.len()];
        for (at, &term) in terms.all.iter().enumerate() {
            let module = resolver.found_module(id, at as u32).map(|value| match value {
                Value::Module(space) => self.identity(space),
                other => u64::from(other == Value::Unknown),
            });
            let included =
                resolver.included_file(id, term).map(|it| hash_of(project.file(it).path));
            whole = module.into_iter().chain(included).fold(whole, mix);
            if is_term_seen[at] {
                let mut hash = hash_of((std::mem::discriminant(&term), module));
                visit_parts(terms, term, |part| {
                    let part = match part {
                        Part::Name(name) => project.hash_of_name(file.names[name as usize]),
                        Part::Definition(at) => self.identity(first + at),
                        Part::Term(at) => hashes[at as usize],
                        Part::Number(number) => number.into(),
                    };
                    hash = mix(hash, part);
                });
                hashes[at] = hash;
            }
        }

        for ((def, id), is_seen) in defs.iter().zip(first..).zip(is_seen) {
            let places = [id, def.parent, def.shared].map(|space| self.identity(space));
            whole = mix(whole, places[2]);
            if is_seen {
                let plain = (def.kind, def.flags, def.optional);
                let terms = terms.list(def.terms).iter().chain([&def.value]);
                let parts = terms.map(|&term| hashes[term as usize]).chain(places);
                let key = if def.kind == DefinitionKind::Mapping { EVERYTHING } else { def.key };
                let digest = &mut self.by_key[key as usize];
                *digest = parts.fold(mix(*digest, hash_of(plain)), mix);
            }
        }
        let identity = defs.first().map_or(0, |_| self.identity(first));
        self.files.push(mix(whole, identity));
        self.add(PATHS, hash_of((file.path, identity)));
    }

    /// What a definition's own key does not cover: that it is listed somewhere.
    fn add_tables(&mut self, resolver: &Resolver<'_>) {
        let project = &resolver.project;
        for (table, sort) in
            [&project.wildcards, &project.constructors, &project.parts, &project.type_parameters]
                .into_iter()
                .zip(0..)
        {
            for (&space, list) in table {
                let listed = list.iter().fold(sort, |hash, &id| mix(hash, self.identity(id)));
                self.add(project.key_of_space(space), mix(self.identity(space), listed));
            }
        }
        for (&interface, method) in &project.sole_methods {
            let method = method.map_or(0, |id| self.identity(id));
            self.add(project.key_of_space(interface), mix(self.identity(interface), method));
        }
        for (space, id) in project.all_members() {
            let def = &project.defs[id as usize];
            let key = if def.key == project.key_of_name(def.name) {
                def.key
            } else {
                project.key_of_space(space)
            };
            self.add(key, mix(self.identity(space), self.identity(id)));
        }
        for (&(_, name), &space) in project.children.iter().chain(&resolver.foreign_spaces) {
            self.add(project.key_of_name(name), self.identity(space));
        }
        for (name, folder, id) in resolver.globals.all() {
            self.add(key_of(name), hash_of((folder, self.identity(id))));
        }
        for (root, name) in resolver.modules.root_names() {
            self.add(PATHS, hash_of((name, self.identity(root))));
        }
        for id in resolver.templates.namesakes() {
            let def = &project.defs[id as usize];
            if def.key != project.key_of_name(def.name) {
                self.add(project.key_of_name(def.name), self.identity(id));
            }
        }
        for def in project.defs.iter().filter(|def| def.kind == DefinitionKind::Mapping) {
            let root = resolver.modules.rust_crate(project, project.text(def.name));
            self.add(project.key_of_name(def.name), root.map_or(0, |root| self.identity(root)));
        }
    }

    /// The order of these makes no difference.
    fn add(&mut self, key: Key, hash: u64) {
        let digest = &mut self.by_key[key as usize];
        *digest = digest.wrapping_add(hash);
    }
}

/// Whether no lookup gives it, so that other files meet it only where a term leads to it.
fn is_hidden(definition: &Def) -> bool {
    let has = |flag| definition.flags.has(flag);
    let is_plain = match definition.kind {
        DefinitionKind::Function => {
            !has(Flags::MACRO.with(Flags::EXTENDS).with(Flags::CONSTRUCTOR))
        }
        DefinitionKind::Type => definition.terms.count == 0,
        DefinitionKind::Variable | DefinitionKind::Alias => true,
        DefinitionKind::Import => has(Flags::LOCAL),
        _ => false,
    };
    is_plain && (definition.name == 0 || has(Flags::LOCAL))
}
