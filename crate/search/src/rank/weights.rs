//! The fitted part of the ranker. `cargo xtask train ranker` writes it to `weights.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use dowse_kernels::max;
use serde::{Deserialize, Serialize};

use super::{Signal, Signals, Stage};

/// How many hidden units a network has.
pub const HIDDEN: usize = 48;

/// Where `weights.json` is, for the task that writes it.
pub const WEIGHTS_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/rank/weights.json");

/// All that is fitted for one [`Stage`].
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Weights {
    /// From a candidate's signals to the log-odds that it is the answer.
    pub network: Network,
    /// From a file's signals to the log-odds that it is the one to read about a topic.
    pub files: Linear,
    /// From the best candidates' signals to the log-odds that the query is a topic.
    pub topic: Linear,
    /// From the likely answer's signals to the log-odds that the project has one.
    pub answer: Linear,
    /// Under these probabilities of an answer, the hits are called weak, or are not shown.
    pub weak_below: f32,
    pub nothing_below: f32,
    /// Few right answers have a lower cosine to their question.
    pub distant_below: f32,
}

/// One hidden layer of rectified units.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Network {
    pub inputs: BySignal<Vec<f32>>,
    pub biases: Vec<f32>,
    pub outputs: Vec<f32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Linear {
    pub inputs: BySignal<f32>,
    pub bias: f32,
}

/// Stored by name. A signal that was added since the fitting counts for nothing.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, T>", into = "BTreeMap<String, T>")]
#[serde(bound(serialize = "T: Clone + Serialize"))]
pub struct BySignal<T>(pub Vec<(Signal, T)>);

impl Weights {
    pub fn of(stage: Stage) -> &'static Self {
        static ALL: LazyLock<BTreeMap<Stage, Weights>> = LazyLock::new(|| {
            serde_json::from_str(include_str!("weights.json")).expect("the fitting wrote this file")
        });
        &ALL[&stage]
    }
}

impl Network {
    pub fn log_odds(&self, signals: &Signals) -> f32 {
        // With a fixed length, the sums stay in registers.
        let row = |weights| <&[f32; HIDDEN]>::try_from(weights).expect("one weight for each unit");
        let mut hidden = *row(&self.biases[..]);
        for (signal, weights) in self.inputs.0.iter().filter(|(signal, _)| signals[*signal] != 0.0)
        {
            let value = signals[*signal];
            hidden.iter_mut().zip(row(weights)).for_each(|(sum, weight)| *sum += value * weight);
        }
        hidden.iter().zip(&self.outputs).map(|(sum, weight)| max(*sum, 0.0) * weight).sum()
    }
}

impl Linear {
    pub fn log_odds(&self, signals: &Signals) -> f32 {
        self.bias
            + self.inputs.0.iter().map(|(signal, weight)| signals[*signal] * weight).sum::<f32>()
    }

    pub fn probability(&self, signals: &Signals) -> f32 {
        (1.0 + (-self.log_odds(signals)).exp()).recip()
    }
}

impl<T> From<BTreeMap<String, T>> for BySignal<T> {
    fn from(mut named: BTreeMap<String, T>) -> Self {
        Self(Signal::ALL.iter().filter_map(|&s| Some((s, named.remove(s.name())?))).collect())
    }
}

impl<T> From<BySignal<T>> for BTreeMap<String, T> {
    fn from(BySignal(all): BySignal<T>) -> Self {
        all.into_iter().map(|(signal, value)| (signal.name().to_owned(), value)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stage_is_fitted_on_the_signals_that_it_has() {
        for stage in Stage::ALL {
            let fitted = Weights::of(stage).network.inputs.0.iter().map(|(signal, _)| *signal);
            assert!(fitted.eq(stage.signals()), "run `cargo xtask train ranker` for {stage:?}");
        }
    }
}
