//! The resolved graph, and views of its symbols and links.

use dowse_types::LinkKind;
use serde::{Deserialize, Serialize};

use crate::{
    draft::Manner,
    hash::key_of,
    stored::{Relation, Stored},
};

/// Symbols are numbered by file, and within a file in the order of their definitions.
pub type SymbolId = u32;

/// It reads only the sections that a question needs, and keeps what it has decoded.
pub struct LinkGraph {
    pub(crate) stored: Stored,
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
    /// Those by which code may ask for its path, each as [`route_name`](crate::route_name) gives it.
    pub names: Vec<String>,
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

impl SymbolKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::File, Self::Function, Self::Type, Self::Variable, Self::Field, Self::Property];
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

/// A link that surely runs its target.
#[derive(Clone, Copy)]
pub struct SureCall {
    pub kind: LinkKind,
    pub file: u32,
    pub line: u32,
    pub target: SymbolId,
}

impl Default for LinkGraph {
    fn default() -> Self {
        Self::open(|_| Vec::new())
    }
}

impl LinkGraph {
    /// `read` gives one of the sections of an [`Update`](crate::Update). If it cannot, it gives no
    /// bytes, and what they held counts as blank.
    pub fn open(read: impl Fn(usize) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self { stored: Stored::open(Box::new(read)) }
    }

    pub fn from_sections(sections: Vec<Vec<u8>>) -> Self {
        Self::open(move |at| sections.get(at).cloned().unwrap_or_default())
    }

    pub fn symbol(&self, id: SymbolId) -> Symbol<'_> {
        self.stored.symbol(id)
    }

    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'_>> {
        (0..self.stored.symbols.total()).map(|id| self.symbol(id))
    }

    /// The file's own symbol comes first. A file without code has none.
    pub fn symbols_in(&self, file: u32) -> impl Iterator<Item = Symbol<'_>> {
        self.stored.symbols.get(file).map(|id| self.symbol(id))
    }

    /// This reads no symbol.
    pub fn file_of(&self, id: SymbolId) -> u32 {
        self.stored.symbols.find(id)
    }

    /// The symbols that `id` owns, in whatever file.
    pub fn members(&self, id: SymbolId) -> impl Iterator<Item = Symbol<'_>> {
        let files = self.stored.related(Relation::FilesOfMembers, id);
        let symbols = files.flat_map(|file| self.symbols_in(file));
        symbols.filter(move |symbol| symbol.owner == Some(id))
    }

    /// This reads no symbol.
    pub fn has_symbols(&self, file: u32) -> bool {
        !self.stored.symbols.get(file).is_empty()
    }

    /// The most importance of any symbol that the file defines. This reads no symbol.
    pub fn file_importance(&self, file: u32) -> f32 {
        self.stored.file_importance(file)
    }

    /// The symbols with exactly this bare name.
    pub fn symbols_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Symbol<'a>> {
        let pages = self.stored.related(Relation::PagesDefining, key_of(name));
        let symbols = pages.flat_map(|page| self.stored.symbols_of(page)).map(|id| self.symbol(id));
        symbols.filter(move |symbol| symbol.kind != SymbolKind::File && symbol.name == name)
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
        let owners = std::iter::successors(Some(id), |&id| self.symbol(id).owner);
        let mut names: Vec<&str> = owners.take(DEEPEST).map(|id| self.symbol(id).name).collect();
        names.reverse();
        names.join(".")
    }

    /// Every link, by file and line.
    pub fn links(&self) -> impl Iterator<Item = Link<'_>> {
        (0..self.stored.files.total()).flat_map(|file| self.links_in(file))
    }

    /// The links of one file, by line.
    pub fn links_in(&self, file: u32) -> impl Iterator<Item = Link<'_>> {
        let page = self.stored.files.find(file);
        let links = match file < self.stored.files.total() {
            true => self.stored.links(page).files.get(file - self.stored.files.get(page).start),
            false => 0..0,
        };
        links.map(move |at| self.link(page, at))
    }

    pub fn calls(&self) -> impl Iterator<Item = Link<'_>> {
        self.links().filter_map(Link::as_call)
    }

    pub fn calls_in(&self, file: u32) -> impl Iterator<Item = Link<'_>> {
        self.links_in(file).filter_map(Link::as_call)
    }

    /// All of them, by file and line. This reads no symbol, and keeps nothing.
    pub fn sure_calls(&self) -> impl Iterator<Item = SureCall> {
        (0..self.stored.files.count()).flat_map(|page| {
            let (links, first) = (self.stored.read_links(page), self.stored.files.get(page).start);
            (0..links.files.total()).filter_map(move |at| {
                let (line, outcome) = (links.lines[at as usize], links.outcomes[at as usize]);
                let Manner { kind, call, .. } = links.manner(outcome);
                let sure =
                    links.targets(outcome).first().filter(|_| call == Some(Confidence::Resolved));
                sure.map(|&target| SureCall {
                    kind,
                    file: first + links.files.find(at),
                    line,
                    target,
                })
            })
        })
    }

    /// In the order in which a framework tries them.
    pub fn routes(&self) -> &[Route] {
        self.stored.routes()
    }

    /// The project's types that this one directly extends or implements.
    pub fn supertypes(&self, id: SymbolId) -> Vec<SymbolId> {
        self.stored.related(Relation::Supertypes, id).collect()
    }

    pub fn subtypes(&self, id: SymbolId) -> Vec<SymbolId> {
        self.stored.related(Relation::Subtypes, id).collect()
    }

    /// The methods that this one overrides or implements, however far up.
    pub fn overridden(&self, id: SymbolId) -> Vec<SymbolId> {
        self.stored.related(Relation::Overridden, id).collect()
    }

    /// The methods that override or implement this one, however far down.
    pub fn overriders(&self, id: SymbolId) -> Vec<SymbolId> {
        self.stored.related(Relation::Overriders, id).collect()
    }

    /// The functions that creating this type runs.
    pub fn constructors(&self, id: SymbolId) -> Vec<SymbolId> {
        self.stored.related(Relation::Constructors, id).collect()
    }

    /// The project's files that this one imports.
    pub fn imports(&self, file: u32) -> Vec<u32> {
        self.stored.related(Relation::Imports, file).collect()
    }

    pub(crate) fn link(&self, page: u32, at: u32) -> Link<'_> {
        let links = self.stored.links(page);
        let file = self.stored.files.get(page).start + links.files.find(at);
        let [line, column, from, outcome] =
            [&links.lines, &links.columns, &links.sources, &links.outcomes]
                .map(|column| column[at as usize]);
        let Manner { kind, confidence, call, is_super, is_cut } = links.manner(outcome);
        let targets = links.targets(outcome);
        let name = links.name(outcome).unwrap_or_else(|| self.symbol(targets[0]).name);
        Link { kind, file, line, column, name, from, confidence, call, targets, is_super, is_cut }
    }
}
