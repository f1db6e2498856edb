//! Finds names in an answer that it gives for the project's, and that the project does not have.

use std::{ops::Range, sync::LazyLock};

use dowse_search::{Result, text::fixed_regex};
use dowse_types::words::{self, identifiers};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::block::Role;
use super::citation::Citation;
use super::passage::Passage;
use super::path::name_of;
use super::project::Project;
use super::wording::{Cue, Stance, Words};
use super::{Finding, Subject, Verdict};

const NAME: &str = r"[A-Za-z_\u{c0}-\u{24f}][A-Za-z0-9_\u{c0}-\u{24f}]*";

/// `send`, `outbox.send`, `Outbox::send` or `Outbox#send`.
static CHAIN: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(&format!(r"{NAME}(?:(?:\??\.|::|->|#){NAME})*")));
/// With a keyword, or with a type and a body in the manner of C.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let keywords = "def|defp|fn|fun|func|function|class|struct|enum|trait|interface|type";
    let keyed = format!(r"^[ \ta-z()+]*?(?:^|[ \t])(?:{keywords}) +(?:\([^()\n]*\) )?({NAME})");
    let typed = format!(
        r"^[ \t+]*(?:[A-Za-z_][A-Za-z0-9_<>\[\],?*]* +)+({NAME})\([^()]*\)[A-Za-z, \n]*\{{"
    );
    fixed_regex(&format!("(?m){keyed}|{typed}"))
});
/// A name that a block gives a value, or a body without a keyword.
static BINDING: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(&format!(r"({NAME})(?: *:?= |\([^()]*\)[ \n]*\{{)")));

/// The names of the functions and types that `code` declares.
pub(super) fn defined_in(code: &str) -> impl Iterator<Item = &str> {
    let found = DEFINITION.captures_iter(code);
    found.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

pub(super) struct Names<'a, 'p> {
    project: &'p Project<'a>,
    /// What the user named, and what an answer proposed or said to be another's.
    excused: FxHashSet<String>,
    /// What an answer advised, which may be new or a library's.
    advised: FxHashSet<String>,
    /// The problem with each chain that was looked up, if it has one.
    problems: FxHashMap<String, Option<String>>,
}

/// Names joined by dots.
struct Chain<'t> {
    at: Range<usize>,
    names: Vec<&'t str>,
    is_called: bool,
}

impl<'a, 'p> Names<'a, 'p> {
    pub fn new(project: &'p Project<'a>, asked: impl Iterator<Item = &'p str>) -> Self {
        let tools = crate::tool_definitions().into_iter().map(|tool| tool.name.clone());
        let asked = asked.flat_map(identifiers).map(str::to_owned);
        let (advised, problems) = Default::default();
        Self { project, excused: asked.chain(tools).collect(), advised, problems }
    }

    /// Notes the names that a passage brings in. The rest of the conversation may then use them.
    pub fn learn(&mut self, passage: &Passage, role: Option<Role>) {
        let text = &passage.text;
        let new: Vec<&str> = match role {
            Some(Role::Proposal) => identifiers(text).collect(),
            Some(Role::Example | Role::Quote) => {
                let bound = BINDING.captures_iter(text).filter_map(|it| Some(it.get(1)?.as_str()));
                let imports = text
                    .lines()
                    .filter(|line| line.contains("import ") || line.contains("require("));
                defined_in(text).chain(bound).chain(imports.flat_map(identifiers)).collect()
            }
            Some(Role::Sketch) => Vec::new(),
            None => {
                let is_code = |chain: &Chain| {
                    passage.part_at(chain.at.start).is_code || chain.is_code_in_prose(passage)
                };
                let mut new = Vec::new();
                for chain in chains(passage).filter(is_code) {
                    match passage.stance(&chain.at) {
                        Stance::Proposed | Stance::Foreign => new.extend(chain.names),
                        Stance::Advised => drop(self.advised.insert(text[chain.at].to_owned())),
                        Stance::Claimed | Stance::Denied => {}
                    }
                }
                new
            }
        };
        // The answer's own words do not make a real name the member of another type.
        let unknown =
            new.into_iter().filter(|name| self.project.definitions(name).next().is_none());
        self.excused.extend(unknown.map(str::to_owned));
    }

