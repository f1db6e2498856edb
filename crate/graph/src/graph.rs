//! The resolved graph as it is stored, and views of its symbols and links.

use std::{ops::Range, sync::OnceLock};

use dowse_types::LinkKind;
use serde::{Deserialize, Serialize};

use crate::traverse::Adjacency;

/// Symbols are numbered by file, and within a file in the order of their definitions.
pub type SymbolId = u32;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LinkGraph {
    pub(crate) names: Vec<Box<str>>,
    pub(crate) symbols: Vec<StoredSymbol>,
    /// By file, then by line.
    pub(crate) links: Vec<StoredLink>,
    /// Where each file's links end.
    pub(crate) link_ends: Vec<u32>,
    /// The outcomes that links share.
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) routes: Vec<Route>,
    /// Each type with a direct supertype. This and the next three are sorted.
    pub(crate) inherits: Vec<(SymbolId, SymbolId)>,
    /// Each method with one that it overrides or implements, however far up.
    pub(crate) overrides: Vec<(SymbolId, SymbolId)>,
    /// Each constructor with a type whose creation runs it.
    pub(crate) constructs: Vec<(SymbolId, SymbolId)>,
    /// Each file with a file that it imports.
    pub(crate) imports: Vec<(u32, u32)>,
    #[serde(skip)]
    pub(crate) adjacency: OnceLock<Adjacency>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredSymbol {
    pub file: u32,
    pub line: u32,
    pub name: u32,
    pub kind: SymbolKind,
    pub owner: Option<SymbolId>,
    pub is_test: bool,
    pub importance: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredLink {
    pub line: u32,
    pub column: u32,
    pub name: u32,
    pub from: SymbolId,
    pub outcome: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub kind: LinkKind,
    pub confidence: Confidence,
    pub call: Option<Confidence>,
    pub targets: Vec<SymbolId>,
    pub is_super: bool,
    pub is_cut: bool,
}

/// An HTTP route.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// In upper case, or `ANY`.
    pub method: String,
    /// Whole, from `/`, with each parameter as `{name}`.
    pub path: String,
    pub tail: Tail,
    pub framework: String,
    /// Where the route is declared.
    pub file: u32,
    pub line: u32,
    /// A function, with or without a name, a type or a file. `None` if it is not in the project.
    pub handler: Option<SymbolId>,
}

/// What a route's last parameters accept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Tail {
    /// One segment each.
    #[default]
    Fixed,
    /// They may be left out.
    Optional,
    /// The last takes all the rest of the path.
    Rest,
}

/// Ordered from the surest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// Scopes, imports and types lead to exactly one definition.
    Resolved,
    /// The call may go to any of its candidates, or to none of them.
    Possible,
    /// Nothing that the project names: a library, the language, or a function passed in.
    External,
}

impl Confidence {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Resolved => "resolved",
            Self::Possible => "possible",
            Self::External => "external",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SymbolKind {
    /// Stands for the code outside any definition. It has no name, and its line is 1.
    File,
    Function,
    Type,
    /// A global or a constant.
    Variable,
    /// A value that belongs to a type, as an enum's member does too.
    Field,
    /// A function that is read like a field.
    Property,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symbol<'a> {
    pub id: SymbolId,
    pub file: u32,
    /// The line of the name.
    pub line: u32,
    pub name: &'a str,
    pub kind: SymbolKind,
    /// A method's type, even in another file, or the function around a nested one.
    pub owner: Option<SymbolId>,
    /// It stands in a test file or is marked as a test.
    pub is_test: bool,
    /// From 0, for what nothing uses, to 1, for the project's most depended-on symbol.
    pub importance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link<'a> {
    pub kind: LinkKind,
    pub file: u32,
    /// Where the name stands. A column counts characters from 1, and is 0 if it is not known.
    pub line: u32,
    pub column: u32,
    /// The name as it is written, without its receiver.
    pub name: &'a str,
    /// The innermost symbol around the link.
    pub from: SymbolId,
    pub confidence: Confidence,
    /// How sure it is that the target runs, if it may: reading a property runs it, and a function
    /// that is handed on is possibly called.
    pub call: Option<Confidence>,
    /// One if resolved, none if external, and otherwise the candidates.
    pub targets: &'a [SymbolId],
    /// It names a supertype's method, so no override runs in the target's place.
    pub is_super: bool,
    /// There are more candidates than `targets` lists: any symbol of this name may be one.
    pub is_cut: bool,
}

impl Link<'_> {
    /// The link as a call, with the confidence that it is one.
    pub fn as_call(self) -> Option<Self> {
        Some(Self { confidence: self.call?, ..self })
    }
}

