//! What is skipped, why, and how to overrule it.

use dowse_intake::{Entry, EntryKind, Error, Overrides, Walker, limits, walk};
use dowse_types::SkipCause;

use crate::{Tree, listed, reason};

#[test]
fn a_reason_names_the_rule_and_an_ignored_folder_is_never_listed() {
    let mut tree = Tree::of(&[
        ".gitignore=\u{feff}tmp/\n",
        ".git/info/exclude=mine.txt",
        "mine.txt",
        "src/.gitignore=# logs\n\n*.log\n",
        "src/.dowseignore=old.py",
        "src/a.log",
        "src/old.py",
        "tmp/deep/a.py",
    ]);
    let walked = tree.walk().unwrap();
    assert_eq!(reason(&walked, "tmp"), "ignored by `tmp/` (.gitignore:1)");
    assert_eq!(reason(&walked, "src/a.log"), "ignored by `*.log` (src/.gitignore:3)");
    assert_eq!(reason(&walked, "src/old.py"), "ignored by `old.py` (src/.dowseignore:1)");
    assert_eq!(reason(&walked, "mine.txt"), "ignored by `mine.txt` (.git/info/exclude:1)");
    assert_eq!(tree.listed, ["", "src"]);
}

#[test]
fn without_a_gitignore_output_is_told_from_source_by_its_place() {
    let source = [
        "App/App.csproj",
        "bin/run.sh",
        "lib/dist/a.py",
        "mobile/pubspec.yaml",
        "src/build/a.py",
        "src/deploy/a.py",
        "vendor/a.go",
        "web/package.json",
    ];
    let output = [
        "App/obj/a.cs",
        "build/a.js",
        "lib/__pycache__/a.txt",
        "mobile/build/a.dart",
        "my-env/pyvenv.cfg",
        "target/a.rs",
        "web/dist/a.js",
        "web/node_modules/a/a.js",
    ];
    assert_eq!(listed(&Tree::of(&[source, output].concat()).walk().unwrap()), source);
}

#[test]
fn with_a_gitignore_a_build_folder_that_it_spares_is_source() {
    let walked = Tree::of(&[".gitignore=*.log", "build/a.js", "node_modules/a.js"]).walk().unwrap();
    assert_eq!(listed(&walked), [".gitignore", "build/a.js"]);
}

#[test]
fn names_tell_what_is_not_source() {
    use SkipCause::*;
    for (name, cause) in [
        (".env", Some(Secret)),
        (".ENV.production", Some(Secret)),
        ("config/prod.env", Some(Secret)),
        (".env_prod", Some(Secret)),
        (".env copy", Some(Secret)),
        (".env~", Some(Secret)),
        (".aws/credentials", Some(Secret)),
        ("id_ed25519", Some(Secret)),
        ("LOGO.PNG", Some(Binary)),
        ("Cargo.lock", Some(LockFile)),
        ("package-lock.json", Some(LockFile)),
        ("app.min.js", Some(Minified)),
        ("app.js.map", Some(Generated)),
        ("app.d.mts.map", Some(Generated)),
        ("redirects.map", None),
        (".env.example", None),
        (".env_sample", None),
        (".environment.yml", None),
        ("env.py", None),
        ("id_ed25519.pub", None),
        ("credentials.py", None),
        ("lock.rs", None),
        ("Makefile", None),
        ("названия с пробелами/模块.PY", None),
    ] {
        let walked = Tree::of(&[name]).walk().unwrap();
        assert_eq!(walked.listing.skipped.first().map(|skipped| skipped.cause), cause, "{name}");
    }
}

#[test]
fn dowseignore_brings_back_whatever_it_names() {
    let walked = Tree::of(&[
        ".dowseignore=!Cargo.lock\n!gen/\n!node_modules/ours/\n",
        ".gitignore=gen/",
        "Cargo.lock",
        "gen/.env",
        "gen/a.py",
        "node_modules/ours/a.js",
        "node_modules/theirs/a.js",
    ])
    .walk()
    .unwrap();
    assert_eq!(listed(&walked)[2..], ["Cargo.lock", "gen/a.py", "node_modules/ours/a.js"]);
    assert_eq!(reason(&walked, "node_modules/theirs"), "installed dependencies");
    let forced: Vec<bool> = walked.listing.files.iter().map(|file| file.forced).collect();
    assert_eq!(forced[2..], [true, false, false]);
}

