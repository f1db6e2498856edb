//! Secrets that no name is given: arguments, and repeats of a secret that was found.
//!
//! No list of functions could be whole, so an argument is judged by its look and by the words near it.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use crate::{
    dialect::{Dialect, FileKind},
    has, head,
    judge::{Look, is_chosen, is_descriptive, is_unmistakable, last_word},
    run, tail,
};

/// Words of a line that deals with credentials.
static TOPICS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let topics = "author tokeniz password passwd passphrase pwd secret credential creds token \
        auth login logon signin sign_in apikey api_key api-key securitykey signingkey keychain \
        keystore crypt cipher hmac jwt cookie wifi mysqli :mysql: smtp. imap. ftp. ssh. btoa \
        \"basic 'basic x509 \"root\" 'root' createuser create_user adduser add_user useradd \
        bot( authoriz";
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
    builder.build(topics.split_whitespace()).expect("the topics are few")
});
/// The first topics are there only to hide the `auth` and `token` in them.
const FALSE_FRIENDS: usize = 2;
/// How far from an argument a topic counts, within its statement.
const NEAR: usize = 160;
const LENGTHS: Range<usize> = 7..200;
/// Keys that say no more about their value than its position would.
const EMPTY_KEYS: &str = "with default value defaultvalue key text admin root";
/// Keys of what is random but public.
const DIGEST_KEYS: &str = "hash checksum digest integrity sha256 etag nonce challenge cursor data \
    expected";

pub fn arguments(text: &str, kind: FileKind) -> Vec<Range<usize>> {
    candidates(text).filter(|word| is_secret(text, word, kind)).collect()
}

fn is_secret(text: &str, word: &Range<usize>, kind: FileKind) -> bool {
    let FileKind { dialect, is_test, .. } = kind;
    let (before, value, after) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let is_quoted = ['"', '\'', '`'].iter().any(|&q| before.ends_with(q) && after.starts_with(q));
    if !(is_quoted || dialect == Dialect::Shell && before.ends_with(' ')) {
        return false;
    }
    let quote = usize::from(is_quoted);
    let before = statement(tail(&before[..before.len() - quote], NEAR)).trim_end();
    let after = head(&after[quote..], NEAR).split('\n').next().unwrap_or_default();
    let is_key = after.starts_with(':') || after.trim_start().starts_with("=>");
    let is_index = before.strip_suffix('[').is_some_and(|owner| {
        owner.ends_with(|c: char| c.is_alphanumeric() || c == ']' || c == ')')
    });
    if is_key || is_index {
        return false;
    }
    let is_sure = !is_test && is_unmistakable(value);
    let key = before.ends_with([':', '=', '>']).then(|| last_word(before));
    if let Some(key) = key.filter(|key| !has(EMPTY_KEYS, key)) {
        return is_sure && !is_descriptive(&key) && !key.ends_with("id") && !has(DIGEST_KEYS, &key);
    }
    // A commit's hash stands in many a sentence about logins.
    let is_hash = dialect == Dialect::Prose && value.bytes().all(|b| b.is_ascii_hexdigit());
    is_sure
        || (has_topic(before) || follows_address(before) || has_topic(after))
            && !is_hash
            && is_chosen(value)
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
    let Ok(finder) = builder.build(values) else { return Vec::new() };
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    // In `token = "value1"; use(value1)`, the second is a variable.
    let is_value = |found: &Range<usize>| {
        let (before, after) = (&text[..found.start], &text[found.end..]);
        let is_word = !before.ends_with(in_name) && !after.starts_with(in_name);
        let is_quoted = before.ends_with(['"', '\'', '`']) || after.starts_with(['"', '\'', '`']);
        is_word && (is_quoted || is_chosen(&text[found.clone()]))
    };
    finder.find_iter(text).map(|found| found.range()).filter(is_value).collect()
}
