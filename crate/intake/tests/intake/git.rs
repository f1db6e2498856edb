//! Which files count: the real git is the judge.

use std::{fs, path::Path, process::Command};

use dowse_intake::{
    Entry, Fetched, Files, Folders, Membership, Overrides, Walked, Walker, membership, walk,
};
use dowse_types::path::{is_within, resolve};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::{Tree, listed};

const FOLDERS: &[&str] = &["a", "b", "doc", "a b", "ü"];
const FILES: &[&str] =
    &["x.c", "y.c", "x.log", "Y.LOG", "ab", "#n", "!n", "{a,b}", "1.c", "n ", "[a]"];
const PIECES: &[&str] = &[
    "a",
    "A",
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

pub fn git(root: &Path, arguments: &[&str]) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "core.excludesFile=", "-c", "user.name=A", "-c", "user.email=a@example.com"])
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1")
        .args(arguments);
    let output = git.current_dir(root).output().expect("git is installed");
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[derive(Clone, Debug)]
struct Repository {
    hash: &'static str,
    ignores_case: bool,
    exclude: Vec<String>,
    /// The folder of a repository inside this one.
    nested: Option<&'static str>,
    added: Vec<Index>,
    index_form: &'static str,
}

fn repository() -> impl Strategy<Value = Repository> {
    let forms = &["--index-version=2", "--index-version=4", "--split-index"];
    let nested = proptest::option::of(select(&["b", "a/doc"]));
    (
        select(&["sha1", "sha256"]),
        any::<bool>(),
        vec(pattern(), 0..2),
        nested,
        vec(any::<Index>(), 8),
        select(forms),
    )
        .prop_map(|(hash, ignores_case, exclude, nested, added, index_form)| Repository {
            hash,
            ignores_case,
            exclude,
            nested,
            added,
            index_form,
        })
}

impl Repository {
    fn make(&self, root: &Path, files: &[(String, String)]) {
        git(root, &["init", "--quiet", "--template=", "--object-format", self.hash]);
        git(root, &["config", "core.ignorecase", &self.ignores_case.to_string()]);
        write(&root.join(".git/info/exclude"), &self.exclude.join("\n"));
        let added = self.added.iter().map(|at| at.get(files).0.as_str());
        let added: Vec<&str> = added.collect();
        let run = |command: &[&str], paths: &[&str]| {
            git(
                root,
                &[
                    &["--literal-pathspecs", "-c", "splitIndex.maxPercentChange=100"],
                    command,
                    &["--"],
                    paths,
                ]
                .concat(),
            )
        };
        run(&["add", "--force"], &added[..6]);
        run(&["update-index", self.index_form], &[]);
        // These leave their marks in a split index, and the second needs version 3.
        run(&["update-index", "--force-remove"], &added[..2]);
        run(&["add", "--force", "--intent-to-add"], &added[6..]);
        if let Some(folder) = self.nested {
            git(root, &["init", "--quiet", "--template=", folder]);
        }
    }
}

/// Git names a nested repository without going into it.
fn listed_by_git(root: &Path) -> Vec<String> {
    let output = git(root, &["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    let files_of = |path: &str| match path.ends_with('/') {
        true => listed_by_git(&root.join(path)).iter().map(|p| format!("{path}{p}")).collect(),
        false => vec![path.to_owned()],
    };
    let mut paths: Vec<String> = output.split_terminator('\0').flat_map(files_of).collect();
    paths.sort_unstable();
    paths
}

pub fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// As in a browser, nothing outside `root` can be seen.
pub fn tree_of(root: &Path) -> Tree {
    let (mut tree, mut folders) = (Tree::default(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
            match fs::read(&path) {
                Ok(bytes) => drop(tree.files.insert(name, bytes)),
                Err(_) => folders.push(path),
            }
        }
    }
    tree
}

pub fn walk_as_the_page_does(tree: &mut Tree) -> Walked {
    let (mut walker, mut fetched) = (Walker::new(Overrides::default()), Fetched::default());
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        let entries = tree.list(&folder).unwrap();
        while let lacking = walker.lacks(&folder, &entries, &mut fetched)
            && !lacking.is_empty()
        {
            for path in lacking.into_keys() {
                let content = tree.files.get(&path).cloned().ok_or("not found".to_owned());
                fetched.add(path, content);
            }
        }
        folders.extend(walker.visit(&folder, &entries, &mut fetched).unwrap());
    }
    walker.finish()
}

/// One folder of a work tree, opened as the project.
struct Subfolder {
    tree: Tree,
    folder: &'static str,
}

impl Folders for Subfolder {
    fn list(&mut self, folder: &str) -> Result<Vec<Entry>, String> {
        self.tree.list(&resolve(self.folder, folder))
    }
}

impl Files for Subfolder {
    fn read_start(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>, String> {
        self.tree.read_start(&resolve(self.folder, path), most)
    }

    fn path_in_work_tree(&self) -> Option<String> {
        Some(self.folder.to_owned())
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn lists_what_git_lists(files in project(), repository in repository()) {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        for (path, text) in &files {
            write(&root.join(path), text);
        }
        repository.make(root, &files);
        let expected = listed_by_git(root);

        let mut tree = tree_of(root);
        let walked = tree.walk().unwrap();
        prop_assert_eq!(&listed(&walked), &expected);
        for (path, _) in files.iter().filter(|(path, _)| !expected.contains(path)) {
            let accounts = walked.listing.skipped.iter().filter(|s| is_within(path, &s.path));
            prop_assert_eq!(accounts.count(), 1, "{}", path);
        }
        prop_assert_eq!(walk_as_the_page_does(&mut tree), walked);

        let mut inside = Subfolder { tree, folder: "a" };
        if membership(&mut inside).unwrap() != Some(Membership::Ignored) {
            let walked = walk(&mut inside, Overrides::default()).unwrap();
            let expected: Vec<_> = expected.iter().filter_map(|p| p.strip_prefix("a/")).collect();
            prop_assert_eq!(listed(&walked), expected);
        }
    }
}
