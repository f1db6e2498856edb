//! The semantic stage: a vector for every text. It needs no folder, and can stop at any point.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dowse_index::{Key, Ready, Text};
use dowse_types::Vector;
use futures_util::{StreamExt, stream::FuturesUnordered};

use super::{Event, Project, locking::Wait, refresh::Reason};
use crate::{
    EmbedderChoice, Error, Progress, Result, Stage,
    embedder::{Embedder, Input, Purpose},
};

/// How many requests an endpoint gets at once, unless the options say.
const REQUESTS: usize = 4;

#[derive(Default)]
pub(super) struct State {
    embedder: RefCell<Option<Rc<Embedder>>>,
    /// Why the stage last stopped short.
    pub failure: RefCell<Option<Error>>,
    texts_embedded: Cell<usize>,
    /// How far the download of the model has come, and whether this stage waits for it.
    download: Cell<Option<Progress>>,
    awaiting_model: Cell<usize>,
}

impl Project {
    /// Embeds every text that lacks a vector. The model is loaded only if there is one.
    pub async fn embed(&self) -> Result<()> {
        self.embed_for(self.options.role.wait()).await
    }

    pub fn texts_embedded(&self) -> usize {
        self.embedding.texts_embedded.get()
    }

    /// Fails unless `choice` works, and is the model that the project knows by its name, if any.
    /// Returns the length of its vectors.
    pub(crate) async fn test_embedder(&self, choice: EmbedderChoice) -> Result<usize> {
        let embedder = Rc::new(self.new_embedder(choice).await?);
        embedder.load().await?;
        let (probe, index) = (embedder.probe().await?, self.snapshot());
        if let Some(profile) = index.embedder_profile().filter(|_| *index.embedder() == embedder.id)
        {
            embedder.check_probe(&probe, profile)?;
        }
        Ok(probe.values.len())
    }

    /// Starts to fetch a local model, and with `warm_up` to run it once.
    pub(crate) fn prepare_model(&self, warm_up: bool) {
        let project = self.shared();
        self.host.spawn(Box::pin(async move {
            let Ok(embedder) = project.embedder().await else { return };
            drop(project);
            if warm_up { embedder.warm_up().await } else { drop(embedder.load()) }
        }));
    }

    /// The options decide, or else the record, or else the index's vectors.
    pub(super) async fn embedder(&self) -> Result<Rc<Embedder>> {
        let chosen = self.options.embedder.clone().or_else(|| self.record().settings.embedder);
        let choice =
            chosen.unwrap_or_else(|| EmbedderChoice::implied_by(self.writer.borrow().embedder()));
        let known =
            || self.embedding.embedder.borrow().clone().filter(|known| known.choice == choice);
        if let Some(known) = known() {
            return Ok(known);
        }
        let new = self.new_embedder(choice.clone()).await?;
        let embedder = known().unwrap_or_else(|| Rc::new(new));
        self.embedding.embedder.replace(Some(Rc::clone(&embedder)));
        Ok(embedder)
    }

    pub(super) async fn embed_for(&self, wait: Wait) -> Result<()> {
        let outcome = async {
            loop {
                let generation = self.loaded.generation.get();
                if self.has_work_for(&*self.embedder().await?) {
                    self.giving_way(wait, async || self.embed_texts().await).await?;
                }
                // Another process may have left the keyword stage half done.
                let is_undone = self.loaded.generation.get() != generation
                    && self.writer.borrow().ready() == Ready::None;
                if !is_undone || self.options.role.is_long_lived() {
                    return Ok(());
                }
                self.refresh_for(Reason::Asked, wait).await?;
            }
        };
        let outcome: Result<()> = outcome.await;
        self.embedding.failure.replace(outcome.clone().err());
        outcome
    }

    /// Files new vectors under this embedder. The caller holds the lease.
    pub(super) async fn switch_to(&self, embedder: &Embedder) -> Result<()> {
        let old = self.writer.borrow().embedder().clone();
        if old != embedder.id && self.record().settings.embedder.is_none() {
            // Or else the next run would follow the vectors of an embedder meant for this one.
            let own = EmbedderChoice::implied_by(&old);
            self.save(Some(Box::new(|record| record.settings.embedder = Some(own)))).await?;
        }
        let notice = self.writer.borrow_mut().set_embedder(embedder.id.clone());
        notice.into_iter().for_each(|notice| self.tell(Event::SettingChanged(notice)));
        Ok(())
    }

    async fn new_embedder(&self, choice: EmbedderChoice) -> Result<Embedder> {
        let this = self.this.clone();
        let tell = move |event| {
            let Some(project) = this.upgrade() else { return };
            match event {
                Event::Progress(progress) => project.show_download(progress),
                event => project.tell(event),
            }
        };
        Embedder::new(Rc::clone(&self.host), choice, self.options.role, Rc::new(tell)).await
    }

    fn has_work_for(&self, embedder: &Embedder) -> bool {
        let index = self.writer.borrow();
        let lacks_profile =
            embedder.choice != EmbedderChoice::BuiltIn && index.embedder_profile().is_none();
        let is_done =
            *index.embedder() == embedder.id && index.ready() == Ready::Semantic && !lacks_profile;
        index.ready() != Ready::None && !index.files().is_empty() && !is_done
    }

