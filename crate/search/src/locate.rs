//! Finds the project's file for a path that may be partial, or from another machine.

use crate::{Error, Result, Searcher, view::FileExt};
use dowse_index::File;

/// A file whose path ends as a given one does.
#[derive(Clone, Copy)]
pub(crate) struct Likeness<'a> {
    pub file: &'a File,
    /// How many of the last names agree, the file's own included.
    pub shared: usize,
    /// The given path ends with the whole of the file's.
    pub has_all_of_file: bool,
    /// The file's path ends with the whole of the given one.
    pub has_all_of_given: bool,
}

impl<'a> Searcher<'a> {
    /// The files with the name that `given` ends in, the most alike first.
    pub(crate) fn files_like(&self, given: &str) -> Vec<Likeness<'a>> {
        let given = normalize(given);
        let names: Vec<&str> =
            given.rsplit('/').filter(|name| !matches!(*name, "" | ".")).collect();
        let names = names.split(|name| *name == "..").next().unwrap_or_default();
        let Some(last) = names.first() else { return Vec::new() };
        let ends_alike = |file: &&File| {
            let start = file.path().len().checked_sub(last.len());
            start.is_some_and(|at| {
                file.path().as_bytes()[at..].eq_ignore_ascii_case(last.as_bytes())
            })
        };
        let likeness = |file: &'a File| {
            let pairs = file.path().rsplit('/').zip(names);
            let shared = pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
            let has_all_of_file = shared == file.path().split('/').count();
            let has_all_of_given = shared == names.len();
            (shared > 0).then_some(Likeness { file, shared, has_all_of_file, has_all_of_given })
        };
        let mut found: Vec<_> =
            self.index.files().iter().filter(ends_alike).filter_map(likeness).collect();
        found.sort_by_key(|Likeness { file, shared, has_all_of_file, .. }| {
            (
                std::cmp::Reverse(*shared),
                !has_all_of_file,
                !given.ends_with(file.path()),
                file.order(),
            )
        });
        found
    }

    /// The files that a person may mean by `given`: all that end with it, or the one it ends with.
    pub(crate) fn files_meant(&self, given: &str) -> Vec<&'a File> {
        if let Some(file) = self.index.find_file(given) {
            return vec![file];
        }
        let found = self.files_like(given);
        let best = found.iter().take_while(|like| like.shared == found[0].shared);
        let meant = best.filter(|like| like.has_all_of_file || like.has_all_of_given);
        meant.map(|like| like.file).collect()
    }

    pub(crate) fn one_file(&self, given: &str) -> Result<&'a File> {
        match self.files_meant(given).as_slice() {
            [] => Err(self.no_such_file(given)),
            [file] => Ok(file),
            several => {
                let paths: Vec<&str> = several.iter().take(8).map(|file| file.path()).collect();
                Err(Error::BadQuery(format!(
                    "{} files are called {given:?}. Give more of the path: {}.",
                    several.len(),
                    paths.join(", ")
                )))
            }
        }
    }

    pub(crate) fn no_such_file(&self, given: &str) -> Error {
        let covers = |skipped: &&dowse_types::Skipped| {
            let rest = given.strip_prefix(skipped.path.trim_end_matches('/'));
            rest.is_some_and(|rest| rest.is_empty() || (skipped.folder && rest.starts_with('/')))
        };
        Error::NotFound(match self.index.skipped().iter().find(covers) {
            Some(skipped) => format!("{given:?} is not indexed: {}", skipped.reason),
            None => format!("File not found: {given:?} is not in the index."),
        })
    }
}

/// With `/` between names, and without what a URL adds.
fn normalize(path: &str) -> String {
    let path = path.trim().replace('\\', "/");
    if !path.contains("://") {
        return path;
    }
    let mut pieces = path.split(['?', '#']).next().unwrap_or_default().split('%');
    let mut bytes: Vec<u8> = pieces.next().unwrap_or_default().into();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend([b'%'].into_iter().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
