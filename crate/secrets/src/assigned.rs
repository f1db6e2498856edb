//! Secrets that are known by the name they are given.

use std::{ops::Range, sync::LazyLock};

use dowse_types::words::{is_identifier_char, phrase, words};
use regex::Regex;

use super::{Dialect, extent, is_placeholder};
use crate::fixed_regex;

static HINT: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(?i-u)(?:pass|pwd|secret|token|key|credential|auth)\w*"));

/// What leads from a name to a quoted value, up to the opening quote.
static TO_QUOTE: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(
        r#"(?x-u) ^ (?:
            # an assignment or comparison, perhaps with a type
            (?:\\?["'`])? \]? (?: \[\d*\] | \??:\ *[\w&'\[\]<>|.\ ]{1,40} | \ +string )?
                [\ \t]* (?: := | => | [=!]==? | <- | [=:] ) \s{0,40}
                (?: (?: String::from | Some | SecretStr | \[\]byte )? \( \s{0,40} )?
            # a default, as in `getenv("PASSWORD", "x")` and `env.PASSWORD || "x"`
          | (?<listed> ["'] ,\ * )
          | ["']? [\])]? \ * (?: \|\| | \?\? | or ) \ *
          | ["'] \ +value=
          | (?<called> \( )
          | (?<spaced> [\ \t]+ )
        ) (?: [bru@L] | u8 | rb | br | b?r\#+ )? (?<quote> """ | ''' | \\?["'`] )"#,
    )
});

static TO_BARE: LazyLock<Regex> = LazyLock::new(|| {
    fixed_regex(
        r#"^(?:(?<sign>[ \t]*[=:][ \t]*|[ \t]+)(?<value>[^\s"'`=>][^\s"'`]{0,500})|>(?<element>[^<>\s]+(?:>[^<>\s]*){0,8})</)"#,
    )
});

/// The last words of names that hold nothing but secrets.
const SECRET_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "apikey",
    "secretkey",
    "api key",
    "secret key",
    "secret key base",
    "access key",
    "account key",
    "private key",
    "signing key",
    "encryption key",
    "master key",
    "license key",
    "api token",
    "auth token",
    "access token",
    "refresh token",
    "bot token",
    "db pass",
    "smtp pass",
];
/// Words that are as much at home in a lexer or a map as in a login.
const DOUBTFUL_WORDS: &[&str] =
    &["password", "pass", "secret", "token", "key", "credential", "credentials", "auth"];

#[derive(Clone, Copy, PartialEq)]
enum Suspicion {
    /// Any value is secret.
    Certain,
    /// A value that looks random is.
    Doubtful,
}

pub fn find(text: &str, dialect: Dialect) -> Vec<Range<usize>> {
    let mut secrets: Vec<Range<usize>> = Vec::new();
    for hint in HINT.find_iter(text) {
        if secrets.last().is_some_and(|last| hint.start() < last.end) {
            continue;
        }
        let in_name = |c: char| is_identifier_char(c) || matches!(c, '-' | '.');
        let earlier = text[..hint.start()].char_indices().rev().take(60);
        let start = earlier.take_while(|&(_, c)| in_name(c)).last().map_or(hint.start(), |c| c.0);
        let name = Name { before: &text[..start], text: &text[start..hint.end()] };
        let rest = &text[hint.end()..];
        let values = name.values(rest, dialect).into_iter();
        secrets.extend(values.map(|value| hint.end() + value.start..hint.end() + value.end));
    }
    secrets
}

struct Name<'a> {
    before: &'a str,
    text: &'a str,
}

impl Name<'_> {
    /// The secrets that `rest` gives to this name: one, or one a line.
    fn values(&self, rest: &str, dialect: Dialect) -> Vec<Range<usize>> {
        if let Some(lines) = extent::block_lines(self.before, rest) {
            return self.secret_lines(rest, lines);
        }
        self.quoted_value(rest)
            .map(|string| self.secret_lines(rest, extent::lines(rest, string)))
            .filter(|lines| !lines.is_empty())
            .unwrap_or_else(|| self.bare_value(rest, dialect).into_iter().collect())
    }

    fn secret_lines(
        &self,
        rest: &str,
        lines: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Range<usize>> {
        let is_secret = |line: &Range<usize>| self.holds_secret(&rest[line.clone()]);
        match self.suspicion() {
            Some(Suspicion::Certain) => lines.filter(is_secret).collect(),
            _ => lines.take_while(is_secret).collect(),
        }
    }

    fn suspicion(&self) -> Option<Suspicion> {
        let phrase = phrase(self.text);
        let stem = phrase.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
        if SECRET_ENDINGS.iter().any(|ending| stem.ends_with(ending))
            || self.text.ends_with("_PASS")
        {
            return Some(Suspicion::Certain);
        }
        let is_doubtful = stem.split(' ').any(|word| DOUBTFUL_WORDS.contains(&word));
        (is_doubtful && !stem.contains("public")).then_some(Suspicion::Doubtful)
    }

    /// The last few characters before the name, in lower case.
    fn lead(&self) -> String {
        let start = self.before.floor_char_boundary(self.before.len().saturating_sub(24));
        self.before[start..].trim_end_matches([' ', '\t', '"', '\'']).to_lowercase()
    }

    fn quoted_value(&self, rest: &str) -> Option<Range<usize>> {
        let found = TO_QUOTE.captures(rest)?;
        let quote = found.name("quote")?;
        let lead = self.lead();
        let gives_value = if found.name("listed").is_some() {
            let calls = ["env(", "get(", "fetch(", "define(", "put(", "property(", "default("];
            calls.iter().any(|call| lead.ends_with(call))
        } else if found.name("called").is_some() {
            let method = self.text.rsplit('.').next().unwrap_or_default().to_lowercase();
            ["set", "with", "password"].iter().any(|verb| method.starts_with(verb))
        } else if found.name("spaced").is_some() {
            lead.ends_with("define") || lead.ends_with('@') || self.text.starts_with("--")
        } else {
            let between = &rest[..quote.start()];
            // As under `class Secret:`.
            let is_docstring = quote.len() == 3 && between.contains('\n') && !between.contains('=');
            // In `prompt("Password: ")`, the quote ends a string.
            !is_docstring && !self.is_inside_string(quote.as_str(), between)
        };
        let start = quote.end();
        gives_value.then(|| start..start + extent::string_length(&rest[start..], quote.as_str()))
    }

    fn is_inside_string(&self, quote: &str, between: &str) -> bool {
        let start = self.before.floor_char_boundary(self.before.len().saturating_sub(400));
        let line = self.before[start..].rsplit('\n').next().unwrap_or_default();
        let count =
            |text: &str| text.matches(quote).count() - text.matches(&format!("\\{quote}")).count();
        !quote.starts_with('\\') && (count(line) + count(between)) % 2 == 1
    }

    fn bare_value(&self, rest: &str, dialect: Dialect) -> Option<Range<usize>> {
        let found = TO_BARE.captures(rest)?;
        if let Some(element) = found.name("element") {
            return self.holds_secret(element.as_str()).then(|| element.range());
        }
        let value = found.name("value")?;
        // Only a Dockerfile does without a sign: `ENV PASSWORD hunter2`.
        if found["sign"].trim().is_empty() && !self.before.ends_with("\nENV ") {
            return None;
        }
        let is_tight = &found["sign"] == "=";
        // As in a URL's query, a connection string or a command line.
        let is_parameter = is_tight
            && (self.before.ends_with(['?', '&', ';'])
                || self.before.ends_with("; ")
                || self.text.starts_with("--"));
        let text = match is_parameter {
            true => value.as_str().split(['&', ';']).next()?,
            false => value.as_str().trim_end_matches([',', ';', ')']),
        };
        let is_literal = if is_parameter || dialect == Dialect::Settings {
            let keywords = ["true", "false", "yes", "no", "null", "none"];
            !keywords.contains(&text.to_lowercase().as_str())
        } else {
            // A type or a variable has no digit in its middle, and an expression has brackets.
            let is_expression = text.contains(['(', '[', '<', '.', ':', '{', ',']);
            let is_variable_setting = is_tight && !self.text.contains(char::is_lowercase);
            let is_plain_name = text.chars().all(|c| c.is_alphabetic() || c == '_');
            !is_expression && (looks_random(text) || (is_variable_setting && !is_plain_name))
        };
        if !(is_literal && self.holds_secret(text)) {
            return None;
        }
        let tail = &rest[value.end()..];
        let end = if dialect == Dialect::Settings && !is_tight && self.is_setting_of_its_line() {
            let line = tail.lines().next().unwrap_or_default();
            value.end() + line.split(" #").next().unwrap_or_default().trim_end().len()
        } else if text.len() == value.len() {
            // The pattern reads only the start of a very long word.
            let ends_word = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '`');
            value.end() + tail.find(ends_word).unwrap_or(tail.len())
        } else {
            value.start() + text.len()
        };
        Some(value.start()..end)
    }

    /// Whether all the rest of the line is a secret, as in `password: correct horse`.
    fn is_setting_of_its_line(&self) -> bool {
        let before = self.before.trim_end_matches([' ', '\t', '-']);
        (before.is_empty() || before.ends_with('\n'))
            && self.suspicion() == Some(Suspicion::Certain)
    }

    fn holds_secret(&self, value: &str) -> bool {
        // `PASSWORD = "password"` names a field.
        let repeats_name = || {
            let (name, value) = (phrase(self.text), phrase(value));
            name == value || name.ends_with(&format!(" {value}")) && value.contains(' ')
        };
        match self.suspicion() {
            _ if is_placeholder(value) || value.starts_with("-----") => false,
            Some(Suspicion::Certain) => !repeats_name(),
            Some(Suspicion::Doubtful) => looks_random(value),
            None => false,
        }
    }
}

/// Whether `value` is more like a key than like a name, a path or a sentence.
fn looks_random(value: &str) -> bool {
    let is_key_char = |c: char| c.is_ascii_graphic() && !"(){}<>[]\\,".contains(c);
    if value.len() < 12 || !value.chars().all(is_key_char) || value.contains("://") {
        return false;
    }
    let bytes = value.as_bytes();
    let digit_edges =
        bytes.windows(2).filter(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic());
    let has_long_number = bytes.windows(6).any(|run| run.iter().all(u8::is_ascii_digit));
    let has_letter = bytes.iter().any(u8::is_ascii_alphabetic) && !value.starts_with("0x");
    let has_short_words = value.len() >= 20 && words(value).count() * 3 > value.len();
    has_letter && (digit_edges.count() >= 2 || has_long_number || has_short_words)
}
