//! Judges a literal by the way that leads from it up a syntax tree.
//!
//! The parser calls this and stores the verdicts, so raise `FACTS_REVISION` with any change to them.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;
use dowse_types::words::words;

use crate::{
    has, head,
    judge::{self, Look, Suspect, is_descriptive, last_word},
    literal::{self, shifted},
    tail,
};

/// One step from a value to the expression around it. Each text is source code.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    /// It is assigned to this variable, key or parameter.
    Named(&'a str),
    /// It is compared with this.
    Compared(&'a str),
    /// It stands in if this has no value.
    Fallback(&'a str),
    /// This function returns it.
    Returned(&'a str),
    /// It is joined to something that is no literal.
    Joined,
    /// It is in a list, after `previous`.
    Item { previous: Option<&'a str> },
    /// It is passed after `previous`. The parameter is known if the same file declares it.
    Argument { callee: &'a str, previous: Option<&'a str>, parameter: Option<&'a str> },
}

/// Functions whose result is as secret as their argument.
const WRAPPERS: &str = "from some ok new of string str bytes byte secret secretstr sensitive \
    encode decode decode64 b64decode atob pack text cow borrowed owned just box into literal \
    dedent make hash bcrypt md5 sha256";
/// Functions that take a name and then its value or default.
const ACCESSORS: &str = "env getenv setenv putenv environ variable var get fetch define put set \
    property setattr setdefault default else config setting const add insert header option param \
    parameter let";
/// Functions that copy their second argument to the first, or compare the two.
const PAIRINGS: &str = "strcpy strncpy strlcpy strcmp strncmp equals equal digest";
const FALLBACKS: &str = "or else default unwrap coalesce fallback";
/// Functions that take a password or a key without naming it.
const LOGINS: &str = "login logon signin authenticate auth credential credentials connect \
    connection bind pdo hmac sign encrypt decrypt cipher cipheriv fernet hashpw checkpw bcrypt \
    superuser spec client sequelize stripe authenticator authentication";

static LOGIN_HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let hints = AhoCorasick::builder().ascii_case_insensitive(true).build(LOGINS.split(' '));
    hints.expect("the hints are few")
});

/// What to hide of a sum of `literals`, which are ranges of `text` with their quotes.
pub fn secrets(text: &str, literals: &[Range<usize>], steps: &[Step]) -> Vec<Range<usize>> {
    let Some(last) = steps.iter().rposition(may_name_secret) else { return Vec::new() };
    let pieces = Vec::from_iter(literals.iter().filter_map(|literal| contents(text, literal)));
    let mut least = Look::Words;
    for (at, &step) in steps[..=last].iter().enumerate() {
        for suspect in suspects(step, &steps[..at]).into_iter().flatten() {
            // Two doubts add up, as in `token = login("admin2")`.
            let is_doubtful =
                least == Look::Password && suspect.least == least && matches!(step, Step::Named(_));
            let suspect = suspect.at_least(if is_doubtful { Look::Random } else { least });
            let secrets = suspect.secrets(text, &pieces);
            if !secrets.is_empty() {
                return secrets;
            }
        }
        let Some(look) = price(step).filter(|_| at < last) else { break };
        least = least.max(look);
    }
    Vec::new()
}

fn contents(text: &str, literal: &Range<usize>) -> Option<Range<usize>> {
    const LONGEST_DOCUMENT: usize = 8 * 1024;
    let contents = match literal::here_document(head(text.get(literal.start..)?, LONGEST_DOCUMENT))
    {
        Some(mut document) => document.pieces.pop()?,
        None => literal::contents(text.get(literal.clone())?),
    };
    Some(shifted(contents, literal.start))
}

/// Whether a function's parameter is named like a secret.
pub fn names_secret(name: &str) -> bool {
    Suspect::of(name).is_some_and(|suspect| suspect.least < Look::Random)
}

/// Whether a comment or a long string may give a secret a value without quotes.
pub fn mentions_secret(prose: &str) -> bool {
    crate::named::has_unmarked_name(prose)
}

/// A cheap test that few steps pass.
fn may_name_secret(step: &Step) -> bool {
    let has_hint = |text: &str| judge::hints(text).next().is_some();
    match *step {
        Step::Named(name) | Step::Compared(name) | Step::Fallback(name) | Step::Returned(name) => {
            has_hint(name)
        }
        Step::Joined => false,
        Step::Item { previous } => previous.is_some_and(has_hint),
        Step::Argument { callee, previous, parameter } => {
            parameter.is_some()
                || previous.is_some_and(has_hint)
                || has_hint(callee)
                || LOGIN_HINTS.is_match(tail(callee, 16))
        }
    }
}

/// The function's own name, and what it is called on.
fn method_of(callee: &str) -> (&str, &str) {
    let without_types = callee.strip_suffix('>').and_then(|callee| callee.rsplit_once('<'));
    let callee = without_types.map_or(callee, |(callee, _)| callee);
    let callee = callee.trim_end_matches(|c: char| !c.is_alphanumeric());
    let receiver = callee.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
    (&callee[receiver.len()..], receiver)
}

fn is_any(list: &str, method: &str) -> bool {
    words(method).any(|word| has(list, &word.to_ascii_lowercase()))
}

/// A string or a symbol that names the value after it.
fn label(previous: Option<&str>) -> Option<Suspect<'_>> {
    let is_label = |text: &&str| text.starts_with(['"', '\'', ':']) && !text.contains([' ', '/']);
    Suspect::of(previous.filter(is_label)?)
}

fn suspects<'a>(step: Step<'a>, earlier: &[Step]) -> [Option<Suspect<'a>>; 3] {
    let only = |suspect| [suspect, None, None];
    match step {
        Step::Named(name) | Step::Compared(name) | Step::Fallback(name) => {
            // A sentence or a route may end in any word.
            let is_text = name.starts_with(['"', '\'']) && name.contains([' ', '/']);
            only(Suspect::of(name).map(|s| if is_text { s.at_least(Look::Random) } else { s }))
        }
        Step::Returned(name) => {
            let is_direct = !earlier.iter().any(|step| matches!(step, Step::Named(_)));
            only(Suspect::of(name).filter(|_| is_direct))
        }
        Step::Joined => only(None),
        Step::Item { previous } => only(label(previous).map(|s| s.at_least(Look::Password))),
        Step::Argument { callee, previous, parameter } => {
            let (method, receiver) = method_of(callee);
            let last = last_word(method);
            let labelled = label(previous).map(|suspect| match has(ACCESSORS, &last) {
                true => suspect,
                false => suspect.at_least(Look::Password),
            });
            let called = if is_any(FALLBACKS, method) || is_any("equals", method) {
                Suspect::of(tail(receiver, 60))
            } else if has(LOGINS, &last) || method.ends_with("SignIn") {
                let takes_key = previous.is_none() || has("client spec connect bind", &last);
                let is_login = previous.is_some_and(|user| user.starts_with(['"', '\'']));
                let least = if takes_key && !is_login { Look::Random } else { Look::Password };
                Some(Suspect::unnamed(least))
            } else {
                let is_setter =
                    words(method).next().is_some_and(|verb| has("set Set with With", verb));
                let least =
                    if is_setter && previous.is_none() { Look::Words } else { Look::Password };
                // `getSecret("db2")` takes the name of one.
                let least = if is_any("get find read load", method) { Look::Random } else { least };
                // `haveKey` and `renameForeignKey` take names.
                let is_named = |suspect: &Suspect| suspect.least < Look::Random || is_setter;
                Suspect::of(method).filter(is_named).map(|suspect| suspect.at_least(least))
            };
            let is_positional = !earlier.iter().any(|step| matches!(step, Step::Named(_)));
            let copied = previous
                .filter(|name| has(PAIRINGS, &last) && !name.ends_with(['"', '\'']))
                .and_then(Suspect::of);
            let declared = parameter.filter(|_| is_positional).and_then(Suspect::of);
            [declared, copied.or(labelled), called]
        }
    }
}

/// How a value must look for the names beyond this step to count. `None` if they never do.
fn price(step: Step) -> Option<Look> {
    match step {
        Step::Named(name) if has("default value fallback", &last_word(name)) => Some(Look::Words),
        Step::Named(name) => (!is_descriptive(name)).then_some(Look::Random),
        Step::Compared(_) | Step::Returned(_) => None,
        Step::Fallback(_) => Some(Look::Words),
        Step::Joined | Step::Item { .. } => Some(Look::Password),
        Step::Argument { callee, previous, .. } => {
            let method = method_of(callee).0;
            let last = last_word(method);
            Some(match previous {
                _ if is_any(FALLBACKS, method) && !is_any("get env", method) => Look::Words,
                None if has(WRAPPERS, &last) && !is_any("get read", method) => Look::Words,
                None if method == "GetBytes" || method == "Field" => Look::Words,
                None if has(ACCESSORS, &last) => Look::Random,
                Some(_) if has(ACCESSORS, &last) => Look::Words,
                _ => Look::Password,
            })
        }
    }
}
