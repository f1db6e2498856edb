use dowse_kernels::LayerNorm;
use proptest::prelude::*;

use crate::{assert_close, noise};

proptest! {
    #![proptest_config(crate::config(50))]

    #[test]
    fn equals_the_definition(seed: u64, rows in 0..4usize, width in 1..30usize, add: bool) {
        let width = width * 16;
        let mut noise = noise(seed);
        let mut draw = |count| noise.by_ref().take(count).map(|x| 3.0 * x + 1.0).collect::<Vec<_>>();
        let (scale, shift) = (draw(width), draw(width));
        let (mut found, residual) = (draw(rows * width), draw(rows * width));

        let sum = |(&x, &added): (&f32, &f32)| f64::from(x) + if add { added.into() } else { 0.0 };
        let sums: Vec<f64> = found.iter().zip(&residual).map(sum).collect();
        let mut expected = Vec::new();
        for row in sums.chunks(width) {
            let mean = row.iter().sum::<f64>() / width as f64;
            let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / width as f64;
            expected.extend((0..width).map(|at| {
                (row[at] - mean) / (variance + 0.25).sqrt() * f64::from(scale[at]) + f64::from(shift[at])
            }));
        }

        LayerNorm::new(&scale, &shift, 0.25).unwrap().apply(&mut found, add.then_some(&residual));
        assert_close(&found, &expected, 1e-4);
    }
}

#[test]
fn refuses_widths_it_cannot_handle() {
    for (scale, shift) in [(0, 0), (20, 20), (16, 32)] {
        assert!(LayerNorm::new(&vec![1.0; scale], &vec![0.0; shift], 1e-12).is_none());
    }
}
