//! Assembles the text that a model is handed, and keeps it within a budget of tokens.

mod blocks;
pub mod excerpt;

use std::{collections::BTreeMap, rc::Rc};

use dowse_index::{File, FileId};
use dowse_search::{Certainty, Result, Searcher, Span};
use dowse_secrets::{Masked, masked};
use dowse_types::Lines;

use crate::{Block, Context, estimate_tokens, masked_file::MaskedFile};

/// Kept free for the notes, which come last and say what did not fit.
const NOTE_TOKENS: usize = 90;

pub struct ContextBuilder<'a> {
    pub searcher: Searcher<'a>,
    pub budget: usize,
    line_numbers: bool,
    used: usize,
    sections: Vec<Section>,
    /// The lines that blocks are labelled with, by their first.
    taken: BTreeMap<(FileId, u32), u32>,
    notes: Vec<Masked>,
    files: BTreeMap<FileId, Rc<MaskedFile>>,
}

/// How a block relates to what was asked.
#[derive(Clone, Default)]
pub struct Relation {
    pub words: Option<String>,
    pub confidence: Option<Certainty>,
}

/// A block with its text, not yet added.
pub struct Entry {
    file: FileId,
    block: Block,
    text: Masked,
    pub tokens: usize,
    quoted: Lines,
}

struct Section {
    heading: String,
    /// The heading as it is shown.
    title: Masked,
    /// Each text, with its block and the lines that it quotes if it has one.
    entries: Vec<(Masked, Option<(Block, Lines)>)>,
}

impl Relation {
    pub fn new(words: impl Into<String>, confidence: Option<Certainty>) -> Self {
        Self { words: Some(words.into()), confidence }
    }
}

impl<'a> ContextBuilder<'a> {
    pub fn new(searcher: Searcher<'a>, budget: usize, line_numbers: bool) -> Self {
        let (sections, taken, notes, files) = Default::default();
        Self { searcher, budget, line_numbers, used: 0, sections, taken, notes, files }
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

    pub fn masked_file(&mut self, file: &File) -> Result<Rc<MaskedFile>> {
        if let Some(known) = self.files.get(&file.id) {
            return Ok(known.clone());
        }
        let masked = Rc::new(MaskedFile::read(file)?);
        self.files.insert(file.id, masked.clone());
        Ok(masked)
    }

    /// Fixes the order of sections that are filled in another.
    pub fn lay_out(&mut self, headings: &[&str]) {
        for heading in headings {
            self.section(heading);
        }
    }

    /// Returns whether the entry fitted.
    pub fn add(&mut self, heading: &str, entry: Entry) -> bool {
        let Entry { file, block, text, tokens, quoted } = entry;
        let (key, end) = ((file, block.start_line), block.end_line);
        let fits = self.push(heading, text, tokens, Some((block, quoted)));
        if fits {
            self.taken.insert(key, end);
        }
        fits
    }

    /// Adds a line that quotes no code, if it fits.
    pub fn add_line(&mut self, heading: &str, line: &str) -> bool {
        let text = masked![self.label(line), "\n"];
        let tokens = estimate_tokens(&text);
        self.push(heading, text, tokens, None)
    }

    /// Earlier notes go first when room is short.
    pub fn note(&mut self, note: impl AsRef<str>) {
        let note = self.label(note.as_ref());
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// What a section's first entry must leave room for.
    pub fn heading_tokens(&self, heading: &str) -> usize {
        match self.sections.iter().find(|section| section.heading == heading) {
            Some(section) if !section.entries.is_empty() => 0,
            Some(section) => estimate_tokens(&section.title),
            None => estimate_tokens(&self.title(heading)),
        }
    }

    pub fn finish(mut self) -> Context {
        let mut context = Context::default();
        for section in self.sections.into_iter().filter(|section| !section.entries.is_empty()) {
            context.text.push(section.title);
            for (text, block) in section.entries {
                context.text.push(&text);
                match block {
                    Some((block, quoted)) => {
                        context.shown.push(Span::new(&block.path, quoted));
                        context.blocks.push(block);
                    }
                    None => context.notes.push(text.slice(str::trim_end)),
                }
            }
        }
        for note in self.notes {
            let text = note_line(&note);
            let tokens = estimate_tokens(&text);
            if self.used + tokens <= self.budget {
                self.used += tokens;
                context.text.push(text);
                context.notes.push(note);
            }
        }
        context.text = context.text.slice(str::trim_start);
        context.tokens = estimate_tokens(&context.text);
        context
    }

    /// Words that are no file's text, on one line so that nothing in them can pass for more.
    fn label(&self, words: &str) -> Masked {
        let files = self.files.values().filter(|file| file.has_secret_names());
        MaskedFile::mask_label(words, files.map(Rc::as_ref))
    }

    fn title(&self, heading: &str) -> Masked {
        masked!["\n## ", self.label(heading), "\n"]
    }

    fn push(
        &mut self,
        heading: &str,
        text: Masked,
        tokens: usize,
        block: Option<(Block, Lines)>,
    ) -> bool {
        let tokens = tokens + self.heading_tokens(heading);
        let fits = tokens <= self.room();
        if fits {
            self.used += tokens;
            self.section(heading).entries.push((text, block));
        }
        fits
    }

    fn section(&mut self, heading: &str) -> &mut Section {
        let known = self.sections.iter().position(|section| section.heading == heading);
        let at = known.unwrap_or_else(|| {
            let (heading, title) = (heading.to_owned(), self.title(heading));
            self.sections.push(Section { heading, title, entries: Vec::new() });
            self.sections.len() - 1
        });
        &mut self.sections[at]
    }
}

pub fn note_line(note: &Masked) -> Masked {
    masked!["\nNote: ", note, "\n"]
}
