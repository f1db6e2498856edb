//! Submodules and worktrees, as git makes them.

use std::path::Path;

use crate::{
    git::{git, tree_of, walk_as_the_page_does, write},
    listed, reason,
};

fn repository(root: &Path, files: &[(&str, &str)]) {
    files.iter().for_each(|(path, text)| write(&root.join(path), text));
    git(root, &["init", "--quiet", "--template="]);
    git(root, &["add", "--force", "."]);
    git(root, &["commit", "--quiet", "--message", "Start"]);
}

#[test]
fn a_submodule_has_its_own_rules_and_index() {
    let scratch = tempfile::tempdir().unwrap();
    let root = scratch.path().join("app");
    repository(
        &scratch.path().join("ui"),
        &[(".gitignore", "*.log"), ("lib/a.js", ""), ("kept.log", "")],
    );
    repository(&root, &[(".gitignore", "lib/\nextern/")]);
    git(
        &root,
        &["-c", "protocol.file.allow=always", "submodule", "add", "-f", "../ui", "extern/ui"],
    );
    ["extern/ui/new.log", "extern/other.js"].iter().for_each(|path| write(&root.join(path), ""));

    let walked = walk_as_the_page_does(&mut tree_of(&root));
    assert_eq!(
        listed(&walked)[2..],
        ["extern/ui/.gitignore", "extern/ui/kept.log", "extern/ui/lib/a.js"]
    );
    assert_eq!(reason(&walked, "extern/other.js"), "ignored by `extern/` (.gitignore:2)");
}

#[test]
fn a_worktree_is_a_copy_only_where_its_original_is_indexed() {
    let scratch = tempfile::tempdir().unwrap();
    let (work, app) = (scratch.path().join("work"), scratch.path().join("work/app"));
    repository(&app, &[("a.py", "")]);
    git(&app, &["worktree", "add", "trees/inside"]);
    git(&app, &["worktree", "add", "../beside"]);
    let other = scratch.path().join("other");
    repository(&other, &[("b.py", "")]);
    git(&other, &["worktree", "add", "../work/of-other"]);

    let walked = walk_as_the_page_does(&mut tree_of(&work));
    assert_eq!(listed(&walked), ["app/a.py", "of-other/b.py"]);
    for copy in ["app/trees/inside", "beside"] {
        assert_eq!(reason(&walked, copy), "a copy of the project: it is a linked git worktree");
    }
}

#[test]
fn a_damaged_index_tracks_no_more_than_the_whole_one() {
    let scratch = tempfile::tempdir().unwrap();
    repository(scratch.path(), &[(".gitignore", "*.log"), ("kept.log", "")]);
    write(&scratch.path().join("private.log"), "");
    for version in ["2", "4"] {
        git(scratch.path(), &["update-index", "--index-version", version]);
        let mut tree = tree_of(scratch.path());
        let index = tree.files[".git/index"].clone();
        assert_eq!(listed(&tree.walk().unwrap()), [".gitignore", "kept.log"]);
        for at in 0..index.len() {
            for damaged in
                [index[..at].to_vec(), [&index[..at], &[0xff], &index[at + 1..]].concat()]
            {
                tree.files.insert(".git/index".into(), damaged);
                assert!(!listed(&tree.walk().unwrap()).contains(&"private.log"));
            }
        }
    }
}
