//! Relations, as sorted pairs of numbers in sections of their own.

use crate::columns::{Decoder, Encoder};

const PAIRS_IN_SECTION: usize = 1 << 14;

#[derive(Clone, Copy)]
pub(crate) enum Relation {
    /// The key of a name, and a page with a symbol of that name.
    PagesDefining,
    /// A symbol, and a page with a link to it.
    PagesUsing,
    /// The key of a name, and a page with a link of that name whose candidates were cut.
    PagesCutting,
    /// A symbol, and a file with one that it owns.
    FilesOfMembers,
    Supertypes,
    Subtypes,
    Overridden,
    Overriders,
    /// A constructor, and a type whose creation runs it.
    Constructed,
    Constructors,
    /// Between files.
    Imports,
}

pub(super) const RELATIONS: usize = Relation::Imports as usize + 1;

/// Each section with its first left number. No left number is in two of them.
pub(super) fn encode(mut pairs: &[(u32, u32)]) -> Vec<(u32, Vec<u8>)> {
    let mut sections = Vec::new();
    while let Some(&(first, _)) = pairs.first() {
        let (last, _) = pairs[PAIRS_IN_SECTION.min(pairs.len()) - 1];
        let part;
        (part, pairs) = pairs.split_at(pairs.partition_point(|pair| pair.0 <= last));
        let mut section = Encoder::default();
        section.gaps(part.iter().map(|pair| pair.0));
        section.gaps(part.iter().map(|pair| pair.1));
        sections.push((first, section.0));
    }
    sections
}

pub(super) fn decode(bytes: &[u8]) -> Vec<(u32, u32)> {
    let mut section = Decoder(bytes);
    section.gaps().into_iter().zip(section.gaps()).collect()
}

pub(crate) fn sorted(mut pairs: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
    pairs.sort_unstable_by_key(|&(left, right)| u64::from(left) << 32 | u64::from(right));
    pairs.dedup();
    pairs
}

/// What stands to the right of `left` in sorted pairs.
pub(super) fn rights(pairs: &[(u32, u32)], left: u32) -> impl Iterator<Item = u32> {
    let rest = &pairs[pairs.partition_point(|pair| pair.0 < left)..];
    rest.iter().take_while(move |pair| pair.0 == left).map(|pair| pair.1)
}
