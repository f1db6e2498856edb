//! Joins an answer's pieces into paragraphs again, since a claim may span several.

use std::ops::Range;

use super::wording::{CODE, Cue, Setting, Stance, Words};
use super::{Opening, Piece, PieceKind};

/// A sentence is read no further than this many bytes to either side, which keeps the cost linear.
const REACH: usize = 400;
/// Stands between the cells of a table's row.
pub(super) const CELL_BORDER: &str = " | ";

/// A paragraph, a heading, an item of a list, a row of a table or a block of code.
#[derive(Default)]
pub(super) struct Passage<'a> {
    pub text: String,
    pub parts: Vec<Part>,
    pub block: Option<&'a Piece>,
    /// Whether its heading, or what introduces its list, proposes a change.
    pub in_proposal: bool,
    /// Whether the user asked what to do.
    pub is_requested: bool,
    /// Whether an earlier item of its list proposes a change.
    pub follows_proposal: bool,
    /// Where each citation of lines starts.
    pub cited: Vec<usize>,
    /// Where its first sentence that proposes a change starts.
    proposal: Option<usize>,
    opening: Option<Opening>,
    /// Where each sentence but the first starts.
    breaks: Vec<usize>,
}

/// Where a piece stands in its passage.
pub(super) struct Part {
    pub at: Range<usize>,
    pub piece: usize,
    pub is_code: bool,
}

pub(super) fn passages<'a>(question: &str, pieces: &'a [Piece]) -> Vec<Passage<'a>> {
    let mut passages = Vec::<Passage>::new();
    for (piece, number) in pieces.iter().zip(0..) {
        let block = (piece.kind == PieceKind::Block).then_some(piece);
        let goes_on = block.is_none() && matches!(piece.opens, None | Some(Opening::Cell));
        if !(goes_on && passages.last().is_some_and(|last| last.block.is_none())) {
            let opening = piece.opens;
            passages.push(Passage { block, opening, ..Passage::default() });
        }
        if let Some(passage) = passages.last_mut() {
            passage.push(piece, number);
        }
    }

    let asked = Words::of(&format!("^ {} $", question.replace(['.', '?', '\n'], " ^ ")));
    let is_request = asked.has(Cue::REQUEST);
    let (mut by_heading, mut by_lead, mut by_item) = (false, false, false);
    for passage in &mut passages {
        passage.breaks = passage.sentence_breaks();
        let proposal = passage.sentences().find(|it| passage.sentence_words(it.clone()).proposes());
        passage.proposal = proposal.map(|sentence| sentence.start);
        let is_item = passage.opening == Some(Opening::Item);
        if passage.opening == Some(Opening::Heading) {
            by_heading = passage.last_words().proposes();
        }
        if !is_item && passage.block.is_none() {
            by_lead = !passage.text.ends_with('.') && passage.last_words().proposes();
            by_item = false;
        }
        passage.in_proposal = by_heading || (by_lead && is_item);
        (passage.is_requested, passage.follows_proposal) = (is_request, by_item);
        by_item |= is_item && passage.proposal.is_some();
    }
    passages
}

