//! Requests to an embedding endpoint, with the key from the environment.

use std::{env, time::Duration};

use anyhow::{anyhow, ensure};
use async_trait::async_trait;
use dowse_engine::{Cause, EmbeddingRequest, Endpoint, EndpointResponse, Error, Network, Result};
use ureq::{Agent, http::Uri};

use super::{Machine, blocking};

const KEY_VARIABLE: &str = "DOWSE_EMBED_KEY";
/// Ends the thread of a request that the engine has long given up.
const REQUEST_TIME: Duration = Duration::from_secs(600);
const ANSWER_BYTES: u64 = 64 << 20;
/// The most that `--embed-requests` allows.
const CONNECTIONS: usize = 256;

/// The base URL, whether the user gave that or the whole address.
pub fn checked_url(url: &str) -> anyhow::Result<String> {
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

#[async_trait(?Send)]
impl Network for Machine {
    async fn post(
        &self,
        endpoint: &Endpoint,
        path: &str,
        request: &EmbeddingRequest,
    ) -> Result<EndpointResponse> {
        let Endpoint { base_url, model, .. } = endpoint;
        if base_url.is_empty() {
            let message = format!(
                "the index's vectors come from the model {model}; pass `--embedder URL \
                 --embed-model {model}`, or `--embedder built-in` to embed anew"
            );
            return Err(Error::new(Cause::Settings, message));
        }
        let (agent, url) = (self.agent.get_or_init(new_agent).clone(), format!("{base_url}{path}"));
        let proxy =
            dowse_model::proxy_of(&url).map_err(|error| Error::new(Cause::Settings, error))?;
        let body = serde_json::to_vec(request).map_err(Error::internal)?;
        blocking(move || {
            post(&agent, proxy, &url, &body).map_err(|error| Error::new(Cause::Embedder, error))
        })
        .await
    }

    fn place_of_key(&self) -> &'static str {
        KEY_VARIABLE
    }
}

fn new_agent() -> Agent {
    let config = dowse_model::agent_config()
        .http_status_as_error(false)
        // Code goes to the address that the user gave, and to no other.
        .max_redirects(0)
        .max_idle_connections(CONNECTIONS)
        .max_idle_connections_per_host(CONNECTIONS)
        .timeout_global(Some(REQUEST_TIME));
    config.build().into()
}

fn post(
    agent: &Agent,
    proxy: Option<ureq::Proxy>,
    url: &str,
    body: &[u8],
) -> Result<EndpointResponse, ureq::Error> {
    let key =
        env::var(KEY_VARIABLE).ok().map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
    let mut request =
        agent.post(url).config().proxy(proxy).build().content_type("application/json");
    if let Some(key) = &key {
        request = request.header("Authorization", format!("Bearer {key}"));
    }
    let (head, body) = request.send(body)?.into_parts();
    let mut body = body.into_with_config().limit(ANSWER_BYTES).lossy_utf8(true).read_to_string()?;
    if let Some(key) = key.filter(|_| !head.status.is_success()) {
        body = body.replace(&key, dowse_secrets::MASK);
    }
    let retry_after = head.headers.get("retry-after").and_then(|value| value.to_str().ok());
    Ok(EndpointResponse {
        status: head.status.as_u16(),
        retry_after: retry_after.map(str::to_owned),
        body,
    })
}
