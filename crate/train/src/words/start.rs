//! The table before training: what the sentence model makes of each word alone.

use anyhow::Result;
use dowse_embed::Embedder;
use dowse_lexicon::DIMENSIONS;
use ndarray::{Array2, Axis};

use super::vocabulary::Entry;

/// A word of this frequency starts with half the weight of a rare one.
const COMMON: f32 = 0.001;
const POWER_ITERATIONS: usize = 60;

/// The model's vectors, centred, on their principal axes, and the shorter the commoner the word.
pub fn table(embedder: &Embedder, entries: &[Entry]) -> Result<Array2<f32>> {
    let spellings: Vec<&str> = entries.iter().map(|entry| &*entry.spelling).collect();
    let vectors = embedder.embed_floats(&spellings)?.concat();
    let mut vectors = Array2::from_shape_vec((entries.len(), embedder.dimensions()), vectors)?;
    normalize_rows(&mut vectors);
    vectors -= &(vectors.sum_axis(Axis(0)) / entries.len() as f32);
    let mut table = vectors.dot(&principal_axes(&vectors).t());
    normalize_rows(&mut table);
    for (mut row, entry) in table.rows_mut().into_iter().zip(entries) {
        row *= COMMON / (COMMON + entry.frequency);
    }
    Ok(table)
}

fn normalize_rows(matrix: &mut Array2<f32>) {
    for mut row in matrix.rows_mut() {
        row /= row.dot(&row).sqrt();
    }
}

/// By orthogonal iteration on the covariance. Each row is an axis.
fn principal_axes(centred: &Array2<f32>) -> Array2<f32> {
    let covariance = centred.t().dot(centred);
    let mut random = fastrand::Rng::with_seed(1);
    let mut axes =
        Array2::from_shape_simple_fn((DIMENSIONS, centred.ncols()), || random.f32() - 0.5);
    for _ in 0..POWER_ITERATIONS {
        axes = axes.dot(&covariance);
        for at in 0..DIMENSIONS {
            let (earlier, mut later) = axes.view_mut().split_at(Axis(0), at);
            let mut axis = later.row_mut(0);
            for other in earlier.rows() {
                let along = axis.dot(&other);
                axis.scaled_add(-along, &other);
            }
            axis /= axis.dot(&axis).sqrt();
        }
    }
    axes
}
