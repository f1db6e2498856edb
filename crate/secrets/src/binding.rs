//! Judges a literal by the way that leads from it up a syntax tree.
//!
//! The parser calls this and stores the verdicts, so raise `FACTS_REVISION` with any change to them.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;
use dowse_types::words::words;

use crate::{
    has, head,
    judge::{self, Look, Suspect, is_descriptive, is_user, last_word},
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

/// Words of functions that take a user and then a password.
const SIGN_INS: &str = "login logon signin authenticate auth credential credentials superuser \
    authenticator authentication pdo sequelize connect connection mysqli smtp ftp imap ldap wifi";
/// Words of functions, or of their modules, whose strings are keys or passwords.
const KEYED: &str = "hmac bcrypt scrypt argon hashpw checkpw fernet signer signed";
/// The same, but the first argument is a message or a file.
const KEYED_SECOND: &str = "jwt jwts sign encrypt decrypt x509certificate keystore";
/// Methods that do what their owner is named for, as in `Credentials::new`.
const OPENERS: &str = "new create of basic open start begin";
const GETTERS: &str = "get find read load fetch lookup";
/// Functions that take a sentence or its name.
const MESSAGES: &str = "expect context prompt ask question input error t translate gettext";
/// Functions that put text in a field of a form.
const TYPING: &str = "type fill keys val value text";

/// How many steps may lie between a value and a name that promises little.
const DEEPEST_VAGUE: usize = 2;
/// How much of the end of a callee tells what it does.
const CALLEE_BYTES: usize = 32;

static LOGIN_HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let hints = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .build([LOGINS, SIGN_INS, KEYED, KEYED_SECOND].iter().flat_map(|list| list.split(' ')));
    hints.expect("the hints are few")
});

/// What to hide of a sum of `literals`, which are ranges of `text` with their quotes.
pub fn secrets(text: &str, literals: &[Range<usize>], steps: &[Step]) -> Vec<Range<usize>> {
    let Some(last) = steps.iter().rposition(may_name_secret) else { return Vec::new() };
    let pieces = Vec::from_iter(literals.iter().filter_map(|literal| contents(text, literal)));
    let mut least = Look::Words;
    for (at, &step) in steps[..=last].iter().enumerate() {
        // A table named `tokens` or `keys` says nothing of what lies deep in it.
        let reaches = |suspect: &Suspect| suspect.least < Look::Random || at <= DEEPEST_VAGUE;
        for suspect in suspects(step, &steps[..at]).into_iter().flatten().filter(reaches) {
            // Two doubts add up, as in `token = login("admin2")`.
            let is_doubtful = least > Look::Words
                && suspect.least > Look::Words
                && matches!(step, Step::Named(_));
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
                || LOGIN_HINTS.is_match(tail(callee, CALLEE_BYTES))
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

/// A constant that names the value after it, as in `setopt(handle, OPT_PASSWORD, "x")`.
fn option<'a>(method: &str, previous: Option<&'a str>) -> Option<Suspect<'a>> {
    let is_constant = |name: &&str| name.ends_with(char::is_uppercase);
    let sets = is_any(ACCESSORS, method) || method.contains("set");
    Suspect::of(previous.filter(is_constant).filter(|_| sets)?).filter(|s| s.least < Look::Random)
}

/// The field that a receiver such as `find("#password")` or `passwordInput` stands for.
fn field(receiver: &str) -> Option<Suspect<'_>> {
    let mut named = words(tail(receiver, 60)).filter_map(Suspect::of);
    named.find(|suspect| suspect.least == Look::Words)
}