impl Passage<'_> {
    fn push(&mut self, piece: &Piece, number: usize) {
        if piece.opens == Some(Opening::Cell) && !self.parts.is_empty() {
            self.text.push_str(CELL_BORDER);
        }
        let at = self.text.len()..self.text.len() + piece.text.len();
        self.parts.push(Part { at, piece: number, is_code: piece.kind != PieceKind::Prose });
        self.text.push_str(&piece.text);
    }

    fn sentence_breaks(&self) -> Vec<usize> {
        let ends = self.text.match_indices(['.', '!', '?', '。']).filter_map(|(at, mark)| {
            let (before, after) = (&self.text[..at], &self.text[at + mark.len()..]);
            let is_short_form =
                ["e.g", "i.e", "vs", "..", " cf"].iter().any(|it| before.ends_with(it));
            let is_end = mark == "。" || after.starts_with(char::is_whitespace) && !is_short_form;
            (is_end && !after.trim().is_empty() && !self.part_at(at).is_code)
                .then_some(at + mark.len())
        });
        ends.collect()
    }

    pub fn part_at(&self, offset: usize) -> &Part {
        &self.parts[self.parts.partition_point(|part| part.at.start <= offset).saturating_sub(1)]
    }

    /// The sentence that holds `at`, or as much of it as is within reach.
    pub fn sentence(&self, at: &Range<usize>) -> Range<usize> {
        let next = self.breaks.partition_point(|&start| start <= at.start);
        let start = next.checked_sub(1).map_or(0, |last| self.breaks[last]);
        let end = self.breaks.get(next).copied().unwrap_or(self.text.len()).max(at.end);
        start.max(self.text.floor_char_boundary(at.start.saturating_sub(REACH)))
            ..end.min(self.text.floor_char_boundary(at.end + REACH))
    }

    pub fn last_sentence(&self) -> Range<usize> {
        self.sentence(&(self.text.len()..self.text.len()))
    }

    pub fn last_words(&self) -> Words {
        self.sentence_words(self.last_sentence())
    }

    /// With marks for its start and its end.
    fn sentence_words(&self, sentence: Range<usize>) -> Words {
        Words::of(&format!("^ {} $", self.prose(sentence)))
    }

    pub fn sentences(&self) -> impl Iterator<Item = Range<usize>> {
        [0].into_iter().chain(self.breaks.iter().copied()).map(|at| self.sentence(&(at..at)))
    }

    pub fn words(&self, range: Range<usize>) -> Words {
        Words::of(&self.prose(range))
    }

    /// What its sentence says of the name at `at`, or of the span of code that holds it.
    pub fn stance(&self, at: &Range<usize>) -> Stance {
        let part = self.part_at(at.start);
        let at = if part.is_code { &part.at } else { at };
        let sentence = self.sentence(at);
        let (before, after) = (sentence.start..at.start, at.end..sentence.end);
        let next = self.cited.partition_point(|&start| start < sentence.start);
        let setting = Setting {
            in_proposal: self.in_proposal,
            is_requested: self.is_requested,
            follows_proposal: self.follows_proposal
                || self.proposal.is_some_and(|start| start <= at.start),
            is_cited: self.cited.get(next).is_some_and(|&start| start < sentence.end),
        };
        Stance::of(&self.words(before), &self.words(after), setting)
    }

    /// Whether the name at `at` is part of an account of the code, rather than of an aside.
    pub fn asserts(&self, at: &Range<usize>) -> bool {
        let part = self.part_at(at.start);
        let at = if part.is_code { &part.at } else { at };
        let sentence = self.sentence(at);
        let next = self.cited.get(self.cited.partition_point(|&start| start < at.start));
        let is_cited = next.is_some_and(|&start| {
            start < sentence.end && !self.text[at.start..start].contains("; ")
        });
        let before = self.words(sentence.start..at.start);
        let is_opening = self.parts[0].piece == 0 && sentence.start == 0
            || self.text[..at.start].ends_with(CELL_BORDER);
        !before.last(3).has(Cue::LIKENESS) && (is_cited || is_opening || before.leads_to_claim())
    }

    pub fn proposes(&self) -> bool {
        self.in_proposal || self.proposal.is_some()
    }

    /// Whether the model says that it has not seen the place at `at`, or that there is none.
    pub fn disowns(&self, at: &Range<usize>) -> bool {
        let sentence = self.sentence(at);
        self.words(sentence.start..at.start).last(6).has(Cue::UNSEEN)
            || self.words(at.end..sentence.end).first(5).has(Cue::UNSEEN)
    }

    pub fn parts_in(&self, range: Range<usize>) -> impl Iterator<Item = &Part> {
        let first = self.parts.partition_point(|part| part.at.end <= range.start);
        self.parts[first..].iter().take_while(move |part| part.at.start < range.end)
    }

    fn prose(&self, range: Range<usize>) -> String {
        let texts = self.parts_in(range.clone()).map(|part| match part.is_code {
            true => CODE,
            false => &self.text[part.at.start.max(range.start)..part.at.end.min(range.end)],
        });
        texts.collect::<Vec<_>>().join(" ")
    }
}
