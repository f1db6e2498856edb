//! Picks the summary out of a model's reply, which may greet, announce, quote the code or refuse.

use dowse_search::text::{first_sentence, one_line};

/// A clause of these words alone says nothing of the code.
const COURTESIES: &str = "a absolutely all alright answer brief certainly course definitely \
    description function's glad good got great happy hello help here hey hi it no of ok okay one \
    problem question response right sentence short summary sure thank thanks the thing to \
    understood well yes you";

/// A sentence that starts so speaks of the reply, or to its reader.
const OPENINGS: &[&str] = &[
    "as an ai",
    "below",
    "here",
    "hope",
    "i",
    "let me",
    "let's",
    "please",
    "sorry",
    "thank",
    "thanks",
    "the following",
    "this is a summary",
    "unfortunately",
    "you",
];

const LEAST_WORDS: usize = 2;

/// The first sentence that describes something, on one line and without its decoration.
pub fn summary_in(reply: &str) -> Option<String> {
    let pieces: Vec<&str> = reply.split("```").collect();
    let prose = pieces.iter().step_by(2).flat_map(|piece| paragraphs(piece));
    // A fence may hold the sentence, but more often the code, whose lines end otherwise.
    let fenced = pieces.iter().skip(1).step_by(2).map(|piece| piece.split_once('\n').unzip().1);
    let fenced = fenced.flatten().filter(|text| text.trim().ends_with('.')).flat_map(paragraphs);
    prose.chain(fenced).find_map(|paragraph| summary_among(&paragraph))
}

/// Without headings and code. A line that starts in lower case goes on from the one before.
fn paragraphs(text: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in text.lines().map(str::trim) {
        let line = line.replace('’', "'");
        let is_heading = line.starts_with('#') || line.starts_with("**") && is_title(&line);
        let is_prose = !line.is_empty() && !is_heading && !is_code(&line);
        match paragraphs.last_mut() {
            Some(last) if is_prose && is_open && line.starts_with(char::is_lowercase) => {
                last.extend([" ", &line]);
            }
            _ if is_prose => paragraphs.push(line.replace("**", "")),
            _ => {}
        }
        is_open = is_prose && !line.ends_with(':');
    }
    paragraphs
}

fn is_title(line: &str) -> bool {
    line.ends_with("**") && !line.ends_with(".**")
}

fn is_code(line: &str) -> bool {
    let signs = line.contains(" = ") || line.split_whitespace().any(is_call);
    let is_sentence = line.starts_with(char::is_uppercase) || line.contains(". ");
    !line.ends_with('.') && (line.ends_with(['{', '}', ';']) || signs && !is_sentence)
}

fn is_call(word: &str) -> bool {
    !word.contains('`') && word.find('(').is_some_and(|at| at > 0)
}

fn summary_among(paragraph: &str) -> Option<String> {
    // With single spaces and no quote after a full stop, each sentence is a prefix of the rest.
    let paragraph = one_line(paragraph).replace(".\" ", ". ").replace(".” ", ". ");
    let mut rest = paragraph.as_str();
    loop {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic() && !"`_$".contains(c));
        if rest.is_empty() {
            return None;
        }
        let (clause, after) =
            rest.split_once([',', '!', '.', '。', ':', '—']).unwrap_or((rest, ""));
        if clause.split(|c: char| !c.is_alphanumeric() && c != '\'').all(is_courtesy) {
            rest = after;
            continue;
        }
        let sentence = first_sentence(rest);
        let is_aside = speaks_of_reply(&sentence);
        let summary = undecorated(&sentence);
        if !is_aside && says_something(&summary) {
            return Some(summary);
        }
        // "Here it is: …" goes on to say it.
        rest = rest.get(sentence.find(": ").filter(|_| is_aside).unwrap_or(sentence.len())..)?;
    }
}

fn is_courtesy(word: &str) -> bool {
    word.is_empty() || COURTESIES.split(' ').any(|courtesy| courtesy.eq_ignore_ascii_case(word))
}

fn speaks_of_reply(sentence: &str) -> bool {
    let lower = sentence.to_lowercase();
    let mut rests = OPENINGS.iter().filter_map(|opening| lower.strip_prefix(opening));
    rests.any(|rest| rest.starts_with([' ', ',', '\'']))
}

fn says_something(sentence: &str) -> bool {
    let words = sentence.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    !sentence.ends_with([':', '?', '!']) && words.count() >= LEAST_WORDS && !is_code(sentence)
}

fn undecorated(sentence: &str) -> String {
    let is_unpaired = |mark: char| sentence.matches(mark).count() % 2 == 1;
    let bare = sentence.trim_end_matches(|c| "\"*”".contains(c) && is_unpaired(c)).trim_end();
    let mut letters = bare.chars();
    // After "Sure," it starts in lower case. A name keeps its own.
    match letters.next() {
        Some(first) if bare.split(' ').next().is_some_and(is_plain_word) => {
            first.to_uppercase().chain(letters).collect()
        }
        _ => bare.to_owned(),
    }
}

fn is_plain_word(word: &str) -> bool {
    word.chars().all(char::is_lowercase)
}
