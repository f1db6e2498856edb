//! Where the user stands: paths that they type start there, and so do those that they are shown.

use dowse_types::path::{is_absolute, is_within, relative, resolve};

/// The default is the root of a project that is on no disk.
#[derive(Clone, Debug, Default)]
pub struct Viewpoint {
    /// The absolute path of the project's root, with `/`, in each way that the user may spell it.
    pub roots: Vec<String>,
    /// The user's folder, from the root.
    pub folder: String,
}

impl Viewpoint {
    pub(crate) const ROOT: &Self = &Self { roots: Vec::new(), folder: String::new() };

    /// A path from the root, as it opens from the user's folder.
    pub fn show(&self, path: &str) -> String {
        Some(relative(&self.folder, path)).filter(|way| !way.is_empty()).unwrap_or("./".into())
    }

    /// The path from the root that `typed` means, if it leads into the project.
    pub(crate) fn locate(&self, typed: &str) -> Option<String> {
        let path = resolve(&self.folder, typed);
        if !is_absolute(typed) && !is_within(&path, "..") {
            return Some(path);
        }
        self.roots.iter().find_map(|root| {
            let whole = resolve(root, &path);
            is_within(&whole, root).then(|| whole[root.len()..].trim_start_matches('/').to_owned())
        })
    }

    /// The same, but only if `typed` says where it starts: `./a`, `../a` or `/project/a`.
    pub(crate) fn locate_anchored(&self, typed: &str) -> Option<String> {
        let is_anchored = is_absolute(typed) || is_within(typed, ".") || is_within(typed, "..");
        self.locate(typed).filter(|_| is_anchored)
    }
}
