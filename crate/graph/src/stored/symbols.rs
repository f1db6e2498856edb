//! The symbols of one page.

use crate::columns::{Decoder, Encoder, Texts, after, gap};
use crate::{Symbol, SymbolId, SymbolKind, draft::DraftSymbol, sources::Names};

pub(crate) struct SymbolPage {
    names: Texts,
    lines: Vec<u32>,
    kinds: Vec<u32>,
    owners: Vec<u32>,
    importance: Vec<u32>,
}

impl SymbolPage {
    /// `first` is the id of the first of `symbols`, and `importance` is theirs.
    pub(super) fn encode(
        first: SymbolId,
        symbols: &[DraftSymbol],
        importance: &[u8],
        names: &Names,
    ) -> Vec<u8> {
        let symbols = || symbols.iter();
        let mut page = Encoder::default();
        page.texts(symbols().map(|symbol| names.text(symbol.name)));
        page.gaps(symbols().map(|symbol| symbol.line));
        page.column(symbols().map(|symbol| (symbol.kind as u32) << 1 | u32::from(symbol.is_test)));
        let owners = symbols().zip(first..);
        page.column(owners.map(|(symbol, id)| symbol.owner.map_or(0, |owner| gap(id, owner) + 1)));
        page.column(importance.iter().copied().map(u32::from));
        page.0
    }

    pub(super) fn decode(bytes: &[u8]) -> Self {
        let mut page = Decoder(bytes);
        Self {
            names: page.texts(),
            lines: page.gaps(),
            kinds: page.column(),
            owners: page.column(),
            importance: page.column(),
        }
    }

    /// `at` is the symbol's place in the page. A page that could not be read gives blanks.
    pub fn symbol(&self, at: u32, id: SymbolId, file: u32) -> Symbol<'_> {
        let of = |column: &[u32]| column.get(at as usize).copied().unwrap_or(0);
        Symbol {
            id,
            file,
            line: of(&self.lines).max(1),
            name: self.names.get(at),
            kind: SymbolKind::ALL[of(&self.kinds) as usize >> 1],
            owner: of(&self.owners).checked_sub(1).map(|gap| after(id, gap)),
            is_test: of(&self.kinds) & 1 != 0,
            importance: share(of(&self.importance)),
        }
    }
}

/// An importance as it is stored, from 0 to 1.
pub(super) fn share(importance: u32) -> f32 {
    importance as f32 / f32::from(u8::MAX)
}
