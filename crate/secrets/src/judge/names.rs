//! How surely a name is that of a secret.

use std::{ops::Range, sync::LazyLock};

use aho_corasick::AhoCorasick;
use dowse_types::words::words;

use super::{Look, randomness::is_noise};
use crate::{has, tail};

/// Every name that can hold a secret has one of these in it.
static HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let hints = "pass pw psw secret token key cred auth salt pepper psk mnemonic seed cookie \
        session pin pat jwt bearer licen login";
    let mut builder = AhoCorasick::builder();
    builder.ascii_case_insensitive(true).build(hints.split(' ')).expect("the hints are few")
});

/// These count at the end of a word too, as in `PGPASSWORD`.
const SECRET_ENDINGS: &str = "password passwd passwort passphrase passcode pwd pswd secret apikey \
    secretkey accesskey privatekey privkey authkey appkey authtok authtoken accesstoken apitoken \
    storepass keypass requirepass dbpass userpass sshpass adminpass rootpass masterauth rootpw \
    bindpw dbpw";
const SECRET_WORDS: &str = "pw psk mnemonic pin";
const LIKELY_WORDS: &str = "pass token credential credentials cred creds auth authorization \
    passwords secrets salt pepper bearer jwt pat";
const POSSIBLE_WORDS: &str = "key keys tokens seed cookie sessionid license licence \
    authentication login";
/// What makes a secret of the `key`, `token`, `pass` or `phrase` after it.
const OWNERS: &str = "api secret access private signing encryption decryption master license \
    licence account auth refresh bot bearer oauth personal admin root db database smtp mail ftp \
    redis mysql pg user wifi pass seed recovery shared app application consumer jwt hmac aes \
    security";
const CREDENTIAL_KINDS: &str = "client service server subscription webhook session cipher crypto \
    deploy ssh write sign cookie";
/// What makes an ordinary thing of the `key`, `token` or `pass` after it.
const ORDINARY_OWNERS: &str = "public pub publishable site cache storage sort primary foreign \
    partition row object translation idempotency page next continuation color design render first \
    second proxy fastcgi uwsgi gpg host project unique";
const NO_PASSWORDS: &str = "bypass compass encompass surpass trespass overpass underpass lowpass \
    highpass bandpass allpass multipass renderpass subpass prepass getpass askpass lastpass keepass";
/// Last words that change nothing, as in `PASSWORD_PROD`.
const NEUTRAL_WORDS: &str = "value val str string text txt bytes data base b hex raw plain \
    plaintext encoded default fallback backup old new confirm confirmation prod production dev \
    test staging live local v";
/// Last words that make a name tell about a secret, as in `password_file`.
const DESCRIPTIVE_WORDS: &str = "id ids name names username user login email url uri path file \
    filename dir host port endpoint field label title placeholder hint help message msg error \
    description type kind mode method class length len size count min max regex pattern format \
    header prefix suffix param ref env var version algorithm alg provider scope scopes policy \
    ttl timeout expiry expires at date time icon selector route template alias arn fingerprint \
    issuer audience domain region code href src style address within";
/// Words that make a name that of a label, a flag or an action, as in `forgot_password`.
const INTERFACE_WORDS: &str = "forgot forgotten reset show hide disabled change changed update \
    edit enter invalid incorrect missing bad has is use no need needs require requires required \
    allow ask label labels error errors err msg message field fields param prop attr column col \
    pref type title hint icon route action event header toggle copy generate create delete remove \
    revoke existing with without save verify check validate min max extra arg by";
/// Words by which a made-up secret differs from a name: `my-secret` from `client-secret`.
const BOASTS: &str = "my super very top test testing dev prod production insecure secure strong \
    weak fake dummy mock sample example some another other wrong correct real not me this long \
    admin root our little big hidden";

/// The last words of what a password comes after.
const USER_WORDS: &str = "user username userid login email admin account dn ssid";

/// Whether an argument, as it stands in the source, could say who logs in.
pub fn is_user(argument: &str) -> bool {
    let Some(name) = argument.strip_prefix(['"', '\'']) else {
        let is_named = has(USER_WORDS, &last_word(argument)) || argument.ends_with("serName");
        return is_named && !argument.ends_with(')');
    };
    let name = name.split(['"', '\'']).next().unwrap_or_default();
    let is_host = name == "localhost" || name.contains('.') && !name.contains('@');
    !is_host && name.chars().all(|c| c.is_alphanumeric() || "@._-=".contains(c))
}

/// Where a suspect name may be.
pub fn hints(text: &str) -> impl Iterator<Item = Range<usize>> {
    HINTS.find_iter(text).map(|hint| hint.range())
}

pub fn lower_words(text: &str) -> Vec<String> {
    words(text).map(str::to_lowercase).collect()
}

pub fn last_word(name: &str) -> String {
    words(tail(name, 40)).last().unwrap_or_default().to_lowercase()
}

pub fn is_descriptive(name: &str) -> bool {
    has(DESCRIPTIVE_WORDS, &last_word(name))
}

