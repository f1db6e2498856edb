//! The languages' folders agree with each other and with the manual.

use std::collections::HashMap;

use dowse_languages::{
    LANGUAGES, Language, SERVERS, is_manifest, is_project_file, needs_head, pack_of,
};

#[test]
fn nothing_is_claimed_twice() {
    let mut owners = HashMap::new();
    for language in LANGUAGES {
        for (kind, texts) in [
            ("name", &[language.folder][..]),
            ("name", language.aliases),
            ("ending", language.endings),
            ("file name", language.file_names),
            ("interpreter", language.interpreters),
            ("opening", language.opening.as_slice()),
        ] {
            for &text in texts {
                assert_eq!(text, text.to_lowercase(), "{}", language.folder);
                let other = owners.insert((kind, text), language.folder);
                assert_eq!(other, None, "{} also has the {kind} {text}", language.folder);
            }
        }
    }
    for server in SERVERS {
        assert_eq!(owners.insert(("server", server.name), server.program), None);
    }
}

#[test]
fn each_language_is_found_by_all_that_it_claims() {
    for language in LANGUAGES {
        let by_ending = language.endings.iter().map(|ending| format!("a/b.{ending}"));
        for path in by_ending.chain(language.file_names.iter().map(|name| format!("a/{name}"))) {
            let found = Language::by_name_or_head(&path.to_uppercase(), "#!/bin/sh");
            assert_eq!(found.folder, language.folder, "{path}");
            assert!(!needs_head(&path), "{path}");
        }
        for program in language.interpreters {
            let head = format!("#!/usr/bin/env {program}\n");
            assert_eq!(Language::by_name_or_head("run", &head).folder, language.folder);
        }
        for alias in language.aliases {
            assert_eq!(Language::named(alias).map(|it| it.folder), Some(language.folder));
        }
        assert!(language.manifests.iter().all(|name| is_manifest(name)));
        assert!(language.project_endings.iter().all(|end| is_project_file(&format!("Shop.{end}"))));
    }
}

#[test]
fn a_name_or_family_is_that_of_a_language_which_is_no_variant() {
    for language in LANGUAGES {
        assert!(!language.title.is_empty(), "{}", language.folder);
        for name in language.linking.family.into_iter().chain([language.name]) {
            assert_eq!(Language::in_folder(name).map(|it| it.name), Some(name));
        }
        let head = language.linking.family.and_then(Language::in_folder);
        assert_eq!(head.and_then(|head| head.linking.family), None, "{}", language.folder);
    }
    assert!(["tsx", "notebook"].into_iter().all(|name| Language::named(name).is_none()));
}

#[test]
fn a_pack_goes_by_the_settings_then_the_name_then_the_head() {
    assert_eq!(pack_of(Some("php"), "a.py", None), Some("dynamic"));
    assert_eq!(pack_of(None, "a.py", Some("#!/usr/bin/ruby")), Some("web"));
    assert_eq!(pack_of(None, "a.tpl", Some("<p>\n<?php echo 1;")), Some("dynamic"));
    assert_eq!(pack_of(None, "run", Some("plain words")), None);
    assert!(needs_head("bin/run"));
}

#[test]
fn a_server_is_asked_about_every_language_that_shares_it() {
    let server = SERVERS.iter().find(|server| server.name == "typescript").unwrap();
    for (path, id) in [
        ("a.ts", Some("typescript")),
        ("a.cts", Some("typescript")),
        ("a.TSX", Some("typescriptreact")),
        ("a.mjs", Some("javascript")),
        ("a.jsx", Some("javascriptreact")),
        ("a.vue", None),
    ] {
        assert_eq!(server.language_of(path), id, "{path}");
    }
}

#[test]
fn the_manual_lists_each_language_under_its_pack() {
    let page = include_str!("../../../docs/languages.md");
    let table = page.lines().skip_while(|line| *line != "| Pack | Languages |").skip(2);
    let rows = table.map_while(|row| row.strip_prefix("| `")?.split_once("` | "));
    for language in LANGUAGES.iter().filter(|language| language.name == language.folder) {
        let names_it = |listed: &str| listed.split([' ', ',', ';']).any(|w| w == language.title);
        let packs = rows.clone().filter(|(_, listed)| names_it(listed)).map(|(pack, _)| pack);
        assert_eq!(Vec::from_iter(packs), language.pack.as_slice(), "{}", language.title);
    }
}

#[test]
fn the_manual_lists_each_server() {
    let page = include_str!("../../../docs/command.md");
    for server in SERVERS {
        assert!(page.contains(&format!("`{}`", server.name)), "{}", server.name);
    }
}
