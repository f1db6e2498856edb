//! The definitions that a text names.

use std::cmp::Reverse;

use dowse_index::{ChunkId, ChunkView, Snapshot, terms};
use dowse_lexicon::Lexicon;
use dowse_types::words::{is_identifier_char, words};
use dowse_types::{ChunkKind, FileRole};
use rustc_hash::FxHashSet;

use super::question::{Question, is_function_word, offset};
use crate::view::ChunkExt;

const MAX_NAMES: usize = 200;
/// Of the definitions of a name as common as `new`, only the likeliest count.
const MAX_DEFINITIONS: usize = 50;
/// With more words around it, a name in a statement is its setting, and not what it asks for.
const MAX_OTHER_WORDS: usize = 2;
/// Any name may be in this many files, however small the project.
const FEW_FILES: usize = 4;

/// A name in the text that the project defines.
pub(super) struct Name {
    /// The likeliest first.
    pub definitions: Vec<(ChunkId, Fit)>,
    /// Whether it can only be meant as a name, as `send_mail` is and "GitHub" is not.
    is_code: bool,
    /// It opens the text, or is marked as code.
    is_stressed: bool,
}

/// How well a definition fits a name. A greater one fits better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    has_owner: bool,
    has_spelling: bool,
    is_source: bool,
    /// A shell script's functions are its own, and seldom what a name in the project means.
    is_outside_scripts: bool,
    /// A type, then a function or method, then the rest.
    kind: u8,
}

/// The names of a headline.
pub(super) struct Names {
    pub all: Vec<Name>,
    /// Whether the query is one name, perhaps in the frame of a question.
    is_alone: bool,
    is_report: bool,
    /// Whether any name in it is what it asks about.
    is_about_name: bool,
}

impl Names {
    pub fn of(index: &Snapshot, question: &Question) -> Self {
        let subject = question.subject.trim_end_matches("()");
        let others =
            written(subject).filter(|word| !is_function_word(word)).count().saturating_sub(1);
        let is_one_name = written(subject).count() == 1 || !index.named(subject).is_empty();
        let is_alone = is_one_name && !question.is_report();
        let mut spellings = [subject].into_iter().chain(written(subject));
        let all = match is_alone {
            true => Vec::from_iter(spellings.find_map(|name| lookup(index, name, true))),
            false => mentioned(index, question.headline),
        };
        let is_about_name = question.is_question || others <= MAX_OTHER_WORDS;
        Self { all, is_alone, is_report: question.is_report(), is_about_name }
    }

    /// For each name, the likeliest definition that is spelled and qualified as it is.
    pub fn likeliest(&self) -> impl Iterator<Item = ChunkId> {
        let first = self.all.iter().map(|name| name.definitions[0]);
        first.filter(|(_, fit)| fit.has_owner && fit.has_spelling).map(|(chunk, _)| chunk)
    }

    /// The definitions that come before all else: those of a name that stands alone, and otherwise
    /// the best of each name that is surely one. `score` decides between equals.
    pub fn leaders(&self, score: impl Fn(ChunkId) -> f32) -> Vec<ChunkId> {
        let by_score = |a: &ChunkId, b: &ChunkId| score(*b).total_cmp(&score(*a));
        let mut leaders = Vec::new();
        // A report's title names what the user called, and seldom what is at fault.
        let is_subject = |name: &&Name| {
            name.is_code && !self.is_report && (self.is_about_name || name.is_stressed)
        };
        for name in self.all.iter().filter(is_subject) {
            let mut definitions = name.definitions.clone();
            definitions.sort_by(|a, b| b.1.cmp(&a.1).then(by_score(&a.0, &b.0)));
            let best = definitions[0].1;
            definitions.retain(|(_, fit)| fit.has_owner && fit.has_spelling == best.has_spelling);
            definitions.retain(|(_, fit)| {
                fit.is_source == best.is_source && (self.is_alone || fit.has_spelling)
            });
            let count = if self.is_alone { usize::MAX } else { 1 };
            leaders.extend(definitions.into_iter().take(count).map(|(chunk, _)| chunk));
        }
        if !self.is_alone {
            leaders.sort_by(by_score);
        }
        leaders
    }
}

impl Name {
    /// Each definition, with how surely the name means it: less so the more of them fit as well.
    pub fn strengths(&self) -> impl Iterator<Item = (ChunkId, f32)> {
        let spelling = |fit: Fit| (fit.has_owner, fit.has_spelling);
        self.definitions.iter().map(move |&(chunk, fit)| {
            let rivals =
                self.definitions.iter().filter(|(_, other)| spelling(*other) >= spelling(fit));
            let doubts = usize::from(!fit.has_owner)
                + usize::from(!fit.has_spelling)
                + usize::from(!self.is_code);
            (chunk, ((rivals.count() + doubts) as f32).recip())
        })
    }
}

