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
    words: ChunkWords,
    scales: Vec<f32>,
    rows: Vec<[i8; DIMENSIONS]>,
}

/// The words of all chunks, end to end.
struct ChunkWords {
    /// Where each chunk's words start, and after the last, where they end.
    starts: Vec<u32>,
    words: Vec<(Word, Occurrences)>,
}

impl ChunkWords {
    /// Turns the postings round, by a counting sort.
    fn new(segment: &Segment, lexicon: &Lexicon) -> Self {
        let count = segment.chunk_count();
        let (mut by_word, mut starts) = (Vec::new(), vec![0; count + 1]);
        segment.dictionary().for_each(|term, postings| {
            let Some(word) = lexicon.word(term) else { return };
            for (chunk, found) in postings.filter(|(chunk, _)| (*chunk as usize) < count) {
                starts[chunk as usize] += 1;
                by_word.push((chunk, (word, found)));
            }
        });
        (1..=count).for_each(|chunk| starts[chunk] += starts[chunk - 1]);
        let mut words = vec![Default::default(); by_word.len()];
        for (chunk, word) in by_word.into_iter().rev() {
            starts[chunk as usize] -= 1;
            words[starts[chunk as usize] as usize] = word;
        }
        Self { starts, words }
    }

    fn of(&self, chunk: usize) -> &[(Word, Occurrences)] {
        &self.words[self.starts[chunk] as usize..self.starts[chunk + 1] as usize]
    }
}

impl StaticVectors {
    fn new(segment: &Segment, lexicon: &Lexicon) -> Self {
        let (count, words) = (segment.chunk_count(), ChunkWords::new(segment, lexicon));
        let (mut scales, mut rows) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for file in segment.files() {
            let names = words.of(file.chunks.start).iter().filter(|(_, at)| at.name);
            let file_name: Vec<Word> = names.map(|(word, _)| *word).collect();
            for chunk in file.chunks.clone() {
                let Vector { scale, values } = vector_of(lexicon, words.of(chunk), &file_name);
                scales.push(scale);
                rows.extend(values.first_chunk());
            }
        }
        Self { words, scales, rows }
    }

    #[inline]
    fn cosine(&self, query: &Probe, chunk: usize) -> f32 {
        query.cosine(&self.rows[chunk], self.scales[chunk])
    }
}

/// Half is the chunk's label (its name, its owner's and its file's), and half is all its words.
fn vector_of(lexicon: &Lexicon, own: &[(Word, Occurrences)], file_name: &[Word]) -> Vector {
    let is_label = |(_, at): &&(Word, Occurrences)| at.name || at.owner;
    let mut label: Vec<Word> = own.iter().filter(is_label).map(|(word, _)| *word).collect();
    label.extend(file_name);
    label.sort_unstable();
    label.dedup();
    let rest = own.iter().map(|(word, _)| *word).filter(|word| !label.contains(word));
    let of_label = lexicon.sum(label.iter().map(|&word| (word, 1.0)));
    of_label.halfway_to(&lexicon.add(of_label.clone(), rest.map(|word| (word, 1.0))))
}

impl File {
    /// Its segment's vectors, and the number that its first chunk has there.
    fn static_vectors(&self, lexicon: &Lexicon) -> (&StaticVectors, usize) {
        let all =
            self.segment.static_vectors.get_or_init(|| StaticVectors::new(&self.segment, lexicon));
        (all, self.record.chunks.start)
    }
}

impl Snapshot {
    /// The cosine of each chunk's static vector to `query`, by chunk id.
    pub fn static_cosines(&self, lexicon: &Lexicon, query: &Probe) -> Vec<f32> {
        let mut cosines = Vec::with_capacity(self.chunk_count());
        for file in self.files() {
            let (vectors, first) = file.static_vectors(lexicon);
            let (own, start) = (first..first + file.record.chunks.len(), cosines.len());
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
        vectors.words.of(first + chunk.at)
    }
}
