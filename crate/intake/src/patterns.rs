//! A list of patterns in the syntax of `.gitignore`.

use std::{borrow::Cow, path::PathBuf, rc::Rc};

use dowse_types::path::is_within;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{Error, names::SkipReason};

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

#[derive(Clone)]
pub(crate) struct Rule {
    /// As the user wrote it.
    text: String,
    /// Where it stands, such as `src/.gitignore:3`.
    pub place: String,
    /// The text, with those brackets escaped that turned out to be part of a real name.
    pattern: String,
    /// The whole names that it starts with: `a/b` of `/a/b/*.js`.
    spelled_out: String,
    has_wildcard: bool,
}

impl Rule {
    pub fn new(text: String, place: String) -> Self {
        Self::meaning(text.clone(), text, place)
    }

    fn meaning(pattern: String, text: String, place: String) -> Self {
        let names = || pattern.trim_start_matches('!').trim_matches('/').split('/').map(plain_name);
        let spelled_out = names().map_while(|name| name).collect::<Vec<_>>().join("/");
        let has_wildcard = names().any(|name| name.is_none());
        Self { text, place, pattern, spelled_out, has_wildcard }
    }

    /// The rule with `[id]` meaning just that, if one of `names` has it, and not `i` or `d`.
    fn among(&self, names: &[&str]) -> Option<Self> {
        let is_real = |piece: &str| {
            let brackets = piece.find('[').zip(piece.rfind(']'));
            let span = brackets.and_then(|(first, last)| piece.get(first..=last));
            !piece.contains('\\') && span.is_some_and(|span| names.iter().any(|n| n.contains(span)))
        };
        let pieces = self.pattern.split('/');
        pieces.clone().any(is_real).then(|| {
            let read = |piece| if is_real(piece) { escape_brackets(piece) } else { piece.into() };
            let pattern = pieces.map(read).collect::<Vec<_>>().join("/");
            Self::meaning(pattern, self.text.clone(), self.place.clone())
        })
    }

    pub fn skip_reason(&self) -> SkipReason {
        SkipReason::ignored(format!("ignored by `{}` ({})", self.text, self.place))
    }

    pub fn is_negated(&self) -> bool {
        self.text.starts_with('!')
    }

    /// Whether it names something, unlike `!*/`, which only lets a list of exceptions work.
    pub fn is_specific(&self) -> bool {
        self.text.contains(|c| !"!*/".contains(c))
    }

    /// Whether it gives the last name in full, as `**/.env` does and `*.json` does not.
    pub fn gives_whole_name(&self) -> bool {
        self.pattern.rsplit('/').next().and_then(plain_name).is_some()
    }

    /// Whether it spells out `path`, or the way through it.
    pub fn spells_out(&self, path: &str) -> bool {
        is_within(&self.spelled_out, path)
    }

    /// Whether it matches at any depth.
    fn floats(&self) -> bool {
        !self.text.trim_end_matches('/').contains('/')
    }

    pub fn may_match_inside(&self, folder: &str) -> bool {
        self.floats()
            || self.spells_out(folder)
            || (self.has_wildcard && is_within(folder, &self.spelled_out))
    }

    pub fn reaches_into(&self, folder: &str) -> bool {
        self.spells_out(folder) && (self.has_wildcard || self.spelled_out != folder)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Case {
    Counts,
    /// In ASCII only, as with git's `core.ignoreCase`.
    Ignored,
}

impl Case {
    fn fold(self, text: &str) -> Cow<'_, str> {
        if self == Self::Ignored { text.to_ascii_lowercase().into() } else { text.into() }
    }
}

pub(crate) struct Patterns {
    /// The folder that the patterns are relative to.
    base: String,
    source: String,
    rules: Vec<Rule>,
    case: Case,
    matcher: Gitignore,
}

impl Patterns {
    /// Patterns that make no sense match nothing, as in git. `source` says where they stand.
    pub fn new(base: &str, source: &str, rules: Vec<Rule>, case: Case) -> Result<Self, Error> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for (at, rule) in rules.iter().enumerate() {
            // The matcher hands back the "file" of the rule that matched, so its number goes there.
            let number = Some(PathBuf::from(at.to_string()));
            let _ = builder.add_line(number, &case.fold(&to_glob(&rule.pattern)));
        }
        let matcher = builder.build().map_err(|_| Error::UnreadableRules {
            path: source.to_owned(),
            cause: "its patterns are too many or too long".to_owned(),
        })?;
        Ok(Self { base: base.to_owned(), source: source.to_owned(), rules, case, matcher })
    }

    pub fn of_file(base: &str, path: &str, text: &str, case: Case) -> Result<Self, Error> {
        let lines = (1..).zip(text.lines()).filter(|(_, l)| !l.is_empty() && !l.starts_with('#'));
        let rules = lines.map(|(number, line): (usize, _)| {
            let text = if line.contains("\\ ") { line } else { line.trim_end_matches(' ') };
            Rule::new(text.to_owned(), format!("{path}:{number}"))
        });
        Self::new(base, path, rules.collect(), case)
    }

    /// Reads the patterns anew for a folder with these `names` in it, if they spell out any.
    pub fn meet_names(self: &mut Rc<Self>, names: &[&str]) -> Result<(), Error> {
        if self.rules.iter().any(|rule| rule.among(names).is_some()) {
            let rules = self.rules.iter().map(|rule| rule.among(names).unwrap_or(rule.clone()));
            *self = Rc::new(Self::new(&self.base, &self.source, rules.collect(), self.case)?);
        }
        Ok(())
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
        let path = self.case.fold(self.relative(path));
        let glob = *self.matcher.matched(&*path, is_folder).inner()?;
        self.rules.get(glob.from()?.to_str()?.parse::<usize>().ok()?)
    }
}

/// The deciding rule of the last of `files` that has one.
pub(crate) fn innermost<'a>(
    files: &'a [Rc<Patterns>],
    path: &str,
    is_folder: bool,
) -> Option<&'a Rule> {
    files.iter().rev().find_map(|patterns| patterns.deciding(path, is_folder))
}

/// What is wrong with a pattern, if anything.
pub(crate) fn fault_of(pattern: &str) -> Option<String> {
    let mut builder = GitignoreBuilder::new(".");
    let fault = builder.allow_unclosed_class(false).add_line(None, &to_glob(pattern)).err()?;
    // `[user-id]` is no range of characters, but it can be a name.
    let may_be_a_name = pattern.contains('[') && pattern.rfind('[') < pattern.rfind(']');
    (!may_be_a_name).then(|| match fault {
        ignore::Error::Glob { err, .. } => err,
        other => other.to_string(),
    })
}

/// The one name that a piece of a pattern matches, unless it has wildcards.
fn plain_name(piece: &str) -> Option<String> {
    let (mut name, mut chars) = (String::new(), piece.chars());
    while let Some(c) = chars.next() {
        match c {
            '*' | '?' | '[' => return None,
            '\\' => name.extend(chars.next()),
            _ => name.push(c),
        }
    }
    Some(name)
}

fn escape_brackets(piece: &str) -> String {
    piece.replace('[', "\\[").replace(']', "\\]")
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
