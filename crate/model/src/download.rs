//! HTTP, and the download of one artifact.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;
use ureq::{Agent, Proxy};

use crate::proxy::proxy_for;
use crate::{Artifact, Error, File};

/// How far the download of one file has come, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub name: &'static str,
    pub done: u64,
    pub total: u64,
}

/// Settings for an HTTP client that trusts the system's certificates. Give each request its
/// [`proxy_of`].
pub fn agent_config() -> ConfigBuilder<AgentScope> {
    #[allow(deprecated, reason = "the other provider adds post-quantum keys and a large C build")]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider));
    Agent::config_builder()
        .proxy(None)
        .tls_config(tls.build())
        .user_agent(concat!("dowse/", env!("CARGO_PKG_VERSION")))
        .timeout_connect(Some(Duration::from_secs(20)))
}

/// The proxy that the environment names for `url`.
pub fn proxy_of(url: &str) -> Result<Option<Proxy>, String> {
    let address = url.parse().ok().and_then(|url| proxy_for(&url, |name| std::env::var(name).ok()));
    // The address may hold a password, so it is not repeated.
    let invalid = |_| "the proxy that the environment names is not a valid address".to_owned();
    address.map(|address| Proxy::new(&address).map_err(invalid)).transpose()
}

/// How long a server may stay silent.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn download(
    url: &str,
    artifact: &Artifact,
    path: &Path,
    report: impl FnMut(Progress),
) -> Result<File, Error> {
    let bytes = receive(url, artifact, report)
        .map_err(|reason| Error::Download { url: url.to_owned(), reason })?;
    if let Some(fault) = artifact.fault_in(&bytes) {
        return Err(Error::CorruptDownload { url: url.to_owned(), fault });
    }
    save(path, &bytes).map_err(|cause| Error::Save { path: path.to_owned(), cause })?;
    Ok(File { path: path.to_owned(), bytes })
}

fn receive(
    url: &str,
    artifact: &Artifact,
    mut report: impl FnMut(Progress),
) -> Result<Vec<u8>, String> {
    let agent: Agent =
        agent_config().proxy(proxy_of(url)?).timeout_per_read(Some(PATIENCE)).build().into();
    let response = agent.get(url).call().map_err(|error| match error {
        ureq::Error::StatusCode(status) => format!("the server answered with status {status}"),
        ureq::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    })?;
    let total = artifact.size;
    // One byte too many shows that the file is wrong, however long it goes on.
    let mut body = response.into_body().into_reader().take(total + 1);
    let mut bytes = Vec::with_capacity(total as usize);
    loop {
        report(Progress { name: artifact.name(), done: total.min(bytes.len() as u64), total });
        match body.by_ref().take(1 << 18).read_to_end(&mut bytes) {
            Ok(0) => return Ok(bytes),
            Ok(_) => {}
            Err(error) => {
                return Err(format!(
                    "it broke off after {} of {total} bytes ({error})",
                    bytes.len()
                ));
            }
        }
    }
}

/// Another process sees the whole file or none of it.
fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    // A temporary file is private, and copies of this one are published beside the page.
    #[cfg(unix)]
    draft.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o644))?;
    draft.persist(path)?;
    Ok(())
}
