//! Makes a project of what the user gives: a folder that may be a stored project's, or an export.

use std::rc::Rc;

use async_trait::async_trait;
use dowse_intake::{Overrides, Walked};
use serde::{Deserialize, Serialize};

use super::Library;
use crate::{
    Cause, EmbedderChoice, Error, Project, ProjectRecord, Result, Source, Stage,
    project::nothing_to_index,
};

/// The least share of paths that two versions of one project have in common.
const SAME_PROJECT: f32 = 0.5;

/// Asked when a folder shares a stored project's name but few of its paths.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SameNameQuestion {
    pub project: ProjectRecord,
    pub shared_paths: usize,
    pub total_paths: usize,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SameNameAnswer {
    Refresh,
    Add,
    Cancel,
}

#[async_trait(?Send)]
pub trait ExportFile {
    /// If this is the sample, the id that it is stored under, once.
    fn sample_id(&self) -> Option<String>;

    /// `downloaded` hears how many bytes have come, and of how many if that is known.
    async fn read(&self, downloaded: Rc<dyn Fn(u64, Option<u64>)>) -> Result<Vec<u8>>;
}

/// A source's walks, one for each set of patterns.
struct Walks<'a> {
    library: &'a Library,
    source: &'a dyn Source,
    made: Vec<(Overrides, Walked)>,
}

impl Library {
    /// Refreshes the project that `source` is a version of, or makes a new one.
    pub async fn add(&self, source: Rc<dyn Source>) -> Result<()> {
        self.act(Box::pin(async {
            let _reading = self.counting(&self.readings);
            self.show_progress(Stage::Listing.begun());
            let mut walks = Walks { library: self, source: &*source, made: Vec::new() };
            let Some((project, is_new)) = self.recognise(&mut walks).await? else { return Ok(()) };
            let overrides = project.record().settings.overrides();
            let walked = walks.with(&overrides).await?.clone();
            if walked.listing.files.is_empty() {
                return Err(nothing_to_index(&source.name(), &walked.listing.skipped));
            }
            drop(walks);

            let (previous, now) = (self.project().map(|project| project.id()), self.milliseconds());
            project.edit_record(move |record| record.opened_at = now).await?;
            source.remember(&project.id()).await?;
            if !self.project().is_some_and(|open| Rc::ptr_eq(&open, &project)) {
                self.adopt(Some(Rc::clone(&project))).await?;
            }
            project.set_source(Some(source));
            project.prepare_model(false);
            let outcome = self.read_folder(&project, project.refresh_with(overrides, walked)).await;
            match &outcome {
                // What a drop gave may be a picture of the past. A live folder is attached anew.
                Ok(()) => project.set_source(None),
                Err(error) if is_new && error.cause == Cause::Intake => {
                    self.remove(&project.id()).await?;
                    self.open(previous.as_deref()).await?;
                }
                Err(_) => {}
            }
            outcome
        }))
        .await
    }

    /// The file is stored whole before it replaces the open project, or not at all.
    pub async fn import(&self, file: &dyn ExportFile) -> Result<()> {
        self.act(Box::pin(async {
            self.show_progress(Stage::Opening.begun());
            let sample_id = file.sample_id();
            if let Some(id) = &sample_id
                && self.host.record(id).await?.is_some()
            {
                return self.open(Some(id)).await;
            }
            let this = self.shared();
            let show = move |done, total| this.show_progress(Stage::Downloading.at(done, total));
            let bytes = file.read(Rc::new(show)).await?;
            let host = Rc::clone(&self.host);
            let export = Project::of_export(host, bytes, Self::options(), self.listener()).await;
            let export = export.map_err(|error| match error.cause {
                Cause::Damaged => {
                    Error::new(Cause::Import, format!("nothing was imported: {error}"))
                }
                _ => error,
            })?;

            let ProjectRecord { name, source_name, settings, own_mode, .. } = export.record();
            let mut record =
                ProjectRecord { source_name, settings, own_mode, ..self.new_record(name) };
            if record.name.is_empty() {
                "Imported index".clone_into(&mut record.name);
            }
            if let Some(id) = sample_id {
                (record.id, record.name, record.source_name) = (id, "Dowse".into(), String::new());
            }
            let project = self.create(record);
            project.prepare_model(true);
            project.replace_with(export).await?;
            self.adopt(Some(Rc::clone(&project))).await?;
            project.start_upkeep();
            Ok(())
        }))
        .await
    }

