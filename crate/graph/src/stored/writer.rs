//! Makes the sections of a graph, and holds the links of no more than one page meanwhile.

use std::ops::Range;

use super::{
    HEAD, LinkPage, SymbolPage, TracePage,
    pairs::{self, RELATIONS, sorted},
    routes, tables,
};
use crate::{
    SymbolId,
    columns::Encoder,
    draft::{Draft, DraftFile},
    hash::{Key, key_of},
    sources::Names,
};

/// In symbols and links. Between the two sizes, the paths decide where a page ends, so that an edit
/// leaves the ends of the other pages where they are.
const PAGE_SIZES: Range<usize> = 8_000..24_000;
const ONE_PATH_IN: u32 = 8;

pub(crate) struct Writer<'a> {
    draft: &'a Draft,
    names: &'a Names,
    /// By file: its places in the draft's symbols.
    symbols: Vec<Range<usize>>,
    pages: Vec<WrittenPage>,
    /// The files since the last page, and their size.
    open: Vec<DraftFile>,
    open_size: usize,
    /// The pairs of two [`Relation`](super::Relation)s.
    using: Vec<(SymbolId, u32)>,
    cutting: Vec<(Key, u32)>,
}

struct WrittenPage {
    file_count: u32,
    symbols: Range<usize>,
    links: Vec<u8>,
    traces: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub fn new(draft: &'a Draft, names: &'a Names) -> Self {
        let (symbols, pages, open, open_size, using, cutting) = Default::default();
        Self { draft, names, symbols, pages, open, open_size, using, cutting }
    }

    /// Takes every file, in order.
    pub fn add(&mut self, file: DraftFile) {
        let (number, first) = (self.symbols.len() as u32, self.next_symbol());
        let count = self.draft.symbols[first..].partition_point(|symbol| symbol.file == number);
        self.symbols.push(first..first + count);
        self.open_size += file.links.len() + count;
        let may_end = self.open_size >= PAGE_SIZES.start && file.path.is_multiple_of(ONE_PATH_IN);
        self.open.push(file);
        if may_end || self.open_size >= PAGE_SIZES.end {
            self.end_page();
        }
    }

    /// `importance` is by symbol.
    pub fn finish(mut self, importance: &[u8]) -> Vec<Vec<u8>> {
        self.end_page();
        let mut head = Encoder::default();
        head.column(self.pages.iter().map(|page| page.file_count));
        head.column(self.symbols.iter().map(|own| own.len() as u32));
        // A file's own symbol, the first, does not count.
        let most = |own: &Range<usize>| importance[own.clone()].iter().skip(1).copied().max();
        head.column(self.symbols.iter().map(|own| most(own).unwrap_or(0).into()));

        let Draft { routes, tables, symbols, .. } = self.draft;
        let mut sections = vec![Vec::new(), routes::encode(routes), tables::encode(tables)];
        sections.extend(self.pages.iter().map(|WrittenPage { symbols: own, .. }| {
            let (symbols, importance) = (&symbols[own.clone()], &importance[own.clone()]);
            SymbolPage::encode(own.start as SymbolId, symbols, importance, self.names)
        }));
        sections.extend(self.pages.iter_mut().map(|page| std::mem::take(&mut page.links)));
        sections.extend(self.pages.iter_mut().map(|page| std::mem::take(&mut page.traces)));
        for relation in self.into_relations() {
            let parts = pairs::encode(&sorted(relation));
            head.column(parts.iter().map(|part| part.0));
            sections.extend(parts.into_iter().map(|part| part.1));
        }
        sections[HEAD] = head.0;
        sections
    }

    fn next_symbol(&self) -> usize {
        self.symbols.last().map_or(0, |own| own.end)
    }

    fn end_page(&mut self) {
        let (files, page) = (std::mem::take(&mut self.open), self.pages.len() as u32);
        if files.is_empty() {
            return;
        }
        let mut using = Vec::new();
        for DraftFile { links, outcomes, .. } in &files {
            using.extend(outcomes.iter().flat_map(|it| &it.targets).map(|&id| (id, page)));
            let cut = links.iter().filter(|link| outcomes[link.outcome as usize].manner.is_cut);
            self.cutting.extend(cut.map(|link| (key_of(self.names.text(link.name)), page)));
        }
        self.using.extend(sorted(using));
        let symbols = self.pages.last().map_or(0, |page| page.symbols.end)..self.next_symbol();
        self.pages.push(WrittenPage {
            file_count: files.len() as u32,
            links: LinkPage::encode(&files, &self.draft.symbols, self.names),
            traces: TracePage::encode(&files, &self.draft.symbols[symbols.clone()]),
            symbols,
        });
        self.open_size = 0;
    }

    /// In the order of [`Relation`](super::Relation).
    fn into_relations(self) -> [Vec<(u32, u32)>; RELATIONS] {
        let Draft { symbols, inherits, overrides, constructs, imports, .. } = self.draft;
        let defining = self.pages.iter().zip(0..).flat_map(|(page, number)| {
            let named = symbols[page.symbols.clone()].iter().filter(|symbol| symbol.name != 0);
            named.map(move |symbol| (key_of(self.names.text(symbol.name)), number))
        });
        let turned = |all: &[(u32, u32)]| all.iter().map(|&(left, right)| (right, left)).collect();
        [
            defining.collect(),
            self.using,
            self.cutting,
            symbols.iter().filter_map(|symbol| Some((symbol.owner?, symbol.file))).collect(),
            inherits.clone(),
            turned(inherits),
            overrides.clone(),
            turned(overrides),
            constructs.clone(),
            turned(constructs),
            imports.clone(),
        ]
    }
}
