//! The large files that the page fetches when it needs them: wasm, word table, model and sample.
//!
//! Each is named after its content, and the scripts hold its checksum. So a deployment cannot mix
//! versions, and the page can tell a bad download before it keeps one.

use std::collections::BTreeMap;
use std::fs;

use anyhow::Result;
use dowse_model::sha256;
use serde::{Deserialize, Serialize};

use crate::workspace::{Workspace, write};

const LIST: &str = "www/engine/src/wasm/downloads.json";

#[derive(Serialize, Deserialize)]
struct Download {
    /// Relative to the page.
    path: String,
    size: usize,
    sha256: String,
}

/// Adds a file to the site, in place of the last one of this name.
pub fn publish(workspace: &Workspace, name: &str, extension: &str, bytes: &[u8]) -> Result<()> {
    let public = workspace.root.join("www/public");
    let sha256 = sha256(bytes);
    let path = format!("downloads/{name}-{}.{extension}", &sha256[..16]);
    write(&public.join(&path), bytes)?;

    let mut list = list(workspace);
    let download = Download { path: path.clone(), size: bytes.len(), sha256 };
    let replaced = list.insert(name.to_owned(), download).filter(|old| old.path != path);
    if let Some(old) = replaced.map(|old| public.join(old.path)).filter(|old| old.exists()) {
        fs::remove_file(old)?;
    }
    write(&workspace.root.join(LIST), serde_json::to_string_pretty(&list)?)
}

pub fn has(workspace: &Workspace, name: &str) -> bool {
    list(workspace).contains_key(name)
}

/// Each file's name, and its path from the page.
pub fn paths(workspace: &Workspace) -> impl Iterator<Item = (String, String)> {
    list(workspace).into_iter().map(|(name, download)| (name, download.path))
}

fn list(workspace: &Workspace) -> BTreeMap<String, Download> {
    let json = fs::read(workspace.root.join(LIST)).unwrap_or_default();
    serde_json::from_slice(&json).unwrap_or_default()
}
