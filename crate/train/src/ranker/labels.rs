//! Queries whose answers are known.

use std::path::Path;

use anyhow::{Context, Result};
use dowse_index::ChunkView;
use dowse_types::{ChunkKind, Lines};
use serde::Deserialize;

/// A longer chunk around an unnamed target is not that target.
const LONGEST_UNNAMED: u32 = 80;

#[derive(Clone, Deserialize)]
pub struct Label {
    pub query: String,
    #[serde(default)]
    pub form: Form,
    /// None if the project has no answer.
    pub targets: Vec<Target>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// A newcomer's, about an application.
    #[default]
    Question,
    /// A feature of a library. Its targets are files.
    Topic,
    /// What one function does.
    Description,
    Report,
    /// These are made anew for each fitting: see `generated`.
    Commit,
    Doc,
    Name,
    Nonsense,
}

/// A file, or with the other fields a definition in it.
#[derive(Clone, Default, Deserialize)]
pub struct Target {
    pub path: String,
    pub name: Option<String>,
    pub start_line: Option<u32>,
    pub end_line: Option<u32>,
}

pub struct Labelled {
    pub repo: String,
    pub commit: String,
    pub labels: Vec<Label>,
}

#[derive(Deserialize)]
struct Row {
    repo: String,
    commit: String,
    #[serde(flatten)]
    label: Label,
}

/// Reads every file of JSON Lines in `folder`.
pub fn read(folder: &Path) -> Result<Vec<Labelled>> {
    let mut projects = Vec::<Labelled>::new();
    for file in crate::files_in(folder)? {
        for row in serde_json::Deserializer::from_str(&std::fs::read_to_string(&file)?).into_iter()
        {
            let Row { repo, commit, label } =
                row.with_context(|| format!("in {}", file.display()))?;
            match projects.last_mut().filter(|last| last.repo == repo && last.commit == commit) {
                Some(project) => project.labels.push(label),
                None => projects.push(Labelled { repo, commit, labels: vec![label] }),
            }
        }
    }
    Ok(projects)
}

impl Label {
    pub fn has_answer(&self) -> bool {
        !self.targets.is_empty()
    }
}

impl Target {
    pub fn of(chunk: ChunkView) -> Self {
        let (path, name) = (chunk.file.path().to_owned(), Some(chunk.name.clone()));
        let Lines { start, end } = chunk.extent();
        Self { path, name, start_line: Some(start), end_line: Some(end) }
    }

    /// The definition itself, a part of it, or a short chunk around it. Never its class or file.
    pub fn takes(&self, chunk: ChunkView) -> bool {
        let lines = self.start_line.zip(self.end_line).map(|(start, end)| Lines::new(start, end));
        let is_named = self.name.as_ref().map(|name| *name == chunk.name);
        let is_short = chunk.lines.count() <= LONGEST_UNNAMED
            && !matches!(chunk.kind, ChunkKind::File | ChunkKind::Import);
        chunk.file.path() == self.path
            && match lines {
                None => is_named.unwrap_or(true),
                Some(lines) => {
                    let is_inside =
                        lines.contains(chunk.lines.start) && lines.contains(chunk.lines.end);
                    is_inside || lines.overlaps(chunk.lines) && is_named.unwrap_or(is_short)
                }
            }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_labels_are_well_formed_and_no_labelled_project_trains_the_table() {
        let sources = std::fs::read_to_string(crate::training("sources.txt")).unwrap();
        let projects = super::read(&crate::training("questions")).unwrap();
        assert!(projects.len() > 25);
        for project in projects {
            assert!(!sources.contains(&project.repo), "{}", project.repo);
            for target in project.labels.iter().flat_map(|label| &label.targets) {
                assert!(target.start_line <= target.end_line, "{}", target.path);
            }
        }
    }
}
