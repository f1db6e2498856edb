//! Asks questions of small projects, indexed by the real parser.

mod breakdowns;
mod browse;
mod diffs;
mod grams;
mod navigate;
mod patterns;
mod places;
mod project;
mod properties;
mod ranking;
mod references;
mod viewpoint;
