//! A server that speaks OpenAI's embeddings API or Ollama's, and the patience that it gets.

use std::{
    cell::Cell,
    time::{Duration, UNIX_EPOCH},
};

use dowse_secrets::Masked;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Endpoint, Failure};
use crate::{Cause, EndpointResponse, Error, Host, task::unless};

const ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// A shorter pause is not worth a word.
const NAMED_PAUSE: Duration = Duration::from_secs(3);
const COMPLAINT_CHARS: usize = 300;

#[derive(Serialize)]
pub struct EmbeddingRequest {
    pub model: String,
    pub input: Vec<Masked>,
}

#[derive(Clone, Copy)]
pub struct Patience {
    /// How long the server may answer nothing at all.
    pub silence: Duration,
    /// The longest pause before another attempt.
    pub pause: Duration,
}

pub struct Connection {
    pub endpoint: Endpoint,
    /// When the server last answered any request. Many answer one at a time.
    heard_at: Cell<Duration>,
}

impl Connection {
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, heard_at: Cell::default() }
    }

    /// `on_pause` hears of each long pause.
    pub async fn embed(
        &self,
        host: &dyn Host,
        input: Vec<Masked>,
        patience: Patience,
        on_pause: &dyn Fn(Error),
    ) -> Result<Vec<Vec<f32>>, Failure> {
        let request = EmbeddingRequest { model: self.endpoint.model.clone(), input };
        let mut attempt = 1;
        loop {
            let posted = host.post(&self.endpoint, self.path(), &request);
            let Some(posted) = unless(self.silence(host, patience.silence), posted).await else {
                let seconds = patience.silence.as_secs();
                return Err(Failure::Down(self.error(format!("did not answer in {seconds} s"))));
            };
            let failure = match posted {
                Ok(response) => {
                    self.heard_at.set(host.now());
                    match response.status {
                        200..300 => return self.vectors_of(&response.body, request.input.len()),
                        408 | 429 | 500.. => self.refusal(host, &response),
                        _ => return Err(self.refusal(host, &response)),
                    }
                }
                Err(error) if error.cause == Cause::Settings => {
                    return Err(Failure::Other(Error::new(Cause::Embedder, error)));
                }
                Err(error) => Failure::Other(self.error(format!("cannot be reached: {error}"))),
            };
            let pause = failure.error().retry_after.max(FIRST_PAUSE * 2u32.pow(attempt - 1));
            if attempt == ATTEMPTS || pause > patience.pause {
                return Err(failure);
            }
            if pause >= NAMED_PAUSE {
                on_pause(failure.into());
            }
            host.sleep(pause).await;
            attempt += 1;
        }
    }

    pub fn error(&self, clause: String) -> Error {
        let url = format!("{}{}", self.endpoint.base_url, self.path());
        Error::new(Cause::Embedder, format!("the embedding endpoint {url} {clause}"))
    }

    fn path(&self) -> &'static str {
        if self.endpoint.provider == "ollama" { "/api/embed" } else { "/embeddings" }
    }

    async fn silence(&self, host: &dyn Host, length: Duration) {
        let asked_at = host.now();
        let end = || asked_at.max(self.heard_at.get()) + length;
        while let Some(left) = end().checked_sub(host.now()).filter(|left| !left.is_zero()) {
            host.sleep(left).await;
        }
    }

    fn refusal(&self, host: &dyn Host, response: &EndpointResponse) -> Failure {
        let status = response.status;
        let wait = response.retry_after.as_deref().map(|value| wait_of(value, host.since_1970()));
        let wait = wait.unwrap_or_default();
        let advice = match status {
            300..=399 => " (give the address that it redirects to)".to_owned(),
            401 | 403 => format!(" (check {})", host.place_of_key()),
            404 | 405 => " (check the model and the address, which often ends in /v1)".to_owned(),
            _ if !wait.is_zero() => format!(" (it asks for a wait of {} s)", wait.as_secs()),
            _ => String::new(),
        };
        let mut error = self.error(format!("answered {status}{}{advice}", complaint(response)));
        error.retry_after = wait;
        // Some local servers call a text that is too long an error of their own.
        match status {
            400 | 413 | 422 | 500 => Failure::MayBeTheText(error),
            _ => Failure::Other(error),
        }
    }

    fn vectors_of(&self, body: &str, count: usize) -> Result<Vec<Vec<f32>>, Failure> {
        let refuse = |clause| Failure::Other(self.error(clause));
        let Answer { mut data, embeddings } = serde_json::from_str(body)
            .map_err(|error| refuse(format!("did not answer with embeddings: {error}")))?;
        data.sort_by_key(|item| item.index);
        if !data.iter().enumerate().all(|(at, item)| item.index.is_none_or(|index| index == at)) {
            return Err(refuse("did not say which vector belongs to which text".to_owned()));
        }
        let vectors: Vec<_> =
            data.into_iter().map(|item| item.embedding).chain(embeddings).collect();
        if vectors.len() != count {
            return Err(refuse(format!("answered {count} texts with {} vectors", vectors.len())));
        }
        Ok(vectors)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Answer {
    data: Vec<Embedding>,
    /// Ollama's.
    embeddings: Vec<Vec<f32>>,
}

#[derive(Deserialize)]
struct Embedding {
    index: Option<usize>,
    embedding: Vec<f32>,
}

/// `Retry-After` is a number of seconds or a date.
fn wait_of(value: &str, since_1970: Duration) -> Duration {
    let until_date = || {
        let date = httpdate::parse_http_date(value).ok()?.duration_since(UNIX_EPOCH).ok()?;
        date.checked_sub(since_1970)
    };
    let seconds =
        value.trim().parse::<u32>().ok().map(|seconds| Duration::from_secs(seconds.into()));
    seconds.or_else(until_date).unwrap_or_default()
}

/// The server's own words, after a colon.
fn complaint(EndpointResponse { body, .. }: &EndpointResponse) -> String {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let said = [&json["error"]["message"], &json["error"], &json["message"]];
    match said.into_iter().find_map(Value::as_str).unwrap_or(body).trim() {
        "" => String::new(),
        words => format!(": {words:.COMPLAINT_CHARS$}"),
    }
}
