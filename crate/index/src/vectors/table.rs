//! An immutable segment of vectors. Its layout is [durable](crate::durable).

use dowse_kernels::dot_i8;
use dowse_types::Vector;
use serde::{Deserialize, Serialize};

use crate::error::check;
use crate::store::{Blob, Sections, codec};
use crate::{Key, Result};

const HEADER: usize = 0;
const VALUES: usize = 1;

pub(crate) struct Table {
    sections: Sections,
    header: Header,
}

#[derive(Default, Serialize, Deserialize)]
struct Header {
    dimensions: usize,
    rows: Vec<(Key, f32)>,
}

/// A borrowed [`Vector`].
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub scale: f32,
    pub values: &'a [i8],
}

impl Row<'_> {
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
        let (mut header, mut values) = (Header::default(), Vec::new());
        for (key, row) in rows {
            header.dimensions = row.values.len();
            header.rows.push((key, row.scale));
            values.extend_from_slice(bytemuck::cast_slice(row.values));
        }
        Self::open(Blob::new(Sections::join([&codec::encode(&header)[..], &values])))
    }

    pub fn open(blob: Blob) -> Result<Self> {
        let sections = Sections::open(blob, VALUES + 1)?;
        let header: Header = codec::decode(sections.get(HEADER))?;
        let size = header.rows.len().checked_mul(header.dimensions).filter(|&size| size > 0);
        check(size == Some(sections.get(VALUES).len()), "its vectors are not whole")?;
        let is_scale = |&(_, scale): &(Key, f32)| (0.0..=1.0).contains(&scale);
        check(header.rows.iter().all(is_scale), "a vector's length is not one")?;
        Ok(Self { sections, header })
    }

    pub fn blob(&self) -> &Blob {
        &self.sections.blob
    }

    pub fn dimensions(&self) -> usize {
        self.header.dimensions
    }

    pub fn len(&self) -> usize {
        self.header.rows.len()
    }

    pub fn key(&self, at: usize) -> Key {
        self.header.rows[at].0
    }

    pub fn row(&self, at: usize) -> Row<'_> {
        let values = &self.sections.get(VALUES)[at * self.dimensions()..][..self.dimensions()];
        Row { scale: self.header.rows[at].1, values: bytemuck::cast_slice(values) }
    }

    pub fn rows(&self) -> impl Iterator<Item = (Key, Row<'_>)> {
        (0..self.len()).map(|at| (self.key(at), self.row(at)))
    }
}
