//! Names that no scope binds: those that a template looks up as it runs, and templates' own.

use serde::Deserialize;

use crate::{NameIndex, ReferencesBuilder, Term, TermIndex, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sought {
    /// A template, by its registered name or by the end of its path.
    Template,
    /// The same, by a string of which nothing shows that it names one.
    Path,
    /// A template that is used as a function is.
    Component,
    /// A function that was registered for templates, such as a filter or a tag.
    Filter,
    /// The same, or else any function of the name.
    Function,
    /// The same, or any method too, for a template that some object runs in its own scope.
    Method,
    /// A function of a script that is no module.
    Global,
    /// A method or a field of any type.
    Member,
    /// The same, of an object in a script that is no module.
    GlobalMember,
}

impl Sought {
    const ALL: [Self; 9] = [
        Self::Template,
        Self::Path,
        Self::Component,
        Self::Filter,
        Self::Function,
        Self::Method,
        Self::Global,
        Self::Member,
        Self::GlobalMember,
    ];
}

/// The term of a site of the kind `Template`, and the value of a registration.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub sought: Sought,
    /// What the name stands for in its own file, if anything.
    pub binding: TermIndex,
    /// The families of languages in which functions and members are sought.
    pub languages: Vec<NameIndex>,
    /// The names to try, the best first.
    pub names: Vec<NameIndex>,
}

impl Mention {
    pub fn store(&self, builder: &mut ReferencesBuilder) -> TermIndex {
        let [languages, names] = [&self.languages, &self.names].map(|names| {
            let terms = Vec::from_iter(names.iter().map(|&name| builder.term(Term::Builtin(name))));
            let list = builder.list(&terms);
            builder.term(Term::Tuple(list))
        });
        let parts = builder.list(&[self.binding, languages, names]);
        let of = builder.term(Term::Tuple(parts));
        builder.term(Term::Item { of, index: self.sought as u32 })
    }

    pub fn load(terms: Terms<'_>, term: TermIndex) -> Option<Self> {
        let items = |term: TermIndex| match *terms.all.get(term as usize)? {
            Term::Tuple(list) => Some(terms.list(list)),
            _ => None,
        };
        let name = |&term: &TermIndex| match *terms.all.get(term as usize)? {
            Term::Builtin(name) => Some(name),
            _ => None,
        };
        let Term::Item { of, index } = *terms.all.get(term as usize)? else { return None };
        let &[binding, languages, names] = items(of)? else { return None };
        Some(Self {
            sought: *Sought::ALL.get(index as usize)?,
            binding,
            languages: items(languages)?.iter().filter_map(name).collect(),
            names: items(names)?.iter().filter_map(name).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_comes_back_as_it_was_stored() {
        let mut builder = ReferencesBuilder::default();
        let (ruby, name) = (builder.name("ruby"), builder.name("age"));
        for sought in Sought::ALL {
            let binding = builder.term(Term::Name { scope: 0, name });
            let mention = Mention { sought, binding, languages: vec![ruby], names: vec![name] };
            let term = mention.store(&mut builder);
            assert_eq!(Mention::load(builder.references.terms(), term), Some(mention));
            assert_eq!(Mention::load(builder.references.terms(), binding), None);
        }
    }
}