#[test]
fn a_list_of_exceptions_does_not_open_every_folder() {
    let files = [".dowseignore=*\n!*/\n!*.py", "a.md", "src/a.py", ".venv/a.py"];
    assert_eq!(listed(&Tree::of(&files).walk().unwrap()), ["src/a.py"]);
}

#[test]
fn include_narrows_and_exclude_wins() {
    let files =
        ["a.md", "dist/a.js", "docs/a.py", "src/a.py", "src/a.ts", "src/gen/a.py", "src/.env"];
    for (settings, expected) in [
        (r#"{"include": ["src"]}"#, &["src/a.py", "src/a.ts", "src/gen/a.py"][..]),
        (r#"{"include": ["./src/**"], "exclude": ["src\\gen"]}"#, &["src/a.py", "src/a.ts"]),
        (r#"{"include": ["./src", "!./src/gen"]}"#, &["src/a.py", "src/a.ts"]),
        (r#"{"include": ["**/*.{ts,js}"]}"#, &["src/a.ts"]),
        (r#"{"include": ["*.py"], "exclude": ["gen/"]}"#, &["docs/a.py", "src/a.py"]),
        (r#"{"include": ["src/*.py", "dist/**"]}"#, &["dist/a.js", "src/a.py"]),
        (r#"{"include": ["src/.env"]}"#, &["src/.env"]),
    ] {
        let mut tree = Tree::of(&files);
        tree.files.insert(".dowse.json".into(), settings.into());
        let walked = tree.walk().unwrap();
        assert_eq!(listed(&walked), expected, "{settings}");
        assert_eq!(reason(&walked, "a.md"), r#"not matched by "include" in .dowse.json"#);
    }
}

#[test]
fn the_host_can_force_exact_paths() {
    let mut tree =
        Tree::of(&[".gitignore=*.log\nout/", "a[1].log", "b.log", "out/a.py", "out/b.py"]);
    let force = vec!["a[1].log".to_owned(), "out/a.py".to_owned()];
    let walked = walk(&mut tree, Overrides { force, ..Overrides::default() }).unwrap();
    assert_eq!(listed(&walked), [".gitignore", "a[1].log", "out/a.py"]);
    assert_eq!(reason(&walked, "out/b.py"), "ignored by `out/` (.gitignore:2)");
}

fn entry(name: &str, kind: EntryKind, size: u64) -> Entry {
    Entry { name: name.to_owned(), kind, size, modified: 0 }
}

#[test]
fn sizes_links_and_unreadable_folders_are_accounted_for() {
    let mut walker = Walker::new(Overrides { force: vec!["link".into()], ..Overrides::default() });
    let entries = [
        entry("at-limit.c", EntryKind::File, limits::FILE_BYTES),
        entry("huge.c", EntryKind::File, limits::FILE_BYTES + 1),
        entry("table.csv", EntryKind::File, 3 << 20),
        entry("link", EntryKind::Link, 0),
        entry("private", EntryKind::Folder, 0),
    ];
    assert_eq!(walker.visit("", &entries, &mut Tree::default()).unwrap(), ["private"]);
    walker.give_up("private", "permission denied").unwrap();
    let walked = walker.finish();
    assert_eq!(listed(&walked), ["at-limit.c"]);
    assert_eq!(
        reason(&walked, "huge.c"),
        "too large: 16.1 MiB, and the limit for a file is 16 MiB"
    );
    assert!(reason(&walked, "table.csv").ends_with("a data file is 2 MiB"));
    assert_eq!(reason(&walked, "link"), "symbolic link");
    assert_eq!(reason(&walked, "private"), "unreadable: permission denied");
}

#[test]
fn endless_nesting_ends_at_the_limit() {
    let mut walker = Walker::new(Overrides::default());
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        folders = walker
            .visit(&folder, &[entry("loop", EntryKind::Folder, 0)], &mut Tree::default())
            .unwrap();
    }
    let skipped = walker.finish().listing.skipped;
    assert_eq!(skipped[0].path.split('/').count(), limits::FOLDER_DEPTH + 1);
    assert!(skipped[0].reason.starts_with("too deep"));
}

#[test]
fn too_many_files_are_refused() {
    let entries = vec![entry("a", EntryKind::File, 0); limits::FILE_COUNT + 1];
    assert_eq!(
        Walker::new(Overrides::default()).visit("", &entries, &mut Tree::default()),
        Err(Error::TooManyFiles { largest: "a (500001)".into() })
    );
}

#[test]
fn too_many_bytes_are_refused_with_the_parts_to_leave_out() {
    let files =
        ["all/a/x.c=1234", "all/a/y/z.c=123456", "all/b.c=12345", "all/c/x.c=123", "all/d.c=1"];
    let listing = Tree::of(&files).walk().unwrap().listing;
    assert_eq!(dowse_intake::check_size(&listing, 19), Ok(()));
    assert_eq!(
        dowse_intake::check_size(&listing, 18).unwrap_err().to_string(),
        "the project has 19 bytes of files, and the limit is 18 bytes; choose a smaller folder, or \
         leave some out in .dowseignore. The largest parts are all/a/ (10 bytes), all/b.c (5 bytes), \
         all/c/ (3 bytes)"
    );
}

#[test]
fn only_its_whole_name_forces_a_secret_file() {
    let files = [".dowseignore=!*.json\n!**/.env\n", "a/.env", "package-lock.json", "secrets.json"];
    let walked = Tree::of(&files).walk().unwrap();
    assert_eq!(listed(&walked), [".dowseignore", "a/.env", "package-lock.json"]);
    assert!(reason(&walked, "secrets.json").contains("secret"));
}

#[test]
fn rules_that_are_too_many_to_match_refuse_the_project() {
    let rules = format!(".gitignore=private/\n{}\n", "?".repeat(900_000));
    let error = Tree::of(&[&rules, "private/a.py"]).walk().unwrap_err().to_string();
    assert!(error.contains(".gitignore") && error.contains("too many or too long"), "{error}");
}

#[test]
fn brackets_that_spell_out_a_real_name_mean_that_name() {
    let files = ["app/(shop)/[...slug]/a.ts", "app/[sku]/[user-id].ts", "app/s/a.ts", "lib/a.c"];
    let taken = |rules: &str| {
        let walked = Tree::of(&[&files[..], &[rules]].concat()).walk().unwrap();
        files.map(|file| listed(&walked).contains(&file))
    };
    for (pattern, matches) in [
        ("app/[sku]", [false, true, false, false]),
        ("**/[sku]/**", [false, true, false, false]),
        ("app/[sku]/[user-id].*", [false, true, false, false]),
        (r"app/\[sku\]/", [false, true, false, false]),
        ("app/(shop)/[...slug]/*.ts", [true, false, false, false]),
        ("app/[r-t]", [false, false, true, false]),
        ("*.[ch]", [false, false, false, true]),
    ] {
        let others = matches.map(|is_matched| !is_matched);
        assert_eq!(
            taken(&format!(r#".dowse.json={{"include": {pattern:?}}}"#)),
            matches,
            "{pattern}"
        );
        assert_eq!(
            taken(&format!(r#".dowse.json={{"exclude": {pattern:?}}}"#)),
            others,
            "{pattern}"
        );
        assert_eq!(taken(&format!(".dowseignore={pattern}")), others, "{pattern}");
    }
    assert_eq!(taken(".dowseignore=app/\n!app/[sku]/[user-id].ts"), [false, true, false, true]);
    assert_eq!(taken(".gitignore=app/[sku]"), [true, true, false, true]);
}

#[test]
fn what_is_excluded_without_the_folder_is_what_a_walk_leaves_out() {
    let paths =
        ["a.py", "old/b.py", "old/deep/c.py", "old/deep/d.md", "src/old/e.py", "web/[id]/f.ts"];
    let excludes: [&[&str]; 9] = [
        &[],
        &["old"],
        &["/old/"],
        &["*.py", "!c.py"],
        &["old/**", "!old/b.py"],
        &["deep", "*.md"],
        &["web/[id]"],
        &["*"],
        &["**/old/*.py"],
    ];
    let forced: [&[&str]; 4] = [&[], &["old/deep/c.py"], &["old/deep"], &["old", "a.py"]];
    let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    for (exclude, force) in excludes.iter().flat_map(|exclude| forced.map(|force| (exclude, force)))
    {
        let overrides =
            Overrides { exclude: owned(exclude), force: owned(force), ..Overrides::default() };
        let walked = walk(&mut Tree::of(&paths), overrides.clone()).unwrap();
        let excluded = overrides.excluded(paths.into_iter()).unwrap();
        assert_eq!(excluded, walked.listing.skipped, "{overrides:?}");
    }
}
