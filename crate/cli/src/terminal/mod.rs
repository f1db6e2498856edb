//! Everything that the command prints. Results go to standard output, all else to standard error.

mod emptiness;
mod escape;
mod events;
mod output;

use std::{
    fmt::Display,
    io::{self, Write},
    sync::LazyLock,
    time::Duration,
};

use clap::ColorChoice;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

pub use dowse_search::counted;
pub use emptiness::why_empty;
pub use events::Events;
pub use output::{Line, Output};

/// Draws nothing unless standard error is a terminal.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn choose_colors(choice: ColorChoice) {
    if choice != ColorChoice::Auto {
        console::set_colors_enabled(choice == ColorChoice::Always);
        console::set_colors_enabled_stderr(choice == ColorChoice::Always);
    }
}

/// Tells the user something that is not a result.
pub fn say(message: impl Display) {
    let line = format!("dowse: {}\n", escape::lines(&message.to_string()));
    // If standard error is closed, there is nobody to tell.
    let _ = BARS.suspend(|| io::stderr().write_all(line.as_bytes()));
}

pub fn count_bar(stage: &'static str, done: usize, total: usize) -> ProgressBar {
    bar(stage, "{human_pos}/{human_len}", done as u64, total as u64)
}

fn byte_bar(stage: &'static str, total: u64) -> ProgressBar {
    bar(stage, "{bytes}/{total_bytes}", 0, total)
}

fn bar(stage: &'static str, counts: &str, done: u64, total: u64) -> ProgressBar {
    let template = format!("{{msg:>12.bold}} [{{bar:30}}] {counts}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar = ProgressBar::new(total).with_style(style.progress_chars("=> ")).with_message(stage);
    let bar = BARS.add(bar.with_position(done).with_finish(ProgressFinish::AndClear));
    bar.reset_eta();
    bar
}

/// To the millisecond, which is as much as a run's time means.
pub fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}
