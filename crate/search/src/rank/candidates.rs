//! Chooses the chunks that are worth weighing.

use dowse_index::ChunkId;

use super::Words;
use super::evidence::Evidence;

/// A query of unknown words is nonsense unless some text comes this close to it.
const RELEVANT_COSINE: f32 = 0.3;
/// The model finds any jumble of letters close to any other, such as a hash in a test.
const RELEVANT_COSINE_OF_JUMBLE: f32 = 0.5;
/// Keywords are cheap to weigh, so they name more candidates than vectors do.
const BY_KEYWORDS: usize = 3;

/// Ascending, so that a file's chunks come together.
pub(super) fn gather(
    evidence: &Evidence,
    words: &Words,
    count: usize,
    accepts: impl Fn(ChunkId) -> bool,
) -> Vec<ChunkId> {
    let mut candidates: Vec<ChunkId> = evidence.named.iter().map(|named| named.chunk).collect();
    if let Some(keywords) = &evidence.keywords {
        let by_path = evidence.index.files().iter().filter(|file| evidence.path(file.id) > 0.0);
        let matching = keywords.matching().chain(by_path.map(|file| file.chunk(0).id));
        let files = evidence.index.files().iter();
        let of_files: Vec<f32> = files.map(|file| evidence.rough_of_file(file.id)).collect();
        let rough =
            |id| evidence.rough_of_chunk(id) + of_files[evidence.index.file_of(id).0 as usize];
        let mut best: Vec<_> =
            matching.filter(|&id| accepts(id)).map(|id| (rough(id), id)).collect();
        let wanted = count.saturating_mul(BY_KEYWORDS);
        if best.len() > wanted {
            best.select_nth_unstable_by(wanted, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            best.truncate(wanted);
        }
        candidates.extend(best.into_iter().map(|(_, id)| id));
    }
    if let Some(meaning) = &evidence.meaning {
        let has_known_words = evidence.keywords.as_ref().is_none_or(|words| words.known >= 0.5);
        let least = if words.is_jumble() { RELEVANT_COSINE_OF_JUMBLE } else { RELEVANT_COSINE };
        if has_known_words || meaning.best_cosine() >= least {
            candidates.extend(meaning.nearest.iter().map(|near| near.chunk));
        }
    }
    candidates.sort_unstable();
    candidates.dedup();
    candidates
}
