//! The ways in which code uses a name.

use serde::{Deserialize, Serialize};

/// In the order in which lists of references show them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum LinkKind {
    /// A client's request that reaches a route's handler, or the line that declares the route.
    Route,
    Call,
    /// A template or component that is rendered, included or extended.
    Template,
    Write,
    /// A value that is read. So is a function that is handed on.
    Read,
    Inherit,
    Type,
    Import,
    /// Prose or a comment that names an environment variable. The graph has no such links.
    Documentation,
}

impl LinkKind {
    /// In the order of their numbers.
    pub const ALL: [Self; 9] = {
        use LinkKind::*;
        [Route, Call, Template, Write, Read, Inherit, Type, Import, Documentation]
    };

    /// The heading of a list of such links.
    pub fn title(self) -> &'static str {
        match self {
            Self::Route => "Routes and requests",
            Self::Call => "Callers",
            Self::Template => "Rendered by",
            Self::Write => "Writes",
            Self::Read => "Reads",
            Self::Inherit => "Extended by",
            Self::Type => "Uses as a type",
            Self::Import => "Imports",
            Self::Documentation => "Documented in",
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Route => "route",
            Self::Call => "call",
            Self::Template => "template",
            Self::Write => "write",
            Self::Read => "read",
            Self::Inherit => "inherit",
            Self::Type => "type",
            Self::Import => "import",
            Self::Documentation => "documentation",
        }
    }
}
