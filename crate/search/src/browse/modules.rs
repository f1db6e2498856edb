//! Divides a project into about a dozen modules, and counts the calls between them.

use std::{cmp::Reverse, collections::BTreeMap};

use dowse_index::{File, FileId};
use rustc_hash::FxHashMap;

use crate::{Module, ModuleDependency, Searcher};

const ENOUGH: usize = 10;
const MOST: usize = 16;

struct Group<'a> {
    path: &'a str,
    files: Vec<&'a File>,
    is_divisible: bool,
}

impl<'a> Searcher<'a> {
    /// The largest module first, and the most used dependency.
    pub fn modules(&self, files: &[&'a File]) -> (Vec<Module>, Vec<ModuleDependency>) {
        let groups = divide(files);
        let members =
            groups.iter().flat_map(|group| group.files.iter().map(|file| (file.id, group.path)));
        let module_of: FxHashMap<FileId, &str> = members.collect();
        let mut calls = BTreeMap::<(&str, &str), usize>::new();
        for (from, to, count) in self.index.calls_between_files() {
            if let Some((from, to)) = module_of.get(&from).zip(module_of.get(&to))
                && from != to
            {
                *calls.entry((from, to)).or_default() += count as usize;
            }
        }
        let dependencies = calls.into_iter().map(|((from, to), calls)| ModuleDependency {
            from: from.into(),
            to: to.into(),
            calls,
        });
        let mut dependencies: Vec<_> = dependencies.collect();
        dependencies.sort_by_key(|dependency| Reverse(dependency.calls));
        let module = |group: &Group| Module {
            path: group.path.into(),
            files: group.files.len(),
            lines: group.lines(),
        };
        (groups.iter().map(module).collect(), dependencies)
    }
}

/// Opens the largest folder again and again. What finds no room stays with its folder.
fn divide<'a>(files: &[&'a File]) -> Vec<Group<'a>> {
    let mut groups = vec![Group { path: "", files: files.to_vec(), is_divisible: true }];
    while groups.len() < ENOUGH
        && let Some(at) = groups.iter().position(|group| group.is_divisible)
    {
        let folder = groups.remove(at);
        let mut children = folder.children();
        children.sort_by_cached_key(|child| Reverse(child.lines()));
        let room = MOST - groups.len();
        if children.len() > room {
            let files = children.drain(room - 1..).flat_map(|child| child.files).collect();
            children.push(Group { path: folder.path, files, is_divisible: false });
        }
        groups.extend(children);
        groups.sort_by_cached_key(|group| Reverse(group.lines()));
    }
    groups
}

impl<'a> Group<'a> {
    fn lines(&self) -> u64 {
        self.files.iter().map(|file| u64::from(file.line_count())).sum()
    }

    fn children(&self) -> Vec<Group<'a>> {
        let mut children = BTreeMap::<&str, Vec<&File>>::new();
        for &file in &self.files {
            let path = file.path();
            let end =
                path[self.path.len()..].find('/').map_or(path.len(), |at| self.path.len() + at + 1);
            children.entry(&path[..end]).or_default().push(file);
        }
        let group =
            |(path, files): (&'a str, _)| Group { path, files, is_divisible: path.ends_with('/') };
        children.into_iter().map(group).collect()
    }
}
