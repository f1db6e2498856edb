//! Moves the rows so that each English text is nearer its own code than the rest of its batch.
//!
//! The loss is InfoNCE, and the optimiser RMSprop with one step size a row.

use dowse_lexicon::DIMENSIONS;
use ndarray::{Array1, Array2};

/// Cosines times this are the logits.
const SCALE: f32 = 15.0;
const DECAY: f32 = 0.99;

/// A pair, as rows of the table.
#[derive(Clone)]
pub struct Example {
    pub english: Vec<usize>,
    pub label: Vec<usize>,
    /// With the label's.
    pub text: Vec<usize>,
}

pub struct Trainer {
    pub table: Array2<f32>,
    gradient: Array2<f32>,
    /// The running mean of each row's squared gradient.
    energy: Vec<f32>,
}

/// Vectors brought to length one, with what it takes to pass a gradient back through that.
struct Directions {
    units: Array2<f32>,
    lengths: Array1<f32>,
}

impl Directions {
    fn of(mut units: Array2<f32>) -> Self {
        let lengths = units.rows().into_iter().map(|row| row.dot(&row).sqrt().max(f32::EPSILON));
        let lengths = Array1::from_iter(lengths);
        units.rows_mut().into_iter().zip(&lengths).for_each(|(mut row, length)| row /= *length);
        Self { units, lengths }
    }

    fn back(&self, mut gradient: Array2<f32>) -> Array2<f32> {
        let rows = gradient.rows_mut().into_iter().zip(self.units.rows());
        for ((mut row, unit), length) in rows.zip(&self.lengths) {
            let along = row.dot(&unit);
            row.scaled_add(-along, &unit);
            row /= *length;
        }
        gradient
    }
}

impl Trainer {
    pub fn new(table: Array2<f32>) -> Self {
        Self { gradient: Array2::zeros(table.dim()), energy: vec![0.0; table.nrows()], table }
    }

    /// Learns from one batch, and returns its mean loss.
    pub fn step(&mut self, batch: &[&Example], rate: f32) -> f32 {
        let fields: [fn(&Example) -> &[usize]; 3] = [|e| &e.english, |e| &e.label, |e| &e.text];
        let [english, label, text] = fields.map(|field| Directions::of(self.sums(batch, field)));
        let code = Directions::of(&label.units + &text.units);

        let mut slopes = english.units.dot(&code.units.t());
        let mut loss = 0.0;
        for (own, mut row) in slopes.rows_mut().into_iter().enumerate() {
            row.mapv_inplace(|cosine| (SCALE * cosine).exp());
            row /= row.sum();
            loss -= row[own].ln();
            row[own] -= 1.0;
        }
        let of_code = code.back(slopes.t().dot(&english.units));
        let of_english = english.back(slopes.dot(&code.units));
        let gradients = [of_english, label.back(of_code.clone()), text.back(of_code)];

        let mut touched = Vec::new();
        for (field, gradients) in fields.into_iter().zip(gradients) {
            for (example, gradient) in batch.iter().zip(gradients.rows()) {
                field(example)
                    .iter()
                    .for_each(|&row| self.gradient.row_mut(row).scaled_add(1.0, &gradient));
                touched.extend(field(example));
            }
        }
        touched.sort_unstable();
        touched.dedup();
        touched.into_iter().for_each(|row| self.descend(row, rate));
        loss / batch.len() as f32
    }

    fn sums(&self, batch: &[&Example], field: fn(&Example) -> &[usize]) -> Array2<f32> {
        let mut sums = Array2::zeros((batch.len(), DIMENSIONS));
        for (example, mut sum) in batch.iter().zip(sums.rows_mut()) {
            field(example).iter().for_each(|&row| sum += &self.table.row(row));
        }
        sums
    }

    fn descend(&mut self, row: usize, rate: f32) {
        let mut gradient = self.gradient.row_mut(row);
        let (square, energy) = (gradient.dot(&gradient) / DIMENSIONS as f32, &mut self.energy[row]);
        *energy = if *energy == 0.0 { square } else { DECAY * *energy + (1.0 - DECAY) * square };
        // A first gradient may be tiny by chance, and later ones must not throw the row far.
        let size = energy.max(square / 4.0).sqrt() + 1e-4;
        self.table.row_mut(row).scaled_add(-rate / size, &gradient);
        gradient.fill(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_are_paired_come_together() {
        let mut trainer = Trainer::new(Array2::from_shape_fn((4, DIMENSIONS), |(row, column)| {
            f32::from(row == column)
        }));
        let pair =
            |english, code| Example { english: vec![english], label: vec![code], text: vec![code] };
        let (first, second) = (pair(0, 1), pair(2, 3));
        let losses: Vec<f32> = (0..20).map(|_| trainer.step(&[&first, &second], 0.003)).collect();
        assert!(losses[0] > 0.6 && losses[19] < 0.05, "{losses:?}");
        let dot = |a, b| trainer.table.row(a).dot(&trainer.table.row(b));
        assert!(dot(0, 1) > 0.0 && dot(0, 3) < 0.0);
    }
}
