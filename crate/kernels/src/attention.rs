//! Self-attention within one sequence.
//!
//! A vector register holds one score for each of several queries. Softmax then never sums across
//! a register, and a sequence of any length needs no mask.

use std::f32::consts::LOG2_E;

use wide::f32x8;

use crate::floats::{exp2, max, vectorized};

/// How many queries are scored, or columns of the values summed, at once.
const LANES: usize = 8;
/// How many keys are scored, or queries answered, at once.
const SUMS: usize = 4;

type Lanes = [f32; LANES];

/// Scaled dot-product attention with several heads.
pub struct Attention {
    heads: usize,
    head_width: usize,
    scale: f32,
}

impl Attention {
    /// Scores are multiplied by `scale`. `None` unless `head_width` is a multiple of eight.
    pub fn new(heads: usize, head_width: usize, scale: f32) -> Option<Self> {
        let fits = heads.checked_mul(head_width)? > 0 && head_width.is_multiple_of(LANES);
        fits.then_some(Self { heads, head_width, scale })
    }

    /// The length of an output row. An input row holds a query, a key and a value of this length.
    pub fn width(&self) -> usize {
        self.heads * self.head_width
    }

    /// Lets every row of `input` attend to every row.
    pub fn apply(&self, input: &[f32], output: &mut [f32]) {
        let (width, head_width) = (self.width(), self.head_width);
        let tokens = output.len() / width;
        assert_eq!(input.len(), 3 * width * tokens);
        let mut queries = vec![[0.0; LANES]; head_width];
        let mut weights = vec![[0.0; LANES]; tokens.next_multiple_of(SUMS)];
        let mut keys = Vec::with_capacity(weights.len());
        let mut values: Vec<Lanes> = Vec::with_capacity(tokens * head_width / LANES);
        vectorized(
            #[inline(always)]
            || {
                for head in (0..width).step_by(head_width) {
                    let part =
                        |token, part| &input[(3 * token + part) * width + head..][..head_width];
                    keys.clear();
                    keys.extend((0..weights.len()).map(|token| part(token.min(tokens - 1), 1)));
                    values.clear();
                    for column in 0..head_width / LANES {
                        values
                            .extend((0..tokens).map(|token| part(token, 2).as_chunks().0[column]));
                    }
                    for first in (0..tokens).step_by(LANES) {
                        let count = LANES.min(tokens - first);
                        for lane in 0..count {
                            for (lanes, &value) in queries.iter_mut().zip(part(first + lane, 0)) {
                                lanes[lane] = value;
                            }
                        }
                        score(&queries, &keys, &mut weights);
                        let shares = softmax(&mut weights[..tokens], self.scale);
                        for lane in (0..count).step_by(SUMS) {
                            for (column, values) in values.chunks_exact(tokens).enumerate() {
                                let mixed = mix(&weights, lane / SUMS, values);
                                for (lane, sums) in (lane..count).zip(mixed) {
                                    let at = (first + lane) * width + head + column * LANES;
                                    let sums = f32x8::from(sums) * shares[lane];
                                    output[at..][..LANES].copy_from_slice(sums.as_array());
                                }
                            }
                        }
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn add_products(sums: &mut [Lanes; SUMS], lanes: &Lanes, factors: [f32; SUMS]) {
    for (sum, factor) in sums.iter_mut().zip(factors) {
        for lane in 0..LANES {
            sum[lane] += lanes[lane] * factor;
        }
    }
}

#[inline(always)]
fn score(queries: &[Lanes], keys: &[&[f32]], scores: &mut [Lanes]) {
    for (keys, scores) in keys.as_chunks::<SUMS>().0.iter().zip(scores.as_chunks_mut().0) {
        let mut sums = [[0.0; LANES]; SUMS];
        let columns = keys[0].iter().zip(keys[1]).zip(keys[2]).zip(keys[3]);
        for (lanes, (((&a, &b), &c), &d)) in queries.iter().zip(columns) {
            add_products(&mut sums, lanes, [a, b, c, d]);
        }
        *scores = sums;
    }
}

/// Turns scores into weights, and returns the factors that would make those add up to one.
#[inline(always)]
fn softmax(scores: &mut [Lanes], scale: f32) -> Lanes {
    let mut highest = [f32::MIN; LANES];
    for lanes in scores.iter_mut() {
        for lane in 0..LANES {
            lanes[lane] *= scale * LOG2_E;
            highest[lane] = max(highest[lane], lanes[lane]);
        }
    }
    let mut totals = [0.0; LANES];
    for lanes in scores {
        for lane in 0..LANES {
            lanes[lane] = exp2(lanes[lane] - highest[lane]);
            totals[lane] += lanes[lane];
        }
    }
    totals.map(f32::recip)
}

/// The weighted sums of `values`, for the queries of one `group` of lanes.
#[inline(always)]
fn mix(weights: &[Lanes], group: usize, values: &[Lanes]) -> [Lanes; SUMS] {
    let mut sums = [[0.0; LANES]; SUMS];
    for (weights, values) in weights.iter().zip(values) {
        add_products(&mut sums, values, weights.as_chunks().0[group]);
    }
    sums
}
