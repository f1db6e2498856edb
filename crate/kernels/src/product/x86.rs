//! Kernels for x86-64.

use std::arch::x86_64::*;

use super::tile::{Register, multiply};
use super::{Multiply, RowBlock, Sums, WeightBlock};

// SAFETY: plain bits, 16 bytes.
unsafe impl Register for __m128i {}
// SAFETY: plain bits, 32 bytes.
unsafe impl Register for __m256i {}
// SAFETY: plain bits, 64 bytes.
unsafe impl Register for __m512i {}

pub(super) fn candidates() -> [(&'static str, bool, Multiply); 5] {
    [
        ("avx512-vnni", is_x86_feature_detected!("avx512vnni"), avx512_vnni),
        ("avx-vnni", is_x86_feature_detected!("avxvnni"), avx_vnni),
        ("avx512", is_x86_feature_detected!("avx512bw"), avx512),
        ("avx2", is_x86_feature_detected!("avx2"), avx2),
        ("ssse3", is_x86_feature_detected!("ssse3"), ssse3),
    ]
}

#[target_feature(enable = "avx512vnni")]
fn avx512_vnni(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 4>(
        (rows, weights, totals),
        |block, row| block.corrections[row],
        |quad| _mm512_set1_epi32(quad),
        |sums, inputs, weights| _mm512_dpbusd_epi32(sums, weights, inputs),
        |total, sums| _mm512_add_epi32(total, sums),
    );
}

#[target_feature(enable = "avxvnni")]
fn avx_vnni(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 2>(
        (rows, weights, totals),
        |block, row| block.corrections[row],
        |quad| _mm256_set1_epi32(quad),
        |sums, inputs, weights| _mm256_dpbusd_avx_epi32(sums, weights, inputs),
        |total, sums| _mm256_add_epi32(total, sums),
    );
}

#[target_feature(enable = "avx512bw")]
fn avx512(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 4>(
        (rows, weights, totals),
        |block, row| block.half_corrections[row],
        |quad| _mm512_set1_epi32(quad),
        |sums, inputs, weights| _mm512_add_epi16(sums, _mm512_maddubs_epi16(weights, inputs)),
        |total, sums| _mm512_add_epi32(total, _mm512_madd_epi16(sums, _mm512_set1_epi16(1))),
    );
}

#[target_feature(enable = "avx2")]
fn avx2(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 2>(
        (rows, weights, totals),
        |block, row| block.half_corrections[row],
        |quad| _mm256_set1_epi32(quad),
        |sums, inputs, weights| _mm256_add_epi16(sums, _mm256_maddubs_epi16(weights, inputs)),
        |total, sums| _mm256_add_epi32(total, _mm256_madd_epi16(sums, _mm256_set1_epi16(1))),
    );
}

#[target_feature(enable = "ssse3")]
fn ssse3(rows: &[RowBlock], weights: &[WeightBlock], totals: &mut Sums) {
    multiply::<_, 2>(
        (rows, weights, totals),
        |block, row| block.half_corrections[row],
        |quad| _mm_set1_epi32(quad),
        |sums, inputs, weights| _mm_add_epi16(sums, _mm_maddubs_epi16(weights, inputs)),
        |total, sums| _mm_add_epi32(total, _mm_madd_epi16(sums, _mm_set1_epi16(1))),
    );
}
