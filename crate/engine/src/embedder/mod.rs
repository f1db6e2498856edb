//! The built-in model, an ONNX model or an endpoint, behind one interface.

mod choice;
mod endpoint;
mod profile;

use std::{cell::RefCell, rc::Rc, time::Duration};

use dowse_secrets::{Masked, mask_secrets, masked};
use dowse_types::{EmbedderId, Vector};

use crate::{
    Cause, Error, Event, Host, Lane, LocalModel, Result, Role, Stage,
    task::{Loading, Outcome},
};
pub use choice::{EmbedderChoice, Endpoint};
pub use endpoint::EmbeddingRequest;
use endpoint::{Connection, Patience};

/// Whoever asks is better served by keywords than by a longer wait.
const QUERY_PATIENCE: Patience =
    Patience { silence: Duration::from_secs(5), pause: Duration::from_secs(1) };
/// How long queries do without an embedder that failed slowly, so that not each of them waits.
const DOWN_TIME: Duration = Duration::from_secs(30);

pub struct Embedder {
    pub choice: EmbedderChoice,
    pub id: EmbedderId,
    backend: Backend,
    host: Rc<dyn Host>,
    role: Role,
    tell: Rc<dyn Fn(Event)>,
    loading: Loading,
    /// Why it is down, and until when.
    down: RefCell<Option<(Error, Duration)>>,
}

enum Backend {
    Local(Rc<dyn LocalModel>),
    Remote(Connection),
}

pub enum Input {
    /// Masked by its own look, if it has to leave this machine.
    Plain(String),
    /// Masked with the knowledge of its file.
    Masked(Masked),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Query,
    Probe,
    Documents,
    /// The few texts of an edit take less time than another worker needs to load the model.
    FewDocuments,
}

pub enum Failure {
    MayBeTheText(Error),
    /// Finding this out took long.
    Down(Error),
    Other(Error),
}

impl Embedder {
    pub async fn new(
        host: Rc<dyn Host>,
        choice: EmbedderChoice,
        role: Role,
        tell: Rc<dyn Fn(Event)>,
    ) -> Result<Self> {
        let (id, backend) = match &choice {
            EmbedderChoice::Remote(endpoint) => (
                EmbedderId::remote(&endpoint.model),
                Backend::Remote(Connection::new(endpoint.clone())),
            ),
            local => {
                let model = host.local_model(local).await?;
                (model.id(), Backend::Local(model))
            }
        };
        let (loading, down) = Default::default();
        Ok(Self { choice, id, backend, host, role, tell, loading, down })
    }

    pub fn is_remote(&self) -> bool {
        matches!(self.backend, Backend::Remote(_))
    }

    /// Enough to fill a local model's matrices, and no more than common servers accept.
    pub fn batch_size(&self) -> usize {
        if self.is_remote() { 32 } else { 48 }
    }

    /// Starts to get a local model ready.
    pub fn load(self: &Rc<Self>) -> Outcome {
        let this = Rc::clone(self);
        self.loading.start(&*self.host, || async move {
            let Backend::Local(model) = &this.backend else { return Ok(()) };
            let tell = Rc::clone(&this.tell);
            let show = move |done, total| tell(Event::Progress(Stage::Model.at(done, Some(total))));
            model.load(Rc::new(show)).await.inspect_err(|error| this.note_down(error))?;
            this.down.take();
            if this.loading.was_missed() {
                (this.tell)(Event::Published { is_changed: true });
            }
            Ok(())
        })
    }

    /// Makes the first query quick. A failure shows when a query needs the model.
    pub async fn warm_up(self: &Rc<Self>) {
        if !self.is_remote() && self.load().await.is_ok() {
            let _ = self.probe().await;
        }
    }

    pub async fn embed_query(self: &Rc<Self>, text: &str, prefix: &str) -> Result<Vector> {
        if let Some((error, until)) = &*self.down.borrow()
            && self.host.now() < *until
        {
            return Err(error.clone());
        }
        if self.role.is_long_lived() {
            let loaded =
                self.loading.wait_briefly(&*self.host, self.load(), QUERY_PATIENCE.silence);
            loaded
                .await
                .ok_or_else(|| Error::new(Cause::Model, "the model is still loading"))??;
        } else {
            self.load().await?;
        }
        let vectors = self.embed(&[Input::Plain(text.to_owned())], prefix, Purpose::Query).await?;
        vectors.into_iter().next().ok_or_else(|| Error::internal("the query got no vector"))
    }

