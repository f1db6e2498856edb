//! Checks a citation against what the model was given, and against what its sentence says is there.

use std::{ops::Range, sync::LazyLock};

use dowse_index::File;
use dowse_search::{Result, Span, text::fixed_regex};
use dowse_types::{Lines, words::identifiers};
use regex::Regex;

use super::citation::Citation;
use super::passage::{Part, Passage};
use super::project::Project;
use super::wording::Stance;
use super::{AnswerCheckRequest, Finding, Label, Subject, Verdict, describe, path};

static CALL_LINE: LazyLock<Regex> = LazyLock::new(|| fixed_regex("at line ([0-9]+)"));
/// Between a name and a citation that says where it is.
static IS_AT: LazyLock<Regex> = LazyLock::new(|| {
    let kind = "(?: (?:method|function|class|helper))?";
    let verb = "(?:,? (?:is )?(?:defined|declared|implemented|lives)| is)?";
    fixed_regex(&format!(r"^{kind}(?: \(|{verb} (?:at|in|on) | \| )$"))
});

/// A claim may be this many lines off, as when it counts a comment or a condition to its code.
const SLACK: u32 = 2;
/// So many names of a sentence are enough to tell which file it means.
const MOST_NAMES: usize = 12;

/// What became of a citation of lines.
pub(super) enum Outcome<'a> {
    Given(&'a File),
    /// With what is wrong, as the rest of a sentence.
    Wrong(String),
    /// It is the user's, or it is not clear which file it means.
    Unknown,
}

pub(super) struct Given<'a, 'p> {
    project: &'p Project<'a>,
    request: &'p AnswerCheckRequest,
    /// The files of which the model saw a line or a label.
    pub files: Vec<&'a File>,
}

impl<'a, 'p> Given<'a, 'p> {
    pub fn new(project: &'p Project<'a>, request: &'p AnswerCheckRequest) -> Self {
        let paths = request.shown.iter().map(|span| &span.path);
        let paths = paths.chain(request.labels.iter().map(|label| &label.path));
        let mut files = Vec::<&File>::new();
        for file in paths.filter_map(|path| project.index.find_file(path)) {
            if files.iter().all(|other| other.id != file.id) {
                files.push(file);
            }
        }
        Self { project, request, files }
    }

    pub fn has(&self, file: &File) -> bool {
        self.files.iter().any(|given| given.id == file.id)
    }

    /// `recent` has the files that the answer named last.
    pub fn check(
        &self,
        passage: &Passage,
        citation: &Citation<'a>,
        recent: &[&'a File],
    ) -> Result<Outcome<'a>> {
        let is_named = citation.name.is_some();
        let meant = if is_named { &citation.files } else { recent };
        let mut candidates = Vec::new();
        for &file in if is_named { &citation.files } else { &self.files } {
            if self.was_given(file, citation)? {
                let is_meant = meant.iter().any(|other| other.id == file.id);
                candidates.push((self.support(passage, citation, file)?, is_meant, file));
            }
        }
        let best =
            candidates.iter().rev().max_by_key(|(support, is_meant, _)| (*support, *is_meant));
        if let Some(&(support, is_meant, file)) = best {
            return Ok(match self.misplaced_name(passage, citation, file)? {
                _ if !is_meant && support == 0 && self.files.len() > 1 => Outcome::Unknown,
                Some(name) => Outcome::Wrong(format!("does not have {name}")),
                None => Outcome::Given(file),
            });
        }
        if self.is_the_users(passage, citation) {
            return Ok(Outcome::Unknown);
        }
        let last = citation.lines().map(|lines| lines.end).max().unwrap_or_default();
        Ok(Outcome::Wrong(match citation.files[..] {
            [] if is_named => "cites a file that is not in the project".to_owned(),
            [file] if last > file.line_count() => {
                format!("is past the end of the file, at line {}", file.line_count())
            }
            _ => "cites lines that the model was not given".to_owned(),
        }))
    }

    /// As from a stack trace in the question, or denied to exist.
    fn is_the_users(&self, passage: &Passage, citation: &Citation) -> bool {
        let name = citation.name.clone().map_or("", |name| path::name_of(&passage.text[name]));
        let has_it = |line: &str| {
            let has = |number: u32| identifiers(line).any(|word| word == number.to_string());
            line.contains(name) && citation.lines().all(|lines| has(lines.start) && has(lines.end))
        };
        self.request.asked().flat_map(str::lines).any(has_it)
            || passage.block.is_none() && passage.disowns(&citation.at)
    }

    fn was_given(&self, file: &File, citation: &Citation) -> Result<bool> {
        if !self.has(file) {
            return Ok(false);
        }
        let shown = self.request.shown.iter().filter(|span| span.path == file.path());
        let shown: Vec<Lines> = shown.map(Span::lines).collect();
        let labels = labelled_lines(&self.request.labels, file);
        let source = self.project.index.source(file.id)?;
        let is_shown = |line: u32| shown.iter().any(|lines| lines.contains(line));
        Ok(citation.lines().all(|cited| {
            let exists =
                Lines::new(1, cited.end).contains(cited.start) && cited.end <= file.line_count();
            let is_label = |label: &Lines| {
                label.start == cited.start && [label.start, label.end].contains(&cited.end)
            };
            let mut lines = cited.start..=cited.end;
            exists
                && (labels.iter().any(is_label)
                    || lines.clone().any(is_shown)
                        && lines.all(|line| is_shown(line) || source.line(line).trim().is_empty()))
        }))
    }

