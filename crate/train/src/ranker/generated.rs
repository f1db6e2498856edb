//! Labels that need no labeller.

use std::path::Path;

use anyhow::Result;
use dowse_index::{ChunkView, Snapshot};
use dowse_types::FileRole;

use super::labels::{Form, Label, Target};
use crate::docs;
use crate::history::{self, Hunk};
use crate::repository::Repository;

/// How many of each form a project gives.
const COMMITS: usize = 24;
const DESCRIPTIONS: usize = 60;
const NAMES: usize = 4;
const NONSENSE: usize = 2;
const DESCRIPTION_WORDS: usize = 5;
const COMMITS_READ: usize = 400;
/// A shorter line, such as `return None`, stands in too many places.
const TELLING_LINE: usize = 24;

pub fn labels(repository: &Repository, index: &Snapshot) -> Result<Vec<Label>> {
    let mut random = fastrand::Rng::with_seed(index.files().len() as u64);
    let mut labels = commits(repository, index)?;
    labels.extend(names(index, &mut random));
    labels.extend((0..NONSENSE).map(|_| nonsense(&mut random)));
    Ok(labels)
}

/// Writes the project's source to `copy` with the docs of its functions blanked. The first sentence
/// of each then asks for its function.
pub fn descriptions(index: &Snapshot, copy: &Path) -> Result<Vec<Label>> {
    let mut labels = Vec::new();
    for file in index.files().iter().filter(|file| history::is_source(file.path())) {
        let source = file.read()?;
        let mut lines: Vec<String> = source.text().lines().map(str::to_owned).collect();
        for chunk in file.chunks().filter(|chunk| chunk.kind.is_callable() && !chunk.doc.is_empty())
        {
            let all = chunk.lines.start..=chunk.lines.end;
            for line in all.filter(|&line| docs::has_line(&chunk, &source, line)) {
                // The marks of the comment stay, so that the file still parses.
                lines[line as usize - 1].retain(|c| !c.is_alphanumeric());
            }
            let sentence = docs::first_sentence(&chunk).filter(|_| chunk.body.is_some());
            let sentence =
                sentence.filter(|sentence| sentence.split(' ').count() >= DESCRIPTION_WORDS);
            let targets = vec![Target::of(chunk)];
            labels.extend(sentence.map(|query| Label { query, form: Form::Doc, targets }));
        }
        let path = copy.join(file.path());
        std::fs::create_dir_all(path.parent().unwrap_or(copy))?;
        std::fs::write(path, lines.join("\n"))?;
    }
    // Without one, a package that is called `build` or `coverage` would pass for build output.
    std::fs::write(copy.join(".gitignore"), "")?;
    Ok(fastrand::Rng::with_seed(1).choose_multiple(labels, DESCRIPTIONS))
}

/// A commit's subject asks for the functions that still have the lines it added.
fn commits(repository: &Repository, index: &Snapshot) -> Result<Vec<Label>> {
    let function_of = |hunk: &Hunk| {
        let file = index.find_file(&hunk.path)?;
        let source = file.read().ok()?;
        let added = hunk.lines.iter().filter_map(|line| Some(line.strip_prefix('+')?.trim()));
        added.filter(|line| line.len() >= TELLING_LINE).find_map(|line| {
            let mut places = source.text().match_indices(line);
            let (offset, _) = places.next().filter(|_| places.next().is_none())?;
            file.chunk_at(source.line_of(offset)).filter(|chunk| chunk.kind.is_callable())
        })
    };
    let labels = history::small_changes(repository, COMMITS_READ)?.into_iter().map(|change| {
        let targets = change.hunks.iter().filter_map(function_of).map(Target::of).collect();
        Label { query: change.subject, form: Form::Commit, targets }
    });
    Ok(labels.filter(|label| !label.targets.is_empty()).take(COMMITS).collect())
}

fn names(index: &Snapshot, random: &mut fastrand::Rng) -> Vec<Label> {
    let is_named = |chunk: &ChunkView| {
        chunk.kind.is_definition() && !chunk.name.is_empty() && chunk.file.role == FileRole::Source
    };
    let label = |chunk: ChunkView| {
        let namesakes = index.named(&chunk.name).into_iter().map(|id| index.chunk(id));
        let targets = namesakes.filter(|other| is_named(other) && other.name == chunk.name);
        Label {
            query: chunk.name.clone(),
            form: Form::Name,
            targets: targets.map(Target::of).collect(),
        }
    };
    random.choose_multiple(index.chunks().filter(is_named), NAMES).into_iter().map(label).collect()
}

fn nonsense(random: &mut fastrand::Rng) -> Label {
    let lengths: Vec<usize> = (0..random.usize(1..4)).map(|_| random.usize(5..11)).collect();
    let words = lengths.into_iter().map(|length| (0..length).map(|_| random.lowercase()).collect());
    let query = words.collect::<Vec<String>>().join(" ");
    Label { query, form: Form::Nonsense, targets: Vec::new() }
}
