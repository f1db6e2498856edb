//! Finds names in an answer that look like the project's, and that the project does not have.

use std::sync::LazyLock;

use dowse_index::{File, FileId, Snapshot, terms::Terms};
use dowse_search::{Result, text::fixed_regex};
use dowse_types::{ChunkKind, words};
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::citation::{files_ending, is_path_char, known_path};
use super::{Finding, Piece, PieceKind, Subject, Verdict};

/// `send`, `outbox.send` or `Outbox::send`, and the bracket of a call.
static CHAIN: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"[A-Za-z_\u{c0}-\u{24f}][A-Za-z0-9_\u{c0}-\u{24f}]*";
    fixed_regex(&format!(r"({name}(?:(?:\.|::|->){name})*)(\()?"))
});
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let keywords = "def|defp|fn|fun|func|function|class|struct|enum|trait|interface|type";
    fixed_regex(&format!(r"(?m)^[ \ta-z()]*?(?:^|[ \t])(?:{keywords}) +([A-Za-z_][A-Za-z0-9_]*)"))
});
/// A name that a block gives a value, or a body in the manner of C.
static BINDING: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"([A-Za-z_][A-Za-z0-9_]*)(?: *:?= |\([^()]*\)[ \n]*\{)"));

const NOT_CODE: &[&str] =
    &["bash", "console", "diff", "mermaid", "powershell", "sh", "shell", "text", "txt", "zsh"];
/// A name whose terms are in more files than this is taken to exist.
const MOST_FILES_READ: usize = 100;

pub(super) fn is_code(block: &Piece) -> bool {
    !NOT_CODE.contains(&block.language.as_str())
}

/// The names of the functions and types that `code` declares with a keyword.
pub(super) fn defined_in(code: &str) -> impl Iterator<Item = &str> {
    DEFINITION.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str()))
}

pub(super) struct Checker<'a> {
    index: &'a Snapshot,
    /// The problem with each name that was looked up, if it has one.
    problems: FxHashMap<String, Option<String>>,
}

/// A name, and the one before its dot.
#[derive(Clone, Copy)]
struct Mention<'a> {
    whole: &'a str,
    owner: Option<&'a str>,
    name: &'a str,
}

impl<'a> Checker<'a> {
    pub fn new(index: &'a Snapshot) -> Self {
        Self { index, problems: FxHashMap::default() }
    }

