//! What is kept of a file to compare it later: names and hashes, and none of its text.

use dowse_index::{ChunkView, File, Key};
use dowse_types::{ChunkKind, Lines, Source};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Version {
    pub path: String,
    pub key: Key,
    /// An owner comes before its members.
    pub symbols: Vec<Symbol>,
}

/// Overloads and the parts of a split definition are one symbol.
pub(super) struct Symbol {
    pub name: String,
    pub kind: ChunkKind,
    pub line: u32,
    pub extent: Lines,
    /// The hashes of its own lines, without those of its members.
    pub contents: Vec<Key>,
    /// The hash of all its lines without its names, which a rename leaves as it is.
    pub shape: Option<Key>,
}

impl Version {
    pub fn of(file: &File) -> Self {
        let source = file.read().ok();
        let (mut symbols, mut places) = (Vec::<Symbol>::new(), FxHashMap::default());
        for chunk in file.chunks().filter(|chunk| chunk.kind.is_definition()) {
            let at = *places.entry(chunk.qualified_name.clone()).or_insert_with(|| {
                symbols.push(Symbol {
                    name: chunk.qualified_name.clone(),
                    kind: chunk.kind,
                    line: chunk.name_line,
                    extent: chunk.extent(),
                    contents: Vec::new(),
                    shape: source.as_ref().map(|source| shape_of(chunk, source)),
                });
                symbols.len() - 1
            });
            symbols[at].contents.push(chunk.content_key());
        }
        Self { path: file.path().to_owned(), key: file.key(), symbols }
    }

    pub fn name(&self) -> &str {
        self.path.rsplit_once('/').map_or(&self.path, |(_, name)| name)
    }

    pub fn shares_half_with(&self, other: &Self) -> bool {
        let names = FxHashSet::from_iter(self.symbols.iter().map(|symbol| &symbol.name));
        let shapes = FxHashSet::from_iter(self.shapes().map(Some));
        let is_shared = |it: &&Symbol| names.contains(&it.name) || shapes.contains(&it.shape);
        let shared = other.symbols.iter().filter(is_shared).count();
        2 * shared >= self.symbols.len().max(other.symbols.len())
    }

    pub fn shapes(&self) -> impl Iterator<Item = Key> {
        self.symbols.iter().filter_map(|symbol| symbol.shape)
    }
}

fn shape_of(chunk: ChunkView, source: &Source) -> Key {
    let ends_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let names = Vec::from_iter(chunk.qualified_name.split(ends_word));
    let mut rest = String::new();
    for piece in source.lines(chunk.extent()).trim_end().split_inclusive(ends_word) {
        let word = piece.trim_end_matches(ends_word);
        rest.push_str(if names.contains(&word) { &piece[word.len()..] } else { piece });
    }
    Key::of(rest)
}
