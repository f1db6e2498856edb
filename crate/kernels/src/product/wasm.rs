//! Kernels for WebAssembly.

use std::arch::wasm32::*;

#[cfg(feature = "relaxed-simd")]
use super::tile::multiply;
use super::tile::{Quads, Register, Tile, tiles};
use super::{DEPTH, Multiply, ROWS, RowBlock, Sums, WeightBlock};

// SAFETY: plain bits, 16 bytes.
unsafe impl Register for v128 {}

pub(super) fn candidates() -> Vec<(&'static str, bool, Multiply)> {
    vec![
        #[cfg(feature = "relaxed-simd")]
        ("relaxed-quads", sums_four(), relaxed_quads),
        #[cfg(feature = "relaxed-simd")]
        ("relaxed-pairs", true, relaxed_pairs),
        ("simd128", true, simd128),
        // Where it is not the fastest, it is still there to be tested.
        #[cfg(feature = "relaxed-simd")]
        ("relaxed-quads", !sums_four(), relaxed_quads),
    ]
}

/// Whether one instruction sums four products. Otherwise the browser goes through 16-bit sums,
/// which shows when operands beyond seven bits make those saturate.
#[cfg(feature = "relaxed-simd")]
#[target_feature(enable = "relaxed-simd")]
fn sums_four() -> bool {
    let (inputs, weights) = std::hint::black_box((i8x16_splat(127), u8x16_splat(255)));
    let sums = i32x4_relaxed_dot_i8x16_i7x16_add(inputs, weights, i32x4_splat(0));
    // x86 takes the weights as unsigned, and Arm as signed.
    [4 * 127 * 255, -4 * 127].contains(&i32x4_extract_lane::<0>(sums))
}

#[cfg(feature = "relaxed-simd")]
#[target_feature(enable = "relaxed-simd")]
fn relaxed_quads(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 2>(
        (rows, weights, totals),
        |block, row| block.corrections[row],
        |quad| i32x4_splat(quad),
        |sums, inputs, weights| i32x4_relaxed_dot_i8x16_i7x16_add(inputs, weights, sums),
        |total, sums| i32x4_add(total, sums),
    );
}

#[cfg(feature = "relaxed-simd")]
#[target_feature(enable = "relaxed-simd")]
fn relaxed_pairs(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    let ones = std::hint::black_box(i16x8_splat(1));
    multiply::<_, 2>(
        (rows, weights, totals),
        |block, row| block.half_corrections[row],
        |quad| i32x4_splat(quad),
        |sums, inputs, weights| i16x8_add(sums, i16x8_relaxed_dot_i8x16_i7x16(inputs, weights)),
        |total, sums| i32x4_add(total, i32x4_dot_i16x8(sums, ones)),
    );
}

/// Plain SIMD multiplies 16-bit lanes. A lane of weights reads as `even + 256 * odd`, so
/// `a * even + b * odd` is `a * lane + (b - 256 * a) * odd`, and `even` need not be masked out.
fn simd128(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    let (quads, never) = (Quads::new(), std::hint::black_box(usize::MAX));
    let step = |sums, inputs, weights| i32x4_add(sums, i32x4_dot_i16x8(inputs, weights));
    // For each quad, every row's `a` and then every row's `b - 256 * a`.
    let mut factors = [[i32x4_splat(std::hint::black_box(0)); 2 * ROWS]; DEPTH / 4];
    for (block, weights) in rows.iter().zip(weights) {
        for (row, values) in block.values.iter().enumerate() {
            for (bytes, factors) in values.as_chunks::<16>().0.iter().zip(factors.as_chunks_mut().0)
            {
                // SAFETY: it is the 16 bytes that are read.
                let pairs = unsafe { v128_load(bytes.as_ptr().cast()) };
                let raised = i16x8_shl(pairs, 8);
                spread(i16x8_shr(raised, 8), factors, row);
                spread(i16x8_sub(i16x8_shr(pairs, 8), raised), factors, ROWS + row);
            }
        }
        for first in tiles::<v128, 2>() {
            let mut tile = Tile::<_, 2>::new(first, |row| i32x4_splat(block.corrections[row]));
            let mut next = Some(0);
            while let Some(quad) = next {
                // SAFETY: the quad is one of the block's.
                let (lanes, factors) =
                    unsafe { (tile.weights(weights, quad), factors.get_unchecked(quad)) };
                tile.add(lanes, |row| factors[row], step);
                // Without this branch LLVM mixes the two steps, and the sums leave the registers.
                if quad == never {
                    break;
                }
                tile.add(lanes.map(|lane| u16x8_shr(lane, 8)), |row| factors[ROWS + row], step);
                next = quads.after(quad);
            }
            tile.finish(totals, |total, sums| i32x4_add(total, sums));
        }
    }
}

/// Fills the register `at` of each quad with that quad's lane of `lanes`.
#[inline(always)]
fn spread(lanes: v128, quads: &mut [[v128; 2 * ROWS]; 4], at: usize) {
    quads[0][at] = i32x4_shuffle::<0, 0, 0, 0>(lanes, lanes);
    quads[1][at] = i32x4_shuffle::<1, 1, 1, 1>(lanes, lanes);
    quads[2][at] = i32x4_shuffle::<2, 2, 2, 2>(lanes, lanes);
    quads[3][at] = i32x4_shuffle::<3, 3, 3, 3>(lanes, lanes);
}
