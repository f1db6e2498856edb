//! What a file's name and first lines say about it.

use crate::{LANGUAGES, Language};

/// Sorted texts, each with its language's place in [`LANGUAGES`].
type Lookup = &'static [(&'static str, u16)];

static ENDINGS: Lookup = generated!("endings.rs");
static FILE_NAMES: Lookup = generated!("file_names.rs");
static MANIFESTS: &[&str] = generated!("manifests.rs");
static PROJECT_ENDINGS: &[&str] = generated!("project_endings.rs");

/// An opening must stand this early, since a host that chooses a pack reads little more.
const OPENING_BYTES: usize = 1024;

/// The grammar pack that parsing this file needs; with `None`, any parser will do.
///
/// `language` is the one that the settings give it. `head` is the start of the file's text.
/// It matters only where [`needs_head`] says so.
pub fn pack_of(language: Option<&str>, path: &str, head: Option<&str>) -> Option<&'static str> {
    let by_itself = || Language::by_name_or_head(path, head.unwrap_or_default());
    language.and_then(Language::in_folder).unwrap_or_else(by_itself).pack
}

/// Whether its start, such as a shebang, could change this file's pack.
pub fn needs_head(path: &str) -> bool {
    Language::by_file_name(path).is_none()
}

/// Whether a file of this name, such as `Cargo.toml`, stands at the top of a package.
pub fn is_manifest(name: &str) -> bool {
    MANIFESTS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether this is a manifest that is named after its project, such as `Shop.csproj`.
pub fn is_project_file(name: &str) -> bool {
    let is_known = |ending| PROJECT_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending));
    name.rsplit_once('.').is_some_and(|(_, ending)| is_known(ending))
}

impl Language {
    /// A file that no language takes is `text`.
    pub fn by_name_or_head(path: &str, head: &str) -> &'static Self {
        Self::by_file_name(path)
            .or_else(|| Self::by_shebang(head))
            .or_else(|| Self::by_opening(head))
            .or_else(|| Self::in_folder("text"))
            .expect("a folder for plain text")
    }

    /// By the whole name, or else by its ending.
    pub fn by_file_name(path: &str) -> Option<&'static Self> {
        let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
        look_up(FILE_NAMES, &name).or_else(|| Self::by_ending(name.rsplit_once('.')?.1))
    }

    /// Takes an ending in lower case, without the dot.
    pub fn by_ending(ending: &str) -> Option<&'static Self> {
        look_up(ENDINGS, ending)
    }

    /// Finds `python` in `#!/usr/bin/env -S python3.12 -u`.
    fn by_shebang(head: &str) -> Option<&'static Self> {
        head.strip_prefix("#!")?.lines().next()?.split_whitespace().find_map(|word| {
            let program = word.rsplit('/').next()?;
            let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
            LANGUAGES.iter().find(|language| language.interpreters.contains(&program))
        })
    }

    fn by_opening(head: &str) -> Option<&'static Self> {
        let head = head[..head.floor_char_boundary(OPENING_BYTES)].trim_start().to_lowercase();
        // Markup may come first. Prose may not, nor a fence around an example.
        let lines = head.lines().take_while(|line| head.starts_with('<') && !line.contains("```"));
        let opens = |opening: &str| {
            head.starts_with(opening) || lines.clone().any(|l| l.trim_start().starts_with(opening))
        };
        LANGUAGES.iter().find(|language| language.opening.is_some_and(opens))
    }
}

fn look_up(table: Lookup, text: &str) -> Option<&'static Language> {
    let at = table.binary_search_by_key(&text, |entry| entry.0).ok()?;
    Some(&LANGUAGES[usize::from(table[at].1)])
}

/// How a language names its test files, without their ending.
#[derive(Debug)]
pub struct TestFiles {
    pub place: Place,
    pub names: &'static [&'static str],
    pub prefixes: &'static [&'static str],
    pub suffixes: &'static [&'static str],
}

/// Where in a project a language's names for test files hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Anywhere,
    /// Outside the source folders. No file inside them is a test by its name.
    Top,
    /// Inside the source folders. Outside them, the names that all languages use hold.
    Source,
}

impl TestFiles {
    pub(crate) const DEFAULT: Self =
        Self { place: Place::Anywhere, names: &[], prefixes: &[], suffixes: &[] };

    pub fn matches(&self, stem: &str) -> bool {
        self.names.contains(&stem)
            || self.prefixes.iter().any(|prefix| stem.starts_with(prefix))
            || self.suffixes.iter().any(|suffix| stem.ends_with(suffix))
    }
}
