//! Finds the symbols that a diff touches, whether or not it has been applied.

use dowse_graph::{SymbolId, SymbolKind};
use dowse_index::{ChunkView, File};
use dowse_types::{ChunkKind, Source, words::identifiers};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Found, HitKind, Results, scope::Scope};
use crate::{
    Certainty, Result, Searcher,
    navigate::DEFAULT_HOPS,
    query::{
        FileDiff,
        diff::{Change, Hunk},
    },
    text::some_of,
    view::FileExt,
};

/// How many files of one name are read to find the one that a diff fits.
const NAMESAKES: usize = 16;

#[derive(Default)]
pub(crate) struct Changes<'a> {
    pub touched: Results<'a>,
    /// The graph's symbols for what is touched.
    pub symbols: Vec<SymbolId>,
    /// Code that still calls a function which the diff has removed.
    pub dangling: Vec<(Found<'a>, String)>,
}

impl<'a> Searcher<'a> {
    /// What a reviewer needs: the symbols touched, their callers, and the tests that reach them.
    pub(super) fn review(&self, files: &[FileDiff], scope: &Scope) -> Result<Results<'a>> {
        let Changes { touched: mut results, symbols, dangling } = self.changes(files)?;
        let mut reached = self.reaching(&symbols, DEFAULT_HOPS);
        reached.retain(|reached| {
            reached.hops == 1 || (reached.is_test && reached.confidence == Certainty::Resolved)
        });
        reached.sort_by_key(|reached| (reached.is_test, reached.confidence));
        let mut seen: FxHashSet<_> = results.found.iter().map(|found| found.chunk.id).collect();
        let callers = dangling
            .into_iter()
            .map(|(found, _)| found)
            .chain(reached.into_iter().map(Found::from));
        results.found.extend(callers.filter(|found| seen.insert(found.chunk.id)));
        results.found.retain(|found| scope.takes(found.chunk));
        Ok(results)
    }

    pub(crate) fn changes(&self, files: &[FileDiff]) -> Result<Changes<'a>> {
        let mut changes = Changes::default();
        let (mut unknown, mut unplaced) = (Vec::new(), Vec::new());
        // A series of commits names a file again and again, and it is read only once.
        let (mut changed, mut places) = (Vec::<(&File, Vec<&Hunk>)>::new(), FxHashMap::default());
        for diff in files {
            let Some(file) = self.changed_file(diff)? else {
                unknown.push(diff.path());
                continue;
            };
            let place = *places.entry(file.id).or_insert_with(|| {
                changed.push((file, Vec::new()));
                changed.len() - 1
            });
            changed[place].1.extend(&diff.hunks);
        }
        for (file, hunks) in changed {
            let source = self.source(file)?;
            let mut touched: FxHashMap<usize, Found> = FxHashMap::default();
            let mut is_placed = true;
            let mut placer = Placer::new(&source);
            for hunk in hunks {
                let placed = placer.place(hunk);
                is_placed &= placed.is_some();
                let (start, own) = placed.unwrap_or((hunk.new_start, Change::Added));
                for (chunk, line) in touched_by(hunk, start, own, file, &source) {
                    let new = || Found::new(chunk, HitKind::Asked, "changed".into(), Vec::new());
                    touched.entry(chunk.at).or_insert_with(new).lines.push(line);
                }
            }
            if !is_placed {
                unplaced.push(self.shown_path(file));
            }
            let mut touched: Vec<Found> = touched.into_values().collect();
            touched.sort_by_key(|found| found.chunk.at);
            for Found { lines, .. } in &mut touched {
                lines.sort_unstable();
                lines.dedup();
            }
            if touched.is_empty() {
                touched.push(Found::new(
                    file.chunk(0),
                    HitKind::Asked,
                    "changed".into(),
                    Vec::new(),
                ));
            }
            changes.symbols.extend(touched.iter().flat_map(|found| self.symbol_of(found.chunk)));
            changes.touched.found.extend(touched);
        }
        changes.dangling = self.dangling_calls(files);
        let notes = &mut changes.touched.notes;
        if !unknown.is_empty() {
            notes.push(format!("Not in the index: {}.", some_of(&unknown)));
        }
        if !unplaced.is_empty() {
            notes.push(format!(
                "The diff fits neither before nor after in {}, so its line numbers were trusted.",
                some_of(&unplaced.iter().map(String::as_str).collect::<Vec<_>>())
            ));
        }
        Ok(changes)
    }

    /// Git's paths start at the root, and those of `diff -u` or `git diff --relative` where the user
    /// stands. The project may also be a folder within the repository, or around it. Where that leaves
    /// a choice, the hunks' text decides.
    fn changed_file(&self, diff: &FileDiff) -> Result<Option<&'a File>> {
        let paths = || [&diff.new_path, &diff.old_path].into_iter().flatten();
        let exact = |path: &String| [self.index.find_file(path), self.file_at(path)];
        let mut files: Vec<&File> = paths().flat_map(exact).flatten().collect();
        if files.is_empty() && paths().count() == 2 {
            files.extend(paths().flat_map(|path| self.files_meant(path)).take(NAMESAKES));
        }
        files.dedup_by_key(|file| file.id);
        for &file in files.iter().filter(|_| files.len() > 1) {
            let source = self.source(file)?;
            let mut placer = Placer::new(&source);
            let has_text = |hunk: &Hunk, own| hunk.side(own).next().is_some();
            if diff
                .hunks
                .iter()
                .all(|hunk| placer.place(hunk).is_some_and(|at| has_text(hunk, at.1)))
            {
                return Ok(Some(file));
            }
        }
        Ok(files.first().copied())
    }

    fn dangling_calls(&self, files: &[FileDiff]) -> Vec<(Found<'a>, String)> {
        let lines = files.iter().flat_map(|file| &file.hunks).flat_map(|hunk| &hunk.lines);
        let removed = lines.filter(|(change, _)| *change == Change::Removed);
        let mut names: FxHashSet<&str> =
            removed.filter_map(|(_, text)| defined_name(text)).collect();
        let graph = self.index.graph();
        if !names.is_empty() {
            let callable = graph.symbols().filter(|symbol| symbol.kind != SymbolKind::Field);
            callable.for_each(|symbol| _ = names.remove(symbol.name));
        }
        if names.is_empty() {
            return Vec::new();
        }
        let calls = graph.calls().filter(|call| names.contains(call.name));
        let found = calls.map(|call| {
            let chunk = self.numbered(call.file).innermost(call.line);
            let reason = format!("calls {}, which the diff removes", call.name);
            let kind = HitKind::Calling(Certainty::Possible);
            (Found::new(chunk, kind, reason, vec![call.line]), call.name.to_owned())
        });
        found.collect()
    }
}

