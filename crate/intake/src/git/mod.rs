//! What git leaves out: the files that `git ls-files --cached --others --exclude-standard` omits.

mod repository;
mod tracked;

use std::rc::Rc;

pub(crate) use repository::DotGit;
use repository::Repository;
pub use repository::{GitConfig, GitFolders, GlobalIgnore};

use crate::{
    Error, Files,
    encoding::text_of,
    limits::RULE_FILE_BYTES,
    names::SkipReason,
    path::join,
    patterns::{Case, Patterns, innermost},
    rule_files::whole,
};

pub(crate) const GITIGNORE: &str = ".gitignore";

/// What a repository makes of a folder in its work tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Membership {
    /// It tracks something in the folder.
    Tracked,
    Untracked,
    Ignored,
}

/// What the repository around a project makes of it, if there is one.
pub fn membership(files: &mut dyn Files) -> Result<Option<Membership>, Error> {
    Ok(GitRules::down_to_project(files)?.map(|rules| rules.membership()))
}

/// Git's rules in one folder. Its paths start at the top of the work tree.
#[derive(Clone, Default)]
pub(crate) struct GitRules {
    repository: Option<Rc<Repository>>,
    /// The path of the project's root, if the work tree is around the project.
    project: Rc<str>,
    /// How long the path of the work tree is, if that is inside the project.
    work_tree_bytes: usize,
    /// The weakest first.
    ignores: Vec<Rc<Patterns>>,
    /// Git writes `info/exclude` into every clone, so only a `.gitignore` shows that build output
    /// is listed.
    pub has_gitignore: bool,
    /// Set in an ignored folder that is walked for what git tracks in it.
    ignored: Option<SkipReason>,
}

impl GitRules {
    /// What the folders above a project say. One that they ignore was opened on purpose, and stands alone.
    pub fn above_project(files: &mut dyn Files) -> Result<Self, Error> {
        let rules = Self::down_to_project(files)?;
        Ok(rules.filter(|rules| rules.membership() != Membership::Ignored).unwrap_or_default())
    }

    fn down_to_project(files: &mut dyn Files) -> Result<Option<Self>, Error> {
        let Some(project) = files.path_in_work_tree() else { return Ok(None) };
        let names: Vec<&str> = project.split('/').collect();
        let way_up = |depth: usize| vec![".."; names.len() - depth].join("/");
        let Some(dot_git) = DotGit::read(&way_up(0), files) else { return Ok(None) };
        let mut rules = Self::of_work_tree("", dot_git.open(files)?)?;
        for depth in 0..names.len() {
            let path = join(&way_up(depth), GITIGNORE);
            if let Some(bytes) = whole(&path, files.read_git_file(&path, RULE_FILE_BYTES + 1))? {
                rules.add_gitignore(&names[..depth].join("/"), &path, &bytes)?;
            }
            rules = rules.enter(&names[..=depth].join("/"), false);
        }
        Ok(Some(Self { project: project.as_str().into(), ..rules }))
    }

    fn of_work_tree(folder: &str, repository: Repository) -> Result<Self, Error> {
        let repository = Rc::new(repository);
        let mut rules = Self {
            repository: Some(repository.clone()),
            work_tree_bytes: folder.len(),
            ..Self::default()
        };
        for (shown, text) in &repository.excludes {
            rules.ignores.push(Rc::new(Patterns::of_file("", shown, text, rules.case())?));
        }
        Ok(rules)
    }

    fn membership(&self) -> Membership {
        match (self.tracks_any_in(&self.project), &self.ignored) {
            (true, _) => Membership::Tracked,
            (false, None) => Membership::Untracked,
            (false, Some(_)) => Membership::Ignored,
        }
    }

    /// For a folder that is a second checkout of what is indexed anyway.
    pub fn copy_skip_reason(&self, dot_git: &DotGit, files: &mut dyn Files) -> Option<SkipReason> {
        let is_copy = dot_git.is_copy(self.repository.as_deref(), files);
        is_copy.then(|| SkipReason::ignored("a copy of the project: it is a linked git worktree"))
    }

    /// Outer rules stop at a submodule or nested repository, unless its files are tracked out there.
    pub fn add_repository(
        &mut self,
        folder: &str,
        dot_git: &DotGit,
        files: &mut dyn Files,
    ) -> Result<(), Error> {
        let is_nested = dot_git.is_whole && !self.tracks_any_in(&self.in_work_tree(folder));
        if is_nested || (folder.is_empty() && self.repository.is_none()) {
            *self = Self::of_work_tree(folder, dot_git.open(files)?)?;
        }
        Ok(())
    }

    pub fn add_gitignore(&mut self, folder: &str, shown: &str, bytes: &[u8]) -> Result<(), Error> {
        let base = self.in_work_tree(folder);
        self.ignores.push(Rc::new(Patterns::of_file(&base, shown, &text_of(bytes), self.case())?));
        self.has_gitignore = true;
        Ok(())
    }

    /// No rule holds against what is tracked.
    pub fn skip_reason(&self, path: &str, is_folder: bool) -> Option<SkipReason> {
        let path = self.in_work_tree(path);
        let is_tracked = || {
            self.repository.as_ref().is_some_and(|repository| repository.tracked.has(&path))
                || (is_folder && self.tracks_any_in(&path))
        };
        self.ignoring(&path, is_folder).filter(|_| !is_tracked())
    }

    /// The rules inside `folder`, before its own files are read.
    pub fn enter(&self, folder: &str, is_forced: bool) -> Self {
        let ignored = self.ignoring(&self.in_work_tree(folder), true).filter(|_| !is_forced);
        Self { ignored, ..self.clone() }
    }

    fn ignoring(&self, path: &str, is_folder: bool) -> Option<SkipReason> {
        self.ignored.clone().or_else(|| {
            let rule = innermost(&self.ignores, path, is_folder)?;
            (!rule.is_negated()).then(|| rule.skip_reason())
        })
    }

    fn tracks_any_in(&self, folder: &str) -> bool {
        self.repository.as_ref().is_some_and(|repository| repository.tracked.has_any_in(folder))
    }

    fn in_work_tree(&self, path: &str) -> String {
        match path[self.work_tree_bytes..].trim_start_matches('/') {
            "" => self.project.to_string(),
            rest => join(&self.project, rest),
        }
    }

    fn case(&self) -> Case {
        match &self.repository {
            Some(repository) if repository.config.ignores_case => Case::Ignored,
            _ => Case::Counts,
        }
    }
}
