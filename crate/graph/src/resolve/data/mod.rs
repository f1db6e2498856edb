//! Joins the files' tables, migrations and models into one schema, and leads queries to it.
//!
//! As with routes, all of it is done anew in each pass. A project without tables skips it.

mod accesses;
mod attributes;
mod models;
mod rows;
mod schema;

use dowse_types::{DataFacts, LinkKind, NameIndex, Site};

use self::schema::Schema;
use super::{
    Resolver,
    findings::Findings,
    project::{DefId, FileId},
    sites::Resolution,
};
use crate::{Confidence, Copies, SymbolId, Table, draft::DraftSymbol};

/// The tables, each with definitions in place of symbols.
#[derive(Default)]
pub(super) struct JoinedData {
    pub tables: Vec<Table>,
    /// Each definition whose owner is not the code around it, with the table that is, if any.
    owners: Vec<(DefId, Option<DefId>)>,
}

struct Joiner<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    /// By file.
    facts: Vec<&'a DataFacts>,
    schema: Schema<'a>,
    /// Each site with its file, how sure it is, and its targets.
    links: Vec<(FileId, Site, Confidence, Vec<DefId>)>,
}

impl Resolver<'_> {
    /// Adds to the links of `files`. `inherits` has each type with a direct supertype.
    pub fn join_data(&mut self, files: &mut [Findings], inherits: &[(DefId, DefId)]) -> JoinedData {
        let facts = Vec::from_iter(self.project.files.iter().map(|file| &file.source.data));
        if facts.iter().all(|it| it.tables.is_empty()) {
            return JoinedData::default();
        }
        let mut joiner =
            Joiner { resolver: self, facts, schema: Schema::default(), links: Vec::new() };
        // What linking has remembered depends on which files it had to resolve.
        joiner.resolver.forget();
        joiner.declare_tables(inherits);
        let attributes = joiner.attributes();
        for (file, own) in (0..).zip(&*files) {
            joiner.resolver.forget();
            joiner.link_accesses(file);
            joiner.link_attributes(file, &attributes, own);
        }
        let Joiner { schema, mut links, .. } = joiner;
        links.sort_by_key(|(file, site, confidence, _)| {
            (*file, site.line, site.column, site.kind, *confidence)
        });
        links.dedup_by_key(|(file, site, ..)| (*file, site.line, site.column, site.kind));
        for (file, site, confidence, targets) in links {
            files[file as usize].join(site, Resolution::new(site.kind, confidence, targets));
        }
        self.forget();
        schema.finish(&self.project)
    }
}

impl<'a> Joiner<'_, 'a> {
    fn text(&self, file: FileId, name: NameIndex) -> &'a str {
        self.resolver.project.text(self.resolver.project.file(file).names[name as usize])
    }

    fn definition(&self, file: FileId, index: u32) -> DefId {
        self.resolver.project.file(file).first_definition + index
    }

    fn add_link(&mut self, file: FileId, site: Site, confidence: Confidence, targets: Vec<DefId>) {
        debug_assert!(matches!(site.kind, LinkKind::Read | LinkKind::Write));
        self.links.extend((!targets.is_empty()).then_some((file, site, confidence, targets)));
    }
}

impl JoinedData {
    pub fn definitions(&self) -> impl Iterator<Item = DefId> {
        let copies = self.tables.iter().flat_map(|table| table.columns.iter().chain([&table.own]));
        copies.flat_map(Copies::all)
    }

    /// Puts the tables in terms of symbols, and makes each the owner of its columns.
    pub fn into_tables(
        mut self,
        symbol: impl Fn(DefId) -> Option<SymbolId>,
        symbols: &mut [DraftSymbol],
    ) -> Vec<Table> {
        for (id, owner) in self.owners {
            if let Some(id) = symbol(id) {
                symbols[id as usize].owner = owner.and_then(&symbol).filter(|&owner| owner != id);
            }
        }
        for table in &mut self.tables {
            for copies in table.columns.iter_mut().chain([&mut table.own]) {
                for list in [&mut copies.schema, &mut copies.models] {
                    *list = list.iter().copied().filter_map(&symbol).collect();
                }
            }
        }
        self.tables
    }
}