    /// Runs a refresh that the user asked for, which ends a pause. Upkeep starts over after it.
    pub(super) async fn read_folder(
        &self,
        project: &Project,
        refresh: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let _upkeep = scopeguard::guard((), |()| project.start_upkeep());
        project.stop_upkeep().await;
        if project.record().paused {
            project.edit_record(|record| record.paused = false).await?;
        }
        refresh.await?;
        let now = self.milliseconds();
        project.edit_record(move |record| record.refreshed_at = now).await
    }

    /// The project to refresh, and whether it is new. `None` if the user backs out.
    async fn recognise(&self, walks: &mut Walks<'_>) -> Result<Option<(Rc<Project>, bool)>> {
        let name = walks.source.name();
        let mut best: Option<(f32, Rc<Project>, SameNameQuestion)> = None;
        for record in self.client.records().await? {
            if record.source_name != name {
                continue;
            }
            let project = match self.load(&record.id).await {
                // A newer Dowse's project is left as it is, and the folder becomes another.
                Err(error) if error.cause == Cause::NewerFormat => continue,
                project => project?,
            };
            let (likeness, question) =
                compare(&project, walks.with(&record.settings.overrides()).await?);
            let rank = (likeness, record.opened_at);
            if best.as_ref().is_none_or(|(best, _, old)| rank > (*best, old.project.opened_at)) {
                best = Some((likeness, project, question));
            }
        }
        let new = || Some((self.create(self.new_record(name)), true));
        Ok(match best {
            None => new(),
            Some((likeness, project, _)) if likeness >= SAME_PROJECT => Some((project, false)),
            Some((_, project, question)) => match self.client.ask(question).await {
                SameNameAnswer::Refresh => Some((project, false)),
                SameNameAnswer::Add => new(),
                SameNameAnswer::Cancel => None,
            },
        })
    }

    fn new_record(&self, name: String) -> ProjectRecord {
        let now = self.milliseconds();
        let mut record = ProjectRecord {
            id: self.client.new_id(),
            source_name: name.clone(),
            name,
            created_at: now,
            refreshed_at: now,
            opened_at: now,
            ..ProjectRecord::default()
        };
        record.settings.embedder = Some(EmbedderChoice::BuiltIn);
        record
    }

    fn create(&self, record: ProjectRecord) -> Rc<Project> {
        Project::create(Rc::clone(&self.host), record, Self::options(), self.listener())
    }
}

impl Walks<'_> {
    async fn with(&mut self, overrides: &Overrides) -> Result<&Walked> {
        let known = self.made.iter().position(|(made, _)| made == overrides);
        if known.is_none() {
            let show =
                |seen: usize| self.library.show_progress(Stage::Listing.at(seen as u64, None));
            let walked =
                self.source.walk(overrides.clone(), &mut Default::default(), &show).await?;
            self.made.push((overrides.clone(), walked));
        }
        Ok(&self.made[known.unwrap_or(self.made.len() - 1)].1)
    }
}

/// How much a folder looks like a version of `project`, from 0 to 1.
fn compare(project: &Project, Walked { listing, .. }: &Walked) -> (f32, SameNameQuestion) {
    let (index, total_paths) = (project.snapshot(), listing.files.len());
    let shared_paths =
        listing.files.iter().filter(|file| index.find_file(&file.path).is_some()).count();
    // A build that broke off has yet to see some of its own files.
    let comparable = shared_paths.max(total_paths.saturating_sub(project.status().pending_files));
    let likeness = match index.files().len() {
        0 => 1.0,
        stored => 2.0 * shared_paths as f32 / (stored + comparable) as f32,
    };
    (likeness, SameNameQuestion { project: project.record(), shared_paths, total_paths })
}
