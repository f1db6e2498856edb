//! The definitions that a query names.

use dowse_index::{ChunkId, ChunkView, Index};
use dowse_types::words::{is_identifier_char, words};
use dowse_types::{ChunkKind, FileRole};

use super::{Ranked, Reason, Signal};

const MAX_NAMES: usize = 16;
/// Of the definitions of a name as common as `new`, only the likeliest count.
const MAX_DEFINITIONS: usize = 50;
/// A name among other words is more often the setting of a question than its answer.
const MENTIONED: f32 = 0.1;

pub(super) struct Named {
    pub chunk: ChunkId,
    /// From 0 to 1: how sure it is that this is what was asked for.
    pub strength: f32,
    /// Whether it is the likeliest definition of its name.
    pub is_first: bool,
}

pub(super) fn named(index: &Index, query: &str) -> Vec<Named> {
    let is_separator = |c: char| !is_identifier_char(c) && !".:#$->".contains(c);
    let trimmed =
        query.split(is_separator).map(|word| word.trim_matches(['.', ':', '#', '-', '>']));
    let written: Vec<&str> = trimmed.filter(|word| !word.is_empty()).collect();
    let names = written.iter().enumerate().filter(|(at, word)| {
        let is_marked =
            [format!("`{word}"), format!("{word}(")].iter().any(|mark| query.contains(mark));
        written.len() == 1 || is_marked || looks_like_code(word, *at == 0)
    });
    let weight = if written.len() == 1 { 1.0 } else { MENTIONED };
    names.take(MAX_NAMES).flat_map(|(_, name)| definitions(index, name, weight)).collect()
}

/// Adds the likeliest definition of each name, in place of the last hits if need be.
pub(super) fn ensure(hits: &mut Vec<Ranked>, named: &[Named], top: usize) {
    let is_required =
        |chunk: ChunkId| named.iter().any(|named| named.is_first && named.chunk == chunk);
    for Named { chunk, .. } in named.iter().filter(|named| named.is_first) {
        if hits.iter().any(|hit| hit.chunk == *chunk) {
            continue;
        }
        if hits.len() >= top {
            let Some(spare) = hits.iter().rposition(|hit| !is_required(hit.chunk)) else { return };
            hits.remove(spare);
        }
        let score = hits.last().map_or(1.0, |last| last.score);
        hits.push(Ranked { chunk: *chunk, score, reasons: vec![Reason::Signal(Signal::Symbol)] });
    }
}

fn looks_like_code(word: &str, starts_sentence: bool) -> bool {
    let is_capitalised = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let is_hyphenated = word.contains('-') && !word.contains("->");
    !is_hyphenated
        && (words(word).count() > 1 || word.contains('_') || is_capitalised && !starts_sentence)
}

/// `written` may be qualified, as in `Outbox.send`, `mail::send` or `Outbox#send`.
fn definitions(index: &Index, written: &str, weight: f32) -> Vec<Named> {
    let mut path = written.split(['.', ':', '#', '>']).map(|piece| piece.trim_end_matches('-'));
    let name = path.next_back().unwrap_or_default();
    let owner = path.rfind(|piece| !piece.is_empty()).map(str::to_lowercase);
    let fit = |chunk: ChunkView| {
        let is_inside = |owner: &String| {
            let around = [chunk.qualified_name.as_str(), chunk.file.path()];
            around
                .iter()
                .flat_map(|text| text.split(['.', '/']))
                .any(|p| p.to_lowercase() == *owner)
        };
        let spelling = if chunk.name == name { 1.0 } else { 0.4 };
        let place = if owner.as_ref().is_none_or(is_inside) { 1.0 } else { 0.2 };
        let kind = match chunk.kind {
            ChunkKind::Type => 1.0,
            ChunkKind::Function => 0.9,
            _ => 0.7,
        };
        spelling * place * kind
    };
    let chunks = index.named(name).into_iter().map(|id| index.chunk(id));
    let whole = chunks.filter(|chunk| chunk.part.is_none_or(|part| part.number == 1));
    let mut found: Vec<(ChunkView, f32)> = whole.map(|chunk| (chunk, fit(chunk))).collect();
    let order = |&(chunk, fit): &(ChunkView, f32)| {
        (fit, chunk.file.role == FileRole::Source, index.importance(chunk.id))
    };
    found.sort_by(|a, b| order(b).partial_cmp(&order(a)).unwrap_or(std::cmp::Ordering::Equal));
    let likeliest = found.into_iter().take(MAX_DEFINITIONS).enumerate();
    likeliest
        .map(|(at, (chunk, fit))| Named {
            chunk: chunk.id,
            strength: fit * weight,
            is_first: at == 0,
        })
        .collect()
}
