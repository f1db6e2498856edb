//! Rounds rows of floats to bytes, each row with a scale of its own.

use bytemuck::cast;
use wide::{f32x4, f32x8, i8x16, i16x8, i32x8};

use crate::floats::{ROUNDER, max};
use crate::product::{DEPTH, OFFSET, ROWS, RowBlock};

/// The most that rounding can lengthen half a block, `sqrt(32) / 2`, and a margin.
const ROUNDING_SLACK: f32 = 3.0;

/// Rows of bytes, in tiles of [`ROWS`] rows. The last tile is filled up with zeros.
pub(crate) struct Rows {
    pub blocks: Vec<RowBlock>,
    /// For each row, what one step of its bytes is worth.
    pub steps: Vec<f32>,
}

/// How long half a block of inputs may be, if no half block of weights is longer than `weights`.
///
/// A dot product is at most the product of the lengths, so within this limit it fits 16 bits.
pub(crate) fn length_limit(weights: f32) -> f32 {
    f32::from(i16::MAX) / weights.max(1.0) - ROUNDING_SLACK
}

/// Takes the finest scale that keeps a row's values within a byte and its halves within `limit`.
#[inline(always)]
pub(crate) fn quantize(input: &[f32], width: usize, limit: f32) -> Rows {
    let (count, depth) = (input.len() / width, width / DEPTH);
    let mut blocks = vec![RowBlock::ZERO; count.div_ceil(ROWS) * depth];
    let mut steps = Vec::with_capacity(count);
    for (index, row) in input.chunks_exact(width).enumerate() {
        let row = row.as_chunks().0;
        let (largest, longest) = measure(row);
        let step = (largest / 127.0).max(longest / limit).max(1e-15);
        for (block, values) in blocks[index / ROWS * depth..].iter_mut().zip(row) {
            round(values, step.recip(), block, index % ROWS);
        }
        steps.push(step);
    }
    Rows { blocks, steps }
}

/// The largest magnitude, and the length of the longest half block.
#[inline(always)]
fn measure(row: &[[f32; DEPTH]]) -> (f32, f32) {
    let (mut largest, mut longest) = (f32x8::ZERO, 0.0);
    for block in row {
        let mut sums = f32x8::ZERO;
        for &values in block.as_chunks::<8>().0 {
            let squares = f32x8::from(values) * f32x8::from(values);
            largest = largest.fast_max(squares);
            sums += squares;
        }
        let [low, high]: [f32x4; 2] = cast(sums);
        let [a, b, c, d] = (low + high).to_array();
        longest = max(longest, max(a + b, c + d));
    }
    (largest.to_array().into_iter().fold(0.0, max).sqrt(), longest.sqrt())
}

#[inline(always)]
fn round(values: &[f32; DEPTH], factor: f32, block: &mut RowBlock, row: usize) {
    let mut sums = i16x8::ZERO;
    let bytes = block.values[row].as_chunks_mut::<16>().0;
    for (bytes, values) in bytes.iter_mut().zip(values.as_chunks::<16>().0) {
        let [first, second] = cast::<_, [f32x8; 2]>(*values).map(
            #[inline(always)]
            |values| {
                let bits: i32x8 = cast(values * factor + ROUNDER);
                i16x8::from_i32x8_saturate(bits - ROUNDER.to_bits() as i32)
            },
        );
        sums += first + second;
        *bytes = i8x16::from_i16x16_saturate(cast([first, second])).to_array();
    }
    let [a, b, c, d] = sums.dot(i16x8::splat(-OFFSET as i16)).to_array();
    let (low, high) = (a + c, b + d);
    block.corrections[row] = low + high;
    block.half_corrections[row] = (low & 0xffff) | (high << 16);
}
