//! The graph as sections of bytes, each decoded when it is first needed. See `docs/format.md`.
//!
//! Neighbouring files form a page, which has a section of symbols, one of links and one of traces.

mod links;
mod pairs;
mod routes;
mod symbols;
mod tables;
mod traces;
mod writer;

use std::{ops::Range, sync::OnceLock};

pub(crate) use links::LinkPage;
pub(crate) use pairs::{Relation, sorted};
use symbols::SymbolPage;
pub(crate) use traces::TracePage;
pub(crate) use writer::Writer;

use crate::{
    Route, Symbol, SymbolId,
    columns::{Decoder, Spans},
    tables::Tables,
};

const HEAD: usize = 0;
const ROUTES: usize = 1;
const TABLES: usize = 2;
/// All pages' symbols come first, then their links, then their traces, and last the relations.
const FIRST_PAGE: usize = 3;

type Read = dyn Fn(usize) -> Vec<u8> + Send + Sync;

pub(crate) struct Stored {
    read: Box<Read>,
    /// The files of each page.
    pub files: Spans,
    /// The symbols of each file.
    pub symbols: Spans,
    /// By file: the most of any symbol in it but its own.
    importance: Vec<u32>,
    pages: Vec<Page>,
    relations: [Vec<PairSection>; pairs::RELATIONS],
    routes: OnceLock<Vec<Route>>,
    tables: OnceLock<Tables>,
}

#[derive(Default)]
struct Page {
    symbols: OnceLock<SymbolPage>,
    links: OnceLock<LinkPage>,
}

struct PairSection {
    at: usize,
    first_left: u32,
    pairs: OnceLock<Vec<(u32, u32)>>,
}

impl Stored {
    pub fn open(read: Box<Read>) -> Self {
        let head = read(HEAD);
        let mut head = Decoder(&head);
        let (files, symbols, importance) = (head.spans(), head.spans(), head.column());
        let pages: Vec<Page> = (0..files.count()).map(|_| Page::default()).collect();
        let mut places = FIRST_PAGE + 3 * pages.len()..;
        let section = |(first_left, at)| PairSection { at, first_left, pairs: OnceLock::new() };
        let relations = std::array::from_fn(|_| {
            head.column().into_iter().zip(&mut places).map(section).collect()
        });
        let (routes, tables) = Default::default();
        Self { read, files, symbols, importance, pages, relations, routes, tables }
    }

    pub fn symbol(&self, id: SymbolId) -> Symbol<'_> {
        let file = self.symbols.find(id);
        let page = self.files.find(file);
        let symbols = self.pages[page as usize].symbols.get_or_init(|| self.read_symbols(page));
        symbols.symbol(id - self.symbols_of(page).start, id, file)
    }

    pub fn symbols_of(&self, page: u32) -> Range<SymbolId> {
        let files = self.files.get(page);
        self.symbols.get(files.start).start..self.symbols.get(files.end).start
    }

    pub fn file_importance(&self, file: u32) -> f32 {
        symbols::share(self.importance.get(file as usize).copied().unwrap_or(0))
    }

    pub fn links(&self, page: u32) -> &LinkPage {
        self.pages[page as usize].links.get_or_init(|| self.read_links(page))
    }

    /// This and the next two are for a pass that needs the page once.
    pub fn read_symbols(&self, page: u32) -> SymbolPage {
        SymbolPage::decode(&self.section(0, page))
    }

    pub fn read_links(&self, page: u32) -> LinkPage {
        LinkPage::decode(&self.section(1, page))
    }

    pub fn read_traces(&self, page: u32) -> TracePage {
        TracePage::decode(&self.section(2, page))
    }

    pub fn routes(&self) -> &[Route] {
        self.routes.get_or_init(|| routes::decode(&(self.read)(ROUTES)))
    }

    pub fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| Tables::new(tables::decode(&(self.read)(TABLES))))
    }

    /// In ascending order.
    pub fn related(&self, relation: Relation, left: u32) -> impl Iterator<Item = u32> {
        let sections = &self.relations[relation as usize];
        let started = &sections[..sections.partition_point(|section| section.first_left <= left)];
        let pairs = started.last().map_or(&[][..], |section| {
            section.pairs.get_or_init(|| pairs::decode(&(self.read)(section.at)))
        });
        pairs::rights(pairs, left)
    }

    fn section(&self, series: usize, page: u32) -> Vec<u8> {
        (self.read)(FIRST_PAGE + series * self.pages.len() + page as usize)
    }
}
