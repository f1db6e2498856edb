//! Rewrites segments that hold a removed file or much dead text, and merges those of like size.

use std::{ops::RangeInclusive, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::catalog::{Content, Place};
use super::writer::{SegmentBytes, SegmentWriter};
use super::{Facts, Segment};
use crate::Result;
use crate::durable::SourceRecord;
use crate::store::codec;

/// The live text at which each tier ends: edits, batches, and what is merged from few batches. Only
/// segments of one tier are merged, so a file is rewritten at most once for each.
const TIERS: [u64; 3] = [128 << 10, 1 << 20, *MERGE_BYTES.start() / 2];
/// A tier is merged once it has so many segments.
const TIER_SEGMENTS: usize = 8;
/// No merge makes a larger segment, in a small project and in a large one. Deleting a file rewrites
/// all of its segment, while a query looks up each term in every segment.
const MERGE_BYTES: RangeInclusive<u64> = 8 << 20..=16 << 20;
/// Between the two, the size gives a project this many segments.
const FULL_SEGMENTS: u64 = 12;

/// Segments, each with the slots to keep.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Merge(Vec<(SentSegment, Vec<usize>)>);

/// It is read only as its job is run or sent.
#[derive(Clone)]
struct SentSegment(Arc<Segment>);

/// The blob of text, its segment, and the encoded [`Place`] that each file had before.
type Merged = [Vec<u8>; 3];

/// How much of a segment is in use.
struct Usage<'a> {
    segment: &'a Arc<Segment>,
    /// Those with a present file, ascending.
    slots: Vec<usize>,
    live_bytes: u64,
    all_bytes: u64,
}

impl Serialize for SentSegment {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        SegmentBytes::of(&self.0).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SentSegment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let segment = SegmentBytes::deserialize(deserializer)?.open();
        segment.map(|segment| Self(segment.into())).map_err(de::Error::custom)
    }
}

impl Merge {
    pub fn run(self) -> Result<Merged> {
        let (mut writer, mut origins) = (SegmentWriter::default(), Vec::new());
        for (SentSegment(shared), slots) in self.0 {
            // A copy, so that what is decoded of it does not stay.
            let segment = shared.reopened();
            writer.copy(&segment, &slots)?;
            origins.extend(slots.into_iter().map(|slot| segment.place(slot)));
        }
        let [sources, segment] = writer.finish().into_blobs();
        Ok([sources, segment, codec::encode(&origins)])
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
    pub fn next_purge(&self) -> Option<Merge> {
        let is_gone = |record: &SourceRecord| {
            self.catalog.files.get(&record.path).is_none_or(|entry| entry.place().is_none())
        };
        let holds_gone = |usage: &&Usage| {
            usage.has_dead_files() && usage.segment.sources.records().iter().any(is_gone)
        };
        self.merge_of(self.usages().iter().filter(holds_gone))
    }

    pub fn next_merge(&self) -> Option<Merge> {
        let usages = self.usages();
        let (wasteful, sound): (Vec<_>, Vec<_>) = usages.iter().partition(|u| u.is_wasteful());
        let in_tier = |tier| sound.iter().copied().filter(move |usage| usage.tier() == tier);
        if !wasteful.is_empty() {
            return self.merge_of(wasteful.into_iter().chain(in_tier(0)));
        }
        let crowded = (0..TIERS.len()).find(|&tier| in_tier(tier).count() >= TIER_SEGMENTS);
        self.merge_of(crowded.into_iter().flat_map(in_tier))
    }

    /// Moves those files that have not changed since the merge was planned.
    pub fn finish_merge(&mut self, [sources, segment, origins]: Merged) -> Result<()> {
        let origins: Vec<Place> = codec::decode(&origins)?;
        let segment = self.add_segment(SegmentBytes::new(sources, segment).open()?);
        let files = segment.sources.records().iter().zip(origins);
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
            if let Some(merge) = self.merge_of([usage]) {
                facts.finish_merge(merge.run()?)?;
            }
        }
        Ok(facts)
    }

    /// Takes as many of `candidates` as fit, and always the first.
    fn merge_of<'a>(&self, candidates: impl IntoIterator<Item = &'a Usage<'a>>) -> Option<Merge> {
        let files = self.segments.values().flat_map(|segment| segment.files());
        let all_bytes: u64 = files.map(|file| u64::from(file.summary.text_bytes)).sum();
        let most = (all_bytes / FULL_SEGMENTS).clamp(*MERGE_BYTES.start(), *MERGE_BYTES.end());
        let (mut segments, mut bytes) = (Vec::new(), 0);
        for usage in candidates {
            if segments.is_empty() || bytes + usage.live_bytes <= most {
                segments.push((SentSegment(usage.segment.clone()), usage.slots.clone()));
                bytes += usage.live_bytes;
            }
        }
        (!segments.is_empty()).then_some(Merge(segments))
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
