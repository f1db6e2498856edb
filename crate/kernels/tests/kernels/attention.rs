use dowse_kernels::Attention;
use proptest::prelude::*;

use crate::{assert_close, noise};

fn reference(input: &[f32], heads: usize, head_width: usize, scale: f32) -> Vec<f64> {
    let width = heads * head_width;
    let rows: Vec<Vec<f64>> =
        input.chunks(3 * width).map(|row| row.iter().map(|&x| x.into()).collect()).collect();
    let mut output = Vec::new();
    for query in &rows {
        for head in (0..width).step_by(head_width) {
            let columns = head..head + head_width;
            let score =
                |key: &Vec<f64>| columns.clone().map(|at| query[at] * key[width + at]).sum();
            let weights: Vec<f64> =
                rows.iter().map(score).map(|score: f64| (score * f64::from(scale)).exp()).collect();
            let total: f64 = weights.iter().sum();
            output.extend(columns.map(|at| {
                rows.iter()
                    .zip(&weights)
                    .map(|(row, w)| row[2 * width + at] * w / total)
                    .sum::<f64>()
            }));
        }
    }
    output
}

proptest! {
    #![proptest_config(crate::config(60))]

    /// The large scale gives scores whose exponentials no `f32` could hold.
    #[test]
    fn equals_the_definition(
        seed: u64,
        tokens in 0..35usize,
        heads in 1..4usize,
        head_width in prop::sample::select(&[8, 24, 32][..]),
        scale in prop::sample::select(&[0.2f32, 2.0, 30.0][..]),
    ) {
        let input: Vec<f32> = noise(seed).take(tokens * 3 * heads * head_width).collect();
        let mut found = vec![f32::NAN; input.len() / 3];
        Attention::new(heads, head_width, scale).unwrap().apply(&input, &mut found);
        assert_close(&found, &reference(&input, heads, head_width, scale), 1e-4);
    }
}

#[test]
fn refuses_shapes_it_cannot_handle() {
    for (heads, head_width) in [(0, 32), (12, 0), (12, 28), (usize::MAX, 8)] {
        assert!(Attention::new(heads, head_width, 1.0).is_none());
    }
}
