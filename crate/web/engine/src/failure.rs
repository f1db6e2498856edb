//! Errors as the page shows them.

use std::fmt::Display;

use wasm_bindgen::prelude::*;

/// Becomes an `Error` named `dowse:CAUSE`, with a cause of `Problem` in www/src/engine/types.ts.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    cause: &'static str,
    message: String,
}

impl Failure {
    /// `message` may be a clause, as Rust's errors are. It is made a sentence.
    pub fn new(cause: &'static str, message: impl Display) -> Self {
        let mut message = message.to_string();
        if let Some(first) = message.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        if !message.ends_with('.') {
            message.push('.');
        }
        Self { cause, message }
    }

    pub fn internal(error: impl Display) -> Self {
        Self::new("internal", format!("Dowse ran into a fault of its own: {error}"))
    }

    pub fn disk_full() -> Self {
        Self::new(
            "disk-full",
            "The browser has no room to store this. What was stored before is intact. \
             Delete a project that you no longer need, or free some disk space, then try again",
        )
    }

    fn newer_database() -> Self {
        Self::new(
            "newer-format",
            "A newer Dowse has upgraded this browser's projects. They are untouched: \
             reload to get that version",
        )
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        let error = js_sys::Error::new(&failure.message);
        error.set_name(&format!("dowse:{}", failure.cause));
        error.into()
    }
}

impl From<tsify::Error> for Failure {
    fn from(error: tsify::Error) -> Self {
        Self::internal(error)
    }
}

impl From<dowse_intake::Error> for Failure {
    fn from(error: dowse_intake::Error) -> Self {
        let is_settings = matches!(error, dowse_intake::Error::Settings(_));
        Self::new(if is_settings { "settings" } else { "intake" }, error)
    }
}

impl From<dowse_index::Error> for Failure {
    fn from(error: dowse_index::Error) -> Self {
        use dowse_index::Error::{BadVectors, NewerFormat};
        let cause = match error {
            NewerFormat(_) => "newer-format",
            BadVectors(_) => "embedder",
            _ => "damaged",
        };
        Self::new(cause, error)
    }
}

impl From<rexie::Error> for Failure {
    fn from(error: rexie::Error) -> Self {
        use idb::Error::{DomException, TransactionOpenFailed};
        let rexie::Error::IdbError(error) = error else { return Self::internal(error) };
        let exception = match &error {
            DomException(exception) => Some(exception),
            TransactionOpenFailed(value) => value.dyn_ref(),
            _ => None,
        };
        match exception.map(web_sys::DomException::name).as_deref() {
            Some("QuotaExceededError") => Self::disk_full(),
            Some("VersionError") => Self::newer_database(),
            // rexie closes the connection at once for a tab that wants to upgrade the database.
            Some("InvalidStateError") => Self::new(
                "storage",
                "The browser's storage was upgraded by a newer Dowse in another tab, or cleared. \
                 Reload this page",
            ),
            _ => Self::new(
                "storage",
                format!(
                    "The browser's storage failed ({error}). Check that this site may store data, \
                     and reload"
                ),
            ),
        }
    }
}
