//! Fits networks and linear models to lists of which some rows are right.
//!
//! The loss is the same for all: minus the log of the probability that a softmax over a list gives
//! to its right rows. A yes or no is a list of two, whose second row is zeros.

use dowse_search::rank::{BySignal, HIDDEN, Linear, Network, Signal, Signals, softmax};
use ndarray::{Array, Array1, Array2, Axis, Dimension, concatenate, s};

/// A network is the mean of several small ones, each from another random start.
const MEMBERS: usize = 3;
const EPOCHS: usize = 5;
const BATCH: usize = 16;
const RATE: f32 = 0.004;
const WEIGHT_DECAY: f32 = 0.2;
/// A row whose slope is below this is too unlikely to teach anything.
const NEGLIGIBLE: f32 = 2e-4;
const LINEAR_STEPS: usize = 200;
const LINEAR_RATE: f32 = 0.05;

pub struct List {
    /// One row a candidate, and one column a signal.
    rows: Array2<f32>,
    is_right: Vec<bool>,
    weight: f32,
}

/// The signals that a model reads, and what brings each to a mean of 0 and a spread near 1.
pub struct Columns {
    signals: Vec<Signal>,
    means: Array1<f32>,
    spreads: Array1<f32>,
}

impl Columns {
    pub fn new(signals: impl Iterator<Item = Signal>, samples: &[Signals]) -> Self {
        let signals = Vec::from_iter(signals);
        let all = Array2::from_shape_fn((samples.len(), signals.len()), |(row, at)| {
            samples[row][signals[at]]
        });
        // A signal that is nearly always 0 must not be blown up.
        let spreads = all.std_axis(Axis(0), 0.0) + 0.05;
        Self { means: all.sum_axis(Axis(0)) / samples.len() as f32, spreads, signals }
    }

    pub fn list<'a>(&self, rows: impl Iterator<Item = (&'a Signals, bool)>, weight: f32) -> List {
        let (rows, is_right): (Vec<&Signals>, Vec<bool>) = rows.unzip();
        let value = |(row, at): (usize, usize)| {
            (rows[row][self.signals[at]] - self.means[at]) / self.spreads[at]
        };
        List {
            rows: Array2::from_shape_fn((rows.len(), self.signals.len()), value),
            is_right,
            weight,
        }
    }

    /// Weights of the scaled columns as weights of the signals, and what that adds to the bias.
    fn unscale(&self, weights: &Array2<f32>) -> (Array2<f32>, Array1<f32>) {
        let weights = (weights / &self.spreads.view().insert_axis(Axis(1))).mapv(rounded);
        let shift = -self.means.dot(&weights);
        (weights, shift)
    }

    fn linear(&self, weights: Array1<f32>, bias: f32) -> Linear {
        let (weights, shift) = self.unscale(&weights.insert_axis(Axis(1)));
        Linear {
            inputs: BySignal(self.signals.iter().copied().zip(weights).collect()),
            bias: rounded(bias + shift[0]),
        }
    }
}

impl List {
    /// The loss, and its slope at each row's score.
    fn slopes(&self, mut scores: Vec<f32>) -> (f32, Array1<f32>) {
        softmax(&mut scores);
        let rows = || scores.iter().zip(&self.is_right);
        let right: f32 =
            rows().filter(|(_, is_right)| **is_right).map(|(p, _)| p + f32::MIN_POSITIVE).sum();
        let slope = |(p, is_right): (&f32, &bool)| {
            p - f32::from(*is_right) * (p + f32::MIN_POSITIVE) / right
        };
        (-self.weight * right.ln(), rows().map(slope).map(|slope| slope * self.weight).collect())
    }
}

pub fn network(columns: &Columns, lists: &[List]) -> Network {
    let members: Vec<Member> = (0..MEMBERS as u64).map(|seed| Member::fit(lists, seed)).collect();
    let inputs: Vec<_> = members.iter().map(|member| member.inputs.values.view()).collect();
    let (inputs, shift) =
        columns.unscale(&concatenate(Axis(1), &inputs).expect("members are alike"));
    let biases = members.iter().flat_map(|member| &member.biases.values).zip(shift);
    let outputs = members.iter().flat_map(|member| &member.outputs.values);
    Network {
        inputs: BySignal(
            columns
                .signals
                .iter()
                .copied()
                .zip(inputs.rows().into_iter().map(|row| row.to_vec()))
                .collect(),
        ),
        biases: biases.map(|(bias, shift)| rounded(bias + shift)).collect(),
        outputs: outputs.map(|weight| rounded(weight / MEMBERS as f32)).collect(),
    }
}

