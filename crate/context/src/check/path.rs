//! Finds the names of files in an answer, and the files of the project that they may mean.

use std::{ops::Range, sync::LazyLock};

use dowse_index::{File, Snapshot, terms::is_unspaced};
use dowse_search::text::fixed_regex;
use dowse_types::words::is_identifier_char;
use regex::Regex;
use rustc_hash::FxHashMap;

/// Where a file's name may end.
static NAME_END: LazyLock<Regex> =
    LazyLock::new(|| fixed_regex(r"\.[A-Za-z][A-Za-z0-9]*|[A-Z][a-z]+file|[A-Za-z](?::|#L)[0-9]"));

const LONGEST_PATH: usize = 1024;

/// They tell `missing.py:3` from `example.com:443`, together with the project's own endings.
const FILE_ENDINGS: &[&str] = &[
    "c", "cc", "cpp", "cs", "css", "dart", "erl", "ex", "gleam", "go", "h", "hpp", "hs", "html",
    "java", "js", "json", "jsx", "kt", "lua", "md", "mjs", "php", "py", "rb", "rs", "scala", "sh",
    "sql", "swift", "toml", "ts", "tsx", "txt", "vue", "xml", "yaml", "yml", "zig",
];

/// What looks like a file's path.
pub(super) struct Path<'a> {
    pub at: Range<usize>,
    /// The files that it may mean, the likeliest first. A model often leaves out the folders.
    pub files: Vec<&'a File>,
}

pub(super) struct Paths<'a> {
    by_name: FxHashMap<&'a str, Vec<&'a File>>,
    by_ending: FxHashMap<&'a str, Vec<&'a File>>,
}

impl<'a> Paths<'a> {
    pub fn new(index: &'a Snapshot) -> Self {
        let (mut by_name, mut by_ending) =
            <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for file in index.files() {
            let name = name_of(file.path());
            by_name.entry(name).or_default().push(file);
            by_ending.entry(ending_of(name)).or_default().push(file);
        }
        Self { by_name, by_ending }
    }

    pub fn find(&self, text: &str) -> Vec<Path<'a>> {
        let mut paths = Vec::<Path>::new();
        let mut from = 0;
        while let Some(found) = NAME_END.find_at(text, from) {
            let mark = found.as_str().find([':', '#']);
            let end = mark.map_or(found.end(), |mark| found.start() + mark);
            from = end;
            let mut after = text[end..].chars();
            let goes_on = match after.next() {
                Some('.') => after.next().is_some_and(|c| c.is_ascii_alphanumeric()),
                next => next.is_some_and(|c| "(/_".contains(c) || c.is_ascii_alphanumeric()),
            };
            if goes_on {
                continue;
            }
            let start = paths.last().map_or(0, |last| last.at.end);
            let start = start.max(text.floor_char_boundary(end.saturating_sub(LONGEST_PATH)));
            let before = text[start..end].replace('\\', "/");
            if let Some((length, files)) = self.known(&before).or_else(|| self.other(&before)) {
                paths.push(Path { at: end - length..end, files });
            }
        }
        paths
    }

    /// Whether files of the project with this path's ending define anything.
    pub fn is_source(&self, path: &str) -> bool {
        self.ending_like(path).iter().any(|file| has_code(file))
    }

    pub fn ending_like(&self, path: &str) -> &[&'a File] {
        self.by_ending.get(ending_of(name_of(path))).map_or(&[], Vec::as_slice)
    }

    /// The length of the longest path of the project, or end of one, that `text` ends with, and the
    /// files that have it. Knowing the paths lets them hold spaces and brackets.
    fn known(&self, text: &str) -> Option<(usize, Vec<&'a File>)> {
        let last = name_of(text);
        let named = last.char_indices().filter_map(|(at, _)| self.by_name.get(&last[at..]));
        let mut best = (0, Vec::new());
        for &file in named.flatten() {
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

    /// A path that is cut with dots, that starts above the project, or that the project lacks.
    fn other(&self, text: &str) -> Option<(usize, Vec<&'a File>)> {
        let before = text.trim_end_matches(is_path_char);
        let path = &text[before.len()..];
        let is_url = before.ends_with(':') && path.starts_with("//");
        let (stem, ending) = name_of(path).rsplit_once('.')?;
        let is_ending = FILE_ENDINGS.contains(&ending) || self.by_ending.contains_key(ending);
        let cut = path.replace('…', "...");
        let named = self.by_name.get(name_of(&cut).trim_start_matches("...")).into_iter().flatten();
        let files = named.copied().filter(|file| stands_for(&cut, file.path())).collect();
        (is_ending && !is_url && stem.ends_with(is_identifier_char)).then_some((path.len(), files))
    }
}

fn stands_for(written: &str, path: &str) -> bool {
    if written.starts_with('/') && path.contains('/') && written.ends_with(&format!("/{path}")) {
        return true;
    }
    let parts = written.split("..").map(|part| part.trim_matches(['/', '.']));
    let whole = format!("/{path}/");
    let rest = parts.filter(|part| !part.is_empty()).try_fold(whole.as_str(), |rest, part| {
        rest.find(&format!("/{part}/")).map(|at| &rest[at + 1 + part.len()..])
    });
    written.contains("..") && rest.is_some()
}

/// Chinese and Japanese put no space between a word and a path.
fn is_path_char(c: char) -> bool {
    (c.is_alphanumeric() && !is_unspaced(c)) || "_-./\\…".contains(c)
}

pub(super) fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn ending_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, ending)| ending)
}

pub(super) fn stem_of(file: &File) -> &str {
    name_of(file.path()).split('.').next().unwrap_or_default()
}

pub(super) fn has_code(file: &File) -> bool {
    file.outline().chunks.iter().any(|chunk| chunk.kind.is_definition())
}
