//! An endpoint that speaks OpenAI's embeddings API, as Ollama, vLLM, llama.cpp and TEI do too.

use std::{env, thread, time::Duration};

use anyhow::{Result, anyhow, ensure};
use dowse_types::Vector;
use serde::Deserialize;
use serde_json::{Value, json};
use ureq::{Agent, http::Uri};

const KEY_VARIABLE: &str = "DOWSE_EMBED_KEY";
const ATTEMPTS: u32 = 5;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const REQUEST_TIME: Duration = Duration::from_secs(120);
const ANSWER_BYTES: u64 = 64 << 20;

pub struct Endpoint {
    agent: Agent,
    url: String,
    model: String,
    key: Option<String>,
    pub requests: usize,
}

#[derive(Deserialize)]
struct Answer {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

enum Failure {
    /// With the pause that the server asked for, if it did.
    Passing(String, Option<Duration>),
    Lasting(String),
}

/// The base URL, whether the user gave that or the whole address.
pub fn checked_url(url: &str) -> Result<String> {
    let uri: Uri =
        url.parse().map_err(|error| anyhow!("--embedder is not a valid URL: {error}"))?;
    ensure!(
        matches!(uri.scheme_str(), Some("http" | "https")),
        "--embedder must use http or https"
    );
    ensure!(
        uri.query().is_none() && uri.authority().is_some_and(|host| !host.as_str().contains('@')),
        "--embedder is stored, so it takes no password or query; put the key in {KEY_VARIABLE}"
    );
    let base = url.trim_end_matches('/').trim_end_matches("/embeddings");
    Ok(if uri.path() == "/" { format!("{base}/v1") } else { base.to_owned() })
}

impl Endpoint {
    pub fn new(base_url: &str, model: &str, requests: usize) -> Self {
        let config = dowse_model::agent_config()
            .http_status_as_error(false)
            // Code goes to the address that the user gave, and to no other.
            .max_redirects(0)
            .max_idle_connections(requests)
            .max_idle_connections_per_host(requests)
            .timeout_global(Some(REQUEST_TIME));
        let key = env::var(KEY_VARIABLE).ok().map(|key| key.trim().to_owned());
        Self {
            agent: config.build().into(),
            url: format!("{base_url}/embeddings"),
            model: model.to_owned(),
            key: key.filter(|key| !key.is_empty()),
            requests,
        }
    }

    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vector>> {
        let mut attempt = 1;
        loop {
            match self.request(texts) {
                Ok(vectors) => return Ok(vectors),
                Err(Failure::Passing(_, asked)) if attempt < ATTEMPTS => {
                    thread::sleep(asked.unwrap_or(FIRST_PAUSE * 2u32.pow(attempt - 1)));
                    attempt += 1;
                }
                Err(Failure::Passing(cause, _) | Failure::Lasting(cause)) => {
                    return Err(anyhow!("the embedding endpoint {} {cause}", self.url));
                }
            }
        }
    }

    fn request(&self, texts: &[String]) -> Result<Vec<Vector>, Failure> {
        let unreachable = |error| Failure::Passing(format!("cannot be reached: {error}"), None);
        let mut request = self.agent.post(&self.url);
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let body = json!({ "model": self.model, "input": texts });
        let (head, body) = request.send_json(body).map_err(unreachable)?.into_parts();
        let body =
            body.into_with_config().limit(ANSWER_BYTES).read_to_vec().map_err(unreachable)?;
        if head.status.is_success() {
            return vectors_of(&body, texts.len()).map_err(Failure::Lasting);
        }
        let cause = format!("answered {}: {}", head.status, self.complaint(&body));
        let asked =
            head.headers.get("retry-after").and_then(|value| value.to_str().ok()?.parse().ok());
        Err(match head.status.as_u16() {
            401 | 403 => Failure::Lasting(format!("{cause} (check {KEY_VARIABLE})")),
            408 | 429 | 500.. => {
                Failure::Passing(cause, asked.map(|s| Duration::from_secs(s).min(LONGEST_PAUSE)))
            }
            _ => Failure::Lasting(cause),
        })
    }

    /// The server's own words, without the key that some servers repeat in them.
    fn complaint(&self, body: &[u8]) -> String {
        let json: Value = serde_json::from_slice(body).unwrap_or_default();
        let said = [&json["error"]["message"], &json["error"], &json["message"]];
        let mut text = match said.into_iter().find_map(Value::as_str) {
            Some(message) => message.to_owned(),
            None => String::from_utf8_lossy(body).into_owned(),
        };
        if let Some(key) = &self.key {
            text = text.replace(key, dowse_search::MASK);
        }
        text.trim().chars().take(300).collect()
    }
}

fn vectors_of(body: &[u8], count: usize) -> Result<Vec<Vector>, String> {
    let Answer { mut data } = serde_json::from_slice(body)
        .map_err(|error| format!("did not answer with embeddings: {error}"))?;
    if data.len() != count {
        return Err(format!("answered {count} texts with {} vectors", data.len()));
    }
    data.sort_by_key(|item| item.index);
    Ok(data.iter().map(|item| Vector::quantize(&item.embedding)).collect())
}
