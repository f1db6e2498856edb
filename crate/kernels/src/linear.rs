//! The linear layer: floats in, floats out, bytes in between.

use crate::floats::{gelu, vectorized};
use crate::product::{COLUMNS, DEPTH, Kernel, OFFSET, ROWS, Sums, WeightBlock};
use crate::quantize::{Rows, length_limit, quantize};

/// A quantized matrix as a model file holds it.
#[derive(Clone, Copy)]
pub struct Weights<'a> {
    /// A row for each input, a column for each output, all from -64 to 64.
    pub values: &'a [i8],
    /// What one step is worth in each column.
    pub scales: &'a [f32],
    pub bias: &'a [f32],
}

/// What follows the bias.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    None,
    Gelu,
}

/// Multiplies rows by a matrix, adds a bias and applies an activation.
///
/// Each input row is rounded to bytes on its own, so no row affects another.
pub struct Linear {
    inputs: usize,
    /// Strips of [`COLUMNS`] columns, each from top to bottom.
    blocks: Vec<WeightBlock>,
    scales: Vec<f32>,
    bias: Vec<f32>,
    length_limit: f32,
    activation: Activation,
}

impl Linear {
    /// Packs `parts` side by side, as one matrix with `inputs` rows.
    ///
    /// `None` if a weight is out of range or a size is wrong. Inputs come in 64s, outputs in 128s.
    pub fn new(inputs: usize, parts: &[Weights], activation: Activation) -> Option<Self> {
        let fits = |size: usize, unit| size > 0 && size.is_multiple_of(unit);
        let valid = |part: &Weights| {
            let outputs = part.scales.len();
            fits(outputs, COLUMNS)
                && part.bias.len() == outputs
                && inputs.checked_mul(outputs) == Some(part.values.len())
                && part.values.iter().fold(0, |most, weight| weight.unsigned_abs().max(most)) <= 64
        };
        if !fits(inputs, DEPTH) || parts.is_empty() || !parts.iter().all(valid) {
            return None;
        }
        let size = parts.iter().map(|part| part.values.len()).sum::<usize>() / (DEPTH * COLUMNS);
        let mut layer = Self {
            inputs,
            blocks: Vec::with_capacity(size),
            scales: Vec::new(),
            bias: parts.iter().flat_map(|part| part.bias).copied().collect(),
            length_limit: f32::MAX,
            activation,
        };
        parts.iter().for_each(|part| layer.append(part));
        Some(layer)
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn outputs(&self) -> usize {
        self.scales.len()
    }

    fn append(&mut self, part: &Weights) {
        let strips = part.values.as_chunks::<COLUMNS>().0;
        let count = part.scales.len() / COLUMNS;
        for (strip, scales) in part.scales.as_chunks::<COLUMNS>().0.iter().enumerate() {
            let rows: Vec<_> = strips[strip..].iter().step_by(count).collect();
            // Seven bits hold -64 but not 64. A column that has 64 is negated, and so is its scale.
            let mut signs = [1i8; COLUMNS];
            for row in &rows {
                for (sign, &weight) in signs.iter_mut().zip(*row) {
                    *sign = if weight == 64 { -1 } else { *sign };
                }
            }
            self.scales
                .extend(scales.iter().zip(signs).map(|(scale, sign)| scale * f32::from(sign)));
            for rows in rows.as_chunks().0 {
                let (block, longest) = pack(rows, &signs);
                self.blocks.push(block);
                self.length_limit = self.length_limit.min(length_limit(longest));
            }
        }
    }

    /// Fills `output` with a row for each row of `input`. The kernel affects only the speed.
    pub fn apply(&self, kernel: Kernel, input: &[f32], output: &mut [f32]) {
        assert_eq!(input.len() / self.inputs * self.outputs(), output.len());
        vectorized(
            #[inline(always)]
            || {
                let rows = quantize(input, self.inputs, self.length_limit);
                match self.activation {
                    Activation::None => self.multiply(kernel, &rows, output, |x| x),
                    Activation::Gelu => self.multiply(kernel, &rows, output, gelu()),
                }
            },
        );
    }

    #[inline(always)]
    fn multiply(&self, kernel: Kernel, rows: &Rows, output: &mut [f32], then: impl Fn(f32) -> f32) {
        let (depth, outputs) = (self.inputs / DEPTH, self.outputs());
        let terms =
            self.scales.as_chunks::<COLUMNS>().0.iter().zip(self.bias.as_chunks::<COLUMNS>().0);
        let mut sums = Sums::ZERO;
        // A known zero would be written by a call out of wasm.
        let zero = std::hint::black_box(0);
        for (strip, (weights, (scales, bias))) in
            self.blocks.chunks_exact(depth).zip(terms).enumerate()
        {
            let tiles = rows.blocks.chunks_exact(depth).zip(rows.steps.chunks(ROWS));
            for ((tile, steps), output) in tiles.zip(output.chunks_mut(ROWS * outputs)) {
                sums.0.as_flattened_mut().fill(zero);
                kernel.multiply(tile, weights, &mut sums);
                for (row, (sums, &step)) in sums.0.iter().zip(steps).enumerate() {
                    let output = &mut output[row * outputs..].as_chunks_mut().0[strip];
                    finish(sums, step, scales, bias, output, &then);
                }
            }
        }
    }
}

#[inline(always)]
fn finish(
    sums: &[i32; COLUMNS],
    step: f32,
    scales: &[f32; COLUMNS],
    bias: &[f32; COLUMNS],
    output: &mut [f32; COLUMNS],
    then: &impl Fn(f32) -> f32,
) {
    for column in 0..COLUMNS {
        output[column] = then(sums[column] as f32 * step * scales[column] + bias[column]);
    }
}

/// One block, and the length of its longest half column.
fn pack(rows: &[&[i8; COLUMNS]; DEPTH], signs: &[i8; COLUMNS]) -> (WeightBlock, f32) {
    let mut block = [[0; COLUMNS]; DEPTH / 4];
    let mut squares = [[0; COLUMNS]; 2];
    for (index, row) in rows.iter().enumerate() {
        let (quads, squares) = (&mut block[index / 4], &mut squares[index / 2 % 2]);
        for column in 0..COLUMNS {
            let weight = (i32::from(row[column]) * i32::from(signs[column])).min(63);
            quads[column] |= (weight + OFFSET) << (8 * (index % 4));
            squares[column] += weight * weight;
        }
    }
    let longest = squares.as_flattened().iter().fold(0, |most, &sum| sum.max(most));
    (WeightBlock::new(&block), (longest as f32).sqrt())
}