fn is_secret_word(word: &str) -> bool {
    let mut endings = SECRET_ENDINGS.as_bytes().split(|&byte| byte == b' ');
    has(SECRET_WORDS, word) || endings.any(|ending| word.as_bytes().ends_with(ending))
}

/// The words of a name up to the last one that tells what it is.
fn telling_words(name: &str) -> Vec<String> {
    let mut words = lower_words(name);
    words.iter_mut().for_each(|w| w.truncate(w.trim_end_matches(|c: char| c.is_numeric()).len()));
    while words.last().is_some_and(|last| last.is_empty() || has(NEUTRAL_WORDS, last)) {
        words.pop();
    }
    words
}

/// How a value must look to be a secret under this name. `None` if no value is.
pub fn least_look(name: &str) -> Option<Look> {
    // These hints are more often the start of `path`, `pattern` or `author`.
    let is_whole = |hint: Range<usize>| {
        let is_short = ["pat", "pin"].iter().any(|w| name[hint.clone()].eq_ignore_ascii_case(w));
        !is_short || !name[hint.end..].starts_with(char::is_alphabetic)
    };
    hints(name).any(is_whole).then_some(())?;
    // Base 64 has every hint in it somewhere.
    let is_data =
        |part: &str| part.len() >= 16 && part.contains(char::is_numeric) && is_noise(part);
    if name.split(|c: char| !c.is_alphanumeric()).any(is_data) {
        return None;
    }
    // In `values[key]`, the name is not that of the value.
    if name.ends_with("[key]") || name.contains("[key].") {
        return None;
    }
    let words = telling_words(name);
    let (last, earlier) = words.split_last()?;
    let owner = earlier.last().map_or("", String::as_str);
    let has_owner = has("key token pass phrase", last);
    // As in `smtppass`.
    let is_glued = ["key", "token", "pass", "pw"].iter().any(|ending| {
        last.strip_suffix(ending).is_some_and(|owner| owner != "user" && has(OWNERS, owner))
    });
    // As in `PW-004`, which is a place.
    let is_code = name.len() <= 8 && !name.contains(char::is_lowercase) && name.contains('-');
    if is_code {
        return None;
    }
    if has_owner && earlier.iter().rev().take(2).any(|word| word == "public") {
        return None;
    }
    let least = if last == "key" && has("user root account app application", owner) {
        Look::Password
    } else if is_secret_word(last) || is_glued || has_owner && has(OWNERS, owner) {
        Look::Words
    } else if has_owner && has(ORDINARY_OWNERS, owner) {
        return None;
    } else if last == "pass" {
        Look::Words
    } else if last.ends_with("pass") && !has(NO_PASSWORDS, last) || last == "credentials" {
        Look::Uncommon
    } else if has(LIKELY_WORDS, last)
        || last == "users" && owner == "auth"
        || last.ends_with("token")
        || last == "key" && (has(CREDENTIAL_KINDS, owner) || name.ends_with("_KEY"))
    {
        Look::Password
    } else if has(POSSIBLE_WORDS, last)
        || last.ends_with("key") && !last.contains("pub")
        || last == "id" && has("secret session", owner)
    {
        Look::Random
    } else if has(DESCRIPTIVE_WORDS, last) {
        return None;
    } else {
        // As in `PASSWORD_ADMIN` or `api_key_for_maps`, but not `password.strength`.
        let own = lower_words(name.rsplit(['.', '[', '>', ':']).next()?);
        let is_owned = |pair: &[String]| has("key token", &pair[1]) && has(OWNERS, &pair[0]);
        if own.iter().any(|w| w != "pin" && is_secret_word(w)) || own.windows(2).any(is_owned) {
            Look::Password
        } else {
            own.iter().any(|word| has("token key credentials", word)).then_some(Look::Random)?
        }
    };
    // `withPassword` sets one.
    let earlier = earlier.strip_prefix(&["with".to_owned()]).unwrap_or(earlier);
    let is_interface = earlier.iter().any(|word| has(INTERFACE_WORDS, word));
    Some(if is_interface { least.max(Look::Password) } else { least })
}

/// Whether the value is another name for the same thing, as in `PASSWORD = "user_password"`.
pub fn is_echo(name: &str, value: &str) -> bool {
    let said = lower_words(value);
    let own = name.trim_end_matches(|c: char| !c.is_alphanumeric());
    let own = lower_words(own.rsplit(['.', '[', '>', ':']).next().unwrap_or(own));
    if value.trim_start_matches('!').contains(['!', '@', '$']) {
        return false;
    }
    if said.concat() == own.concat() {
        return true;
    }
    let is_about_secrets = |word: &String| {
        let word = word.trim_end_matches(char::is_numeric);
        has(SECRET_ENDINGS, word) || has("key token pass pw auth credentials secrets", word)
    };
    match &said[..] {
        [word] => has("key token apikey pwd pass passwd creds", word),
        _ => {
            let is_made_up = |word: &String| has(BOASTS, word) && !own.contains(word);
            said.iter().any(is_about_secrets)
                && !said.iter().any(is_made_up)
                && (Look::of(value) < Look::Password || value.contains(['.', '/']))
        }
    }
}
