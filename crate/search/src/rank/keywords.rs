//! What the query's words say of each chunk and file. Every figure lies between 0 and 1.

use dowse_index::{ChunkId, FileId, Index, Lengths, Occurrences};

use super::words::{Concept, Words};

const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.6;
const NAME_WEIGHT: f32 = 3.0;
const OWNER_WEIGHT: f32 = 1.0;
const SIGNATURE_WEIGHT: f32 = 0.5;
const DOC_WEIGHT: f32 = 0.5;
const FILE_SATURATION: f32 = 3.0;
const FILE_LENGTH_EFFECT: f32 = 0.5;

pub(super) struct Keywords {
    /// By chunk id.
    pub chunks: Vec<ChunkMatch>,
    /// By file id.
    pub files: Vec<FileMatch>,
    /// The share of the query's words that the project has at all.
    pub known: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ChunkMatch {
    pub text: f32,
    pub name: NameMatch,
    /// The share of the query that it has anywhere, with rare words counting more.
    pub coverage: f32,
    /// The same for its signature.
    pub in_signature: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FileMatch {
    pub text: f32,
    pub name: NameMatch,
    pub folders: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NameMatch {
    /// The share of the query that is in the name, with rare words counting more.
    of_query: f32,
    /// How many of the name's words are in the query.
    words: f32,
}

impl NameMatch {
    /// Highest where the query says the whole name and little else.
    pub fn strength(self, name_words: u32) -> f32 {
        let of_name = (self.words / name_words.max(1) as f32).min(1.0);
        (self.of_query * of_name).sqrt()
    }

    fn add(&mut self, concept: &Concept, share: f32, rarity: f32, name_words: u32) {
        self.of_query += share * rarity;
        self.words += share * if concept.is_word { 1.0 } else { f32::from(name_words == 1) };
    }
}

/// One concept's occurrences in a chunk or a file, over all its terms.
#[derive(Clone, Copy, Default)]
struct Tally {
    frequency: f32,
    name: f32,
    owner: f32,
    signature: f32,
    /// The best share among the terms that it has.
    share: f32,
}

/// Tallies by number, and the numbers that are in use.
struct Tallies {
    all: Vec<Tally>,
    used: Vec<u32>,
}

impl Tallies {
    fn new(count: usize) -> Self {
        Self { all: vec![Tally::default(); count], used: Vec::new() }
    }

    fn at(&mut self, number: u32, share: f32) -> &mut Tally {
        let tally = &mut self.all[number as usize];
        if tally.share == 0.0 {
            self.used.push(number);
        }
        tally.share = tally.share.max(share);
        tally
    }

    /// BM25's inverse document frequency.
    fn rarity(&self) -> f32 {
        let having: f64 = self.used.iter().map(|&n| f64::from(self.all[n as usize].share)).sum();
        (1.0 + (self.all.len() as f64 - having + 0.5) / (having + 0.5)).ln() as f32
    }

    fn drain(&mut self) -> impl Iterator<Item = (usize, Tally)> {
        self.used.drain(..).map(|n| (n as usize, std::mem::take(&mut self.all[n as usize])))
    }
}

impl Keywords {
    pub fn new(index: &Index, words: &Words) -> Self {
        let (lengths, files) = (index.lengths(), index.files());
        let mean_chunk = (index.word_count() as f32 / lengths.len().max(1) as f32).max(1.0);
        let mean_file = (index.word_count() as f32 / files.len().max(1) as f32).max(1.0);
        let mut chunk_matches = vec![ChunkMatch::default(); lengths.len()];
        let mut file_matches = vec![FileMatch::default(); files.len()];
        let (mut in_chunks, mut in_files) =
            (Tallies::new(lengths.len()), Tallies::new(files.len()));
        let (mut known_words, mut total_rarity) = (0, f32::MIN_POSITIVE);

        for concept in &words.concepts {
            for (term, share) in &concept.terms {
                for (chunk, found) in index.postings(term) {
                    let file = index.file(index.file_of(chunk));
                    let in_file = in_files.at(file.id.0, *share);
                    in_file.frequency += share * f32::from(found.body);
                    let tally = if chunk == file.chunk(0).id {
                        in_file
                    } else {
                        let tally = in_chunks.at(chunk.0, *share);
                        tally.frequency +=
                            share * frequency(found, lengths[chunk.0 as usize], mean_chunk);
                        tally
                    };
                    tally.name = tally.name.max(share * f32::from(found.name));
                    tally.owner = tally.owner.max(share * f32::from(found.owner));
                    tally.signature = tally.signature.max(share * f32::from(found.signature > 0));
                }
            }
            if in_files.used.is_empty() {
                continue;
            }
            let (rarity, file_rarity) = (in_chunks.rarity(), in_files.rarity());
            let rarity = rarity * concept.weight;
            let word_rarity = if concept.is_word { rarity } else { 0.0 };
            total_rarity += word_rarity;
            known_words += usize::from(concept.is_word);
            for (at, tally) in in_chunks.drain() {
                let frequency =
                    tally.frequency + NAME_WEIGHT * tally.name + OWNER_WEIGHT * tally.owner;
                let found = &mut chunk_matches[at];
                found.text += rarity * saturate(frequency, SATURATION);
                found.name.add(concept, tally.name, rarity, lengths[at].name);
                found.coverage += word_rarity * tally.share;
                found.in_signature += word_rarity * tally.signature;
            }
            for (at, tally) in in_files.drain() {
                let relative_length = files[at].words as f32 / mean_file;
                let frequency = tally.frequency / dilution(relative_length, FILE_LENGTH_EFFECT);
                let found = &mut file_matches[at];
                found.text +=
                    concept.weight * (file_rarity + rarity) * saturate(frequency, FILE_SATURATION);
                found.name.add(concept, tally.name, rarity, name_words(index, files[at].id));
                found.folders += tally.owner * rarity;
            }
        }

        let best_chunk = chunk_matches.iter().fold(f32::MIN_POSITIVE, |best, m| best.max(m.text));
        let best_file = file_matches.iter().fold(f32::MIN_POSITIVE, |best, m| best.max(m.text));
        for found in chunk_matches.iter_mut().filter(|found| found.text > 0.0) {
            found.text /= best_chunk;
            found.coverage /= total_rarity;
            found.in_signature /= total_rarity;
            found.name.of_query = (found.name.of_query / total_rarity).min(1.0);
        }
        for found in &mut file_matches {
            found.text /= best_file;
            found.name.of_query = (found.name.of_query / total_rarity).min(1.0);
            found.folders = (found.folders / total_rarity).min(1.0);
        }
        let all_words = words.concepts.iter().filter(|concept| concept.is_word).count();
        let known = known_words as f32 / all_words.max(1) as f32;
        Self { chunks: chunk_matches, files: file_matches, known }
    }

    pub fn matching(&self) -> impl Iterator<Item = ChunkId> {
        let matches = self.chunks.iter().enumerate();
        matches.filter(|(_, found)| found.text > 0.0).map(|(at, _)| ChunkId(at as u32))
    }
}

pub(super) fn name_words(index: &Index, file: FileId) -> u32 {
    index.lengths()[index.file(file).chunk(0).id.0 as usize].name
}

fn frequency(found: Occurrences, lengths: Lengths, mean_length: f32) -> f32 {
    let body = f32::from(found.body) / dilution(lengths.body as f32 / mean_length, LENGTH_EFFECT);
    body + SIGNATURE_WEIGHT * f32::from(found.signature) + DOC_WEIGHT * f32::from(found.doc)
}

/// How much less a word counts in a longer text.
fn dilution(relative_length: f32, effect: f32) -> f32 {
    1.0 - effect + effect * relative_length
}

fn saturate(frequency: f32, half_at: f32) -> f32 {
    frequency / (frequency + half_at)
}
