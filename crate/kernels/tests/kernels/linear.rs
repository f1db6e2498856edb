use dowse_kernels::{Activation, Kernel, Linear, Weights};
use proptest::prelude::*;

use crate::{assert_close, noise};

/// The height of the smallest matrix.
const DEPTH: usize = 128;
/// Its width.
const WIDTH: usize = 128;

#[derive(Debug)]
struct Matrix {
    values: Vec<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Matrix {
    fn random(seed: u64, inputs: usize, outputs: usize) -> Self {
        let mut noise = noise(seed);
        let mut draw = |count| noise.by_ref().take(count).collect::<Vec<_>>();
        let values = draw(inputs * outputs).iter().map(|x| (x.powi(3) * 64.0) as i8).collect();
        Self { values, scales: draw(outputs), bias: draw(outputs) }
    }

    fn filled(inputs: usize, weight: impl Fn(usize, usize) -> i8) -> Self {
        let values = (0..inputs * WIDTH).map(|at| weight(at / WIDTH, at % WIDTH)).collect();
        Self { values, scales: vec![1.0; WIDTH], bias: vec![0.0; WIDTH] }
    }

    fn weights(&self) -> Weights<'_> {
        Weights { values: &self.values, scales: &self.scales, bias: &self.bias }
    }

    fn layer(&self, activation: Activation) -> Option<Linear> {
        Linear::new(self.values.len() / self.scales.len(), &[self.weights()], activation)
    }

    fn exact(&self, row: &[f32]) -> Vec<f64> {
        let outputs = self.scales.len();
        let column = |at: usize| {
            let weights = self.values[at..].iter().step_by(outputs);
            let sum: f64 = weights.zip(row).map(|(&w, &x)| f64::from(w) * f64::from(x)).sum();
            sum * f64::from(self.scales[at]) + f64::from(self.bias[at])
        };
        (0..outputs).map(column).collect()
    }
}

/// The output that every kernel agrees on, to the bit.
fn run(layer: &Linear, input: &[f32]) -> Vec<f32> {
    let with = |kernel| {
        let mut output = vec![f32::NAN; input.len() / layer.inputs() * layer.outputs()];
        layer.apply(kernel, input, &mut output);
        output
    };
    let expected = with(Kernel::SCALAR);
    for kernel in Kernel::available().into_iter().rev().skip(1) {
        assert!(with(kernel) == expected, "{} differs from the scalar kernel", kernel.name());
    }
    expected
}

proptest! {
    #![proptest_config(crate::config(24))]

    #[test]
    fn is_close_to_the_exact_product(
        seed: u64,
        rows in 0..10usize,
        (depth, strips) in (1..4usize, 1..3usize),
        size in prop::sample::select(&[1e-3f32, 1.0, 1e4][..]),
    ) {
        let inputs = depth * DEPTH;
        let matrix = Matrix::random(seed, inputs, strips * WIDTH);
        let input: Vec<f32> = noise(!seed).take(rows * inputs).map(|x| x * size).collect();
        let exact: Vec<f64> = input.chunks(inputs).flat_map(|row| matrix.exact(row)).collect();
        // A twentieth of a typical result, whose terms are about 14 times `size`.
        let tolerance = 0.7 * f64::from(size) * (inputs as f64).sqrt();
        assert_close(&run(&matrix.layer(Activation::None).unwrap(), &input), &exact, tolerance);
    }

    /// An input that is parallel to a column makes the largest sums there can be.
    #[test]
    fn sixteen_bit_sums_never_overflow(seed: u64, largest in 1..=63i8, flat: bool) {
        let shape: Vec<f32> = noise(seed).take(3 * DEPTH).map(|x| if flat { x.signum() } else { x }).collect();
        let weight = |row: usize| (shape[row] * f32::from(largest)).round();
        let matrix = Matrix::filled(shape.len(), |row, column| weight(row) as i8 * [1, -1][column % 2]);
        let input: Vec<f32> = (0..shape.len()).map(weight).collect();
        let exact = matrix.exact(&input);
        assert_close(&run(&matrix.layer(Activation::None).unwrap(), &input), &exact, exact[0] * 0.06);
    }

    #[test]
    fn a_row_does_not_depend_on_the_others(seed: u64, rows in 2..7usize) {
        let layer = Matrix::random(seed, DEPTH, WIDTH).layer(Activation::Gelu).unwrap();
        let input: Vec<f32> = noise(!seed).zip(0..rows * DEPTH).map(|(x, at)| x * at as f32).collect();
        let alone: Vec<f32> = input.chunks(DEPTH).flat_map(|row| run(&layer, row)).collect();
        prop_assert_eq!(run(&layer, &input), alone);
    }
}

#[test]
fn parts_stand_side_by_side() {
    let parts = [Matrix::random(1, DEPTH, WIDTH), Matrix::random(2, DEPTH, 2 * WIDTH)];
    let joint = Linear::new(DEPTH, &parts.each_ref().map(Matrix::weights), Activation::None);
    let mut input = [0.0; DEPTH];
    input[77] = 1.0;
    let exact: Vec<f64> = parts.iter().flat_map(|part| part.exact(&input)).collect();
    assert_close(&run(&joint.unwrap(), &input), &exact, 0.5);
}

#[test]
fn weights_of_sixty_four_are_kept() {
    let matrix =
        Matrix::filled(DEPTH, |row, column| if row == 0 { [64, -64][column % 2] } else { 0 });
    let input = [1.0; DEPTH];
    assert_close(
        &run(&matrix.layer(Activation::None).unwrap(), &input),
        &matrix.exact(&input),
        0.5,
    );
}

#[test]
fn gelu_is_within_a_thousandth() {
    // Simpson's rule, over the normal density.
    let distribution = |x: f64| {
        let density = |at: usize| (-(x * at as f64 / 400.0).powi(2) / 2.0).exp();
        let panels =
            (0..400).step_by(2).map(|at| density(at) + 4.0 * density(at + 1) + density(at + 2));
        0.5 + panels.sum::<f64>() * x / 1200.0 / std::f64::consts::TAU.sqrt()
    };
    let mut matrix = Matrix::random(1, DEPTH, 1024);
    matrix.bias = (0..1024).map(|at| (at as f32 / 160.0 - 3.2).powi(3)).collect();
    let exact: Vec<f64> =
        matrix.bias.iter().map(|&x| f64::from(x) * distribution(x.into())).collect();
    assert_close(&run(&matrix.layer(Activation::Gelu).unwrap(), &[0.0; DEPTH]), &exact, 1e-3);
}

#[test]
fn refuses_matrices_it_cannot_handle() {
    assert!(
        Matrix::filled(DEPTH, |row, _| if row == 9 { 65 } else { 0 })
            .layer(Activation::None)
            .is_none()
    );
    assert!(Matrix::filled(DEPTH, |_, _| i8::MIN).layer(Activation::None).is_none());
    assert!(Matrix::random(1, 100, WIDTH).layer(Activation::None).is_none());
    assert!(Matrix::random(1, DEPTH, 64).layer(Activation::None).is_none());
    assert!(
        Linear::new(2 * DEPTH, &[Matrix::random(1, DEPTH, WIDTH).weights()], Activation::None)
            .is_none()
    );
}
