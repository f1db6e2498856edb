//! The second names that frameworks make of a method's own, such as `full_name` of
//! `getFullNameAttribute`.

use dowse_types::{Definition, DefinitionKind, Flags, Term};

use super::{
    extraction::{Context, Deferred, Extraction, Unfinished},
    form::{Application, Key},
};

impl<'a> Extraction<'a> {
    /// Adds a member that stands for the function which the node has just declared.
    pub fn nickname(&mut self, rule: &'a Application, Context { node, .. }: Context) {
        let Some(&function) = self.definition_of.get(&node) else { return };
        let Some((own, _)) = self.name(rule.arguments.first(), node) else { return };
        let affix = |key| self.name(rule.option(key), node).map_or("", |(text, _)| text);
        let stem = own.strip_prefix(affix(Key::Prefix));
        let Some(stem) = stem.and_then(|rest| rest.strip_suffix(affix(Key::Suffix))) else {
            return;
        };
        let name = respelled(stem, rule.option(Key::Snake).is_some());
        if name.is_empty() || name == own {
            return;
        }
        let Definition { line, parent, .. } = *self.definition(function);
        let (kind, flags, name) =
            (DefinitionKind::Variable, Flags::EXPORT, self.builder.name(&name));
        let nickname = Definition { kind, flags, name, line, parent, ..Definition::default() };
        self.builder.references.definitions.push(nickname);
        let term = self.builder.term(Term::Definition(function));
        let value = Some(self.deferred(Deferred::Known(term)));
        self.unfinished.push(Unfinished { value, ..Unfinished::default() });
    }
}

/// `FullName` as `full_name`, or else as `fullName`.
fn respelled(stem: &str, is_snake: bool) -> String {
    let mut name = String::new();
    for (at, letter) in stem.char_indices() {
        if is_snake && at > 0 && letter.is_ascii_uppercase() {
            name.push('_');
        }
        name.push(if is_snake || at == 0 { letter.to_ascii_lowercase() } else { letter });
    }
    name
}
