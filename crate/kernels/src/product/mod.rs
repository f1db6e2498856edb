//! The integer matrix product, once for each instruction set.
//!
//! A kernel multiplies [`ROWS`] rows of signed bytes by [`COLUMNS`] columns of 7-bit weights, a
//! block of [`DEPTH`] inputs at a time. All read the same layout and give the same, exact sums.
//!
//! Some processors add four byte products to a 32-bit sum in one instruction. The others are
//! fastest adding two products to a 16-bit sum, which then collects half a block: the first or the
//! last two of every four inputs. That sum may wrap on the way, but `quantize` scales the inputs
//! so that its final value fits.

#[cfg(target_arch = "aarch64")]
#[path = "arm.rs"]
mod simd;
#[cfg(target_arch = "wasm32")]
#[path = "wasm.rs"]
mod simd;
#[cfg(target_arch = "x86_64")]
#[path = "x86.rs"]
mod simd;
#[cfg(any(target_arch = "aarch64", target_arch = "wasm32", target_arch = "x86_64"))]
mod tile;

use std::array::from_fn;

pub(crate) const ROWS: usize = 4;
pub(crate) const COLUMNS: usize = 128;
pub(crate) const DEPTH: usize = 64;
const GROUP: usize = 16;
/// Added to each weight, since the instructions want one operand to be unsigned.
pub(crate) const OFFSET: i32 = 64;

#[derive(Clone)]
#[repr(C, align(16))]
pub(crate) struct RowBlock {
    pub values: [[i8; DEPTH]; ROWS],
    /// What takes [`OFFSET`] out of each row's sums again.
    pub corrections: [i32; ROWS],
    /// The same for each half of the block, as two wrapping 16-bit numbers.
    pub half_corrections: [i32; ROWS],
}

impl RowBlock {
    pub const ZERO: Self =
        Self { values: [[0; DEPTH]; ROWS], corrections: [0; ROWS], half_corrections: [0; ROWS] };
}

/// Each number holds a column's weights for four inputs, the first in its lowest byte.
///
/// The columns are in groups of a cache line, so that a kernel reads down a group line by line.
#[repr(C, align(64))]
pub(crate) struct WeightBlock([[[i32; GROUP]; DEPTH / 4]; COLUMNS / GROUP]);

impl WeightBlock {
    pub fn new(quads: &[[i32; COLUMNS]; DEPTH / 4]) -> Self {
        Self(from_fn(|group| from_fn(|quad| quads[quad].as_chunks().0[group])))
    }
}

#[repr(C, align(64))]
pub(crate) struct Sums(pub [[i32; COLUMNS]; ROWS]);

impl Sums {
    pub const ZERO: Self = Self([[0; COLUMNS]; ROWS]);
}

type Multiply = unsafe fn(&[RowBlock], &[WeightBlock], &mut Sums);

/// A way to multiply matrices that this processor supports.
#[derive(Clone, Copy, Debug)]
pub struct Kernel {
    name: &'static str,
    multiply: Multiply,
}

impl Kernel {
    /// The reference that the others are tested against.
    pub const SCALAR: Self = Self { name: "scalar", multiply: scalar };

    /// The kernels that can run here, fastest first.
    pub fn available() -> Vec<Self> {
        let mut kernels = Vec::new();
        #[cfg(any(target_arch = "aarch64", target_arch = "wasm32", target_arch = "x86_64"))]
        for (name, supported, multiply) in simd::candidates() {
            kernels.extend(supported.then_some(Self { name, multiply }));
        }
        kernels.push(Self::SCALAR);
        kernels
    }

    pub fn fastest() -> Self {
        Self::available()[0]
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Adds the product of `rows` and `weights` to `sums`.
    #[inline]
    pub(crate) fn multiply(self, rows: &[RowBlock], weights: &[WeightBlock], sums: &mut Sums) {
        // SAFETY: a kernel is made only once its instructions are known to be supported.
        unsafe { (self.multiply)(rows, weights, sums) }
    }
}

fn scalar(rows: &[RowBlock], weights: &[WeightBlock], sums: &mut Sums) {
    for (rows, weights) in rows.iter().zip(weights) {
        for (values, sums) in rows.values.iter().zip(&mut sums.0) {
            for (at, values) in values.as_chunks::<4>().0.iter().enumerate() {
                let quads = weights.0.iter().flat_map(|group| &group[at]);
                for (sum, quad) in sums.iter_mut().zip(quads) {
                    for (&value, weight) in values.iter().zip(quad.to_le_bytes()) {
                        *sum += i32::from(value) * (i32::from(weight) - OFFSET);
                    }
                }
            }
        }
    }
}
