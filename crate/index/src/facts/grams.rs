//! Tells which files cannot hold some text, without reading them.
//!
//! Each file has a Bloom filter of its n-grams, with one hash. A segment stores these as a table in
//! which each file has some columns of its own. A gram's row is the same for all files, so a query reads
//! only the rows of its grams, and a merge only moves columns.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::{File, Segment};
use crate::Result;
use crate::store::Bytes;

pub(super) const ROWS: usize = 64;

/// The hash of a few consecutive bytes of [folded](Self::fold) text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gram(u32);

impl Gram {
    /// A large file has most of the common runs of three bytes, so those of four are what rules it out.
    /// Longer ones would fill the filter for little gain.
    pub const LENGTHS: RangeInclusive<usize> = 3..=4;

    /// `bytes` has one of the [`Self::LENGTHS`].
    pub fn new(bytes: &[u8]) -> Self {
        Self::of_window(bytes.iter().fold(0, |window, &byte| push(window, byte)), bytes.len())
    }

    /// Makes one of the ASCII letters and all that is equal to them when case is ignored. Any other
    /// letter stays, so that no stored filter depends on a version of Unicode.
    pub fn fold(text: &str) -> String {
        match text.is_ascii() {
            true => text.to_ascii_lowercase(),
            false => text.to_ascii_lowercase().replace('\u{212a}', "k").replace('ſ', "s"),
        }
    }

    /// Gives `take` every gram of `text`, as often as it stands there.
    #[inline]
    fn for_each(text: &str, mut take: impl FnMut(Self)) {
        let mut window = 0;
        for (at, byte) in Self::fold(text).bytes().enumerate() {
            window = push(window, byte);
            for length in *Self::LENGTHS.start()..Self::LENGTHS.end() + 1 {
                if at + 1 >= length {
                    take(Self::of_window(window, length));
                }
            }
        }
    }

    /// That of the last `length` bytes that were pushed into `window`.
    fn of_window(window: u32, length: usize) -> Self {
        let bytes = u64::from(window) & ((1 << (8 * length)) - 1);
        Self(((bytes << 8 | length as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32)
    }

    fn row(self) -> usize {
        (self.0 >> (u32::BITS - ROWS.ilog2())) as usize
    }

    /// Its byte among a file's `width` in that row, and its bit there.
    fn cell(self, width: usize) -> (usize, u8) {
        let bit = (u64::from(self.0 << ROWS.ilog2()) * 8 * width as u64) >> u32::BITS;
        ((bit / 8) as usize, 1 << (bit % 8))
    }
}

fn push(window: u32, byte: u8) -> u32 {
    window << 8 | u32::from(byte)
}

/// How many bytes of each row a file has: in all, a sixteenth of its text and a little more. A large
/// file repeats itself, so its filter is the sparser, and that is where a false match costs most.
pub(super) fn width(text_bytes: u32) -> usize {
    text_bytes as usize / (16 * ROWS) + 2
}

#[derive(Default)]
pub(super) struct GramsWriter {
    /// Each file's filter, row after row.
    files: Vec<Vec<u8>>,
}

impl GramsWriter {
    pub fn add(&mut self, text: &str) {
        let width = width(text.len() as u32);
        let mut filter = vec![0; ROWS * width];
        Gram::for_each(text, |gram| {
            let (column, bit) = gram.cell(width);
            filter[gram.row() * width + column] |= bit;
        });
        self.files.push(filter);
    }

    pub fn copy(&mut self, from: &Segment, slots: &[usize]) -> Result<()> {
        let rows = (0..ROWS).map(|row| from.gram_row(row)).collect::<Result<Vec<_>>>()?;
        for &slot in slots {
            let columns = &from.files()[slot].gram_columns;
            self.files.push(rows.iter().flat_map(|row| &row[columns.clone()]).copied().collect());
        }
        Ok(())
    }

    pub fn finish(self) -> Vec<u8> {
        let mut table = Vec::with_capacity(self.files.iter().map(Vec::len).sum());
        for row in 0..ROWS {
            for filter in &self.files {
                let width = filter.len() / ROWS;
                table.extend(&filter[row * width..][..width]);
            }
        }
        table
    }
}

/// Reads the filters of file after file, and keeps the rows that it has read of the last one's segment.
#[derive(Default)]
pub struct GramReader {
    segment: Option<Arc<Segment>>,
    rows: Vec<Option<Bytes>>,
}

impl GramReader {
    /// False only if `text` is nowhere in `file`.
    pub fn may_hold(&mut self, file: &File, text: &str) -> bool {
        let (mut may_have, mut has_all) = (self.filter_of(file), true);
        Gram::for_each(text, |gram| has_all = has_all && may_have(gram));
        has_all
    }

    /// The test is true of every gram that `file` has, and of some others.
    pub fn filter_of<'a>(&'a mut self, file: &'a File) -> impl FnMut(Gram) -> bool {
        let segment = &file.segment;
        if self.segment.as_ref().is_none_or(|last| !Arc::ptr_eq(last, segment)) {
            *self = Self { segment: Some(segment.clone()), rows: vec![None; ROWS] };
        }
        let Range { start, end } = file.record.gram_columns;
        move |gram| {
            let read = || segment.blob.state.or_fault(segment.gram_row(gram.row()));
            let row = self.rows[gram.row()].get_or_insert_with(|| read().unwrap_or_default());
            let (column, bit) = gram.cell(end - start);
            row.get(start + column).is_none_or(|byte| byte & bit != 0)
        }
    }
}
