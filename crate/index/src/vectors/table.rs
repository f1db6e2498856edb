//! An immutable segment of vectors. Its layout is [durable](crate::durable).

use std::sync::{Arc, OnceLock};

use dowse_kernels::dot_i8;
use dowse_types::Vector;

use crate::error::check;
use crate::store::{Blob, BlobReader, Bytes};
use crate::{Key, Result};

/// Every row has the same width in each of these, so that any can be read alone.
const KEYS: usize = 0;
const SCALES: usize = 1;
const VALUES: usize = 2;

pub(crate) struct Table {
    pub blob: Arc<BlobReader>,
    len: usize,
    dimensions: usize,
    /// Empty if they could not be read.
    labels: OnceLock<Arc<[(Key, f32)]>>,
}

/// All rows of a table, at hand for a search.
pub(crate) struct Matrix {
    labels: Arc<[(Key, f32)]>,
    values: Bytes,
    dimensions: usize,
}

/// A borrowed [`Vector`].
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub scale: f32,
    pub values: &'a [i8],
}

impl Row<'_> {
    #[inline]
    pub fn cosine(self, other: Row) -> f32 {
        dot_i8(self.values, other.values) as f32 * self.scale * other.scale
    }
}

impl<'a> From<&'a Vector> for Row<'a> {
    fn from(vector: &'a Vector) -> Self {
        Self { scale: vector.scale, values: &vector.values }
    }
}

impl Table {
    /// The rows must have one length, and there must be some.
    pub fn new<'a>(rows: impl IntoIterator<Item = (Key, Row<'a>)>) -> Result<Self> {
        let (mut len, mut dimensions) = (0, 0);
        let [mut keys, mut scales, mut values] = <[Vec<u8>; 3]>::default();
        for (key, row) in rows {
            (len, dimensions) = (len + 1, row.values.len());
            keys.extend(key.to_bytes());
            scales.extend(row.scale.to_le_bytes());
            values.extend_from_slice(bytemuck::cast_slice(row.values));
        }
        let blob = BlobReader::new(Blob::join([&keys[..], &scales, &values]));
        let table = Self::open(blob, len, dimensions);
        table.verify().map(|()| table)
    }

    /// The manifest tells the shape, so that the table need not be read for it.
    pub fn open(blob: Arc<BlobReader>, len: usize, dimensions: usize) -> Self {
        Self { blob, len, dimensions, labels: OnceLock::new() }
    }

    pub fn verify(&self) -> Result<()> {
        self.labels();
        self.blob.state.check()
    }

    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = Key> {
        self.labels().iter().map(|&(key, _)| key)
    }

    /// Reads one row alone. It must be among [`Self::keys`].
    pub fn with_row<T>(&self, at: usize, take: impl FnOnce(Row) -> T) -> Option<T> {
        let values =
            self.blob.part(VALUES, at * self.dimensions..(at + 1) * self.dimensions).ok()?;
        Some(take(Row { scale: self.labels()[at].1, values: bytemuck::cast_slice(&values) }))
    }

    /// It has no rows if they cannot be read.
    pub fn matrix(&self) -> Matrix {
        let read = self.blob.section(VALUES).map(|values| (self.labels().clone(), values));
        let (labels, values) = self.blob.state.or_fault(read).unwrap_or_default();
        Matrix { labels, values, dimensions: self.dimensions }
    }

    fn labels(&self) -> &Arc<[(Key, f32)]> {
        self.labels.get_or_init(|| self.blob.state.or_fault(self.read_labels()).unwrap_or_default())
    }

    fn read_labels(&self) -> Result<Arc<[(Key, f32)]>> {
        for (section, width) in [(KEYS, size_of::<Key>()), (SCALES, 4), (VALUES, self.dimensions)] {
            let size = self.len.checked_mul(width).filter(|&size| size > 0);
            check(size == Some(self.blob.section_size(section)?), "its vectors are not whole")?;
        }
        let (keys, scales) = (self.blob.section(KEYS)?, self.blob.section(SCALES)?);
        let keys = keys.as_chunks().0.iter().copied().map(Key::from_bytes);
        let labels: Arc<[_]> =
            keys.zip(scales.as_chunks().0.iter().copied().map(f32::from_le_bytes)).collect();
        let is_scale = |&(_, scale): &(Key, f32)| (0.0..=1.0).contains(&scale);
        check(labels.iter().all(is_scale), "a vector's length is not one")?;
        Ok(labels)
    }
}

impl Matrix {
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn key(&self, at: usize) -> Key {
        self.labels[at].0
    }

    #[inline]
    pub fn row(&self, at: usize) -> Row<'_> {
        let values = &self.values[at * self.dimensions..][..self.dimensions];
        Row { scale: self.labels[at].1, values: bytemuck::cast_slice(values) }
    }

    pub fn rows(&self) -> impl Iterator<Item = (Key, Row<'_>)> {
        (0..self.len()).map(|at| (self.key(at), self.row(at)))
    }
}
