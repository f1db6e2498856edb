//! The words that set a chunk apart from the others of its file.

use std::sync::LazyLock;

use dowse_types::{Outline, Source, words};
use rustc_hash::{FxHashMap, FxHashSet};

/// Longer runs of letters are data.
const MAX_WORD_BYTES: usize = 24;
/// A chunk is read no further: what follows is more of the same table.
const READ_BYTES: usize = 12_000;

static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    let lines = include_str!("stop_words.txt").lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::split_whitespace).collect()
});

/// Whether a word in lower case could say what code is about.
pub(super) fn is_salient(word: &str) -> bool {
    // Digits may end a word, as in `base64`. Elsewhere they make a number or a hash.
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit());
    (3..=MAX_WORD_BYTES).contains(&letters.len())
        && word.len() - letters.len() <= 3
        && !letters.contains(|c: char| c.is_ascii_digit())
        && !STOP_WORDS.contains(word)
}

/// The salient words of one file, counted by chunk.
pub(super) struct Vocabulary {
    words: Vec<Word>,
    /// For each chunk, its words in the order in which they first occur, and how often they do.
    counts: Vec<Vec<(u32, u32)>>,
}

struct Word {
    text: String,
    /// How many chunks have it.
    spread: u32,
    /// The last chunk that has it, and where it stands in that chunk's counts.
    last: (usize, usize),
}

impl Vocabulary {
    pub fn new(outline: &Outline, source: &Source) -> Self {
        let mut vocabulary = Self { words: Vec::new(), counts: Vec::new() };
        let mut by_text = FxHashMap::default();
        // Most identifiers recur, so each is split only once.
        let mut by_identifier: FxHashMap<&str, Box<[u32]>> = FxHashMap::default();
        for (at, (chunk, own)) in outline.chunks.iter().zip(outline.own_lines()).enumerate() {
            vocabulary.counts.push(Vec::new());
            for mut lines in own {
                if chunk.kind.is_definition() {
                    lines.start = lines.start.max(chunk.declaration.start);
                }
                let text = source.lines(lines);
                let text = &text[..text.floor_char_boundary(READ_BYTES)];
                for identifier in words::identifiers(text).filter(|run| run.len() > 2) {
                    let ids = by_identifier
                        .entry(identifier)
                        .or_insert_with(|| vocabulary.number(identifier, &mut by_text));
                    ids.iter().for_each(|&id| vocabulary.count(id, at));
                }
            }
        }
        // The file's own chunk has no lines, and stands for all the others.
        let spreads = vocabulary.words.iter().map(|word| word.spread.saturating_pow(2));
        vocabulary.counts[0] = (0..).zip(spreads).collect();
        vocabulary
    }

    /// Up to `most` words of the chunk at `at` that are not in `said`, in the order of its text.
    pub fn salient(&self, at: usize, said: &str, most: usize) -> String {
        let said = said.to_lowercase();
        let said: Vec<&str> = words::identifiers(&said).map(singular).collect();
        let chunks = self.counts.len() as u32;
        let mut scored: Vec<(u32, usize, &str)> = Vec::new();
        for (order, &(id, count)) in self.counts[at].iter().enumerate() {
            let word = &self.words[id as usize];
            // Whole numbers rank the same on every machine.
            let rarity = if at == 0 { 1 } else { 2 + (4 * chunks / word.spread).ilog2() };
            let frequency = 3 + count.ilog2();
            // Short words are mostly abbreviations, which the model reads poorly.
            let length = word.text.len().min(5) as u32;
            scored.push((rarity * frequency * length, order, &word.text));
        }
        scored.sort_unstable_by_key(|&(score, order, _)| (std::cmp::Reverse(score), order));
        let mut chosen: Vec<(usize, &str)> = Vec::new();
        for (_, order, word) in scored {
            if chosen.len() == most {
                break;
            }
            let stem = singular(word);
            if !said.contains(&stem) && chosen.iter().all(|(_, other)| singular(other) != stem) {
                chosen.push((order, word));
            }
        }
        chosen.sort_unstable();
        chosen.into_iter().map(|(_, word)| word).collect::<Vec<_>>().join(" ")
    }

    fn number(&mut self, identifier: &str, by_text: &mut FxHashMap<String, u32>) -> Box<[u32]> {
        let salient =
            words::words(identifier).map(str::to_lowercase).filter(|word| is_salient(word));
        let id = |text: String| {
            *by_text.entry(text).or_insert_with_key(|text| {
                self.words.push(Word { text: text.clone(), spread: 0, last: (usize::MAX, 0) });
                self.words.len() as u32 - 1
            })
        };
        salient.map(id).collect()
    }

    fn count(&mut self, id: u32, at: usize) {
        let (word, counts) = (&mut self.words[id as usize], &mut self.counts[at]);
        if word.last.0 != at {
            word.last = (at, counts.len());
            word.spread += 1;
            counts.push((id, 0));
        }
        counts[word.last.1].1 += 1;
    }
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}
