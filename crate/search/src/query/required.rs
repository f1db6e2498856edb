//! Works out which n-grams a text must have for a pattern to match in it.
//!
//! The pattern is walked from left to right, with all that the last few bytes of a match can be. Wherever
//! those are known and few, one of the grams that they make is required.

use dowse_index::Gram;
use regex_syntax::hir::{Class, Hir, HirKind};

/// A choice among more grams than this is true of nearly every file.
const MAX_CHOICES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Required {
    Gram(Gram),
    All(Vec<Required>),
    Any(Vec<Required>),
}

impl Required {
    pub fn by(pattern: &Hir) -> Self {
        let mut walk = Walk::after(vec![Vec::new()]);
        walk.pattern(pattern);
        Self::All(walk.required)
    }

    pub fn is_met(&self, has: &mut impl FnMut(Gram) -> bool) -> bool {
        match self {
            Self::Gram(gram) => has(*gram),
            Self::All(all) => all.iter().all(|each| each.is_met(has)),
            Self::Any(any) => any.iter().any(|each| each.is_met(has)),
        }
    }

    fn any(mut choices: Vec<Self>) -> Self {
        if choices.len() == 1 { choices.remove(0) } else { Self::Any(choices) }
    }
}

struct Walk {
    /// The folded text of a match so far ends with one of these.
    tails: Vec<Vec<u8>>,
    /// It has at least so many bytes.
    length: usize,
    required: Vec<Required>,
}

impl Walk {
    fn after(tails: Vec<Vec<u8>>) -> Self {
        Self { tails, length: 0, required: Vec::new() }
    }

    fn pattern(&mut self, hir: &Hir) {
        match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => {}
            HirKind::Literal(literal) => match str::from_utf8(&literal.0) {
                Ok(text) => self.text(&Gram::fold(text)),
                Err(_) => self.unknown(),
            },
            HirKind::Class(class) => match few_members(class) {
                Some(members) => self.either(&members, |walk, member| walk.text(member)),
                None => self.unknown(),
            },
            HirKind::Repetition(times) if (times.min, times.max) == (0, Some(1)) => {
                self.either(&[&Hir::empty(), &times.sub], |walk, hir| walk.pattern(hir));
            }
            HirKind::Repetition(times) => {
                let before = self.length;
                (0..times.min).for_each(|_| self.pattern(&times.sub));
                // More repeats end as the fewest do, but push away what came before them.
                if times.max != Some(times.min) {
                    self.keep_last(self.length - before);
                }
            }
            HirKind::Capture(capture) => self.pattern(&capture.sub),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.pattern(part)),
            HirKind::Alternation(branches) => self.either(branches, Self::pattern),
        }
    }

    fn text(&mut self, folded: &str) {
        for byte in folded.bytes() {
            self.length += 1;
            self.tails.iter_mut().for_each(|tail| tail.push(byte));
            // The longer gram is the rarer, and so is asked for first.
            for length in Gram::LENGTHS.rev() {
                let gram =
                    |tail: &Vec<u8>| Some(Gram::new(&tail[tail.len().checked_sub(length)?..]));
                if let Some(grams) = self.tails.iter().map(gram).collect::<Option<Vec<_>>>() {
                    self.required.push(Required::any(
                        distinct(grams).into_iter().map(Required::Gram).collect(),
                    ));
                }
            }
            self.keep_last(Gram::LENGTHS.end() - 1);
        }
    }

    fn unknown(&mut self) {
        self.length += 1;
        self.keep_last(0);
    }

    fn either<T>(&mut self, branches: &[T], take: impl Fn(&mut Self, &T)) {
        let before = std::mem::take(&mut self.tails);
        let (mut choices, mut lengths, mut is_free) = (Vec::new(), Vec::new(), false);
        for branch in branches {
            let mut walk = Self::after(before.clone());
            take(&mut walk, branch);
            self.tails.extend(walk.tails);
            lengths.push(walk.length);
            is_free |= walk.required.is_empty();
            choices.push(Required::All(walk.required));
        }
        self.length += lengths.into_iter().min().unwrap_or(0);
        self.required.extend((!is_free).then(|| Required::any(choices)));
        for length in (0..*Gram::LENGTHS.end()).rev() {
            self.keep_last(length);
            if self.tails.len() <= MAX_CHOICES {
                break;
            }
        }
    }

    fn keep_last(&mut self, length: usize) {
        for tail in &mut self.tails {
            tail.drain(..tail.len().saturating_sub(length));
        }
        self.tails = distinct(std::mem::take(&mut self.tails));
    }
}

