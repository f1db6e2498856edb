//! Asks questions of small projects, indexed by the real parser.

mod browse;
mod context;
mod diffs;
mod evidence;
mod navigate;
mod patterns;
mod places;
mod project;
mod properties;
mod ranking;
mod tools;
mod uploads;
mod viewpoint;
