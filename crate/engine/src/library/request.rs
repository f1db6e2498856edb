//! What the page may tell the engine.

use std::rc::Rc;

use dowse_index::{Key, Note, Ready};
use serde::Deserialize;

use super::{Library, Unfinished};
use crate::{
    Cause, EmbedderChoice, Error, Project, ProjectRecord, Result, SettingsChange, Source, Stage,
};

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Request {
    /// Lists the projects, and opens the preferred one, or else the last that any tab opened.
    Start {
        preferred: Option<String>,
        reopen: bool,
    },
    Open {
        id: Option<String>,
    },
    /// Reads the open project's folder again.
    Refresh,
    Cancel,
    Resume,
    /// The user has looked at the list of changes.
    ChangesSeen,
    Rename {
        id: String,
        name: String,
    },
    Remove {
        id: String,
    },
    Configure {
        #[cfg_attr(feature = "typescript", tsify(type = "Partial<ProjectSettings>"))]
        change: SettingsChange,
    },
    /// Removes the model-written summary with this key from a project, or else all.
    RemoveSummaries {
        id: String,
        #[cfg_attr(feature = "typescript", tsify(type = "string | null"))]
        only: Option<Key>,
    },
    Dismiss {
        cause: Cause,
    },
    /// These files or folders of a project were seen to change. The root is `""`.
    FolderChanged {
        id: String,
        paths: Vec<String>,
    },
    /// Another tab has written to the store.
    StoreChanged,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Summary {
    /// As the query for unsummarised code gave it.
    pub key: String,
    pub summary: String,
}

impl Library {
    /// Returns when what was asked is stored. Embedding goes on after that. A failure is shown as a
    /// problem too.
    pub async fn handle(&self, request: Request) -> Result<()> {
        let outcome = match request {
            Request::Start { preferred, reopen } => {
                self.act(Box::pin(self.start(preferred, reopen))).await
            }
            Request::Open { id } if id == self.project().map(|project| project.id()) => Ok(()),
            Request::Open { id } => self.act(Box::pin(self.open(id.as_deref()))).await,
            Request::Refresh => self.act(Box::pin(self.refresh())).await,
            Request::Cancel if self.is_considering() => {
                self.offers.drop_all();
                Ok(())
            }
            Request::Cancel => self.act(Box::pin(self.cancel())).await,
            Request::Resume => self.act(Box::pin(self.resume())).await,
            Request::ChangesSeen => {
                self.project().inspect(|project| project.history.borrow_mut().mark_seen());
                self.show_project(false);
                Ok(())
            }
            Request::Rename { id, name } => self.rename(&id, name.trim().to_owned()).await,
            Request::Remove { id } if self.is_open(&id) => {
                self.act(Box::pin(self.remove(&id))).await
            }
            Request::Remove { id } => self.remove(&id).await,
            Request::Configure { change } => self.configure(change).await,
            Request::RemoveSummaries { id, only } => self.remove_summaries(&id, only).await,
            Request::Dismiss { cause } => {
                self.withdraw(&[cause]);
                Ok(())
            }
            Request::FolderChanged { id, paths } => {
                let project = self.project().filter(|project| project.id() == id);
                project.into_iter().for_each(|project| project.folder_changed(&paths));
                Ok(())
            }
            Request::StoreChanged => self.follow_store().await,
        };
        outcome.inspect_err(|error| self.report(error))
    }

    /// Says how the open project's folder can be read again, if it has this id.
    pub fn attach(&self, id: &str, source: Rc<dyn Source>) {
        if let Some(project) = self.project().filter(|project| project.id() == id) {
            project.set_source(Some(source));
            self.send(self.activity());
        }
    }

    pub async fn export(&self, id: &str) -> Result<Vec<u8>> {
        let _counted = self.counting(&self.actions);
        let project = self.load(id).await?;
        if project.snapshot().ready() == Ready::None {
            let name = project.record().name;
            let message =
                format!("nothing was exported: open {name}, and finish indexing it first");
            return Err(Error::new(Cause::Intake, message));
        }
        project.export().await
    }

    /// Fails unless the open project can use this embedder. Returns the length of its vectors.
    pub async fn test_embedder(&self, choice: EmbedderChoice) -> Result<usize> {
        let project = self.project().unwrap_or_else(|| self.project_of(ProjectRecord::default()));
        project.test_embedder(choice).await
    }

    pub(super) fn is_open(&self, id: &str) -> bool {
        self.project().is_some_and(|project| project.id() == id)
    }

    async fn start(&self, preferred: Option<String>, reopen: bool) -> Result<()> {
        self.list_projects().await?;
        let ids: Vec<String> = self.shown.records.borrow().iter().map(|r| r.id.clone()).collect();
        let id = preferred.filter(|id| ids.contains(id)).or_else(|| ids.into_iter().next());
        self.open(id.as_deref().filter(|_| reopen)).await
    }

    /// Embedding that was cancelled stays paused.
    async fn refresh(&self) -> Result<()> {
        let Some(project) = self.project() else { return Ok(()) };
        let ends_pause = project.is_complete() || project.needs_folder();
        self.read_again(&project, ends_pause).await
    }

    async fn read_again(&self, project: &Project, ends_pause: bool) -> Result<()> {
        if project.source().is_none() {
            let name = Some(project.record().source_name).filter(|name| !name.is_empty());
            let name = name.as_deref().unwrap_or("the folder");
            return Err(Error::new(Cause::Intake, format!("drop {name} again to read it")));
        }
        let _reading = self.counting(&self.readings);
        self.show_progress(Stage::Listing.begun());
        self.read_folder(project, ends_pause, project.refresh()).await
    }

    async fn cancel(&self) -> Result<()> {
        let Some(project) = self.project() else { return Ok(()) };
        project.stop_upkeep().await;
        let _upkeep = scopeguard::guard((), |()| project.start_upkeep());
        if !project.is_complete() {
            project.edit_record(|record| record.paused = true).await?;
        }
        Ok(())
    }

    async fn resume(&self) -> Result<()> {
        let Some(project) = self.project() else { return Ok(()) };
        if Unfinished::of(&project) != Unfinished::Embedding {
            return self.read_again(&project, true).await;
        }
        let _upkeep = scopeguard::guard((), |()| project.start_upkeep());
        if project.record().paused {
            project.edit_record(|record| record.paused = false).await?;
        }
        Ok(())
    }

    async fn rename(&self, id: &str, name: String) -> Result<()> {
        if name.is_empty() {
            return Err(Error::new(Cause::Settings, "a project's name cannot be empty"));
        }
        if self.client.records().await?.iter().any(|other| other.name == name && other.id != id) {
            return Err(Error::new(Cause::Settings, format!("another project is called {name}")));
        }
        let stored = || self.project_of(ProjectRecord { id: id.to_owned(), ..Default::default() });
        let project = self.project().filter(|project| project.id() == id).unwrap_or_else(stored);
        project.edit_record(|record| record.name = name).await?;
        self.list_projects().await
    }

    pub(super) async fn remove(&self, id: &str) -> Result<()> {
        let record = self.host.record(id).await?;
        if let Some(project) = self.project().filter(|project| project.id() == id) {
            project.stop_upkeep().await;
            self.adopt(None).await?;
        }
        self.client.remove(id).await?;
        self.withdraw(&[Cause::DiskFull, Cause::NewerFormat, Cause::Damaged]);
        self.list_projects().await?;
        self.drop_unused_model(record.and_then(|record| record.settings.embedder)).await
    }

    async fn configure(&self, change: SettingsChange) -> Result<()> {
        let Some(project) = self.project() else { return Ok(()) };
        let _counted = self.counting(&self.actions);
        let (old, selects_files) = (project.record().settings.embedder, change.selects_files());
        if change.embedder.is_some() {
            // No more text goes to the old one.
            project.stop_upkeep().await;
            self.withdraw(&[Cause::Model, Cause::Embedder]);
        }
        let restarts = change.embedder.is_some();
        let configured = project.configure(change).await;
        if restarts && self.is_open(&project.id()) {
            project.start_upkeep()
        } else {
            project.wake()
        }
        configured?;
        if selects_files && project.source().is_some() {
            self.act(Box::pin(self.refresh())).await?;
        }
        self.drop_unused_model(old).await
    }

    /// Stores model-written summaries in the project with this id, whether or not it is still open.
    pub async fn add_summaries(&self, id: &str, summaries: Vec<Summary>) -> Result<()> {
        let note_of = |Summary { key, summary }| {
            let note = Note { summary: Some(summary), ..Note::default() };
            Ok((key.parse().map_err(Error::internal)?, note))
        };
        let notes = summaries.into_iter().map(note_of).collect::<Result<_>>()?;
        self.load(id).await?.add_notes(notes).await
    }

    async fn remove_summaries(&self, id: &str, only: Option<Key>) -> Result<()> {
        self.load(id).await?.remove_summaries(only).await
    }

    async fn follow_store(&self) -> Result<()> {
        if let Some(project) = self.project() {
            let followed = project.follow_store().await;
            if followed.is_err() && self.host.record(&project.id()).await?.is_none() {
                if self.is_open(&project.id()) {
                    self.act(Box::pin(self.adopt(None))).await?;
                }
            } else {
                followed?;
            }
        }
        self.list_projects().await
    }

    /// Deletes an ONNX model that was just given up, unless another project has it.
    async fn drop_unused_model(&self, choice: Option<EmbedderChoice>) -> Result<()> {
        let Some(EmbedderChoice::Onnx { sha256, .. }) = choice else { return Ok(()) };
        let uses_it = |record: &ProjectRecord| matches!(&record.settings.embedder, Some(EmbedderChoice::Onnx { sha256: own, .. }) if *own == sha256);
        if self.client.records().await?.iter().any(uses_it) {
            return Ok(());
        }
        self.client.remove_onnx_model(&sha256).await
    }
}
