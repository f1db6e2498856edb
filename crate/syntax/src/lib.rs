//! From a file's text to its facts and cards.