/// The function that `line` starts to define, in the languages that have a keyword for it.
fn defined_name(line: &str) -> Option<&str> {
    let (head, _) = line.split_once('(')?;
    let mut words = identifiers(head)
        .skip_while(|word| !matches!(*word, "def" | "defp" | "fn" | "fun" | "func" | "function"));
    words.nth(1)
}

/// Finds where hunks stand in a file that may have moved on since.
struct Placer<'s> {
    lines: Vec<&'s str>,
    /// How many more lines may be compared, so that repetitive files cost no more than others.
    effort: usize,
}

impl<'s> Placer<'s> {
    fn new(source: &'s Source) -> Self {
        Self { lines: source.text().lines().map(str::trim_end).collect(), effort: 20_000_000 }
    }

    /// The hunk's first line, and which of its changed lines the file has.
    fn place(&mut self, hunk: &Hunk) -> Option<(u32, Change)> {
        let sides = [(Change::Added, hunk.new_start), (Change::Removed, hunk.old_start)];
        let fits = sides.into_iter().filter_map(|(own, stated)| {
            let side: Vec<&str> = hunk.side(own).map(str::trim_end).collect();
            // The side with fewer lines often fits both before and after.
            Some((std::cmp::Reverse(side.len()), self.nearest(&side, stated)?, own))
        });
        fits.min_by_key(|fit| fit.0).map(|(_, start, own)| (start, own))
    }

    fn nearest(&mut self, side: &[&str], stated: u32) -> Option<u32> {
        if side.is_empty() {
            return Some(stated);
        }
        let stated = (stated as usize).saturating_sub(1).min(self.lines.len());
        let outwards =
            (0..=self.lines.len()).flat_map(|step| [stated.checked_sub(step), Some(stated + step)]);
        for start in outwards.flatten() {
            let lines = self.lines.get(start..).unwrap_or_default();
            let same = lines.iter().zip(side).take_while(|(a, b)| a == b).count();
            if same == side.len() {
                return Some(start as u32 + 1);
            }
            self.effort = self.effort.checked_sub(same + 1)?;
        }
        None
    }
}

/// The chunks that a hunk changes, each with a line, given that the file has its `own` lines.
fn touched_by<'a>(
    hunk: &Hunk,
    start: u32,
    own: Change,
    file: &'a File,
    source: &Source,
) -> Vec<(ChunkView<'a>, u32)> {
    let mut touched = Vec::new();
    let mut line = start;
    for run in hunk.lines.chunk_by(|a, b| (a.0 == Change::Kept) == (b.0 == Change::Kept)) {
        let before = touched.len();
        let mut other_text = None;
        for (change, text) in run {
            let is_blank = text.trim().is_empty();
            if *change == own && !is_blank && (1..=file.line_count()).contains(&line) {
                touched.push((file.innermost(line), line));
            }
            match [Change::Kept, own].contains(change) {
                true => line += 1,
                false => other_text = other_text.or((!is_blank).then_some(text)),
            }
        }
        if let Some(text) = other_text.filter(|_| touched.len() == before) {
            touched.push(around_gap(file, source, line, text));
        }
    }
    touched
}

/// The chunk to which `text` belongs, if it stood just before the line `next`.
fn around_gap<'a>(file: &'a File, source: &Source, next: u32, text: &str) -> (ChunkView<'a>, u32) {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let next = next.clamp(1, file.line_count() + 1);
    let previous = (1..next).rev().find(|&line| !source.line(line).trim().is_empty()).unwrap_or(1);
    let mut chunk = file.innermost(previous);
    // Where blocks end by indentation, a line can be added to one after its last.
    while !chunk.extent().contains(next)
        && indent(text) <= indent(source.line(chunk.extent().start))
        && let Some(parent) = chunk.owner()
    {
        chunk = parent;
    }
    // A decorator or a doc comment belongs to what follows.
    let is_lead_in = ["@", "#[", "///", "["].iter().any(|mark| text.trim_start().starts_with(mark));
    if is_lead_in && !chunk.kind.is_callable() && next <= file.line_count() {
        let following = file.innermost(next);
        if following.kind != ChunkKind::File {
            return (following, next);
        }
    }
    (chunk, previous)
}
