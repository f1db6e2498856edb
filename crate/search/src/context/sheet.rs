//! The text that a model is handed. All of it passes through here, and so is masked and counted.

use std::{collections::BTreeMap, rc::Rc};

use dowse_index::{ChunkView, File, FileId};
use dowse_types::{Lines, Source};
use rustc_hash::FxHashMap;

use crate::{
    Block, BlockForm, Certainty, Context, Result, Searcher, Span, estimate_tokens, mask_file,
    mask_secrets, shortened,
    text::{first_sentence, one_line},
    view::{ChunkExt, FileExt},
};

/// Kept free for the notes, which come last and say what did not fit.
const NOTE_TOKENS: usize = 90;
const SIGNATURE_BYTES: usize = 240;
const SUMMARY_BYTES: usize = 160;
const QUOTE_BYTES: usize = 200;

/// How a block relates to what was asked.
#[derive(Clone, Default)]
pub struct Relation {
    pub words: Option<String>,
    pub confidence: Option<Certainty>,
}

/// A block with its text, not yet on a sheet.
pub struct Entry {
    file: FileId,
    block: Block,
    text: String,
    pub tokens: usize,
    quoted: Lines,
}

struct Section {
    heading: String,
    entries: Vec<(Option<Entry>, String)>,
}

pub struct Sheet<'a> {
    pub searcher: Searcher<'a>,
    pub budget: usize,
    line_numbers: bool,
    used: usize,
    sections: Vec<Section>,
    /// The lines that blocks are labelled with, by their first.
    taken: BTreeMap<(FileId, u32), u32>,
    notes: Vec<String>,
    masked: FxHashMap<FileId, Rc<Source>>,
}

impl Relation {
    pub fn new(words: impl Into<String>, confidence: Option<Certainty>) -> Self {
        Self { words: Some(words.into()), confidence }
    }

    fn suffix(&self) -> String {
        self.words.as_ref().map(|words| format!(" [{}]", one_line(words))).unwrap_or_default()
    }
}

impl<'a> Sheet<'a> {
    pub fn new(searcher: Searcher<'a>, budget: usize, line_numbers: bool) -> Self {
        let (sections, taken, notes, masked) = Default::default();
        Self { searcher, budget, line_numbers, used: 0, sections, taken, notes, masked }
    }

    pub fn used(&self) -> usize {
        self.used
    }

    /// The tokens that blocks may still take.
    pub fn room(&self) -> usize {
        (self.budget - NOTE_TOKENS.min(self.budget / 4)).saturating_sub(self.used)
    }

    /// Whether any of these lines is in a block already.
    pub fn has_any(&self, file: &File, lines: Lines) -> bool {
        let before = self.taken.range((file.id, 0)..=(file.id, lines.end)).next_back();
        before.is_some_and(|(_, &end)| end >= lines.start)
    }

    /// The file's text with its secrets masked. A key may span lines, so the file is masked whole.
    pub fn source(&mut self, file: &File) -> Result<Rc<Source>> {
        if !self.masked.contains_key(&file.id) {
            let masked = mask_file(file.path(), self.searcher.source(file)?.text()).into_string();
            self.masked.insert(file.id, Rc::new(Source::new(masked)));
        }
        Ok(self.masked[&file.id].clone())
    }

    /// Exactly these lines, which lie in `chunk`.
    pub fn code(&mut self, chunk: ChunkView, lines: Lines, relation: &Relation) -> Result<Entry> {
        let source = self.source(chunk.file)?;
        let code = source.lines(lines);
        let block = self.block(chunk, lines, BlockForm::Code, relation, code.to_owned());
        let name = if chunk.at == 0 || block.name.is_empty() {
            String::new()
        } else {
            format!(" {}", one_line(&block.name))
        };
        // No line of the code can close a fence that is longer than any run in it.
        let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        let language = one_line(chunk.file.language());
        let mut text = format!("{}{name}{}\n{fence}{language}\n", label(&block), relation.suffix());
        for (line, number) in code.split('\n').zip(lines.start..) {
            text += &self.numbered(number, line);
        }
        text += &format!("{fence}\n");
        Ok(Entry::new(chunk, block, text, lines))
    }

