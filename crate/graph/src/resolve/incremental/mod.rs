//! Lets a pass take over the links of the files that an edit does not concern.
//!
//! Each file's sites are resolved with nothing remembered from other files, so its links depend
//! only on what was read meanwhile. [`Project`](super::project::Project) notes a key for each name,
//! definition and space that it hands out, found or not. [`Digests`] has a hash for each key, of all
//! that stands under it, without any position. A file's seal joins the digests of its keys, and its
//! links hold as long as the seal does.
//!
//! A rule need know nothing of this, if it keeps to two things. What it remembers is dropped in
//! `Resolver::forget`. And a table of its own over the whole project lists definitions under their
//! own names, or else is added to the digests.

mod digests;
mod memo;
mod modules;
mod previous;
mod reads;
mod terms;

pub(super) use digests::Digests;
pub(super) use memo::Memo;
pub(super) use previous::Previous;
pub(super) use reads::{PATHS, Reads};
