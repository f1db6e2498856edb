//! Finds the functions of disassembled and decompiled programs by address.

use dowse_index::ChunkView;
use dowse_types::{Addresses, words::identifiers};

use crate::{Result, Searcher, view::ChunkExt};

impl<'a> Searcher<'a> {
    /// The functions that `word` names or lies within, each with that address's line if it has one.
    pub(crate) fn at_address(&self, word: &str) -> Result<Vec<(ChunkView<'a>, Option<u32>)>> {
        let Some(address) = Addresses::parse(word) else { return Ok(Vec::new()) };
        let mut named = self.chunks_named(word);
        named.retain(|chunk| chunk.kind.is_callable() && chunk.is_first_part());
        if !named.is_empty() {
            return Ok(named.into_iter().map(|chunk| (chunk, None)).collect());
        }
        let holds =
            |chunk: &ChunkView| chunk.addresses.is_some_and(|range| range.contains(address));
        let parts: Vec<ChunkView> = self.index.chunks().filter(holds).collect();
        let mut found = Vec::new();
        for function in parts.chunk_by(|a, b| a.first_part().id == b.first_part().id) {
            let (file, extent) = (function[0].file, function[0].extent());
            let source = self.source(file)?;
            // A line starts with its address, perhaps after the name of its section.
            let is_at_address = |&line: &u32| {
                let mut leading = identifiers(source.line(line)).take(2);
                leading.any(|word| u64::from_str_radix(word, 16) == Ok(address))
            };
            found.push(match (extent.start..=extent.end).find(is_at_address) {
                Some(line) => (function[0].part_at(line), Some(line)),
                None => (function[0], None),
            });
        }
        found.sort_by_key(|(chunk, _)| chunk.addresses.is_none_or(|range| range.start != address));
        Ok(found)
    }
}
