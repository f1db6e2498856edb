//! The dot product that compares stored vectors.

/// The dot product of `a` and `b`, over the length of the shorter. Exact below 131,072 values.
#[inline]
pub fn dot_i8(a: &[i8], b: &[i8]) -> i32 {
    let length = a.len().min(b.len());
    let (a, a_rest) = a[..length].as_chunks();
    let (b, b_rest) = b[..length].as_chunks();
    blocks(a, b).wrapping_add(scalar(a_rest, b_rest))
}

type Block = [i8; 16];

#[inline]
fn scalar(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).fold(0, |sum, (&a, &b)| sum.wrapping_add(i32::from(a) * i32::from(b)))
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn blocks(a: &[Block], b: &[Block]) -> i32 {
    use std::arch::x86_64::*;

    #[target_feature(enable = "avx2")]
    fn avx2(a: &[Block], b: &[Block]) -> i32 {
        // SAFETY: a block is the 16 bytes that are read.
        let widen = |v: &Block| _mm256_cvtepi8_epi16(unsafe { _mm_loadu_si128(v.as_ptr().cast()) });
        let mut sums = _mm256_setzero_si256();
        for (a, b) in a.iter().zip(b) {
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(widen(a), widen(b)));
        }
        // SAFETY: both types are 32 bytes, and any bits are valid in either.
        let lanes: [i32; 8] = unsafe { std::mem::transmute(sums) };
        lanes.into_iter().fold(0, i32::wrapping_add)
    }

    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        unsafe { avx2(a, b) }
    } else {
        scalar(a.as_flattened(), b.as_flattened())
    }
}

#[cfg(target_arch = "aarch64")]
#[inline]
fn blocks(a: &[Block], b: &[Block]) -> i32 {
    use std::arch::aarch64::*;

    // SAFETY: every AArch64 processor has NEON, and a block is the 16 bytes that are read.
    unsafe {
        let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
        for (a, b) in a.iter().zip(b) {
            let (a, b) = (vld1q_s8(a.as_ptr()), vld1q_s8(b.as_ptr()));
            low = vpadalq_s16(low, vmull_s8(vget_low_s8(a), vget_low_s8(b)));
            high = vpadalq_s16(high, vmull_high_s8(a, b));
        }
        vaddvq_s32(vaddq_s32(low, high))
    }
}

#[cfg(target_arch = "wasm32")]
#[inline]
fn blocks(a: &[Block], b: &[Block]) -> i32 {
    use std::arch::wasm32::*;

    let (mut even, mut odd) = (i32x4_splat(0), i32x4_splat(0));
    for (a, b) in a.iter().zip(b) {
        // SAFETY: a block is the 16 bytes that are read.
        let (a, b) = unsafe { (v128_load(a.as_ptr().cast()), v128_load(b.as_ptr().cast())) };
        let low = |v| i16x8_shr(i16x8_shl(v, 8), 8);
        even = i32x4_add(even, i32x4_dot_i16x8(low(a), low(b)));
        odd = i32x4_add(odd, i32x4_dot_i16x8(i16x8_shr(a, 8), i16x8_shr(b, 8)));
    }
    // SAFETY: both types are 16 bytes, and any bits are valid in either.
    let lanes: [i32; 4] = unsafe { std::mem::transmute(i32x4_add(even, odd)) };
    lanes.into_iter().fold(0, i32::wrapping_add)
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32")))]
fn blocks(a: &[Block], b: &[Block]) -> i32 {
    scalar(a.as_flattened(), b.as_flattened())
}
