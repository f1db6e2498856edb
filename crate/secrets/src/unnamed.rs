//! Secrets that no name is given: arguments, and repeats of a secret that was found.
//!
//! No list of functions could be whole, so an argument is judged by its look and by the words near it.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use dowse_types::words::words;

use crate::{
    dialect::{Dialect, FileKind},
    has, head,
    judge::{Look, is_chosen, is_descriptive, is_invented, is_unmistakable, is_user, last_word},
    run, tail,
};

/// Words of a line that deals with credentials.
static TOPICS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let topics = "author tokeniz password passwd passphrase pwd secret credential creds token \
        auth login logon signin sign_in apikey api_key api-key securitykey signingkey keychain \
        keystore crypt cipher hmac jwt cookie wifi mysqli :mysql: smtp. imap. ftp. ssh. btoa \
        \"basic 'basic x509 \"root\" 'root' createuser create_user adduser add_user useradd \
        bot( authoriz tochararray userpwd _bind";
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
    builder.build(topics.split_whitespace()).expect("the topics are few")
});
/// The first topics are there only to hide the `auth` and `token` in them.
const FALSE_FRIENDS: usize = 2;
/// How far from an argument a topic counts, within its statement.
const NEAR: usize = 160;
const LENGTHS: Range<usize> = 7..200;
/// As in `connect("db", "5432", "shop", "ann", …)`.
const MOST_STRINGS_BEFORE: usize = 4;
const KEY_LENGTHS: Range<usize> = 16..65;
/// Keys that say no more about their value than its position would.
const EMPTY_KEYS: &str = "with default value defaultvalue key text admin root";
/// Keys of what is random but public.
const DIGEST_KEYS: &str = "hash checksum digest integrity sha256 etag nonce challenge cursor data \
    expected kid thumbprint";
/// Words of a statement whose random value is a digest or an identifier.
const PUBLIC_WORDS: &str = "id ids uid uuid guid hash sha md checksum digest commit revision rev \
    hex etag fingerprint thumbprint version migration";
/// A file with more values that only their look gives away is a table of identifiers.
const MOST_BY_LOOK: usize = 3;

/// A word that stands more often in a file is a name that was once taken for a password.
const MOST_REPEATS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Evidence {
    /// The words near it speak of credentials.
    Topic,
    Look,
}

pub fn arguments(text: &str, kind: FileKind) -> Vec<Range<usize>> {
    let found = candidates(text).filter_map(|word| Some((evidence(text, &word, kind)?, word)));
    let found = Vec::from_iter(found);
    let by_look = found.iter().filter(|(evidence, _)| *evidence == Evidence::Look);
    let is_table = by_look.count() > MOST_BY_LOOK;
    let kept = found.into_iter().filter(|(evidence, _)| !is_table || *evidence == Evidence::Topic);
    kept.map(|(_, word)| word).collect()
}

fn evidence(text: &str, word: &Range<usize>, kind: FileKind) -> Option<Evidence> {
    let FileKind { dialect, is_test, .. } = kind;
    let (before, value, after) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let is_quoted = ['"', '\'', '`'].iter().any(|&q| before.ends_with(q) && after.starts_with(q));
    if !(is_quoted || dialect == Dialect::Shell && before.ends_with(' ')) {
        return None;
    }
    let quote = usize::from(is_quoted);
    let before = &before[..before.len() - quote];
    if is_listed(before) {
        return None;
    }
    let before = statement(tail(before, NEAR)).trim_end();
    let after = head(&after[quote..], NEAR).split('\n').next().unwrap_or_default();
    let is_key = after.starts_with(':') || after.trim_start().starts_with("=>");
    let is_index = before.strip_suffix('[').is_some_and(|owner| {
        owner.ends_with(|c: char| c.is_alphanumeric() || c == ']' || c == ')')
    });
    if is_key || is_index {
        return None;
    }
    let is_sure = !is_test && is_unmistakable(value);
    let key = before.ends_with([':', '=', '>']).then(|| last_word(before));
    if let Some(key) = key.filter(|key| !has(EMPTY_KEYS, key)) {
        let is_public = is_descriptive(&key) || key.ends_with("id") || has(DIGEST_KEYS, &key);
        return (is_sure && !is_public).then_some(Evidence::Look);
    }
    // A commit's hash stands in many a sentence about logins.
    let is_hash = dialect == Dialect::Prose && value.bytes().all(|b| b.is_ascii_hexdigit());
    let has_topic = has_topic(before) || follows_address(before) || has_topic(after);
    // The user comes first, unless both are in one string.
    let is_placed =
        if value.contains(':') { dialect == Dialect::Code } else { !before.ends_with('(') };
    let is_invented = is_placed && is_invented(value);
    if has_topic && !is_hash && (is_sure || is_invented || is_chosen(value)) {
        return Some(Evidence::Topic);
    }
    if !is_test && follows_client(before) && value.len() >= KEY_LENGTHS.start && is_generated(value)
    {
        return Some(Evidence::Topic);
    }
    let is_passed = match dialect {
        Dialect::Code => is_in_call(before) && before.ends_with(['(', ',']),
        dialect => dialect == Dialect::Shell,
    };
    let is_varied = || value.contains(char::is_uppercase) && is_generated(value);
    if is_passed && follows_user(before, dialect) && (is_invented || is_varied()) {
        return Some(Evidence::Topic);
    }
    let is_key = is_passed
        && !is_test
        && KEY_LENGTHS.contains(&value.len())
        && value.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && is_generated(value)
        && !names_identifier(before);
    (is_sure || is_key).then_some(Evidence::Look)
}

