//! How much a value looks like a secret, whatever its name.

use super::{
    names::lower_words,
    randomness::{has_noise, is_noise},
    vocabulary::{is_familiar, is_uncommon},
};
use crate::{MASK, has, run};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    /// A placeholder, a path, a keyword or a message.
    Ordinary,
    /// What could as well be a name or a label: `admin`, `new user`, `1234`.
    Words,
    /// Words that few programs have: `swordfish`, `correct horse`.
    Uncommon,
    /// `hunter2`, `p@ssword`.
    Password,
    /// Generated, or as varied as `Tr0ub4dor&3`.
    Random,
}

const KEYWORDS: &str = "true false yes off null nil none undefined empty unset auto inherit \
    string str text bytes bool boolean int integer number object array any varchar char float \
    required optional nullable sometimes hidden hashed encrypted masked redacted filtered enabled \
    disabled always never include omit bearer basic digest plain env file read write value todo \
    tbd n/a unknown error missing invalid bcrypt scrypt prompt ask function input confirmation \
    ascii";
/// What a message has, and a passphrase seldom does.
const MESSAGE_WORDS: &str = "must should cannot can could will required invalid incorrect wrong \
    enter please your you least characters error failed missing empty blank too match provided \
    used using optional e.g expired valid when if";
const SMALL_WORDS: &str = "the a an is are was to of for in on or and not no with from be has it \
    this password passphrase secret key token";
/// Names of algorithms, types and the like, without the number that follows them.
const TECHNICAL_STEMS: &str = "sha md base utf oauth xoauth auth shake argon pbkdf aes rsa hs rs \
    es ps ed ec v s x u i f h p b int uint float ipv fido win pkcs secp tls ssl wasm rfc saml \
    http col lg sm varchar";
const ALGORITHMS: &str = "utf- utf8 iso- sha1 sha2 sha5 sha- pbkdf hmac pkcs aes- aes1 aes2 25519";
const FILE_ENDINGS: &str = "pem key crt cer pub p12 pfx jks keystore json yml yaml toml txt xml \
    html js ts py rb php png jpg svg gpg asc env conf ini db sh md mp3 com org net io";
const TEMPLATE_STARTS: [&str; 13] =
    ["&lt;", "${", "$(", "{{", "#{", "%(", "%{", "<%", "{%", "<?", "@{", "\\(", "$env:"];
/// The names that databases generate, and public keys for SSH.
const PUBLIC_STARTS: &str = "fk_ uq_ chk_ idx_ uniq_ aaaab3nza aaaac3nza aaaae2vj";
const BLANKS: [&str; 4] = ["your", "here", "placeholder", "xxx"];
const PASSWORD_SIGNS: [char; 8] = ['!', '@', '#', '$', '%', '^', '&', '*'];

impl Look {
    pub fn of(value: &str) -> Self {
        if value.len() < 3 {
            return Self::Ordinary;
        }
        let lower = value.to_ascii_lowercase();
        let count = |test: fn(&char) -> bool| value.chars().filter(test).count();
        let (letters, digits) = (count(char::is_ascii_alphabetic), count(char::is_ascii_digit));
        let foreign = count(|c| !c.is_ascii());
        if letters + digits <= foreign * 2 || is_placeholder(value, &lower) {
            return Self::Ordinary;
        }
        if let Some(constant) = outside_interpolation(value) {
            let is_random = constant.len() >= 16 && !constant.contains([' ', '/']);
            return if is_random && is_noise(constant) { Self::Random } else { Self::Ordinary };
        }
        if value.contains(char::is_whitespace) {
            return if is_message(value, &lower) { Self::Ordinary } else { Self::of_words(value) };
        }
        if letters == 0 {
            return match digits {
                _ if digits < value.len() && value.contains(['.', ':', '/', ',']) => Self::Ordinary,
                0..4 => Self::Ordinary,
                4..16 => Self::Words,
                _ => Self::Random,
            };
        }
        if is_address(value, &lower) || is_notation(value, &lower) {
            return Self::Ordinary;
        }
        let has_both_cases = value != lower && value.contains(char::is_lowercase);
        let is_varied = has_both_cases && digits > 0 && value.contains(PASSWORD_SIGNS);
        if foreign == 0 && (has_noise(value) || is_varied && value.len() >= 8) {
            return Self::Random;
        }
        let inner = value.trim_matches(|c: char| !c.is_alphanumeric());
        let has_sign = inner.contains(PASSWORD_SIGNS)
            || inner.contains("\\\"")
            || value.ends_with('!') && foreign == 0;
        // `user2` is more often a name.
        let has_digits = has_own_digits(value)
            && value.len() - usize::from(digits == 1) >= 5
            && !(digits == 1 && is_counted(value));
        if has_digits || has_sign && value.len() >= 5 {
            return Self::Password;
        }
        let is_path = inner.contains(['.', ':', '/', '\\', '(', '[', '=', ',', '|']);
        let is_technical = digits > 0 && !has_own_digits(value) && value.len() < 12;
        let is_reference = value.starts_with(['@', '#', '.', ':', '-', '*', '&', '_']);
        match is_constant(value) || is_path || is_technical || is_reference || value.ends_with(':')
        {
            true => Self::Ordinary,
            false => Self::of_words(value),
        }
    }