    /// `role` is that of a block.
    pub fn check(
        &mut self,
        passage: &Passage,
        citations: &[Citation],
        role: Option<Role>,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for chain in chains(passage) {
            let next = citations.partition_point(|citation| citation.at.end <= chain.at.start);
            let is_cited = citations.get(next).is_some_and(|it| it.at.start < chain.at.end);
            if is_cited || !self.is_claimed(passage, &chain, role) {
                continue;
            }
            let whole = &passage.text[chain.at.clone()];
            if !self.problems.contains_key(whole) {
                self.problems.insert(whole.to_owned(), self.problem_with(whole, &chain.names)?);
            }
            let Some(problem) = self.problems[whole].clone() else { continue };
            let is_asserted = role.is_some()
                || self.is_tied_to_project(&chain)
                || !self.advised.contains(whole) && passage.asserts(&chain.at);
            let (verdict, message) = match is_asserted {
                true => (Verdict::Flagged, problem),
                false => (Verdict::Unsourced, format!("{problem} It may be new, or a library's.")),
            };
            findings.push(Finding::at(passage, chain.at, Subject::Name, verdict, message));
        }
        Ok(findings)
    }

    /// The flag for a file that is named without lines and that the project lacks.
    pub fn check_file(&self, passage: &Passage, at: Range<usize>) -> Result<Option<Finding>> {
        let (path, paths) = (&passage.text[at.clone()], &self.project.paths);
        let stem = identifiers(path).collect::<Vec<_>>().into_iter().nth_back(1).unwrap_or(path);
        let is_product = path.ends_with(".js")
            && !passage.part_at(at.start).is_code
            && !path.contains('/')
            && path.starts_with(char::is_uppercase);
        let is_outside =
            path.starts_with('/') || passage.text[..at.start].ends_with(['~', '*', '>', '}', '$']);
        let looks_ours =
            paths.is_source(path) || path.contains('/') && !paths.ending_like(path).is_empty();
        let is_claimed = looks_ours
            && !(is_product
                || is_outside
                || identifiers(name_of(path)).all(|word| self.excused.contains(word))
                || self.advised.contains(name_of(path))
                || self.project.standard.is_common(stem) && !path.contains('/'))
            && (passage.block.is_some() || passage.stance(&at) == Stance::Claimed);
        if !is_claimed || self.project.has_path(path)? {
            return Ok(None);
        }
        let message = format!("{path} is not a file of the project.");
        Ok(Some(Finding::at(passage, at, Subject::Name, Verdict::Flagged, message)))
    }

    /// Whether the answer may mean it for a name of the project.
    fn is_claimed(&self, passage: &Passage, chain: &Chain, role: Option<Role>) -> bool {
        let (name, part) = (chain.name(), passage.part_at(chain.at.start));
        let before = &passage.text[part.at.start..chain.at.start];
        let after = &passage.text[chain.at.end..part.at.end];
        if before.ends_with(['/', '\\', '<', '{', '%']) || after.starts_with('/') {
            return false;
        }
        let is_member = || chain.owner().is_some_and(|owner| self.project.is_owner(owner));
        let is_of_type = chain.names.len() > 1 && is_type_name(chain.names[0]);
        match role {
            Some(Role::Proposal) => return false,
            Some(Role::Sketch) => return chain.is_called && is_of_type && is_member(),
            Some(Role::Example) => return chain.is_called && self.is_tied_to_project(chain),
            Some(Role::Quote) => {
                return chain.is_called && (is_compound(name) || is_of_type || is_member());
            }
            None => {}
        }
        let looks_ours = if part.is_code {
            let is_all =
                before.trim_start_matches('@').is_empty() && (after.is_empty() || chain.is_called);
            let is_lone = chain.names.len() == 1 && (chain.is_called || is_type_name(name));
            // An argument's name is often the model's own.
            let is_argument = before.contains('(')
                && chain.names.len() == 1
                && !chain.is_called
                && name.starts_with(char::is_lowercase);
            let is_header = before.ends_with('-') || after.starts_with('-');
            (chain.names.iter().any(|name| is_compound(name)) && !is_argument && !is_header)
                || is_of_type
                || (is_all && is_lone)
                || is_member()
        } else {
            chain.is_code_in_prose(passage)
        };
        looks_ours && matches!(passage.stance(&chain.at), Stance::Claimed | Stance::Advised)
    }

