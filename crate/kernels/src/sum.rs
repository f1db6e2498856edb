//! Weighted sums of rows of bytes.

use bytemuck::cast;
use wide::{f32x4, i32x4};

/// A sum of rows of `16 * BLOCKS` values.
///
/// A row is read in lanes of four bytes, and shifts bring out one byte of each lane at a time. So
/// the sums of a block stand transposed until they are asked for.
#[derive(Clone)]
pub struct RowSum<const BLOCKS: usize>([[f32x4; 4]; BLOCKS]);

impl<const BLOCKS: usize> RowSum<BLOCKS> {
    pub const ZERO: Self = Self([[f32x4::ZERO; 4]; BLOCKS]);

    #[inline]
    pub fn add<const N: usize>(&mut self, row: &[i8; N], factor: f32) {
        const { assert!(N == 16 * BLOCKS && cfg!(target_endian = "little")) };
        let factor = f32x4::splat(factor);
        for (sums, &block) in self.0.iter_mut().zip(row.as_chunks::<16>().0) {
            let lanes: i32x4 = cast(block);
            let raised = [lanes << 24u32, lanes << 16u32, lanes << 8u32, lanes];
            for (sum, raised) in sums.iter_mut().zip(raised) {
                *sum += (raised >> 24u32).round_float() * factor;
            }
        }
    }

    pub fn values<const N: usize>(&self) -> [f32; N] {
        const { assert!(N == 16 * BLOCKS) };
        let mut values = [0.0; N];
        for (block, &sums) in values.as_chunks_mut::<16>().0.iter_mut().zip(&self.0) {
            *block = cast(f32x4::transpose(sums));
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_is_summed_in_its_place() {
        let [a, b]: [[i8; 32]; 2] =
            [37, 101].map(|step| std::array::from_fn(|at| (at * step) as i8));
        let mut sum = RowSum::<2>::ZERO;
        sum.add(&a, 0.3);
        sum.add(&b, -1.7);
        let expected = std::array::from_fn(|at| f32::from(a[at]) * 0.3 + f32::from(b[at]) * -1.7);
        assert_eq!(sum.values::<32>(), expected);
    }
}
