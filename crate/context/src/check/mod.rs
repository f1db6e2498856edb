//! Checks a model's answer against the code: its citations, its quotes and its names.

mod block;
mod citation;
mod compare;
mod given;
mod inline;
mod name;
mod passage;
mod path;
mod project;
mod quote;
mod review;
mod standard;
mod wording;

use std::ops::Range;

use dowse_index::Snapshot;
use dowse_search::{Result, Span};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use passage::Passage;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct AnswerCheckRequest {
    /// The answer, cut up by whoever displays its Markdown.
    pub pieces: Vec<Piece>,
    /// The lines that the model was given.
    pub shown: Vec<Span>,
    /// The labels of what it was given. A signature's label spans lines that were not shown.
    #[serde(default)]
    pub labels: Vec<Label>,
    /// What the user names is not the model's invention.
    #[serde(default)]
    pub question: String,
    #[serde(default)]
    pub pins: Vec<String>,
    /// An answer may go on with what an earlier one proposed.
    #[serde(default)]
    pub earlier: Vec<EarlierTurn>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct EarlierTurn {
    pub question: String,
    pub pieces: Vec<Piece>,
}

impl AnswerCheckRequest {
    /// All that the user wrote.
    fn asked(&self) -> impl Iterator<Item = &str> {
        let earlier = self.earlier.iter().map(|turn| &turn.question);
        earlier.chain(&self.pins).chain([&self.question]).map(String::as_str)
    }
}

/// What a [`Block`](crate::Block) was introduced with.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Label {
    pub path: String,
    pub start_line: u32,
    pub end_line: u32,
    /// It may name the line of a call, which the model then knows without having seen it.
    #[serde(default)]
    pub relation: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Piece {
    pub kind: PieceKind,
    pub text: String,
    /// What a block's fence says.
    #[serde(default)]
    pub language: String,
    /// What it is the first piece of. Otherwise it goes on from the piece before.
    #[serde(default)]
    pub opens: Option<Opening>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Opening {
    Paragraph,
    Heading,
    /// An item of a list, or a row of a table.
    Item,
    /// A cell after the first of its row.
    Cell,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum PieceKind {
    Prose,
    /// Code within a line of prose.
    Code,
    Block,
}

/// The verdict on one thing in an answer. The page stores these.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Finding {
    pub subject: Subject,
    /// The citation, the name or the quote, as the answer has it within one piece.
    pub text: String,
    /// Where `text` has this verdict. Findings that earlier releases stored lack this.
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub starts: Vec<PieceOffset>,
    pub verdict: Verdict,
    /// What a good citation opens, or the code that a quote matches or resembles.
    pub place: Option<Span>,
    /// What a file's name opens. It is no `place`, since none of its lines is cited.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(optional))]
    pub file: Option<String>,
    /// Whole sentences for a person.
    pub message: String,
    /// The lines of a quote, counted from 1, that the source does not have.
    pub differing_lines: Vec<u32>,
}

/// Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PieceOffset {
    pub piece: usize,
    /// In UTF-16 units, as the page counts.
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// Of lines.
    Citation,
    /// A file that is named without lines. That it exists is all that is checked.
    File,
    Quote,
    Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Verified,
    Flagged,
    /// Code or a name that is not the project's, and is not clearly said to be.
    Unsourced,
}

/// A finding for each citation, file and block, and for each name or quote that the project lacks.
pub fn check_answer(index: &Snapshot, request: &AnswerCheckRequest) -> Result<Vec<Finding>> {
    let mut each = review::review(&project::Project::new(index), request)?;
    each.sort_by_key(|finding| finding.starts[0]);
    count_in_utf16(each.iter_mut().flat_map(|finding| &mut finding.starts), &request.pieces);

    let mut findings = Vec::<Finding>::new();
    let mut seen = FxHashMap::default();
    for finding in each {
        let key = (finding.subject, finding.text.clone(), finding.message.clone());
        let first = *seen.entry(key).or_insert(findings.len());
        match findings.get_mut(first) {
            Some(first) => first.starts.extend(finding.starts),
            None => findings.push(finding),
        }
    }
    Ok(findings)
}

/// `starts` are in order, and count bytes.
fn count_in_utf16<'s>(starts: impl Iterator<Item = &'s mut PieceOffset>, pieces: &[Piece]) {
    let (mut piece, mut bytes, mut units) = (0, 0, 0);
    for start in starts {
        if start.piece != piece {
            (piece, bytes, units) = (start.piece, 0, 0);
        }
        units += pieces[piece].text[bytes..start.offset].encode_utf16().count();
        bytes = std::mem::replace(&mut start.offset, units);
    }
}

impl Finding {
    /// On the text at `at`, as far as the piece in which that starts has it.
    fn at(
        passage: &Passage,
        at: Range<usize>,
        subject: Subject,
        verdict: Verdict,
        message: String,
    ) -> Self {
        let part = passage.part_at(at.start);
        Self {
            subject,
            text: passage.text[at.start..at.end.min(part.at.end)].to_owned(),
            starts: vec![PieceOffset { piece: part.piece, offset: at.start - part.at.start }],
            verdict,
            place: None,
            file: None,
            message,
            differing_lines: Vec::new(),
        }
    }
}

/// `src/a.py:3` or `src/a.py:3-9`.
fn describe(Span { path, start_line, end_line }: &Span) -> String {
    if start_line == end_line {
        format!("{path}:{start_line}")
    } else {
        format!("{path}:{start_line}-{end_line}")
    }
}