/// The definition that a search for `text` lists first, whatever the scores are.
pub(crate) fn surely_first(index: &Snapshot, text: &str) -> Option<ChunkId> {
    let names = Names::of(index, &Question::new(text));
    let [name] = &names.all[..] else { return None };
    let has_rival = matches!(name.definitions[..], [(_, best), (_, next), ..] if best == next);
    names.leaders(|_| 0.0).first().copied().filter(|_| !has_rival)
}

/// The words of `text` that look like code, and that the project defines.
pub(super) fn mentioned(index: &Snapshot, text: &str) -> Vec<Name> {
    let mut seen = FxHashSet::default();
    let name = |word: &str| {
        let (before, after) =
            (&text[..offset(word, text)], &text[offset(word, text) + word.len()..]);
        let is_marked = before.ends_with(['`', '@']) || after.starts_with('(');
        let is_joined = word.contains(['_', '.', ':', '#', '>']);
        let is_capitalised = word.starts_with(char::is_uppercase) && !before.is_empty();
        let has_humps = words(word).nth(1).is_some() && !word.contains('-');
        let is_code = is_marked
            || is_joined
            || !is_everyday(index, word, has_humps)
            || has_humps && word.starts_with(char::is_lowercase);
        let is_name = is_code || is_capitalised || has_humps;
        let name =
            (is_name && seen.insert(word.to_owned())).then(|| lookup(index, word, is_code))??;
        Some(Name { is_stressed: before.is_empty() || before.ends_with('`'), ..name })
    };
    written(text).filter_map(name).take(MAX_NAMES).collect()
}

/// Whether a word is one of English or of the trade, or is all over this project, as its own name is.
fn is_everyday(index: &Snapshot, word: &str, has_humps: bool) -> bool {
    let term = terms::stem(&terms::fold(word));
    let is_all_over = || {
        let files: FxHashSet<_> = index.postings(&term).map(|(id, _)| index.file_of(id)).collect();
        files.len() > FEW_FILES.max(index.files().len() / 2)
    };
    is_function_word(word)
        || Lexicon::get().map_or(!has_humps, |lexicon| lexicon.word(&term).is_some())
        || !has_humps && is_all_over()
}

/// The words of `text`, of which a qualified name is one.
fn written(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !is_identifier_char(c) && !".:#$->".contains(c));
    words.map(|word| word.trim_matches(['.', ':', '#', '-', '>'])).filter(|word| !word.is_empty())
}

/// `written` may be qualified, as in `Outbox.send`, `mail::send` or `Outbox#send`.
fn lookup(index: &Snapshot, written: &str, is_code: bool) -> Option<Name> {
    // An operator's name has these marks in it.
    let is_qualified = index.named(written).is_empty();
    let path = written.split(|c| is_qualified && ".:#>".contains(c));
    let mut path = path.map(|piece| if is_qualified { piece.trim_end_matches('-') } else { piece });
    let name = path.next_back()?;
    let owner = path.rfind(|piece| !piece.is_empty());
    let fit = |chunk: ChunkView| {
        let owners = chunk.qualified_name.strip_suffix(&chunk.name).unwrap_or_default();
        let around =
            || [owners, chunk.file.path()].into_iter().flat_map(|text| text.split(['.', '/']));
        Fit {
            has_owner: owner.is_none_or(|owner| around().any(|p| p.eq_ignore_ascii_case(owner))),
            has_spelling: chunk.name.trim_end_matches(['?', '!'])
                == name.trim_end_matches(['?', '!']),
            is_source: chunk.file.role == FileRole::Source,
            is_outside_scripts: chunk.file.language() != "bash",
            kind: 2 * u8::from(chunk.kind == ChunkKind::Type) + u8::from(chunk.kind.is_callable()),
        }
    };
    // Ruby and Elixir have names such as `empty?`, whose mark reads as the end of a sentence.
    let spellings = ["", "?", "!"].map(|ending| index.named(&format!("{name}{ending}")));
    let chunks = spellings.into_iter().flatten().map(|id| index.chunk(id));
    let mut definitions: Vec<_> =
        chunks.filter(|chunk| chunk.is_first_part()).map(|chunk| (chunk.id, fit(chunk))).collect();
    definitions.sort_by_key(|&(chunk, fit)| Reverse((fit, index.callers(chunk).len())));
    definitions.truncate(MAX_DEFINITIONS);
    (!definitions.is_empty()).then_some(Name { definitions, is_code, is_stressed: false })
}
