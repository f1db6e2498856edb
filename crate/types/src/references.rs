//! The names that a file defines and uses, before any of them is resolved.
//!
//! A file is reduced to its definitions, its sites, and the terms that say what each site names:
//! `self.mailer.send` is a member of a member of `self`. Local variables do not appear, because a
//! use of one is replaced by its value, and equal terms are stored once.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{DataFacts, LinkKind, Routing};

/// A place in [`References::names`]. The first name is empty.
pub type NameIndex = u32;
/// A place in [`References::terms`]. The first term is [`Term::Unknown`].
pub type TermIndex = u32;
/// A place in [`References::definitions`]. The first definition is the file.
pub type DefinitionIndex = u32;

/// The name of a [`DefinitionKind::Mapping`] to a folder whose exports need no import.
pub const AUTO_IMPORTS: &str = "#auto-imports";

/// Entirely empty for a file that holds no code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct References {
    /// Each name, followed by `\n`.
    pub names: String,
    /// A parent comes before its members.
    pub definitions: Vec<Definition>,
    /// A term refers only to terms before it.
    pub terms: Vec<Term>,
    /// The contents of every [`TermList`].
    pub lists: Vec<TermIndex>,
    /// By line and column.
    pub sites: Vec<Site>,
    pub routing: Routing,
    pub data: DataFacts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Definition {
    pub kind: DefinitionKind,
    pub flags: Flags,
    pub name: NameIndex,
    /// The line of the name.
    pub line: u32,
    pub parent: DefinitionIndex,
    /// What this means depends on the kind.
    pub value: TermIndex,
    /// A function's parameter types, a type's supertypes, or a type parameter's bounds.
    pub terms: TermList,
    /// How many of a function's parameters may be left out.
    pub optional: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DefinitionKind {
    /// A file, namespace or package. Its name may be a path, joined by `.`.
    #[default]
    Module,
    /// A class or the like. Object literals and structural types are types without a name.
    Type,
    /// Adds members and supertypes to its value, a type declared elsewhere.
    Extension,
    /// Its value is what it returns. Closures and function types have no name.
    Function,
    /// A global or a field.
    Variable,
    /// Another name for its value, a type.
    Alias,
    /// Its value is what the name was imported as.
    Import,
    /// Brings in every member of its value.
    Wildcard,
    TypeParameter,
    /// A line of a build file: imports of its name lead to its value, a [`Term::Module`].
    Mapping,
    /// A name for templates. Its value is a [`Mention`](crate::Mention) of what it stands for.
    Registration,
    /// A table of a schema or a migration. It and its columns are local: no name in code means them.
    Table,
    Column,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    /// Not to be seen from other files.
    pub const PRIVATE: Self = Self(1);
    /// A function without a body, or a type that is only a contract.
    pub const ABSTRACT: Self = Self(1 << 1);
    pub const VARIADIC: Self = Self(1 << 2);
    /// A function that is read like a field.
    pub const GETTER: Self = Self(1 << 3);
    pub const CONSTRUCTOR: Self = Self(1 << 4);
    pub const TEST: Self = Self(1 << 5);
    /// A variable that is only given a value here, and may be declared elsewhere.
    pub const ASSIGNED: Self = Self(1 << 6);
    /// Declared in a function or a block, so no member of its parent.
    pub const LOCAL: Self = Self(1 << 7);
    pub const MACRO: Self = Self(1 << 8);
    /// One of several declarations that make up a type.
    pub const PARTIAL: Self = Self(1 << 9);
    /// A name for other files, which its own file cannot use.
    pub const EXPORT: Self = Self(1 << 10);
    /// An import that holds in every file of its namespace.
    pub const GLOBAL: Self = Self(1 << 11);
    /// A function that may be called as a method of its first parameter.
    pub const EXTENDS: Self = Self(1 << 12);
    /// A function that is written like a field.
    pub const SETTER: Self = Self(1 << 13);

    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    pub fn with(self, flag: Self) -> Self {
        Self(self.0 | flag.0)
    }
}

/// An expression or a type, cut down to what says where a call goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    #[default]
    Unknown,
    /// A value of one of the language's own types.
    Builtin(NameIndex),
    /// A name to look up, from `scope` outwards.
    Name {
        scope: DefinitionIndex,
        name: NameIndex,
    },
    Definition(DefinitionIndex),
    /// The name of a macro, where macros have names of their own.
    Macro(NameIndex),
    /// What an import names, as it is written.
    Module(NameIndex),
    /// `value.name`
    Member {
        of: TermIndex,
        name: NameIndex,
    },
    /// `module::name`
    Path {
        of: TermIndex,
        name: NameIndex,
    },
    Call {
        callee: TermIndex,
        arguments: TermList,
    },
    /// A value of the given type.
    Instance(TermIndex),
    /// The given type itself, as what `new` calls.
    Constructor(TermIndex),
    /// Within a type, a term that is read as a value: `typeof x`, `type[X]`.
    Value(TermIndex),
    /// `Generic<A, B>`; where `of` is a value, indexing.
    Apply {
        of: TermIndex,
        arguments: TermList,
    },
    /// What iterating over a value or unwrapping it gives.
    Element(TermIndex),
    /// `value[key]`
    Index(TermIndex),
    Tuple(TermList),
    Item {
        of: TermIndex,
        index: u32,
    },
    /// The type of one of a function's parameters.
    Parameter {
        of: TermIndex,
        index: u32,
    },
    /// The first of the two that is known.
    Or(TermIndex, TermIndex),
    /// Any one of these.
    Union(TermList),
    /// All of these at once.
    Intersection(TermList),
    /// The receiver within a type or an extension; within a module, that module.
    This(DefinitionIndex),
    /// The receiver seen as its supertypes, or the module around a module.
    Super(DefinitionIndex),
    /// A whole path that a string spells, joined by `.`. It may be one of another language.
    Spelled(NameIndex),
}

