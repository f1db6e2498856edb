//! Reads how an answer presents a block: as the project's code and from where, or as its own.

use dowse_index::File;

use super::citation::Citation;
use super::passage::Passage;
use super::wording::{Cue, Words};

/// A citation with at most this many words between it and a block is the block's.
const MOST_WORDS_BETWEEN: usize = 4;

/// Fences that hold a command, its output, a drawing or data.
const NOT_CODE: &[&str] = &[
    "apache",
    "bash",
    "conf",
    "console",
    "csv",
    "env",
    "html",
    "http",
    "ini",
    "json",
    "log",
    "markdown",
    "md",
    "mermaid",
    "nginx",
    "plain",
    "plaintext",
    "powershell",
    "properties",
    "pseudo",
    "pseudocode",
    "sh",
    "shell",
    "text",
    "toml",
    "txt",
    "xml",
    "yaml",
    "yml",
    "zsh",
];

/// They start lines of code that have no brackets.
const KEYWORDS: &[&str] =
    &["break", "continue", "else", "end", "import", "pass", "raise", "return", "try"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Code that nothing marks as the model's own.
    Quote,
    /// The model's own use or summary of the project's code.
    Example,
    /// A change.
    Proposal,
    /// No code, but a drawing, steps in words, a command or data.
    Sketch,
}

/// The citation that a block is presented under.
#[derive(Clone, Copy)]
pub(super) struct Attribution {
    pub passage: usize,
    pub citation: usize,
    /// Whether the block is said to be at that place, rather than only to bear on it.
    pub is_exact: bool,
}

pub(super) fn attribution(
    passages: &[Passage],
    citations: &[Vec<Citation>],
    at: usize,
) -> Option<Attribution> {
    let exact = |passage| Attribution { passage, citation: 0, is_exact: true };
    if !citations[at].is_empty() {
        return Some(exact(at));
    }
    let is_prose = |&at: &usize| passages.get(at).is_some_and(|passage| passage.block.is_none());
    let before = at.checked_sub(1).filter(is_prose).and_then(|lead| {
        let (passage, sentence) = (&passages[lead], passages[lead].last_sentence());
        let last = citations[lead].len().checked_sub(1)?;
        let cited = &citations[lead][last].at;
        let between = passage.words(cited.end..passage.text.len());
        let is_in_sentence = cited.start >= sentence.start;
        let is_near = between.count() <= MOST_WORDS_BETWEEN;
        let is_exact = is_in_sentence && !between.has(Cue::TURN);
        (is_in_sentence || is_near).then_some(Attribution {
            passage: lead,
            citation: last,
            is_exact,
        })
    });
    // A line such as "Source: a.py:3", unless it heads the next block.
    let after = Some(at + 1).filter(is_prose).filter(|&next| {
        let passage = &passages[next];
        let is_alone = |it: &Citation| {
            passage.words(0..it.at.start).count() <= 1
                && passage.words(it.at.end..passage.text.len()).count() == 0
        };
        matches!(&citations[next][..], [only] if is_alone(only))
            && passages.get(next + 1).is_none_or(|passage| passage.block.is_none())
    });
    before.filter(|it| it.is_exact).or(after.map(exact)).or(before)
}

/// The role of the block at `at`, which is attributed to one of `files`.
pub(super) fn role(
    passages: &[Passage],
    at: usize,
    attribution: Option<Attribution>,
    files: &[&File],
) -> Option<Role> {
    let (passage, language) = (&passages[at], passages[at].block?.language.as_str());
    let prose = |at: usize| passages.get(at).filter(|passage| passage.block.is_none());
    let lead = at.checked_sub(1).and_then(prose);
    let last = lead.map(Passage::last_words).unwrap_or_default();
    let comments: Vec<Words> = passage.text.lines().filter_map(comment_in).collect();
    let is_led_to = lead.is_some_and(Passage::proposes);
    let is_owned_after = prose(at + 1).is_some_and(|next| {
        next.sentences().next().is_some_and(|first| next.words(first).has(Cue::OWN))
    });
    let is_change = last.proposes() || last.has(Cue::CHANGE) || last.has(Cue::SUPPOSAL);
    let is_advice = passage.is_requested
        || passage.follows_proposal && !attribution.is_some_and(|it| it.is_exact);
    let is_cited_kind = files.iter().any(|file| file.language() == language);

    Some(
        if language == "diff"
            || is_change
            || is_owned_after
            || comments.iter().any(|words| words.has(Cue::OWN))
            || (is_led_to || passage.in_proposal) && !last.has(Cue::PRESENT)
        {
            Role::Proposal
        } else if NOT_CODE.contains(&language) && !is_cited_kind
            || language.is_empty() && !looks_like_code(&passage.text)
        {
            Role::Sketch
        } else if last.has(Cue::EXAMPLE)
            || comments.iter().any(|words| words.has(Cue::EXAMPLE))
            || is_advice && !last.has(Cue::PRESENT) && !last.has(Cue::SOURCE)
        {
            Role::Example
        } else {
            Role::Quote
        },
    )
}

/// Whether the block at `at` is introduced as the project's code, although without a place.
pub(super) fn is_announced(passages: &[Passage], at: usize) -> bool {
    let lead = at.checked_sub(1).map(|lead| &passages[lead]);
    lead.is_some_and(|lead| lead.block.is_none() && lead.last_words().has(Cue::SOURCE))
}

fn comment_in(line: &str) -> Option<Words> {
    let (_, comment) = line.split_once("// ").or(line.split_once("# "))?;
    Some(Words::of(&format!("^ {comment} $")))
}

fn looks_like_code(text: &str) -> bool {
    let is_comment = |line: &str| line.starts_with("# ") || line.starts_with("//");
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let is_drawn = |line: &str| {
        line.contains(|c| ('←'..='⇿').contains(&c) || ('─'..='◿').contains(&c))
            || ["->", "=>", "|", "+-", "$ ", "1. "].iter().any(|mark| line.starts_with(mark))
            || line.contains(" -> ") && !line.ends_with([':', '{', ';'])
    };
    let is_keyed =
        |line: &str| line.split([' ', ':']).next().is_some_and(|it| KEYWORDS.contains(&it));
    let coded =
        lines().filter(|line| line.contains(['(', '=', ';', '{', '}']) || is_keyed(line)).count();
    !lines().any(is_drawn) && 2 * coded > lines().count()
}