    /// Whether the project has its owner or its member, so that it is no library's name.
    fn is_tied_to_project(&self, chain: &Chain) -> bool {
        let is_defined = |name| self.project.definitions(name).any(|it| it.kind.is_callable());
        chain.owner().is_some_and(|owner| {
            self.project.is_owner(owner)
                || is_type_name(owner) && is_compound(chain.name()) && is_defined(chain.name())
        })
    }

    fn problem_with(&self, whole: &str, names: &[&str]) -> Result<Option<String>> {
        let project = self.project;
        let mut owner = None::<&str>;
        for (at, &name) in names.iter().enumerate() {
            let (is_last, is_known) = (at + 1 == names.len(), project.has_word(name)?);
            let ours = owner.filter(|owner| project.is_owner(owner));
            let is_standard = match ours {
                Some(owner) if project.is_closed(owner)? => project.standard.is_universal(name),
                Some(_) => project.standard.is_common(name),
                None => project.standard.has(name),
            };
            if (is_standard || self.excused.contains(name)) && (is_last || !is_known)
                || !is_last && owner.is_none() && project.is_foreign(name)?
            {
                return Ok(None);
            }
            // Any plain word may stand for a value.
            let is_telling =
                is_last && (ours.is_some() || at == 0) || is_compound(name) || is_type_name(name);
            match ours {
                Some(owner) if project.generates(owner, name)? => return Ok(None),
                _ if !is_known && is_telling => {
                    let subject = if is_last { whole } else { name };
                    return Ok(Some(format!("{subject} appears nowhere in the project.")));
                }
                Some(owner) if is_known && is_last && !project.has_member(owner, name)? => {
                    let problem =
                        format!("{whole} is not in the project: {name} belongs to something else.");
                    return Ok(Some(problem));
                }
                _ => owner = Some(name),
            }
        }
        Ok(None)
    }
}

fn chains<'t>(passage: &'t Passage) -> impl Iterator<Item = Chain<'t>> {
    passage.parts.iter().flat_map(|part| {
        let text = &passage.text[part.at.clone()];
        let found = CHAIN.find_iter(text);
        // The letters of `0xFF` and `utf8mb4` after a digit start no name.
        let found = found.filter(|it| !text[..it.start()].ends_with(|c: char| c.is_ascii_digit()));
        found.map(|found| Chain {
            at: part.at.start + found.start()..part.at.start + found.end(),
            names: identifiers(found.as_str()).collect(),
            is_called: text[found.end()..].starts_with('('),
        })
    })
}

impl<'t> Chain<'t> {
    fn name(&self) -> &'t str {
        self.names.last().copied().unwrap_or_default()
    }

    fn owner(&self) -> Option<&'t str> {
        self.names.iter().nth_back(1).copied()
    }

    fn is_code_in_prose(&self, passage: &Passage) -> bool {
        let name = self.name();
        let is_called_a_kind = || {
            let rest = self.at.end..passage.sentence(&self.at).end;
            let last = words::words(name).last().unwrap_or_default();
            passage.words(rest).first(1).has(Cue::KIND) || Words::of(last).has(Cue::SUFFIX)
        };
        is_surely_code(name)
            || passage.text[self.at.end..].starts_with("()")
            || self.names.len() > 1
                && (self.is_called || is_compound(self.names[0]) && name.len() > 3)
            || is_compound(name) && is_type_name(name) && is_called_a_kind()
    }
}

fn is_compound(name: &str) -> bool {
    words::words(name).nth(1).is_some()
}

/// `Scheduler` is a claim about the code. `pip` and `GET` need not be.
fn is_type_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.ends_with(char::is_lowercase)
}

/// `send_all` and `sendAll` are no words of prose. `JavaScript`, `iPhone` and `macOS` are.
fn is_surely_code(name: &str) -> bool {
    let mut parts = words::words(name);
    let (Some(first), Some(second)) = (parts.next(), parts.next()) else { return false };
    let is_camel_case = first.len() > 1
        && first.starts_with(char::is_lowercase)
        && second.ends_with(char::is_lowercase);
    name.contains('_') || is_camel_case
}
