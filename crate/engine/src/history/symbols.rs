//! Which symbols differ between two versions of a file.

use dowse_types::{ChunkKind, Lines};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ChangeKind::{self, Added, Changed, Removed, Renamed},
    SymbolChange,
    version::{Symbol, Version},
};

/// For a file that came or went.
pub(super) fn all_of(file: &Version, change: ChangeKind) -> Vec<SymbolChange> {
    match file.symbols.as_slice() {
        [] => vec![of_file(file, change)],
        symbols => symbols.iter().map(|symbol| of_symbol(file, symbol, change)).collect(),
    }
}

pub(super) fn between(before: &Version, after: &Version) -> Vec<SymbolChange> {
    let mut changes = Vec::new();
    if before.path != after.path {
        changes
            .push(SymbolChange { formerly: Some(before.path.clone()), ..of_file(after, Renamed) });
    }
    let old = FxHashMap::from_iter(before.symbols.iter().map(|symbol| (&symbol.name, symbol)));
    let kept = FxHashSet::from_iter(after.symbols.iter().map(|symbol| &symbol.name));
    let mut gone = Vec::from_iter(before.symbols.iter().filter(|it| !kept.contains(&it.name)));
    // A renamed symbol's members are as they were, and go with it.
    let mut renamed = Vec::<Lines>::new();
    let mut edits = Vec::new();
    for symbol in &after.symbols {
        if let Some(old) = old.get(&symbol.name) {
            edits.extend(
                (old.contents != symbol.contents).then(|| of_symbol(after, symbol, Changed)),
            );
        } else if !renamed.iter().any(|owner| owner.contains(symbol.line)) {
            let is_same = |old: &&Symbol| {
                old.kind == symbol.kind && old.shape.is_some() && old.shape == symbol.shape
            };
            let Some(old) = gone.iter().copied().find(is_same) else {
                edits.push(of_symbol(after, symbol, Added));
                continue;
            };
            gone.retain(|other| !old.extent.contains(other.line));
            renamed.push(symbol.extent);
            let formerly = Some(old.name.clone());
            edits.push(SymbolChange { formerly, ..of_symbol(after, symbol, Renamed) });
        }
    }
    edits.extend(gone.into_iter().map(|symbol| of_symbol(after, symbol, Removed)));
    if edits.is_empty() && before.key != after.key {
        edits.push(of_file(after, Changed));
    }
    changes.extend(edits);
    changes
}

fn of_file(file: &Version, change: ChangeKind) -> SymbolChange {
    let (path, qualified_name) = (file.path.clone(), String::new());
    SymbolChange { change, path, line: 1, qualified_name, kind: ChunkKind::File, formerly: None }
}

fn of_symbol(file: &Version, symbol: &Symbol, change: ChangeKind) -> SymbolChange {
    let qualified_name = symbol.name.clone();
    SymbolChange { line: symbol.line, qualified_name, kind: symbol.kind, ..of_file(file, change) }
}
