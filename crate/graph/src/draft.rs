//! The graph between resolving and storing. Links are too many to hold, and come file by file.

use dowse_types::LinkKind;

use crate::{Confidence, Route, SymbolId, SymbolKind, Table, hash::Key, sources::Name};

/// All but the links.
pub(crate) struct Draft {
    pub symbols: Vec<DraftSymbol>,
    pub routes: Vec<Route>,
    pub tables: Vec<Table>,
    /// Each type with a direct supertype. This and the next three are sorted.
    pub inherits: Vec<(SymbolId, SymbolId)>,
    /// Each method with one that it overrides or implements, however far up.
    pub overrides: Vec<(SymbolId, SymbolId)>,
    /// Each constructor with a type whose creation runs it.
    pub constructs: Vec<(SymbolId, SymbolId)>,
    /// Each file with a file that it imports.
    pub imports: Vec<(u32, u32)>,
}

pub(crate) struct DraftFile {
    /// The hash of its path.
    pub path: u32,
    /// By line and column.
    pub links: Vec<DraftLink>,
    pub outcomes: Vec<Outcome>,
    /// What resolving its sites read, besides the names that it has itself. Sorted.
    pub keys: Vec<Key>,
    /// A hash of the file, of all that it read, and of its targets.
    pub seal: u64,
}

pub(crate) struct DraftSymbol {
    pub file: u32,
    pub line: u32,
    pub name: Name,
    /// How many of its file's earlier definitions have its name.
    pub rank: u32,
    pub kind: SymbolKind,
    pub owner: Option<SymbolId>,
    /// Itself, or if it is only data or an alias, the symbol around it.
    pub ranked_as: SymbolId,
    pub is_test: bool,
}

pub(crate) struct DraftLink {
    /// Its place among its file's sites, from 1; or 0 if joining the routes made it.
    pub site: u32,
    pub line: u32,
    pub column: u32,
    pub name: Name,
    pub from: SymbolId,
    /// Its place among its file's.
    pub outcome: u32,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Outcome {
    pub manner: Manner,
    pub targets: Vec<SymbolId>,
}

/// How a link leads to its targets. [`Link`](crate::Link) explains the fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Manner {
    pub kind: LinkKind,
    pub confidence: Confidence,
    pub call: Option<Confidence>,
    pub is_super: bool,
    pub is_cut: bool,
}

impl Manner {
    pub fn to_bits(self) -> u32 {
        self.kind as u32
            | (self.confidence as u32) << 3
            | self.call.map_or(3, |call| call as u32) << 5
            | u32::from(self.is_super) << 7
            | u32::from(self.is_cut) << 8
    }

    pub fn from_bits(bits: u32) -> Self {
        use Confidence::{External, Possible, Resolved};
        let confidence = |at: u32| [Resolved, Possible, External].get(at as usize & 3).copied();
        Self {
            kind: LinkKind::ALL[bits as usize & 7],
            confidence: confidence(bits >> 3).unwrap_or(External),
            call: confidence(bits >> 5),
            is_super: bits >> 7 & 1 != 0,
            is_cut: bits >> 8 & 1 != 0,
        }
    }
}
