//! From a file's text to its facts and cards. A language is a folder in `languages/`.

mod language;
mod references;

use dowse_types::{Chunk, ChunkKind, CommentSyntax, FileFacts, Lines, Outline, Source, words};
use rustc_hash::FxHashMap;
use tree_sitter_language::LanguageFn;

use crate::{language::Language, references::Extractor};

/// The grammar pack that parsing this file needs; with `None`, any parser will do.
///
/// `head` is the start of the file's text. It matters only where [`needs_head`] says so.
pub fn pack_of(path: &str, head: Option<&str>) -> Option<&'static str> {
    Language::of(path, head.unwrap_or_default()).pack.as_deref()
}

/// Whether a shebang line could change this file's pack.
pub fn needs_head(path: &str) -> bool {
    Language::of(path, "#!/bin/sh").name != Language::of(path, "").name
}

/// Keep one for many files: it compiles each language's queries on first use.
pub struct Parser {
    find_grammar: fn(&str) -> Option<LanguageFn>,
    extractors: FxHashMap<&'static str, Result<Extractor, String>>,
}

impl Parser {
    pub fn new(find_grammar: fn(&str) -> Option<LanguageFn>) -> Self {
        Self { find_grammar, extractors: FxHashMap::default() }
    }

    /// Never fails: a file that cannot be parsed is cut as plain text.
    pub fn parse(&mut self, path: &str, text: &str) -> FileFacts {
        let language = Language::of(path, text);
        let source = Source::new(text.to_owned());
        let chunk = |kind, lines: Lines, parent, card: &str| {
            let card = words::phrase(card);
            Chunk { kind, lines, name_line: lines.start, parent, card, ..Chunk::default() }
        };
        let all = Lines::new(1, source.line_count().max(1));
        let mut chunks = vec![chunk(ChunkKind::File, all, None, path)];
        let numbers: Vec<u32> = (1..=source.line_count()).collect();
        for run in numbers.split(|&line| source.line(line).trim().is_empty()) {
            if let (Some(&start), Some(&end)) = (run.first(), run.last()) {
                let lines = Lines::new(start, end);
                chunks.push(chunk(ChunkKind::Section, lines, Some(0), source.line(start)));
            }
        }
        let (open, close) = (language.comment.open.clone(), language.comment.close.clone());
        let comment = CommentSyntax { open, close };
        let outline = Outline { language: language.name.clone(), comment, chunks, fallback: None };
        FileFacts { outline, references: self.references(language, text).unwrap_or_default() }
    }

    fn references(&mut self, language: &Language, text: &str) -> Option<dowse_types::References> {
        let folder = &language.folder;
        let grammar = (self.find_grammar)(folder.name)?.into();
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&grammar).ok()?;
        let new = || Extractor::new(&grammar, folder.references, folder.reference_rules);
        match self.extractors.entry(folder.name).or_insert_with(new) {
            Ok(extractor) => Some(extractor.extract(&parser.parse(text, None)?, text)),
            Err(error) => panic!("{}/references: {error}", folder.name),
        }
    }
}
