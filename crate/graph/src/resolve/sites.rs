//! Hands each site to the rules for its kind.

use dowse_types::{LinkKind, Site, Term};

use super::{
    Resolver,
    incremental::PATHS,
    project::{DefId, FileId},
    targets::Namesakes,
};
use crate::{
    Confidence,
    draft::{Manner, Outcome},
};

/// Where a site leads. [`Link`](crate::Link) explains the fields.
#[derive(Clone)]
pub(super) struct Resolution {
    pub kind: LinkKind,
    pub confidence: Confidence,
    pub call: Option<Confidence>,
    pub targets: Vec<DefId>,
    pub is_super: bool,
    pub is_cut: bool,
}

impl Resolution {
    pub fn new(kind: LinkKind, confidence: Confidence, targets: Vec<DefId>) -> Self {
        Self { kind, confidence, call: None, targets, is_super: false, is_cut: false }
    }
}

impl From<Resolution> for Outcome {
    fn from(Resolution { kind, confidence, call, targets, is_super, is_cut }: Resolution) -> Self {
        Self { manner: Manner { kind, confidence, call, is_super, is_cut }, targets }
    }
}

impl Resolver<'_> {
    /// `None` if the site is no call, and names nothing of the project's.
    pub fn resolve_site(
        &mut self,
        file: FileId,
        site: &Site,
        namesakes: &Namesakes,
    ) -> Option<Resolution> {
        self.refuel();
        if let Term::Spelled(path) = self.term(file, site.term) {
            return self.resolve_spelled(file, site.kind, path);
        }
        match site.kind {
            LinkKind::Call => self.resolve_call(file, site, namesakes),
            LinkKind::Template => {
                self.project.reads.note(PATHS);
                self.resolve_template(file, site)
            }
            _ => self.resolve_use(file, site),
        }
    }
}
