use serde::{Deserialize, Serialize};

use crate::SymbolInfo;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SearchRequest {
    /// Whatever was typed or pasted into the box.
    pub query: String,
    /// The most hits to return. Without it: ten ranked ones, or all of any other kind.
    #[serde(default)]
    pub top: Option<usize>,
    #[serde(default)]
    pub using: Using,
    /// Whether hits carry a [`Snippet`], for which their files must be read.
    #[serde(default)]
    pub snippets: bool,
    /// Whether very long lines among a hit's `matches` come whole.
    #[serde(default)]
    pub whole_lines: bool,
    /// Whether the response has a [`Breakdown`].
    #[serde(default)]
    pub breakdown: bool,
}

/// Asks where a query's exact text or regular expression matches in one file.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct MatchesRequest {
    pub query: String,
    pub path: String,
}

/// Which signals rank the hits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Using {
    /// All that is ready.
    #[default]
    Hybrid,
    /// Keywords and the static word table, which need no model.
    Instant,
    Keyword,
    /// The model's vectors alone.
    Vector,
}

impl Using {
    pub fn needs_model(self) -> bool {
        matches!(self, Self::Hybrid | Self::Vector)
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(hashmap_as_object))]
pub struct SearchResponse {
    pub query: String,
    pub kind: QueryKind,
    pub filters: Vec<Filter>,
    pub hits: Vec<Hit>,
    /// For exact text and regular expressions: all that matched, whatever `top` is.
    pub total: Option<MatchCount>,
    /// What a person should know about these hits, or about there being none.
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub breakdown: Option<Breakdown>,
}

/// The whole result, whatever `top` is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Breakdown {
    /// The query without its filters.
    pub text: String,
    /// All hits, or all matches of a pattern. A ranking has no end, and so no counts.
    pub count: Option<usize>,
    pub files: Option<usize>,
    /// A greater `top` would give more hits.
    pub has_more: bool,
    pub suggestions: Vec<Suggestion>,
}

/// A filter that keeps a part of the result.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Suggestion {
    pub filter: String,
    /// The `count` of the query with this filter.
    pub count: Option<usize>,
}

/// How a query was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum QueryKind {
    /// Words, names or code, ranked.
    Words,
    /// `"exact text"`
    Exact,
    /// `/regex/`
    Regex,
    /// `file.py:120`, or an address in a disassembly.
    Place,
    /// `POST /api/users/42` or a URL, which a route serves.
    Route,
    StackTrace,
    Diff,
    /// `like:TARGET`
    Similar,
    /// Filters alone, or nothing at all.
    Filters,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Filter {
    pub field: FilterField,
    pub value: String,
    pub negated: bool,
    /// The filter as it stands in the query.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum FilterField {
    Path,
    Lang,
    Kind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct MatchCount {
    pub matches: usize,
    pub lines: usize,
    pub files: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Hit {
    #[serde(flatten)]
    pub symbol: SymbolInfo,
    /// Falls along the list, and compares within one list only.
    pub score: f32,
    /// Why it ranked, in phrases for a person.
    pub reasons: Vec<String>,
    /// The very lines that were asked for: matches of a pattern, a frame, changes, calls.
    pub matches: Vec<CodeLine>,
    pub snippet: Option<Snippet>,
}

/// A few lines of a hit, in both forms. Line numbers jump where lines are left out.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Snippet {
    /// The declaration and the start of its doc.
    pub signature: Vec<CodeLine>,
    /// The declaration and the lines that match best.
    pub body: Vec<CodeLine>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CodeLine {
    pub line: u32,
    /// A very long line is cut around its first mark, with `…`.
    pub text: String,
    /// Where the matches in `text` start and end, in UTF-16 code units.
    pub marks: Vec<(u32, u32)>,
}