    /// `text` is that of the piece, without its citations.
    pub fn check(&mut self, piece: &Piece, text: &str) -> Result<Vec<Finding>> {
        let flag = |text, message| Finding::new(Subject::Name, text, Verdict::Flagged, message);
        if piece.kind == PieceKind::Code && self.is_path(text) {
            let message = format!("{text} is not a file of the project.");
            return Ok(Vec::from_iter((!self.has_path(text)?).then(|| flag(text, message))));
        }
        if piece.kind == PieceKind::Block && !is_code(piece) {
            return Ok(Vec::new());
        }
        let bindings = BINDING.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()));
        let own: FxHashSet<&str> = match piece.kind {
            PieceKind::Block => defined_in(text).chain(bindings).collect(),
            PieceKind::Prose | PieceKind::Code => FxHashSet::default(),
        };

        let mut findings = Vec::new();
        for found in CHAIN.captures_iter(text) {
            let Some(chain) = found.get(1) else { continue };
            let (before, after) = (&text[..chain.start()], &text[chain.end()..]);
            let mention = Mention::of(chain.as_str());
            let is_called = found.get(2).is_some();
            let is_in_path = before.ends_with(['/', '\\']) || after.starts_with('/');
            let looks_ours = match piece.kind {
                PieceKind::Prose => is_surely_code(mention.name) || after.starts_with("()"),
                PieceKind::Code => {
                    let is_all = before.is_empty() && (after.is_empty() || is_called);
                    is_compound(mention.name)
                        || self.is_owner(mention.owner)
                        || (is_all && mention.is_lone_type_or_call(is_called))
                }
                PieceKind::Block => {
                    is_called && (is_compound(mention.name) || self.is_owner(mention.owner))
                }
            };
            if !looks_ours || is_in_path || own.contains(mention.name) {
                continue;
            }
            if !self.problems.contains_key(mention.whole) {
                self.problems.insert(mention.whole.to_owned(), self.problem_with(mention)?);
            }
            let problem = self.problems[mention.whole].clone();
            findings.extend(problem.map(|message| flag(mention.whole, message)));
        }
        Ok(findings)
    }

    fn problem_with(&self, Mention { whole, owner, name }: Mention) -> Result<Option<String>> {
        let is_tool = crate::tool_definitions().iter().any(|tool| tool.name == name);
        if is_tool || known_path(self.index, whole).is_some() {
            return Ok(None);
        }
        if !self.occurs(name, |_, _| true)? {
            return Ok(Some(format!("{whole} appears nowhere in the project.")));
        }
        let Some(owner) = owner.filter(|_| self.is_owner(owner)) else { return Ok(None) };
        // A member may be inherited, so it need only be near its owner. Gleam has no inheritance.
        let belongs = |file: &File, text: &str| match file.language() {
            _ if stem_of(file) == owner => true,
            "gleam" => text.contains(&format!("{owner}.{name}")),
            _ => words::identifiers(text).any(|word| word.eq_ignore_ascii_case(owner)),
        };
        let problem =
            || format!("{whole} is not in the project: {name} belongs to something else.");
        Ok((!self.occurs(name, belongs)?).then(problem))
    }

    /// Whether a file that `accept` takes has exactly this identifier, in its path or its text.
    fn occurs(&self, name: &str, accept: impl Fn(&File, &str) -> bool) -> Result<bool> {
        let Terms { parts, whole } = Terms::of(name);
        let Some(term) = whole.or(parts.into_iter().next()) else { return Ok(true) };
        let mut files: Vec<FileId> =
            self.index.postings(&term).map(|(chunk, _)| self.index.file_of(chunk)).collect();
        files.dedup();
        if files.len() > MOST_FILES_READ {
            return Ok(true);
        }
        for id in files {
            let (file, source) = (self.index.file(id), self.index.source(id)?);
            let has_it = |text| words::identifiers(text).any(|word| word == name);
            if (has_it(file.path()) || has_it(source.text())) && accept(file, source.text()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether it names a type or a module of the project, or a value called after one.
    fn is_owner(&self, owner: Option<&str>) -> bool {
        let Some(owner) = owner else { return false };
        let mut kinds = self.index.named(owner).into_iter().map(|id| self.index.chunk(id).kind);
        kinds.any(|kind| matches!(kind, ChunkKind::Type | ChunkKind::Module))
            || self.index.files().iter().any(|file| stem_of(file) == owner && has_code(file))
    }

    fn is_path(&self, text: &str) -> bool {
        let Some((_, ending)) = text.rsplit_once('.') else { return false };
        let mut files = files_ending(self.index, ending);
        text.chars().all(is_path_char)
            && !text.starts_with('.')
            && files.any(|file| text.contains('/') || has_code(file))
    }

    /// A path that the code itself spells out counts, such as that of a file it writes.
    fn has_path(&self, path: &str) -> Result<bool> {
        let is_skipped = self.index.skipped().iter().any(|skipped| {
            skipped.path.ends_with(path) || (skipped.folder && path.starts_with(&skipped.path))
        });
        if is_skipped || known_path(self.index, path).is_some() {
            return Ok(true);
        }
        let longest = words::identifiers(path).max_by_key(|word| word.len()).unwrap_or(path);
        self.occurs(longest, |_, text| text.contains(path))
    }
}

impl<'a> Mention<'a> {
    fn of(whole: &'a str) -> Self {
        let mut names = whole.rsplit(['.', ':', '-', '>']).filter(|name| !name.is_empty());
        Self { whole, name: names.next().unwrap_or(whole), owner: names.next() }
    }

    /// `Scheduler` and `flush()` are claims about the code. `pip` and `GET` need not be.
    fn is_lone_type_or_call(self, is_called: bool) -> bool {
        let is_type =
            self.name.starts_with(char::is_uppercase) && self.name.ends_with(char::is_lowercase);
        self.owner.is_none() && (is_called || is_type)
    }
}

fn is_compound(name: &str) -> bool {
    words::words(name).nth(1).is_some()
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

fn stem_of(file: &File) -> &str {
    let name = file.path().rsplit('/').next().unwrap_or_default();
    name.split('.').next().unwrap_or(name)
}

fn has_code(file: &File) -> bool {
    file.outline().chunks.iter().any(|chunk| chunk.kind.is_definition())
}
