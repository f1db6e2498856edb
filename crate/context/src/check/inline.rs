//! Checks the code and the messages that an answer quotes within a sentence.

use std::{ops::Range, sync::LazyLock};

use dowse_index::File;
use dowse_search::{Result, Span, text::fixed_regex};
use dowse_types::{Lines, words::identifiers};
use regex::Regex;

use super::citation::Citation;
use super::given::{Given, overlaps, widened};
use super::passage::Passage;
use super::wording::{Cue, Stance};
use super::{Finding, Subject, Verdict, describe};

/// More than a name or the shape of a call: an operator, a keyword, or a call with a literal.
static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    let operator = r" (?:[=!<>+*-]?=|[=!]==|[<>*+]|&&|\|\||and|or|not in|is not) ";
    let keyword = "^(?:return|if|raise|throw|await|while|assert|new|yield) ";
    let call = r#"[A-Za-z_]\((?:[^()]*, )?(?:[0-9"']|[Tt]rue|[Ff]alse|null|None|nil)|^(?:self|this)\.[^ (]*\([^)]"#;
    fixed_regex(&format!("{operator}|{keyword}|{call}"))
});
/// A call on a value, such as `queue.contains(item)`.
static CALL: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"^([a-z_][A-Za-z0-9_]*)\.([A-Za-z0-9_]+)\(.*\)$"));
static SETTING: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"^(?:\[[a-z]+\] )?[A-Za-z_.-]+ = [^ ()]+$"));
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"[A-Za-z0-9_]+|[=!<>]=+|[-+*/<>=!&|]"));
/// Three words or more in double quotes.
static MESSAGE: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r#"["“]([A-Za-z][^"“” ]*(?: [^"“” ]+){2,})["”]"#));

/// An abridged quote may skip this many tokens of the source between two of its own.
const MOST_SKIPPED: usize = 8;
/// A shorter quote may resemble the source by chance.
const TELLING_TOKENS: usize = 4;
const MOST_WORDS_AFTER: usize = 4;
const LONGEST_QUOTE: usize = 400;

/// A line's number, and one of its words or operators.
type Token = (u32, String);

/// A citation, and the file that it turned out to mean.
pub(super) type Cited<'a, 'c> = (&'c Citation<'a>, &'a File);

pub(super) struct Quotes<'a> {
    /// The files that the model was given. They are read when the first quote needs them.
    files: Vec<(&'a File, Option<Vec<Token>>)>,
}

impl<'a> Quotes<'a> {
    pub fn new(given: &Given<'a, '_>) -> Self {
        Self { files: given.files.iter().map(|&file| (file, None)).collect() }
    }

    /// Only what is wrong is a finding.
    pub fn check(&mut self, passage: &Passage, cited: &[Cited<'a, '_>]) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for part in &passage.parts {
            let text = &passage.text[part.at.clone()];
            let messages = MESSAGE.captures_iter(text).filter_map(|found| found.get(1));
            let mut quotes: Vec<_> = messages
                .map(|found| (part.at.start + found.start()..part.at.start + found.end(), true))
                .collect();
            if part.is_code
                && quotes.is_empty()
                && (STATEMENT.is_match(text) || CALL.is_match(text))
            {
                quotes.push((part.at.clone(), false));
            }
            for (at, is_message) in quotes {
                let sentence = passage.sentence(&at);
                let first = cited.partition_point(|(it, _)| it.at.end <= sentence.start);
                let near = cited[first..].iter().take_while(|(it, _)| it.at.start < sentence.end);
                let near: Vec<Cited> =
                    near.copied().filter(|(it, _)| backs(passage, &at, it)).collect();
                let is_setting = SETTING.is_match(text)
                    && passage.words(sentence.start..at.start).has(Cue::SETTING);
                let is_quote = match is_message {
                    true => part.is_code || passage.words(sentence.clone()).has(Cue::MESSAGE),
                    false => !is_setting && near.iter().all(|(it, _)| !overlaps(part, it)),
                };
                if !is_quote
                    || at.len() > LONGEST_QUOTE
                    || passage.stance(&at) != Stance::Claimed
                    || passage.words(sentence.start..at.start).last(4).has(Cue::EXAMPLE)
                {
                    continue;
                }
                self.read()?;
                let fault = match is_message {
                    true => self.fault_in_message(&passage.text[at.clone()], &near),
                    false if STATEMENT.is_match(text) || self.has_verbatim(text) => {
                        self.fault_in_code(passage, &at, &near)
                    }
                    false => self.fault_in_call(passage, &at, &near),
                };
                findings.extend(fault.map(|fault| {
                    let message = format!("“{}” {fault}.", &passage.text[at.clone()]);
                    Finding::at(passage, at, Subject::Quote, Verdict::Flagged, message)
                }));
            }
        }
        Ok(findings)
    }

    fn read(&mut self) -> Result<()> {
        for (file, tokens) in self.files.iter_mut().filter(|(_, tokens)| tokens.is_none()) {
            let text = file.read_masked()?;
            let lines = text.lines().zip(1..);
            *tokens = Some(
                lines.flat_map(|(line, n)| tokens_of(line).map(move |it| (n, it.into()))).collect(),
            );
        }
        Ok(())
    }

    fn sources(&self) -> impl Iterator<Item = (&'a File, &[Token])> {
        self.files.iter().map(|(file, tokens)| (*file, tokens.as_deref().unwrap_or_default()))
    }

    fn has_verbatim(&self, code: &str) -> bool {
        let length = tokens_of(code).count();
        let is_code = |source: &[Token]| source.iter().map(|it| &it.1).eq(tokens_of(code));
        length > 0 && self.sources().any(|(_, source)| source.windows(length).any(is_code))
    }

    fn fault_in_code(
        &self,
        passage: &Passage,
        at: &Range<usize>,
        near: &[Cited],
    ) -> Option<String> {
        let quote: Vec<&str> = tokens_of(&passage.text[at.clone()]).collect();
        let places = self.sources().flat_map(|(file, source)| {
            let starts = (0..source.len()).filter(|&start| is_abridged(&quote, &source[start..]));
            starts.map(move |start| (file, source[start].0))
        });
        let places: Vec<(&File, u32)> = places.collect();
        let place = |file: &File, line| describe(&Span::new(file.path(), Lines::new(line, line)));

        let Some(&(file, line)) = places.first() else {
            let twin = self.sources().find_map(|(file, source)| {
                let mut windows = source.windows(quote.len().max(1));
                Some(place(file, windows.find(|it| differs_in_a_number(&quote, it))?[0].0))
            });
            let is_given = |(_, file): &&Cited| self.sources().any(|(it, _)| it.id == file.id);
            return match (twin, near.iter().find(is_given)) {
                (Some(twin), _) => Some(format!("differs from {twin}")),
                (None, cited) => cited.map(|(_, file)| format!("is not in {}", file.path())),
            };
        };
        let is_cited = |&(file, line): &(&File, u32)| {
            let mut in_file = near.iter().filter(|(_, cited)| cited.id == file.id);
            in_file.any(|(it, _)| {
                it.ranges.is_empty()
                    || it.lines().any(|it| covers(file, it, Lines::new(line, line)))
            })
        };
        (near.iter().any(|(it, _)| is_placed(passage, at, it)) && !places.iter().any(is_cited))
            .then(|| format!("is at {}, not at the cited lines", place(file, line)))
    }

    /// Its arguments may be the model's words, but a file that has the value must have the method.
    fn fault_in_call(
        &self,
        passage: &Passage,
        at: &Range<usize>,
        near: &[Cited],
    ) -> Option<String> {
        let (_, [value, method]) = CALL.captures(&passage.text[at.clone()])?.extract();
        let (_, cited) = near.iter().find(|(it, _)| is_placed(passage, at, it))?;
        let (_, source) = self.sources().find(|(file, _)| file.id == cited.id)?;
        let has = |name| source.iter().any(|(_, token)| token == name);
        (has(value) && !has(method)).then(|| format!("is not in {}", cited.path()))
    }

    /// A message has values filled in, so half of its pairs of words are enough.
    fn fault_in_message(&self, message: &str, near: &[Cited]) -> Option<String> {
        let (_, cited) = near.iter().find(|(it, _)| !it.ranges.is_empty())?;
        let words: Vec<&str> = identifiers(message).collect();
        let has = |source: &[Token], pair: &[&str]| {
            source
                .windows(2)
                .any(|it| it.iter().zip(pair).all(|(a, b)| a.1.eq_ignore_ascii_case(b)))
        };
        let is_in = |source: &[Token]| {
            2 * words.windows(2).filter(|pair| has(source, pair)).count() + 2 >= words.len()
        };
        (!self.sources().any(|(_, source)| is_in(source)))
            .then(|| format!("is not in {}", cited.path()))
    }
}

