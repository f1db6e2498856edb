//! Reads a question: what it pins, which names it has, and whether it asks for an overview.

use dowse_search::Searcher;
use dowse_types::words::{identifiers, words};

use super::thread::MAX_PINS;

/// Words of any question about code, which so name no subject.
const FILLER: &str = "a about all also an and any are at be break breaks but by call called callee \
    callees caller callers calls can change changed changes code could defined detail details did do \
    does done else exactly explain for from function give happen happens has have how i if in \
    is it its me mean method more of on or please quick return returns s same short show so tell test \
    tested tests that the their them then there these they this those to us use used uses was we \
    what when where which who why will with work works would you";
const WHOLE_PROJECT: &[&str] = &["project", "codebase", "repo", "repository", "library", "app"];
const OVERVIEW: &str = "overview architecture structure structured summary summarize summarise \
    organized organised layout tour describe main components modules high level overall";

#[derive(Default)]
pub struct Question {
    /// What to search for.
    pub query: String,
    /// The targets written after `@`.
    pub mentions: Vec<String>,
    pub wants_overview: bool,
}

impl Question {
    pub fn read(searcher: Searcher, typed: &str) -> Self {
        let mut question = Question { query: typed.to_owned(), ..Question::default() };
        // In pasted code, `@` starts a decorator.
        for mention in typed.split("```").step_by(2).flat_map(mentions).take(MAX_PINS) {
            question.mentions.push(mention.to_owned());
            // `@property` and `@types/node` name nothing here, and stay words.
            if searcher.resolve(mention).is_ok() {
                question.query = question.query.replacen(&format!("@{mention}"), mention, 1);
            }
        }
        let all: Vec<String> = identifiers(typed).map(str::to_lowercase).collect();
        let has = |list: &[&str]| all.iter().any(|word| list.contains(&word.as_str()));
        let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        let telling = all.iter().filter(|word| !is_in(FILLER, word));
        let telling: Vec<&str> = telling.map(String::as_str).collect();
        let is_about_project = |word: &&str| WHOLE_PROJECT.contains(word) || is_in(OVERVIEW, word);
        let is_sentence = all.len() > 2 || telling == ["overview"];
        question.wants_overview = is_sentence
            && telling.iter().all(is_about_project)
            && (has(WHOLE_PROJECT) || has(&["overview", "architecture", "tour"]));
        question
    }
}

/// What follows each `@` that starts a word, perhaps in quotes.
fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let is_within_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '/' | '@' | '_');
    let starts =
        text.match_indices('@').filter(move |&(at, _)| !text[..at].ends_with(is_within_word));
    let found = starts.filter_map(|(at, _)| match text[at + 1..].strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => text[at + 1..].split(char::is_whitespace).next(),
    });
    found
        .map(|word| word.trim_end_matches(['.', ',', '?', '!', ';', ':', ')', '(', '`']))
        .filter(|word| word.contains(char::is_alphanumeric))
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
    telling.iter().copied().filter(|word| telling.len() == 1 || is_code(word)).collect()
}
