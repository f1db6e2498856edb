//! From a query to ranked hits and packed context.
//!
//! A [`Searcher`] answers every question about an index. It embeds nothing itself: a method that
//! ends in `_wants` names the text whose vector the host should pass to the method it is named for.

mod api;
mod browse;
mod chat;
mod context;
mod error;
mod evidence;
mod find;
mod locate;
mod navigate;
mod query;
pub mod rank;
mod text;
mod tokens;
mod tools;
mod view;
mod viewpoint;

pub use api::*;
pub use chat::*;
use dowse_index::Snapshot;
use dowse_secrets::{mask_file, mask_secrets};
pub use error::{Error, Result};
pub use evidence::*;
pub use text::counted;
use text::{fixed_regex, shortened};
pub use tokens::estimate_tokens;
pub use tools::{INSTRUCTIONS, tool_definitions};
pub use viewpoint::Viewpoint;

/// The questions that an index answers. Making one costs nothing.
#[derive(Clone, Copy)]
pub struct Searcher<'a> {
    index: &'a Snapshot,
    viewpoint: &'a Viewpoint,
}

impl<'a> Searcher<'a> {
    pub fn new(index: &'a Snapshot) -> Self {
        Self { index, viewpoint: Viewpoint::ROOT }
    }

    pub fn seen_from(self, viewpoint: &'a Viewpoint) -> Self {
        Self { viewpoint, ..self }
    }
}
