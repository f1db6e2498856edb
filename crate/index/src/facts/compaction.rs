//! Rewrites segments that hold a removed file or much dead text, and merges those of like size.

use serde::{Deserialize, Serialize};

use super::catalog::{Content, Place};
use super::writer::{SegmentBytes, SegmentWriter};
use super::{Facts, Segment};
use crate::Result;
use crate::durable::SourceRecord;

/// The live text at which each tier ends: edits, batches, and what is merged from few batches. Only
/// segments of one tier are merged, so a file is rewritten at most once for each.
const TIERS: [u64; 3] = [128 << 10, 1 << 20, MERGE_BYTES / 2];
/// A tier is merged once it has so many segments.
const TIER_SEGMENTS: usize = 8;
/// No merge makes a larger segment. Deleting a file rewrites all of its segment, while a query looks up
/// each term in every segment.
const MERGE_BYTES: u64 = 8 << 20;

/// Segments, each with the slots to keep.
#[derive(Serialize, Deserialize)]
pub(crate) struct Merge(Vec<(SegmentBytes, Vec<usize>)>);

#[derive(Serialize, Deserialize)]
pub(crate) struct Merged {
    segment: SegmentBytes,
    /// Where each of its files was before.
    origins: Vec<Place>,
}

/// How much of a segment is in use.
struct Usage<'a> {
    segment: &'a Segment,
    /// Those with a present file, ascending.
    slots: Vec<usize>,
    live_bytes: u64,
    all_bytes: u64,
}

impl Merge {
    /// Takes as many of `candidates` as fit, and always the first.
    fn of<'a>(candidates: impl IntoIterator<Item = &'a Usage<'a>>) -> Result<Option<Self>> {
        let (mut segments, mut bytes) = (Vec::new(), 0);
        for usage in candidates {
            if segments.is_empty() || bytes + usage.live_bytes <= MERGE_BYTES {
                segments.push((SegmentBytes::of(usage.segment)?, usage.slots.clone()));
                bytes += usage.live_bytes;
            }
        }
        Ok((!segments.is_empty()).then_some(Self(segments)))
    }

    pub fn run(self) -> Result<Merged> {
        let (mut writer, mut origins) = (SegmentWriter::default(), Vec::new());
        for (bytes, slots) in self.0 {
            let segment = bytes.open()?;
            writer.copy(&segment, &slots)?;
            origins.extend(slots.into_iter().map(|slot| segment.place(slot)));
        }
        Ok(Merged { segment: writer.finish(), origins })
    }
}

impl Usage<'_> {
    fn has_dead_files(&self) -> bool {
        self.slots.len() < self.segment.files().len()
    }

    fn is_wasteful(&self) -> bool {
        self.live_bytes * 4 < self.all_bytes * 3
    }

    /// That of a full segment is `TIERS.len()`.
    fn tier(&self) -> usize {
        TIERS.partition_point(|&end| end <= self.live_bytes)
    }
}

impl Facts {
    /// Rewrites segments that hold text of a file which the project no longer has.
    pub fn next_purge(&self) -> Result<Option<Merge>> {
        let is_gone = |record: &SourceRecord| {
            self.catalog.files.get(&record.path).is_none_or(|entry| entry.place().is_none())
        };
        let holds_gone = |usage: &&Usage| {
            usage.has_dead_files() && usage.segment.sources.records().iter().any(is_gone)
        };
        Merge::of(self.usages().iter().filter(holds_gone))
    }

    pub fn next_merge(&self) -> Result<Option<Merge>> {
        let usages = self.usages();
        let (wasteful, sound): (Vec<_>, Vec<_>) = usages.iter().partition(|u| u.is_wasteful());
        let in_tier = |tier| sound.iter().copied().filter(move |usage| usage.tier() == tier);
        if !wasteful.is_empty() {
            return Merge::of(wasteful.into_iter().chain(in_tier(0)));
        }
        let crowded = (0..TIERS.len()).find(|&tier| in_tier(tier).count() >= TIER_SEGMENTS);
        Merge::of(crowded.into_iter().flat_map(in_tier))
    }

    /// Moves those files that have not changed since the merge was planned.
    pub fn finish_merge(&mut self, merged: Merged) -> Result<()> {
        let segment = self.add_segment(merged.segment.open()?);
        let files = segment.sources.records().iter().zip(merged.origins);
        for (slot, (file, origin)) in files.enumerate() {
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
        let mut facts = self.clone();
        for usage in self.usages().iter().filter(|usage| usage.has_dead_files()) {
            if let Some(merge) = Merge::of([usage])? {
                facts.finish_merge(merge.run()?)?;
            }
        }
        Ok(facts)
    }

    /// In the order of their first paths, so that a merge keeps a folder's files together.
    fn usages(&self) -> Vec<Usage<'_>> {
        let usages = self.catalog.live_slots().into_iter().filter_map(|(name, mut slots)| {
            let segment = self.segments.get(name)?;
            let files = segment.files();
            slots.retain(|&slot| slot < files.len());
            slots.sort_unstable();
            slots.dedup();
            // A file costs something even if it is empty.
            let cost = |slot: usize| u64::from(files[slot].summary.text_bytes) + 256;
            let live_bytes = slots.iter().copied().map(cost).sum();
            Some(Usage { segment, slots, live_bytes, all_bytes: (0..files.len()).map(cost).sum() })
        });
        let mut usages: Vec<Usage> = usages.collect();
        usages.sort_by_key(|usage| {
            let sources = &usage.segment.sources;
            (sources.records().first().map(|file| &file.path), &sources.blob.name)
        });
        usages
    }
}
