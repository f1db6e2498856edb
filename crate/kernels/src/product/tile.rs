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
    let quads = Quads::new();
    for (block, weights) in rows.iter().zip(weights) {
        let inputs = block.values.as_ptr().cast::<i32>();
        for first in tiles::<R, WIDTH>() {
            let mut tile = Tile::<R, WIDTH>::new(first, |row| splat(start(block, row)));
            let mut next = Some(0);
            while let Some(quad) = next {
                // SAFETY: the values are aligned for `i32`, and the quad is one of the block's.
                unsafe {
                    let inputs = |row| splat(inputs.add(quad).add(row * DEPTH / 4).read());
                    tile.add(tile.weights(weights, quad), inputs, &step);
                }
                next = quads.after(quad);
            }
            tile.finish(totals, &finish);
        }
    }
}

/// The numbers of a block's quads.
///
/// A loop that LLVM can count loses its constant offsets, which wasm then adds up one by one.
#[derive(Clone, Copy)]
pub(super) struct Quads {
    last: usize,
}

impl Quads {
    #[inline(always)]
    pub fn new() -> Self {
        Self { last: std::hint::black_box(DEPTH / 4 - 1) }
    }

    #[inline(always)]
    pub fn after(self, quad: usize) -> Option<usize> {
        Some((quad + 1) & self.last).filter(|&next| next != 0)
    }
}

/// Where each tile begins, among the registers of a row.
#[inline(always)]
pub(super) fn tiles<R: Register, const WIDTH: usize>() -> impl Iterator<Item = usize> {
    (0..Tile::<R, WIDTH>::REGISTERS).step_by(WIDTH)
}

/// The sums that stay in registers while a block is multiplied.
pub(super) struct Tile<R, const WIDTH: usize> {
    first: usize,
    sums: [[R; WIDTH]; ROWS],
}

impl<R: Register, const WIDTH: usize> Tile<R, WIDTH> {
    const REGISTERS: usize = COLUMNS * size_of::<i32>() / size_of::<R>();

    #[inline(always)]
    pub fn new(first: usize, start: impl Fn(usize) -> R) -> Self {
        assert!(WIDTH.is_power_of_two() && first.is_multiple_of(WIDTH));
        assert!(first + WIDTH <= Self::REGISTERS);
        Self { first, sums: from_fn(|row| [start(row); WIDTH]) }
    }

    /// The tile's weights for four inputs.
    ///
    /// # Safety
    ///
    /// `quad` must be less than `DEPTH / 4`.
    #[inline(always)]
    pub unsafe fn weights(&self, block: &WeightBlock, quad: usize) -> [R; WIDTH] {
        let in_group = GROUP * size_of::<i32>() / size_of::<R>();
        let place = |register| register / in_group * in_group * (DEPTH / 4) + register % in_group;
        let weights = block.0.as_ptr().cast::<R>();
        // SAFETY: the block is aligned for `R`, and has `REGISTERS` of them for each quad.
        from_fn(|at| unsafe {
            weights.add(place(self.first)).add(quad * in_group).add(place(at)).read()
        })
    }

    /// `step(sums, inputs(row), weights)` makes each new register of sums.
    #[inline(always)]
    pub fn add(
        &mut self,
        weights: [R; WIDTH],
        inputs: impl Fn(usize) -> R,
        step: impl Fn(R, R, R) -> R,
    ) {
        for (row, sums) in self.sums.iter_mut().enumerate() {
            let inputs = inputs(row);
            for (sum, &weights) in sums.iter_mut().zip(&weights) {
                *sum = step(*sum, inputs, weights);
            }
        }
    }

    #[inline(always)]
    pub fn finish(self, totals: &mut Sums, finish: impl Fn(R, R) -> R) {
        let totals = totals.0.as_mut_ptr().cast::<R>();
        for (row, sums) in self.sums.iter().enumerate() {
            for (at, &sum) in sums.iter().enumerate() {
                // SAFETY: the totals are aligned for `R`, and each row has `REGISTERS` of them.
                let total = unsafe { &mut *totals.add(self.first).add(row * Self::REGISTERS + at) };
                *total = finish(*total, sum);
            }
        }
    }
}
