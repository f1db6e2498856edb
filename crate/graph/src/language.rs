//! How each language links its files together.

/// Which files see each other's top-level names without an import.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sharing {
    /// None: each file is a module.
    File,
    /// None, and a module's path makes it a member of its folder's module.
    Tree,
    /// Those of one folder.
    Folder,
    /// All, within the namespaces that they declare.
    Global,
}

/// How to read what an import names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Imports {
    /// A path from the importing file, or one that a build file maps.
    Relative,
    /// A path from the importing file, or the end of a file's path.
    Suffix,
    /// A namespace or one of its members.
    Namespace,
    Python,
    Rust,
    Go,
    Dart,
}

pub(crate) struct Language {
    /// Names as the parser gives them. Languages of one entry can call each other.
    pub names: &'static [&'static str],
    /// Another entry's first name, if the two can call each other.
    pub family: Option<&'static str>,
    pub sharing: Sharing,
    pub imports: Imports,
    /// What may follow an imported path to make a file's, in the order in which it is tried.
    pub endings: &'static [&'static str],
    /// Functions of one name are told apart by their parameters.
    pub overloads: bool,
    /// Functions of one name and length are the clauses of one function.
    pub clauses: bool,
    /// A namespace sees the members of those whose names begin its own.
    pub nested_namespaces: bool,
    /// A variable may hold a type or a module.
    pub types_are_values: bool,
    /// A type implements every interface whose methods it has.
    pub structural: bool,
    /// Collections hand out their elements wrapped in an option.
    pub wraps_elements: bool,
    /// Iterating over a map gives its keys, not pairs.
    pub iterates_keys: bool,
    /// A bare name may be a method of a receiver that the code does not show, as in a mixin.
    pub hidden_receivers: bool,
    /// A module implements others, as a type does.
    pub modules_are_types: bool,
    /// The method that a subscript calls.
    pub indexer: &'static str,
}

const ANY: Language = Language {
    names: &[],
    family: None,
    sharing: Sharing::Global,
    imports: Imports::Namespace,
    endings: &[""],
    overloads: false,
    clauses: false,
    nested_namespaces: false,
    types_are_values: false,
    structural: false,
    wraps_elements: false,
    iterates_keys: false,
    hidden_receivers: false,
    modules_are_types: false,
    indexer: "",
};

#[rustfmt::skip]
const SCRIPT_ENDINGS: &[&str] = &[
    "", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".vue", ".svelte",
    "/index.ts", "/index.tsx", "/index.js", "/index.jsx", "/index.mjs", "/index.d.ts",
];

/// A language that is not listed has global names and imports namespaces.
const LANGUAGES: &[Language] = &[
    Language {
        names: &["python", "notebook"],
        sharing: Sharing::Tree,
        imports: Imports::Python,
        endings: &["/__init__.py", "/__init__.pyi"],
        types_are_values: true,
        iterates_keys: true,
        indexer: "__getitem__",
        ..ANY
    },
    Language {
        names: &["typescript", "tsx", "javascript", "vue", "svelte", "astro", "html"],
        sharing: Sharing::File,
        imports: Imports::Relative,
        endings: SCRIPT_ENDINGS,
        types_are_values: true,
        ..ANY
    },
    Language {
        names: &["rust"],
        sharing: Sharing::Tree,
        imports: Imports::Rust,
        endings: &["/mod.rs", "/lib.rs", "/main.rs"],
        wraps_elements: true,
        ..ANY
    },
    Language {
        names: &["go"],
        sharing: Sharing::Folder,
        imports: Imports::Go,
        structural: true,
        ..ANY
    },
    Language { names: &["java"], overloads: true, ..ANY },
    Language {
        names: &["kotlin", "scala"],
        family: Some("java"),
        overloads: true,
        hidden_receivers: true,
        indexer: "get",
        ..ANY
    },
    Language {
        names: &["csharp", "razor"],
        overloads: true,
        nested_namespaces: true,
        indexer: "this[]",
        ..ANY
    },
    Language {
        names: &["c", "cpp"],
        overloads: true,
        nested_namespaces: true,
        indexer: "operator[]",
        ..ANY
    },
    Language {
        names: &["dart"],
        sharing: Sharing::File,
        imports: Imports::Dart,
        indexer: "[]",
        ..ANY
    },
    Language { names: &["swift"], overloads: true, indexer: "subscript", ..ANY },
    Language {
        names: &["ruby"],
        endings: &[".rb", ""],
        types_are_values: true,
        hidden_receivers: true,
        indexer: "[]",
        ..ANY
    },
    Language { names: &["elixir"], overloads: true, clauses: true, modules_are_types: true, ..ANY },
    Language { names: &["haskell"], clauses: true, ..ANY },
    Language {
        names: &["gleam"],
        sharing: Sharing::File,
        imports: Imports::Suffix,
        endings: &[".gleam"],
        ..ANY
    },
    Language {
        names: &["lua"],
        imports: Imports::Suffix,
        endings: &[".lua", "/init.lua"],
        types_are_values: true,
        ..ANY
    },
    Language {
        names: &["zig"],
        sharing: Sharing::File,
        imports: Imports::Suffix,
        endings: &["", ".zig"],
        types_are_values: true,
        ..ANY
    },
];

impl Language {
    pub fn named(name: &str) -> &'static Self {
        LANGUAGES.iter().find(|language| language.names.contains(&name)).unwrap_or(&ANY)
    }
}