/// `penalty` holds each weight near zero. That leaves the model too unsure of itself, so all its
/// weights are then scaled by the one factor that fits best.
pub fn ranking(columns: &Columns, lists: &[List], penalty: impl Fn(Signal) -> f32) -> Linear {
    let weights = descend(lists, &columns.signals.iter().copied().map(penalty).collect());
    let loss = |factor: f32| -> f32 {
        lists.iter().map(|list| list.slopes((list.rows.dot(&weights) * factor).to_vec()).0).sum()
    };
    let factors = (5..=20).map(|fifths| fifths as f32 / 5.0).map(|factor| (loss(factor), factor));
    let factor = factors.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(1.0, |(_, factor)| factor);
    columns.linear(weights * factor, 0.0)
}

/// Logistic regression on cases that each have signals, a truth and a weight.
pub fn yes_or_no(
    signals: impl Iterator<Item = Signal>,
    cases: &[(Signals, bool, f32)],
    penalty: f32,
) -> Linear {
    let columns = Columns::new(signals, &cases.iter().map(|case| case.0).collect::<Vec<_>>());
    let count = columns.signals.len();
    let list = |(signals, truth, weight): &(Signals, bool, f32)| {
        let mut rows = Array2::zeros((2, count + 1));
        rows.slice_mut(s![..1, ..count])
            .assign(&columns.list([(signals, true)].into_iter(), 1.0).rows);
        rows[(0, count)] = 1.0;
        List { rows, is_right: vec![*truth, !truth], weight: *weight }
    };
    let penalties = (0..=count).map(|at| if at < count { penalty } else { 0.0 }).collect();
    let weights = descend(&cases.iter().map(list).collect::<Vec<_>>(), &penalties);
    columns.linear(weights.slice(s![..count]).to_owned(), weights[count])
}

fn descend(lists: &[List], penalties: &Array1<f32>) -> Array1<f32> {
    let total: f32 = lists.iter().map(|list| list.weight).sum();
    let mut weights = Parameters::new(Array1::zeros(penalties.len()));
    for step in 0..LINEAR_STEPS {
        for list in lists {
            let (_, slopes) = list.slopes(list.rows.dot(&weights.values).to_vec());
            for (row, slope) in list.rows.rows().into_iter().zip(slopes) {
                weights.gradient.scaled_add(slope / total, &row);
            }
        }
        weights.gradient += &(penalties * &weights.values);
        weights.step(step, LINEAR_RATE * (1.0 - step as f32 / LINEAR_STEPS as f32), 0.0);
    }
    weights.values
}

struct Member {
    inputs: Parameters<ndarray::Ix2>,
    biases: Parameters<ndarray::Ix1>,
    outputs: Parameters<ndarray::Ix1>,
}

impl Member {
    fn fit(lists: &[List], seed: u64) -> Self {
        let (mut random, units) = (fastrand::Rng::with_seed(seed), HIDDEN / MEMBERS);
        let columns = lists.first().map_or(0, |list| list.rows.ncols());
        let small = || (random.f32() - 0.5) / (columns as f32).sqrt();
        let alternating = |at: usize| [1.0, -1.0][at % 2] / (units as f32).sqrt();
        let mut member = Self {
            inputs: Parameters::new(Array2::from_shape_simple_fn((columns, units), small)),
            // Every unit starts active, and so as a linear model.
            biases: Parameters::new(Array1::from_elem(units, 0.3)),
            outputs: Parameters::new(Array1::from_shape_fn(units, alternating)),
        };
        let mut order = Vec::new();
        for _ in 0..EPOCHS {
            let start = order.len();
            order.extend(lists);
            random.shuffle(&mut order[start..]);
        }
        for (step, batch) in order.chunks(BATCH).enumerate() {
            batch.iter().for_each(|list| member.add_gradient(list));
            let rate = RATE * (1.0 - (step * BATCH) as f32 / order.len() as f32);
            member.inputs.step(step, rate, WEIGHT_DECAY);
            member.biases.step(step, rate, WEIGHT_DECAY);
            member.outputs.step(step, rate, WEIGHT_DECAY);
        }
        member
    }

