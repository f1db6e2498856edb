//! A project's files in as little memory as linking can do with. It holds them all at once.

use dowse_types::{
    DataFacts, Definition, LinkKind, Mention, References, Routing, Site, Term, TermIndex, Terms,
};
use rustc_hash::FxBuildHasher;
use string_interner::{StringInterner, Symbol, backend::StringBackend, symbol::SymbolU32};

use crate::{
    columns::{Decoder, Encoder},
    hash::hash_of,
};

/// A name's number, the same in every file. The empty name is 0.
pub(crate) type Name = u32;

/// The files to link, numbered as they are added. Build files such as `go.mod` count too: they say
/// where imports lead.
#[derive(Default)]
pub struct Sources {
    pub(crate) names: Names,
    pub(crate) files: Vec<Source>,
    pub(crate) contents: Vec<Contents>,
}

/// Each name of all files, once.
pub(crate) struct Names(StringInterner<StringBackend<SymbolU32>, FxBuildHasher>);

/// What the rules borrow of a file, for as long as any file is being resolved.
pub(crate) struct Source {
    pub path: String,
    pub language: String,
    /// Of all but its routes and tables, which are joined anew in each pass.
    pub hash: u64,
    /// The names that it mentions as a template does.
    pub mentioned: Vec<Name>,
    pub routing: Routing,
    pub data: DataFacts,
    terms: Box<[Term]>,
    lists: Box<[TermIndex]>,
}

/// What linking takes over of a file, and frees when it is done with it.
pub(crate) struct Contents {
    pub names: Vec<Name>,
    pub definitions: Vec<Definition>,
    pub sites: PackedSites,
}

/// Only the file's own turn needs them, and unpacked they take three times as much.
pub(crate) struct PackedSites(Box<[u8]>);

impl Sources {
    /// Whatever is unsound in `references` is left out.
    pub fn add(&mut self, path: &str, language: &str, mut references: References) {
        if !references.is_sound() {
            references = References::default();
        }
        let names = Vec::from_iter(references.names.split('\n').map(|it| self.names.add(it)));
        if !references.routing.is_sound(&references, names.len()) {
            references.routing = Routing::default();
        }
        if !references.data.is_sound(&references, names.len()) {
            references.data = DataFacts::default();
        }
        let templates = references.sites.iter().filter(|site| site.kind == LinkKind::Template);
        let mentions = templates.filter_map(|site| Mention::load(references.terms(), site.term));
        let mentioned = mentions.flat_map(|it| it.names).map(|at| names[at as usize]).collect();

        let References { names: text, definitions, terms, lists, sites, routing, data } =
            references;
        self.files.push(Source {
            path: path.to_owned(),
            language: language.to_owned(),
            hash: hash_of((text, &definitions, &terms, &lists, &sites)),
            mentioned,
            routing,
            data,
            terms: terms.into(),
            lists: lists.into(),
        });
        self.contents.push(Contents { names, definitions, sites: PackedSites::new(&sites) });
    }
}

impl Source {
    pub fn terms(&self) -> Terms<'_> {
        Terms { all: &self.terms, lists: &self.lists }
    }
}

impl Default for Names {
    fn default() -> Self {
        let mut names = Self(StringInterner::new());
        names.add("");
        names
    }
}

impl Names {
    pub fn count(&self) -> Name {
        self.0.len() as Name
    }

    pub fn find(&self, text: &str) -> Option<Name> {
        self.0.get(text).map(|symbol| symbol.to_usize() as Name)
    }

    pub fn text(&self, name: Name) -> &str {
        let symbol = SymbolU32::try_from_usize(name as usize);
        symbol.and_then(|symbol| self.0.resolve(symbol)).expect("the name is one of these")
    }

    fn add(&mut self, text: &str) -> Name {
        self.0.get_or_intern(text).to_usize() as Name
    }
}

impl PackedSites {
    fn new(sites: &[Site]) -> Self {
        let mut packed = Encoder::default();
        packed.column(sites.iter().map(|site| site.kind as u32));
        packed.gaps(sites.iter().map(|site| site.line));
        packed.column(sites.iter().map(|site| site.column));
        packed.column(sites.iter().map(|site| site.name));
        packed.gaps(sites.iter().map(|site| site.within));
        packed.gaps(sites.iter().map(|site| site.term));
        Self(packed.0.as_slice().into())
    }

    pub fn unpack(&self) -> Vec<Site> {
        let mut packed = Decoder(&self.0);
        let (kinds, lines, columns) = (packed.column(), packed.gaps(), packed.column());
        let (names, withins, terms) = (packed.column(), packed.gaps(), packed.gaps());
        let site = |(at, kind): (usize, u32)| Site {
            kind: LinkKind::ALL[kind as usize],
            line: lines[at],
            column: columns[at],
            name: names[at],
            within: withins[at],
            term: terms[at],
        };
        kinds.into_iter().enumerate().map(site).collect()
    }
}