/// A stretch of [`References::lists`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TermList {
    pub start: u32,
    pub count: u32,
}

/// A file's terms, with the lists that they refer to.
#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub all: &'a [Term],
    pub lists: &'a [TermIndex],
}

impl<'a> Terms<'a> {
    pub fn get(self, term: TermIndex) -> Term {
        self.all[term as usize]
    }

    pub fn list(self, list: TermList) -> &'a [TermIndex] {
        let start = list.start as usize;
        self.lists.get(start..start.saturating_add(list.count as usize)).unwrap_or_default()
    }
}

/// A place where a name is used.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub kind: LinkKind,
    pub line: u32,
    /// Where the name starts, in characters from 1; 0 if the file's reader cannot tell.
    pub column: u32,
    pub name: NameIndex,
    /// The innermost definition around the site.
    pub within: DefinitionIndex,
    /// For a call, a [`Term::Call`]; for the rest, what the name stands for. Around that, a read has
    /// a [`Term::Call`] if it can only name a method, and a [`Term::Value`] if it runs nothing.
    /// A receiver that may be a field or its type has a [`Term::Instance`] of the member after it.
    pub term: TermIndex,
}

/// A function of a disassembly.
#[derive(Clone, Debug, Default)]
pub struct DisassembledFunction {
    pub name: String,
    pub line: u32,
    /// The line and the callee's name of each call and tail jump.
    pub calls: Vec<(u32, String)>,
}

impl References {
    /// The references of a file whose functions call each other by plain name.
    pub fn of_disassembly(functions: &[DisassembledFunction]) -> Self {
        let mut builder = ReferencesBuilder::default();
        for function in functions {
            let within = builder.references.definitions.len() as u32;
            let (kind, name) = (DefinitionKind::Function, builder.name(&function.name));
            let definition = Definition { kind, name, line: function.line, ..Default::default() };
            builder.references.definitions.push(definition);
            for (line, callee) in &function.calls {
                let name = builder.name(callee);
                let callee = builder.term(Term::Name { scope: 0, name });
                let term = builder.term(Term::Call { callee, arguments: TermList::default() });
                let site =
                    Site { kind: LinkKind::Call, line: *line, column: 0, name, within, term };
                builder.references.sites.push(site);
            }
        }
        builder.finish()
    }