    fn of_words(value: &str) -> Self {
        // Labels start with a capital, and names are joined with one or with `_`.
        let is_plain = value.bytes().all(|b| b.is_ascii_lowercase() || b == b' ' || b == b'-');
        if is_plain && is_uncommon(value) { Self::Uncommon } else { Self::Words }
    }
}

/// Whether it is uncommon words with a number or a sign at the end, as in `Falcon42`.
pub fn is_invented(value: &str) -> bool {
    // As in `ann:falcon42`.
    let value = value.rsplit(':').next().unwrap_or(value);
    let stem = value.trim_end_matches(|c: char| !c.is_ascii_alphabetic());
    let is_word =
        |word: &str| word.len() >= 4 && word[1..].contains(['a', 'e', 'i', 'o', 'u', 'y']);
    stem.len() < value.len()
        && stem.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
        && dowse_types::words::words(stem).all(is_word)
        && is_uncommon(stem)
        && Look::of(value) >= Look::Password
}

/// Whether a word is more likely a password or a key than a name with a number, such as `field1`.
pub fn is_chosen(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    match Look::of(value) {
        _ if is_constant(value)
            || is_sequence(value)
            || value.contains(['_', '-']) && digits <= 3 && is_familiar(value)
            || value.starts_with("user")
            || value.starts_with(['-', '#', '%', '$'])
            || value.contains("/$") =>
        {
            false
        }
        Look::Random => digits < value.len(),
        Look::Password if value.starts_with(char::is_alphabetic) && !value.contains('/') => {
            let is_marked = value.contains(PASSWORD_SIGNS) || value.starts_with(char::is_uppercase);
            digits > 1 && value.ends_with(char::is_numeric) || is_marked
        }
        _ => false,
    }
}

/// Whether a word is a secret wherever it is passed: `Tr0ub4dor&3`, or a key in base 62 or 64.
pub fn is_unmistakable(value: &str) -> bool {
    let has_both_cases = value.contains(char::is_uppercase) && value.contains(char::is_lowercase);
    let has_sign = value.contains(['!', '@', '#', '$', '^', '*']);
    let is_password = has_sign && value.len() <= 32 && value.starts_with(char::is_alphanumeric);
    let is_key = (20..=64).contains(&value.len())
        && !value.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !value.contains("AAAA")
        && !is_sequence(value)
        && value
            .trim_end_matches('=')
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"+/".contains(&b))
        && is_noise(value);
    has_both_cases && (is_password || is_key) && Look::of(value) == Look::Random
}

/// Whether it could be a word of any language, for which the test for noise is not made.
pub fn is_label(value: &str) -> bool {
    let is_words = value.len() < 24 && !value.contains(|c: char| c.is_ascii_digit());
    is_words || Look::of(crate::head(value, super::JUDGED_BYTES)) < Look::Password
}

