//! Every call and link of one project a language, against what its `calls.txt` and
//! `uses.txt` say.

use std::fs;

use dowse_languages::LANGUAGES;

use crate::{
    annotation::{self, Notes},
    project,
};

/// The lines whose annotations are not what the graph gives.
fn differences(folder: &str, case: &str, notes: Notes) -> Vec<String> {
    let files = annotation::files(case);
    let facts = project::parse(&files);
    for facts in &facts {
        assert_eq!(facts.outline.fallback, None, "{folder}");
    }
    let actual = annotation::annotate(&files, &project::link(&files, &facts), notes);
    let wrong = case.lines().zip(actual.lines()).filter(|(expected, actual)| expected != actual);
    wrong.map(|(expected, actual)| format!("{folder}:\n- {expected}\n+ {actual}")).collect()
}

#[test]
fn each_language_links_its_calls() {
    let mut wrong = Vec::new();
    for language in LANGUAGES {
        let folder = language.folder;
        match fs::read_to_string(format!("../languages/data/{folder}/calls.txt")) {
            Ok(case) => wrong.extend(differences(folder, &case, annotation::calls)),
            // A variant has the calls of the language whose name it bears.
            Err(error) => {
                let has_grammar = dowse_grammars::find(folder).is_some();
                assert!(!has_grammar || language.name != folder, "{folder}/calls.txt: {error}");
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn each_language_links_its_other_uses() {
    let mut wrong = Vec::new();
    for folder in LANGUAGES.iter().map(|language| language.folder) {
        let read = |file| fs::read_to_string(format!("../languages/data/{folder}/{file}"));
        match read("uses.txt") {
            Ok(case) => wrong.extend(differences(folder, &case, annotation::uses)),
            Err(error) => assert!(
                !read("references.toml").is_ok_and(|rules| rules.contains("[patterns]")),
                "{folder}/uses.txt: {error}"
            ),
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
