//! One language's `references.toml`, arranged by node kind.

use std::collections::BTreeMap;

use serde::Deserialize;
use tree_sitter::Language;

use super::form::{Form, FormParser, Operation};

/// The operations that make a term of a name.
const NAMING: &[Operation] = &[
    Operation::Name,
    Operation::Symbol,
    Operation::Local,
    Operation::Dotted,
    Operation::Quoted,
    Operation::Module,
    Operation::Member,
    Operation::Path,
    Operation::Under,
];

/// Each key of the tables after `shorthands` names one or more node kinds.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RulesFile {
    settings: Option<Settings>,
    /// Texts for which `{name}` stands in a form.
    shorthands: BTreeMap<String, String>,
    terms: BTreeMap<String, String>,
    declarations: BTreeMap<String, String>,
    patterns: BTreeMap<String, String>,
    expectations: BTreeMap<String, String>,
    /// Here a key may also name fields, as `%type`.
    uses: BTreeMap<String, String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Settings {
    /// A method may use its type's members by their bare names.
    pub implicit_this: bool,
    /// Every function that is not a closure has a `this` of its own.
    pub dynamic_this: bool,
    /// A closure sees variables that are declared after it.
    pub late_binding: bool,
    /// Assigning to a name that the function lacks declares it.
    pub assignment_declares: bool,
    /// A local variable may hold a type or a module.
    pub types_are_values: bool,
    /// Functions with these names are constructors.
    pub constructors: Vec<String>,
    /// The kinds of block that may be skipped at run time.
    branches: Vec<String>,
}

#[derive(Default)]
pub(super) struct Rule {
    /// What a node of this kind stands for.
    pub term: Option<Form>,
    /// What it declares.
    pub declaration: Option<Form>,
    /// What it declares where a value is bound to it.
    pub pattern: Option<Form>,
    /// What type it asks of the value within it.
    pub expectation: Option<Form>,
    /// How it uses the names within it.
    pub usage: Option<Form>,
    pub may_call: bool,
    pub may_name: bool,
    pub is_branch: bool,
}

type Slot = fn(&mut Rule) -> &mut Option<Form>;

pub(super) struct Rules {
    pub settings: Settings,
    /// By kind. The last one is empty, and serves kinds beyond the grammar's own.
    by_kind: Vec<Rule>,
    /// By field: how the node in it is used.
    by_field: Vec<Option<Form>>,
}

impl Rules {
    /// `json` lists the files along the chain of inheritance, the language's own last. Inherited
    /// rules may name kinds and fields that the grammar lacks; its own may not.
    pub fn new(grammar: &Language, json: &str) -> Result<Self, String> {
        let files: Vec<RulesFile> =
            serde_json::from_str(json).map_err(|error| error.to_string())?;
        let settings =
            files.iter().rev().find_map(|file| file.settings.clone()).unwrap_or_default();
        let kind_count = grammar.node_kind_count();
        let mut by_kind: Vec<Rule> = (0..=kind_count).map(|_| Rule::default()).collect();
        let mut by_field: Vec<_> = (0..=grammar.field_count()).map(|_| None).collect();
        let (mut shorthands, mut absent) = (Vec::new(), Vec::new());
        for file in &files {
            absent.clear();
            shorthands.extend(&file.shorthands);
            let tables: [(_, Slot); 5] = [
                (&file.terms, |rule| &mut rule.term),
                (&file.declarations, |rule| &mut rule.declaration),
                (&file.patterns, |rule| &mut rule.pattern),
                (&file.expectations, |rule| &mut rule.expectation),
                (&file.uses, |rule| &mut rule.usage),
            ];
            for (table, slot) in tables {
                for (kinds, text) in table {
                    let text = expand(text, &shorthands);
                    let mut parser = FormParser::new(grammar, &mut absent);
                    for kind in kinds.split_whitespace() {
                        let place = match kind.strip_prefix('%') {
                            Some(field) => by_field.get_mut(usize::from(parser.field(field))),
                            None => {
                                let is_named = !kind.starts_with('\'');
                                let kind = parser.kind(kind.trim_matches('\''), is_named);
                                by_kind.get_mut(usize::from(kind)).map(slot)
                            }
                        };
                        if let Some(place) = place {
                            *place = Some(parser.parse(&text)?);
                        }
                    }
                }
            }
        }
        for kind in &settings.branches {
            let kind = FormParser::new(grammar, &mut absent).kind(kind, true);
            if let Some(rule) = by_kind.get_mut(usize::from(kind)) {
                rule.is_branch = true;
            }
        }
        if !absent.is_empty() {
            return Err(format!("the grammar has no {}", absent.join(", ")));
        }
        for rule in &mut by_kind {
            let calls = [Operation::Call, Operation::New, Operation::Scan];
            rule.may_call = rule.term.as_ref().is_some_and(|form| form.uses(&calls));
            rule.may_name = rule.term.as_ref().is_some_and(|form| form.uses(NAMING));
        }
        Ok(Self { settings, by_kind, by_field })
    }

    pub fn use_in_field(&self, field: u16) -> Option<&Form> {
        self.by_field.get(usize::from(field))?.as_ref()
    }

    pub fn of(&self, kind: u16) -> &Rule {
        &self.by_kind[usize::from(kind).min(self.by_kind.len() - 1)]
    }
}

/// A shorthand may use others, but those may not in turn.
fn expand(text: &str, shorthands: &[(&String, &String)]) -> String {
    let all = shorthands.iter().chain(shorthands);
    all.fold(text.to_owned(), |text, (name, long)| text.replace(&format!("{{{name}}}"), long))
}
