//! What only the command can see of git: the folders above a project, and the user's configuration.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use dowse_intake::{GitConfig, GlobalIgnore};

use super::slashed;

/// The exit code of git when it cannot read its configuration.
const FATAL: i32 = 128;

/// The top of the work tree that holds `folder`.
pub fn work_tree_of(folder: &Path) -> Option<&Path> {
    let ceilings = env::var_os("GIT_CEILING_DIRECTORIES").unwrap_or_default();
    let ceilings: Vec<PathBuf> = env::split_paths(&ceilings).flat_map(fs::canonicalize).collect();
    let is_reached = |above: &&Path| *above == folder || !ceilings.iter().any(|end| end == above);
    let mut folders = folder.ancestors().take_while(is_reached);
    folders.find(|above| above.join(".git").is_file() || above.join(".git/HEAD").is_file())
}

/// Whether unrelated projects lie side by side in this folder, even if it is a repository of dotfiles.
pub fn is_shared(folder: &Path) -> bool {
    let shared = env::home_dir().into_iter().chain([env::temp_dir()]);
    folder.parent().is_none() || shared.flat_map(fs::canonicalize).any(|shared| shared == folder)
}

/// Brings `config` up to what git makes of all its files, and returns those. Git alone knows where
/// they are and which it includes, and `git config` runs none of the programs that they name.
pub fn complete_config(
    config: &mut GitConfig,
    git_folder: &Path,
    work_tree: &Path,
) -> Result<Vec<PathBuf>, String> {
    let mut git = Command::new("git");
    git.args(["--no-pager", "--git-dir"]).arg(slashed(git_folder)).env_remove("GIT_CONFIG");
    let listing = match git.args(["config", "--list", "--show-origin", "--null"]).output() {
        Ok(output) if output.status.code() == Some(FATAL) => {
            return Err(String::from_utf8_lossy(&output.stderr).trim().to_owned());
        }
        // Without git, the defaults hold.
        output => output.map(|output| output.stdout).unwrap_or_default(),
    };
    let listing = String::from_utf8_lossy(&listing);
    let (mut fields, mut files) = (listing.split('\0'), Vec::new());
    let config_home = env::var("XDG_CONFIG_HOME").ok().filter(|folder| !folder.is_empty());
    let mut excludes_file = format!("{}/git/ignore", config_home.as_deref().unwrap_or("~/.config"));
    while let Some((origin, setting)) = fields.next().zip(fields.next()) {
        files.extend(origin.strip_prefix("file:").map(PathBuf::from));
        let (key, value) = setting.split_once('\n').unwrap_or((setting, "true"));
        let is_on = || !matches!(&*value.to_lowercase(), "false" | "no" | "off" | "0" | "");
        match key {
            "core.excludesfile" => value.clone_into(&mut excludes_file),
            "core.ignorecase" => config.ignores_case = is_on(),
            _ => {}
        }
    }
    let path = match excludes_file.strip_prefix("~/") {
        Some(rest) => env::home_dir().map(|home| home.join(rest)),
        None => Some(work_tree.join(&excludes_file)),
    };
    config.global_ignore =
        path.map(|path| GlobalIgnore { path: slashed(&path), shown: excludes_file });
    files.dedup();
    Ok(files)
}
