//! Links every call to its definition, by evaluating the callee's term.
//!
//! Evaluation is lazy and remembered: a call asks for its receiver's value, that asks for a
//! function's return type, and so on across files. Depth and work are bounded, and whatever needs
//! itself is unknown, so any input ends.

mod assemble;
mod candidates;
mod data;
mod derived;
mod evaluate;
mod extensions;
mod fields;
mod findings;
mod foreign;
mod generics;
mod globals;
mod hierarchy;
mod incremental;
mod invoke;
mod jobs;
mod library;
mod lookup;
mod members;
mod modules;
mod multimap;
mod overloads;
mod possible;
mod project;
mod routes;
mod sites;
mod spelled;
mod symbols;
mod targets;
mod templates;
mod uses;
mod values;
mod vocabulary;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::findings::NumberedLinks;
pub use self::routes::route_name;
use self::{
    globals::Globals,
    incremental::Memo,
    library::Library,
    lookup::WildcardSearch,
    modules::Modules,
    possible::Members,
    project::{FileId, Name, Project, Space},
    templates::Templates,
    values::{ValueId, Values},
};
use crate::{
    draft::Draft,
    sources::{Contents, Names, Source},
    stored::Stored,
};

struct Resolver<'a> {
    project: Project<'a>,
    modules: Modules<'a>,
    globals: Globals<'a>,
    templates: Templates<'a>,
    /// One file of each family of languages whose paths a string may spell.
    spellers: Vec<FileId>,
    library: Library,
    values: Values,
    members: Members,
    /// The members that the project adds to libraries' types, by language root and type name.
    foreign_spaces: FxHashMap<(Space, Name), Space>,

    // What is remembered from here on is dropped in `forget`.
    evaluated: Memo,
    ancestors: FxHashMap<ValueId, Rc<[ValueId]>>,
    /// What a space's wildcard imports give for a name.
    imported: FxHashMap<WildcardSearch, Option<ValueId>>,
    /// The keys of `imported` that hold only for the search under way.
    provisional: Vec<WildcardSearch>,
    is_in_wildcard: bool,

    /// The file of the term that is being evaluated.
    asker: FileId,
    depth: u32,
    fuel: u32,
    /// How often the depth or the fuel has run out.
    cut_short: u32,
}

/// Also gives the files whose links could not be taken over from `previous`.
pub(crate) fn resolve(
    names: &Names,
    files: &[Source],
    contents: Vec<Contents>,
    previous: &Stored,
) -> (Draft, NumberedLinks, Vec<FileId>) {
    let mut project = Project::new(names, files, contents);
    let modules = Modules::new(&project);
    let mut resolver = Resolver {
        globals: Globals::new(&project, &modules),
        modules,
        templates: Templates::new(&project),
        spellers: spelled::spellers(&project),
        library: Library::new(&mut project),
        members: Members::new(&project),
        project,
        values: Values::default(),
        foreign_spaces: FxHashMap::default(),
        evaluated: Memo::default(),
        ancestors: FxHashMap::default(),
        imported: FxHashMap::default(),
        provisional: Vec::new(),
        is_in_wildcard: false,
        asker: 0,
        depth: 0,
        fuel: 0,
        cut_short: 0,
    };
    resolver.apply_extensions();
    resolver.find_modules();
    resolver.assemble(previous)
}

impl Resolver<'_> {
    /// Drops all that evaluation has remembered, but for the modules.
    fn forget(&mut self) {
        self.values.forget();
        self.evaluated.clear();
        self.ancestors = FxHashMap::default();
        self.imported = FxHashMap::default();
    }
}