    /// How many names in the sentence's spans of code are at the cited lines of `file`.
    fn support(&self, passage: &Passage, citation: &Citation, file: &File) -> Result<usize> {
        let parts = passage.parts_in(passage.sentence(&citation.at));
        let spans = parts.filter(|part| part.is_code && !overlaps(part, citation));
        let names = spans.flat_map(|part| identifiers(&passage.text[part.at.clone()]));
        let mut count = 0;
        for name in names.filter(|name| name.len() > 2).take(MOST_NAMES) {
            count += usize::from(self.is_at(name, citation, file)?);
        }
        Ok(count)
    }

    /// The definition that the answer says is at the cited lines, if it is not.
    fn misplaced_name<'t>(
        &self,
        passage: &'t Passage,
        citation: &Citation,
        file: &File,
    ) -> Result<Option<&'t str>> {
        let before = passage.parts_in(passage.sentence(&citation.at).start..citation.at.start);
        let Some(part) = before.filter(|part| part.is_code && !overlaps(part, citation)).last()
        else {
            return Ok(None);
        };
        let code = &passage.text[part.at.clone()];
        let name = last_name(code);
        let is_placed = IS_AT.is_match(&passage.text[part.at.end..citation.at.start])
            && !code.split('(').next().unwrap_or(code).contains([' ', '/'])
            && self
                .project
                .definitions(name)
                .any(|it| it.kind.is_callable() && it.file.id == file.id)
            && passage.stance(&part.at) == Stance::Claimed;
        Ok((is_placed && !self.is_at(name, citation, file)?).then_some(name))
    }

    /// Whether the cited lines have this name, or are within its definition.
    fn is_at(&self, name: &str, citation: &Citation, file: &File) -> Result<bool> {
        let source = self.project.index.source(file.id)?;
        Ok(citation.lines().any(|cited| {
            let near = widened(cited);
            let mut lines = near.start..=near.end.min(file.line_count());
            lines.any(|line| identifiers(source.line(line)).any(|word| word == name))
                || file.chunks().any(|chunk| chunk.name == name && chunk.extent().overlaps(cited))
        }))
    }
}

/// The findings on a citation of lines: one flag, or a link for each range.
pub(super) fn findings(passage: &Passage, citation: &Citation, outcome: &Outcome) -> Vec<Finding> {
    let finding = |at: Range<usize>, verdict, message| {
        Finding::at(passage, at, Subject::Citation, verdict, message)
    };
    let file = match outcome {
        Outcome::Given(file) => file,
        Outcome::Unknown => return Vec::new(),
        Outcome::Wrong(fault) => {
            let message = format!("{} {fault}.", spelled(passage, citation));
            return vec![finding(citation.mark.clone(), Verdict::Flagged, message)];
        }
    };
    let last = citation.ranges.len() - 1;
    let links = citation.ranges.iter().enumerate().map(|(number, (at, lines))| {
        let start = if number == 0 { citation.mark.start } else { at.start };
        let end = if number == last { citation.mark.end.max(at.end) } else { at.end };
        let place = Span::new(file.path(), *lines);
        let message = format!("Opens {}. The model was given these lines.", describe(&place));
        Finding { place: Some(place), ..finding(start..end, Verdict::Verified, message) }
    });
    links.collect()
}

/// As the answer has it, or as `path:lines` if that would not read as the subject of a sentence.
fn spelled(passage: &Passage, citation: &Citation) -> String {
    let written = &passage.text[citation.at.clone()];
    let ranges = citation.ranges.iter().map(|(at, _)| &passage.text[at.clone()]);
    let ranges = ranges.collect::<Vec<_>>().join(",");
    match citation.name.clone().map(|name| &passage.text[name]) {
        Some(name) if !written.replace(name, "").contains(' ') => written.to_owned(),
        Some(name) => format!("{name}:{ranges}"),
        None => format!("“{written}”"),
    }
}

pub(super) fn widened(lines: Lines) -> Lines {
    Lines::new(lines.start.saturating_sub(SLACK).max(1), lines.end.saturating_add(SLACK))
}

pub(super) fn overlaps(part: &Part, citation: &Citation) -> bool {
    part.at.start < citation.at.end && citation.at.start < part.at.end
}

/// The `send` of `Outbox.send(message)`.
fn last_name(code: &str) -> &str {
    identifiers(code.split('(').next().unwrap_or(code)).last().unwrap_or(code)
}

/// The lines that labels give in `file`: their own, and those of the calls within them.
fn labelled_lines(labels: &[Label], file: &File) -> Vec<Lines> {
    let own = labels.iter().filter(|label| label.path == file.path());
    let own: Vec<Lines> = own.map(|label| Lines::new(label.start_line, label.end_line)).collect();
    let calls = labels.iter().filter_map(|label| {
        let line = CALL_LINE.captures(label.relation.as_deref()?)?[1].parse().ok()?;
        // A caller's label names a line of its own, and a callee's one of its caller.
        let is_its_own = Lines::new(label.start_line, label.end_line).contains(line);
        let is_in_file = own.iter().any(|lines| lines.contains(line));
        (is_in_file && (label.path == file.path() || !is_its_own)).then(|| Lines::new(line, line))
    });
    calls.chain(own.iter().copied()).collect()
}
