//! The evidence that ranks a hit, and how that is put to a person.

use std::fmt;

use dowse_types::FileRole;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// BM25 over the chunk's name, signature, doc and body, and how much of the query they cover.
    Text,
    /// How much of the chunk's name the query spells out.
    Name,
    /// The query names this very symbol.
    Symbol,
    /// Abbreviations, longer forms, and neighbouring words written as one.
    WordForms,
    /// BM25 over the whole file.
    File,
    /// The file's name and folders.
    Path,
    /// The cosine of the chunk's vectors to the query's.
    Meaning,
    /// The same for the file's card and its nearest chunks.
    FileMeaning,
    /// Definitions over other code, and the product's own code over tests and the like.
    Priors,
    /// Whether the query names a symbol, describes what one function does, or gives a topic.
    Intent,
    /// The chance of each file, given to its best chunk alone.
    Variety,
}

impl Signal {
    pub const ALL: [Self; 11] = [
        Self::Text,
        Self::Name,
        Self::Symbol,
        Self::WordForms,
        Self::File,
        Self::Path,
        Self::Meaning,
        Self::FileMeaning,
        Self::Priors,
        Self::Intent,
        Self::Variety,
    ];
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    /// One that added to the score.
    Signal(Signal),
    /// It ranks lower for its file's role.
    Lowered(FileRole),
    /// The fallback found this word inside a longer one.
    Contains(String),
    /// The fallback took a word of the query for a slip for this one.
    Resembles(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Contains(word) => return write!(formatter, "contains “{word}”"),
            Self::Resembles(word) => return write!(formatter, "has “{word}”, spelled alike"),
            Self::Signal(Signal::Text | Signal::WordForms) => "has the words",
            Self::Signal(Signal::Name) => "its name matches",
            Self::Signal(Signal::Symbol) => "defines the symbol",
            Self::Signal(Signal::File) => "its file has the words",
            Self::Signal(Signal::Path) => "its path matches",
            Self::Signal(Signal::Meaning) => "close in meaning",
            Self::Signal(Signal::FileMeaning) => "its file is close in meaning",
            Self::Signal(Signal::Intent) => "the kind of code asked for",
            Self::Signal(Signal::Priors) | Self::Lowered(FileRole::Source) => {
                "the project's own code"
            }
            Self::Signal(Signal::Variety) => "from another file",
            Self::Lowered(FileRole::Test) => "lower as a test",
            Self::Lowered(FileRole::Example) => "lower as an example",
            Self::Lowered(FileRole::Documentation) => "lower as documentation",
            Self::Lowered(FileRole::Vendored) => "lower as vendored code",
            Self::Lowered(FileRole::Generated) => "lower as generated code",
        })
    }
}
