//! A list of patterns in the syntax of `.gitignore`.

use std::path::PathBuf;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::Error;

const WILDCARDS: [char; 4] = ['*', '?', '[', '\\'];
const NAMED_CLASSES: &[(&str, &str)] = &[
    ("[:alnum:]", "a-zA-Z0-9"),
    ("[:alpha:]", "a-zA-Z"),
    ("[:blank:]", " \t"),
    ("[:digit:]", "0-9"),
    ("[:lower:]", "a-z"),
    ("[:space:]", " \t-\r"),
    ("[:upper:]", "A-Z"),
    ("[:xdigit:]", "a-fA-F0-9"),
];

pub(crate) struct Rule {
    /// As the user wrote it.
    pub text: String,
    /// Where it stands, such as `src/.gitignore:3`.
    pub place: String,
}

impl Rule {
    pub fn is_negated(&self) -> bool {
        self.text.starts_with('!')
    }

    /// Whether it names something, unlike `!*/`, which only lets a list of exceptions work.
    pub fn is_specific(&self) -> bool {
        self.text.contains(|c| !"!*/".contains(c))
    }

    /// Whether it gives the last name in full, as `**/.env` does and `*.json` does not.
    pub fn gives_whole_name(&self) -> bool {
        !self.text.rsplit('/').next().is_some_and(|name| name.contains(WILDCARDS))
    }

    /// The whole names that it starts with: `a/b` of `/a/b/*.js`.
    fn spelled_out(&self) -> &str {
        let path = self.text.trim_start_matches('!').trim_matches('/');
        match path.find(WILDCARDS) {
            Some(wildcard) => path[..wildcard].rsplit_once('/').map_or("", |(names, _)| names),
            None => path,
        }
    }

    /// Whether it spells out `path`, or the way through it.
    pub fn spells_out(&self, path: &str) -> bool {
        is_within(self.spelled_out(), path)
    }

    /// Whether it matches at any depth.
    fn floats(&self) -> bool {
        !self.text.trim_end_matches('/').contains('/')
    }

    pub fn may_match_inside(&self, folder: &str) -> bool {
        let has_wildcard = self.text.contains(WILDCARDS);
        self.floats()
            || self.spells_out(folder)
            || (has_wildcard && is_within(folder, self.spelled_out()))
    }

    pub fn reaches_into(&self, folder: &str) -> bool {
        self.spells_out(folder) && self.text.trim_start_matches('!').trim_matches('/') != folder
    }
}

pub(crate) struct Patterns {
    /// The folder that the patterns are relative to.
    base: String,
    rules: Vec<Rule>,
    matcher: Gitignore,
}

impl Patterns {
    /// Patterns that make no sense match nothing, as in git. `source` says where they stand.
    pub fn new(base: &str, source: &str, rules: Vec<Rule>) -> Result<Self, Error> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for (at, rule) in rules.iter().enumerate() {
            // The matcher hands back the "file" of the rule that matched, so its number goes there.
            let _ = builder.add_line(Some(PathBuf::from(at.to_string())), &to_glob(&rule.text));
        }
        let matcher = builder.build().map_err(|_| Error::UnreadableRules {
            path: source.to_owned(),
            cause: "its patterns are too many or too long".to_owned(),
        })?;
        Ok(Self { base: base.to_owned(), rules, matcher })
    }

    pub fn of_file(base: &str, path: &str, text: &str) -> Result<Self, Error> {
        let lines = (1..).zip(text.lines()).filter(|(_, l)| !l.is_empty() && !l.starts_with('#'));
        let rules = lines.map(|(number, line): (usize, _)| Rule {
            text: if line.contains("\\ ") { line } else { line.trim_end_matches(' ') }.to_owned(),
            place: format!("{path}:{number}"),
        });
        Self::new(base, path, rules.collect())
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// `path`, which must be under the base, as the patterns see it.
    pub fn relative<'a>(&self, path: &'a str) -> &'a str {
        path[self.base.len()..].trim_start_matches('/')
    }

    /// The last rule that matches, which is the one that counts.
    pub fn deciding(&self, path: &str, is_folder: bool) -> Option<&Rule> {
        let glob = *self.matcher.matched(self.relative(path), is_folder).inner()?;
        self.rules.get(glob.from()?.to_str()?.parse::<usize>().ok()?)
    }
}

/// What is wrong with a pattern, if anything.
pub(crate) fn fault_of(pattern: &str) -> Option<String> {
    let mut builder = GitignoreBuilder::new(".");
    let fault = builder.allow_unclosed_class(false).add_line(None, &to_glob(pattern)).err()?;
    Some(match fault {
        ignore::Error::Glob { err, .. } => err,
        other => other.to_string(),
    })
}

/// Bridges where the matcher's syntax is not git's: it expands braces, knows no named classes,
/// and lets a negated class match `/`.
fn to_glob(pattern: &str) -> String {
    let named = |text: String, (name, members): &(&str, &str)| text.replace(name, members);
    let pattern = NAMED_CLASSES.iter().fold(pattern.to_owned(), named);
    let mut glob = String::new();
    let mut class_start = None;
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match (c, class_start) {
            ('\\', None) => {
                glob.push(c);
                glob.extend(chars.next());
                continue;
            }
            ('{' | '}', None) => glob.push('\\'),
            ('[', None) => class_start = Some(glob.len()),
            (']', Some(start)) if !matches!(&glob[start..], "[" | "[!" | "[^") => {
                class_start = None;
                if glob[start + 1..].starts_with(['!', '^']) && !glob.ends_with('-') {
                    glob.push_str(SLASH_MARK);
                }
            }
            _ => {}
        }
        glob.push(c);
    }
    if !glob.contains(SLASH_MARK) {
        return glob;
    }
    let (negation, body) = glob.split_at(usize::from(glob.starts_with('!')));
    let any_depth = if body.trim_end_matches('/').contains('/') { "" } else { "**/" };
    format!("{negation}{any_depth}{}", body.replace(SLASH_MARK, "/"))
}

/// Stands for a `/` that must not count when deciding whether a pattern is anchored.
const SLASH_MARK: &str = "\0";

/// Whether `path` is `folder` or lies in it.
fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|r| r.is_empty() || r.starts_with('/'))
}
