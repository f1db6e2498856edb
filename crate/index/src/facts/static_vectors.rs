//! Each chunk's words in the static table, and the vector that they add up to.
//!
//! They are worked out from a segment's postings when a query first asks. That takes far less time
//! than parsing, so nothing is stored, and no parser has to wait for the table.

use dowse_lexicon::{DIMENSIONS, Lexicon, Probe, Word};
use dowse_types::Vector;

use super::segment::Segment;
use crate::{ChunkId, File, Occurrences, Snapshot};

/// Those of one segment. Chunks are numbered as in its postings.
pub(crate) struct StaticVectors {
    /// By slot, the number of the file's first chunk.
    first_chunks: Vec<usize>,
    words: Vec<Vec<(Word, Occurrences)>>,
    scales: Vec<f32>,
    rows: Vec<[i8; DIMENSIONS]>,
}

impl StaticVectors {
    fn new(segment: &Segment, lexicon: &Lexicon) -> Self {
        let count = segment.chunk_count();
        let mut words = vec![Vec::new(); count];
        segment.dictionary().for_each(|term, postings| {
            let Some(word) = lexicon.word(term) else { return };
            for (chunk, found) in postings.filter(|(chunk, _)| (*chunk as usize) < count) {
                words[chunk as usize].push((word, found));
            }
        });
        words.iter_mut().for_each(Vec::shrink_to_fit);

        let (mut first_chunks, mut scales) = (Vec::new(), Vec::with_capacity(count));
        let mut rows = Vec::with_capacity(count);
        for file in segment.files() {
            let chunks = &words[rows.len()..][..file.chunks.len()];
            first_chunks.push(rows.len());
            for own in chunks {
                let Vector { scale, values } = vector_of(lexicon, own, &chunks[0]);
                scales.push(scale);
                rows.extend(values.first_chunk());
            }
        }
        Self { first_chunks, words, scales, rows }
    }

    #[inline]
    fn cosine(&self, query: &Probe, chunk: usize) -> f32 {
        query.cosine(&self.rows[chunk], self.scales[chunk])
    }
}

/// Half is the chunk's label (its name, its owner's and its file's), and half is all its words.
fn vector_of(
    lexicon: &Lexicon,
    own: &[(Word, Occurrences)],
    file: &[(Word, Occurrences)],
) -> Vector {
    let is_label = |(_, at): &&(Word, Occurrences)| at.name || at.owner;
    let mut label: Vec<Word> = own.iter().filter(is_label).map(|(word, _)| *word).collect();
    label.extend(file.iter().filter(|(_, at)| at.name).map(|(word, _)| *word));
    label.sort_unstable();
    label.dedup();
    let rest = own.iter().map(|(word, _)| *word).filter(|word| !label.contains(word));
    let sum = |words: &mut dyn Iterator<Item = Word>| lexicon.sum(words.map(|word| (word, 1.0)));
    sum(&mut label.iter().copied()).halfway_to(&sum(&mut label.iter().copied().chain(rest)))
}

impl File {
    /// Its segment's vectors, and the number that its first chunk has there.
    fn static_vectors(&self, lexicon: &Lexicon) -> (&StaticVectors, usize) {
        let all =
            self.segment.static_vectors.get_or_init(|| StaticVectors::new(&self.segment, lexicon));
        (all, all.first_chunks[self.record.slot])
    }
}

impl Snapshot {
    /// The cosine of each chunk's static vector to `query`, by chunk id.
    pub fn static_cosines(&self, lexicon: &Lexicon, query: &Probe) -> Vec<f32> {
        let mut cosines = Vec::with_capacity(self.chunk_count());
        for file in self.files() {
            let (vectors, first) = file.static_vectors(lexicon);
            let (own, start) = (first..first + file.chunks().len(), cosines.len());
            cosines.resize(start + own.len(), 0.0);
            query.cosines(&vectors.rows[own.clone()], &vectors.scales[own], &mut cosines[start..]);
        }
        cosines
    }

    pub fn static_cosine(&self, lexicon: &Lexicon, query: &Probe, chunk: ChunkId) -> f32 {
        let chunk = self.chunk(chunk);
        let (vectors, first) = chunk.file.static_vectors(lexicon);
        vectors.cosine(query, first + chunk.at)
    }

    /// Those of the chunk's terms that the table has, each once.
    pub fn static_words(&self, lexicon: &Lexicon, chunk: ChunkId) -> &[(Word, Occurrences)] {
        let chunk = self.chunk(chunk);
        let (vectors, first) = chunk.file.static_vectors(lexicon);
        &vectors.words[first + chunk.at]
    }
}
