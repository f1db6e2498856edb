//! A query as the concepts to look for, each with the terms that can stand for it.

use std::ops::Range;
use std::sync::LazyLock;

use dowse_index::Index;
use dowse_index::terms::{self, Terms};
use dowse_types::words::{identifiers, words};
use rustc_hash::{FxHashMap, FxHashSet};

/// Words after this many are ignored, so that a pasted page costs no more than a question.
const MAX_WORDS: usize = 64;
/// A whole identifier, beside its words.
const IDENTIFIER_WEIGHT: f32 = 1.0;
/// Two neighbouring words of the query, written as one name.
const PAIR_WEIGHT: f32 = 0.5;
/// `auth` for `authentication`.
const SHORT_FORM_WEIGHT: f32 = 0.4;
/// `configuration` for `config`.
const LONG_FORM_WEIGHT: f32 = 0.4;
/// `ctx` for `context`, and the reverse.
const ABBREVIATION_WEIGHT: f32 = 0.7;
const MIN_FORM_LENGTH: usize = 4;
const MAX_LONG_FORMS: usize = 8;

/// The words that make a question of a topic. They are dropped unless the query has no others.
const FUNCTION_WORDS: &str = "a about after all an and any are as at be been before between but by \
    can could did do does each for from had has have how i if in into is it its me my of on or our \
    should so some such than that the their them then there these they this those through to us via \
    was we were what when where whether which while who why will with within would you your";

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

#[derive(Default)]
pub struct Words {
    pub(super) concepts: Vec<Concept>,
    /// The folded words and identifiers that were typed.
    pub(super) typed: Vec<String>,
    /// What the fallback found inside longer words.
    pub(super) fragments: Vec<String>,
    pub(super) marked: FxHashSet<String>,
}

pub(super) struct Concept {
    /// The typed term first. Each has the share of a full match that it counts for.
    pub terms: Vec<(String, f32)>,
    pub weight: f32,
    /// Whether it is one word, and not several as one.
    pub is_word: bool,
}

impl Words {
    pub(super) fn new(index: &Index, text: &str, with_forms: bool) -> Self {
        let all: Vec<&str> = identifiers(text).take(MAX_WORDS).collect();
        let has_content = all.iter().any(|word| !is_function_word(word));
        let mut query = Self::default();
        for identifier in all.iter().filter(|word| !has_content || !is_function_word(word)) {
            let Terms { parts, whole } = Terms::of(identifier);
            let spelled: Vec<String> = words(identifier).map(terms::fold).collect();
            for (at, term) in parts.into_iter().take(MAX_WORDS).enumerate() {
                let word = spelled.get(at).filter(|word| with_forms && word.is_ascii());
                let forms = word.map(|word| other_forms(index, word, &term)).unwrap_or_default();
                query.add(term, forms, 1.0, true);
            }
            if let Some(whole) = whole {
                query.add(whole, Vec::new(), IDENTIFIER_WEIGHT, false);
            }
            query.typed.push(spelled.concat());
        }
        for pair in all.windows(2).filter(|_| with_forms) {
            let joined: String =
                pair.iter().flat_map(|word| words(word)).map(terms::fold).collect();
            query.add(terms::stem(&joined), Vec::new(), PAIR_WEIGHT, false);
        }
        query
    }

    /// The bytes of `line` that match the query, ascending.
    pub fn marks(&self, line: &str) -> Vec<Range<usize>> {
        let is_marked = |word: &&str| {
            // Stemming is slow. It keeps the first letter, and in a long word the second too.
            let start = &word.as_bytes()[..if word.len() > 6 { 2 } else { 1 }];
            let starts_so =
                |term: &String| term.bytes().zip(start).all(|(a, b)| a.eq_ignore_ascii_case(b));
            let may_match = !word.is_ascii() || self.marked.iter().any(starts_so);
            if !may_match && self.fragments.is_empty() {
                return false;
            }
            let folded = terms::fold(word);
            self.fragments.iter().any(|fragment| folded.contains(fragment))
                || Terms::of(word).parts.iter().any(|term| self.marked.contains(term))
        };
        let range = |word: &str| {
            let start = word.as_ptr().addr() - line.as_ptr().addr();
            start..start + word.len()
        };
        words(line).filter(is_marked).map(range).collect()
    }

    /// Whether half the words or more could not be spoken.
    pub(super) fn is_jumble(&self) -> bool {
        let is_speakable = |word: &&String| {
            let is_vowel = |c: char| "aeiouy".contains(c) || !c.is_ascii();
            let is_q_alone = word.matches('q').count() > word.matches("qu").count();
            word.contains(is_vowel) && !is_q_alone && word.split(is_vowel).all(|run| run.len() <= 4)
        };
        self.typed.iter().filter(is_speakable).count() * 2 <= self.typed.len()
    }

    pub(super) fn has(&self, word: &str) -> bool {
        let term = terms::stem(word);
        self.concepts.iter().any(|concept| concept.terms[0].0 == term)
    }

    fn add(&mut self, term: String, forms: Vec<(String, f32)>, weight: f32, is_word: bool) {
        let is_new = self.concepts.iter().all(|concept| concept.terms[0].0 != term);
        if is_new && self.concepts.len() < MAX_WORDS * 2 {
            let terms: Vec<_> = [(term, 1.0)].into_iter().chain(forms).collect();
            self.marked.extend(terms.iter().map(|(term, _)| term.clone()));
            self.concepts.push(Concept { terms, weight, is_word });
        }
    }
}

pub(super) fn is_function_word(word: &str) -> bool {
    FUNCTION_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The usual abbreviations of `term`, the project's terms that `word` starts with, and those that
/// start with it.
fn other_forms(index: &Index, word: &str, term: &str) -> Vec<(String, f32)> {
    let usual = ABBREVIATIONS.get(term).map_or(&[][..], Vec::as_slice);
    let is_used = |form: &&str| {
        *form != term
            && usual.iter().all(|known| known != form)
            && index.postings(form).next().is_some()
    };
    let short = (MIN_FORM_LENGTH..word.len().min(16)).map(|end| &word[..end]).filter(is_used);
    let mut forms: Vec<_> = short.map(|form| (form.to_owned(), SHORT_FORM_WEIGHT)).collect();
    forms.extend(usual.iter().map(|form| (form.clone(), ABBREVIATION_WEIGHT)));
    if term.len() >= MIN_FORM_LENGTH {
        let mut long: Vec<&str> = index.terms_starting_with(term).collect();
        long.sort_unstable_by_key(|form| (form.len(), *form));
        long.dedup();
        long.retain(|form| !word.starts_with(form) && form.len() <= term.len() + 4);
        let long = long.into_iter().filter(is_used).take(MAX_LONG_FORMS);
        forms.extend(long.map(|form| (form.to_owned(), LONG_FORM_WEIGHT)));
    }
    forms
}
