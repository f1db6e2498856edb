//! What the name of a file or folder says about whether to index it.

use std::fmt::Display;

use dowse_languages::{is_manifest, is_project_file};
use dowse_types::{SkipCause, Skipped};

use crate::limits::{DATA_FILE_BYTES, FILE_BYTES, FORCED_FILE_BYTES, Size};

// Each list is words with spaces between them.
const VERSION_CONTROL_FOLDERS: &str = ".git .hg .svn .jj .bzr";
const DEPENDENCY_FOLDERS: &str = "node_modules bower_components jspm_packages .pnpm-store .yarn \
    .venv site-packages __pypackages__ .eggs .tox .nox .pixi .terraform lua_modules .bundle";
const CACHE_FOLDERS: &str = "__pycache__ .mypy_cache .pytest_cache .ruff_cache .ipynb_checkpoints \
    .gradle .next .nuxt .svelte-kit .angular .turbo .parcel-cache .docusaurus .dart_tool \
    .stack-work dist-newstyle .zig-cache zig-cache .elixir_ls .bloop .metals .vs .idea __macosx";
/// Names that projects also use for source, so that they count only where a build would put them,
/// and only in this very case: `Build/` is a module.
const OUTPUT_FOLDERS: &str =
    "build _build .build dist out target coverage htmlcov zig-out venv .cache .output DerivedData";
/// A file at the top of a folder that says what the folder is.
const FOLDER_MARKS: &[(&str, &str)] = &[
    ("CACHEDIR.TAG", "cache or build output"),
    ("pyvenv.cfg", "Python environment"),
    ("conda-meta", "conda environment"),
    ("CMakeCache.txt", "build output"),
];

const BINARY_ENDINGS: &str = "png jpg jpeg gif bmp ico icns webp avif heic tif tiff psd svg eps ai \
    mp3 mp4 m4a wav ogg flac avi mov mkv webm ttf otf woff woff2 eot pdf docx xls xlsx ppt pptx \
    zip gz tgz bz2 xz zst 7z rar tar jar war whl nupkg apk deb rpm dmg iso exe dll so dylib o a \
    rlib pdb class pyc pyo beam wasm sqlite sqlite3 parquet npy npz pkl onnx safetensors gguf \
    mo dowse";
const BINARY_FILES: &str = ".ds_store thumbs.db";
const DATA_ENDINGS: &str = "json jsonl ndjson geojson csv tsv xml log dat";
/// Before `.map`, these show a source map.
const MAPPED_ENDINGS: &str = "js mjs cjs ts mts cts css";
const LOCK_FILES: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum \
    packages.lock.json package.resolved .terraform.lock.hcl cabal.project.freeze";
const LOCK_ENDINGS: &str = "lock lockb lockfile";
const SECRET_FILES: &str = ".env .envrc .netrc _netrc .pgpass .pypirc .git-credentials .htpasswd \
    .dockercfg .s3cfg .vault-token id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk \
    credentials.json secrets.json secrets.yaml secrets.yml secrets.toml kubeconfig";
const SECRET_PATHS: &str = ".aws/credentials .kube/config .docker/config.json .gem/credentials \
    .cargo/credentials .cargo/credentials.toml";
const SECRET_ENDINGS: &str = "env key p8 p12 pfx jks keystore ppk kdbx tfstate";
/// After `.env.`, these show a sample or code rather than real values.
const HARMLESS_ENV_WORDS: &str = "example sample template dist defaults schema js ts py md";

/// Why something is skipped, before it is said of a path.
#[derive(Clone, Debug)]
pub(crate) struct SkipReason {
    cause: SkipCause,
    reason: String,
}

impl SkipReason {
    pub fn new(cause: SkipCause, reason: impl Into<String>) -> Self {
        Self { cause, reason: reason.into() }
    }

    pub fn ignored(reason: impl Into<String>) -> Self {
        Self::new(SkipCause::Ignored, reason)
    }

    pub fn unreadable(cause: impl Display) -> Self {
        Self::new(SkipCause::Unreadable, format!("unreadable: {cause}"))
    }

    pub fn on_file(self, path: &str) -> Skipped {
        Skipped { path: path.to_owned(), folder: false, cause: self.cause, reason: self.reason }
    }

    pub fn on_folder(self, path: &str) -> Skipped {
        Skipped { folder: true, ..self.on_file(path) }
    }
}

/// A file's path in lower case.
pub(crate) struct FileName(String);

impl FileName {
    pub fn of(path: &str) -> Self {
        Self(path.to_lowercase())
    }

