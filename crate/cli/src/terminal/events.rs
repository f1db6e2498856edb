//! What the engine is doing, as lines and a progress bar on standard error.

use std::cell::{Cell, RefCell};

use dowse_engine::{Event, Progress, Stage};
use indicatif::ProgressBar;

use super::{byte_bar, count_bar, say};

#[derive(Default)]
pub struct Events {
    bar: RefCell<Option<(Stage, ProgressBar)>>,
    has_named_download: Cell<bool>,
    /// A server meets the same failure again and again.
    last_failure: RefCell<String>,
}

impl Events {
    pub fn show(&self, event: Event) {
        match event {
            Event::Progress(progress) => self.show_progress(progress),
            Event::SettingChanged(remark) | Event::Remark(remark) => say(remark),
            Event::Damaged(damage) => damage.iter().for_each(say),
            Event::Retrying(error) => self.say_once(format!("{error}; waiting to try again")),
            Event::Failed(error) if error.concerns_only_embedding() => {
                self.say_without_model(&error)
            }
            Event::Failed(error) => self.say_once(error.message),
            Event::Embedded => {
                self.last_failure.take();
                self.hide_bar();
            }
            Event::Refreshed { .. } => self.hide_bar(),
            Event::Activity | Event::Published { .. } => {}
        }
    }

    pub fn say_without_model(&self, why: &dowse_engine::Error) {
        self.say_once(format!("searching by keyword and word table only: {why}"));
    }

    pub fn hide_bar(&self) {
        self.bar.take();
    }

    fn say_once(&self, failure: String) {
        if self.last_failure.replace(failure.clone()) != failure {
            say(failure);
        }
    }

    fn show_progress(&self, Progress { stage, done, total, .. }: Progress) {
        let mut bar = self.bar.borrow_mut();
        bar.take_if(|(shown, _)| *shown != stage);
        let Some(total) = total else { return };
        if stage == Stage::Model && !self.has_named_download.replace(true) {
            say(format_args!("downloading the model {}, once", dowse_model::REPOSITORY));
        }
        let new_bar = || match stage {
            Stage::Parsing => count_bar("Parsing", done as usize, total as usize),
            Stage::Embedding => count_bar("Embedding", done as usize, total as usize),
            _ => byte_bar("Downloading", total),
        };
        let (_, bar) = bar.get_or_insert_with(|| (stage, new_bar()));
        bar.set_length(total);
        bar.set_position(done);
    }
}
