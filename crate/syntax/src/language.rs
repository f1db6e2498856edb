//! How each language is parsed, as its `parser.toml` says.
//!
//! `docs/adding-a-language.md` describes each key.

use std::{
    collections::BTreeMap,
    sync::{LazyLock, OnceLock},
};

use dowse_languages::Comment;
use dowse_types::{ChunkKind, Visibility};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

/// The parser's files in a language's folder, with TOML turned into JSON.
#[derive(Clone, Copy, Default)]
pub(crate) struct Folder {
    pub name: &'static str,
    pub settings: &'static str,
    pub chunks: &'static str,
    pub reference_rules: &'static str,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub folder: Folder,
    #[serde(skip)]
    pub name: &'static str,
    #[serde(skip)]
    pub comment: Comment,
    /// Whether the text is sentences, whose first words say more than its rarest.
    #[serde(skip)]
    pub is_prose: bool,
    pub format: Format,
    /// The folder whose grammar and queries are used, if not this one.
    pub grammar: Option<String>,
    /// The folder whose grammar is tried too, where this one finds errors.
    pub dialect: Option<String>,
    /// Whether a page may start with code between two lines of `---`.
    pub has_frontmatter: bool,
    pub claims: Option<Claim>,
    pub nodes: Nodes,
    pub names: Names,
    pub visibility: VisibilityRules,
    pub disguises: Vec<Disguise>,
    /// Whether a disguise hides block comments, which are then read from between the nodes.
    pub has_disguised_comments: bool,
    /// Disguises that need more room than their text has. They show in signatures.
    pub rewrites: Vec<Disguise>,
    pub macros: Option<Macros>,
    pub headings: Vec<Heading>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    Code,
    /// A page with scripts in it.
    Markup,
    /// A page with the members of a C# class in it.
    Razor,
    Notebook,
    Markdown,
    Objdump,
    Ida,
    /// C that a decompiler wrote.
    Decompiled,
    /// Cut at headings, blank lines and shallow indentation.
    #[default]
    Text,
}

/// Takes files from another language by their content.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Claim {
    from: Vec<String>,
    pattern: Pattern,
}

/// Kinds of syntax nodes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Nodes {
    pub comments: Vec<String>,
    pub attributes: Vec<String>,
    /// Nodes whose children are statements.
    pub blocks: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Names {
    /// What stands between an owner and a name.
    pub separators: Vec<String>,
    pub ignored_owners: Vec<String>,
    /// Whether a function with an owner before its name is a method.
    pub owned_are_methods: bool,
    /// Whether a parameter's name comes before its type with no colon between them.
    pub parameter_first: bool,
    /// Whether optional parameters stand together in brackets, as in `f(a, {b, c})`.
    pub parameter_groups: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct VisibilityRules {
    pub default: Visibility,
    pub member: Option<Visibility>,
    pub keywords: BTreeMap<String, Visibility>,
    /// Keywords that count only outside types, as `static` does in C++.
    pub top_level_keywords: BTreeMap<String, Visibility>,
    /// How the lines start that overrule the rest, from above a declaration.
    pub attributes: BTreeMap<String, Visibility>,
    /// What a private name starts with.
    pub private_prefixes: Vec<String>,
    /// A leading capital makes a name public.
    pub capital: bool,
    /// For the names that a file's export list leaves out.
    pub unlisted: Option<Visibility>,
}

/// Text that the grammar cannot read, and what it is shown in its place.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Disguise {
    pub pattern: Pattern,
    #[serde(default)]
    pub with: String,
}

/// Whose macros a language has. Seeing through them takes more than a pattern.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Macros {
    C,
    Rust,
}

/// A line that starts a chunk in a language without a grammar. The first group is its name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Heading {
    pub pattern: Pattern,
    pub kind: Option<ChunkKind>,
    /// A definition's last line, if that is not a closing bracket.
    pub until: Option<Pattern>,
}

/// A regular expression over bytes, compiled on first use. `^` and `$` match at each line.
#[derive(Deserialize)]
#[serde(from = "String")]
pub(crate) struct Pattern {
    text: String,
    compiled: OnceLock<Regex>,
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { text, compiled: OnceLock::new() }
    }
}

impl Pattern {
    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| {
            let built = RegexBuilder::new(&self.text).unicode(false).multi_line(true).build();
            built.expect("a test compiles every pattern")
        })
    }
}

const FOLDERS: &[Folder] = include!(concat!(env!("OUT_DIR"), "/folders.rs"));

/// A claim looks this far into a file.
const CLAIM_BYTES: usize = 64 * 1024;

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let load = |folder: &Folder| {
        let own = serde_json::from_str(folder.settings).expect(folder.name);
        let shared = dowse_languages::Language::in_folder(folder.name).expect(folder.name);
        let &dowse_languages::Language { name, comment, is_prose, .. } = shared;
        Language { folder: *folder, name, comment, is_prose, ..own }
    };
    FOLDERS.iter().map(load).collect()
});

impl Language {
    pub fn of(path: &str, text: &str) -> &'static Self {
        let named = Self::in_folder(dowse_languages::Language::by_name_or_head(path, text).folder);
        let head = &text.as_bytes()[..text.len().min(CLAIM_BYTES)];
        let holds = |claim: &Claim| {
            claim.from.iter().any(|from| from == named.folder.name)
                && claim.pattern.regex().is_match(head)
        };
        Self::find(|language| language.claims.as_ref().is_some_and(holds)).unwrap_or(named)
    }

    pub fn in_folder(name: &str) -> &'static Self {
        Self::named(name).expect("a folder of this name")
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::find(|language| language.folder.name == name)
    }

    /// The language whose grammar reads this one's code.
    pub fn parsed_as(&'static self) -> &'static Self {
        self.grammar.as_deref().map_or(self, Self::in_folder)
    }

    fn find(test: impl Fn(&Self) -> bool) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| test(language))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_and_has_the_group_that_is_read() {
        for language in LANGUAGES.iter() {
            let disguises = language.disguises.iter().chain(&language.rewrites);
            let disguises = disguises.map(|disguise| &disguise.pattern);
            for pattern in disguises.chain(language.headings.iter().map(|rule| &rule.pattern)) {
                assert_eq!(pattern.regex().captures_len(), 2, "{}", pattern.text);
            }
            let ends = language.headings.iter().filter_map(|heading| heading.until.as_ref());
            for pattern in ends.chain(language.claims.iter().map(|claim| &claim.pattern)) {
                assert!(!pattern.regex().is_match(b"plain words\n"), "{}", pattern.text);
            }
        }
    }

    #[test]
    fn each_language_names_the_pack_that_holds_its_grammar() {
        let pack_of = |folder| dowse_languages::Language::in_folder(folder).unwrap().pack;
        for language in LANGUAGES.iter() {
            let pack = pack_of(language.folder.name);
            let folder = language.parsed_as().folder.name;
            let grammar = dowse_grammars::GRAMMARS.iter().find(|grammar| grammar.name == folder);
            assert_eq!(pack, grammar.map(|grammar| grammar.pack), "{folder}");
            // The pack is chosen before the text is read, so no dialect or claim can ask for another.
            if let Some(dialect) = &language.dialect {
                assert_eq!(pack, pack_of(dialect));
            }
            for from in language.claims.iter().flat_map(|claim| &claim.from) {
                assert!(pack.is_none() || pack == pack_of(from));
            }
        }
    }
}
