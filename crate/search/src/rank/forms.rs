//! The project's other terms that can stand for a word of the query.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use dowse_index::{Snapshot, terms};
use dowse_lexicon::Lexicon;
use rustc_hash::FxHashMap;

/// Of each kind of form, the shortest are taken.
const MAX_FORMS: usize = 16;
/// A shorter word starts, or stands inside, too many others.
const MIN_PART: usize = 4;
/// A shorter word is one slip away from too many others.
const MIN_MISSPELLED: usize = 5;
/// From this length on, a word may have two slips.
const LONG_WORD: usize = 10;

/// For a term, those of its short forms, or those of the words that it is short for.
static ABBREVIATIONS: LazyLock<FxHashMap<String, Vec<String>>> = LazyLock::new(|| {
    let mut forms = FxHashMap::<String, Vec<String>>::default();
    for line in include_str!("abbreviations.txt").lines().filter(|line| !line.starts_with('#')) {
        let line: Vec<String> = line.split(' ').map(terms::stem).collect();
        for (from, to) in line[1..].iter().flat_map(|short| [(&line[0], short), (short, &line[0])])
        {
            let known = forms.entry(from.clone()).or_default();
            if from != to && !known.contains(to) {
                known.push(to.clone());
            }
        }
    }
    forms
});

pub(super) struct Form {
    pub term: String,
    pub likeness: Likeness,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    /// `ctx` for `context`, `auth` for `authentication`, and the reverse.
    ShortOrLong,
    /// `reconnect` for `connect`.
    Contains,
    /// `reconnect` for `reconenct`.
    Resembles,
}

/// `term` is the stem of `word`. Longer words around it are tried if the project lacks it or it is
/// the whole query, and slips if nothing else is found for what is no word.
pub(super) fn of(index: &Snapshot, word: &str, term: &str, is_alone: bool) -> Vec<Form> {
    let is_used = |term: &str| index.postings(term).next().is_some();
    let mut forms = Vec::<Form>::new();
    let add = |forms: &mut Vec<Form>, likeness, found: BTreeSet<&str>| {
        let is_new = |form: &&str| *form != term && forms.iter().all(|known| known.term != *form);
        let mut found: Vec<&str> = found.into_iter().filter(is_new).collect();
        found.sort_by_key(|form| form.len());
        let used = found.into_iter().filter(|form| is_used(form)).take(MAX_FORMS);
        forms.extend(used.map(|form| Form { term: form.to_owned(), likeness }));
    };
    add(&mut forms, Likeness::ShortOrLong, shorter_and_longer(index, word, term));
    let is_unknown = !is_used(term);
    let is_long_enough = term.len() >= MIN_PART - usize::from(is_alone);
    if (is_unknown || is_alone) && (is_long_enough || term.contains(terms::is_unspaced)) {
        add(&mut forms, Likeness::Contains, index.terms_containing(term));
    }
    if is_unknown && forms.is_empty() && Lexicon::get().is_none_or(|all| all.word(term).is_none()) {
        add(&mut forms, Likeness::Resembles, spelled_alike(index, word, term));
    }
    forms
}

fn shorter_and_longer<'a>(index: &'a Snapshot, word: &'a str, term: &str) -> BTreeSet<&'a str> {
    let usual = ABBREVIATIONS.get(term).into_iter().flatten().map(String::as_str);
    let mut forms: BTreeSet<&str> = usual.collect();
    if word.is_ascii() && term.len() >= MIN_PART {
        forms.extend((MIN_PART..word.len().min(16)).map(|end| &word[..end]));
        forms.extend(
            index.terms_starting_with(term).filter(|form| form.len() <= term.len() + MIN_PART),
        );
    }
    forms
}

fn spelled_alike<'a>(index: &'a Snapshot, word: &str, term: &str) -> BTreeSet<&'a str> {
    let length = word.chars().count();
    if length < MIN_MISSPELLED || !word.starts_with(char::is_alphabetic) {
        return BTreeSet::new();
    }
    let slips = if length >= LONG_WORD { 2 } else { 1 };
    let is_near = |other: &&str| {
        [term, word].iter().any(|typed| {
            other.len().abs_diff(typed.len()) <= slips
                && strsim::osa_distance(other, typed) <= slips
        })
    };
    index.terms_starting_with(&word[..word.ceil_char_boundary(1)]).filter(is_near).collect()
}
