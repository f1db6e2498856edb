//! The small commits of a repository, whose subjects say in plain words what some code does.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use anyhow::{Context, Result};
use dowse_types::FileRole;

use crate::repository::Repository;

/// A subject tells of no one place in a commit that changes more source than this.
const MAX_HUNKS: usize = 4;
const MAX_LINES: usize = 80;
const MIN_WORDS: usize = 4;
/// Subjects that are about the text of the code, and not about what it does.
const CHORES: &str = "bump chore cleanup clippy comment comments deps format formatting lint \
    linter merge refactor release rename revert style typo typos version warning warnings wip";

#[derive(Default)]
pub struct Change {
    pub subject: String,
    /// Only those in source files.
    pub hunks: Vec<Hunk>,
}

pub struct Hunk {
    pub path: String,
    /// The line that git takes for the start of the definition around it.
    pub heading: String,
    /// Each with its leading `+`, `-` or space.
    pub lines: Vec<String>,
}

/// The telling ones among the latest `commits`, the newest first.
pub fn small_changes(repository: &Repository, commits: usize) -> Result<Vec<Change>> {
    let mut git = repository.git();
    git.args(["-c", "core.bigFileThreshold=200k", "log", "--no-merges", "--no-renames", "-U2"]);
    git.args(["--no-prefix", "--format=%x00%s", "-n", &commits.to_string(), &repository.commit]);
    let mut git = git.stdout(Stdio::piped()).spawn()?;
    let changes = parse(BufReader::new(git.stdout.take().context("git gives no output")?))?;
    git.wait()?;
    Ok(changes)
}

/// Whether a file is the product's own code, in a language that has a grammar.
pub fn is_source(path: &str) -> bool {
    dowse_languages::pack_of(None, path, None).is_some()
        && FileRole::of_all([path].into_iter()) == [FileRole::Source]
}

fn parse(log: impl BufRead) -> Result<Vec<Change>> {
    let (mut changes, mut change, mut path) = (Vec::new(), Change::default(), None);
    for line in log.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        if let Some(subject) = line.strip_prefix('\0') {
            let next = Change { subject: without_tags(subject), hunks: Vec::new() };
            changes.extend(Some(std::mem::replace(&mut change, next)).filter(Change::is_telling));
        } else if line.starts_with("diff --git ") {
            path = None;
        } else if let Some(new) = line.strip_prefix("+++ ") {
            path = is_source(new).then(|| new.to_owned());
        } else if let Some(path) = path.as_ref().filter(|_| change.hunks.len() <= MAX_HUNKS) {
            match (line.strip_prefix("@@"), change.hunks.last_mut()) {
                (Some(header), _) => {
                    let heading = header.split_once("@@").unwrap_or_default().1.to_owned();
                    change.hunks.push(Hunk { path: path.clone(), heading, lines: Vec::new() });
                }
                (None, Some(hunk)) => hunk.lines.push(line.into_owned()),
                (None, None) => {}
            }
        }
    }
    changes.extend(Some(change).filter(Change::is_telling));
    Ok(changes)
}

/// Drops what conventions add: `fix(ui):`, `[web]` and the numbers of tickets.
fn without_tags(subject: &str) -> String {
    let is_tag = |word: &&str| word.ends_with([':', ']']) || word.contains('#');
    subject.split_whitespace().filter(|word| !is_tag(word)).collect::<Vec<_>>().join(" ")
}

impl Change {
    fn is_telling(&self) -> bool {
        let words = || dowse_types::words::identifiers(&self.subject);
        let is_chore = |word: &str| CHORES.split(' ').any(|chore| chore.eq_ignore_ascii_case(word));
        (1..=MAX_HUNKS).contains(&self.hunks.len())
            && self.hunks.iter().map(|hunk| hunk.lines.len()).sum::<usize>() <= MAX_LINES
            && words().count() >= MIN_WORDS
            && !words().any(is_chore)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_the_source_hunks_of_commits_that_say_what_code_does() {
        let diff =
            |path| format!("diff --git {path} {path}\n+++ {path}\n@@ -1 +1 @@ def go():\n+x\n");
        let (source, test) = (diff("mail.py"), diff("tests/test_mail.py"));
        let log = format!(
            "\0fix(mail): retry when the server is busy (#12)\n{source}{test}\
             \0Fix a typo in the mailer\n{source}\0Cover the busy mail server\n{test}"
        );
        let changes = super::parse(log.as_bytes()).unwrap();
        let [change] = &changes[..] else { panic!("{} changes", changes.len()) };
        let [hunk] = &change.hunks[..] else { panic!("{} hunks", change.hunks.len()) };
        assert_eq!(change.subject, "retry when the server is busy");
        assert_eq!((&*hunk.path, hunk.heading.trim()), ("mail.py", "def go():"));
        assert_eq!(hunk.lines, ["+x"]);
    }
}