impl LinkGraph {
    pub fn symbol(&self, id: SymbolId) -> Symbol<'_> {
        let StoredSymbol { file, line, name, kind, owner, is_test, importance } =
            self.symbols[id as usize];
        let importance = f32::from(importance) / f32::from(u8::MAX);
        let name = &self.names[name as usize];
        Symbol { id, file, line, name, kind, owner, is_test, importance }
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        (0..self.symbols.len() as u32).map(|id| self.symbol(id))
    }

    /// The file's own symbol comes first. A file without code has none.
    pub fn symbols_in(&self, file: u32) -> impl Iterator<Item = Symbol<'_>> {
        let start = self.symbols.partition_point(|symbol| symbol.file < file) as u32;
        let end = self.symbols.partition_point(|symbol| symbol.file <= file) as u32;
        (start..end).map(|id| self.symbol(id))
    }

    /// The symbols with exactly this bare name.
    pub fn symbols_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Symbol<'a>> {
        self.symbols().filter(move |symbol| symbol.kind != SymbolKind::File && symbol.name == name)
    }

    /// The symbol whose name stands on `line`: the one called `name`, if there are several.
    pub fn symbol_at(&self, file: u32, line: u32, name: &str) -> Option<SymbolId> {
        self.symbols_in(file)
            .filter(|symbol| symbol.line == line && symbol.kind != SymbolKind::File)
            .min_by_key(|symbol| symbol.name != name)
            .map(|symbol| symbol.id)
    }

    /// The name after those of its owners, joined by `.`.
    pub fn qualified_name(&self, id: SymbolId) -> String {
        const DEEPEST: usize = 16;
        let owners = std::iter::successors(Some(id), |&id| self.symbols[id as usize].owner);
        let mut names: Vec<&str> = owners.take(DEEPEST).map(|id| self.symbol(id).name).collect();
        names.reverse();
        names.join(".")
    }

    /// Every link, by file and line.
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        (0..self.links.len() as u32).map(|at| self.link(at))
    }

    /// The links of one file, by line.
    pub fn links_in(&self, file: u32) -> impl Iterator<Item = Link<'_>> {
        let end_of = |file: u32| self.link_ends.get(file as usize).copied();
        let start = file.checked_sub(1).and_then(end_of).unwrap_or(0);
        (start..end_of(file).unwrap_or(0)).map(|at| self.link(at))
    }

    pub fn calls(&self) -> impl Iterator<Item = Link<'_>> {
        self.links().filter_map(Link::as_call)
    }

    pub fn calls_in(&self, file: u32) -> impl Iterator<Item = Link<'_>> {
        self.links_in(file).filter_map(Link::as_call)
    }

    /// In the order in which a framework tries them.
    pub fn routes(&self) -> &[Route] {
        &self.routes
    }

    /// The project's types that this one directly extends or implements.
    pub fn supertypes(&self, id: SymbolId) -> Vec<SymbolId> {
        rights(&self.inherits, id).collect()
    }

    pub fn subtypes(&self, id: SymbolId) -> Vec<SymbolId> {
        lefts(&self.inherits, id)
    }

    /// The methods that this one overrides or implements, however far up.
    pub fn overridden(&self, id: SymbolId) -> Vec<SymbolId> {
        rights(&self.overrides, id).collect()
    }

    /// The methods that override or implement this one, however far down.
    pub fn overriders(&self, id: SymbolId) -> Vec<SymbolId> {
        lefts(&self.overrides, id)
    }

    /// The project's files that this one imports.
    pub fn imports(&self, file: u32) -> Vec<u32> {
        rights(&self.imports, file).collect()
    }

    pub(crate) fn link(&self, at: u32) -> Link<'_> {
        let StoredLink { line, column, name, from, outcome } = self.links[at as usize];
        let Outcome { kind, confidence, call, ref targets, is_super, is_cut } =
            self.outcomes[outcome as usize];
        let (file, name) = (self.symbols[from as usize].file, &self.names[name as usize]);
        Link { kind, file, line, column, name, from, confidence, call, targets, is_super, is_cut }
    }
}

/// What stands to the right of `left` in sorted pairs.
pub(crate) fn rights(pairs: &[(u32, u32)], left: u32) -> impl Iterator<Item = u32> {
    let range: Range<usize> =
        pairs.partition_point(|pair| pair.0 < left)..pairs.partition_point(|pair| pair.0 <= left);
    pairs[range].iter().map(|pair| pair.1)
}

fn lefts(pairs: &[(u32, u32)], right: u32) -> Vec<u32> {
    pairs.iter().filter(|pair| pair.1 == right).map(|pair| pair.0).collect()
}
