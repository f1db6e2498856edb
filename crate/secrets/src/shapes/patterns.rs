//! Secrets at fixed places in URLs, headers, commands and statements.

use std::{
    ops::Range,
    sync::{LazyLock, OnceLock},
};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};

use super::entries;
use crate::judge::{Look, Suspect};

/// What `VALUE` stands for: one argument of a command, with or without quotes.
const VALUE: &str = r#"(?:\\?"([^"\n\\]+)\\?"|'([^'\n]+)'|([^\s"'`;|<>\\-][^\s"'`;|<>\\]*))"#;
/// What `ARGS` stands for: the earlier arguments of a command, and the space after them. Without a
/// limit, a long line would be read to its end once for each match in it.
const ARGS: &str = r"(?:(?:[ \t]|\\\n)+[^\s|;]+){0,16}?(?:[ \t]|\\\n)+";

struct Pattern {
    least: Look,
    source: &'static str,
    /// Compiled when a text first has one of its keywords.
    regex: OnceLock<Regex>,
}

struct Patterns {
    all: Vec<Pattern>,
    keywords: AhoCorasick,
    /// For each keyword, its pattern.
    owners: Vec<usize>,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| {
    let (mut all, mut keywords, mut owners) = (Vec::new(), Vec::new(), Vec::new());
    let mut lines = entries(include_str!("patterns.txt"));
    while let Some((header, source)) = lines.next().zip(lines.next()) {
        let mut fields = header.split(' ');
        let least = match fields.next() {
            Some("words") => Look::Words,
            Some("uncommon") => Look::Uncommon,
            Some("password") => Look::Password,
            _ => Look::Random,
        };
        keywords.extend(fields);
        owners.resize(keywords.len(), all.len());
        all.push(Pattern { least, source: source.trim(), regex: OnceLock::new() });
    }
    let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(keywords);
    Patterns { all, keywords: keywords.expect("the keywords are few"), owners }
});

pub fn find(text: &str) -> Vec<Range<usize>> {
    let Patterns { all, keywords, owners } = &*PATTERNS;
    let mut may_match = vec![false; all.len()];
    for keyword in keywords.find_overlapping_iter(text) {
        may_match[owners[keyword.pattern()]] = true;
    }
    let mut secrets = Vec::new();
    for (pattern, _) in all.iter().zip(may_match).filter(|&(_, may_match)| may_match) {
        let matches = pattern.regex().captures_iter(text.as_bytes());
        let values = matches.filter_map(|groups| groups.iter().skip(1).flatten().next());
        let is_secret = |value: &Range<usize>| {
            text.get(value.clone()).is_some_and(|v| Suspect::unnamed(pattern.least).holds(v))
        };
        secrets.extend(values.map(|value| value.range()).filter(is_secret));
    }
    secrets
}

impl Pattern {
    fn regex(&self) -> &Regex {
        self.regex.get_or_init(|| {
            let source = self.source.replace("VALUE", VALUE).replace("ARGS", ARGS);
            RegexBuilder::new(&source).unicode(false).build().expect("the patterns are tested")
        })
    }
}

#[test]
fn every_pattern_has_a_group_for_its_secret() {
    assert!(PATTERNS.all.iter().all(|pattern| pattern.regex().captures_len() > 1));
}
