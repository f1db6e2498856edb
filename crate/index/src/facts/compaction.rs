//! Rewrites segments that hold a removed file, are mostly dead, or are small and many.

use dowse_types::FileFacts;
use serde::{Deserialize, Serialize};

use super::catalog::{Content, Place};
use super::writer::{SegmentBytes, SegmentWriter};
use super::{Facts, Segment};
use crate::durable::SourceRecord;
use crate::{Batch, Result};

/// A segment with less live text than this is small.
const SMALL_BYTES: u64 = Batch::BYTES / 4;
/// So many small segments are merged.
const SMALL_COUNT: usize = 8;
/// One merge takes no more live text than this, unless one segment has more.
const MERGE_BYTES: u64 = Batch::BYTES * 4;

/// Segments, each with the slots to keep.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Merge(Vec<(SegmentBytes, Vec<usize>)>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Merged {
    segment: SegmentBytes,
    /// Where each of its files was before.
    origins: Vec<Place>,
}

impl Merge {
    pub fn run(self) -> Result<Merged> {
        let (mut writer, mut origins) = (SegmentWriter::default(), Vec::new());
        for (bytes, slots) in self.0 {
            let segment = bytes.open()?;
            let mut references = segment.references()?;
            for slot in slots {
                let SourceRecord { path, key, language, .. } = &segment.sources.records[slot];
                let deflated = segment.sources.deflated_text(slot).to_vec();
                let references = std::mem::take(&mut references[slot]);
                let facts = FileFacts { outline: segment.files[slot].outline.clone(), references };
                writer.add(
                    path,
                    *key,
                    language.as_deref(),
                    &segment.source(slot)?,
                    deflated,
                    facts,
                );
                origins.push(segment.place(slot));
            }
        }
        Ok(Merged { segment: writer.finish(), origins })
    }

    fn push(&mut self, segment: &Segment, slots: Vec<usize>) {
        self.0.push((SegmentBytes::of(segment), slots));
    }
}

impl Facts {
    /// Rewrites segments that hold text of a file which the project no longer has. Every file must
    /// be parsed.
    pub fn next_purge(&self) -> Option<Merge> {
        let is_gone = |record: &SourceRecord| {
            self.catalog.files.get(&record.path).is_none_or(|entry| entry.place().is_none())
        };
        let (mut merge, mut bytes) = (Merge::default(), 0);
        for (name, slots) in self.catalog.live_slots() {
            let segment = &self.segments[name];
            let records = &segment.sources.records;
            if bytes < MERGE_BYTES && slots.len() < records.len() && records.iter().any(is_gone) {
                bytes += slots.iter().map(|&s| u64::from(segment.files[s].text_bytes)).sum::<u64>();
                merge.push(segment, slots);
            }
        }
        (!merge.0.is_empty()).then_some(merge)
    }

    /// Every file must be parsed.
    pub fn next_merge(&self) -> Option<Merge> {
        let (mut wasteful, mut small) = (Vec::new(), Vec::new());
        for (name, slots) in self.catalog.live_slots() {
            let segment = &self.segments[name];
            // A file costs something even if it is empty.
            let cost = |slot: usize| u64::from(segment.files[slot].text_bytes) + 256;
            let live: u64 = slots.iter().copied().map(cost).sum();
            let all: u64 = (0..segment.files.len()).map(cost).sum();
            if live * 4 < all * 3 {
                wasteful.push((segment, slots, live));
            } else if live < SMALL_BYTES {
                small.push((segment, slots, live));
            }
        }
        if wasteful.is_empty() && small.len() < SMALL_COUNT {
            return None;
        }
        let (mut merge, mut bytes) = (Merge::default(), 0);
        for (segment, slots, live) in wasteful.into_iter().chain(small) {
            if bytes < MERGE_BYTES {
                merge.push(segment, slots);
                bytes += live;
            }
        }
        Some(merge)
    }

    /// Moves those files that have not changed since the merge was planned.
    pub fn finish_merge(&mut self, merged: Merged) -> Result<()> {
        let segment = self.add_segment(merged.segment.open()?);
        for (slot, (file, origin)) in segment.sources.records.iter().zip(merged.origins).enumerate()
        {
            let entry = self.edit_catalog().files.get_mut(&file.path);
            if let Some(entry) = entry.filter(|entry| entry.content == Content::Indexed(origin)) {
                entry.content = Content::Indexed(segment.place(slot));
            }
        }
        self.drop_unused_segments();
        self.forget_view();
        Ok(())
    }

    /// Every file must be parsed.
    pub fn without_dead_files(&self) -> Result<Self> {
        let (sources, segments) = (self.sources.clone(), self.segments.clone());
        let mut facts =
            Self { catalog: self.catalog.clone(), sources, segments, ..Self::default() };
        for (name, slots) in self.catalog.live_slots() {
            let segment = &self.segments[name];
            if slots.len() < segment.files.len() {
                let mut merge = Merge::default();
                merge.push(segment, slots);
                facts.finish_merge(merge.run()?)?;
            }
        }
        Ok(facts)
    }
}
