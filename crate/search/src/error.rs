/// Why a request has no answer. Each message is whole, and meant for whoever asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// A bad filter or regular expression, or a query past a limit.
    #[error("{0}")]
    BadQuery(String),
    /// No such symbol, file or line.
    #[error("{0}")]
    NotFound(String),
    /// What is stored could not be read.
    #[error("{0}")]
    Damaged(String),
}

impl From<dowse_index::Error> for Error {
    fn from(error: dowse_index::Error) -> Self {
        Self::Damaged(error.to_string())
    }
}

pub type Result<T> = std::result::Result<T, Error>;