    /// A vector for each text, or `None` for one that the model refuses although it works. A batch
    /// that is refused is halved until the culprits are known.
    pub async fn embed_what_it_takes(
        &self,
        texts: &[Input],
        prefix: &str,
        purpose: Purpose,
    ) -> Result<Vec<Option<Vector>>> {
        let (mut vectors, mut parts) = (Vec::new(), vec![texts]);
        while let Some(part) = parts.pop() {
            match self.embed(part, prefix, purpose).await {
                Ok(new) => vectors.extend(new.into_iter().map(Some)),
                Err(Failure::MayBeTheText(_)) => {
                    self.probe().await?;
                    match part.split_at(part.len() / 2) {
                        ([], _) => vectors.push(None),
                        (first, second) => parts.extend([second, first]),
                    }
                }
                Err(failure) => return Err(failure.into()),
            }
        }
        Ok(vectors)
    }

    async fn embed(
        &self,
        texts: &[Input],
        prefix: &str,
        purpose: Purpose,
    ) -> Result<Vec<Vector>, Failure> {
        let floats = match &self.backend {
            Backend::Local(model) => {
                let lane = if purpose == Purpose::Documents { Lane::Pool } else { Lane::Resident };
                let run =
                    || model.embed(texts.iter().map(|text| text.plain(prefix)).collect(), lane);
                // The first worker may have failed only for the memory that its earlier tasks took.
                match run().await {
                    Err(_) => run().await.map_err(Failure::Other),
                    Ok(floats) => Ok(floats),
                }
            }
            Backend::Remote(connection) => {
                let input = texts.iter().map(|text| text.masked(prefix)).collect();
                let on_pause = |error| (self.tell)(Event::Retrying(error));
                connection.embed(&*self.host, input, self.patience(purpose), &on_pause).await
            }
        };
        match &floats {
            Ok(_) => drop(self.down.take()),
            Err(Failure::Down(error)) => self.note_down(error),
            Err(_) => {}
        }
        floats?.iter().map(|floats| self.quantize(floats)).collect()
    }

    fn quantize(&self, floats: &[f32]) -> Result<Vector, Failure> {
        if floats.iter().all(|value| value.is_finite()) && floats.iter().any(|&value| value != 0.0)
        {
            return Ok(Vector::quantize(floats));
        }
        let clause = "gave a vector that is all zeros, or not finite".to_owned();
        Err(Failure::MayBeTheText(match &self.backend {
            Backend::Local(_) => Error::new(Cause::Model, format!("the model {clause}")),
            Backend::Remote(connection) => connection.error(clause),
        }))
    }

    fn patience(&self, purpose: Purpose) -> Patience {
        let (silence, pause) = match (purpose, self.role) {
            (Purpose::Query, _) => return QUERY_PATIENCE,
            (Purpose::Probe, Role::Question) => (5, 2),
            (Purpose::Probe, Role::Batch) => (5, 60),
            // The server may have to load its model first.
            (Purpose::Probe, _) => (60, 60),
            (_, Role::Question) => (30, 2),
            _ => (180, 60),
        };
        Patience { silence: Duration::from_secs(silence), pause: Duration::from_secs(pause) }
    }

    fn note_down(&self, error: &Error) {
        self.down.replace(Some((error.clone(), self.host.now() + DOWN_TIME)));
    }
}

impl Input {
    fn plain(&self, prefix: &str) -> String {
        match self {
            Self::Plain(text) => format!("{prefix}{text}"),
            Self::Masked(text) => format!("{prefix}{text}"),
        }
    }

    fn masked(&self, prefix: &str) -> Masked {
        match self {
            Self::Plain(text) => masked![mask_secrets(prefix), mask_secrets(text)],
            Self::Masked(text) => masked![mask_secrets(prefix), text],
        }
    }
}

impl Failure {
    fn error(&self) -> &Error {
        let (Self::MayBeTheText(error) | Self::Down(error) | Self::Other(error)) = self;
        error
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error().clone()
    }
}
