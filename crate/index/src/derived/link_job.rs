//! Makes the graph's blob from the files' references, and from the blob before it if there is one.

use std::collections::BTreeMap;
use std::sync::Arc;

use dowse_graph::{LinkGraph, Sources};
use dowse_types::References;
use serde::{Deserialize, Serialize};

use super::appendix::{self, LinkedFile};
use super::chunk_map::ChunkMap;
use crate::store::{Blob, Bytes, Sections, codec};
use crate::{Error, Key, Result, Snapshot};

/// Of the previous graph, which makes a megabyte or two.
const SECTIONS_IN_READ: usize = 64;

/// All that is needed to link a project.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Link {
    /// By segment: the packed references of its pages.
    pages: Vec<Sections>,
    /// By segment: its packed chunk maps.
    maps: Vec<Sections>,
    files: Vec<FileToLink>,
    previous: Vec<Sections>,
}

#[derive(Clone, Serialize, Deserialize)]
struct FileToLink {
    path: String,
    language: String,
    linking: Key,
    chunk_count: u32,
    segment: usize,
    slot: usize,
    /// That of its segment with its references, and its place there.
    page: usize,
    place: usize,
}

impl Snapshot {
    pub(super) fn link(&self) -> Result<Link> {
        let (mut pages, mut maps, mut files) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = BTreeMap::new();
        for file in self.files() {
            let (segment, slot, summary) = (&file.segment, file.record.slot, &file.record.summary);
            let number = *numbers.entry(&segment.blob.name).or_insert_with(|| {
                pages.push(segment.all_packed_references());
                maps.push(segment.packed_chunk_maps());
                maps.len() - 1
            });
            let page = segment.pages().partition_point(|slots| slots.end <= slot);
            files.push(FileToLink {
                path: file.path().to_owned(),
                language: summary.language.clone(),
                linking: summary.linking,
                chunk_count: summary.chunk_count,
                segment: number,
                slot,
                page,
                place: slot - segment.pages()[page].start,
            });
        }
        let mut previous = Vec::new();
        if let Some(blob) = self.derived.links.as_ref().and_then(|links| links.blob.as_ref()) {
            let count = blob.section_count()?;
            let from = |at| Sections::Unread(blob.clone(), at..count.min(at + SECTIONS_IN_READ));
            previous.extend((0..count).step_by(SECTIONS_IN_READ).map(from));
        }
        Ok(Link { pages, maps, files, previous })
    }
}

impl Link {
    /// The bytes of the graph's blob, which do not depend on the previous one.
    pub fn run(mut self) -> Result<Vec<u8>> {
        let previous = self.previous.iter().map(Sections::read).collect::<Result<Vec<_>>>()?;
        let previous = Arc::new(previous.concat());
        let packed = Arc::clone(&previous);
        let earlier = LinkGraph::open(move |at| {
            packed.get(at).and_then(|section| codec::inflate(section).ok()).unwrap_or_default()
        });
        let sections = Arc::new(earlier.update(self.sources()?).sections);
        let appendix = self.appendix(Arc::clone(&sections))?;

        // Most sections outlive an edit, and inflating one costs far less than deflating it.
        let deflate = |(at, section): (usize, &Vec<u8>)| {
            let is_same = |old: &&Bytes| codec::inflate(old).is_ok_and(|old| old == *section);
            let same = previous.get(at).filter(is_same).cloned();
            same.unwrap_or_else(|| codec::deflate(section).into())
        };
        let deflated = Vec::from_iter(sections.iter().chain(&appendix).enumerate().map(deflate));
        Ok(Blob::join(deflated.iter().map(|section| &**section)))
    }

    /// A page is unpacked only from its first file to its last.
    fn sources(&mut self) -> Result<Sources> {
        let pages = std::mem::take(&mut self.pages).into_iter().map(|pages| pages.read());
        let mut packed: Vec<_> = pages.collect::<Result<_>>()?;
        let last_files = self.files.iter().map(|file| (file.segment, file.page)).zip(0..);
        let last_files = BTreeMap::from_iter(last_files);
        let (mut sources, mut unpacked) = (Sources::default(), BTreeMap::new());
        for (file, at) in self.files.iter().zip(0..) {
            let key = (file.segment, file.page);
            let mut page: Vec<References> = match unpacked.remove(&key) {
                Some(page) => page,
                None => codec::unpack(&std::mem::take(&mut packed[file.segment][file.page]))?,
            };
            let own = page.get_mut(file.place).map(std::mem::take);
            let own = own.ok_or_else(|| Error::damaged("a file's references are missing"))?;
            sources.add(&file.path, &file.language, own);
            unpacked.extend((at < last_files[&key]).then_some((key, page)));
        }
        Ok(sources)
    }

    fn appendix(&self, sections: Arc<Vec<Vec<u8>>>) -> Result<Vec<Vec<u8>>> {
        let linked = |&FileToLink { ref path, linking, chunk_count, .. }: &FileToLink| LinkedFile {
            path: Key::of(path),
            linking,
            chunk_count,
        };
        let files = Vec::from_iter(self.files.iter().map(linked));
        let graph = LinkGraph::open(move |at| sections[at].clone());
        Ok(appendix::sections(&graph, &files, &self.chunk_maps()?))
    }

    fn chunk_maps(&self) -> Result<Vec<ChunkMap>> {
        let segments = self.maps.iter().map(|packed| codec::unpack(&packed.read()?[0]));
        let mut segments: Vec<Vec<ChunkMap>> = segments.collect::<Result<_>>()?;
        let map_of = |&FileToLink { segment, slot, chunk_count, .. }: &FileToLink| {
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
        let one = |section: Vec<u8>| vec![Sections::Received(vec![section.into()])];
        let link = |step: i32, parent: u32| {
            let map = (vec![1u32, 1], vec![0, step], vec![[0u8; 2]; 2], vec![0, parent]);
            let file = FileToLink {
                path: "a".into(),
                language: "text".into(),
                linking: Key::default(),
                chunk_count: 2,
                segment: 0,
                slot: 0,
                page: 0,
                place: 0,
            };
            Link {
                pages: one(codec::pack(&vec![References::default()])),
                maps: one(codec::pack(&vec![map])),
                files: vec![file],
                previous: Vec::new(),
            }
        };
        assert!(link(1, 0).run().is_ok());
        for (step, parent) in [(1, 47), (2, 0), (-1, 0)] {
            assert!(matches!(link(step, parent).run(), Err(Error::Damaged(_))));
        }
    }
}
