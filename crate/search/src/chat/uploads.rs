//! What the optional jobs would send: functions to be summarised, and texts to be embedded.

use dowse_index::{ChunkView, Key, Snapshot};
use dowse_types::{ChunkMode, FileRole, Lines};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::prompts::SUMMARISE;
use crate::mask_file;
use crate::{Result, estimate_tokens, view::ChunkExt};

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
    /// For the model, with secrets masked.
    pub text: String,
}

pub fn unsummarised(index: &Snapshot, request: &UnsummarisedRequest) -> Result<Unsummarised> {
    let mut functions = undocumented(index, &request.except);
    functions.sort_by(|a, b| index.importance(b.id).total_cmp(&index.importance(a.id)));
    let mut requests = Vec::new();
    for function in functions.iter().take(request.top) {
        let source = index.source(function.file.id)?;
        // The whole file is masked, since a secret may begin before the function does.
        let masked = mask_file(function.file.path(), source.text());
        let text = summary_text(function, &Vec::from_iter(masked.lines()));
        requests.push(SummaryRequest { key: function.content_key(), text });
    }
    Ok(Unsummarised { requests, waiting: functions.len() })
}

pub fn summary_upload(index: &Snapshot) -> Result<Upload> {
    let functions = undocumented(index, &[]);
    let mut tokens = functions.len() * estimate_tokens(SUMMARISE);
    for in_file in functions.chunk_by(|a, b| a.file.id == b.file.id) {
        let source = in_file[0].file.read()?;
        let lines = Vec::from_iter(source.text().lines());
        tokens += in_file.iter().map(|f| estimate_tokens(&summary_text(f, &lines))).sum::<usize>();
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
        let is_noted = index.note(chunk.id).is_some_and(|n| n.summary.is_some() || n.doc.is_some());
        chunk.kind.is_callable()
            && chunk.file.role == FileRole::Source
            && chunk.doc.is_empty()
            && chunk.is_first_part()
            && !is_noted
    };
    index.chunks().filter(wants_summary).filter(|chunk| seen.insert(chunk.content_key())).collect()
}

fn summary_text(function: &ChunkView, file: &[&str]) -> String {
    let Lines { start, end } = function.extent();
    let mut text = format!("{} in {}:\n", function.qualified_name, function.file.path());
    let mut tokens = 0;
    for line in file.iter().take(end as usize).skip(start as usize - 1) {
        tokens += estimate_tokens(line) + 1;
        if tokens > MOST_CODE_TOKENS {
            text.push_str("\n...");
            break;
        }
        text.extend(["\n", line]);
    }
    text
}