    /// Whether every index lies in its table, as it does unless stored data was damaged.
    pub fn is_sound(&self) -> bool {
        let name_count = self.names.matches('\n').count();
        let is_name = |name: NameIndex| (name as usize) < name_count;
        let is_definition = |at: DefinitionIndex| (at as usize) < self.definitions.len();
        let is_term = |term: TermIndex| (term as usize) < self.terms.len();
        let is_list = |list: TermList| self.list(list).len() == list.count as usize;
        let is_sound_term = |term: &Term| match *term {
            Term::Unknown => true,
            Term::Tuple(list) | Term::Union(list) | Term::Intersection(list) => is_list(list),
            Term::Builtin(name) | Term::Macro(name) | Term::Module(name) => is_name(name),
            Term::Spelled(name) => is_name(name),
            Term::Name { scope, name } => is_definition(scope) && is_name(name),
            Term::Definition(at) | Term::This(at) | Term::Super(at) => is_definition(at),
            Term::Member { of, name } | Term::Path { of, name } => is_term(of) && is_name(name),
            Term::Or(first, second) => is_term(first) && is_term(second),
            Term::Instance(of) | Term::Constructor(of) | Term::Value(of) => is_term(of),
            Term::Element(of) | Term::Index(of) => is_term(of),
            Term::Call { callee: of, arguments } | Term::Apply { of, arguments } => {
                is_term(of) && is_list(arguments)
            }
            Term::Item { of, .. } | Term::Parameter { of, .. } => is_term(of),
        };
        let is_sound_definition = |(definition, at): (&Definition, u32)| {
            definition.parent < at.max(1)
                && is_name(definition.name)
                && is_term(definition.value)
                && is_list(definition.terms)
        };
        let is_sound_site =
            |site: &Site| is_name(site.name) && is_definition(site.within) && is_term(site.term);
        self.terms.iter().all(is_sound_term)
            && self.lists.iter().copied().all(is_term)
            && self.definitions.iter().zip(0..).all(is_sound_definition)
            && self.sites.iter().all(is_sound_site)
    }

    pub fn terms(&self) -> Terms<'_> {
        Terms { all: &self.terms, lists: &self.lists }
    }

    pub fn list(&self, list: TermList) -> &[TermIndex] {
        self.terms().list(list)
    }
}

/// Stores each name, term and list once.
pub struct ReferencesBuilder {
    pub references: References,
    names: FxHashMap<Box<str>, NameIndex>,
    terms: FxHashMap<Term, TermIndex>,
    lists: FxHashMap<Box<[TermIndex]>, TermList>,
}

impl Default for ReferencesBuilder {
    fn default() -> Self {
        let file = Definition { line: 1, ..Definition::default() };
        let mut builder = Self {
            references: References { definitions: vec![file], ..References::default() },
            names: FxHashMap::default(),
            terms: FxHashMap::default(),
            lists: FxHashMap::default(),
        };
        builder.name("");
        builder.term(Term::Unknown);
        builder.list(&[]);
        builder
    }
}

/// Goes on from what an earlier builder made.
impl From<References> for ReferencesBuilder {
    fn from(references: References) -> Self {
        if references.definitions.is_empty() {
            return Self::default();
        }
        let names = references.names.split_terminator('\n').map(Box::from).zip(0..).collect();
        let terms = references.terms.iter().copied().zip(0..).collect();
        let lists = FxHashMap::from_iter([(Box::default(), TermList::default())]);
        Self { references, names, terms, lists }
    }
}

impl ReferencesBuilder {
    pub fn known_name(&self, name: &str) -> Option<NameIndex> {
        self.names.get(name).copied()
    }

    /// Only the first line of `name` counts.
    pub fn name(&mut self, name: &str) -> NameIndex {
        let name = name.split_once('\n').map_or(name, |(first, _)| first);
        if let Some(&known) = self.names.get(name) {
            return known;
        }
        let index = self.names.len() as u32;
        self.names.insert(name.into(), index);
        self.references.names.push_str(name);
        self.references.names.push('\n');
        index
    }

    pub fn term(&mut self, term: Term) -> TermIndex {
        *self.terms.entry(term).or_insert_with(|| {
            self.references.terms.push(term);
            self.references.terms.len() as u32 - 1
        })
    }

    pub fn list(&mut self, terms: &[TermIndex]) -> TermList {
        if let Some(&known) = self.lists.get(terms) {
            return known;
        }
        let lists = &mut self.references.lists;
        let list = TermList { start: lists.len() as u32, count: terms.len() as u32 };
        lists.extend_from_slice(terms);
        self.lists.insert(terms.into(), list);
        list
    }

    pub fn finish(mut self) -> References {
        self.references.sites.sort_by_key(|site| (site.line, site.column));
        self.references
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_that_leaves_its_table_is_unsound() {
        let sound = ReferencesBuilder::default().finish();
        assert!(sound.is_sound());
        let arguments = TermList { start: 0, count: u32::MAX };
        let (mut in_definition, mut in_call) = (sound.clone(), sound);
        in_definition.definitions[0].terms = arguments;
        in_call.terms.push(Term::Call { callee: 0, arguments });
        assert!(!in_definition.is_sound() && !in_call.is_sound());
    }
}
