//! From a file's text to its facts and cards. A language is a folder in `languages/`.
//!
//! A reader for the file's format (`code`, `text`, `listing`) makes a sketch of the pieces that it
//! recognises. `layout` turns that into chunks that hold every line, and `cards` describes them.

mod cards;
mod code;
mod comments;
mod language;
mod layout;
mod limits;
mod listing;
mod parser;
mod references;
mod shortfall;
mod text;

use language::Language;
pub use limits::{MAX_LINE_BYTES, MAX_NESTING, MAX_TOKENS};
pub use parser::Parser;

/// The grammar pack that parsing this file needs; with `None`, any parser will do.
///
/// `language` is the one that the settings give it. `head` is the start of the file's text.
/// It matters only where [`needs_head`] says so.
pub fn pack_of(language: Option<&str>, path: &str, head: Option<&str>) -> Option<&'static str> {
    let by_itself = || Language::by_name_or_head(path, head.unwrap_or_default());
    language.and_then(Language::named).unwrap_or_else(by_itself).pack.as_deref()
}

/// Whether its start, such as a shebang, could change this file's pack.
pub fn needs_head(path: &str) -> bool {
    Language::by_file_name(path).is_none()
}
