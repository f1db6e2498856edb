//! Makes a project of what the user gives, or brings a stored one up to date with it.

use std::rc::Rc;

use async_trait::async_trait;
use dowse_index::Ready;
use dowse_intake::{Overrides, Walked};

use super::{Library, Update, offers::Offer, recognition::Target};
use crate::{
    Cause, EmbedderChoice, Error, Kinship, Project, ProjectRecord, ProjectSettings, Result, Source,
    SourceKind, Stage,
};

#[async_trait(?Send)]
pub trait ExportFile {
    /// If this is the sample, the id that it is stored under, once.
    fn sample_id(&self) -> Option<String>;

    /// `downloaded` hears how many bytes have come, and of how many if that is known.
    async fn read(&self, downloaded: Rc<dyn Fn(u64, Option<u64>)>) -> Result<Vec<u8>>;
}

impl Library {
    /// Refreshes the project that `source` is a version of, or makes a new one.
    pub async fn add(&self, source: Rc<dyn Source>) -> Result<()> {
        let _counted = (self.counting(&self.actions), self.counting(&self.readings));
        let recognise = async |offer: &Offer<'_>| self.recognise_source(offer, &*source).await;
        let Some((target, overrides, walked)) = self.consider(recognise).await? else {
            return Ok(());
        };
        self.take_over(Box::pin(self.take_source(source, target, overrides, walked))).await
    }

    /// The file is stored whole before it replaces the open project, or not at all.
    pub async fn import(&self, file: &dyn ExportFile) -> Result<()> {
        let _counted = self.counting(&self.actions);
        let sample_id = file.sample_id();
        if let Some(id) = &sample_id
            && self.shown.records.borrow().iter().any(|record| record.id == *id)
        {
            return self.act(Box::pin(self.open(Some(id)))).await;
        }
        let recognise = async |offer: &Offer<'_>| {
            offer.show(Stage::Opening.begun());
            let export = self.read_export(file).await?;
            let target = match sample_id {
                Some(_) => Some(Target::New),
                None => self.recognise_export(offer, &export).await?,
            };
            Ok(target.map(|target| (target, export)))
        };
        let Some((target, export)) = self.consider(recognise).await? else { return Ok(()) };
        self.take_over(Box::pin(self.take_export(export, target, sample_id))).await
    }

    /// Runs a refresh that the user asked for. Upkeep starts over after it.
    pub(super) async fn read_folder(
        &self,
        project: &Project,
        ends_pause: bool,
        refresh: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let _upkeep = scopeguard::guard((), |()| project.start_upkeep());
        project.stop_upkeep().await;
        if ends_pause && project.record().paused {
            project.edit_record(|record| record.paused = false).await?;
        }
        let is_first_build = project.snapshot().ready() == Ready::None;
        refresh.await?;
        let now = self.milliseconds();
        project.edit_record(move |record| record.refreshed_at = now).await?;
        if !is_first_build {
            self.shown.refreshes.update(|count| count + 1);
            self.send([Update::Refreshes(self.shown.refreshes.get())]);
        }
        Ok(())
    }

    async fn take_source(
        &self,
        source: Rc<dyn Source>,
        target: Target,
        overrides: Overrides,
        walked: Walked,
    ) -> Result<()> {
        self.show_progress(Stage::Listing.at(walked.listing.files.len() as u64, None));
        let is_new = matches!(target, Target::New);
        let project = match target {
            Target::New => self.create(self.new_record(source.name()).await?),
            Target::Stored(project) => self.as_open(project),
        };
        let previous = self.project().map(|project| project.id());
        let (now, kind) = (self.milliseconds(), Some(source.kind()));
        project.edit_record(move |it| (it.opened_at, it.source_kind) = (now, kind)).await?;
        if source.kinship(&project.id()).await? != Kinship::Same {
            self.client.forget_folder(&project.id()).await?;
            source.remember(&project.id()).await?;
        }
        if !self.is_open(&project.id()) {
            self.adopt(Some(Rc::clone(&project))).await?;
        }
        project.set_source(Some(source));
        project.prepare_model(false);
        let refresh = project.refresh_with(overrides, walked);
        let outcome = self.read_folder(&project, true, refresh).await;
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
    }

    async fn read_export(&self, file: &dyn ExportFile) -> Result<Rc<Project>> {
        let this = self.shared();
        let show = move |done, total| this.show_offered(Stage::Downloading.at(done, total));
        let bytes = file.read(Rc::new(show)).await?;
        let host = Rc::clone(&self.host);
        let export = Project::of_export(host, bytes, Self::options(), self.listener()).await;
        export.map_err(|error| match error.cause {
            Cause::Damaged => Error::new(Cause::Import, format!("nothing was imported: {error}")),
            _ => error,
        })
    }

    async fn take_export(
        &self,
        export: Rc<Project>,
        target: Target,
        sample_id: Option<String>,
    ) -> Result<()> {
        self.show_progress(Stage::Opening.begun());
        let ProjectRecord { name, source_name, settings, own_mode, .. } = export.record();
        let project = match target {
            Target::Stored(project) => self.as_open(project),
            Target::New => {
                let name = match (&sample_id, name.as_str()) {
                    (Some(_), _) => "Dowse",
                    (None, "") => "Imported index",
                    (None, name) => name,
                };
                let mut record = self.new_record(name.to_owned()).await?;
                record.source_name = if sample_id.is_some() { String::new() } else { source_name };
                record.id = sample_id.unwrap_or(record.id);
                record.settings = settings.clone();
                self.create(record)
            }
        };
        let _upkeep = scopeguard::guard((), |()| {
            if self.is_open(&project.id()) {
                project.start_upkeep();
            }
        });
        project.stop_upkeep().await;
        // The export's overrides must not reach into a folder that the user has not given it.
        project.set_source(None);
        self.client.forget_folder(&project.id()).await?;
        project.prepare_model(true);
        let now = self.milliseconds();
        let describe = move |record: &mut ProjectRecord| {
            let local_path = std::mem::take(&mut record.settings.local_path);
            record.settings = ProjectSettings { local_path, ..settings };
            (record.own_mode, record.source_kind) = (own_mode, Some(SourceKind::Export));
            (record.opened_at, record.refreshed_at, record.paused) = (now, now, false);
        };
        project.replace_with_and(export, describe).await?;
        if !self.is_open(&project.id()) {
            self.adopt(Some(Rc::clone(&project))).await?;
        }
        Ok(())
    }

    /// The open project if it has the same id, which it may have come to have during a question.
    fn as_open(&self, project: Rc<Project>) -> Rc<Project> {
        self.project().filter(|open| open.id() == project.id()).unwrap_or(project)
    }

    /// Its name is one that no other project has.
    async fn new_record(&self, source_name: String) -> Result<ProjectRecord> {
        let (records, now) = (self.client.records().await?, self.milliseconds());
        let mut name = source_name.clone();
        for number in 2.. {
            if records.iter().all(|record| record.name != name) {
                break;
            }
            name = format!("{source_name} ({number})");
        }
        let mut record = ProjectRecord {
            id: self.client.new_id(),
            source_name,
            name,
            created_at: now,
            refreshed_at: now,
            opened_at: now,
            ..ProjectRecord::default()
        };
        record.settings.embedder = Some(EmbedderChoice::BuiltIn);
        Ok(record)
    }

    fn create(&self, record: ProjectRecord) -> Rc<Project> {
        Project::create(Rc::clone(&self.host), record, Self::options(), self.listener())
    }
}
