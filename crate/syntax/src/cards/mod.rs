//! The English sentence that stands for a chunk when it is embedded.
//!
//! Every word costs indexing time, so a card says each thing once and leaves out syntax.

mod disassembly;
mod prose;
mod salient;
mod signature;

use dowse_types::{Chunk, ChunkKind, Outline, Source, Visibility, words};

pub(crate) use self::disassembly::{routine_card, shortlist};
use self::{salient::Vocabulary, signature::Described};
use crate::language::{Format, Language};

/// How many words of a doc, or of a body, a card takes.
const DOC_WORDS: usize = 30;
const BODY_WORDS: usize = 12;
/// A doc of fewer words is filled up from the code.
const SHORT_DOC_WORDS: usize = 8;
const LISTED_NAMES: usize = 6;

/// Folders and file names that say nothing about the code in them.
const PLAIN_PATH_NAMES: &[&str] =
    &["src", "source", "lib", "main", "index", "mod", "__init__", "include", "pkg", "java"];
const CONSTRUCTORS: &[&str] = &["__init__", "__construct", "constructor", "initialize"];

/// Gives a card to each chunk that its reader left without one.
pub(crate) fn write(
    outline: &mut Outline,
    path: &str,
    source: &Source,
    language: &Language,
    is_parsed: bool,
) {
    let vocabulary = Vocabulary::new(outline, source);
    let writer = Writer { outline, source, language, is_parsed, vocabulary, place: place(path) };
    let missing = (0..outline.chunks.len()).filter(|&at| outline.chunks[at].card.is_empty());
    let cards: Vec<_> = missing.map(|at| (at, writer.card(at))).collect();
    for (at, card) in cards {
        outline.chunks[at].card = card;
    }
}

/// The words of the last two names in `path` that say something.
fn place(path: &str) -> String {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let stem = file.rsplit_once('.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty());
    let stem = stem.unwrap_or(file);
    let names = folders.split('/').chain([stem]);
    let salient: Vec<_> = names.filter(|name| !PLAIN_PATH_NAMES.contains(name)).collect();
    let mut place: Vec<String> = Vec::new();
    for word in
        salient[salient.len().saturating_sub(2)..].iter().flat_map(|name| words::words(name))
    {
        let word = word.to_lowercase();
        if !place.contains(&word) {
            place.push(word);
        }
    }
    if place.is_empty() { words::phrase(stem) } else { place.join(" ") }
}

struct Writer<'a> {
    outline: &'a Outline,
    source: &'a Source,
    language: &'a Language,
    /// Whether the file was read in its own format, and not as plain text.
    is_parsed: bool,
    vocabulary: Vocabulary,
    place: String,
}

