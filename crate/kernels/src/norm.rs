//! Layer normalization.

use crate::floats::vectorized;

/// How many running sums a row is spread over.
const LANES: usize = 16;

/// Brings each row to mean zero and variance one, then scales and shifts its columns.
pub struct LayerNorm {
    scale: Vec<f32>,
    shift: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    /// `None` unless `scale` and `shift` have the same length, a multiple of 16.
    pub fn new(scale: &[f32], shift: &[f32], epsilon: f32) -> Option<Self> {
        let fits = !scale.is_empty() && scale.len().is_multiple_of(LANES);
        let norm = Self { scale: scale.to_vec(), shift: shift.to_vec(), epsilon };
        (fits && scale.len() == shift.len()).then_some(norm)
    }

    pub fn width(&self) -> usize {
        self.scale.len()
    }

    /// Adds `residual`, if there is one, to `rows`, and normalizes them in place.
    pub fn apply(&self, rows: &mut [f32], residual: Option<&[f32]>) {
        let width = self.width();
        vectorized(
            #[inline(always)]
            || {
                for (index, row) in rows.chunks_exact_mut(width).enumerate() {
                    if let Some(residual) = residual {
                        for (value, added) in row.iter_mut().zip(&residual[index * width..]) {
                            *value += added;
                        }
                    }
                    self.normalize(row);
                }
            },
        );
    }

    #[inline(always)]
    fn normalize(&self, row: &mut [f32]) {
        let mean = average(row, |value| value);
        let variance = average(row, |value| (value - mean) * (value - mean));
        let factor = (variance + self.epsilon).sqrt().recip();
        for ((value, scale), shift) in row.iter_mut().zip(&self.scale).zip(&self.shift) {
            *value = (*value - mean) * factor * scale + shift;
        }
    }
}

#[inline(always)]
fn average(row: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let mut sums = [0.0; LANES];
    for values in row.as_chunks::<LANES>().0 {
        for lane in 0..LANES {
            sums[lane] += term(values[lane]);
        }
    }
    sums.iter().sum::<f32>() / row.len() as f32
}
