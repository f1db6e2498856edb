//! Finds `path:line` in an answer, and checks it against what the model was given.

use std::{ops::Range, sync::LazyLock};

use dowse_index::{File, Snapshot, terms::is_unspaced};
use dowse_search::{Result, Span, text::fixed_regex};
use dowse_types::Lines;
use regex::Regex;

use super::{AnswerCheckRequest, Finding, Label, Piece, PieceKind, Subject, Verdict, describe};

/// `:3`, `:3-9`, `:3,7-9`, `:3:14` with a column, or `#L3-L9`.
static LINES: LazyLock<Regex> = LazyLock::new(|| {
    let range = "[0-9]+(?:[-–—]L?[0-9]+)?";
    fixed_regex(&format!("(?::L?|#L)({range}(?:,{range})*)(?::[0-9]+)?"))
});

static CALL_LINE: LazyLock<Regex> = LazyLock::new(|| fixed_regex("at line ([0-9]+)"));

const LONGEST_PATH: usize = 1024;

/// They tell `missing.py:3` from `example.com:443`, together with the project's own endings.
const FILE_ENDINGS: &[&str] = &[
    "c", "cc", "cpp", "cs", "css", "dart", "erl", "ex", "gleam", "go", "h", "hpp", "hs", "html",
    "java", "js", "json", "jsx", "kt", "lua", "md", "mjs", "php", "py", "rb", "rs", "scala", "sh",
    "sql", "swift", "toml", "ts", "tsx", "txt", "vue", "xml", "yaml", "yml", "zig",
];

pub(super) struct Citation<'a> {
    /// Where it stands in its piece.
    pub at: Range<usize>,
    text: &'a str,
    /// The files that its path may mean. A model often leaves out the folders.
    pub files: Vec<&'a File>,
    /// Never empty.
    pub ranges: Vec<Lines>,
}

pub(super) fn find<'a>(index: &'a Snapshot, piece: &'a Piece) -> Vec<Citation<'a>> {
    // Within code, only a comment on top is the model's own claim.
    let text = match piece.kind {
        PieceKind::Block => piece.text.lines().next().unwrap_or_default(),
        PieceKind::Prose | PieceKind::Code => &piece.text,
    };
    let mut citations = Vec::<Citation>::new();
    for found in LINES.captures_iter(text) {
        let lines = found.get_match().range();
        let from = citations.last().map_or(0, |last| last.at.end);
        let from = from.max(text.floor_char_boundary(lines.start.saturating_sub(LONGEST_PATH)));
        let before = &text[from..lines.start];
        let Some((length, files)) =
            known_path(index, before).or_else(|| missing_path(index, before))
        else {
            continue;
        };
        let at = lines.start - length..lines.end;
        let ranges = found[1].split(',').map(parse_range).collect();
        citations.push(Citation { text: &text[at.clone()], at, files, ranges });
    }
    citations
}

impl Citation<'_> {
    pub fn check(&self, index: &Snapshot, given: &AnswerCheckRequest) -> Result<Finding> {
        let text = self.text;
        for file in &self.files {
            if self.was_given(index, file, given)? {
                let place = Span::new(file.path(), self.ranges[0]);
                let message = format!("The model was given {}.", describe(&place));
                let finding = Finding::new(Subject::Citation, text, Verdict::Verified, message);
                return Ok(Finding { place: Some(place), ..finding });
            }
        }
        let last = self.ranges.iter().map(|lines| lines.end).max().unwrap_or_default();
        let message = match self.files[..] {
            [] => format!("{text} cites a file that is not in the project."),
            [file] if last > file.line_count() => {
                format!("{text} is past the end of the file, at line {}.", file.line_count())
            }
            _ => format!("{text} cites lines that the model was not given."),
        };
        Ok(Finding::new(Subject::Citation, text, Verdict::Flagged, message))
    }

    fn was_given(&self, index: &Snapshot, file: &File, given: &AnswerCheckRequest) -> Result<bool> {
        let shown = given.shown.iter().filter(|span| span.path == file.path());
        let shown: Vec<Lines> = shown.map(Span::lines).collect();
        let labels = labelled_lines(&given.labels, file);
        if shown.is_empty() && labels.is_empty() {
            return Ok(false);
        }
        let source = index.source(file.id)?;
        let is_shown = |line: u32| shown.iter().any(|lines| lines.contains(line));
        Ok(self.ranges.iter().all(|cited| {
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

/// The length of the longest path of the project, or end of one, that `text` ends with, and the
/// files that have it. Knowing the paths lets them hold spaces and brackets.
pub(super) fn known_path<'a>(index: &'a Snapshot, text: &str) -> Option<(usize, Vec<&'a File>)> {
    let text = text.replace('\\', "/");
    let mut best = (0, Vec::new());
    let has_name =
        |file: &&File| text.ends_with(file.path().rsplit('/').next().unwrap_or_default());
    for file in index.files().iter().filter(has_name) {
        let path = file.path();
        let tails = std::iter::once(0).chain(path.match_indices('/').map(|(at, _)| at + 1));
        let length = tails.map(|at| &path[at..]).find_map(|tail| {
            let rest = text.strip_suffix(tail)?;
            let rest = rest.strip_suffix("./").or(rest.strip_suffix('/')).unwrap_or(rest);
            (!rest.ends_with(is_path_char)).then_some(text.len() - rest.len())
        });
        match length {
            Some(length) if length > best.0 => best = (length, vec![file]),
            Some(length) if length == best.0 => best.1.push(file),
            _ => {}
        }
    }
    // A whole path means that file, even if deeper ones end in the same way.
    best.1.sort_by_key(|file| file.path().len());
    (best.0 > 0).then_some(best)
}

fn missing_path<'a>(index: &Snapshot, text: &str) -> Option<(usize, Vec<&'a File>)> {
    let before = text.trim_end_matches(is_path_char);
    let path = &text[before.len()..];
    let is_url = before.ends_with(':') && path.starts_with("//");
    let (stem, ending) = path.rsplit_once('.')?;
    let is_ending = FILE_ENDINGS.contains(&ending) || files_ending(index, ending).next().is_some();
    (is_ending && !is_url && !stem.is_empty()).then_some((path.len(), Vec::new()))
}

pub(super) fn files_ending<'a>(
    index: &'a Snapshot,
    ending: &str,
) -> impl Iterator<Item = &'a File> {
    let has_it = move |file: &&File| file.path().rsplit_once('.').is_some_and(|(_, e)| e == ending);
    index.files().iter().filter(has_it)
}

/// Chinese and Japanese put no space between a word and a path.
pub(super) fn is_path_char(c: char) -> bool {
    (c.is_alphanumeric() && !is_unspaced(c)) || "_-./\\".contains(c)
}

fn parse_range(text: &str) -> Lines {
    let mut numbers = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .map(|digits| digits.parse().unwrap_or(u32::MAX));
    let start = numbers.next().unwrap_or_default();
    Lines::new(start, numbers.next().unwrap_or(start))
}
