//! The texts in rules that are filled in: `$1`, `${stem}` and `${1:slash:pascal}`.

use super::{Page, rules::Reader};

pub(super) enum Part<'a> {
    Text(&'a str),
    /// Its name, and then each filter after a colon.
    Placeholder(&'a str),
}

pub(super) fn parts(mut rest: &str) -> impl Iterator<Item = Part<'_>> {
    std::iter::from_fn(move || {
        let (part, length) = match rest.as_bytes() {
            [] => return None,
            [b'$', b'0'..=b'9', ..] => (Part::Placeholder(&rest[1..2]), 2),
            [b'$', b'{', ..] => {
                rest.find('}').map(|at| (Part::Placeholder(&rest[2..at]), at + 1))?
            }
            [_, others @ ..] => {
                let length = 1 + others.iter().take_while(|&&byte| byte != b'$').count();
                (Part::Text(&rest[..length]), length)
            }
        };
        rest = &rest[length..];
        Some(part)
    })
}

/// What a file's path gives to placeholders.
pub(super) struct PathNames<'a> {
    /// The file's name without its last ending.
    stem: &'a str,
    /// The group of the reader's `path`.
    path: &'a str,
}

impl<'a> PathNames<'a> {
    /// `None` if the file is not for this reader.
    pub fn of(reader: &Reader, page: &Page<'a>) -> Option<Self> {
        let own = page.language.folder.name;
        let takes =
            |name: &String| name == own || name.starts_with('.') && page.path.ends_with(name);
        let is_taken = if reader.files.is_empty() {
            reader.folder == own
        } else {
            reader.files.iter().any(takes)
        };
        if !is_taken {
            return None;
        }
        let mut path = "";
        if let Some(pattern) = &reader.path {
            let found = pattern.regex().captures(page.path.as_bytes())?;
            path = found.get(1).and_then(|group| page.path.get(group.range())).unwrap_or_default();
        }
        let name = page.path.rsplit('/').next()?;
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let text = page.source.text().as_bytes();
        let is_marked = reader.mark.as_ref().is_none_or(|mark| mark.regex().is_match(text));
        is_marked.then_some(Self { stem, path })
    }

    /// `other` gives the value of a placeholder that does not come from the path.
    pub fn fill(&self, text: &str, other: impl Fn(&str) -> &'a str) -> String {
        let fill = |part| match part {
            Part::Text(text) => text.to_owned(),
            Part::Placeholder(placeholder) => {
                let mut words = placeholder.split(':');
                let value = match words.next().unwrap_or_default() {
                    "stem" => self.stem,
                    "path" => self.path,
                    name => other(name),
                };
                words.fold(value.to_owned(), filter)
            }
        };
        parts(text).map(fill).collect()
    }
}

fn filter(value: String, name: &str) -> String {
    match name {
        "slash" => value.replace('.', "/"),
        "flat" => value.replace('/', ""),
        "pascal" => {
            let words = value.split(['-', '_', '.']).flat_map(|word| word.split_inclusive('/'));
            let capitalized = words.flat_map(|word| {
                let mut letters = word.chars();
                letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
            });
            capitalized.collect()
        }
        _ => value,
    }
}
