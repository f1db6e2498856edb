//! Every folder's `templates.toml`. `docs/templates.md` describes each key.

use std::{
    collections::BTreeMap,
    sync::{LazyLock, OnceLock},
};

use dowse_types::Sought;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::language::Pattern;

/// Each folder's name, with its file as JSON.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RulesFile {
    readers: Vec<Reader>,
    /// Texts for which `{name}` stands in a pattern, in any folder.
    shorthands: BTreeMap<String, String>,
    /// States whose text is not part of the program.
    states: BTreeMap<String, Vec<Rule>>,
    /// States whose text is copied into it.
    code: BTreeMap<String, Vec<Rule>>,
}

/// One pass over some files.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Reader {
    #[serde(skip)]
    pub folder: &'static str,
    /// Languages' folders, and endings with their dot. By default, the reader's own folder.
    pub files: Vec<String>,
    pub path: Option<Pattern>,
    /// What a file must hold.
    pub mark: Option<Pattern>,
    /// Of the readers that say so, only the first that takes a file reads it.
    pub is_dialect: bool,
    pub start: String,
    pub languages: Vec<String>,
    /// The names by which the file is a component that needs no import.
    pub component: Vec<String>,
    pub grammar: Option<String>,
    /// What stands before and after the program.
    pub around: [String; 2],
    pub scope: Scope,
    /// The keys of a component's options whose members a template uses by their bare names.
    pub options: Vec<String>,
    /// The function that declares a component's properties, by a type or by an object.
    pub properties: Option<String>,
}

/// Where the names are that a program does not declare.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Scope {
    #[default]
    File,
    /// In the page's own class, or in its namespace if it has none.
    Class,
    /// In the class that is named after the page, in the module of the page's name.
    Companion,
    /// Among the helpers, and the values that the page is given.
    Helpers,
    /// The same, or among the methods of whichever object renders the page.
    Renderer,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    #[serde(skip)]
    pub folder: &'static str,
    /// Stands for all the rules of this state.
    #[serde(rename = "use")]
    included: Option<String>,
    #[serde(rename = "match")]
    pattern: String,
    /// The match ends where this group starts. The rest is only looked at.
    pub stop: Option<usize>,
    pub code: Option<String>,
    /// Whether the code goes before all that its state has given.
    pub first: bool,
    /// What is added when the state ends: the one that is pushed, or else the current one.
    pub after: String,
    pub pop: bool,
    pub push: Option<String>,
    /// Changes the state, and keeps what is due at its end.
    pub goto: Option<String>,
    pub link: Option<Sought>,
    pub register: Option<Sought>,
    /// Whether the name that is registered is that of a new function, such as a macro.
    pub declares: bool,
    /// The group that names what is registered, if that is not the last of several.
    pub value: Option<usize>,
    pub to: Vec<String>,
    /// In place of the reader's.
    pub languages: Vec<String>,
}

pub(super) struct State {
    pub is_code: bool,
    rules: Vec<Rule>,
    compiled: OnceLock<Compiled>,
}

/// All of a state's patterns as one, so that the text is searched once.
pub(super) struct Compiled {
    pub regex: Regex,
    /// Each rule, with the group that holds its whole match. Its own groups follow that one.
    pub rules: Vec<(usize, &'static Rule)>,
}

#[derive(Default)]
pub(super) struct Rules {
    pub readers: Vec<Reader>,
    shorthands: BTreeMap<String, String>,
    /// By folder, then by name.
    states: BTreeMap<&'static str, BTreeMap<String, State>>,
}

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let mut all = Rules::default();
    for &(folder, json) in FILES {
        let RulesFile { readers, shorthands, states, code } =
            serde_json::from_str(json).expect(folder);
        all.readers.extend(readers.into_iter().map(|reader| Reader { folder, ..reader }));
        all.shorthands.extend(shorthands);
        for (is_code, states) in [(false, states), (true, code)] {
            for (name, mut rules) in states {
                rules.iter_mut().for_each(|rule| rule.folder = folder);
                let state = State { is_code, rules, compiled: OnceLock::new() };
                all.states.entry(folder).or_default().insert(name, state);
            }
        }
    }
    // An ending says more about a file than its language does.
    all.readers.sort_by_key(|reader| !reader.files.iter().any(|name| name.starts_with('.')));
    all
});

pub(super) fn readers() -> &'static [Reader] {
    &RULES.readers
}

impl State {
    /// One of the folder's own, or `FOLDER.NAME`.
    pub fn named(folder: &str, name: &str) -> &'static Self {
        let (folder, name) = name.split_once('.').unwrap_or((folder, name));
        RULES.states.get(folder).and_then(|states| states.get(name)).expect(name)
    }

    pub fn compiled(&'static self) -> &'static Compiled {
        self.compiled.get_or_init(|| {
            let rules = self.all_rules();
            let branch = |(at, rule): (usize, &&Rule)| format!("(?<r{at}>{})", rule.pattern);
            let mut pattern = Vec::from_iter(rules.iter().enumerate().map(branch)).join("|");
            for (name, long) in &RULES.shorthands {
                pattern = pattern.replace(&format!("{{{name}}}"), long);
            }
            let regex = RegexBuilder::new(&pattern).unicode(false).multi_line(true).build();
            let regex = regex.expect("a test compiles every state");
            let groups =
                regex.capture_names().enumerate().filter_map(|(at, name)| name.map(|_| at));
            Compiled { rules: groups.zip(rules).collect(), regex }
        })
    }

    fn all_rules(&'static self) -> Vec<&'static Rule> {
        let expand = |rule: &'static Rule| match &rule.included {
            Some(name) => Self::named(rule.folder, name).all_rules(),
            None => vec![rule],
        };
        self.rules.iter().flat_map(expand).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;

    #[test]
    fn every_pattern_compiles_and_all_that_is_named_exists() {
        for state in RULES.states.values().flat_map(BTreeMap::values) {
            for (_, rule) in &state.compiled().rules {
                for name in rule.push.iter().chain(&rule.goto) {
                    State::named(rule.folder, name);
                }
            }
        }
        for reader in readers() {
            State::named(reader.folder, &reader.start);
            for pattern in reader.path.iter().chain(&reader.mark) {
                assert!(!pattern.regex().is_match(b"plain words"), "{}", reader.folder);
            }
            let folders = reader.files.iter().filter(|name| !name.starts_with('.'));
            for folder in folders.chain(&reader.grammar) {
                assert!(Language::named(folder).is_some(), "{folder}");
            }
        }
    }
}
