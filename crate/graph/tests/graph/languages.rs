//! Every call and link of one project a language, against what its `calls.txt` says.

use std::fs;

use dowse_languages::LANGUAGES;

use crate::{annotation, project};

/// The lines whose annotations are not what the graph gives.
fn differences(folder: &str, case: &str) -> Vec<String> {
    let files = annotation::files(case);
    let facts = project::parse(&files);
    for facts in &facts {
        assert_eq!(facts.outline.fallback, None, "{folder}");
    }
    let actual = annotation::annotate(&files, &project::link(&files, &facts));
    let wrong = case.lines().zip(actual.lines()).filter(|(expected, actual)| expected != actual);
    wrong.map(|(expected, actual)| format!("{folder}:\n- {expected}\n+ {actual}")).collect()
}

#[test]
fn each_language_links_its_calls() {
    let mut wrong = Vec::new();
    for language in LANGUAGES {
        let folder = language.folder;
        match fs::read_to_string(format!("../languages/data/{folder}/calls.txt")) {
            Ok(case) => wrong.extend(differences(folder, &case)),
            // A variant has the calls of the language whose name it bears.
            Err(error) => {
                let has_grammar = dowse_grammars::find(folder).is_some();
                assert!(!has_grammar || language.name != folder, "{folder}/calls.txt: {error}");
            }
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
