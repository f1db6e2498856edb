//! Finds the source of each frame of a stack trace.

use dowse_index::ChunkView;
use dowse_types::ChunkKind;
use rustc_hash::FxHashSet;

use super::{Found, HitKind, Results};
use crate::{Searcher, counted, query::Frame};

/// Distinct ones: a runaway recursion repeats a few.
const MAX_FRAMES: usize = 200;

/// Where other people's code is installed.
const LIBRARY_FOLDERS: &[&str] = &[
    "site-packages/",
    "dist-packages/",
    "lib/python",
    "node_modules/",
    "node:",
    "/rustc/",
    ".cargo/registry/",
    ".rustup/",
    "/pkg/mod/",
    "/usr/local/go/",
    "/usr/lib/",
    "/gems/",
];

impl<'a> Searcher<'a> {
    pub(crate) fn frames(&self, frames: &[Frame]) -> Results<'a> {
        let mut results = Results::default();
        let mut seen = FxHashSet::default();
        let mut distinct =
            frames.iter().zip(1..).filter(|(f, _)| seen.insert((&f.path, f.line, &f.function)));
        let (mut outside, mut moved) = (0, 0);
        for (frame, number) in distinct.by_ref().take(MAX_FRAMES) {
            let Some((chunk, line)) = self.source_of(frame) else {
                outside += 1;
                continue;
            };
            moved += usize::from(line != frame.line);
            let reason = format!("frame {number} of {}", frames.len());
            match results.found.iter_mut().find(|found| found.chunk.id == chunk.id) {
                Some(found) => {
                    found.lines.extend(line.filter(|line| !found.lines.contains(line)));
                    found.reasons.push(reason);
                }
                None => results.found.push(Found::new(
                    chunk,
                    HitKind::Asked,
                    reason,
                    line.into_iter().collect(),
                )),
            }
        }
        if outside > 0 && frames.len() > 1 {
            results.notes.push(format!("Outside this project: {}.", counted(outside, "frame")));
        }
        if moved > 0 {
            results.notes.push(format!(
                "The trace seems to come from another version: {} found by name, not by line.",
                counted(moved, "frame")
            ));
        }
        if distinct.next().is_some() {
            results.notes.push(format!("Only the innermost {MAX_FRAMES} frames were looked up."));
        }
        results
    }

    /// The chunk of a frame, and its line if that still holds.
    fn source_of(&self, frame: &Frame) -> Option<(ChunkView<'a>, Option<u32>)> {
        if frame.path.is_empty() {
            let owner_and_name = frame.function[frame.function.len().saturating_sub(2)..].join(".");
            let found = self.named(&owner_and_name).into_iter().next();
            return found.map(|definition| (definition.chunk, None));
        }
        let library_depth = depth_in_library(&frame.path);
        let mut best = None;
        for like in self.files_like(&frame.path) {
            // The project itself may be installed as a library, but then more than a name agrees,
            // unless the project's folder is the package.
            let is_package = like.has_all_of_file && library_depth == Some(like.shared + 1);
            if !is_package && library_depth.is_some_and(|depth| like.shared < depth.min(2)) {
                continue;
            }
            let at_line = frame.line.and_then(|line| like.file.chunk_at(line));
            let name = frame.function.last();
            let is_named =
                |chunk: &ChunkView| chunk.kind.is_definition() && Some(&chunk.name) == name;
            let by_name = like.file.chunks().filter(is_named).min_by_key(|chunk| {
                let owner = chunk.qualified_name.rsplit('.').nth(1);
                let has_owner = frame.function.iter().any(|name| Some(name.as_str()) == owner);
                (
                    !has_owner,
                    !chunk.kind.is_callable(),
                    chunk.name_line.abs_diff(frame.line.unwrap_or(0)),
                )
            });
            let path_agrees = match library_depth {
                Some(depth) => like.shared >= depth,
                None => like.has_all_of_file || like.has_all_of_given || like.shared > 1,
            };
            // Only the file's name agrees, and no function is where the frame has one.
            let is_namesake = |chunk: ChunkView| {
                let in_function = name.is_some_and(|name| name.starts_with(char::is_alphabetic));
                let is_value = matches!(chunk.kind, ChunkKind::Constant | ChunkKind::Import);
                like.shared == 1 && !like.has_all_of_given && in_function && is_value
            };
            let (sureness, found) = match (at_line, by_name) {
                (Some(chunk), _) if name.is_some_and(|name| self.runs_in(chunk, name)) => {
                    (3, (chunk, frame.line))
                }
                (_, Some(chunk)) if path_agrees => (2, (chunk, None)),
                (Some(chunk), _) if path_agrees && !is_namesake(chunk) => (1, (chunk, frame.line)),
                _ => continue,
            };
            if best.as_ref().is_none_or(|(known, _)| *known < sureness) {
                best = Some((sureness, found));
            }
        }
        best.map(|(_, found)| found)
    }

    /// Whether code in `chunk` may run under this name: its own, an owner's or a nested function's.
    fn runs_in(&self, chunk: ChunkView, name: &str) -> bool {
        let mut nested = self.index.graph().symbols_in(chunk.file.id.0);
        chunk.name == name
            || chunk.qualified_name.split('.').any(|owner| owner == name)
            || nested.any(|symbol| symbol.name == name && chunk.extent().contains(symbol.line))
    }
}

/// How many names follow the folder of installed libraries, if `path` leads through one.
fn depth_in_library(path: &str) -> Option<usize> {
    let path = path.replace('\\', "/").to_lowercase();
    let ends = LIBRARY_FOLDERS.iter().filter_map(|mark| Some(path.rfind(mark)? + mark.len()));
    ends.max().map(|end| path[end..].split('/').count())
}
