//! Tells the words that programs use from those that people choose as passwords.

use std::sync::LazyLock;

use dowse_types::words::words;

/// In alphabetical order. `planting --vocabulary` writes the list.
static COMMON: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("vocabulary.txt").split_whitespace().collect());

const ENDINGS: [&str; 8] = ["s", "es", "d", "ed", "ing", "er", "able", "ly"];
const SHORTEST_WORD: usize = 3;
const SHORTEST_PASSWORD: usize = 5;

/// Whether at least half of its letters are in words that few programs have.
pub fn is_uncommon(value: &str) -> bool {
    let (common, all) = letters(value);
    value.is_ascii() && all >= SHORTEST_PASSWORD && common * 2 <= all
}

/// Whether nearly all of its letters are in words that most programs have.
pub fn is_familiar(value: &str) -> bool {
    let (common, all) = letters(value);
    common >= 8 && common * 4 >= all * 3
}

/// How many letters are in common words, and how many there are.
fn letters(value: &str) -> (usize, usize) {
    let parts = words(value).flat_map(|word| word.split(|c: char| !c.is_ascii_alphabetic()));
    parts.fold((0, 0), |(common, all), word| {
        let is_common = is_common(&word.to_ascii_lowercase());
        (common + if is_common { word.len() } else { 0 }, all + word.len())
    })
}

/// A listed word, one with an ending, or two in a row as in `firstname`.
fn is_common(word: &str) -> bool {
    let is_listed = |word: &str| COMMON.binary_search(&word).is_ok();
    let is_inflected = |word: &str| {
        is_listed(word) || ENDINGS.iter().filter_map(|end| word.strip_suffix(end)).any(is_listed)
    };
    let mut joints = SHORTEST_WORD..=word.len().saturating_sub(SHORTEST_WORD);
    is_inflected(word) || joints.any(|at| is_listed(&word[..at]) && is_inflected(&word[at..]))
}

#[test]
fn the_list_is_in_order() {
    assert!(COMMON.len() > 1000 && COMMON.is_sorted());
}