    async fn embed_texts(&self) -> Result<()> {
        let embedder = self.embedder().await?;
        self.switch_to(&embedder).await?;
        if !self.has_work_for(&embedder) {
            return Ok(());
        }
        let awaiting = self.counting(&self.embedding.awaiting_model);
        self.embedding.download.get().into_iter().for_each(|progress| self.show_download(progress));
        let loaded = embedder.load().await;
        self.embedding.download.take();
        drop(awaiting);
        loaded?;
        self.show_embedding();
        let prefix = self.establish_profile(&embedder).await?;

        let _taken = scopeguard::guard((), |()| self.writer.borrow_mut().release_texts());
        let rejected = self.writer.borrow().status().rejected;
        let (mut running, mut outcome) = (FuturesUnordered::new(), Ok(()));
        loop {
            while outcome.is_ok() && running.len() < self.lanes(&embedder) {
                let texts = self.take_texts(&embedder);
                if texts.is_empty() {
                    break;
                }
                let are_few = texts.len() < embedder.batch_size() && running.is_empty();
                let purpose = if are_few { Purpose::FewDocuments } else { Purpose::Documents };
                let (inputs, embedder, prefix) =
                    (self.read_texts(&texts, &embedder)?, &embedder, &prefix);
                running.push(async move {
                    (texts, embedder.embed_what_it_takes(&inputs, prefix, purpose).await)
                });
            }
            // After a failure the batches under way are still taken, since they may be paid for.
            let Some((texts, vectors)) = running.next().await else { break };
            let added = vectors.and_then(|vectors| self.add_vectors(&embedder, &texts, vectors));
            outcome = outcome.and(added).and_then(|()| self.checkpoint());
            self.limit_memory();
            self.show_embedding();
        }
        let status = self.writer.borrow().status();
        if status.rejected > rejected {
            status.warnings.into_iter().for_each(|warning| self.tell(Event::Remark(warning)));
        }
        outcome
    }

    /// Returns the prefix of documents.
    async fn establish_profile(&self, embedder: &Embedder) -> Result<String> {
        if embedder.choice == EmbedderChoice::BuiltIn {
            return Ok(String::new());
        }
        let probe = embedder.probe().await?;
        let stored = self.writer.borrow().embedder_profile().cloned();
        if let Some(profile) = stored {
            embedder.check_probe(&probe, &profile)?;
            return Ok(profile.document_prefix);
        }
        let text = self.writer.borrow().embedded_texts().next();
        let vector = text.and_then(|text| self.writer.borrow().vector(text.chunk, text.kind));
        let known = self.read_texts(text.as_slice(), embedder)?.pop().zip(vector);
        let profile = embedder.new_profile(probe, known).await?;
        let mut writer = self.writer.borrow_mut();
        if *writer.embedder() == embedder.id {
            writer.set_embedder_profile(profile.clone());
        }
        Ok(profile.document_prefix)
    }

    fn lanes(&self, embedder: &Embedder) -> usize {
        match self.host.count() {
            _ if embedder.is_remote() => self.options.requests.unwrap_or(REQUESTS),
            workers if self.expects_query() => (workers - 1).max(1),
            // One more, so that none idles while the index takes a result.
            workers => workers + 1,
        }
    }

    fn take_texts(&self, embedder: &Embedder) -> Vec<Text> {
        let mut writer = self.writer.borrow_mut();
        if *writer.embedder() == embedder.id {
            writer.take_texts(embedder.batch_size())
        } else {
            Vec::new()
        }
    }

    fn read_texts(&self, texts: &[Text], embedder: &Embedder) -> Result<Vec<Input>> {
        let mut writer = self.writer.borrow_mut();
        let inputs = match embedder.is_remote() {
            true => writer.read_masked_texts(texts)?.into_iter().map(Input::Masked).collect(),
            false => writer.read_texts(texts)?.into_iter().map(Input::Plain).collect(),
        };
        writer.fault().map_or(Ok(inputs), |fault| Err(fault.into()))
    }

    fn add_vectors(
        &self,
        embedder: &Embedder,
        texts: &[Text],
        vectors: Vec<Option<Vector>>,
    ) -> Result<()> {
        let mut writer = self.writer.borrow_mut();
        let mut taken: (Vec<Key>, Vec<Vector>) = Default::default();
        for (text, vector) in texts.iter().zip(vectors) {
            match vector {
                Some(vector) => taken.extend([(text.key, vector)]),
                None if *writer.embedder() == embedder.id => writer.reject_text(text.key),
                None => {}
            }
        }
        writer.add_vectors(&embedder.id, &taken.0, &taken.1)?;
        self.embedding.texts_embedded.update(|count| count + taken.0.len());
        Ok(())
    }

    /// A model that is fetched early must not hide the work that a person waits for.
    fn show_download(&self, progress: Progress) {
        self.embedding.download.set(Some(progress));
        let is_awaited = self.embedding.awaiting_model.get() > 0 && !self.is_refreshing();
        if is_awaited || !self.options.role.is_long_lived() {
            self.tell(Event::Progress(progress));
        }
    }

    pub(super) fn show_embedding(&self) {
        if !self.is_refreshing() {
            let status = self.writer.borrow().status();
            let (done, total) = (status.embedded + status.rejected, status.texts);
            self.tell(Event::Progress(Stage::Embedding.at(done as u64, Some(total as u64))));
        }
    }
}
