//! Tells a secret from an ordinary value. The less a name promises, the more its value must look
//! like a secret: `password` is enough for any word, `token` for `hunter2`, and `key` only for noise.

mod look;
mod names;
mod randomness;
mod vocabulary;

use std::ops::Range;

pub use self::{
    look::{Look, is_chosen, is_invented, is_label, is_unmistakable},
    names::{hints, is_descriptive, is_user, last_word},
    vocabulary::is_familiar,
};
use crate::{has, head, literal::lines, tail};

/// A value is judged by its start.
const JUDGED_BYTES: usize = 256;

/// A name that may be given a secret.
#[derive(Clone, Copy)]
pub struct Suspect<'a> {
    name: &'a str,
    /// How a value must look at least.
    pub least: Look,
}

impl<'a> Suspect<'a> {
    pub fn of(name: &'a str) -> Option<Self> {
        names::least_look(name).map(|least| Self { name, least })
    }

    /// For a place that holds a password without naming one.
    pub fn unnamed(least: Look) -> Self {
        Self { name: "password", least }
    }

    pub fn at_least(self, look: Look) -> Self {
        Self { least: self.least.max(look), ..self }
    }

    pub fn holds(self, value: &str) -> bool {
        let value = head(value.trim(), JUDGED_BYTES);
        if self.is_pin() {
            return value.len() >= 4 && value.bytes().all(|byte| byte.is_ascii_digit());
        }
        let look = Look::of(value);
        look >= self.least && (look == Look::Random || !names::is_echo(self.name, value))
    }

    fn is_pin(self) -> bool {
        let name = self.name.trim_end_matches(|c: char| !c.is_alphanumeric());
        tail(name, 3).eq_ignore_ascii_case("pin") && last_word(name) == "pin"
    }

    /// What to hide of a value that is the sum of `pieces`, each of which may have several lines.
    pub fn secrets(self, text: &str, pieces: &[Range<usize>]) -> Vec<Range<usize>> {
        let all: Vec<_> = pieces.iter().flat_map(|piece| lines(text, piece.clone())).collect();
        let line = |range: &Range<usize>| &text[range.clone()];
        if let [only] = &all[..] {
            let value = proper_value(text, only.clone());
            return Vec::from_iter(self.holds(line(&value)).then_some(value));
        }
        // The armour's own rule knows private keys from public ones.
        if all.iter().any(|range| line(range).starts_with("-----")) {
            return Vec::new();
        }
        let is_word = |range: &&Range<usize>| !line(range).contains(' ');
        if pieces.len() > 1 {
            // In a shell, these are the arguments of a command.
            if line(&pieces[0]).starts_with('$')
                && Look::of(head(line(&pieces[0]), JUDGED_BYTES)) == Look::Ordinary
            {
                return Vec::new();
            }
            let sum = pieces.iter().take(JUDGED_BYTES).map(|p| head(line(p), JUDGED_BYTES));
            let sum = String::from_iter(sum);
            let is_secret = self.holds(&sum[proper_value(&sum, 0..sum.len())]);
            return if is_secret { all } else { Vec::new() };
        }
        let has_secret = |range: &Range<usize>| self.holds(line(range));
        // One sentence among the lines makes them a text.
        if all.iter().all(|range| is_word(&range) || has_secret(range)) {
            return if all.iter().any(has_secret) { all } else { Vec::new() };
        }
        let strict = self.at_least(Look::Random);
        all.iter().filter(is_word).filter(|range| strict.holds(line(range))).cloned().collect()
    }
}

/// The part that can be secret: what follows `Bearer`, or the default in `${NAME:-default}`.
fn proper_value(text: &str, range: Range<usize>) -> Range<usize> {
    let value = &text[range.clone()];
    let start = head(value, 80);
    if let Some((scheme, _)) = start.split_once(' ')
        && has("bearer basic token bot apikey api-key key oauth ssws", &scheme.to_lowercase())
        && !head(&value[scheme.len() + 1..], JUDGED_BYTES).contains(' ')
    {
        return range.start + scheme.len() + 1..range.end;
    }
    // Spring's mark for a password that is not hashed.
    if start.starts_with("{noop}") {
        return range.start + "{noop}".len()..range.end;
    }
    if let Some((name, rest)) = start.strip_prefix("${").and_then(|inner| inner.split_once(':'))
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        && !has("env ssm self file secret secrets vault var opt", name)
        && !rest.starts_with(['?', '+'])
        && value.ends_with('}')
    {
        let sign = 1 + usize::from(rest.starts_with(['-', '=']));
        return range.start + 2 + name.len() + sign..range.end - 1;
    }
    range
}
