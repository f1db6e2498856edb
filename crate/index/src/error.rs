use crate::FORMAT_VERSION;

/// Each message is whole, and meant for a person.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not a Dowse index")]
    NotAnIndex,
    #[error(
        "this index has format {0}, from a newer Dowse; this one reads format {FORMAT_VERSION}. \
         Update Dowse to open it"
    )]
    NewerFormat(u32),
    #[error("the index is damaged: {0}")]
    Damaged(String),
    /// The store failed. That says nothing about what it holds.
    #[error("the stored index could not be read: {0}")]
    Unreadable(String),
    #[error("the index is still being rebuilt from its stored text")]
    Unparsed,
    #[error("the embedder's answer cannot be used: {0}")]
    BadVectors(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }

    pub(crate) fn unreadable(cause: impl ToString) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

/// Fails as damage unless what was read `holds`.
pub(crate) fn check(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::damaged(cause)) }
}
