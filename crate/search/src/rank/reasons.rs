//! Why a hit ranked, in words for a person.
//!
//! A reason must be true of the hit. Of those, the ones that its score would miss most are given.

use std::fmt;

use dowse_index::{ChunkId, Snapshot};
use dowse_types::FileRole;
use rustc_hash::FxHashMap;

use super::forms::Likeness;
use super::order::Placed;
use super::relevance::ALL;
use super::signal::Signal::{self, *};
use super::words::Concept;
use super::{Network, Signals, Words};

const MAX_REASONS: usize = 3;
/// A reason must be worth this share of the strongest one.
const LEAST_SHARE: f32 = 0.25;
/// Unrelated texts reach about half this cosine by chance.
const CLOSE: f32 = 0.3;

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Named,
    Name,
    AllWords,
    SomeWords,
    Path,
    File,
    Meaning,
    /// None of the others is true of it.
    Loosely,
    Calls,
    Mentioned,
    Frame,
    Quoted,
    /// It ranks lower for its file's role.
    Lowered(FileRole),
    /// It has this word of the query inside a longer one.
    Contains(String),
    /// It has this word, for which one of the query was taken to be a slip.
    Resembles(String),
}

/// Each reason that is true of a candidate, with the signals that speak for it.
fn true_of(signals: &Signals) -> impl Iterator<Item = (Reason, &'static [Signal])> {
    let has = |some: &[Signal], least: f32| some.iter().any(|&signal| signals[signal] > least);
    let has_all = signals[Coverage] * signals[QueryKnown] >= ALL && signals[QueryIsReport] == 0.0;
    let words = if has_all { Reason::AllWords } else { Reason::SomeWords };
    let all: [(bool, Reason, &[Signal]); _] = [
        (
            has(&[InName, PhraseInName], 0.0),
            Reason::Name,
            &[InName, OfName, Name, PhraseInName, Symbol, LikeName, NameLike, FirstLikeName],
        ),
        (
            has(&[Text, ReportText], 0.0),
            words,
            &[
                Text,
                TextRank,
                Coverage,
                InSignature,
                InDoc,
                PhraseInText,
                ReportText,
                LikeText,
                NearText,
            ],
        ),
        (
            has(&[InFileName, InFolders], 0.0),
            Reason::Path,
            &[InFileName, OfFileName, FileName, InFolders, LikeFileName, FileNameLike, LikePath],
        ),
        (
            signals[FileCoverage] > signals[CoverageWithPath] + 0.001,
            Reason::File,
            &[FileText, FileDensity, FileCoverage, FileBestText],
        ),
        (
            has(&[Static, Card], CLOSE),
            Reason::Meaning,
            &[Static, StaticRank, RareStatic, Card, CardRank],
        ),
        (has(&[CalleeText, CallerText], signals[Text]), Reason::Calls, &[CalleeText, CallerText]),
    ];
    all.into_iter().filter(|(is_true, ..)| *is_true).map(|(_, reason, signals)| (reason, signals))
}

/// The strongest first.
pub(super) fn of(
    index: &Snapshot,
    network: &Network,
    guesses: &Guesses,
    hit: Placed,
) -> Vec<Reason> {
    let (chunk, signals) = (hit.candidate.chunk, &hit.candidate.signals);
    if hit.is_named {
        return vec![Reason::Named];
    }
    let odds = network.log_odds(signals);
    let worth = |some: &[Signal]| {
        if some.iter().all(|&signal| signals[signal] == 0.0) {
            return 0.0;
        }
        let mut without = *signals;
        some.iter().for_each(|&signal| without[signal] = 0.0);
        odds - network.log_odds(&without)
    };
    let mut weighed: Vec<_> =
        true_of(signals).map(|(reason, some)| (worth(some), reason)).collect();
    weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = weighed.first().map_or(0.0, |(most, _)| (most * LEAST_SHARE).max(0.0));
    let strong = weighed.into_iter().filter(|(worth, _)| *worth > least).map(|(_, reason)| reason);
    let is_lowered = worth(&[InTest, InDocs, InOtherCode]) < 0.0;
    let lowered = is_lowered.then(|| Reason::Lowered(index.chunk(chunk).file.role));
    let pointers =
        [(Frame, Reason::Frame), (Mentioned, Reason::Mentioned), (Quoted, Reason::Quoted)];
    let pointers =
        pointers.into_iter().filter(|(signal, _)| signals[*signal] > 0.0).map(|(_, reason)| reason);
    let mut reasons: Vec<_> =
        pointers.chain(guesses.of(chunk)).chain(strong).take(MAX_REASONS).collect();
    if reasons.is_empty() {
        reasons.push(true_of(signals).next().map_or(Reason::Loosely, |(reason, _)| reason));
    }
    reasons.extend(lowered);
    reasons
}

/// For each word that the project lacks, what the chunks have in its place.
pub(super) struct Guesses(Vec<FxHashMap<ChunkId, Reason>>);

impl Guesses {
    pub fn new(index: &Snapshot, words: &Words) -> Self {
        let of_concept = |concept: &Concept| {
            let mut guesses = FxHashMap::default();
            for form in concept.forms.iter().filter(|form| form.likeness != Likeness::ShortOrLong) {
                for (chunk, _) in index.postings(&form.term) {
                    guesses.entry(chunk).or_insert_with(|| match form.likeness {
                        Likeness::Resembles => Reason::Resembles(form.term.clone()),
                        _ => Reason::Contains(concept.term.clone()),
                    });
                }
            }
            if !guesses.is_empty() {
                index.postings(&concept.term).for_each(|(chunk, _)| _ = guesses.remove(&chunk));
            }
            guesses
        };
        Self(words.concepts.iter().map(of_concept).collect())
    }

    fn of(&self, chunk: ChunkId) -> impl Iterator<Item = Reason> {
        self.0.iter().filter_map(move |guesses| guesses.get(&chunk).cloned())
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Named => "defines the symbol",
            Self::Name => "its name matches",
            Self::AllWords => "has the words",
            Self::SomeWords => "has some of the words",
            Self::Path => "its path matches",
            Self::File => "its file has more of the words",
            Self::Meaning => "close in meaning",
            Self::Loosely => "only loosely related",
            Self::Calls => "a call links it to code with the words",
            Self::Mentioned => "the text names it",
            Self::Frame => "is in the trace",
            Self::Quoted => "the text quotes it",
            Self::Contains(word) => return write!(formatter, "contains “{word}”"),
            Self::Resembles(word) => return write!(formatter, "has “{word}”, spelled alike"),
            Self::Lowered(FileRole::Test) => "lower as a test",
            Self::Lowered(FileRole::Example) => "lower as an example",
            Self::Lowered(FileRole::Documentation) => "lower as documentation",
            Self::Lowered(FileRole::Vendored) => "lower as vendored code",
            Self::Lowered(FileRole::Generated | FileRole::Source) => "lower as generated code",
        })
    }
}
