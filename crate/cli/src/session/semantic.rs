//! The semantic stage: a vector for every text, then the graphs that search them faster.
//!
//! Trouble with the model is no error of the session. It is kept, and keywords go on working.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::{Result, ensure};
use dowse_index::{Key, Ready};
use dowse_search::{mask_file, mask_secrets};
use dowse_types::Vector;
use indicatif::ProgressBar;

use super::{
    Session,
    background::{Finished, surviving_panics},
    cores,
};
use crate::{
    interrupt,
    model::{Choice, Model},
    terminal::{count_bar, say},
};

/// How soon a wait notices that it should end.
const POLL: Duration = Duration::from_millis(10);

/// Asked often during long work. If it says yes, what is done is stored and the work returns.
pub type Pause<'a> = &'a dyn Fn() -> bool;

pub enum ModelState {
    Unchosen,
    Chosen(Choice),
    Loading(Receiver<Result<Model>>),
    Loaded(Arc<Model>),
    Failed(String),
}

#[derive(PartialEq)]
enum Stop {
    Done,
    Paused,
    SteppedAside,
}

impl Session {
    /// Embeds every text that lacks a vector. The model is loaded only if there is one.
    pub fn embed(&mut self, pause: Pause) -> Result<()> {
        self.choose_model();
        if self.model_trouble().is_some() {
            return Ok(());
        }
        if self.embedder.as_ref() != Some(self.index.embedder()) {
            self.in_turn(|_| Ok(()))?;
        }
        while self.index.ready() != Ready::Semantic {
            let Some(model) = self.wait_for_model(pause) else { break };
            let status = self.index.status();
            let bar = count_bar("Embedding", status.embedded, status.texts);
            let stop = self.in_turn(|session| {
                session.keep_busy(&bar, pause, |session| session.hand_out_texts(&model))
            })?;
            if stop == Stop::Paused {
                break;
            }
            // Another process may have left the keyword stage half done.
            if self.index.ready() == Ready::None {
                self.refresh(false)?;
                ensure!(
                    self.index.ready() != Ready::None,
                    "the index is partial, and its folder is gone"
                );
            }
        }
        Ok(())
    }

    pub fn build_graphs(&mut self, pause: Pause) -> Result<()> {
        let hand_out = |session: &mut Self| {
            while session.background.running < cores()
                && let Some(job) = session.index.next_job()
            {
                session.background.run(job);
            }
            Ok(())
        };
        let bar = ProgressBar::hidden();
        while self.in_turn(|session| session.keep_busy(&bar, pause, hand_out))?
            == Stop::SteppedAside
        {}
        Ok(())
    }

    /// The vector of a query, unless the model has failed or `pause` ends the wait for it.
    pub fn vector_of(&mut self, text: &str, pause: Pause) -> Option<Vector> {
        let model = self.wait_for_model(pause)?;
        if self.embedder.as_ref() != Some(self.index.embedder()) {
            return None;
        }
        let vectors = model.embed(&[mask_secrets(text).into_owned()]);
        vectors.map_err(|error| self.give_up_model(&error)).ok()?.pop()
    }

    /// Why there are no vectors to be had.
    pub fn model_trouble(&self) -> Option<&str> {
        match &self.model {
            ModelState::Failed(trouble) => Some(trouble),
            _ => None,
        }
    }

    /// Lets the next use of a model that failed try again.
    pub fn forgive_model(&mut self) {
        if self.model_trouble().is_some() {
            self.model = ModelState::Unchosen;
        }
    }

    /// The command line decides, or else what `index` was last told, or else the index's vectors.
    fn choose_model(&mut self) {
        if !matches!(self.model, ModelState::Unchosen) {
            return;
        }
        let given = self.choice.clone().or_else(|| self.store.as_ref()?.embedder());
        let choice = given.map_or_else(|| Choice::implied_by(self.index.embedder()), Ok);
        match choice.and_then(|choice| Ok((choice.id()?, choice))) {
            Ok((id, choice)) => {
                (self.embedder, self.model) = (Some(id), ModelState::Chosen(choice))
            }
            Err(error) => self.give_up_model(&error),
        }
    }

    fn wait_for_model(&mut self, pause: Pause) -> Option<Arc<Model>> {
        loop {
            match &self.model {
                ModelState::Unchosen => self.choose_model(),
                ModelState::Chosen(choice) => {
                    let (choice, requests) = (choice.clone(), self.requests);
                    let (sender, loading) = mpsc::channel();
                    thread::spawn(move || {
                        drop(sender.send(surviving_panics(|| choice.load(requests))))
                    });
                    self.model = ModelState::Loading(loading);
                }
                ModelState::Loading(loading) => match loading.recv_timeout(POLL) {
                    Ok(Ok(model)) => self.model = ModelState::Loaded(Arc::new(model)),
                    Ok(Err(error)) => self.give_up_model(&error),
                    Err(RecvTimeoutError::Timeout) if !pause() => {}
                    Err(_) => return None,
                },
                ModelState::Loaded(model) => return Some(Arc::clone(model)),
                ModelState::Failed(_) => return None,
            }
        }
    }

    fn give_up_model(&mut self, error: &anyhow::Error) {
        self.model = ModelState::Failed(format!("{error:#}"));
    }

    fn hand_out_texts(&mut self, model: &Arc<Model>) -> Result<()> {
        let mask = matches!(**model, Model::Remote(_)).then_some(mask_file as _);
        while self.model_trouble().is_none()
            && self.background.running < model.batches_at_once()
            && let Some(batch) = self.index.take_texts(Model::BATCH_TEXTS, mask)?
        {
            let model = Arc::clone(model);
            self.background.embed(batch, move |texts| model.embed(texts));
        }
        Ok(())
    }

    /// Hands out work and takes its outcomes, until there is no more or something else is due.
    fn keep_busy(
        &mut self,
        bar: &ProgressBar,
        pause: Pause,
        hand_out: impl Fn(&mut Self) -> Result<()>,
    ) -> Result<Stop> {
        loop {
            hand_out(self)?;
            if self.background.running == 0 {
                return Ok(Stop::Done);
            }
            let mut patience = POLL;
            while let Some(finished) = self.background.next(std::mem::take(&mut patience)) {
                self.take_outcome(finished, bar);
            }
            interrupt::check()?;
            if pause() {
                return Ok(Stop::Paused);
            }
            if self.turn.as_ref().is_some_and(|turn| turn.should_step_aside()) {
                return Ok(Stop::SteppedAside);
            }
            self.save_if_due()?;
        }
    }

    fn take_outcome(&mut self, finished: Finished, bar: &ProgressBar) {
        match finished {
            Finished::Job(id, outcome) => self.take_job_outcome(id, outcome),
            Finished::Vectors(batch, vectors) => {
                let added = vectors.and_then(|vectors| {
                    Ok(self.index.add_vectors(&batch.embedder, &batch.keys, &vectors)?)
                });
                match added {
                    Ok(()) => {
                        self.embedded += batch.keys.len();
                        bar.inc(batch.keys.len() as u64);
                    }
                    Err(error) => {
                        self.index.release_texts(&batch.keys);
                        self.give_up_model(&error);
                    }
                }
            }
        }
    }

    pub(super) fn take_job_outcome(&mut self, id: Key, outcome: Result<Vec<u8>>) {
        if let Err(error) = outcome.and_then(|output| Ok(self.index.finish_job(id, &output)?)) {
            say(format_args!(
                "a step of indexing failed, and the index does without it: {error:#}"
            ));
            self.index.job_failed(id, &error.to_string());
        }
    }
}
