//! Kernels for WebAssembly.

use std::arch::wasm32::*;

#[cfg(feature = "relaxed-simd")]
use super::tile::multiply;
use super::tile::{Register, multiply_block};
use super::{DEPTH, Multiply, ROWS, RowBlock, Sums, WeightBlock};

// SAFETY: plain bits, 16 bytes.
unsafe impl Register for v128 {}

pub(super) fn candidates() -> Vec<(&'static str, bool, Multiply)> {
    vec![
        #[cfg(feature = "relaxed-simd")]
        ("relaxed-quads", !adds_pairs_first(), relaxed_quads),
        #[cfg(feature = "relaxed-simd")]
        ("relaxed-pairs", true, relaxed_pairs),
        ("simd128", true, simd128),
    ]
}

/// Whether the processor lacks an instruction that sums four products. The browser then goes
/// through 16-bit sums, which shows when operands beyond seven bits make those saturate.
#[cfg(feature = "relaxed-simd")]
#[target_feature(enable = "relaxed-simd")]
fn adds_pairs_first() -> bool {
    let (inputs, weights) = std::hint::black_box((i8x16_splat(127), u8x16_splat(255)));
    let sums = i32x4_relaxed_dot_i8x16_i7x16_add(inputs, weights, i32x4_splat(0));
    i32x4_extract_lane::<0>(sums) == 2 * i32::from(i16::MAX)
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
    multiply::<_, 2>(
        (rows, weights, totals),
        |block, row| block.half_corrections[row],
        |quad| i32x4_splat(quad),
        |sums, inputs, weights| i16x8_add(sums, i16x8_relaxed_dot_i8x16_i7x16(inputs, weights)),
        |total, sums| i32x4_add(total, i32x4_extadd_pairwise_i16x8(sums)),
    );
}

/// Plain SIMD multiplies 16-bit lanes. A lane of weights reads as `even + 256 * odd`, so
/// `a * even + b * odd` is `a * lane + (b - 256 * a) * odd`, and `even` need not be masked out.
fn simd128(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    for (block, weights) in rows.iter().zip(weights) {
        let (mut evens, mut rests) = ([[0; DEPTH / 4]; ROWS], [[0; DEPTH / 4]; ROWS]);
        let bytes = block.values.as_flattened().as_chunks::<16>().0;
        let outputs = evens.as_flattened_mut().chunks_exact_mut(4);
        let outputs = outputs.zip(rests.as_flattened_mut().chunks_exact_mut(4));
        for (bytes, (even, rest)) in bytes.iter().zip(outputs) {
            // SAFETY: each of the three is 16 bytes long.
            unsafe {
                let pairs = v128_load(bytes.as_ptr().cast());
                let raised = i16x8_shl(pairs, 8);
                v128_store(even.as_mut_ptr().cast(), i16x8_shr(raised, 8));
                v128_store(rest.as_mut_ptr().cast(), i16x8_sub(i16x8_shr(pairs, 8), raised));
            }
        }
        multiply_block::<_, _, 2>(
            weights,
            totals,
            |row| i32x4_splat(block.corrections[row]),
            |row, quad| (i32x4_splat(evens[row][quad]), i32x4_splat(rests[row][quad])),
            |sums, (even, rest), weights| {
                let sums = i32x4_add(sums, i32x4_dot_i16x8(even, weights));
                i32x4_add(sums, i32x4_dot_i16x8(rest, u16x8_shr(weights, 8)))
            },
            |total, sums| i32x4_add(total, sums),
        );
    }
}