    pub fn whole(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn ending(&self) -> &str {
        self.whole().rsplit_once('.').map_or("", |(_, ending)| ending)
    }

    pub fn skip_reason(&self) -> Option<SkipReason> {
        let (name, ending) = (self.whole(), self.ending());
        let ends_with_any = |ends: &[&str]| ends.iter().any(|end| name.ends_with(end));
        let mapped = name.strip_suffix(".map").and_then(|rest| rest.rsplit_once('.'));
        let is_source_map = mapped.is_some_and(|(_, ending)| has(MAPPED_ENDINGS, ending));
        let (cause, reason) = if self.is_secret() {
            (SkipCause::Secret, "secret file, by its name")
        } else if has(BINARY_ENDINGS, ending) || has(BINARY_FILES, name) || name.starts_with("._") {
            (SkipCause::Binary, "binary or media file, by its name")
        } else if has(LOCK_FILES, name) || has(LOCK_ENDINGS, ending) {
            (SkipCause::LockFile, "lock file")
        } else if ends_with_any(&[".min.js", ".min.mjs", ".min.css", "-min.js"]) {
            (SkipCause::Minified, "minified, by its name")
        } else if is_source_map || ending == "tsbuildinfo" {
            (SkipCause::Generated, "generated by a compiler, by its name")
        } else if name == ".git" {
            (SkipCause::Ignored, "version control data")
        } else {
            return None;
        };
        Some(SkipReason::new(cause, reason))
    }

    pub fn size_skip_reason(&self, size: u64, forced: bool) -> Option<SkipReason> {
        // A notebook's size is mostly its outputs, which are dropped.
        let is_roomy = forced || self.ending() == "ipynb";
        let (limit, what) = match (is_roomy, has(DATA_ENDINGS, self.ending())) {
            (true, _) => (FORCED_FILE_BYTES, "any file"),
            (false, true) => (DATA_FILE_BYTES, "a data file"),
            (false, false) => (FILE_BYTES, "a file"),
        };
        (size > limit).then(|| {
            let (size, limit) = (Size(size), Size(limit));
            let reason = format!("too large: {size}, and the limit for {what} is {limit}");
            SkipReason::new(SkipCause::TooLarge, reason)
        })
    }

    pub fn is_secret(&self) -> bool {
        let name = self.whole();
        // Copies and backups count too, such as `.env_prod`, `.env copy` and `.env~`.
        let after_env = name.strip_prefix(".env");
        let is_env = after_env.is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        if is_env || self.ending() == "env" {
            return !name.split(['.', '-', '_']).any(|word| has(HARMLESS_ENV_WORDS, word));
        }
        has(SECRET_FILES, name)
            || has(SECRET_ENDINGS, self.ending())
            || name.ends_with(".tfstate.backup")
            || SECRET_PATHS.split(' ').any(|path| self.0.ends_with(path))
    }
}

/// For folders that hold no project's own source, wherever they are.
pub(crate) fn folder_skip_reason(name: &str) -> Option<SkipReason> {
    let name = name.to_lowercase();
    let reason = if has(VERSION_CONTROL_FOLDERS, &name) {
        "version control data"
    } else if has(DEPENDENCY_FOLDERS, &name) {
        "installed dependencies"
    } else if has(CACHE_FOLDERS, &name) || name.ends_with(".egg-info") {
        "a tool's cache or build output"
    } else {
        return None;
    };
    Some(SkipReason::ignored(reason))
}

/// For a folder that says itself what it is, by one of the `names` in it.
pub(crate) fn marked_folder_skip_reason<'a>(
    mut names: impl Iterator<Item = &'a str>,
) -> Option<SkipReason> {
    let (mark, what) = names.find_map(|name| FOLDER_MARKS.iter().find(|mark| mark.0 == name))?;
    Some(SkipReason::ignored(format!("{what}: it holds {mark}")))
}

/// Which of a folder's subfolders a build would write, for when no `.gitignore` tells.
#[derive(Default)]
pub(crate) struct BuildSite {
    is_project_root: bool,
    own_outputs: Vec<&'static str>,
}

impl BuildSite {
    pub fn of<'a>(folder: &str, names: impl Iterator<Item = &'a str>) -> Self {
        let mut site = Self { is_project_root: folder.is_empty(), ..Self::default() };
        for name in names.map(FileName::of) {
            site.is_project_root |= is_build_file(name.whole());
            match name.whole() {
                "mix.exs" => site.own_outputs.push("deps"),
                "podfile" => site.own_outputs.push("Pods"),
                name if is_project_file(name) => site.own_outputs.extend(["bin", "obj"]),
                _ => {}
            }
        }
        site.is_project_root &= folder.rsplit('/').next() != Some("src");
        site
    }

    pub fn skip_reason(&self, subfolder: &str) -> Option<SkipReason> {
        let is_output = self.own_outputs.contains(&subfolder)
            || (self.is_project_root && has(OUTPUT_FOLDERS, subfolder));
        is_output
            .then(|| SkipReason::ignored("build output or dependencies, by its name and place"))
    }
}

/// Whether a file of this name stands at the top of a project or package.
pub fn is_build_file(name: &str) -> bool {
    is_manifest(name)
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
