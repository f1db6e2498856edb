//! What the optional jobs would send: functions to be summarised, and texts to be embedded.

use std::collections::hash_map::Entry;

use dowse_index::{ChunkView, Key, Snapshot};
use dowse_search::{Result, view::ChunkExt};
use dowse_secrets::{Masked, masked};
use dowse_types::{ChunkMode, FileRole, Lines, Source};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{prompts::SUMMARISE, summary_in};
use crate::{estimate_tokens, masked_file::MaskedFile};

/// The start of a longer function says enough for one sentence.
const MOST_CODE_TOKENS: usize = 600;

/// The size of a job, to be shown before it starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Upload {
    pub texts: usize,
    /// A cautious estimate.
    pub tokens: usize,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct UnsummarisedRequest {
    pub top: usize,
    /// Keys to pass over, as the model had nothing to say of them.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", tsify(type = "string[]"))]
    pub except: Vec<Key>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Unsummarised {
    /// The most important first.
    pub requests: Vec<SummaryRequest>,
    /// How many functions wait, these included.
    pub waiting: usize,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SummaryRequest {
    /// The function's content hash, under which its summary is stored.
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub key: Key,
    /// For the model.
    #[cfg_attr(feature = "typescript", tsify(type = "string"))]
    pub text: Masked,
}

pub fn unsummarised(index: &Snapshot, request: &UnsummarisedRequest) -> Result<Unsummarised> {
    let mut functions = undocumented(index, &request.except);
    functions.sort_by(|a, b| index.importance(b.id).total_cmp(&index.importance(a.id)));
    let mut files = FxHashMap::default();
    let mut requests = Vec::new();
    for function in functions.iter().take(request.top) {
        let file = match files.entry(function.file.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(MaskedFile::read(function.file)?),
        };
        let text = summary_text(function, file);
        requests.push(SummaryRequest { key: function.content_key(), text });
    }
    Ok(Unsummarised { requests, waiting: functions.len() })
}

pub fn summary_upload(index: &Snapshot) -> Result<Upload> {
    let functions = undocumented(index, &[]);
    let mut tokens = functions.len() * estimate_tokens(SUMMARISE);
    for in_file in functions.chunk_by(|a, b| a.file.id == b.file.id) {
        let source = in_file[0].file.read()?;
        for function in in_file {
            let code = source.lines(summarised_lines(function, &source));
            tokens += estimate_tokens(&format!("{}:\n\n{code}\n...", title(function)));
        }
    }
    Ok(Upload { texts: functions.len(), tokens })
}

/// What a new embedder would be sent. Bodies are cut short, so `full` mode sends less than this.
pub fn embedding_upload(index: &Snapshot) -> Result<Upload> {
    let mut tokens = index.chunks().map(|chunk| estimate_tokens(&index.card(chunk.id))).sum();
    if index.mode() == ChunkMode::Full {
        for file in index.files() {
            tokens += estimate_tokens(file.read()?.text());
        }
    }
    Ok(Upload { texts: index.status().texts, tokens })
}

/// The project's own functions with neither a doc nor a summary, in the index's order.
fn undocumented<'a>(index: &'a Snapshot, except: &[Key]) -> Vec<ChunkView<'a>> {
    let mut seen: FxHashSet<Key> = except.iter().copied().collect();
    let wants_summary = |chunk: &ChunkView| {
        // Earlier releases stored whatever a model said first, such as "Sure!".
        let is_noted = index.note(chunk.id).is_some_and(|note| {
            note.doc.is_some() || note.summary.as_deref().and_then(summary_in).is_some()
        });
        chunk.kind.is_callable()
            && chunk.file.role == FileRole::Source
            && chunk.doc.is_empty()
            && chunk.is_first_part()
            && !is_noted
    };
    index.chunks().filter(wants_summary).filter(|chunk| seen.insert(chunk.content_key())).collect()
}

pub(super) fn summary_text(function: &ChunkView, file: &MaskedFile) -> Masked {
    let lines = summarised_lines(function, file.text.source());
    let title = MaskedFile::mask_label(&title(function), [file]);
    let omission = if lines.end < function.extent().end { "\n..." } else { "" };
    masked![title, ":\n\n", file.text.lines(lines), omission]
}

fn title(function: &ChunkView) -> String {
    format!("{} in {}", function.qualified_name, function.file.path())
}

fn summarised_lines(function: &ChunkView, source: &Source) -> Lines {
    let Lines { start, end } = function.extent();
    let mut tokens = 0;
    let overflowing = (start..=end).find(|&line| {
        tokens += estimate_tokens(source.line(line)) + 1;
        tokens > MOST_CODE_TOKENS
    });
    Lines::new(start, overflowing.map_or(end, |line| line - 1))
}