/// Whether more strings come just before than a call has before its password.
fn is_listed(before: &str) -> bool {
    fn without_string(text: &str) -> Option<&str> {
        let text = text.trim_end().strip_suffix(',')?;
        let quote = text.chars().next_back().filter(|c| matches!(c, '"' | '\''))?;
        Some(text[..text.len() - 1].rsplit_once(quote)?.0)
    }
    let mut earlier = std::iter::successors(Some(tail(before, 3 * NEAR)), |t| without_string(t));
    earlier.nth(MOST_STRINGS_BEFORE + 1).is_some()
}

fn is_generated(value: &str) -> bool {
    Look::of(value) == Look::Random && is_chosen(value)
}

/// Whether the last bracket that is still open is a round one.
fn is_in_call(before: &str) -> bool {
    let mut depth = 0;
    let open = before.chars().rev().find(|c| {
        depth += i32::from(")]}".contains(*c)) - i32::from("([{".contains(*c));
        depth < 0
    });
    open == Some('(')
}

/// As in `create(admin, …)` and `net user ann …`.
fn follows_user(before: &str, dialect: Dialect) -> bool {
    let earlier = before.trim_end_matches(',').rsplit([' ', '(', ',']);
    let mut earlier = earlier.take(if dialect == Dialect::Shell { 2 } else { 1 });
    earlier.any(|word| !word.starts_with(['"', '\'', '-']) && !word.contains('/') && is_user(word))
}

/// As in `sign_in(client_id, …)`, where the secret comes next.
fn follows_client(before: &str) -> bool {
    let previous = before.strip_suffix(',').filter(|rest| rest.ends_with(char::is_alphabetic));
    let name = tail(previous.unwrap_or_default(), 16).replace('_', "").to_lowercase();
    ["clientid", "appid", "keyid", "accesskey", "consumerkey"].iter().any(|id| name.ends_with(id))
}

fn names_identifier(before: &str) -> bool {
    words(before)
        .any(|word| has(PUBLIC_WORDS, word.to_lowercase().trim_end_matches(char::is_numeric)))
}

/// The last line of `text`, with those that a bracket, a comma or a backslash joins to it.
fn statement(text: &str) -> &str {
    let mut breaks = text.rmatch_indices('\n').map(|(at, _)| at);
    let start = breaks.find(|&at| !text[..at].trim_end().ends_with(['(', ',', '\\']));
    &text[start.unwrap_or(0)..]
}

/// Whether the argument before is a mail address, as in a login.
fn follows_address(before: &str) -> bool {
    let previous = before.strip_suffix(',').and_then(|rest| rest.rsplit(['"', '\'']).nth(1));
    previous.is_some_and(|previous| previous.contains('@') && !previous.contains(' '))
}

fn has_topic(text: &str) -> bool {
    TOPICS.find_iter(text).any(|topic| {
        let rest = &text[topic.end()..];
        // As in `OAUTH_CLIENT_ID`.
        let rest = &rest[..run(rest, |c| c.is_alphanumeric() || c == '_')];
        topic.pattern().as_usize() >= FALSE_FRIENDS && !is_descriptive(rest)
    })
}

/// The runs between spaces and quotes that could be a password or a key.
fn candidates(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    let words = text.as_bytes().split(|byte| byte.is_ascii_whitespace() || b"\"'`".contains(byte));
    words.filter_map(move |word| {
        let range = next..next + word.len();
        next = range.end + 1;
        (LENGTHS.contains(&word.len()) && is_candidate(word)).then_some(range)
    })
}

/// A cheap test that few names pass.
fn is_candidate(word: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"!@#$%^&*+~_-/:".contains(byte);
    let capitals = || word.iter().filter(|byte| byte.is_ascii_uppercase()).count();
    word.iter().rev().skip_while(|&&byte| byte == b'=').all(is_plain)
        && (word.iter().any(u8::is_ascii_digit) || word.len() >= 16 && capitals() * 4 > word.len())
}

/// Every place where one of `secrets` stands as a word, unless it could be an ordinary one.
pub fn repeats(text: &str, secrets: &[Range<usize>]) -> Vec<Range<usize>> {
    let values = secrets.iter().filter_map(|secret| text.get(secret.clone()));
    let is_distinct = |value: &&str| {
        LENGTHS.contains(&value.len())
            && value.contains(|c: char| c.is_ascii_digit())
            && Look::of(value) >= Look::Password
    };
    let mut values = Vec::from_iter(values.filter(is_distinct));
    values.sort_unstable();
    values.dedup();
    if values.is_empty() {
        return Vec::new();
    }
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::NoncontiguousNFA));
    let Ok(finder) = builder.build(&values) else { return Vec::new() };
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    // In `token = "value1"; use(value1)`, the second is a variable.
    let is_value = |found: &Range<usize>| {
        let (before, after) = (&text[..found.start], &text[found.end..]);
        let is_word = !before.ends_with(in_name) && !after.starts_with(in_name);
        let is_quoted = before.ends_with(['"', '\'', '`']) || after.starts_with(['"', '\'', '`']);
        is_word && (is_quoted || is_chosen(&text[found.clone()]))
    };
    let found = Vec::from_iter(finder.find_iter(text).filter(|found| is_value(&found.range())));
    let mut counts = vec![0; values.len()];
    found.iter().for_each(|found| counts[found.pattern()] += 1);
    let is_name = |(value, count)| count > MOST_REPEATS && Look::of(value) < Look::Random;
    let names = Vec::from_iter(values.into_iter().zip(counts).map(is_name));
    found.iter().filter(|found| !names[found.pattern()]).map(|found| found.range()).collect()
}
