//! Counts the words that projects share, for `crate/secrets/src/judge/vocabulary.txt`.

use std::collections::{BTreeMap, BTreeSet};

use dowse_types::words::words;

use crate::File;

/// Prints the words that stand in at least half of the projects.
pub fn print(projects: impl ExactSizeIterator<Item = Vec<File>>) {
    let (fewest, mut counts) = (projects.len().div_ceil(2), BTreeMap::<String, usize>::new());
    for files in projects {
        let mut files_with = BTreeMap::<String, usize>::new();
        for file in &files {
            let all = words(&file.text).map(|word| word.trim_end_matches(char::is_numeric));
            let plain = all.filter(|w| w.len() >= 3 && w.bytes().all(|b| b.is_ascii_alphabetic()));
            for word in BTreeSet::from_iter(plain.map(str::to_lowercase)) {
                *files_with.entry(word).or_default() += 1;
            }
        }
        // A word in one or two files may be from a licence, a list of passwords or encoded data.
        for (word, _) in files_with.into_iter().filter(|&(_, files)| files > 2) {
            *counts.entry(word).or_default() += 1;
        }
    }
    let common = Vec::from_iter(counts.iter().filter(|&(_, &n)| n >= fewest).map(|(w, _)| &**w));
    common.chunks(12).for_each(|line| println!("{}", line.join(" ")));
}
