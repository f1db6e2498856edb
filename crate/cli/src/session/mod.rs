//! An open index, and the work that brings it up to date.

mod background;
mod keyword;
mod parse;
mod semantic;

use std::{
    fs,
    num::NonZeroUsize,
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use dowse_index::{Imported, Index};
use dowse_search::{Searcher, Viewpoint};
use dowse_types::{ChunkMode, EmbedderId};

use crate::{
    args::Global,
    interrupt::{self, Deferral, Interrupted},
    model::Choice,
    project::{Project, name_of},
    store::{Store, Turn},
    terminal::say,
};
use background::Background;
pub use background::{on_large_stack, surviving_panics};
pub use keyword::rebuild;
use semantic::ModelState;

/// Work is stored this often, or less often where storing would take over a twentieth of the time.
const SAVE_EVERY: Duration = Duration::from_millis(500);
const WORK_PER_SAVE: u32 = 20;

pub struct Session {
    pub index: Index,
    pub name: String,
    viewpoint: Viewpoint,
    /// `None` for an exported file, and for a stored index whose folder is gone.
    pub project: Option<Arc<Project>>,
    /// `None` for an exported file, which is only read.
    pub store: Option<Store>,
    /// What `--mode` asked for.
    chosen_mode: Option<ChunkMode>,
    /// The mode that was stored until this run changed it.
    replaced_mode: Option<ChunkMode>,
    /// This run's mode and embedder once they are known. Another process may store others.
    mode: Option<ChunkMode>,
    embedder: Option<EmbedderId>,
    /// What `--embedder` asked for.
    choice: Option<Choice>,
    requests: usize,
    model: ModelState,
    background: Background,
    turn: Option<Turn>,
    save_at: Instant,
    /// How many texts this session has embedded.
    pub embedded: usize,
}

impl Session {
    /// Reads an exported file at once, but neither a project's folder nor its store.
    pub fn open(global: &Global, mode: Option<ChunkMode>) -> Result<Self> {
        let (index, name, project, store) = match global.exported_file() {
            Some(file) => {
                let Imported { name, index } = read_export(file)?;
                (index, name, None, None)
            }
            None => {
                let store = Store::of(global.project_path())?;
                let project = if store.exists() && !store.project().exists() {
                    say(format_args!(
                        "{} is gone; using its stored index",
                        store.project().display()
                    ));
                    None
                } else {
                    Some(Arc::new(Project::find(global.project_path())?))
                };
                (Index::default(), name_of(store.project()), project, Some(store))
            }
        };
        Ok(Self {
            index,
            name,
            viewpoint: global.viewpoint.clone(),
            project,
            store,
            chosen_mode: mode,
            replaced_mode: None,
            mode,
            embedder: None,
            choice: Choice::from_args(&global.embedder)?,
            requests: global.embedder.embed_requests.into(),
            model: ModelState::Unchosen,
            background: Background::default(),
            turn: None,
            save_at: Instant::now(),
            embedded: 0,
        })
    }

    /// Runs a command. If that fails, the index goes back to the mode that it had before `--mode`.
    pub fn run<T>(mut self, command: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = command(&mut self);
        let has_failed = outcome.as_ref().is_err_and(|error| !error.is::<Interrupted>());
        if let Some(mode) = self.replaced_mode.filter(|_| has_failed && self.chosen_mode.is_some())
        {
            self.mode = None;
            // If this fails too, the first error is the one that explains it.
            let _ = self.in_turn(|session| {
                session.index.restore_mode(mode);
                Ok(())
            });
        }
        outcome
    }

    /// Brings the keyword stage up to date, and says so if that leaves nothing to search.
    pub fn refreshed(&mut self) -> Result<&mut Self> {
        self.refresh(false)?;
        self.why_empty().into_iter().for_each(say);
        Ok(self)
    }

    pub fn searcher(&self) -> Searcher<'_> {
        Searcher::new(&self.index).seen_from(&self.viewpoint)
    }

    /// Stores `index` in place of the project's own.
    pub fn replace(&mut self, index: Index) -> Result<()> {
        self.in_turn(|session| {
            session.index = index;
            session.remember_embedder(session.choice.clone())
        })
    }

    /// Makes this run's `--embedder`, if it has one, the project's.
    pub fn keep_choice_of_embedder(&mut self) -> Result<()> {
        match self.choice.clone() {
            Some(choice) => self.in_turn(|session| session.remember_embedder(Some(choice))),
            None => Ok(()),
        }
    }

    /// Does `work` on the index as it is stored now, with no other process in between, and stores
    /// what it achieved even if it failed or was interrupted.
    pub fn in_turn<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.turn = self.store.as_ref().map(Store::take_turn).transpose()?;
        let deferral = Deferral::begin();
        // The MCP server outlives a panic, so the turn must end then too.
        let survived = surviving_panics(|| Ok(self.work_and_save(work)));
        if survived.is_err() && self.store.is_some() {
            // It may be half changed. The next turn reads the stored one.
            self.index = Index::default();
        }
        self.turn = None;
        drop(deferral);
        let value = survived??;
        interrupt::check()?;
        Ok(value)
    }

    fn work_and_save<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.catch_up()?;
        let outcome = work(self);
        let saved = self.save();
        outcome.and_then(|value| saved.map(|()| value))
    }

    fn catch_up(&mut self) -> Result<()> {
        if let Some(turn) = &self.turn {
            let manifest = turn.manifest()?;
            if manifest != self.index.stored_manifest() {
                self.index = open_or_start_over(turn, &manifest)?;
            }
        }
        self.save_at = Instant::now() + SAVE_EVERY;
        self.keep_built_in_embedder()?;
        self.apply_settings();
        Ok(())
    }

    /// Unless a choice is stored, the next run would follow the vectors of this run's `--embedder`.
    fn keep_built_in_embedder(&self) -> Result<()> {
        let is_at_stake = self.choice.is_some() && *self.index.embedder() == EmbedderId::built_in();
        if is_at_stake && self.store.as_ref().is_some_and(|store| store.embedder().is_none()) {
            self.remember_embedder(Some(Choice::BuiltIn))?;
        }
        Ok(())
    }

    fn apply_settings(&mut self) {
        if self.mode.is_some_and(|mode| mode != self.index.mode()) {
            self.replaced_mode = Some(self.index.mode());
        }
        let of_mode = self.mode.and_then(|mode| self.index.set_mode(mode));
        let of_embedder = self.embedder.clone().and_then(|id| self.index.set_embedder(id));
        of_mode.into_iter().chain(of_embedder).for_each(say);
    }

    fn remember_embedder(&self, choice: Option<Choice>) -> Result<()> {
        self.turn.as_ref().map_or(Ok(()), |turn| turn.remember_embedder(choice))
    }

    fn save(&mut self) -> Result<()> {
        let began = Instant::now();
        if let Some(turn) = &self.turn
            && let Some(commit) = self.index.next_commit()
        {
            turn.commit(&commit)?;
            self.index.commit_stored(&commit);
        }
        self.save_at = Instant::now() + SAVE_EVERY.max(began.elapsed() * WORK_PER_SAVE);
        Ok(())
    }

    fn save_if_due(&mut self) -> Result<()> {
        if Instant::now() < self.save_at { Ok(()) } else { self.save() }
    }
}

impl Global {
    pub fn project_path(&self) -> &Path {
        self.project.as_deref().unwrap_or(Path::new("."))
    }

    /// `--index`, or a `-C` that names an export.
    pub fn exported_file(&self) -> Option<&Path> {
        let is_export =
            |path: &&Path| path.is_file() && path.extension().is_some_and(|e| e == "dowse");
        self.index.as_deref().or(self.project.as_deref().filter(is_export))
    }
}

pub fn read_export(file: &Path) -> Result<Imported> {
    let about = || format!("cannot open {}", file.display());
    Index::import(&fs::read(file).with_context(about)?).with_context(about)
}

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

fn open_or_start_over(turn: &Turn, manifest: &[u8]) -> Result<Index> {
    if manifest.is_empty() {
        return Ok(Index::default());
    }
    match turn.open(manifest) {
        Ok(index) => {
            index.status().damage.iter().for_each(say);
            Ok(index)
        }
        Err(newer @ dowse_index::Error::NewerFormat(_)) => Err(newer.into()),
        Err(error) => {
            say(format_args!(
                "the stored index cannot be read ({error}), so it is being made again"
            ));
            Ok(Index::default())
        }
    }
}
