//! Joins the files' routes, prefixes and mounts into whole routes, and leads requests to them.

mod matching;

use dowse_types::Site;

use super::{
    Resolver,
    project::{DefId, FileId},
    sites::Resolution,
};

#[derive(Default)]
pub(super) struct JoinedRoutes {
    pub routes: Vec<JoinedRoute>,
    /// Sites of the kind `Route`, each with its file and the handlers that it leads to.
    pub links: Vec<(FileId, Site, Resolution)>,
}

pub(super) struct JoinedRoute {
    pub method: String,
    pub path: String,
    pub tail: crate::Tail,
    pub framework: String,
    /// Where the route is declared.
    pub file: FileId,
    pub line: u32,
    /// It need have no name, and may be a file.
    pub handler: Option<DefId>,
}

impl Resolver<'_> {
    pub fn join_routes(&mut self) -> JoinedRoutes {
        JoinedRoutes::default()
    }
}