/// Folded.
fn few_members(class: &Class) -> Option<Vec<String>> {
    let class = match class {
        Class::Unicode(class) => class,
        Class::Bytes(class) => &class.to_unicode_class()?,
    };
    let members = class.iter().flat_map(|range| range.start()..=range.end());
    let folded: Vec<_> =
        members.take(MAX_CHOICES + 1).map(|member| Gram::fold(&member.to_string())).collect();
    (folded.len() <= MAX_CHOICES).then(|| distinct(folded))
}

fn distinct<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort_unstable();
    all.dedup();
    all
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    /// Whether `text` has the grams that `pattern` requires.
    fn passes(pattern: &str, text: &str) -> bool {
        let text = Gram::fold(text).into_bytes();
        let grams: Vec<_> = Gram::LENGTHS.flat_map(|n| text.windows(n).map(Gram::new)).collect();
        let required = Required::by(&regex_syntax::parse(pattern).unwrap());
        required.is_met(&mut |gram| grams.contains(&gram))
    }

    #[test]
    fn a_near_miss_is_ruled_out_and_a_match_is_not() {
        for (pattern, matching, near_miss) in [
            ("abc", "xabcx", "ab bc"),
            ("send_mail", "send_mail", "send_ d_m _mail"),
            (r"\w+_create_\w+\(", "a_create_b(", "a_create(b_"),
            (r"fn\s+parse.*Result", "fn parse() -> Result", "fn parse() -> Option"),
            ("(get|set)_name", "set_name", "get set _name"),
            ("TODO|FIXME", "FIXME", "FIX TOD"),
            ("gr[ae]y", "grey", "gra ray gre rey"),
            ("colou?r", "color", "colo r"),
            (r"^\bu(8|16)\b_t", "u16_t", "u32_t"),
            ("a(bc)+d", "abcbcd", "abc cd"),
            ("x{3}y", "xxxy", "xxx xxy"),
            ("(?i)kiss", "\u{212a}Iſs", "kis iss"),
            ("(?i)привет", "ПриВЕТ", "привод"),
            ("(?i)ΟΔΟΣ", "οδος", "οδοι"),
            ("日本", "日本語", "日 本"),
        ] {
            assert!(passes(pattern, matching), "{pattern}");
            assert!(!passes(pattern, near_miss), "{pattern}");
        }
    }

    #[test]
    fn a_pattern_without_three_known_bytes_requires_nothing() {
        for pattern in ["", "ab", r"\w{9}", "abc|d", "(abc)*", "(abc)?", "a.b.c", "ab+c"] {
            assert!(passes(pattern, ""), "{pattern}");
        }
    }

    /// Each with a text that it matches. Texts that are made apart from it seldom match a long one.
    fn patterns() -> impl Strategy<Value = (String, String)> {
        let atoms = [
            ("a", "a"),
            ("bc", "bc"),
            ("Def", "Def"),
            ("[g-i]", "h"),
            (".", "日"),
            ("", ""),
            ("(?i:k)", "\u{212a}"),
            ("(?i:ß)", "ẞ"),
        ];
        let atom = select(atoms.to_vec())
            .prop_map(|(pattern, text)| (pattern.to_owned(), text.to_owned()));
        let part = atom.prop_recursive(3, 12, 3, |inner| {
            let times = [
                ("?", 0),
                ("?", 1),
                ("*", 0),
                ("*", 2),
                ("+", 1),
                ("+", 3),
                ("{2}", 2),
                ("{2,3}", 3),
            ];
            prop_oneof![
                vec(inner.clone(), 2..4).prop_map(|parts| parts.into_iter().collect()),
                (inner.clone(), inner.clone())
                    .prop_map(|((taken, text), (other, _))| (format!("({other}|{taken})"), text)),
                (inner, select(times.to_vec())).prop_map(|((part, text), (times, count))| (
                    format!("({part}){times}"),
                    text.repeat(count)
                )),
            ]
        });
        vec(part, 1..5).prop_map(|parts| parts.into_iter().collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(500)
        })]

        #[test]
        fn no_match_is_ruled_out((pattern, text) in patterns()) {
            prop_assert!(passes(&pattern, &text));
        }
    }
}
