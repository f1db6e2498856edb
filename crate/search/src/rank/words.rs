//! A query as the concepts to look for, each with the terms that can stand for it.

use std::ops::Range;

use dowse_index::Snapshot;
use dowse_index::terms::{self, Terms};
use dowse_types::words::{identifiers, words};
use rustc_hash::FxHashMap;

use super::forms::{self, Form, Likeness};
use super::question::{is_function_word, offset};
use super::term_set::TermSet;

/// A headline is short, but one identifier in it may have any number of words.
const MAX_CONCEPTS: usize = 128;

#[derive(Default)]
pub struct Words {
    pub(super) concepts: Vec<Concept>,
    /// What was found inside longer words.
    fragments: Vec<String>,
    marked: TermSet,
}

pub(super) struct Concept {
    pub term: String,
    pub forms: Vec<Form>,
    /// A word that a report repeats counts for more.
    pub weight: f32,
    /// Whether it is one word, and not several as one.
    pub is_word: bool,
}

impl Words {
    /// Each word with its other forms, each identifier whole, and each two neighbours as one name.
    pub(super) fn of_headline(index: &Snapshot, text: &str) -> Self {
        let all: Vec<&str> = identifiers(text).collect();
        let has_substance = all.iter().any(|word| !is_function_word(word));
        let mut query = Self::default();
        for identifier in all.iter().filter(|word| !has_substance || !is_function_word(word)) {
            let Terms { parts, whole } = Terms::of(identifier);
            let spelled: Vec<String> = words(identifier).map(terms::fold).collect();
            let is_alone = all.len() == 1 && parts.len() == 1;
            for (at, term) in parts.into_iter().take(MAX_CONCEPTS).enumerate() {
                let word = spelled.get(at).filter(|word| word.is_ascii()).unwrap_or(&term);
                let forms = forms::of(index, word, &term, is_alone);
                query.add(term, forms, true);
            }
            whole.into_iter().for_each(|whole| query.add(whole, Vec::new(), false));
        }
        for pair in all.windows(2) {
            let joined: String =
                pair.iter().flat_map(|word| words(word)).map(terms::fold).collect();
            query.add(terms::stem(&joined), Vec::new(), false);
        }
        query
    }

    /// Every word and identifier of a long text, as it is written.
    pub(super) fn of_report(text: &str) -> Self {
        let mut counts = FxHashMap::<(String, bool), f32>::default();
        for identifier in identifiers(text).filter(|word| !is_function_word(word)) {
            let Terms { parts, whole } = Terms::of(identifier);
            let terms = parts.into_iter().map(|part| (part, true)).chain(whole.map(|w| (w, false)));
            terms.for_each(|term| *counts.entry(term).or_default() += 1.0);
        }
        let concept = |((term, is_word), count): (_, f32)| Concept {
            term,
            forms: Vec::new(),
            weight: 1.0 + count.ln(),
            is_word,
        };
        Self { concepts: counts.into_iter().map(concept).collect(), ..Self::default() }
    }

    /// The bytes of `line` that match the query, ascending.
    pub fn marks(&self, line: &str) -> Vec<Range<usize>> {
        let is_marked = |word: &&str| {
            let has_fragment = || {
                let folded = terms::fold(word);
                self.fragments.iter().any(|fragment| folded.contains(fragment))
            };
            !self.fragments.is_empty() && has_fragment() || self.marked.has_term_of(word)
        };
        let range = |word: &str| offset(word, line)..offset(word, line) + word.len();
        words(line).filter(is_marked).map(range).collect()
    }

    /// Whether half the words or more could not be spoken.
    pub(super) fn is_jumble(&self) -> bool {
        let is_speakable = |word: &&str| {
            let is_vowel = |c: char| "aeiouy".contains(c) || !c.is_ascii();
            let is_q_alone = word.matches('q').count() > word.matches("qu").count();
            word.contains(is_vowel) && !is_q_alone && word.split(is_vowel).all(|run| run.len() <= 4)
        };
        let words = || self.concepts.iter().filter(|concept| concept.is_word).map(|c| &*c.term);
        words().filter(is_speakable).count() * 2 <= words().count()
    }

    fn add(&mut self, term: String, forms: Vec<Form>, is_word: bool) {
        if self.concepts.len() == MAX_CONCEPTS || self.concepts.iter().any(|c| c.term == term) {
            return;
        }
        self.marked.insert(&term);
        forms.iter().for_each(|form| self.marked.insert(&form.term));
        if forms.iter().any(|form| form.likeness == Likeness::Contains) {
            self.fragments.push(term.clone());
        }
        self.concepts.push(Concept { term, forms, weight: 1.0, is_word });
    }
}
