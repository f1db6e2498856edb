//! Finds a template by the end of its path.

use dowse_types::path;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::resolve::project::{FileId, Project};

/// The files that have a symbol, by their names without endings, alone and after their folder's.
#[derive(Default)]
pub(super) struct Files<'a>(FxHashMap<&'a str, Vec<FileId>>);

impl<'a> Files<'a> {
    /// Has only the files that one of `names` may mean.
    pub fn new(project: &Project<'a>, names: impl Iterator<Item = &'a str>) -> Self {
        let stems = FxHashSet::from_iter(names.map(stem));
        let mut files: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (file, id) in project.files.iter().zip(0..) {
            let (stem, tail) = (stem(file.path), tail(file.path));
            if stems.contains(stem) && file.has_code() {
                files.entry(stem).or_default().push(id);
                if tail != stem {
                    files.entry(tail).or_default().push(id);
                }
            }
        }
        Self(files)
    }

    /// `name` may end with `.*` for any endings. If it starts with `./` or `../`, it is a whole path
    /// from the file. Of the files in several applications, those of the nearest are given.
    pub fn at(&self, project: &Project<'_>, from: FileId, name: &str) -> Vec<FileId> {
        let own = project.file(from);
        let is_relative = name.starts_with("./") || name.starts_with("../");
        let start = if is_relative { own.path.rsplit_once('/').map_or("", |it| it.0) } else { "" };
        let name = path::resolve(start, name.trim_start_matches('/'));
        let bare = name.strip_suffix(".*");
        let root_of = |&id: &FileId| {
            let file = project.file(id);
            let root = match bare {
                Some(bare) => without_endings(file.path).strip_suffix(bare),
                None => file.path.strip_suffix(&name),
            }?;
            let is_whole = root.is_empty() || root.ends_with('/') && !is_relative;
            let is_visible = id != from && (own.is_test || !file.is_test);
            // Only a folder around the file tells which application it belongs to.
            let mut folders = root.split_inclusive('/').zip(own.path.split_inclusive('/'));
            let is_around = folders.all(|(a, b)| a == b);
            (is_whole && is_visible).then_some((id, if is_around { root.len() + 1 } else { 0 }))
        };
        let found =
            Vec::from_iter(self.0.get(tail(&name)).into_iter().flatten().filter_map(root_of));
        let nearest = found.iter().map(|&(_, nearness)| nearness).max();
        found.into_iter().filter(|it| Some(it.1) == nearest).map(|(id, _)| id).collect()
    }
}

pub(super) fn stem(path: &str) -> &str {
    without_endings(path).rsplit('/').next().unwrap_or_default()
}

/// `posts/show` of `app/views/posts/show.html.erb`.
fn tail(path: &str) -> &str {
    let bare = without_endings(path);
    &bare[bare.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at + 1)..]
}

pub(super) fn without_endings(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or_default();
    &path[..path.len() - name.len() + name.find('.').unwrap_or(name.len())]
}
