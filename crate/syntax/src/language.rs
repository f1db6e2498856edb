//! The languages, as their folders describe them, and which of them a file is written in.

use std::sync::LazyLock;

use serde::Deserialize;

/// The files of one folder in `languages/`, with TOML turned into JSON.
#[derive(Default)]
pub(crate) struct Folder {
    pub name: &'static str,
    pub settings: &'static str,
    pub chunks: &'static str,
    pub references: &'static str,
    pub reference_rules: &'static str,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    #[serde(skip)]
    pub folder: Folder,
    pub name: String,
    pub format: String,
    pub pack: Option<String>,
    pub endings: Vec<String>,
    pub interpreters: Vec<String>,
    pub comment: Comment,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Comment {
    pub open: String,
    pub close: String,
}

const FOLDERS: &[Folder] = include!(concat!(env!("OUT_DIR"), "/folders.rs"));

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let load = |folder: &Folder| {
        let mut language: Language = serde_json::from_str(folder.settings).expect(folder.name);
        language.folder = Folder { ..*folder };
        if language.name.is_empty() {
            language.name = folder.name.to_owned();
        }
        language
    };
    FOLDERS.iter().map(load).collect()
});

impl Language {
    pub fn of(path: &str, head: &str) -> &'static Self {
        let ending = path.rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase();
        let shebang = head.lines().next().and_then(|line| line.strip_prefix("#!")).unwrap_or("");
        let runs = |name: &String| shebang.split(['/', ' ']).any(|word| word == name);
        let find = |test: &dyn Fn(&Self) -> bool| LANGUAGES.iter().find(|language| test(language));
        find(&|language| language.endings.contains(&ending))
            .or_else(|| find(&|language| language.interpreters.iter().any(runs)))
            .or_else(|| find(&|language| language.name == "text"))
            .expect("a folder named text")
    }
}
