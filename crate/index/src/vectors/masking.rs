//! Keeps secrets out of the texts that go to a remote embedder.
//!
//! A text has the words of a secret without its shape, so the file has to tell which they are.

use std::collections::hash_map::Entry;

use dowse_secrets::{Masked, mask_secrets};
use dowse_types::{ChunkKind, words::words};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{ChunkView, File, FileId, Result};

impl File {
    /// The whole text with its secrets hidden. Every line keeps its number.
    pub fn read_masked(&self) -> Result<Masked> {
        if let Some(masked) = self.segment.masked(&self.record).get() {
            return Ok(masked.clone());
        }
        let (source, sensitive) = (self.read()?, &self.outline().sensitive);
        // The blank that stands in for an unread outline knows of no secret.
        self.segment.blob.state.check()?;
        let masked = dowse_secrets::mask_parsed(self.path(), source.text(), sensitive);
        self.segment.blob.state.keep(masked.len());
        Ok(self.segment.masked(&self.record).get_or_init(|| masked).clone())
    }
}

/// For each file that was looked at, the masked words with their lines, ascending.
#[derive(Default)]
pub(super) struct SecretWords(FxHashMap<FileId, Vec<(u32, String)>>);

impl SecretWords {
    /// `text`, which was made from `chunk`, without the words of the secrets in that.
    pub fn remove(&mut self, text: &str, chunk: ChunkView) -> Result<Masked> {
        let in_file = match self.0.entry(chunk.file.id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(masked_words(chunk.file)?),
        };
        let lines = chunk.extent();
        let inside = if chunk.kind == ChunkKind::File {
            &in_file[..]
        } else {
            let rest = &in_file[in_file.partition_point(|&(line, _)| line < lines.start)..];
            &rest[..rest.partition_point(|&(line, _)| line <= lines.end)]
        };
        let secret: FxHashSet<&str> = inside.iter().map(|(_, word)| word.as_str()).collect();
        let is_harmless = |piece: &&str| words(piece).all(|w| !secret.contains(&*w.to_lowercase()));
        // A note may bring a secret that is not in the file, and only its whole form gives that away.
        let masked = mask_secrets(text);
        Ok(mask_secrets(&masked.split(' ').filter(is_harmless).collect::<Vec<_>>().join(" ")))
    }
}

/// The whole file is masked, since a secret may begin before a chunk does.
fn masked_words(file: &File) -> Result<Vec<(u32, String)>> {
    let source = file.read()?;
    let masked = file.read_masked()?;
    let words_of = |line| words(line).map(str::to_lowercase).collect::<FxHashSet<_>>();
    let mut found = Vec::new();
    for (number, (line, masked)) in (1..).zip(source.text().lines().zip(masked.lines())) {
        if line != masked {
            found.extend((&words_of(line) - &words_of(masked)).into_iter().map(|w| (number, w)));
        }
    }
    Ok(found)
}
