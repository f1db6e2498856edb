//! What can go wrong, by the kind of remedy that it has.

use std::{fmt::Display, time::Duration};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub cause: Cause,
    /// For a person: what happened, and what to do.
    pub message: String,
    /// How long a server asked to be left alone.
    pub(crate) retry_after: Duration,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The folder or archive cannot be read, or holds nothing to index.
    Intake,
    Settings,
    Import,
    Download,
    /// A local model cannot be had or run.
    Model,
    /// An embedding endpoint failed.
    Embedder,
    DiskFull,
    /// The store can be read, but not written.
    ReadOnly,
    Damaged,
    NewerFormat,
    Storage,
    BadQuery,
    /// No such symbol, file or line.
    NotFound,
    Internal,
}

/// An error as the page shows it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Problem {
    pub cause: Cause,
    /// Whole sentences.
    pub message: String,
}

impl Error {
    pub fn new(cause: Cause, message: impl Display) -> Self {
        Self { cause, message: message.to_string(), retry_after: Duration::ZERO }
    }

    pub fn internal(error: impl Display) -> Self {
        Self::new(Cause::Internal, format!("Dowse ran into a fault of its own: {error}"))
    }

    /// Whether all else works: search then goes by keywords and the word table.
    pub fn concerns_only_embedding(&self) -> bool {
        matches!(self.cause, Cause::Model | Cause::Embedder)
    }

    pub fn sentence(&self) -> String {
        let mut sentence = self.message.clone();
        // A message may begin with a path, whose case matters.
        let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
        if sentence.split(' ').next().is_some_and(is_word)
            && let Some(first) = sentence.get_mut(..1)
        {
            first.make_ascii_uppercase();
        }
        if !sentence.ends_with(['.', '?', '!']) {
            sentence.push('.');
        }
        sentence
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        Self { cause: error.cause, message: error.sentence() }
    }
}

impl From<dowse_intake::Error> for Error {
    fn from(error: dowse_intake::Error) -> Self {
        let is_settings = matches!(error, dowse_intake::Error::Settings(_));
        Self::new(if is_settings { Cause::Settings } else { Cause::Intake }, error)
    }
}

impl From<dowse_index::Error> for Error {
    fn from(error: dowse_index::Error) -> Self {
        use dowse_index::Error::{BadVectors, NewerFormat, Unreadable};
        let cause = match error {
            NewerFormat(_) => Cause::NewerFormat,
            BadVectors(_) => Cause::Embedder,
            Unreadable(_) => Cause::Storage,
            _ => Cause::Damaged,
        };
        Self::new(cause, error)
    }
}

impl From<dowse_search::Error> for Error {
    fn from(error: dowse_search::Error) -> Self {
        let cause = match error {
            dowse_search::Error::BadQuery(_) => Cause::BadQuery,
            dowse_search::Error::NotFound(_) => Cause::NotFound,
            dowse_search::Error::Damaged(_) => Cause::Damaged,
        };
        Self::new(cause, error)
    }
}
