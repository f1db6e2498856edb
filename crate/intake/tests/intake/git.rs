//! `.gitignore` as git reads it: the real git is the judge.

use std::{fs, path::Path, process::Command};

use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use crate::{Tree, listed};

const FOLDERS: &[&str] = &["a", "b", "doc", "a b", "ü"];
const FILES: &[&str] =
    &["x.c", "y.c", "x.log", "X.LOG", "ab", "#n", "!n", "{a,b}", "1.c", "n ", "[a]"];
const PIECES: &[&str] = &[
    "a",
    "b",
    "doc",
    "a b",
    "ü",
    "*",
    "*",
    "**",
    "**",
    "*.c",
    "x.*",
    "*.log",
    "?",
    "?.c",
    "[xy].c",
    "[!x].c",
    "a[!x]x.c",
    "[a-b]",
    "[[:digit:]].c",
    "a*",
    "a**",
    "**.c",
    "\\#n",
    "#n",
    "\\!n",
    "{a,b}",
    "n\\ ",
    "x.c  ",
    "[a",
    "\\[a\\]",
];

fn folder() -> impl Strategy<Value = String> {
    vec(select(FOLDERS), 0..3).prop_map(|names| names.iter().flat_map(|name| [name, "/"]).collect())
}

fn pattern() -> impl Strategy<Value = String> {
    let pieces = prop_oneof![vec(select(PIECES), 1), vec(select(PIECES), 1..4)];
    (select(&["", "", "!"]), select(&["", "", "/"]), pieces, select(&["", "", "/"]))
        .prop_map(|(not, anchor, pieces, end)| format!("{not}{anchor}{}{end}", pieces.join("/")))
}

fn project() -> impl Strategy<Value = Vec<(String, String)>> {
    let file = (folder(), select(FILES)).prop_map(|(folder, name)| (folder + name, String::new()));
    let rules =
        (prop_oneof![Just(String::new()), folder()], vec(pattern(), 1..6), select(&["\n", "\r\n"]))
            .prop_map(|(folder, patterns, end)| (folder + ".gitignore", patterns.join(end)));
    (vec(file, 40), vec(rules, 1..5)).prop_map(|(files, rules)| [files, rules].concat())
}

fn git(root: &Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "core.excludesFile=", "-c", "core.ignoreCase=false"]).args(arguments);
    let output = git.current_dir(root).output().expect("git is installed");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

proptest! {
    #![proptest_config(Config {
        cases: 100,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn lists_what_git_lists(files in project()) {
        let root = tempfile::tempdir().unwrap();
        let mut tree = Tree { files: files.into_iter().collect(), ..Tree::default() };
        for (path, text) in &tree.files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        git(root.path(), &["init", "--quiet", "--template="]);
        let output = git(root.path(), &["ls-files", "-z", "--others", "--exclude-standard"]);
        let mut expected: Vec<&str> = output.split_terminator('\0').collect();
        expected.sort_unstable();

        let walked = tree.walk().unwrap();
        prop_assert_eq!(listed(&walked), expected);
        for path in tree.files.keys().filter(|path| !listed(&walked).contains(&path.as_str())) {
            let accounts = walked.listing.skipped.iter().filter(|skipped| {
                *path == skipped.path || path.starts_with(&format!("{}/", skipped.path))
            });
            prop_assert_eq!(accounts.count(), 1, "{}", path);
        }
    }
}