    /// What one line costs in a block of code.
    pub fn line_tokens(&self, source: &Source, line: u32) -> usize {
        estimate_tokens(&self.numbered(line, source.line(line)))
    }

    fn block(
        &self,
        chunk: ChunkView,
        lines: Lines,
        form: BlockForm,
        relation: &Relation,
        code: String,
    ) -> Block {
        Block {
            path: self.searcher.shown_path(chunk.file),
            start_line: lines.start,
            end_line: lines.end,
            name: mask_secrets(&chunk.qualified_name).into_string(),
            kind: chunk.kind,
            form,
            relation: relation.words.clone(),
            confidence: relation.confidence,
            code,
        }
    }

    fn numbered(&self, number: u32, line: &str) -> String {
        if self.line_numbers { format!("{number}|{line}\n") } else { format!("{line}\n") }
    }

    /// A definition's declaration and the first sentence of its doc, on one line. For anything
    /// else, its first line.
    fn signature(&mut self, chunk: ChunkView, relation: &Relation) -> Result<Entry> {
        let chunk = chunk.first_part();
        let (code, declared) = match chunk.kind.is_definition() {
            true => (self.declaration(chunk), chunk.declaration),
            false => {
                let (source, first) = (self.source(chunk.file)?, chunk.lines.start);
                let line = one_line(source.line(first));
                (shortened(&line, SUMMARY_BYTES).into_owned(), Lines::new(first, first))
            }
        };
        let block = self.block(chunk, label_lines(chunk), BlockForm::Signature, relation, code);
        let owner = chunk.qualified_name.rsplit('.').nth(1).filter(|_| chunk.kind.is_definition());
        let owner =
            owner.filter(|owner| !block.code.contains(owner) && !chunk.file.path().contains(owner));
        let owner = owner.map(|owner| format!(" {}:", one_line(owner))).unwrap_or_default();
        let text = format!("{}{owner} {}{}\n", label(&block), block.code, relation.suffix());
        Ok(Entry::new(chunk, block, text, declared))
    }

    fn declaration(&self, chunk: ChunkView) -> String {
        let masked = |text| mask_file(chunk.file.path(), text);
        let signature = self.searcher.index.signature(chunk.id);
        let signature = one_line(&masked(&signature));
        let signature = signature.replace("( ", "(").replace(", )", ")").replace(" )", ")");
        let signature = shortened(&signature, SIGNATURE_BYTES);
        match first_sentence(&masked(&chunk.doc)).as_str() {
            "" => signature.into_owned(),
            summary => format!("{signature} — {}", shortened(summary, SUMMARY_BYTES)),
        }
    }

    /// Whether a signature of `chunk` would overlap a block.
    pub fn covers(&self, chunk: ChunkView) -> bool {
        self.has_any(chunk.file, label_lines(chunk.first_part()))
    }

    /// Returns whether the signature fitted.
    pub fn add_signature(
        &mut self,
        heading: &str,
        chunk: ChunkView,
        relation: &Relation,
    ) -> Result<bool> {
        let entry = self.signature(chunk, relation)?;
        Ok(self.add(heading, entry))
    }

    /// Adds one line of code, on one line with its label. Returns whether it fitted.
    pub fn add_quote(
        &mut self,
        heading: &str,
        file: &File,
        line: u32,
        relation: &Relation,
    ) -> Result<bool> {
        let (chunk, lines) = (file.innermost(line), Lines::new(line, line));
        let code = shortened(self.source(file)?.line(line).trim(), QUOTE_BYTES).into_owned();
        let block = self.block(chunk, lines, BlockForm::Code, relation, code);
        let within = if chunk.kind.is_definition() {
            format!(" in {}:", one_line(&block.name))
        } else {
            String::new()
        };
        let text = format!(
            "{}:{line}{within} {}{}\n",
            one_line(&block.path),
            block.code,
            relation.suffix()
        );
        Ok(self.add(heading, Entry::new(chunk, block, text, lines)))
    }

