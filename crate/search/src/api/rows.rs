//! The index, written out whole.

use dowse_types::{ChunkKind, ChunkMode, LinkKind, Visibility};
use serde::Serialize;

use crate::Certainty;

#[derive(Clone, Debug, Serialize)]
pub struct ChunkRow {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    pub name: String,
    pub qualified_name: String,
    pub kind: ChunkKind,
    pub visibility: Visibility,
    pub language: String,
    pub signature: String,
    pub doc: String,
    pub card: String,
    pub chunk_mode: ChunkMode,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct LinkRow {
    pub path: String,
    /// Where the name stands.
    pub line: u32,
    pub column: u32,
    pub name: String,
    pub kind: LinkKind,
    pub confidence: Certainty,
    /// The definition that a resolved link reaches, or the first of a possible link's candidates.
    pub to: Option<NamePlace>,
    /// What a possible link may reach.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<NamePlace>,
    /// There are more candidates than these: any definition of the name may be one.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more_candidates: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct RouteRow {
    /// In upper case, or `ANY`.
    pub method: String,
    /// Whole, from `/`, with each parameter as `{name}`.
    pub route: String,
    /// Where the handler is, or if it is not in the project, where the route is declared.
    pub path: String,
    pub line: u32,
    pub name: Option<String>,
    pub qualified_name: Option<String>,
    pub framework: String,
    pub declared: LinePlace,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LinePlace {
    pub path: String,
    pub line: u32,
}

/// Where a definition's name stands.
#[derive(Clone, Debug, Serialize)]
pub struct NamePlace {
    pub path: String,
    pub line: u32,
    pub name: String,
}
