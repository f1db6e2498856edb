//! Finds a work tree's repository from its `.git`, and reads what that says about files.

use dowse_types::path::resolve;

use super::tracked::Tracked;
use crate::{
    Error, Files,
    encoding::text_of,
    limits::{GIT_INDEX_BYTES, RULE_FILE_BYTES},
    path::{is_inside_project, join},
    rule_files::whole,
};

const POINTER_BYTES: u64 = 4096;

/// Each is a path from the project's root, or an absolute one.
pub struct GitFolders {
    pub work_tree: String,
    /// Holds the index.
    pub own: String,
    /// Holds what all work trees of the repository share.
    pub common: String,
}

/// The settings of git that bear on which files count.
#[derive(Default)]
pub struct GitConfig {
    pub ignores_case: bool,
    pub(super) is_bare: bool,
    pub global_ignore: Option<GlobalIgnore>,
}

/// The file that `core.excludesFile` names.
pub struct GlobalIgnore {
    pub path: String,
    /// As the user wrote it, for reasons.
    pub shown: String,
}

impl GitConfig {
    /// The two lines that `git init` and `git clone` put into a repository's own `config`.
    fn written_by_git(config: &[u8]) -> Self {
        let config = text_of(config);
        let has = |line: &str| config.lines().any(|own| own.trim().eq_ignore_ascii_case(line));
        Self {
            ignores_case: has("ignorecase = true"),
            is_bare: has("bare = true"),
            ..Self::default()
        }
    }
}

/// A `.git` folder, or a `.git` file that points to one.
pub(crate) struct DotGit {
    folders: GitFolders,
    /// Git takes no notice of a `.git` folder that lacks a `HEAD`.
    pub is_whole: bool,
}

pub(super) struct Repository {
    pub common_folder: String,
    pub config: GitConfig,
    pub tracked: Tracked,
    /// The names and texts of the ignore files that hold in the whole work tree, the weakest first.
    pub excludes: Vec<(String, String)>,
}

impl DotGit {
    pub fn read(work_tree: &str, files: &mut dyn Files) -> Option<Self> {
        let path = join(work_tree, ".git");
        let (own, is_whole) = match line_of(&path, files) {
            Some(line) => (resolve(work_tree, line.strip_prefix("gitdir: ")?), true),
            None => (path.clone(), line_of(&join(&path, "HEAD"), files).is_some()),
        };
        let common = line_of(&join(&own, "commondir"), files);
        let common = resolve(&own, &common.unwrap_or_default());
        Some(Self {
            folders: GitFolders { work_tree: work_tree.to_owned(), own, common },
            is_whole,
        })
    }

    /// Whether this is a linked worktree of the repository `around` it, or of another in the project.
    pub(super) fn is_copy(&self, around: Option<&Repository>, files: &mut dyn Files) -> bool {
        let Some((common, name)) = self.folders.own.rsplit_once("/worktrees/") else {
            return false;
        };
        // A browser does not say where the project is, so each end of the path is tried from its root.
        let ends = common.match_indices('/').map(|(at, _)| &common[at + 1..]).chain([common]);
        let in_project = ends.filter(|end| is_inside_project(end));
        let in_project = in_project.filter(|end| end.rsplit('/').next() == Some(".git"));
        let mut originals: Vec<&str> = match around {
            Some(repository) if repository.config.is_bare => return false,
            _ => in_project.collect(),
        };
        originals.extend(around.map(|repository| repository.common_folder.as_str()));
        let knows_it = |git| line_of(&format!("{git}/worktrees/{name}/commondir"), files).is_some();
        originals.into_iter().any(knows_it)
    }

    pub(super) fn open(&self, files: &mut dyn Files) -> Result<Repository, Error> {
        let GitFolders { work_tree, own, common } = &self.folders;
        let config = files.read_git_file(&join(common, "config"), RULE_FILE_BYTES);
        let mut config = GitConfig::written_by_git(&config.unwrap_or_default().unwrap_or_default());
        files.complete_git_config(&mut config, &self.folders).map_err(|cause| {
            Error::UnreadableRules { path: "git's configuration".to_owned(), cause }
        })?;
        config.is_bare &= own == common;

        let mut excludes = Vec::new();
        if let Some(GlobalIgnore { path, shown }) = &config.global_ignore {
            let bytes = whole(shown, files.read_git_file(path, RULE_FILE_BYTES + 1))?;
            excludes.extend(bytes.map(|bytes| (shown.clone(), text_of(&bytes))));
        }
        let shown = join(work_tree, ".git/info/exclude");
        let read = files.read_git_file(&join(common, "info/exclude"), RULE_FILE_BYTES + 1);
        let bytes = whole(&shown, Ok(read.unwrap_or_default()))?;
        excludes.extend(bytes.map(|bytes| (shown, text_of(&bytes))));

        let read = |name: &str| files.read_git_file(&join(own, name), GIT_INDEX_BYTES).ok()?;
        let tracked = Tracked::read(config.ignores_case, read);
        Ok(Repository { common_folder: common.clone(), config, tracked, excludes })
    }
}

fn line_of(path: &str, files: &mut dyn Files) -> Option<String> {
    let bytes = files.read_git_file(path, POINTER_BYTES).ok()??;
    Some(String::from_utf8_lossy(&bytes).trim_end().replace('\\', "/"))
}
