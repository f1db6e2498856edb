//! Refuses a project that is too large, and says which parts of it make it so.

use std::{cmp::Reverse, collections::BTreeMap};

use dowse_types::Listing;

use crate::{Error, limits::Size};

const NAMED_PARTS: usize = 3;

/// Fails if the listed files together have more than `limit` bytes.
pub fn check_size(listing: &Listing, limit: u64) -> Result<(), Error> {
    let sizes = listing.files.iter().map(|file| (file.path.as_str(), file.size));
    let bytes = sizes.clone().map(|(_, size)| size).sum();
    if bytes <= limit {
        return Ok(());
    }
    let largest = largest_parts(sizes, |bytes| Size(bytes).to_string());
    Err(Error::TooLarge { bytes, limit, largest })
}

pub(crate) fn too_many_files(Listing { files, skipped }: &Listing) -> Error {
    let paths = files.iter().map(|file| &file.path).chain(skipped.iter().map(|skip| &skip.path));
    let counts = paths.map(|path| (path.as_str(), 1));
    Error::TooManyFiles { largest: largest_parts(counts, |count| count.to_string()) }
}

/// A folder that holds nearly everything is no help to name, so its own parts are named.
fn largest_parts<'a>(
    weights: impl Iterator<Item = (&'a str, u64)> + Clone,
    show: fn(u64) -> String,
) -> String {
    let (total, mut folder) = (weights.clone().map(|(_, weight)| weight).sum::<u64>(), "");
    loop {
        let mut parts = BTreeMap::<&str, u64>::new();
        for (path, weight) in weights.clone().filter(|(path, _)| path.starts_with(folder)) {
            let end = path[folder.len()..].find('/').map_or(path.len(), |at| folder.len() + at + 1);
            *parts.entry(&path[..end]).or_default() += weight;
        }
        let mut parts = Vec::from_iter(parts);
        parts.sort_by_key(|&(_, weight)| Reverse(weight));
        match parts.first() {
            Some(&(part, weight)) if part.ends_with('/') && weight * 10 > total * 9 => {
                folder = part
            }
            _ => {
                let named = parts.iter().take(NAMED_PARTS);
                let named = named.map(|&(part, weight)| format!("{part} ({})", show(weight)));
                return Vec::from_iter(named).join(", ");
            }
        }
    }
}
