//! Finds the template or component that a site renders.

use dowse_types::Site;

use super::{Resolver, project::FileId, sites::Resolution};

impl Resolver<'_> {
    pub fn resolve_template(&mut self, _file: FileId, _site: &Site) -> Option<Resolution> {
        None
    }
}