/// Whether `value` only stands for a secret that is kept elsewhere.
fn is_placeholder(value: &str, lower: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|path| {
        let name = path.trim_start_matches('$').split(['/', '@', '\\']).next().unwrap_or_default();
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.:->".contains(c));
        let is_plain = !name.contains(char::is_lowercase) || !has_own_digits(name);
        is_name && is_plain && !is_noise(name)
    });
    let is_wrapped =
        [("{", "}"), ("<", ">"), ("[", "]"), ("(", ")"), ("%", "%"), ("@", "@"), ("__", "__")]
            .iter()
            .any(|(open, close)| value.starts_with(open) && value.ends_with(close));
    let is_blank = |word: &String| BLANKS.contains(&word.as_str());
    is_variable
        || is_wrapped && !is_noise(value)
        || TEMPLATE_STARTS.iter().any(|start| value.starts_with(start))
        || [MASK, "...", "…", "***"].iter().any(|gap| value.contains(gap))
        || ["xxxxx", "xxxx-"].iter().any(|gap| lower.contains(gap))
        || value.starts_with('<') && value[1..].chars().all(|c| c.is_alphabetic() || c == '-')
        || has(KEYWORDS, lower.trim_end_matches(','))
        || BLANKS.iter().any(|blank| lower.contains(blank))
            && lower_words(value).iter().any(is_blank)
            && !is_noise(value)
}

/// The longest constant part of a string with a hole such as `{name}`, `${name}` or `%s`.
fn outside_interpolation(value: &str) -> Option<&str> {
    let is_hole = |(at, _): (usize, &str)| {
        let inner = &value[at + 1..];
        let name = &inner[..run(inner, |c| c.is_alphanumeric() || "_.$-> ".contains(c))];
        let is_marked = value[..at].ends_with(['$', '#', '{']);
        inner.contains('}')
            && (is_marked || inner[name.len()..].starts_with('}'))
            && !is_noise(name)
    };
    let has_format = ["%s", "%d", "%v", "%@"].iter().any(|format| {
        value.contains(format)
            && value.split(format).skip(1).any(|rest| !rest.starts_with(char::is_alphanumeric))
    });
    let has_hole = value.match_indices('{').any(is_hole) || has_format && !is_noise(value);
    has_hole.then(|| value.split(['{', '}']).step_by(2).max_by_key(|part| part.len()))?
}

fn is_message(value: &str, lower: &str) -> bool {
    let words = || lower.split_whitespace().map(|w| w.trim_matches(|c: char| !c.is_alphanumeric()));
    let is_sentence =
        value.starts_with(char::is_uppercase) && words().any(|word| has(SMALL_WORDS, word));
    is_sentence
        || words().any(|word| word.is_empty() || has(MESSAGE_WORDS, word))
        || words().count() > 24
        || value.ends_with(['.', ':', '?'])
        || value.contains(['(', '<', '=', '/', '|', '"', '`', '[', '{', ':'])
        || value.contains(" -")
        || value.contains(" $")
}

/// A URL, a path, a file's name or a mail address.
fn is_address(value: &str, lower: &str) -> bool {
    let is_rooted = ["/", "./", "../", "~/", "\\\\"].iter().any(|root| value.starts_with(root));
    let has_ending = lower.rsplit_once('.').is_some_and(|(_, ending)| has(FILE_ENDINGS, ending));
    let has_scheme = lower.split_once(':').is_some_and(|(scheme, rest)| {
        rest.starts_with("//") || has("arn urn classpath file env data vault c", scheme)
    });
    let is_folder = |part: &&str| part.len() > 2 && part.bytes().all(|b| b.is_ascii_lowercase());
    let is_path =
        is_rooted || lower.starts_with("%2f") || value.split('/').filter(is_folder).count() > 1;
    has_ending || has_scheme || is_path && !is_noise(value)
}

/// A pattern, a selector, a list of validation rules, a date or an algorithm.
fn is_notation(value: &str, lower: &str) -> bool {
    let is_pattern = ["[a-z", "[0-9", "\\d{", "\\d+", "\\w+", "\\s*", "(?", ".*", "[^"];
    let is_rule = |rule| has(KEYWORDS, rule) || rule.starts_with("min:");
    is_pattern.iter().any(|mark| lower.contains(mark)) && !is_noise(&value.replace('\\', " "))
        || value.starts_with("0x") && value.len() <= 11
        || value.contains(":\"")
        || is_qualified_name(value)
        || is_regex(value)
        || is_alphabet(value)
        || has_version(value)
        || is_numbered_name(value)
        || value.starts_with("s/") && !is_noise(value)
        || value
            .strip_prefix('#')
            .is_some_and(|colour| colour.len() == 6 && u32::from_str_radix(colour, 16).is_ok())
        || value
            .strip_prefix('v')
            .is_some_and(|version| version.split('.').all(|n| n.parse::<u8>().is_ok()))
        || value.matches('|').count() > 1 && !is_noise(value)
        || is_setting(value) && !has_noise(value)
        || PUBLIC_STARTS.split(' ').any(|start| lower.starts_with(start))
        || value.contains("\\u0")
        || value.starts_with("\\u")
        || value.contains("a-z0-9")
        || value.contains("[\\x")
        || value.parse::<std::net::Ipv6Addr>().is_ok()
        || is_constant(value) && value.contains(['*', '=']) && !is_noise(value)
        || value.split_once(':').is_some_and(|(_, number)| number.parse::<u16>().is_ok())
        || value.starts_with('^') && value.ends_with('$')
        || value.contains('|') && lower.split('|').any(is_rule)
        || value.contains('[') && value.contains('=') && value.ends_with(']')
        || value.contains(':') && value.chars().all(|c| c.is_ascii_digit() || "-:.+TZ".contains(c))
        || value.len() < 32 && ALGORITHMS.split(' ').any(|name| lower.contains(name))
}

