//! Checks a model's answer against the code: its citations, its quotes and its names.

mod citation;
mod compare;
mod name;
mod quote;

use dowse_index::Snapshot;
use dowse_search::{Result, Span};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Piece {
    pub kind: PieceKind,
    pub text: String,
    /// What a block's fence says.
    #[serde(default)]
    pub language: String,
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
    /// The citation, the name or the whole block, as the answer has it.
    pub text: String,
    pub verdict: Verdict,
    /// What a good citation opens, or the code that a quote matches or resembles.
    pub place: Option<Span>,
    /// Whole sentences for a person.
    pub message: String,
    /// The lines of a quote, counted from 1, that the source does not have.
    pub differing_lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Citation,
    Quote,
    Name,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Verified,
    Flagged,
    /// Code that is not the project's, and does not claim to be.
    Unsourced,
}

/// A finding for each citation and block, and for each name that the project lacks.
pub fn check_answer(index: &Snapshot, request: &AnswerCheckRequest) -> Result<Vec<Finding>> {
    let pieces = &request.pieces;
    let citations: Vec<_> = pieces.iter().map(|piece| citation::find(index, piece)).collect();
    let mut names = name::Checker::new(index);
    let mut findings = Vec::new();

    for (at, piece) in pieces.iter().enumerate() {
        for citation in &citations[at] {
            findings.push(citation.check(index, request)?);
        }
        if piece.kind == PieceKind::Block {
            let attribution = quote::attribution(pieces, &citations, at);
            let finding = quote::check(index, piece, attribution, &request.shown)?;
            let is_the_projects = finding.verdict == Verdict::Verified;
            findings.push(finding);
            if is_the_projects {
                continue;
            }
        }
        let mut uncited = piece.text.clone();
        for citation in citations[at].iter().rev() {
            uncited.replace_range(citation.at.clone(), " ");
        }
        findings.extend(names.check(piece, &uncited)?);
    }

    let mut seen = FxHashSet::default();
    findings.retain(|finding| seen.insert((finding.subject, finding.text.clone())));
    Ok(findings)
}

impl Finding {
    fn new(subject: Subject, text: &str, verdict: Verdict, message: String) -> Self {
        let text = text.to_owned();
        Self { subject, text, verdict, place: None, message, differing_lines: Vec::new() }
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
