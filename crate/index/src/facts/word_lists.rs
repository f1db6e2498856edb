//! The words that each chunk of a segment has in the static table: its postings, turned round.
//!
//! A chunk's vector is a sum of its words' rows, so its cosine to a query is a sum of theirs, but for
//! rounding. With the few factors that are kept here, that bounds every cosine without any vector.

use std::sync::Arc;

use dowse_lexicon::{Halfway, Lexicon, Word};

use super::segment::Segment;
use crate::store::{Blob, BlobReader, Bytes};

const NAME: u8 = 1;
const OWNER: u8 = 2;
const DOC: u8 = 4;
/// It is a word of the file's name too, and so is in the label of every chunk there.
const IN_FILE_NAME: u8 = 8;

/// Where its words end, and the three factors of [`Halfway`]. Each is little-endian.
type ChunkEntry = [[u8; 4]; 4];
/// Its number, little-endian, and its flags.
type WordEntry = [u8; 3];

/// Where a word stands in a chunk. For a file's own chunk, `name` is the file's and `owner` its
/// folders'.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WordPlace {
    pub name: bool,
    pub owner: bool,
    pub doc: bool,
}

/// Chunks are numbered as in the segment's postings.
pub(crate) struct WordLists {
    chunks: Bytes,
    words: Bytes,
}

impl WordLists {
    /// `keep` gets each chunk's vector, which is worked out on the way.
    pub fn new(segment: &Segment, lexicon: &Lexicon, mut keep: impl FnMut(usize, Halfway)) -> Self {
        let (starts, mut words) = turned_postings(segment, lexicon);
        let span = |chunk: usize| starts[chunk] as usize..starts[chunk + 1] as usize;
        let mut chunks: Vec<ChunkEntry> = Vec::with_capacity(segment.chunk_count());
        for file in segment.files() {
            let file_name = Vec::from_iter(name_in(&words[span(file.chunks.start)]));
            for chunk in file.chunks.clone() {
                let own = &mut words[span(chunk)];
                for entry in own.iter_mut().filter(|entry| file_name.contains(&word_of(entry))) {
                    entry[2] |= IN_FILE_NAME;
                }
                let halfway = vector_of(lexicon, own, file_name.iter().copied());
                let [label, all, rounding] =
                    [halfway.shares[0], halfway.shares[1], halfway.rounding].map(f32::to_le_bytes);
                chunks.push([starts[chunk + 1].to_le_bytes(), label, all, rounding]);
                keep(chunk, halfway);
            }
        }
        let chunks = chunks.into_flattened().into_flattened().into();
        Self { chunks, words: words.into_flattened().into() }
    }

    pub fn to_blob(&self) -> Arc<BlobReader> {
        BlobReader::new(Blob::join([&*self.chunks, &*self.words]))
    }

    /// If it cannot be read, no chunk has a word.
    pub fn open(blob: &BlobReader) -> Self {
        let read = blob.state.or_fault(blob.sections_apart(0..2));
        let [chunks, words] = read
            .and_then(|both| both.try_into().ok())
            .unwrap_or([(); 2].map(|()| Bytes::default()));
        Self { chunks, words }
    }

    /// Each once, in the order of their terms.
    pub fn words(&self, chunk: usize) -> impl Iterator<Item = (Word, WordPlace)> + Clone {
        self.entries(chunk).iter().map(|entry| {
            let [name, owner, doc] = [NAME, OWNER, DOC].map(|flag| entry[2] & flag != 0);
            (word_of(entry), WordPlace { name, owner, doc })
        })
    }

    /// `first` is its file's own chunk.
    pub fn vector(&self, lexicon: &Lexicon, first: usize, chunk: usize) -> Halfway {
        vector_of(lexicon, self.entries(chunk), name_in(self.entries(first)))
    }

