//! Which files count, and their text.
//!
//! Nothing here touches a file system. A [`Walker`] is fed folder listings and answers with the
//! folders worth listing next; [`decode`] turns the bytes of a listed file into text. Whatever
//! either leaves out is accounted for by a [`Skipped`](dowse_types::Skipped).

mod archive;
mod content;
mod encoding;
mod error;
mod excess;
mod git;
pub mod limits;
mod listings;
mod names;
mod notebook;
mod path;
mod patterns;
mod rule_files;
mod rules;
mod settings;
mod walker;
mod word_set;

pub use archive::Archive;
pub use content::{decode, secret_in, unreadable};
pub use encoding::text_of;
pub use error::Error;
pub use excess::check_size;
pub use git::{GitConfig, GitFolders, GlobalIgnore, Membership, membership};
pub use listings::Listings;
pub use names::{is_archive, is_build_file};
pub use rule_files::{Fetched, Files};
pub use rules::Overrides;
pub use settings::{SETTINGS_FILE, check_pattern, parse_settings};
pub use walker::{Entry, EntryKind, Folders, Walked, Walker, walk, walk_again};

/// Raise this when the same bytes would give another text, or another reason to skip.
pub const INTAKE_REVISION: u32 = 2;