impl Writer<'_> {
    fn card(&self, at: usize) -> String {
        let chunk = &self.outline.chunks[at];
        let doc = prose::summary(&chunk.doc, DOC_WORDS);
        let sentence = match chunk.kind {
            ChunkKind::File => self.file(doc),
            ChunkKind::Import => {
                Some(format!("Imports {}", self.vocabulary.salient(at, "", LISTED_NAMES)))
            }
            ChunkKind::Statements | ChunkKind::Section => self.passage(at, doc),
            _ => Some(self.definition(at, doc)),
        };
        // Without its place, this card is the same in every file: embedded once, and found by
        // no question about the file.
        let Some(sentence) = sentence else { return "Boilerplate.".to_owned() };
        let sentence = sentence.trim_end_matches([' ', ':', ',']);
        let stop = if sentence.ends_with(['.', '?', '!']) { "" } else { "." };
        format!("{}. {sentence}{stop}", self.place)
    }

    fn file(&self, doc: String) -> Option<String> {
        let main = self.main_definitions();
        // A file named after its one class is described by that class's doc.
        let is_namesake = |chunk: &&&Chunk| {
            chunk.kind == ChunkKind::Type && self.place.ends_with(&words::phrase(&chunk.name))
        };
        let doc = match main.iter().find(is_namesake) {
            Some(chunk) if doc.is_empty() => prose::summary(&chunk.doc, DOC_WORDS / 2 - 1),
            _ => doc,
        };
        if main.is_empty() && doc.is_empty() {
            let about = match self.language.format {
                Format::Markdown => prose::summary(self.source.text(), DOC_WORDS),
                _ => self.vocabulary.salient(0, &self.place, BODY_WORDS),
            };
            return Some(format!("File: {about}"));
        }
        if main.is_empty() || doc.split(' ').count() >= DOC_WORDS / 2 {
            return Some(format!("File: {doc}"));
        }
        Some(format!("File with {}: {doc}", list(main.into_iter())))
    }

    /// The largest public definitions, from inside namespaces too, in the file's order.
    fn main_definitions(&self) -> Vec<&Chunk> {
        let chunks = &self.outline.chunks;
        let is_main = |chunk: &&Chunk| {
            let parent = chunk.parent.map(|parent| chunks[parent as usize].kind);
            (chunk.kind.is_definition() && chunk.kind != ChunkKind::Module)
                && matches!(parent, Some(ChunkKind::File | ChunkKind::Module))
                && chunk.part.is_none_or(|part| part.number == 1)
        };
        let mut main: Vec<_> = chunks.iter().filter(is_main).collect();
        main.sort_by_key(|chunk| {
            let lines = chunk.part.map_or(chunk.lines, |part| part.whole);
            (chunk.visibility == Visibility::Private, std::cmp::Reverse(lines.count()))
        });
        main.truncate(LISTED_NAMES);
        main.sort_by_key(|chunk| chunk.lines);
        main
    }

    fn passage(&self, at: usize, doc: String) -> Option<String> {
        let chunk = &self.outline.chunks[at];
        let is_code = matches!(self.language.format, Format::Code | Format::Notebook);
        let title = prose::summary(&chunk.qualified_name.replace(" > ", ", "), DOC_WORDS / 2);
        let about = match chunk.kind {
            ChunkKind::Section if is_code && self.is_parsed => doc,
            ChunkKind::Section if self.language.is_prose => {
                let skipped = u32::from(!title.is_empty() && chunk.name_line == chunk.lines.start);
                let lines = dowse_types::Lines::new(chunk.lines.start + skipped, chunk.lines.end);
                let summary = prose::opening(self.source.lines(lines), DOC_WORDS);
                self.filled_up(at, &title, summary)
            }
            _ => self.filled_up(at, &title, doc),
        };
        match (chunk.kind, title.is_empty()) {
            (_, true) if about.split(' ').count() < 2 => None,
            (ChunkKind::Statements, true) => Some(format!("Code: {about}")),
            (ChunkKind::Statements, false) => Some(format!("Test {title}: {about}")),
            (_, true) => Some(about),
            (_, false) => Some(format!("{title}: {about}")),
        }
    }

    fn definition(&self, at: usize, doc: String) -> String {
        let chunk = &self.outline.chunks[at];
        let owners = chunk.qualified_name.strip_suffix(&chunk.name).unwrap_or_default();
        let parent = chunk.parent.map(|parent| self.outline.chunks[parent as usize].kind);
        // A namespace repeats the path.
        let is_namespace = parent == Some(ChunkKind::Module) && chunk.kind != ChunkKind::Method;
        let owner = owners.rsplit('.').nth(1).filter(|_| !is_namespace).unwrap_or_default();
        let described = Described::new(chunk, &self.language.names);

        let (name, owner_words) = (words::phrase(&chunk.name), words::phrase(owner));
        let name = if name.is_empty() { &chunk.name } else { &name };
        // A Go doc starts with the name.
        let doc = doc.strip_prefix(&format!("{name} ")).map_or(doc.as_str(), str::trim).to_owned();
        let constructs = chunk.name == owner || CONSTRUCTORS.contains(&chunk.name.as_str());
        let mut head = match owner {
            "" => format!("{} {name}", described.noun),
            _ if constructs && chunk.kind.is_callable() => format!("Constructor of {owner_words}"),
            _ => format!("{} {name} of {owner_words}", described.noun),
        };
        if doc.split(' ').count() < SHORT_DOC_WORDS
            && chunk.part.is_none_or(|part| part.number == 1)
        {
            head += &described.clauses(&head);
        }
        let members = self.outline.chunks[at + 1..]
            .iter()
            .take_while(|inner| inner.parent.is_some_and(|parent| parent as usize >= at))
            .filter(|inner| inner.parent == Some(at as u32) && inner.kind.is_definition())
            .filter(|inner| inner.name != chunk.name && !inner.name.starts_with('_'));
        let members = list(members);
        if doc.is_empty() && !members.is_empty() && !chunk.kind.is_callable() {
            return format!("{head}, with {members}");
        }
        format!("{head}: {}", self.filled_up(at, &head, doc))
    }

    /// `doc`, and if it is short, the chunk's most salient words that the card lacks.
    fn filled_up(&self, at: usize, head: &str, doc: String) -> String {
        let length = doc.split_whitespace().count();
        if length >= SHORT_DOC_WORDS {
            return doc;
        }
        let name = words::phrase(&self.outline.chunks[at].name);
        let said = format!("{} {name} {head} {doc}", self.place);
        let salient = self.vocabulary.salient(at, &said, BODY_WORDS - length);
        format!("{doc} {salient}").trim().to_owned()
    }
}

/// The first few distinct names, as words.
fn list<'a>(chunks: impl Iterator<Item = &'a Chunk>) -> String {
    let mut names: Vec<String> = Vec::new();
    for name in chunks.map(|chunk| words::phrase(&chunk.name)) {
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
        if names.len() == LISTED_NAMES {
            break;
        }
    }
    names.join(", ")
}
