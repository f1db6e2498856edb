//! Cards for disassembled and decompiled functions, whose names and bodies say nothing.

use dowse_types::{Addresses, words};
use rustc_hash::FxHashSet;

use super::prose;

const MOST_NAMES: usize = 5;
const STRING_WORDS: usize = 24;

/// `imports` are the called functions that the disassembly does not define.
pub(crate) fn routine_card(
    name: &str,
    strings: &[String],
    imports: &[&str],
    callees: &[&str],
    callers: &[&str],
) -> String {
    let mut card = format!("Function {}.", spoken(name));
    let strings =
        strings.iter().map(|string| prose::opening(&without_formats(string), STRING_WORDS));
    let mut quoted = Vec::new();
    let mut length = 0;
    for string in strings.filter(|string| string.len() > 1) {
        if length < STRING_WORDS && !quoted.contains(&string) {
            length += string.split(' ').count();
            quoted.push(string);
        }
    }
    if !quoted.is_empty() {
        card += &format!(" Strings: {}.", quoted.join(", ").trim_end_matches('.'));
    }
    for (label, names) in [("Imports", imports), ("Calls", callees), ("Called by", callers)] {
        let listed: Vec<String> = shortlist(names).into_iter().map(spoken).collect();
        if !listed.is_empty() {
            card += &format!(" {label} {}.", listed.join(", "));
        }
    }
    card
}

/// The few names that a card lists: those that say something first, and none that reads as another.
pub(crate) fn shortlist<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut names = names.to_vec();
    names.sort_by_key(|name| Addresses::parse(name).is_some());
    let mut said = FxHashSet::default();
    names.into_iter().filter(|name| said.insert(spoken(name))).take(MOST_NAMES).collect()
}

/// A name made of an address stays as it is.
fn spoken(name: &str) -> String {
    if Addresses::parse(name).is_some() { name.to_owned() } else { words::phrase(name) }
}

/// A string without `%08x` and `\n`.
fn without_formats(string: &str) -> String {
    let mut plain = String::new();
    let mut chars = string.chars();
    while let Some(c) = chars.next() {
        let skipped = match c {
            '%' => chars.find(|c| !c.is_ascii_digit() && !"-.#*lhz".contains(*c)),
            '\\' => chars.next(),
            _ => None,
        };
        plain.push(if skipped.is_some() { ' ' } else { c });
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::shortlist;

    #[test]
    fn lists_five_distinct_names_and_addresses_last() {
        let names = ["sub_10", "read_all", "readAll", "open", "sub_10", "sub_20", "main", "sub_30"];
        let listed = shortlist(&names);
        assert_eq!(listed, ["read_all", "open", "main", "sub_10", "sub_20"]);
        assert_eq!(shortlist(&listed), listed);
    }
}
