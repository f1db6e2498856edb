//! The model-written summaries that an index holds.

use dowse_index::{ChunkView, Key, Snapshot};
use dowse_search::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{SummaryRequest, uploads::summary_text};
use crate::masked_file::MaskedFile;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SummariesRequest {
    /// Words that the name, the path or the summary must hold, in any case.
    pub filter: String,
    pub top: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Summaries {
    /// In the order of the files.
    pub rows: Vec<SummaryRow>,
    pub matching: usize,
    pub total: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SummaryRow {
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub key: Key,
    pub name: String,
    pub path: String,
    pub line: u32,
    pub summary: String,
}

pub fn summaries(index: &Snapshot, request: &SummariesRequest) -> Summaries {
    let filter = request.filter.to_lowercase();
    let mut found = Summaries { rows: Vec::new(), matching: 0, total: 0 };
    for (function, summary) in summarised(index) {
        let (name, path) = (&function.qualified_name, function.file.path());
        let text = format!("{name} {path} {summary}").to_lowercase();
        found.total += 1;
        if !filter.split_whitespace().all(|word| text.contains(word)) {
            continue;
        }
        found.matching += 1;
        if found.rows.len() < request.top {
            found.rows.push(SummaryRow {
                key: function.content_key(),
                name: name.clone(),
                path: path.to_owned(),
                line: function.name_line,
                summary: summary.to_owned(),
            });
        }
    }
    found
}

/// What to send for another summary in place of the one with this key, if its function is still there.
pub fn summary_request(index: &Snapshot, key: &str) -> Result<Option<SummaryRequest>> {
    let Ok(key) = key.parse::<Key>() else { return Ok(None) };
    let Some((function, _)) = summarised(index).find(|(it, _)| it.content_key() == key) else {
        return Ok(None);
    };
    let text = summary_text(&function, &MaskedFile::read(function.file)?);
    Ok(Some(SummaryRequest { key, text }))
}

/// Copies of a function share a summary, and the first stands for them. Only their outlines are read.
fn summarised(index: &Snapshot) -> impl Iterator<Item = (ChunkView<'_>, &str)> {
    let mut seen = FxHashSet::default();
    let chunks = index.files().iter().flat_map(|file| file.chunk_ids());
    chunks
        .filter_map(|id| {
            let summary = index.note(id)?.summary.as_deref()?;
            Some((index.chunk(id), summary))
        })
        .filter(move |(function, _)| seen.insert(function.content_key()))
}
