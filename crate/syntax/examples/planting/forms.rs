//! Ways to write a secret, and seeded values to write in them.

use fastrand::Rng;

const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const HEX: &str = "0123456789abcdef";
const WORDS: [&str; 24] = [
    "hunter",
    "dragon",
    "monkey",
    "sunshine",
    "falcon",
    "winter",
    "marble",
    "orchid",
    "pepper",
    "walrus",
    "copper",
    "meadow",
    "battery",
    "staple",
    "tiger",
    "cobalt",
    "lantern",
    "biscuit",
    "quartz",
    "harbor",
    "velvet",
    "mustang",
    "shadow",
    "troubador",
];
/// A sign that ends a value in a shell or a URL would be escaped there, so these are used.
pub const SAFE_SIGNS: &str = "!*^_~+";
const SIGNS: &str = "!@#$%^&*";

/// A piece of a file with a hole for the secret.
pub struct Form {
    pub file: &'static str,
    /// `«p»` is for a password in quotes and `«b»` for one without, `«w»` for a password that is no
    /// plain word, `«t»` for a token, and `«v»` for a service's key. `«1»` and `«2»` are the halves
    /// of a password or token. Any of them but `«v»` may be given a token too.
    pub template: &'static str,
}

pub struct Planted {
    pub text: String,
    pub value: String,
}

/// A line `== FILE` names the file for the forms below it, and a line `--` parts two forms. Without
/// any `--`, each line is a form.
pub fn parse(data: &'static str) -> Vec<Form> {
    let mut forms = Vec::new();
    for section in data.split("\n== ").skip(1) {
        let (file, body) = section.split_once('\n').expect("a file's name");
        let separator =
            if body.contains("\n--\n") || body.ends_with("\n--") { "\n--" } else { "\n" };
        let templates = body.split(separator).map(|form| form.trim_matches('\n'));
        forms.extend(templates.filter(|t| !t.is_empty()).map(|template| Form { file, template }));
    }
    forms
}

impl Form {
    pub fn fill(&self, rng: &mut Rng) -> Planted {
        let hole = self.template.split('«').nth(1).and_then(|rest| rest.chars().next());
        let hole = hole.unwrap_or_else(|| panic!("no hole in {}", self.template));
        let value = match (hole, rng.u8(..4)) {
            ('v', _) | ('t', 0) => service_key(rng),
            ('t', _) | (_, 0) => token(rng),
            ('p', 1) => plain_words(rng, " "),
            ('b', 1) => plain_words(rng, "-"),
            ('p' | '1', _) => password(rng, SIGNS),
            _ => password(rng, SAFE_SIGNS),
        };
        let (first, second) = value.split_at(value.len() / 2);
        let text = self.template.replace("«1»", first).replace("«2»", second);
        Planted { text: text.replace(&format!("«{hole}»"), &value), value }
    }

    /// Whether four characters in a row are left of the value.
    pub fn leaks(&self, value: &str, masked: &str) -> bool {
        let mut parts = (0..=value.len() - 4).map(|at| &value[at..at + 4]);
        parts.any(|part| masked.matches(part).count() > self.template.matches(part).count())
    }
}

fn noise(rng: &mut Rng, alphabet: &str, length: usize) -> String {
    (0..length).map(|_| char::from(alphabet.as_bytes()[rng.usize(..alphabet.len())])).collect()
}

fn word(rng: &mut Rng) -> &'static str {
    WORDS[rng.usize(..WORDS.len())]
}

fn plain_words(rng: &mut Rng, gap: &str) -> String {
    let (count, gap) = [(1, ""), (2, ""), (3, "-"), (4, gap)][rng.usize(..4)];
    Vec::from_iter((0..count).map(|_| word(rng))).join(gap)
}

pub fn password(rng: &mut Rng, signs: &str) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    let (first, second, sign) = (word(rng), word(rng), noise(rng, signs, 1));
    match rng.u8(..6) {
        0 => format!("{first}{}", rng.u32(1..100)),
        1 => format!("{}{}{sign}", capital(first), rng.u32(1990..2030)),
        2 => {
            format!("{}{sign}{}", capital(first).replace('o', "0").replace('a', "4"), rng.u8(..10))
        }
        3 => format!("{}{}{}", capital(first), capital(second), rng.u32(1..1000)),
        4 => format!("{first}-{second}-{}", rng.u32(10..100)),
        _ => noise(rng, BASE62, 5) + &sign + &noise(rng, &format!("{BASE62}{signs}"), 10),
    }
}

fn token(rng: &mut Rng) -> String {
    let length = [16, 20, 24, 32, 40, 64][rng.usize(..6)];
    match rng.u8(..5) {
        0 => noise(rng, HEX, length.max(32)),
        1 => [8, 4, 4, 4, 12].map(|length| noise(rng, HEX, length)).join("-"),
        2 => noise(rng, &BASE62[26..], length),
        3 => noise(rng, &format!("{BASE62}+/"), 43) + "=",
        _ => noise(rng, BASE62, length),
    }
}

/// Put together here, so that no scanner takes this file for a leak.
fn service_key(rng: &mut Rng) -> String {
    let shapes = [
        ("ghp_", BASE62, 36),
        ("sk-proj-", BASE62, 48),
        ("sk_live_", BASE62, 24),
        ("AKIA", "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16),
        ("AIza", BASE62, 35),
        ("glpat-", BASE62, 20),
        ("xoxb-2048-4096-", BASE62, 24),
        ("npm_", BASE62, 36),
        ("shpat_", HEX, 32),
        ("dop_v1_", HEX, 64),
        ("hf_", &BASE62[..52], 34),
    ];
    let (prefix, alphabet, length) = shapes[rng.usize(..shapes.len())];
    prefix.to_owned() + &noise(rng, alphabet, length)
}
