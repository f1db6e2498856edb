//! The layouts of what cannot be made again: text, catalog, notes and their anchors. Vectors are a
//! [`Table`](crate::vectors::Table).
//!
//! They are frozen, so none of them holds a type that the rest of Dowse is free to change. A test
//! pins their bytes. See `docs/format.md`.

mod anchors;
pub(crate) mod catalog;
mod notes;
mod sources;
#[cfg(test)]
mod tests;

pub(crate) use anchors::Anchor;
pub(crate) use sources::{SourceRecord, Sources, SourcesWriter};