    /// Fixes the order of sections that are filled in another.
    pub fn lay_out(&mut self, headings: &[&str]) {
        for heading in headings {
            self.section(heading);
        }
    }

    /// Returns whether the entry fitted.
    pub fn add(&mut self, heading: &str, entry: Entry) -> bool {
        let (key, end) = ((entry.file, entry.block.start_line), entry.block.end_line);
        let (text, tokens) = (entry.text.clone(), entry.tokens);
        let fits = self.push(heading, Some(entry), text, tokens);
        if fits {
            self.taken.insert(key, end);
        }
        fits
    }

    /// Adds a line that quotes no code, if it fits.
    pub fn add_line(&mut self, heading: &str, line: &str) -> bool {
        let text = format!("{}\n", mask_secrets(&one_line(line)));
        let tokens = estimate_tokens(&text);
        self.push(heading, None, text, tokens)
    }

    /// Earlier notes go first when room is short.
    pub fn note(&mut self, note: impl AsRef<str>) {
        let note = mask_secrets(&one_line(note.as_ref())).into_string();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// What a section's first entry must leave room for.
    pub fn heading_tokens(&self, heading: &str) -> usize {
        let is_open = self.sections.iter().any(|s| s.heading == heading && !s.entries.is_empty());
        if is_open { 0 } else { estimate_tokens(&heading_text(heading)) }
    }

    pub fn finish(mut self) -> Context {
        let mut context = Context::default();
        for Section { heading, entries } in
            self.sections.drain(..).filter(|s| !s.entries.is_empty())
        {
            context.text += &heading_text(&heading);
            for (entry, text) in entries {
                context.text += &text;
                match entry {
                    Some(Entry { block, quoted, .. }) => {
                        context.shown.push(Span::new(&block.path, quoted));
                        context.blocks.push(block);
                    }
                    None => context.notes.push(text.trim_end().to_owned()),
                }
            }
        }
        for note in self.notes {
            let text = format!("\nNote: {note}\n");
            let tokens = estimate_tokens(&text);
            if self.used + tokens <= self.budget {
                self.used += tokens;
                context.text += &text;
                context.notes.push(note);
            }
        }
        context.text = context.text.trim_start().to_owned();
        context.tokens = estimate_tokens(&context.text);
        context
    }

    fn push(&mut self, heading: &str, entry: Option<Entry>, text: String, tokens: usize) -> bool {
        let tokens = tokens + self.heading_tokens(heading);
        let fits = tokens <= self.room();
        if fits {
            self.used += tokens;
            self.section(heading).entries.push((entry, text));
        }
        fits
    }

    fn section(&mut self, heading: &str) -> &mut Section {
        let known = self.sections.iter().position(|section| section.heading == heading);
        let at = known.unwrap_or_else(|| {
            self.sections.push(Section { heading: heading.to_owned(), entries: Vec::new() });
            self.sections.len() - 1
        });
        &mut self.sections[at]
    }
}

impl Entry {
    fn new(chunk: ChunkView, block: Block, text: String, quoted: Lines) -> Self {
        Self { file: chunk.file.id, tokens: estimate_tokens(&text), block, text, quoted }
    }
}

/// Members have labels of their own, which that of their owner must not overlap.
fn label_lines(chunk: ChunkView) -> Lines {
    match chunk.inner().next() {
        None => chunk.extent(),
        Some(_) if chunk.kind.is_definition() => chunk.declaration,
        Some(_) => Lines::new(chunk.lines.start, chunk.lines.start),
    }
}

fn label(block: &Block) -> String {
    format!("{}:{}-{}", one_line(&block.path), block.start_line, block.end_line)
}

fn heading_text(heading: &str) -> String {
    format!("\n## {}\n", one_line(heading))
}
