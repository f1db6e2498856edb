//! Kernels for AArch64.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use super::tile::{Register, multiply};
use super::{Multiply, RowBlock, Sums, WeightBlock};

// SAFETY: plain bits, 16 bytes.
unsafe impl Register for int32x4_t {}

pub(super) fn candidates() -> [(&'static str, bool, Multiply); 2] {
    [
        ("neon-dot", is_aarch64_feature_detected!("dotprod"), neon_dot),
        ("neon", is_aarch64_feature_detected!("neon"), neon),
    ]
}

#[target_feature(enable = "dotprod")]
fn neon_dot(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 4>(
        (rows, weights, totals),
        |block, row| block.corrections[row],
        |quad| vdupq_n_s32(quad),
        |mut sums, inputs, weights| {
            // SAFETY: it touches only its registers. The intrinsic for it is not stable yet.
            unsafe {
                asm!(
                    "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
                    inout(vreg) sums, in(vreg) inputs, in(vreg) weights,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            sums
        },
        |total, sums| vaddq_s32(total, sums),
    );
}

#[target_feature(enable = "neon")]
fn neon(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 4>(
        (rows, weights, totals),
        |block, row| block.half_corrections[row],
        |quad| vdupq_n_s32(quad),
        |sums, inputs, weights| {
            let (a, b) = (vreinterpretq_s8_s32(inputs), vreinterpretq_s8_s32(weights));
            let pairs = vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b));
            vreinterpretq_s32_s16(vaddq_s16(vreinterpretq_s16_s32(sums), pairs))
        },
        |total, sums| vpadalq_s16(total, vreinterpretq_s16_s32(sums)),
    );
}
