//! Chooses the terms that get a row.

use std::cmp::Reverse;

use dowse_index::terms;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::Pairs;

/// As many as fit a download of 8 MB.
const SIZE: usize = 29_000;
/// A term of fewer sources is one project's own name for something.
const MIN_SOURCES: usize = 2;

pub struct Vocabulary {
    pub entries: Vec<Entry>,
    /// By spelling.
    rows: FxHashMap<String, usize>,
}

#[derive(Default)]
pub struct Entry {
    pub term: String,
    /// Its most common one.
    pub spelling: String,
    /// The share of all words that are this one.
    pub frequency: f32,
    sources: usize,
}

impl Vocabulary {
    /// The terms that several sources share, and then `english`, which is in order of frequency.
    pub fn new(sources: &[Pairs], english: &[String]) -> Self {
        let mut spellings = FxHashMap::<&str, (usize, FxHashSet<usize>)>::default();
        for (source, pairs) in sources.iter().enumerate() {
            let texts = pairs.iter().flat_map(|pair| [&pair.english, &pair.body]);
            for word in texts.flat_map(|text| text.split(' ')).filter(|word| is_word(word)) {
                let (count, sources) = spellings.entry(word).or_default();
                *count += 1;
                sources.insert(source);
            }
            // What a paraphrase says is common enough, although no other source may say it.
            let texts = pairs.paraphrases.iter().flat_map(|pair| [&pair.english, &pair.body]);
            for word in texts.flat_map(|text| text.split(' ')) {
                spellings.entry(word).and_modify(|(_, sources)| sources.extend(0..MIN_SOURCES));
            }
        }
        let mut spellings = Vec::from_iter(spellings);
        spellings.sort_by_key(|(word, (count, _))| (Reverse(*count), *word));
        let total: usize = spellings.iter().map(|(_, (count, _))| count).sum();

        let mut by_term = FxHashMap::<String, Entry>::default();
        for (word, (count, sources)) in &spellings {
            let entry = by_term.entry(terms::stem(word)).or_insert_with(|| Entry::of(word));
            entry.frequency += *count as f32 / total as f32;
            entry.sources = entry.sources.max(sources.len());
        }
        let mut entries: Vec<Entry> = by_term.into_values().collect();
        entries.retain(|entry| entry.sources >= MIN_SOURCES);
        entries.sort_by(|a, b| b.sources.cmp(&a.sources).then_with(|| a.term.cmp(&b.term)));
        println!("{} terms are shared by the sources", entries.len());
        entries.extend(english.iter().filter(|word| is_word(word)).map(|word| Entry::of(word)));
        let mut seen = FxHashSet::default();
        entries.retain(|entry| seen.len() < SIZE && seen.insert(entry.term.clone()));

        let numbers: FxHashMap<&str, usize> = entries.iter().map(|e| &*e.term).zip(0..).collect();
        let row = |word: &str| Some((word.to_owned(), *numbers.get(&*terms::stem(word))?));
        let rows = spellings.iter().filter_map(|(word, _)| row(word)).collect();
        Self { entries, rows }
    }

    /// The rows of some words, each once.
    pub fn rows<'a>(&self, texts: impl IntoIterator<Item = &'a String>) -> Vec<usize> {
        let words = texts.into_iter().flat_map(|text| text.split(' '));
        let mut rows: Vec<usize> = words.filter_map(|word| self.rows.get(word).copied()).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

impl Entry {
    fn of(spelling: &str) -> Self {
        Self { term: terms::stem(spelling), spelling: spelling.to_owned(), ..Self::default() }
    }
}

/// Three digits may be a status code, and more are data.
fn is_word(word: &str) -> bool {
    (2..=24).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && word.bytes().filter(u8::is_ascii_digit).count() <= 3
}
