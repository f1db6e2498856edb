//! Tells whether a block of code is the project's, a garbled copy of it, or the model's own.

use std::{borrow::Cow, sync::LazyLock};

use dowse_index::File;
use dowse_search::{Result, Span, text::fixed_regex};
use dowse_types::Lines;
use regex::Regex;

use super::block::Role;
use super::compare::{self, Line};
use super::inline::covers;
use super::passage::Passage;
use super::project::Project;
use super::{Finding, Subject, Verdict, describe, name};

/// Models copy the numbers that they were given with the code.
static LINE_NUMBER: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"(?m)^ *[0-9]+(?: ?[|│:] ?|[ \t]|$)"));
/// Shorter lines, such as `}` and `else:`, are in every file.
const TELLING_LENGTH: usize = 8;
const MOST_FILES: usize = 48;

/// What the answer says of a block.
pub(super) struct Claim<'a, 'c> {
    pub role: Role,
    /// Whether it stands under a citation, even a false one, or is announced as the project's.
    pub is_attributed: bool,
    pub files: &'c [&'a File],
    pub lines: Vec<Lines>,
}

/// `code` is the block without a place on top, and `given` has the files that the model saw.
pub(super) fn check<'a>(
    project: &Project<'a>,
    block: &Passage,
    code: &str,
    claim: &Claim<'a, '_>,
    given: &[&'a File],
) -> Result<Finding> {
    let finding = |verdict, message| {
        Finding::at(block, 0..block.text.len(), Subject::Quote, verdict, message)
    };
    let code = without_line_numbers(code);
    let defined = name::defined_in(&code).next().map(|name| definitions(project, name));
    let defined = defined.unwrap_or_default();
    let claimed = claim.files.iter().copied().chain(defined.iter().map(|(file, _)| *file));

    let mut files = Vec::<&File>::new();
    for file in claimed.chain(given.iter().copied()) {
        if files.len() < MOST_FILES && files.iter().all(|other| other.id != file.id) {
            files.push(file);
        }
    }

    let mut closest = None::<Overlap>;
    for file in files {
        let source = compare::lines_of(&file.read_masked()?, file.outline());
        let quote = compare::lines_of(&code, file.outline());
        let places = compare::locate(&quote, &source);
        let is_cited = |&&place: &&Lines| claim.lines.iter().any(|&it| covers(file, it, place));
        if let Some(&lines) = places.iter().find(is_cited).or(places.first()) {
            let place = Span::new(file.path(), lines);
            let message = format!("The quoted code matches {}.", describe(&place));
            return Ok(Finding { place: Some(place), ..finding(Verdict::Verified, message) });
        }
        let overlap = Overlap::of(file, &quote, &source);
        if closest.as_ref().is_none_or(|closest| overlap.same > closest.same) {
            closest = Some(overlap);
        }
    }

    let has_code = closest.as_ref().is_none_or(|closest| closest.has_code);
    let is_claimed = (claim.is_attributed || !defined.is_empty()) && has_code;
    if claim.role != Role::Quote || !(is_claimed || closest.as_ref().is_some_and(Overlap::is_close))
    {
        return Ok(finding(Verdict::Unsourced, "This code is the model's own.".to_owned()));
    }
    let definition = defined.first().map(|(file, lines)| Span::new(file.path(), *lines));
    let Some(Overlap { place, differing, .. }) = closest else {
        return Ok(finding(Verdict::Flagged, NOT_IN_SOURCE.to_owned()));
    };
    let place =
        definition.filter(|span| place.as_ref().is_none_or(|p| p.path == span.path)).or(place);
    let message = match (&place, differing.is_empty()) {
        (None, _) => NOT_IN_SOURCE.to_owned(),
        (Some(place), false) => format!("Quoted code differs from {}.", describe(place)),
        (Some(place), true) => {
            format!("Quoted code leaves out or reorders lines of {}.", describe(place))
        }
    };
    Ok(Finding { place, differing_lines: differing, ..finding(Verdict::Flagged, message) })
}

const NOT_IN_SOURCE: &str = "Quoted code is in no file that was cited or given to the model.";

/// How much of a quote one file has, line by line.
struct Overlap {
    has_code: bool,
    telling: usize,
    /// How many of the telling lines are in the file.
    same: usize,
    differing: Vec<u32>,
    place: Option<Span>,
}

impl Overlap {
    fn of(file: &File, quote: &[Line], source: &[Line]) -> Self {
        let coded = || quote.iter().filter(|line| !line.code.is_empty());
        let (mut telling, mut differing) = (0, Vec::new());
        let mut found = Vec::<Vec<u32>>::new();
        for line in coded() {
            let same = source.iter().filter(|other| compare::is_same_line(line, other));
            let numbers: Vec<u32> = same.map(|other| other.number).collect();
            let is_telling = line.code.len() >= TELLING_LENGTH;
            telling += usize::from(is_telling);
            if numbers.is_empty() {
                differing.push(line.number);
            } else if is_telling {
                found.push(numbers);
            }
        }
        // The rarest line says where in the file the others are meant.
        let place = found.iter().min_by_key(|numbers| numbers.len()).map(|rarest| {
            let nearest = |numbers: &Vec<u32>| {
                numbers.iter().copied().min_by_key(|number| number.abs_diff(rarest[0]))
            };
            let around = |lines: Lines, n: u32| Lines::new(lines.start.min(n), lines.end.max(n));
            let lines =
                found.iter().filter_map(nearest).fold(Lines::new(rarest[0], rarest[0]), around);
            Span::new(file.path(), lines)
        });
        Self { has_code: coded().next().is_some(), telling, same: found.len(), differing, place }
    }

    /// One shared line, such as an import, does not make an example a quote.
    fn is_close(&self) -> bool {
        self.same >= 2 && 2 * self.same >= self.telling
    }
}

fn definitions<'a>(project: &Project<'a>, name: &str) -> Vec<(&'a File, Lines)> {
    // Every example has these, whatever the project calls its own.
    if ["main", "new", "init", "__init__", "run", "test"].contains(&name) {
        return Vec::new();
    }
    project.definitions(name).map(|view| (view.file, view.extent())).collect()
}

fn without_line_numbers(code: &str) -> Cow<'_, str> {
    let lines = code.lines().filter(|line| !line.trim().is_empty()).count();
    let is_numbered = 2 * LINE_NUMBER.find_iter(code).count() > lines;
    if is_numbered { LINE_NUMBER.replace_all(code, "") } else { Cow::Borrowed(code) }
}
