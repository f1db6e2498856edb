//! Secrets that their own shape, or the syntax around them, gives away.

mod patterns;
mod private_keys;
mod vendors;

use std::ops::Range;

pub fn find(text: &str) -> Vec<Range<usize>> {
    [vendors::find, patterns::find, private_keys::find].iter().flat_map(|find| find(text)).collect()
}

/// The lines of a data file that are neither blank nor comments.
fn entries(data: &str) -> impl Iterator<Item = &str> {
    data.lines().filter(|line| !line.is_empty() && !line.starts_with("# "))
}
