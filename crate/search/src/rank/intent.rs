//! What kind of answer a query is after.

use dowse_index::terms;

use super::symbols::Named;

const VERBS: &str = "add append apply build calculate call check clear close collect compare \
    compute convert copy count create decode delete determine emit encode ensure escape evaluate \
    execute extract fetch find generate get give handle initialize insert invoke iterate join load \
    look make merge normalize open parse perform print raise read register remove render replace \
    reset resolve retrieve return run save send set show sort split start stop store strip take \
    throw transform try update validate verify wait wrap write";
const DETERMINERS: &str = "a an the this that these all each any if whether";
const QUESTION_WORDS: &str = "how what where when which who why is are does do can";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Intent {
    /// `Outbox.send`: its definition.
    Symbol,
    /// "remove the expired entries": the one function that does it.
    Action,
    /// "session handling", "how are routes matched?": the places to read.
    Topic,
}

impl Intent {
    pub fn of(query: &str, named: &[Named]) -> Self {
        let words: Vec<String> = query.split_whitespace().take(3).map(terms::fold).collect();
        match words.as_slice() {
            [_] if !named.is_empty() => Self::Symbol,
            [first, ..] if is_among(QUESTION_WORDS, first) => Self::Topic,
            [first, second, _]
                if is_verb(first) || [first, second].iter().any(|w| is_among(DETERMINERS, w)) =>
            {
                Self::Action
            }
            _ => Self::Topic,
        }
    }

    /// How much of a hit's score is its file's.
    pub fn file_share(self) -> f32 {
        match self {
            Self::Symbol => 0.4,
            Self::Action => 0.1,
            Self::Topic => 0.9,
        }
    }
}

/// `parse` or `parses`, but not `parsing` or `parser`, which begin topics.
fn is_verb(word: &str) -> bool {
    ["", "s", "es"].iter().filter_map(|end| word.strip_suffix(end)).any(|v| is_among(VERBS, v))
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

#[cfg(test)]
mod tests {
    use super::Intent::{self, Action, Topic};

    #[test]
    fn an_order_or_a_description_is_an_action() {
        for (query, intent) in [
            ("Remove expired entries", Action),
            ("fetches remote settings", Action),
            ("frobnicate the widget", Action),
            ("the next free port", Action),
            ("parsing of headers", Topic),
            ("send mail", Topic),
            ("where the cache is cleared", Topic),
            ("", Topic),
        ] {
            assert_eq!(Intent::of(query, &[]), intent, "{query}");
        }
    }
}
