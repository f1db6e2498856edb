//! How text becomes the terms of the keyword index, for code and queries alike.

use dowse_types::words::words;
use rust_stemmers::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

/// Longer words are data rather than language, and are cut to this many characters.
const MAX_CHARS: usize = 64;
/// Starts the terms that stand for a symbol's whole name. No word has it.
pub(crate) const SYMBOL_MARK: char = '\u{1}';

/// The terms of one identifier or word.
#[derive(Debug, Default, PartialEq)]
pub struct Terms {
    /// One for each word, or for each pair of characters in a script without spaces.
    pub parts: Vec<String>,
    /// For all its words in one, if it has several: `errorhandl` for `ErrorHandler`.
    pub whole: Option<String>,
}

impl Terms {
    pub fn of(identifier: &str) -> Self {
        let folded: Vec<String> = words(identifier).map(fold).collect();
        let mut parts = Vec::new();
        for word in &folded {
            if word.is_ascii() {
                parts.push(stem(word));
            } else {
                push_mixed_scripts(word, &mut parts);
            }
        }
        Self { parts, whole: (folded.len() > 1).then(|| stem(&folded.concat())) }
    }
}

/// `text` in lower case and without accents.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let bare = text.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c));
    bare.nfc().flat_map(char::to_lowercase).collect()
}

/// The term for a folded word.
pub fn stem(word: &str) -> String {
    let end = word.char_indices().nth(MAX_CHARS).map_or(word.len(), |(at, _)| at);
    Stemmer::create(Algorithm::English).stem(&word[..end]).into_owned()
}

pub(crate) fn of_symbol(name: &str) -> String {
    format!("{SYMBOL_MARK}{}", fold(name))
}

fn push_mixed_scripts(word: &str, parts: &mut Vec<String>) {
    let chars: Vec<char> = word.chars().collect();
    for run in chars.chunk_by(|&a, &b| is_unspaced(a) == is_unspaced(b)) {
        if is_unspaced(run[0]) && run.len() > 1 {
            parts.extend(run.windows(2).map(String::from_iter));
        } else {
            parts.push(stem(&String::from_iter(run)));
        }
    }
}

/// Thai, Chinese, Japanese and Korean, where a run of letters holds many words.
pub fn is_unspaced(c: char) -> bool {
    matches!(u32::from(c), 0x0e00..=0x0e7f | 0x3040..=0x9fff | 0xac00..=0xd7af | 0x20000..=0x2ffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn naming_styles_and_word_forms_meet() {
        assert_eq!(Terms::of("parseHeaders"), Terms::of("PARSE_HEADER"));
        assert_eq!(
            Terms::of("ErrorHandler").whole.as_ref(),
            Terms::of("errorhandler").parts.first()
        );
    }

    #[test]
    fn accents_do_not_count_however_they_are_encoded() {
        assert_eq!(Terms::of("Café"), Terms::of("cafe"));
        assert_eq!(Terms::of("cafe\u{301}"), Terms::of("cafe"));
    }

    #[test]
    fn scripts_without_spaces_are_cut_into_pairs() {
        assert_eq!(Terms::of("用户登录api").parts, ["用户", "户登", "登录", "api"]);
        assert_eq!(Terms::of("로그인").parts, ["로그", "그인"]);
    }
}
