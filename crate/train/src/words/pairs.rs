//! Pairs of some English and the code that it is about.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use dowse_syntax::Parser;
use dowse_types::words::words;
use dowse_types::{Chunk, Lines, Source};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::docs;
use crate::history::{self, Change};
use crate::repository::Repository;

/// How much of one repository is read, so that no large one sets the tone.
const SOURCE_BYTES: usize = 12 << 20;
const FILE_BYTES: usize = 200 << 10;
const COMMITS: usize = 3_000;

/// Each field is distinct words in lower case, with spaces between them.
#[derive(Serialize, Deserialize)]
pub struct Pair {
    pub english: String,
    /// The words of the definition's name, its owner's and its file's.
    pub label: String,
    pub body: String,
}

/// The pairs of one repository or subject. Neighbours are about neighbouring code.
#[derive(Default, Serialize, Deserialize)]
pub struct Pairs {
    pub docs: Vec<Pair>,
    pub commits: Vec<Pair>,
    pub paraphrases: Vec<Pair>,
}

impl Pairs {
    /// Those of every source and subject. A repository's are kept in `work` once they are made.
    pub fn of_all(work: &Path) -> Result<Vec<Self>> {
        let sources = fs::read_to_string(crate::training("sources.txt"))?;
        let mut all = Vec::new();
        fs::create_dir_all(work.join("pairs"))?;
        for line in sources.lines().filter(|line| !line.starts_with('#')) {
            let (repo, commit) = line.split_once(' ').context("a source needs its commit")?;
            let kept = work.join("pairs").join(format!("{commit}.json"));
            if !kept.exists() {
                let pairs = Self::of_repository(&Repository::open(work, repo, commit)?)?;
                println!("{repo}: {} docs, {} commits", pairs.docs.len(), pairs.commits.len());
                fs::write(&kept, serde_json::to_vec(&pairs)?)?;
            }
            all.push(serde_json::from_slice(&fs::read(kept)?)?);
        }
        for file in crate::files_in(&crate::training("paraphrases"))? {
            let paraphrases = fs::read_to_string(file)?.lines().filter_map(paraphrase).collect();
            all.push(Self { paraphrases, ..Self::default() });
        }
        Ok(all)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Pair> {
        self.docs.iter().chain(&self.commits).chain(&self.paraphrases)
    }

    fn of_repository(repository: &Repository) -> Result<Self> {
        let mut entries = repository.entries()?;
        entries.retain(|entry| entry.bytes <= FILE_BYTES && history::is_source(&entry.path));
        let total: usize = entries.iter().map(|entry| entry.bytes).sum();
        let mut random = fastrand::Rng::with_seed(1);
        entries.retain(|_| random.usize(..total) < SOURCE_BYTES);

        let (mut parser, mut docs) = (Parser::new(dowse_grammars::find), Vec::new());
        repository.read(&entries, |entry, bytes| {
            let source = Source::new(String::from_utf8_lossy(bytes).into_owned());
            let outline = parser.parse(&entry.path, source.text()).outline;
            let chunks = outline.chunks.iter().zip(outline.own_lines());
            docs.extend(
                chunks.filter_map(|(chunk, own)| of_doc(&entry.path, chunk, &own, &source)),
            );
            Ok(())
        })?;
        let mut changes = history::small_changes(repository, COMMITS)?;
        changes.sort_by(|a, b| a.hunks[0].path.cmp(&b.hunks[0].path));
        Ok(Self { docs, commits: changes.iter().map(of_change).collect(), ..Self::default() })
    }
}

/// The first sentence of a doc, and its definition without the doc.
fn of_doc(path: &str, chunk: &Chunk, own: &[Lines], source: &Source) -> Option<Pair> {
    let lines = own.iter().flat_map(|lines| lines.start..=lines.end);
    let code = lines.filter(|&line| !docs::has_line(chunk, source, line));
    Some(Pair {
        english: distinct([&*docs::first_sentence(chunk)?]),
        label: distinct([&chunk.qualified_name, stem_of(path)]),
        body: distinct(code.map(|line| source.line(line))),
    })
}

fn of_change(Change { subject, hunks }: &Change) -> Pair {
    let heading = |heading| str::split(heading, '(').next().unwrap_or_default();
    Pair {
        english: distinct([&**subject]),
        label: distinct(
            hunks.iter().flat_map(|hunk| [stem_of(&hunk.path), heading(&hunk.heading)]),
        ),
        body: distinct(hunks.iter().flat_map(|hunk| &hunk.lines).map(String::as_str)),
    }
}

/// After the tab stand a class's name, a function's, and words of its body.
fn paraphrase(line: &str) -> Option<Pair> {
    let (english, code) = line.split_once('\t')?;
    let label = distinct(code.split(' ').take(2));
    Some(Pair { english: distinct([english]), label, body: distinct([code]) })
}

fn stem_of(path: &str) -> &str {
    Path::new(path).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

fn distinct<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = FxHashSet::default();
    let all = texts.into_iter().flat_map(words).map(str::to_lowercase);
    all.filter(|word| seen.insert(word.clone())).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doc_is_paired_with_code_that_no_longer_has_it() {
        let python = "def renew(lease):\n    \"\"\"Extends a rental term. More.\"\"\"\n    pay()\n";
        let go =
            "package a\n\n// renew extends a rental term. More.\nfunc renew(lease) { pay() }\n";
        for (path, code, keyword) in [("a/rent.py", python, "def"), ("a/rent.go", go, "func")] {
            let outline = Parser::new(dowse_grammars::find).parse(path, code).outline;
            let at = outline.chunks.iter().position(|chunk| chunk.name == "renew").unwrap();
            let (own, source) = (outline.own_lines(), Source::new(code.into()));
            let pair = of_doc(path, &outline.chunks[at], &own[at], &source).unwrap();
            assert_eq!((&*pair.english, &*pair.label), ("extends a rental term", "renew rent"));
            assert_eq!(pair.body, format!("{keyword} renew lease pay"));
        }
    }
}
