//! The graph of small projects, read by the real parsers.

mod annotation;
mod languages;
mod limits;
mod project;
