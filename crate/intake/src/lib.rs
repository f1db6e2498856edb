//! Which files count, and their text.
//!
//! Nothing here touches a file system. A [`Walker`] is fed folder listings and answers with the
//! folders worth listing next; [`decode`] turns the bytes of a listed file into text. Whatever
//! either leaves out is accounted for by a [`Skipped`](dowse_types::Skipped).

mod archive;
mod content;
mod encoding;
mod error;
pub mod limits;
mod names;
mod notebook;
mod patterns;
mod rules;
mod settings;
mod walker;

pub use archive::Archive;
pub use content::{decode, unreadable};
pub use encoding::text_of;
pub use error::Error;
pub use rules::Overrides;
pub use settings::{SETTINGS_FILE, parse_settings};
pub use walker::{Entry, EntryKind, Folders, RuleFile, Walked, Walker, walk};

/// Raise this when the same bytes would give another text, or another verdict.
pub const INTAKE_REVISION: u32 = 1;
