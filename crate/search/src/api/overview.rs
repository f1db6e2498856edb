//! What a project is, and where to start reading it.

use serde::Serialize;

use crate::{LinePlace, RouteRow, Span, SymbolInfo};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Overview {
    pub description: Option<Description>,
    /// Those that shape the code most come first.
    pub frameworks: Vec<FrameworkUse>,
    /// The packages of a project that has several, the largest first.
    pub parts: Vec<ProjectPart>,
    pub files: usize,
    pub lines: u64,
    pub symbols: usize,
    /// The largest first.
    pub languages: Vec<LanguageShare>,
    /// By kind.
    pub entry_points: Vec<EntryPoint>,
    /// A few routes, from different parts of the application.
    pub main_routes: Vec<RouteRow>,
    pub route_count: usize,
    /// The most important first.
    pub central: Vec<CentralSymbol>,
    pub modules: Vec<Module>,
    pub dependencies: Vec<ModuleDependency>,
    /// Questions about this project that are worth asking. Names stand in backticks.
    pub questions: Vec<String>,
}

/// The first paragraph of a README, without its markup.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Description {
    pub text: String,
    pub source: Span,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FrameworkUse {
    pub name: String,
    /// The dependency that shows it, or else a route.
    pub source: LinePlace,
}

/// A folder with a manifest of its own.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ProjectPart {
    /// It ends with `/`.
    pub path: String,
    /// The first sentence of its README.
    pub summary: Option<String>,
    pub frameworks: Vec<String>,
    /// The language of most of its code.
    pub language: String,
    /// Those of its own code, without tests and the parts within it.
    pub lines: u64,
}

/// A place where the project's code starts to run, other than a route.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct EntryPoint {
    pub kind: EntryPointKind,
    /// What people know it by: a program's file, a page's path, a command's word.
    pub name: String,
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum EntryPointKind {
    Program,
    /// The file through which other code uses a library.
    Library,
    Page,
    Job,
    Command,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LanguageShare {
    pub language: String,
    pub files: usize,
    pub lines: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CentralSymbol {
    pub symbol: SymbolInfo,
    /// How many references it has, of every kind. A very large project's are not counted.
    pub uses: Option<usize>,
}

/// A folder or a file of the product's own code, chosen so that a project has about a dozen.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Module {
    /// A folder's ends with `/`; the root's is empty.
    pub path: String,
    pub files: usize,
    pub lines: u64,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ModuleDependency {
    pub from: String,
    pub to: String,
    /// How many resolved calls lead from the one to the other.
    pub calls: usize,
}
