//! Tells which words of a text stand for some terms, and stems few of them to do so.

use std::cell::RefCell;
use std::collections::BTreeMap;

use dowse_index::terms::Terms;
use rustc_hash::FxHashMap;

/// A stem is the start of its word, but for at most this many last letters: `die` is that of "dying".
const RESPELLED: usize = 2;

#[derive(Default)]
pub(super) struct TermSet {
    by_initial: BTreeMap<u8, Vec<String>>,
    /// The answer for each word that had to be stemmed.
    stemmed: RefCell<FxHashMap<String, bool>>,
}

impl TermSet {
    pub fn insert(&mut self, term: &str) {
        if let Some(first) = term.bytes().next() {
            self.by_initial.entry(first).or_default().push(term.to_owned());
            self.stemmed.get_mut().clear();
        }
    }

    pub fn has_term_of(&self, word: &str) -> bool {
        let may_be_stem = |term: &String| {
            let kept = term.len().saturating_sub(RESPELLED);
            term.len() <= word.len()
                && term.as_bytes()[..kept].eq_ignore_ascii_case(&word.as_bytes()[..kept])
        };
        if word.is_ascii() && !self.with_initial_of(word).iter().any(may_be_stem) {
            return false;
        }
        let mut stemmed = self.stemmed.borrow_mut();
        stemmed.get(word).copied().unwrap_or_else(|| {
            let is_known = |term: &String| self.with_initial_of(term).contains(term);
            *stemmed.entry(word.to_owned()).or_insert(Terms::of(word).parts.iter().any(is_known))
        })
    }

    fn with_initial_of(&self, word: &str) -> &[String] {
        let first = word.bytes().next().map(|first| first.to_ascii_lowercase());
        first.and_then(|first| self.by_initial.get(&first)).map_or(&[], Vec::as_slice)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_found_by_its_term_however_stemming_respells_it() {
        let starts = "a d l sk t fl cr Hop OWN ab poss rel sens gent id earl analo gener Élan 失败";
        let endings = "_ s y ying ies ied ing ed ly bly ably ibility ibilities ational ization \
            iveness ivity ency ancy ogy ously fully ically ate";
        for (start, ending) in
            starts.split(' ').flat_map(|a| endings.split(' ').map(move |b| (a, b)))
        {
            let mut set = TermSet::default();
            let word = format!("{start}{ending}");
            let word = dowse_types::words::words(&word).next().unwrap();
            set.insert(&Terms::of(word).parts[0]);
            assert!(set.has_term_of(word) && set.has_term_of(word), "{word}");
            assert!(!set.has_term_of(&format!("{word}zork")) || !word.is_ascii(), "{word}");
        }
    }
}