    /// For each chunk of one file, a number that its cosine to a query does not exceed.
    /// `contributions` are the table's for that query.
    pub fn bounds(&self, contributions: &[f32], first: usize, bounds: &mut [f32]) {
        // By flags: whether the word adds to the label, and whether to the rest.
        let shares: [[f32; 2]; 16] = std::array::from_fn(|flags| match flags as u8 {
            flags if flags & IN_FILE_NAME != 0 => [0.0, 0.0],
            flags if flags & (NAME | OWNER) != 0 => [1.0, 0.0],
            _ => [0.0, 1.0],
        });
        let of = |word: Word| contributions[usize::from(word.0)];
        let of_file_name: f32 = name_in(self.entries(first)).map(of).sum();
        let (mut start, words) = (self.start(first), self.words.as_chunks::<3>().0);
        let chunks = self.chunk_entries().get(first..).unwrap_or_default();
        for (bound, &[end, factors @ ..]) in bounds.iter_mut().zip(chunks) {
            let end = u32::from_le_bytes(end) as usize;
            let (mut label, mut rest) = (of_file_name, 0.0);
            for entry in &words[std::mem::replace(&mut start, end)..end] {
                let (own, shares) = (of(word_of(entry)), shares[usize::from(entry[2] & 15)]);
                label += own * shares[0];
                rest += own * shares[1];
            }
            let [of_label, of_all, rounding] = factors.map(f32::from_le_bytes);
            *bound = of_label * label + of_all * (label + rest) + rounding;
        }
    }

    fn chunk_entries(&self) -> &[ChunkEntry] {
        self.chunks.as_chunks().0.as_chunks().0
    }

    fn start(&self, chunk: usize) -> usize {
        let before = chunk.checked_sub(1).and_then(|before| self.chunk_entries().get(before));
        before.map_or(0, |entry| u32::from_le_bytes(entry[0]) as usize)
    }

    fn entries(&self, chunk: usize) -> &[WordEntry] {
        self.words.as_chunks().0.get(self.start(chunk)..self.start(chunk + 1)).unwrap_or_default()
    }
}

/// Where each chunk's words start, and after the last where they end; and the words. A counting sort.
fn turned_postings(segment: &Segment, lexicon: &Lexicon) -> (Vec<u32>, Vec<WordEntry>) {
    let count = segment.chunk_count();
    let (mut by_word, mut starts) = (Vec::new(), vec![0; count + 1]);
    segment.dictionary().for_each(|term, postings| {
        let Some([low, high]) = lexicon.word(term).map(|word| word.0.to_le_bytes()) else { return };
        for (chunk, at) in postings.filter(|(chunk, _)| (*chunk as usize) < count) {
            let flag = |flag, is_set: bool| flag * u8::from(is_set);
            let flags = flag(NAME, at.name) | flag(OWNER, at.owner) | flag(DOC, at.doc > 0);
            starts[chunk as usize] += 1;
            by_word.push((chunk, [low, high, flags]));
        }
    });
    (1..=count).for_each(|chunk| starts[chunk] += starts[chunk - 1]);
    let mut words = vec![WordEntry::default(); by_word.len()];
    for (chunk, word) in by_word.into_iter().rev() {
        starts[chunk as usize] -= 1;
        words[starts[chunk as usize] as usize] = word;
    }
    (starts, words)
}

/// Half is the chunk's label (its name, its owner's and its file's), and half is all its words.
fn vector_of(
    lexicon: &Lexicon,
    own: &[WordEntry],
    file_name: impl Iterator<Item = Word>,
) -> Halfway {
    let named = own.iter().filter(|entry| entry[2] & (NAME | OWNER) != 0);
    let mut label: Vec<Word> = named.map(word_of).chain(file_name).collect();
    label.sort_unstable();
    label.dedup();
    let rest = own.iter().filter(|entry| entry[2] & (NAME | OWNER | IN_FILE_NAME) == 0);
    let of_label = lexicon.sum(label.iter().map(|&word| (word, 1.0)));
    of_label.halfway_to(&lexicon.add(of_label.clone(), rest.map(|entry| (word_of(entry), 1.0))))
}

fn name_in(words: &[WordEntry]) -> impl Iterator<Item = Word> {
    words.iter().filter(|entry| entry[2] & NAME != 0).map(word_of)
}

#[inline]
fn word_of(&[low, high, _]: &WordEntry) -> Word {
    Word(u16::from_le_bytes([low, high]))
}
