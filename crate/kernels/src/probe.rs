//! Dot products of one vector with many.

use bytemuck::cast;
use wide::{i16x8, i32x4};

/// A vector of `32 * BLOCKS` values, widened once so that each product takes fewer instructions.
///
/// A row is read as pairs of values. One shift to the right gives its odd values, and one to the left
/// its even ones times 256, which is undone once for the whole sum.
#[derive(Clone)]
pub struct Probe<const BLOCKS: usize> {
    /// Of each block, the values at the even places and those at the odd ones.
    blocks: [[[i16; 16]; 2]; BLOCKS],
}

impl<const BLOCKS: usize> Probe<BLOCKS> {
    /// Missing values are zero, and those beyond the length are left out.
    pub fn new(values: &[i8]) -> Self {
        const { assert!(BLOCKS <= 16, "longer sums would overflow") };
        let value = |at: usize| i16::from(values.get(at).copied().unwrap_or_default());
        let half = |start: usize| std::array::from_fn(|at| value(start + 2 * at));
        Self { blocks: std::array::from_fn(|at| [half(32 * at), half(32 * at + 1)]) }
    }

    /// The same as [`dot_i8`](crate::dot_i8).
    #[inline]
    pub fn dot<const N: usize>(&self, row: &[i8; N]) -> i32 {
        let mut sum = 0;
        self.dots([(row, &mut sum)].into_iter(), |own, dot| *own = dot);
        sum
    }

    /// Hands `take` what comes with each row, and that row's product.
    #[inline]
    pub fn dots<'a, const N: usize, T>(
        &self,
        rows: impl Iterator<Item = (&'a [i8; N], T)>,
        mut take: impl FnMut(T, i32),
    ) {
        const { assert!(N == 32 * BLOCKS && cfg!(target_endian = "little")) };
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            return unsafe { self.avx2(rows, take) };
        }
        rows.for_each(|(row, with)| take(with, self.portable(row)));
    }

    #[inline]
    fn portable<const N: usize>(&self, row: &[i8; N]) -> i32 {
        let (mut even, mut odd) = (i32x4::default(), i32x4::default());
        for (&pairs, &own) in row.as_chunks::<32>().0.iter().zip(&self.blocks) {
            let (pairs, [evens, odds]): ([i16x8; 2], [[i16x8; 2]; 2]) = (cast(pairs), cast(own));
            even += (pairs[0] << 8u32).dot(evens[0]) + (pairs[1] << 8u32).dot(evens[1]);
            odd += (pairs[0] >> 8u32).dot(odds[0]) + (pairs[1] >> 8u32).dot(odds[1]);
        }
        cast::<_, [i32; 4]>((even >> 8u32) + odd).into_iter().sum()
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn avx2<'a, const N: usize, T>(
        &self,
        rows: impl Iterator<Item = (&'a [i8; N], T)>,
        mut take: impl FnMut(T, i32),
    ) {
        use std::arch::x86_64::*;

        for (row, with) in rows {
            let (mut even, mut odd) = (_mm256_setzero_si256(), _mm256_setzero_si256());
            for (&pairs, &own) in row.as_chunks::<32>().0.iter().zip(&self.blocks) {
                let (pairs, [evens, odds]): (__m256i, [__m256i; 2]) = (cast(pairs), cast(own));
                even =
                    _mm256_add_epi32(even, _mm256_madd_epi16(_mm256_slli_epi16(pairs, 8), evens));
                odd = _mm256_add_epi32(odd, _mm256_madd_epi16(_mm256_srai_epi16(pairs, 8), odds));
            }
            let lanes: [i32; 8] = cast(_mm256_add_epi32(_mm256_srai_epi32(even, 8), odd));
            take(with, lanes.into_iter().sum());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_give_the_sum_of_products() {
        let scattered = |step: usize| std::array::from_fn(|at| (at * at / 7 + at * step) as i8);
        let rows: [[i8; 512]; _] = [[i8::MIN; _], [i8::MAX; _], scattered(37), scattered(101)];
        for (a, b) in rows.iter().flat_map(|a| rows.iter().map(move |b| (a, b))) {
            for a in [&a[..], &a[..45]] {
                let probe = Probe::<16>::new(a);
                assert_eq!([probe.dot(b), probe.portable(b)], [crate::dot_i8(a, b); 2]);
            }
        }
    }
}
