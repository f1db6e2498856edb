//! Where things are, and how programs are run there.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Workspace {
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
    /// Where cargo leaves finished programs and modules.
    #[serde(rename = "target_directory")]
    pub target: PathBuf,
    /// Where cargo keeps what may be deleted and made again. So do we.
    #[serde(rename = "build_directory")]
    pub cache: PathBuf,
}

/// A crate that cargo has downloaded, or one of ours.
#[derive(Deserialize)]
pub struct Crate {
    pub name: String,
    pub version: String,
    pub license: Option<String>,
    pub repository: Option<String>,
    source: Option<String>,
    manifest_path: PathBuf,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let json = cargo().args(["metadata", "--format-version=1", "--no-deps"]).read()?;
        Ok(serde_json::from_str(&json)?)
    }

    /// `program`, run in the root, with npm's programs and those that set-up installed at hand.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let program = program.as_ref();
        let mut command = Command::new(self.which(program).unwrap_or_else(|| program.into()));
        command.current_dir(&self.root);
        // `cargo run` describes xtask in these. Build scripts that watch them would run again.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                command.env_remove(name);
            }
        }
        if let Ok(path) = env::join_paths(self.program_folders()) {
            command.env("PATH", path);
        }
        command
    }

    pub fn cargo(&self) -> Command {
        self.command(cargo().get_program())
    }

    pub fn which(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
        let names =
            endings.iter().map(|ending| [program.as_ref(), ending.as_ref()].join(OsStr::new("")));
        self.program_folders()
            .into_iter()
            .flat_map(|folder| names.clone().map(move |name| folder.join(name)))
            .find(|path| path.is_file())
    }

    /// The prefix into which set-up installs the programs that the system does not offer.
    pub fn tools(&self) -> PathBuf {
        self.cache.join("tools")
    }

    fn program_folders(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.root.join("node_modules").join(".bin")];
        folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        folders.push(self.tools().join("bin"));
        folders
    }

    /// Every crate that a build for `platform` may use.
    pub fn crates(&self, platform: &str) -> Result<Vec<Crate>> {
        #[derive(Deserialize)]
        struct Metadata {
            packages: Vec<Crate>,
        }
        let arguments = ["metadata", "--format-version=1", "--filter-platform", platform];
        Ok(serde_json::from_str::<Metadata>(&self.cargo().args(arguments).read()?)?.packages)
    }
}

impl Crate {
    pub fn is_ours(&self) -> bool {
        self.source.is_none()
    }

    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }
}

fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.stdin(Stdio::null());
    command
}

pub trait Run {
    /// Runs to the end with our own output, and fails if the program does.
    fn run(&mut self) -> Result<()>;
    /// The same, but returns what the program printed.
    fn read(&mut self) -> Result<String>;
    /// Runs silently.
    fn succeeds(&mut self) -> bool;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let program = Path::new(self.get_program()).file_name().unwrap_or_default();
        let words = [program].into_iter().chain(self.get_args()).map(OsStr::to_string_lossy);
        let line = words.collect::<Vec<_>>().join(" ");
        let output = self.stdin(Stdio::inherit()).stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("could not start `{line}`"))?;
        ensure!(output.status.success(), "`{line}` failed ({})", output.status);
        Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
    }

    fn succeeds(&mut self) -> bool {
        self.output().is_ok_and(|output| output.status.success())
    }
}

/// Tells the user what happens next.
pub fn say(what: impl std::fmt::Display) {
    eprintln!("==> {what}");
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("could not read {}", path.display()))
}

/// Leaves a file that is already right alone, so that nothing is rebuilt for its sake.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let content = content.as_ref();
    if fs::read(path).is_ok_and(|present| present == content) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .with_context(|| format!("could not write {}", path.display()))
}