    fn add_gradient(&mut self, list: &List) {
        let hidden = (list.rows.dot(&self.inputs.values) + &self.biases.values)
            .mapv_into(|sum| sum.max(0.0));
        let (_, slopes) = list.slopes(hidden.dot(&self.outputs.values).to_vec());
        let telling: Vec<usize> =
            (0..slopes.len()).filter(|&at| slopes[at].abs() > NEGLIGIBLE).collect();
        let (hidden, slopes) = (hidden.select(Axis(0), &telling), slopes.select(Axis(0), &telling));
        let of_unit = |(row, unit)| {
            f32::from(hidden[(row, unit)] > 0.0) * slopes[row] * self.outputs.values[unit]
        };
        let of_hidden = Array2::from_shape_fn(hidden.dim(), of_unit);
        self.outputs.gradient += &slopes.dot(&hidden);
        self.biases.gradient += &of_hidden.sum_axis(Axis(0));
        self.inputs.gradient += &list.rows.select(Axis(0), &telling).t().dot(&of_hidden);
    }
}

/// Values under the AdamW optimiser.
struct Parameters<D: Dimension> {
    values: Array<f32, D>,
    gradient: Array<f32, D>,
    moments: Array<[f32; 2], D>,
}

impl<D: Dimension> Parameters<D> {
    fn new(values: Array<f32, D>) -> Self {
        Self { gradient: Array::zeros(values.raw_dim()), moments: values.map(|_| [0.0; 2]), values }
    }

    fn step(&mut self, number: usize, rate: f32, decay: f32) {
        let warmth = [0.9f32, 0.99].map(|keep| 1.0 - keep.powi(number as i32 + 1));
        let all = self.values.iter_mut().zip(&mut self.gradient).zip(&mut self.moments);
        for ((value, gradient), [mean, square]) in all {
            let slope = std::mem::take(gradient);
            (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.99 * *square + 0.01 * slope * slope);
            *value -=
                rate * (*mean / warmth[0] / ((*square / warmth[1]).sqrt() + 1e-6) + decay * *value);
        }
    }
}

/// Keeps the file short.
fn rounded(weight: f32) -> f32 {
    (weight * 1e3).round() / 1e3
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIGNALS: [Signal; 2] = [Signal::Text, Signal::Lines];

    fn signals(text: f32, lines: f32) -> Signals {
        let mut signals = Signals::default();
        (signals[Signal::Text], signals[Signal::Lines]) = (text, lines);
        signals
    }

    /// Lists in which the right row is the best by `merit`.
    fn lists(merit: fn(&Signals) -> f32) -> (Columns, Vec<List>) {
        let mut random = fastrand::Rng::with_seed(1);
        let all: Vec<Signals> =
            (0..8_000).map(|_| signals(random.f32(), 10.0 * random.f32())).collect();
        let columns = Columns::new(SIGNALS.into_iter(), &all);
        let list = |rows: &[Signals]| {
            let best = rows.iter().map(merit).fold(f32::MIN, f32::max);
            columns.list(rows.iter().map(|row| (row, merit(row) == best)), 1.0)
        };
        let lists = all.chunks(8).map(list).collect();
        (columns, lists)
    }

    #[test]
    fn a_network_learns_that_the_middle_is_best() {
        let (columns, lists) = lists(|row| -(row[Signal::Lines] - 5.0).abs());
        let network = network(&columns, &lists);
        let [short, middling, long] =
            [1.0, 5.0, 9.0].map(|lines| network.log_odds(&signals(0.5, lines)));
        assert!(middling > short + 1.0 && middling > long + 1.0, "{short} {middling} {long}");
    }

    #[test]
    fn a_linear_model_weighs_signals_in_their_own_units() {
        let (columns, lists) = lists(|row| row[Signal::Text] - 0.1 * row[Signal::Lines]);
        let BySignal(weights) = ranking(&columns, &lists, |_| 0.01).inputs;
        assert!((weights[0].1 / weights[1].1 + 10.0).abs() < 2.0, "{weights:?}");
    }

    #[test]
    fn a_yes_or_no_model_gives_the_true_rate() {
        let case =
            |at: usize| (signals((at % 2) as f32, 3.0), at % 2 == 1 || at.is_multiple_of(8), 1.0);
        let model = yes_or_no(SIGNALS.into_iter(), &(0..400).map(case).collect::<Vec<_>>(), 0.001);
        assert!((model.probability(&signals(0.0, 3.0)) - 0.25).abs() < 0.03);
        assert!(model.probability(&signals(1.0, 3.0)) > 0.95);
    }
}