/// A citation backs what stands before it, and only the very next words after it.
fn backs(passage: &Passage, at: &Range<usize>, citation: &Citation) -> bool {
    citation.at.end > at.start
        || passage.words(citation.at.end..at.start).count() <= MOST_WORDS_AFTER
}

/// Whether the code at `at` is said to stand at the lines of `citation`.
fn is_placed(passage: &Passage, at: &Range<usize>, citation: &Citation) -> bool {
    let start = at.end.min(citation.at.end);
    let between = passage.words(start..start.max(at.start).max(citation.at.start));
    !citation.ranges.is_empty() && between.count() <= 2 && !between.has(Cue::TURN)
}

/// Whether `cited` stands for the code at `lines`: it is near, or it opens the definition around it.
pub(super) fn covers(file: &File, cited: Lines, lines: Lines) -> bool {
    widened(cited).overlaps(lines)
        || file.chunks().any(|chunk| {
            chunk.kind.is_definition()
                && [cited.start, cited.end].iter().all(|&line| chunk.declaration.contains(line))
                && chunk.extent().overlaps(lines)
        })
}

fn tokens_of(code: &str) -> impl Iterator<Item = &str> {
    TOKEN.find_iter(code).map(|token| token.as_str())
}

/// Whether `source` starts with `quote`, or with what it is short for.
fn is_abridged(quote: &[&str], source: &[Token]) -> bool {
    let Some((first, rest)) = quote.split_first() else { return true };
    if source[0].1 != *first {
        return false;
    }
    let is_telling = quote.len() >= TELLING_TOKENS;
    let after = rest.iter().try_fold(1, |from, token| {
        let mut next = source.iter().skip(from).take(MOST_SKIPPED + 1);
        next.position(|(line, it)| it == token && (is_telling || *line == source[0].0))
            .map(|skipped| from + skipped + 1)
    });
    after.is_some()
}

fn differs_in_a_number(quote: &[&str], source: &[Token]) -> bool {
    let is_number = |token: &str| token.starts_with(|c: char| c.is_ascii_digit());
    quote.len() >= TELLING_TOKENS
        && quote.iter().zip(source).all(|(a, (_, b))| a == b || is_number(a) && is_number(b))
}
