//! Finds the places that a passage cites: `a.py:3`, "lines 3-9 of `a.py`", or a file alone.

use std::{ops::Range, sync::LazyLock};

use dowse_index::File;
use dowse_search::text::fixed_regex;
use dowse_types::Lines;
use regex::Regex;

use super::passage::{CELL_BORDER, Passage};
use super::path::Path;
use super::project::Project;

const RANGE: &str = "[0-9]+(?:[-–—‑]L?[0-9]+)?";
const SPOKEN_RANGE: &str = "[0-9]+(?:(?: ?[-–‑~] ?|—| (?:to|through|a|à|bis) )L?[0-9]+)?";

/// After a path: `:3`, `:3-9`, `:3,7-9`, `:3:14` with a column, or `#L3-L9`.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let more = format!("(?:,L?{RANGE}|, [0-9]+[-–][0-9]+)*");
    fixed_regex(&format!("^(?::L?|#L)({RANGE}{more})(?::[0-9]+)?"))
});
/// `line 3`, `lines 3 to 9 and 12`, `L3-L9`, or the same in another language.
static SPOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let one = "[Ll]ine|[Ll]inha|[Ll]ínea|[Ll]igne|Zeile|[Rr]iga|[Сс]трок[аеиу]";
    let many = "[Ll]ines|[Ll]inhas|[Ll]íneas|[Ll]ignes|Zeilen|[Rr]ighe|[Сс]троках";
    let list = format!("{SPOKEN_RANGE}(?:(?:, ?|,? (?:and|e|y|et|und|&) ){SPOKEN_RANGE})*");
    let short = "L[0-9]+[-–]L?[0-9]+|L[0-9]{2,}";
    fixed_regex(&format!(
        "(?:{many}):? ~?{list}|(?:{one}):? ~?{SPOKEN_RANGE}|{short}|第 ?{SPOKEN_RANGE} ?行|{SPOKEN_RANGE} ?行目"
    ))
});
static ONE_RANGE: LazyLock<Regex> = LazyLock::new(|| fixed_regex(SPOKEN_RANGE));
static ONLY_RANGES: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(&format!("^:?{RANGE}(?:, ?{RANGE})*$")));
/// Between lines and the file that follows them.
static OF: LazyLock<Regex> = LazyLock::new(|| {
    let of = "of|in|from|de|do|da|du|em|en|dans|von|der|di|в|файла";
    fixed_regex(&format!("^,? (?:{of}) (?:the )?(?:file |arquivo |archivo |fichier |Datei )?"))
});
/// Between a file and the lines that follow it.
static AT: LazyLock<Regex> = LazyLock::new(|| {
    let at = "at|on|in|around|near|see|na|nas|en|la|las|aux|à|в|的|の";
    fixed_regex(&format!(r"^[ ,:(\[|（—–-]*(?:(?:{at}) ?)*$"))
});

pub(super) struct Citation<'a> {
    /// Where it stands in its passage.
    pub at: Range<usize>,
    /// The part of `at` that is marked.
    pub mark: Range<usize>,
    /// The file as the answer names it. `None` if the reader is left to infer it.
    pub name: Option<Range<usize>>,
    /// The files that it may mean.
    pub files: Vec<&'a File>,
    /// With where each stands. Empty if it names a file alone.
    pub ranges: Vec<(Range<usize>, Lines)>,
}

impl Citation<'_> {
    pub fn lines(&self) -> impl Iterator<Item = Lines> {
        self.ranges.iter().map(|(_, lines)| *lines)
    }
}