/// Whether it has more of a regular expression than a generated password has by chance.
fn is_regex(value: &str) -> bool {
    let has_range = ["0-9", "0-7", "a-f", "A-F", "a-z", "A-Z"].iter().any(|r| value.contains(r));
    let marks = ["\\d", "\\s", "\\b", "\\w", "\\.", "(?:", "]+", "]*", "]?", ")?", ")+", ")*"];
    has_range && value.contains('[') && value.contains(']')
        || marks.iter().map(|mark| value.matches(mark).count()).sum::<usize>() > 2
}

/// As in `offset=10` and `stream?id=`.
fn is_setting(value: &str) -> bool {
    let name = value.split_once('=').and_then(|(name, _)| name.rsplit(['?', '&']).next());
    name.is_some_and(|name| name.len() > 1 && name.bytes().all(|b| b.is_ascii_alphabetic()))
}

/// As in `0011_add_users`.
fn is_numbered_name(value: &str) -> bool {
    let name = value.trim_start_matches(char::is_numeric);
    value.starts_with('0') && name.starts_with('_') && !has_noise(name)
}

/// As in `token-1` and `secret_key_2`.
fn is_counted(value: &str) -> bool {
    let name = value.trim_end_matches(char::is_numeric).strip_suffix(['-', '_', '/']);
    name.is_some_and(|name| name.starts_with(char::is_alphabetic) && !is_uncommon(name))
}

fn is_constant(value: &str) -> bool {
    value.contains('_') && !value.contains(char::is_lowercase)
}

/// Whether most of its characters come after their neighbours in the alphabet.
fn is_sequence(value: &str) -> bool {
    let steps = value.as_bytes().windows(2).filter(|p| (1..=3).contains(&p[1].wrapping_sub(p[0])));
    value.len() >= 16 && steps.count() * 4 >= value.len() * 3
}

/// As in `jjwt-impl:0.12.6` and `crypto@1.2`.
fn has_version(value: &str) -> bool {
    let version = value.rsplit_once([':', '@']).map_or("", |(_, version)| version);
    version.contains('.') && version.split('.').all(|number| number.parse::<u16>().is_ok())
}

fn is_alphabet(value: &str) -> bool {
    value.contains("abcdefgh") && value.contains("ABCDEFGH")
}

/// As in `django.contrib.PBKDF2Hasher`.
fn is_qualified_name(value: &str) -> bool {
    let is_package = |part: &&str| part.len() > 2 && part.bytes().all(|b| b.is_ascii_lowercase());
    let is_name = |part: &str| {
        part.starts_with(char::is_lowercase)
            && !is_noise(part)
            && part.chars().all(char::is_alphanumeric)
    };
    let is_dotted =
        value.split('.').take_while(is_package).count() >= 2 || value.split('.').all(is_name);
    is_dotted && value.matches('.').count() >= 2
}

/// Whether it has digits other than those of `sha256`, `v2` or `2fa`.
fn has_own_digits(value: &str) -> bool {
    let is_technical = |word: &str| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        has(TECHNICAL_STEMS, stem) && word.len() - stem.len() <= if stem == "rfc" { 4 } else { 3 }
            || has("2fa i18n l10n a11y p256dh k8s u2f e2e argon2id argon2i md5sum sha256sum", word)
    };
    let value = value.replace("2FA", "_").replace("2fa", "_").replace("2Fa", "_");
    lower_words(&value).iter().any(|w| w.contains(|c: char| c.is_ascii_digit()) && !is_technical(w))
}
