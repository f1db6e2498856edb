//! Reads the value at a place that a form has led to.

use super::{Secrets, Site};
use crate::{
    dialect::Dialect,
    has, head,
    judge::{Look, last_word},
    literal::{self, shifted},
    run,
};

/// How a value without quotes may stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Bare {
    Never,
    /// As a word of a sentence.
    Word,
    /// After a flag or a directive.
    Argument,
    /// After an `=` without spaces, as in a shell, a URL or a connection string.
    Parameter,
    /// After a sign with spaces, which is a colon or not.
    Setting(bool),
}

/// Calls that only wrap a string.
const WRAPPERS: &str = "from some str string byte bytes secret sensitive base64encode base64decode \
    md5 sha1 sha2 sha256 crypt password";

impl Site<'_> {
    pub fn value(&self, at: usize, bare: Bare) -> Secrets {
        let reader = self.reader;
        let start = self.past_wrappers(at);
        let far = reader.far(start);
        // In `prompt("Password: ")`, the quote ends a string.
        if self.line.quote.is_some_and(|quote| far.starts_with(quote)) {
            return Vec::new();
        }
        if let Some(quoted) = literal::quoted(far).or_else(|| literal::here_document(far)) {
            reader.spend(quoted.end);
            let after = head(&far[quoted.end..], 8).trim_start_matches(' ');
            if after.starts_with("=>") || far[quoted.end..].starts_with(':') && bare == Bare::Never
            {
                return Vec::new();
            }
            let is_partial = after.starts_with('+') || after.starts_with(". ");
            let is_command = far.starts_with('`') && self.dialect == Dialect::Shell;
            let least = if is_partial || is_command { Look::Password } else { Look::Words };
            let pieces = Vec::from_iter(quoted.pieces.into_iter().map(|p| shifted(p, start)));
            return self.suspect.at_least(least).secrets(reader.text, &pieces);
        }
        if bare == Bare::Never || start != self.past_marks(reader.past_spaces(at)) {
            return Vec::new();
        }
        self.bare(start, bare)
    }

    /// Skips YAML's anchors and tags, as in `&shared !!str x`.
    fn past_marks(&self, mut at: usize) -> usize {
        for mark in ["&", "!!", "!unsafe"] {
            let rest = self.reader.near(at);
            let length = mark.len() + rest.get(mark.len()..).map_or(0, |rest| run(rest, is_name));
            if rest.starts_with(mark) && rest[length..].starts_with(' ') {
                at = self.reader.past_spaces(at + length);
            }
        }
        at
    }

    /// Skips space, and the `Some(` or the line break before a string.
    fn past_wrappers(&self, at: usize) -> usize {
        let plain = self.past_marks(self.reader.past_spaces(at));
        let near = head(self.reader.near(plain), 120);
        let is_gap = |c: char| c.is_whitespace();
        let mut rest = near.strip_prefix("\\\n").unwrap_or(near);
        // After a colon, the next line starts a block.
        if !self.reader.text[..at].ends_with(':') && self.dialect == Dialect::Code {
            rest = rest.trim_start_matches(is_gap);
        }
        let callee = &rest[..run(rest, |c| c.is_alphanumeric() || "_:.[]".contains(c))];
        if let Some(inner) = rest[callee.len()..].strip_prefix('(')
            && (callee.is_empty() || has(WRAPPERS, &last_word(callee)) && !callee.contains("et"))
        {
            rest = inner.trim_start_matches(is_gap);
        }
        let is_string = literal::quoted(rest).is_some() || rest.starts_with("<<");
        if is_string { plain + near.len() - rest.len() } else { plain }
    }

    fn bare(&self, start: usize, bare: Bare) -> Secrets {
        let (far, line) = (self.reader.far(start), self.line);
        let in_string = line.quote.is_some();
        let is_query = bare == Bare::Parameter && line.lead.ends_with(['?', '&']);
        let is_code = self.dialect == Dialect::Code && !in_string && !is_query;
        let is_plain = matches!(self.dialect, Dialect::Settings | Dialect::Shell);
        let has_own_line = line.is_first() && !in_string;
        let takes_line = self.dialect == Dialect::Settings
            && has_own_line
            && matches!(bare, Bare::Parameter | Bare::Setting(_));

        let mut value = &far[..run(far, |c| c != '\n' && (takes_line || !c.is_whitespace()))];
        self.reader.spend(value.len());
        if takes_line {
            value = value.split(" #").next().unwrap_or_default();
            value =
                value.split(" ;").next().unwrap_or_default().trim_end_matches([' ', '\r', '\\']);
            // A command may follow a variable, in a script within YAML or Make.
            if bare == Bare::Parameter && !self.name().contains(char::is_lowercase) {
                value = value.split(' ').next().unwrap_or_default();
            }
        } else {
            value = self.word_within(value, bare);
        }
        let ends_line = far[value.len()..].starts_with('\n') || value.len() == far.len();
        let is_variable = !self.name().contains(char::is_lowercase);
        let is_listed = line.lead.ends_with(['?', '&', ';']) || self.name().starts_with('-');
        let least = match bare {
            _ if is_code && (value.len() < 16 || !value.chars().all(is_token)) => {
                return Vec::new();
            }
            _ if is_code => Look::Random,
            _ if is_expression(value) => return Vec::new(),
            Bare::Parameter if is_plain || in_string || is_variable || is_listed => Look::Words,
            Bare::Parameter if has_own_line && ends_line => Look::Words,
            Bare::Argument if is_plain && !line.is_comment => Look::Words,
            Bare::Argument if !line.is_comment && self.dialect == Dialect::Message => {
                Look::Uncommon
            }
            Bare::Parameter => Look::Uncommon,
            Bare::Setting(_) if is_plain && has_own_line => {
                // A comment is as often a sentence as a setting that is switched off.
                if line.is_comment && value.contains(' ') { Look::Password } else { Look::Words }
            }
            Bare::Setting(true) if is_plain && line.trimmed().ends_with(['{', ',']) => Look::Words,
            Bare::Setting(true) if self.dialect == Dialect::Prose && has_own_line && ends_line => {
                if value.contains(char::is_uppercase) {
                    Look::Password
                } else {
                    Look::Words
                }
            }
            _ => Look::Password,
        };
        // In a sentence, `2-step` or `done!` may follow the word "password".
        let is_loose = bare == Bare::Word && !value.contains(|c: char| c.is_ascii_digit());
        let is_measure = value.starts_with(char::is_numeric) && value.contains('-');
        let is_verb = self.name().eq_ignore_ascii_case("pass");
        let is_vague = bare == Bare::Word
            && (self.suspect.least > Look::Password
                || is_measure
                || is_verb
                || value.starts_with('('));
        let least = if is_loose || is_vague { Look::Random } else { least };
        self.at_least(least).judged(start..start + value.len())
    }

    /// The start of `word`, up to whatever closes the string, list or sentence around it.
    fn word_within<'t>(&self, mut word: &'t str, bare: Bare) -> &'t str {
        let lead = self.line.lead;
        let mut cut = |mark: &str| word = word.split(mark).next().unwrap_or_default();
        ["\"", "'", "`", "\\n", "</", "<br"].into_iter().for_each(&mut cut);
        if bare == Bare::Parameter && lead.ends_with(['?', '&']) {
            ["&", "#"].into_iter().for_each(&mut cut);
        } else if bare == Bare::Parameter && (self.line.quote.is_some() || lead.contains(';')) {
            cut(";");
            // As in `password=x,ssl=true`.
            let is_next = |(at, _): &(usize, &str)| {
                let rest = &word[at + 1..];
                let name = run(rest, |c| c.is_ascii_alphabetic());
                name > 2 && rest[name..].starts_with('=')
            };
            word = &word[..word.match_indices(',').find(is_next).map_or(word.len(), |(at, _)| at)];
        }
        let is_open = |open, close| word.matches(open).count() < word.matches(close).count();
        let closers = [('(', ')'), ('[', ']'), ('{', '}')];
        let closers = closers.map(|(open, close)| if is_open(open, close) { close } else { ',' });
        word.trim_end_matches(|c| closers.contains(&c) || ",;.\\".contains(c))
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

fn is_token(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-+/=".contains(c)
}

/// A call, an index or a generic type; or YAML's alias, tag or collection.
fn is_expression(value: &str) -> bool {
    let name = &value[..run(value, |c| c.is_alphanumeric() || "_.:$->".contains(c))];
    let is_applied = name != "$"
        && value[name.len()..].starts_with(['(', '[', '<', '{'])
        && (value.ends_with([')', ']', '>', '}', '(', '[', '{']) || name.contains(['.', '_']));
    let is_marked = value.starts_with(['*', '!', '&', '|', '>', '-', '='])
        && value[1..].chars().all(|c| is_name(c) || " ./+".contains(c));
    (is_applied || is_marked) && Look::of(head(name, 80)) != Look::Random && !is_varied(value)
}

/// Generated passwords may have brackets too.
fn is_varied(value: &str) -> bool {
    let value = head(value, 80);
    !value.contains([' ', '.', '"', '\'']) && Look::of(value) == Look::Random
}
