//! Makes the graph's blob from the files' references, and from the blob before it if there is one.

use std::collections::BTreeMap;
use std::sync::Arc;

use dowse_graph::{LinkGraph, Sources};
use dowse_types::References;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::appendix::{self, LinkedFile};
use super::chunk_map::ChunkMap;
use super::links::graph_in;
use crate::store::{Blob, BlobReader, codec};
use crate::{Error, Key, Result, Snapshot};

/// All that is needed to link a project.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    /// The packed references of the segments' pages.
    pages: Vec<ByteBuf>,
    /// The packed chunk maps of each segment.
    maps: Vec<ByteBuf>,
    files: Vec<FileToLink>,
    previous: Option<ByteBuf>,
}

#[derive(Serialize, Deserialize)]
struct FileToLink {
    path: String,
    language: String,
    linking: Key,
    chunk_count: u32,
    /// Its page, and its place in that.
    references: (usize, usize),
    /// Its segment, and its slot in that.
    map: (usize, usize),
}

impl Snapshot {
    pub(super) fn link(&self) -> Result<Link> {
        let (mut pages, mut maps, mut files) = (Vec::new(), Vec::new(), Vec::new());
        let (mut page_numbers, mut segment_numbers) = (BTreeMap::new(), BTreeMap::new());
        for file in self.files() {
            let (segment, slot, summary) = (&file.segment, file.record.slot, &file.record.summary);
            let page = segment.pages().partition_point(|slots| slots.end <= slot);
            let page_number =
                *page_numbers.entry((&segment.blob.name, page)).or_insert(pages.len());
            if page_number == pages.len() {
                pages.push(segment.packed_references(page)?.to_vec().into());
            }
            let segment_number = *segment_numbers.entry(&segment.blob.name).or_insert(maps.len());
            if segment_number == maps.len() {
                maps.push(segment.packed_chunk_maps()?.to_vec().into());
            }
            files.push(FileToLink {
                path: file.path().to_owned(),
                language: summary.language.clone(),
                linking: summary.linking,
                chunk_count: summary.chunk_count,
                references: (page_number, slot - segment.pages()[page].start),
                map: (segment_number, slot),
            });
        }
        let previous = self.derived.links.as_ref().and_then(|links| links.blob.as_ref());
        let previous = previous.map(|blob| blob.to_blob()).transpose()?;
        let previous = previous.map(|blob| Arc::unwrap_or_clone(blob.bytes).into());
        Ok(Link { pages, maps, files, previous })
    }
}

impl Link {
    /// The bytes of the graph's blob, which do not depend on the previous one.
    pub fn run(mut self) -> Result<Vec<u8>> {
        let previous = self.previous.take().map(|bytes| BlobReader::new(bytes.into_vec()));
        let earlier = previous.as_ref().map(graph_in).unwrap_or_default();
        let sections = Arc::new(earlier.update(self.sources()?).sections);
        let maps = self.chunk_maps()?;
        let linked = |&FileToLink { ref path, linking, chunk_count, .. }: &FileToLink| LinkedFile {
            path: Key::of(path),
            linking,
            chunk_count,
        };
        let files = Vec::from_iter(self.files.iter().map(linked));
        let shared = Arc::clone(&sections);
        let graph = LinkGraph::open(move |at| shared[at].clone());
        let appendix = appendix::sections(&graph, &files, &maps);
        drop(graph);

        // Most sections outlive an edit, and inflating one costs far less than deflating it.
        let deflate = |(at, section): (usize, &Vec<u8>)| {
            let old = previous.as_ref().and_then(|blob| blob.section(at).ok());
            let same = old.filter(|old| codec::inflate(old).is_ok_and(|old| old == *section));
            same.map_or_else(|| codec::deflate(section), |old| old.to_vec())
        };
        let deflated = Vec::from_iter(sections.iter().chain(&appendix).enumerate().map(deflate));
        Ok(Blob::join(deflated.iter().map(Vec::as_slice)))
    }

    /// A page is unpacked only from its first file to its last.
    fn sources(&mut self) -> Result<Sources> {
        let mut packed = std::mem::take(&mut self.pages);
        let mut last_files = vec![0; packed.len()];
        self.files.iter().enumerate().for_each(|(at, file)| last_files[file.references.0] = at);
        let (mut sources, mut unpacked) = (Sources::default(), BTreeMap::new());
        for (at, file) in self.files.iter().enumerate() {
            let (number, place) = file.references;
            let mut page: Vec<References> = match unpacked.remove(&number) {
                Some(page) => page,
                None => codec::unpack(&std::mem::take(&mut packed[number]))?,
            };
            let own = page.get_mut(place).map(std::mem::take);
            let own = own.ok_or_else(|| Error::damaged("a file's references are missing"))?;
            sources.add(&file.path, &file.language, own);
            unpacked.extend((at < last_files[number]).then_some((number, page)));
        }
        Ok(sources)
    }

    fn chunk_maps(&self) -> Result<Vec<ChunkMap>> {
        let segments = self.maps.iter().map(|packed| codec::unpack(packed));
        let mut segments: Vec<Vec<ChunkMap>> = segments.collect::<Result<_>>()?;
        let map_of = |&FileToLink { map: (segment, slot), chunk_count, .. }: &FileToLink| {
            segments[segment].get_mut(slot).map(std::mem::take).filter(|map| map.fits(chunk_count))
        };
        let maps: Option<Vec<_>> = self.files.iter().map(map_of).collect();
        maps.ok_or_else(|| Error::damaged("a file's outline is missing or contradicts itself"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_that_names_no_such_chunk_is_damage() {
        let link = |step: i32, parent: u32| {
            let map = (vec![1u32, 1], vec![0, step], vec![[0u8; 2]; 2], vec![0, parent]);
            let file = FileToLink {
                path: "a".into(),
                language: "text".into(),
                linking: Key::default(),
                chunk_count: 2,
                references: (0, 0),
                map: (0, 0),
            };
            Link {
                pages: vec![codec::pack(&vec![References::default()]).into()],
                maps: vec![codec::pack(&vec![map]).into()],
                files: vec![file],
                previous: None,
            }
        };
        assert!(link(1, 0).run().is_ok());
        for (step, parent) in [(1, 47), (2, 0), (-1, 0)] {
            assert!(matches!(link(step, parent).run(), Err(Error::Damaged(_))));
        }
    }
}
