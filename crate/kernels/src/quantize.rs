//! Rounds rows of floats to bytes, each row with a scale of its own.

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
    // The bits of a magnitude order as the magnitude does, and integers vectorize more readily.
    let magnitudes = row.as_flattened().iter().map(|value| value.abs().to_bits());
    let largest = f32::from_bits(magnitudes.fold(0, u32::max));
    let mut longest = 0.0;
    for block in row {
        let mut squares = [0.0; 8];
        for values in block.as_chunks::<8>().0 {
            for lane in 0..8 {
                squares[lane] += values[lane] * values[lane];
            }
        }
        let [a, b, c, d]: [f32; 4] = std::array::from_fn(|lane| squares[lane] + squares[lane + 4]);
        longest = max(longest, max(a + b, c + d));
    }
    (largest, longest.sqrt())
}

#[inline(always)]
fn round(values: &[f32; DEPTH], factor: f32, block: &mut RowBlock, row: usize) {
    let bytes = &mut block.values[row];
    for (byte, value) in bytes.iter_mut().zip(values) {
        *byte = (value * factor + ROUNDER).to_bits() as i8;
    }
    let mut sums = [0i16; 8];
    for bytes in bytes.as_chunks::<8>().0 {
        for lane in 0..8 {
            sums[lane] += i16::from(bytes[lane]);
        }
    }
    let half = |at: usize| sums[at] + sums[at + 1] + sums[at + 4] + sums[at + 5];
    let [low, high] = [half(0), half(2)].map(|sum| -OFFSET * i32::from(sum));
    block.corrections[row] = low + high;
    block.half_corrections[row] = (low & 0xffff) | (high << 16);
}
