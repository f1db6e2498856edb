use dowse_types::{FileRole, SkipCause};
use serde::{Deserialize, Serialize};

use crate::SymbolInfo;

/// A file, or a skipped folder.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FileRow {
    pub path: String,
    pub status: FileStatus,
    pub folder: bool,
    pub language: Option<String>,
    pub role: FileRole,
    pub lines: u32,
    pub bytes: u64,
    pub cause: Option<SkipCause>,
    /// Whether it is indexed, but some of its lines could not be read as code.
    pub partial: bool,
    /// Why it was skipped, or which lines could not be read and why.
    pub reason: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum FileStatus {
    Indexed,
    Skipped,
}

/// A file for its owner to read: nothing in it is masked.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FileView {
    pub path: String,
    pub language: String,
    pub text: String,
    /// Definitions and headings, in the file's order.
    pub outline: Vec<OutlineItem>,
    /// The symbols that are too small for the outline, such as fields.
    pub minor_symbols: Vec<SymbolInfo>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct OutlineItem {
    pub symbol: SymbolInfo,
    /// 0 at the top of the file.
    pub depth: u32,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CompletionRequest {
    /// Part of a name or path. If empty, the most central symbols are offered.
    pub text: String,
    /// Twenty unless given.
    #[serde(default)]
    pub top: Option<usize>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Completion {
    /// A symbol, or a file's own chunk.
    pub symbol: SymbolInfo,
    /// A short target for it, to be written after `@`.
    pub mention: String,
}
