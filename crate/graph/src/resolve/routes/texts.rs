//! Puts the values of constants into paths.

use dowse_types::{PathPart, PathText, Variable};
use rustc_hash::FxHashMap;

use super::{
    super::project::{DefId, FileId},
    Joiner,
};

/// How many constants one path may be made of.
const MOST_CONSTANTS: u32 = 16;

/// Each file's constants by line and name, for the files that were asked.
pub(super) type Constants<'a> = FxHashMap<FileId, FxHashMap<(u32, &'a str), &'a PathText>>;

/// A path in which each unknown part stands as `{name}`.
#[derive(Default)]
pub(super) struct Text {
    pub text: String,
    /// It started with something unknown, which was left out as a deployment's base.
    pub has_base: bool,
}

impl Text {
    /// `None` if nothing at all is known of it.
    pub fn known(self) -> Option<String> {
        (!self.has_base || !self.text.is_empty()).then_some(self.text)
    }
}

impl<'a> Joiner<'_, 'a> {
    pub(super) fn text(&mut self, file: FileId, parts: &PathText) -> Text {
        self.text_around(file, parts, &Text::default())
    }

    /// `given` is the path that a wrapper forwards.
    pub(super) fn text_around(&mut self, file: FileId, parts: &[PathPart], given: &Text) -> Text {
        let mut text = Text::default();
        for (piece, at) in parts.split(|part| *part == PathPart::Forwarded).zip(0..) {
            if at > 0 {
                text.has_base |= given.has_base && text.text.is_empty();
                let needs_slash = !text.text.is_empty() && !given.text.starts_with('/');
                text.text.extend(needs_slash.then_some('/').into_iter().chain(given.text.chars()));
            }
            self.write(file, piece, &mut text, &mut { MOST_CONSTANTS });
        }
        text
    }

    fn write(&mut self, file: FileId, parts: &[PathPart], text: &mut Text, fuel: &mut u32) {
        for part in parts {
            match part {
                PathPart::Literal(literal) => text.text.push_str(literal),
                PathPart::Forwarded => {}
                PathPart::Value(term, name) => {
                    let variable = self.symbol(file, *term).filter(|_| *fuel > 0);
                    *fuel = fuel.saturating_sub(1);
                    match variable.and_then(|id| self.constant(id)) {
                        Some((file, parts)) => self.write(file, parts, text, fuel),
                        None if text.text.is_empty() => text.has_base = true,
                        None => text.text += &format!("{{{name}}}"),
                    }
                }
            }
        }
    }

    fn constant(&mut self, id: DefId) -> Option<(FileId, &'a PathText)> {
        let def = self.resolver.project.def(id);
        if !self.constants.contains_key(&def.file) {
            let all = self.routings[def.file as usize].constants.iter();
            let all = all.filter_map(|(variable, text)| match *variable {
                Variable::Declared { name, line } => {
                    Some(((line, self.name(def.file, name)), text))
                }
                Variable::Member(_) => None,
            });
            let all = all.collect();
            self.constants.insert(def.file, all);
        }
        let key = (def.line, self.resolver.project.text(def.name));
        Some((def.file, self.constants[&def.file].get(&key)?))
    }
}
