//! How far the work has come.

use std::time::Duration;

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub stage: Stage,
    /// Bytes while `downloading` an export or the `model`, texts while `embedding`, else files.
    pub done: u64,
    pub total: Option<u64>,
    pub seconds_left: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Opening,
    Downloading,
    Listing,
    Parsing,
    Linking,
    Model,
    Embedding,
}

impl Stage {
    pub(crate) fn begun(self) -> Progress {
        self.at(0, None)
    }

    pub(crate) fn at(self, done: u64, total: Option<u64>) -> Progress {
        Progress { stage: self, done, total, seconds_left: None }
    }
}

/// Estimates the time left, and spares a display most updates.
#[derive(Default)]
pub(crate) struct Meter {
    stage: Option<Stage>,
    /// A stage's first result includes its start, so the rate is taken from there on.
    first: Option<(Duration, u64)>,
    shown_at: Duration,
}

impl Meter {
    const INTERVAL: Duration = Duration::from_millis(250);
    /// Less than this says too little about the rate.
    const WARM_UP: Duration = Duration::from_secs(1);

    /// What to show now, if anything.
    pub fn read(&mut self, mut progress: Progress, now: Duration) -> Option<Progress> {
        if self.stage.replace(progress.stage) != Some(progress.stage) {
            self.first = None;
        } else {
            let (since, done) = *self.first.get_or_insert((now, progress.done));
            if now - self.shown_at < Self::INTERVAL {
                return None;
            }
            let (elapsed, advance) = (now - since, progress.done.saturating_sub(done));
            let total = progress.total.filter(|_| elapsed >= Self::WARM_UP && advance > 0);
            let left = total.map(|total| total.saturating_sub(progress.done));
            progress.seconds_left =
                left.map(|left| left as f64 * elapsed.as_secs_f64() / advance as f64);
        }
        self.shown_at = now;
        Some(progress)
    }
}