/// In the order in which they stand.
pub(super) fn find<'a>(project: &Project<'a>, passage: &Passage) -> Vec<Citation<'a>> {
    let text = match passage.block {
        Some(_) => heading_of(&passage.text),
        None => &passage.text,
    };
    let parts = passage.parts_in(0..text.len());
    let paths = parts.flat_map(|part| {
        let (start, end) = (part.at.start, part.at.end.min(text.len()));
        let paths = project.paths.find(&text[start..end]).into_iter();
        paths.map(move |path| Path { at: start + path.at.start..start + path.at.end, ..path })
    });
    let mut citations: Vec<_> = paths.map(|path| with_suffix(passage, path)).collect();

    let mut loose = Vec::new();
    for at in loose_lines(passage, text) {
        let next = citations.partition_point(|citation| citation.at.end <= at.start);
        if citations.get(next).is_some_and(|citation| citation.at.start < at.end) {
            continue;
        }
        let ranges = ranges_in(text, at.clone());
        let of = OF.find(&text[at.end..]).map(|of| at.end + of.end());
        let is_alone = |citation: &Citation| citation.ranges.is_empty();
        let following = citations.get(next).filter(|it| is_alone(it) && Some(it.at.start) == of);
        let file = following.map(|_| next).or(next.checked_sub(1).filter(|&last| {
            is_alone(&citations[last]) && AT.is_match(&text[citations[last].at.end..at.start])
        }));
        if let Some(citation) = file.map(|file| &mut citations[file]) {
            citation.at = citation.at.start.min(at.start)..citation.at.end.max(at.end);
            let is_one_piece = citation.at.end <= passage.part_at(citation.at.start).at.end;
            citation.mark = if is_one_piece { citation.at.clone() } else { at };
            citation.ranges = ranges;
        } else if !text[at.clone()].starts_with(|c: char| c.is_ascii_digit())
            || text[at.clone()].ends_with('目')
        {
            // "Line 3 of the output" is no line of code, but "line 3 of `send`" is.
            let is_of_other = text[at.end..].starts_with(" of ")
                && !of.is_some_and(|of| {
                    passage.part_at(of).is_code || text[of..].starts_with("same")
                });
            if !is_of_other {
                let mark = at.clone();
                loose.push(Citation { at, mark, name: None, files: Vec::new(), ranges });
            }
        }
    }
    citations.extend(loose);
    citations.sort_by_key(|citation| citation.at.start);
    citations
}

/// Within code, only a comment or a place on top is the model's own claim.
pub(super) fn heading_of(block: &str) -> &str {
    let line = block.lines().next().unwrap_or_default();
    let start = line.trim_start();
    let is_comment =
        ["//", "# ", "--", "/*", "<!--", ";", "%"].iter().any(|it| start.starts_with(it));
    if is_comment || !start.contains([' ', '(', '=', '"']) { line } else { "" }
}

fn with_suffix<'a>(passage: &Passage, Path { at, files }: Path<'a>) -> Citation<'a> {
    let name = Some(at.clone());
    let Some(found) = SUFFIX.captures(&passage.text[at.end..]) else {
        return Citation { mark: at.clone(), at, name, files, ranges: Vec::new() };
    };
    let list = found.get(1).map_or(0..0, |list| at.end + list.start()..at.end + list.end());
    let whole = at.start..at.end + found.get_match().end();
    Citation { mark: whole.clone(), at: whole, name, files, ranges: ranges_in(&passage.text, list) }
}

/// Lines that are not joined to a path: in words, as `:3` in code, or as a table's cell.
fn loose_lines(passage: &Passage, text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for part in passage.parts_in(0..text.len()) {
        let (start, end) = (part.at.start, part.at.end.min(text.len()));
        let own = &text[start..end];
        let is_cell = text[..start].ends_with(CELL_BORDER) && own.contains(['-', '–']);
        // `:8080` is a port.
        let is_short = part.is_code && own.starts_with(':') && (own.len() < 5 || own.contains('-'));
        if (is_cell || is_short) && ONLY_RANGES.is_match(own) {
            found.push(start..end);
            continue;
        }
        let spoken = SPOKEN.find_iter(own).filter(|it| {
            let is_word = |c: char| c.is_ascii_alphanumeric() || "_#".contains(c);
            let is_all = !part.is_code || passage.block.is_some() || it.len() == own.len();
            is_all && !own[..it.start()].ends_with(is_word) && !own[it.end()..].starts_with(is_word)
        });
        found.extend(spoken.map(|it| start + it.start()..start + it.end()));
    }
    found
}

fn ranges_in(text: &str, list: Range<usize>) -> Vec<(Range<usize>, Lines)> {
    let ranges = ONE_RANGE.find_iter(&text[list.clone()]).map(|found| {
        let mut numbers = (found.as_str().split(|c: char| !c.is_ascii_digit()))
            .filter(|digits| !digits.is_empty())
            .map(|digits| digits.parse().unwrap_or(u32::MAX));
        let start = numbers.next().unwrap_or_default();
        let lines = Lines::new(start, numbers.next().unwrap_or(start));
        (list.start + found.start()..list.start + found.end(), lines)
    });
    ranges.collect()
}