/// Whether the words of a callee promise a password or a key after `previous`.
fn takes_password(callee: &str, previous: Option<&str>) -> bool {
    let (method, receiver) = method_of(callee);
    let says = |list: &str, name: &str| {
        let pieces = name.split(|c: char| !c.is_alphanumeric());
        let mut all = words(name).chain(pieces).map(str::to_ascii_lowercase);
        all.any(|word| has(list, word.trim_end_matches(char::is_numeric)))
    };
    let last = last_word(method);
    let takes_name = is_descriptive(method) || is_any(GETTERS, method) || has(MESSAGES, &last);
    if takes_name && !has(SIGN_INS, &last) {
        return false;
    }
    let owner = method_of(receiver).0;
    let is_said = |list| says(list, method) || says(list, owner);
    let signs_in = says(SIGN_INS, method) || says(SIGN_INS, owner) && has(OPENERS, &last);
    match previous {
        None => {
            is_said(KEYED)
                || is_any("password secret", method) && is_any("hash spec", method)
                // A connection takes a password, where a free `auth` takes the name of a scheme.
                || method == "auth" && !owner.is_empty()
        }
        Some(previous) => {
            is_said(KEYED)
                || says(KEYED_SECOND, method)
                || says(KEYED_SECOND, owner) && !previous.ends_with(['"', '\''])
                || is_user(previous) && (signs_in || says("password pw", method))
        }
    }
}

fn suspects<'a>(step: Step<'a>, earlier: &[Step]) -> [Option<Suspect<'a>>; 3] {
    let only = |suspect| [suspect, None, None];
    match step {
        Step::Named(name) | Step::Compared(name) | Step::Fallback(name) => {
            // A sentence or a route may end in any word.
            let is_text = name.starts_with(['"', '\'']) && name.contains([' ', '/']);
            let named =
                Suspect::of(name).map(|s| if is_text { s.at_least(Look::Random) } else { s });
            let typed = name.strip_suffix(".value").and_then(field);
            [named, typed.map(|s| s.at_least(Look::Uncommon)), None]
        }
        Step::Returned(name) => {
            let is_direct = !earlier.iter().any(|step| matches!(step, Step::Named(_)));
            only(Suspect::of(name).filter(|_| is_direct))
        }
        Step::Joined => only(None),
        Step::Item { previous } => only(label(previous).map(|s| s.at_least(Look::Uncommon))),
        Step::Argument { callee, previous, parameter } => {
            let (method, receiver) = method_of(callee);
            let last = last_word(method);
            let labelled = label(previous).map(|suspect| match has(ACCESSORS, &last) {
                true => suspect,
                false => suspect.at_least(Look::Uncommon),
            });
            let labelled =
                labelled.or(option(method, previous).map(|s| s.at_least(Look::Uncommon)));
            let called = if is_any(FALLBACKS, method) || is_any("equals", method) {
                // As in `password.or("x")` and `coalesce(password, "x")`.
                let first = previous.filter(|first| !first.ends_with(['"', '\'']));
                Suspect::of(tail(receiver, 60)).or(first.and_then(Suspect::of))
            } else if let Some(field) = has(TYPING, &last).then(|| field(receiver)).flatten() {
                Some(field.at_least(Look::Uncommon))
            } else if takes_password(callee, previous) {
                Some(Suspect::unnamed(Look::Uncommon))
            } else if has(LOGINS, &last) || method.ends_with("SignIn") {
                let takes_key = previous.is_none() || has("client spec connect bind", &last);
                let is_login = previous.is_some_and(|user| user.starts_with(['"', '\'']));
                let least = if takes_key && !is_login { Look::Random } else { Look::Password };
                Some(Suspect::unnamed(least))
            } else {
                let is_setter =
                    words(method).next().is_some_and(|verb| has("set Set with With", verb));
                let least =
                    if is_setter && previous.is_none() { Look::Words } else { Look::Uncommon };
                // `getSecret("db2")` takes the name of one.
                let least = if is_any(GETTERS, method) { Look::Random } else { least };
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
                // As in `password = read("vault")`, which takes a name.
                _ if is_any(GETTERS, method) || has(MESSAGES, &last) => Look::Password,
                _ => Look::Uncommon,
            })
        }
    }
}
