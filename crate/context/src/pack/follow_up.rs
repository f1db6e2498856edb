//! Reads a question as part of a conversation: what it pins, and whether it refers back.

use dowse_search::Searcher;
use dowse_types::words::{identifiers, words};

use crate::Topic;

/// Words by which a question refers to the one before.
const REFERRING: &[&str] =
    &["it", "its", "they", "them", "their", "that", "those", "this", "these", "there", "same"];
const CONTINUING: &[&str] = &["and", "but", "so", "also", "then", "what about", "how about"];
/// Words of any question about code, which so name no subject.
const FILLER: &str = "a about all also an and any are at be break breaks but by call called callee \
    callees caller callers calls can change changed changes code could defined detail details did do \
    does done else exactly explain for from function give happen happens has have how i if in \
    is me mean method more of on or please quick return returns s short show so tell test tested tests \
    the then to us use used uses was we what when where which who why will with work works would you";
const WHOLE_PROJECT: &[&str] = &["project", "codebase", "repo", "repository", "library", "app"];
const OVERVIEW: &str = "overview architecture structure structured summary summarize summarise \
    organized organised layout tour describe main components modules high level overall";

#[derive(Default)]
pub struct Question {
    /// What to search for.
    pub query: String,
    /// The targets written after `@`.
    pub mentions: Vec<String>,
    /// The targets of the question before, if this one refers to them.
    pub inherited: Vec<String>,
    pub wants_overview: bool,
}

impl Question {
    pub fn read(searcher: Searcher, typed: &str, topic: Option<&Topic>) -> Self {
        let mut question = Question { query: typed.to_owned(), ..Question::default() };
        // `@property` and `@types/node` name nothing here, and stay words.
        for mention in mentions(typed).take(super::MAX_PINS) {
            if searcher.resolve(mention).is_ok() {
                question.mentions.push(mention.to_owned());
                question.query = question.query.replacen(&format!("@{mention}"), mention, 1);
            }
        }
        let all: Vec<String> = identifiers(typed).map(str::to_lowercase).collect();
        let has = |list: &[&str]| all.iter().any(|word| list.contains(&word.as_str()));
        let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        let telling =
            all.iter().filter(|word| !is_in(FILLER, word) && !REFERRING.contains(&word.as_str()));
        let telling: Vec<&str> = telling.map(String::as_str).collect();
        let is_about_project = |word: &&str| WHOLE_PROJECT.contains(word) || is_in(OVERVIEW, word);
        let is_sentence = all.len() > 2 || telling == ["overview"];
        question.wants_overview = is_sentence
            && telling.iter().all(is_about_project)
            && (has(WHOLE_PROJECT) || has(&["overview", "architecture", "tour"]));

        let opening = format!("{} ", all[..all.len().min(2)].join(" "));
        let continues = CONTINUING.iter().any(|start| opening.starts_with(&format!("{start} ")));
        let names_a_symbol =
            names(typed).iter().any(|name| !searcher.chunks_named(name).is_empty());
        let refers_back = match telling.len() {
            0 => true,
            _ if has(WHOLE_PROJECT) => false,
            _ if has(&REFERRING[..5]) => telling.len() <= 6,
            _ => !names_a_symbol && (continues || has(REFERRING)) && telling.len() <= 3,
        };
        if let Some(topic) = topic
            .filter(|_| refers_back && !question.wants_overview && question.mentions.is_empty())
        {
            question.inherited = topic
                .targets
                .iter()
                .filter(|target| searcher.resolve(target).is_ok())
                .cloned()
                .collect();
            question.query = match telling.is_empty() {
                true => topic.query.clone(),
                false => format!("{} {}", topic.query, question.query),
            };
        }
        question
    }
}

/// What follows each `@` that starts a word, perhaps in quotes.
fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let starts =
        text.match_indices('@').filter(|&(at, _)| !text[..at].ends_with(char::is_alphanumeric));
    let found = starts.filter_map(|(at, _)| match text[at + 1..].strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => text[at + 1..].split(char::is_whitespace).next(),
    });
    found
        .map(|word| word.trim_end_matches(['.', ',', '?', '!', ';', ':', ')', '(']))
        .filter(|word| !word.is_empty())
}

/// The words of `text` that are written as code, or are all that it says.
pub fn names(text: &str) -> Vec<&str> {
    let is_filler = |word: &&str| FILLER.split(' ').any(|filler| filler.eq_ignore_ascii_case(word));
    let telling: Vec<&str> = identifiers(text).filter(|word| !is_filler(word)).take(200).collect();
    let is_code = |word: &&str| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        words(word).nth(1).is_some()
            || word.contains('_')
            || before.ends_with(['.', '`', ':', '@'])
            || after.starts_with('(')
            || (start > 0 && word.starts_with(char::is_uppercase))
    };
    let is_alone = |word: &&str| telling.len() == 1 && !REFERRING.contains(word);
    telling.iter().copied().filter(|word| is_code(word) || is_alone(word)).collect()
}
