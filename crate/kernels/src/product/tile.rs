//! The loop that the SIMD kernels share.

use std::array::from_fn;

use super::{COLUMNS, DEPTH, GROUP, ROWS, Sums, WeightBlock};

/// A vector register.
///
/// # Safety
///
/// Any bits must be a valid value, and its size and alignment must divide 64.
pub(super) unsafe trait Register: Copy {}

/// Multiplies block by block, holding `WIDTH` registers of sums for each row.
///
/// A register of sums begins as `splat(start(block, row))`. `step(sums, inputs, weights)` adds the
/// products of four inputs to it, and after the block `finish(total, sums)` adds it to the total.
#[cfg(any(not(target_arch = "wasm32"), feature = "relaxed-simd"))]
#[inline(always)]
pub(super) fn multiply<R: Register, const WIDTH: usize>(
    (rows, weights, totals): (&[super::RowBlock], &[WeightBlock], &mut Sums),
    start: impl Fn(&super::RowBlock, usize) -> i32,
    splat: impl Fn(i32) -> R,
    step: impl Fn(R, R, R) -> R,
    finish: impl Fn(R, R) -> R,
) {
    for (block, weights) in rows.iter().zip(weights) {
        let quads = block.values.as_ptr().cast::<i32>();
        // SAFETY: the values are aligned for `i32`, and are asked for within their bounds.
        let inputs = |row, quad| splat(unsafe { quads.add(quad).add(row * DEPTH / 4).read() });
        let start = |row| splat(start(block, row));
        multiply_block::<R, R, WIDTH>(weights, totals, start, inputs, &step, &finish);
    }
}

/// One block of [`multiply`], where `inputs(row, quad)` gives four inputs in the form `step` wants.
#[inline(always)]
pub(super) fn multiply_block<R: Register, I: Copy, const WIDTH: usize>(
    weights: &WeightBlock,
    totals: &mut Sums,
    start: impl Fn(usize) -> R,
    inputs: impl Fn(usize, usize) -> I,
    step: impl Fn(R, I, R) -> R,
    finish: impl Fn(R, R) -> R,
) {
    let registers = COLUMNS * size_of::<i32>() / size_of::<R>();
    assert!(WIDTH.is_power_of_two() && registers.is_multiple_of(WIDTH));
    let (weights, totals) = (weights.0.as_ptr().cast::<R>(), totals.0.as_mut_ptr().cast::<R>());
    let in_group = GROUP * size_of::<i32>() / size_of::<R>();
    let place = |register| register / in_group * in_group * (DEPTH / 4) + register % in_group;
    // A loop that LLVM can count loses its constant offsets, which wasm then adds up one by one.
    let last_quad = std::hint::black_box(DEPTH / 4 - 1);
    for first in (0..registers).step_by(WIDTH) {
        let mut sums: [[R; WIDTH]; ROWS] = from_fn(|row| [start(row); WIDTH]);
        let mut quad = 0;
        loop {
            // SAFETY: the block is aligned for `R`, and has `registers` of them for each quad.
            let weights: [R; WIDTH] = from_fn(|at| unsafe {
                weights.add(place(first)).add(quad * in_group).add(place(at)).read()
            });
            for (row, sums) in sums.iter_mut().enumerate() {
                let inputs = inputs(row, quad);
                for (sum, &weights) in sums.iter_mut().zip(&weights) {
                    *sum = step(*sum, inputs, weights);
                }
            }
            quad = (quad + 1) & last_quad;
            if quad == 0 {
                break;
            }
        }
        for (row, sums) in sums.iter().enumerate() {
            for (at, &sum) in sums.iter().enumerate() {
                // SAFETY: the totals are aligned for `R`, and each row has `registers` of them.
                let total = unsafe { &mut *totals.add(row * registers + first + at) };
                *total = finish(*total, sum);
            }
        }
    }
}
