//! When to read, parse, embed and store, for the page and the command alike.
//!
//! The engine does no I/O, reads no clock and starts no thread: it is `async` code on one thread,
//! and asks its [`Host`] for all of that. Dropping a future cancels its work, and loses nothing
//! that was finished.
//!
//! A [`Project`] keeps one index up to date and answers from it; the command and the MCP server use
//! one directly. A [`Library`] is all the projects in a store, one of them open, as the page shows
//! them.

mod embedder;
mod error;
mod history;
mod host;
mod library;
mod progress;
mod project;
mod record;
mod task;
mod walk;

pub use embedder::{EmbedderChoice, EmbeddingRequest, Endpoint};
pub use error::{Cause, Error, Problem, Result};
pub use history::{ChangeKind, SymbolChange};
pub use host::*;
pub use library::{
    Client, ExportFile, Library, Likeness, Query, QueryAnswer, Request, SameNameAnswer,
    SameNameQuestion, Summary, Unfinished, Update,
};
pub use progress::{Progress, Stage};
pub use project::{Answered, Event, Listener, Options, Project, Role};
pub use record::{ProjectRecord, ProjectSettings, SettingsChange, SourceKind};
pub use walk::{Folder, walk_folder};
