//! The files of a project, before they are read.

use serde::{Deserialize, Serialize};

/// The outcome of walking a project: every file is either listed or accounted for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Listing {
    pub files: Vec<FileEntry>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FileEntry {
    pub path: String,
    pub size: u64,
    /// Microseconds since 1970, or 0 where the time says nothing about the content.
    pub modified: u64,
    /// The user asked for this file, whatever it looks like.
    pub forced: bool,
    /// The language that the project's settings give it, whatever its name suggests.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub language: Option<String>,
}

/// A file, or a whole folder, that is not indexed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Skipped {
    pub path: String,
    pub folder: bool,
    pub cause: SkipCause,
    /// A whole explanation for a person, such as the rule and where it stands.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum SkipCause {
    Ignored,
    Binary,
    Minified,
    Generated,
    LockFile,
    Secret,
    TooLarge,
    Unreadable,
    Link,
}
