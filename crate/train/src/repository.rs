//! A public repository at one commit, read through git.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

pub struct Repository {
    /// `OWNER+NAME`
    name: String,
    pub commit: String,
    clone: PathBuf,
}

/// A file of the commit.
pub struct Entry {
    pub path: String,
    pub bytes: usize,
    object: String,
}

impl Repository {
    /// Clones `OWNER/NAME` from GitHub, unless `work` has it in `clones/OWNER+NAME`.
    pub fn open(work: &Path, repo: &str, commit: &str) -> Result<Self> {
        let name = repo.replace('/', "+");
        let clone = work.join("clones").join(&name);
        if !clone.exists() {
            let url = format!("https://github.com/{repo}");
            let status = Command::new("git").args(["clone", "--bare", &url]).arg(&clone).status();
            ensure!(status.context("cannot run git")?.success(), "cannot clone {url}");
        }
        Ok(Self { name, commit: commit.to_owned(), clone })
    }

    pub fn git(&self) -> Command {
        let mut git = Command::new("git");
        git.arg("-C").arg(&self.clone);
        git
    }

    /// Moves the repository's one folder in `work` to the commit.
    pub fn check_out(&self, work: &Path) -> Result<PathBuf> {
        let folder = work.join("projects").join(&self.name);
        std::fs::create_dir_all(&folder)?;
        let mut git = self.git();
        git.env("GIT_INDEX_FILE", folder.with_added_extension("index"))
            .arg("--work-tree")
            .arg(&folder);
        // Git reports the files that a partial clone lacks, and writes the rest.
        git.args(["read-tree", "-u", "--reset", &self.commit]).status()?;
        ensure!(folder.read_dir()?.next().is_some(), "cannot check out {}", self.name);
        Ok(folder)
    }

    pub fn entries(&self) -> Result<Vec<Entry>> {
        let listed = self.git().args(["ls-tree", "-r", "-l", "-z", &self.commit]).output()?;
        ensure!(listed.status.success(), "{} has no commit {}", self.name, self.commit);
        let entry = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let [mode, _, object, bytes] = about.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            let entry =
                Entry { path: path.into(), bytes: bytes.parse().ok()?, object: object.into() };
            mode.starts_with("100").then_some(entry)
        };
        Ok(String::from_utf8_lossy(&listed.stdout).split('\0').filter_map(entry).collect())
    }

    /// Hands the bytes of each entry to `take`.
    pub fn read<'a>(
        &self,
        entries: impl IntoIterator<Item = &'a Entry>,
        mut take: impl FnMut(&Entry, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let mut git = self.git();
        git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut git = git.spawn()?;
        let mut requests = git.stdin.take().context("git takes no input")?;
        let mut replies = BufReader::new(git.stdout.take().context("git gives no output")?);
        for entry in entries {
            writeln!(requests, "{}", entry.object)?;
            replies.read_line(&mut String::new())?;
            // A line end follows each object.
            let mut bytes = vec![0; entry.bytes + 1];
            replies.read_exact(&mut bytes)?;
            take(entry, &bytes[..entry.bytes])?;
        }
        drop(requests);
        git.wait()?;
        Ok(())
    }
}
