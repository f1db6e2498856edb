//! Real applications at fixed versions. Their registries' own clients fetch them, once.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use dowse_index::Writer;

use crate::project::index_of;

/// Indexes `folders` of a package such as `pypi:NAME@VERSION`, `npm:…` or `crates:…`.
pub fn index(package: &str, folders: &[&str]) -> Writer {
    let root = fetched(package);
    let mut files = Vec::new();
    for folder in folders {
        read_into(&mut files, &root, folder);
    }
    index_of(&Vec::from_iter(files.iter().map(|(path, text)| (path.as_str(), text.as_str()))))
}

fn fetched(package: &str) -> PathBuf {
    let (registry, release) = package.split_once(':').unwrap();
    let (name, version) = release.rsplit_once('@').unwrap();
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR"));
    if registry == "crates" {
        let folder = format!("{name}-{version}");
        return unpacked_crate(&folder).unwrap_or_else(|| {
            run(cache, env!("CARGO"), &["info", "--registry", "crates-io", release]);
            unpacked_crate(&folder).expect("cargo unpacks the crate that it describes")
        });
    }

    let root = cache.join(package.replace([':', '/'], "-"));
    if !root.exists() {
        // Neither client runs any of the package's code, and a cut download leaves nothing behind.
        let scratch = tempfile::tempdir_in(cache).unwrap();
        if registry == "npm" {
            let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
            let archive = run(scratch.path(), npm, &["pack", "--ignore-scripts", release]);
            run(scratch.path(), "tar", &["-xzf", archive.trim()]);
        } else {
            let install =
                "-m pip install --no-deps --no-compile --only-binary :all: --target package";
            let arguments = format!("{install} {name}=={version}");
            let python = if cfg!(windows) { "python" } else { "python3" };
            run(scratch.path(), python, &Vec::from_iter(arguments.split(' ')));
        }
        let moved = fs::rename(scratch.path().join("package"), &root);
        assert!(root.exists(), "cannot keep {package}: {moved:?}");
    }
    root
}

fn unpacked_crate(folder: &str) -> Option<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let sources = home.or_else(|| Some(env::home_dir()?.join(".cargo")))?.join("registry/src");
    let mut candidates = fs::read_dir(sources).ok()?.flatten().map(|it| it.path().join(folder));
    candidates.find(|root| root.join(".cargo-ok").exists())
}

fn run(folder: &Path, program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).current_dir(folder).output();
    let output = output.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program} {} failed: {errors}", arguments.join(" "));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Adds each text file at or under `path`, except for minified scripts.
fn read_into(files: &mut Vec<(String, String)>, root: &Path, path: &str) {
    if root.join(path).is_dir() {
        for entry in fs::read_dir(root.join(path)).unwrap() {
            read_into(files, root, &format!("{path}/{}", entry.unwrap().file_name().display()));
        }
    } else if let Ok(text) = String::from_utf8(fs::read(root.join(path)).expect(path))
        && text.lines().all(|line| line.len() < 1000)
    {
        files.push((path.to_owned(), text));
    }
}
