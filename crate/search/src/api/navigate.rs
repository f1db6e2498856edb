use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::SymbolInfo;

/// How sure it is that a call reaches a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    Resolved,
    Possible,
    /// It reaches nothing in this project.
    External,
}

/// A name that was clicked.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct NameAt {
    pub path: String,
    pub line: u32,
    pub name: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Definitions {
    /// `possible` where only the name agrees, `external` where there are none.
    pub confidence: Certainty,
    /// The likeliest first.
    pub symbols: Vec<SymbolInfo>,
}

/// The callers, or the callees, of what a target names.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Calls {
    /// What the target names. A bare name may name several.
    pub symbols: Vec<SymbolInfo>,
    /// One for each place of a call and what it may reach; resolved ones first.
    pub calls: Vec<CallSite>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CallSite {
    pub path: String,
    pub line: u32,
    /// The name as the call has it.
    pub name: String,
    /// The line of the call, without its indentation.
    pub text: String,
    pub confidence: Certainty,
    pub from: SymbolInfo,
    /// `None` for an external call.
    pub to: Option<SymbolInfo>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CallPathRequest {
    pub from: String,
    pub to: String,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CallPath {
    /// What the two targets name.
    pub from: Vec<SymbolInfo>,
    pub to: Vec<SymbolInfo>,
    /// In order. Empty if no calls lead from the one to the other.
    pub calls: Vec<CallSite>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ImpactRequest {
    /// A target, or a unified diff.
    pub target: String,
    /// How many calls away to look; three unless given.
    #[serde(default)]
    pub hops: Option<u32>,
}

/// What may break when some symbols change.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Impact {
    pub changed: Vec<SymbolInfo>,
    /// Callers outside the tests, the nearest first.
    pub callers: Vec<Affected>,
    pub tests: Vec<Affected>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Affected {
    pub symbol: SymbolInfo,
    pub hops: u32,
    /// That of the least certain call on the way.
    pub confidence: Certainty,
    /// The line of its call towards the change.
    pub call_line: u32,
    /// The qualified name of what it calls there.
    pub calls: String,
}
