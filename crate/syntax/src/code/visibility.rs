//! Who may use a definition, by its language's rules.

use std::collections::BTreeMap;

use dowse_types::{ChunkKind, Visibility};
use rustc_hash::FxHashMap;

use super::{names, walk::Scope};
use crate::{language::VisibilityRules, layout::Piece};

/// `modifiers` is the declaration up to the name.
pub(super) fn of(
    name: &str,
    modifiers: &str,
    set: Option<Visibility>,
    scope: &Scope,
    rules: &VisibilityRules,
) -> Visibility {
    if scope.in_function && !scope.holds_methods {
        return Visibility::Private;
    }
    let is_special = name.starts_with("__") && name.ends_with("__");
    let is_hidden = rules.private_prefixes.iter().any(|prefix| name.starts_with(prefix));
    if is_hidden && !is_special {
        return Visibility::Private;
    }
    let by_name =
        (rules.capital && name.starts_with(char::is_uppercase)).then_some(Visibility::Public);
    let by_place = || match scope.holds_methods {
        true => scope.visibility.or(rules.member),
        false => stated(modifiers, &rules.top_level_keywords).or(scope.visibility),
    };
    stated(modifiers, &rules.keywords)
        .or(set)
        .or(by_name)
        .or_else(by_place)
        .unwrap_or(rules.default)
}

/// What one of these lines of attributes says.
pub(super) fn by_attribute(attributes: &str, rules: &VisibilityRules) -> Option<Visibility> {
    let is_there =
        |start: &str| attributes.lines().any(|line| line.trim_start().starts_with(start));
    rules.attributes.iter().find(|(start, _)| is_there(start)).map(|(_, &visibility)| visibility)
}

/// The first keyword in `text`. One with a restriction, such as `pub(crate)`, is looked up whole,
/// then as `pub(`.
pub(super) fn stated(text: &str, keywords: &BTreeMap<String, Visibility>) -> Option<Visibility> {
    text.split([' ', '\n', '\t', ':']).find_map(|word| {
        let restricted = || keywords.get(word.get(..=word.find(['(', '['])?)?);
        keywords.get(word).or_else(restricted).copied()
    })
}

/// Applies export lists, and statements such as Ruby's `private :name`.
pub(super) fn apply_lists<'a>(
    pieces: &mut [Piece],
    listed: impl Iterator<Item = (&'a str, Visibility)>,
    rules: &VisibilityRules,
) {
    let listed: FxHashMap<_, _> =
        listed.map(|(name, visibility)| (names::unquoted(name), visibility)).collect();
    if !listed.is_empty() {
        apply(pieces, &listed, true, rules.unlisted);
    }
}

fn apply(
    pieces: &mut [Piece],
    listed: &FxHashMap<&str, Visibility>,
    is_top_level: bool,
    unlisted: Option<Visibility>,
) {
    for Piece { chunk, members } in pieces.iter_mut().filter(|p| p.chunk.kind.is_definition()) {
        match listed.get(chunk.name.as_str()).copied() {
            // An export names a top-level definition, not a member that is called the same.
            Some(Visibility::Public) if !is_top_level => {}
            Some(visibility) => chunk.visibility = visibility,
            None if is_top_level && chunk.kind != ChunkKind::Module => {
                chunk.visibility = unlisted.unwrap_or(chunk.visibility);
            }
            None => {}
        }
        apply(members, listed, false, unlisted);
    }
}
