//! A project as one `.dowse` file.

use std::rc::Rc;

use dowse_index::{ExportedProject, Imported, JobKind, Writer};

use super::{Listener, Options, Project, loading::Origin, locking::Wait};
use crate::{EmbedderChoice, Host, ProjectRecord, ProjectSettings, Result};

impl Project {
    /// The project in an exported file. It answers and embeds like any other, but in memory.
    pub async fn of_export(
        host: Rc<dyn Host>,
        file: Vec<u8>,
        options: Options,
        listener: Listener,
    ) -> Result<Rc<Self>> {
        let Imported { project, index } = Writer::import(&file)?;
        drop(file);
        let ExportedProject { name, source_name, include, exclude, force } = project;
        let embedder = Some(EmbedderChoice::implied_by(index.embedder()));
        let settings = ProjectSettings { include, exclude, force, embedder, ..Default::default() };
        let own_mode = Some(index.mode());
        let record = ProjectRecord { name, source_name, settings, own_mode, ..Default::default() };
        let project = Self::open(host, record, options, listener);
        project.loaded.origin.set(Origin::Export);
        project.replace_writer(project.rebuilt(index).await?);
        project.apply_mode(None);
        project.run_jobs(&project.writer, JobKind::Link..=JobKind::Link).await?;
        project.save(None).await?;
        Ok(project)
    }

    /// A project that is not stored until it first writes.
    pub(crate) fn create(
        host: Rc<dyn Host>,
        record: ProjectRecord,
        options: Options,
        listener: Listener,
    ) -> Rc<Self> {
        let project = Self::open(host, record, options, listener);
        project.loaded.origin.set(Origin::New);
        project
    }

    /// Stores the index of `export` in the place of this one: whole, or not at all.
    pub async fn replace_with(&self, export: Rc<Self>) -> Result<()> {
        let ProjectSettings { embedder, exclude, .. } = export.record().settings;
        let embedder = self.options.embedder.clone().or(embedder);
        self.replace_with_and(export, |record| {
            (record.settings.embedder, record.settings.exclude) = (embedder, exclude)
        })
        .await
    }

    /// The same commit stores `edit` to the record.
    pub(crate) async fn replace_with_and(
        &self,
        export: Rc<Self>,
        edit: impl FnOnce(&mut ProjectRecord) + 'static,
    ) -> Result<()> {
        let _lease = self.lease(Wait::InLine).await?;
        let _exclusive = self.exclusive.lock().await;
        self.replace_writer(export.writer.take());
        self.saving.has_index.set(true);
        let saved = self.save(Some(Box::new(edit))).await;
        saved.map(drop).inspect_err(|_| self.loaded.is_valid.set(false))
    }

    pub async fn export(&self) -> Result<Vec<u8>> {
        let ProjectRecord { name, source_name, settings, .. } = self.record();
        let ProjectSettings { include, exclude, force, .. } = settings;
        let project = ExportedProject { name, source_name, include, exclude, force };
        self.ask(|searcher| Ok(searcher.index().export(project.clone())?)).await
    }
}
