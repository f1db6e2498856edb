//! Relations, as sorted pairs of numbers in sections of their own.

use super::columns::{Decoder, Encoder};
use crate::{draft::Draft, hash::key_of};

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

/// In the order of [`Relation`]. `page_of_file` is by file.
pub(super) fn of(draft: &Draft<'_>, page_of_file: &[u32]) -> [Vec<(u32, u32)>; RELATIONS] {
    let key = |name: u32| key_of(draft.names[name as usize]);
    let named = draft.symbols.iter().filter(|symbol| symbol.name != 0);
    let defining = named.map(|symbol| (key(symbol.name), page_of_file[symbol.file as usize]));
    let (mut using, mut cutting) = (Vec::new(), Vec::new());
    let mut last_page = vec![None; draft.symbols.len()];
    for (file, &page) in draft.files.iter().zip(page_of_file) {
        for link in &file.links {
            let outcome = &draft.outcomes[link.outcome as usize];
            for &target in &outcome.targets {
                if last_page[target as usize].replace(page) != Some(page) {
                    using.push((target, page));
                }
            }
            cutting.extend(outcome.manner.is_cut.then(|| (key(link.name), page)));
        }
    }
    let turned = |pairs: &[(u32, u32)]| pairs.iter().map(|&(left, right)| (right, left)).collect();
    let Draft { inherits, overrides, constructs, imports, .. } = draft;
    [
        defining.collect(),
        using,
        cutting,
        draft.symbols.iter().filter_map(|symbol| Some((symbol.owner?, symbol.file))).collect(),
        inherits.clone(),
        turned(inherits),
        overrides.clone(),
        turned(overrides),
        constructs.clone(),
        turned(constructs),
        imports.clone(),
    ]
    .map(sorted)
}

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
