//! What a file's name says about the values in it.

use dowse_types::words::words;

use crate::has;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Dialect {
    /// A word without quotes is a name: `password = given`.
    #[default]
    Code,
    /// The rest of the line is a value: `password: correct horse`.
    Settings,
    /// The next word is a value: `PASSWORD=hunter ./start`.
    Shell,
    /// Sentences, with samples of the others among them.
    Prose,
    /// Any of the others.
    Message,
}

#[derive(Clone, Copy, Default)]
pub struct FileKind {
    pub dialect: Dialect,
    /// In these, `password` is given the word for it in some language.
    pub is_translation: bool,
    /// Tests are full of made-up identifiers that look like keys.
    pub is_test: bool,
}

const SETTINGS: &str = "yml yaml ini cfg cnf conf config properties env toml service mk mak \
    makefile gnumakefile justfile npmrc yarnrc netrc pypirc gitconfig xcconfig neon hocon ovpn \
    caddyfile credentials secrets htaccess repo desktop ldif";
const SHELL: &str = "sh bash zsh ksh fish bats bat cmd envrc bashrc zshrc profile bash_profile \
    dockerfile containerfile procfile crontab cmake cmakelists";
const PROSE: &str = "md mdx markdown rst adoc asciidoc txt text org log http rest csv tsv readme";
/// Endings that come after the one that counts.
const TEMPLATES: &str = "example sample template tmpl tpl dist local default j2 jinja erb in bak \
    dev development prod production staging test ci";
const TRANSLATION_WORDS: &str = "i18n l10n intl locale locales lang langs language languages \
    translation translations localization localizations messages strings po pot resx arb xlf xliff";

/// Code in a folder such as `messages` is a translation only if its path names a language.
const CATALOGUES: &str = "json xml po pot resx arb xlf xliff strings";

const TEST_WORDS: &str = "test tests spec specs testdata fixture fixtures";

impl FileKind {
    pub fn of(path: &str, text: &str) -> Self {
        let is_test = words(path).any(|word| has(TEST_WORDS, &word.to_lowercase()));
        let path = path.to_lowercase();
        let name = path.rsplit('/').next().unwrap_or_default();
        let ending = name.rsplit('.').find(|piece| !has(TEMPLATES, piece)).unwrap_or_default();
        let stem = name.trim_start_matches('.').split('.').next().unwrap_or_default();
        let first_line = text.lines().next().unwrap_or_default();
        let dialect = if has(SETTINGS, ending) || name.starts_with(".env") {
            Dialect::Settings
        } else if has(SHELL, ending) || has("dockerfile cmakelists", stem) {
            Dialect::Shell
        } else if first_line.starts_with("#!") {
            if first_line.ends_with("sh") { Dialect::Shell } else { Dialect::Code }
        } else if has(PROSE, ending) {
            Dialect::Prose
        } else if ending == stem || has("ps1 psm1", ending) {
            Dialect::Message
        } else {
            Dialect::Code
        };
        // As in `locales/fr.json`, `messages_fr.properties` and `fr.po`.
        let is_catalogue = name.starts_with("messages_") || has(TRANSLATION_WORDS, stem);
        let mut parts = path.split('/').chain([ending]);
        let is_in_catalogues = parts.any(|part| has(TRANSLATION_WORDS, part))
            && (dialect != Dialect::Code || has(CATALOGUES, ending) || names_locale(&path));
        Self {
            dialect,
            is_test: is_test || stem.ends_with("tests"),
            is_translation: is_catalogue || is_in_catalogues,
        }
    }
}

/// As in `lang/fr/auth.php` and `i18n/picker-pt-BR.js`.
fn names_locale(path: &str) -> bool {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let mut own = stem.rsplit('/').take(2).flat_map(|part| part.split(['-', '_', '.']));
    own.any(|word| word.len() == 2 || word.len() == 3 && !has("src lib app", word))
}
