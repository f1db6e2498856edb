//! The index, written out whole.

use dowse_types::{ChunkKind, ChunkMode, Visibility};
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
pub struct CallRow {
    pub path: String,
    /// The line of the callee's name.
    pub line: u32,
    pub name: String,
    pub confidence: Certainty,
    /// The definition that a resolved call reaches, or the first of a possible call's candidates.
    pub to: Option<NamePlace>,
    /// What a possible call may reach.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<NamePlace>,
}

/// Where a definition's name stands.
#[derive(Clone, Debug, Serialize)]
pub struct NamePlace {
    pub path: String,
    pub line: u32,
    pub name: String,
}
