//! Builds and serves the site.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::Result;
use dowse_model::{Progress, Source};

use crate::workspace::{Run, Workspace, read, say};
use crate::{downloads, setup, wasm};

#[derive(Clone, Copy, Default, clap::Args)]
#[group(id = "site")]
pub struct Options {
    /// Keep the names of the wasm functions, for profilers
    #[arg(long)]
    pub names: bool,
}

/// Leaves the whole site in www/dist.
pub fn build(workspace: &Workspace, options: Options) -> Result<()> {
    setup::npm_packages(workspace)?;
    add_word_table(workspace)?;
    let has_model = add_model(workspace)?;
    wasm::build(workspace, &[], options)?;
    if has_model {
        add_sample(workspace)?;
    }
    bundle(workspace)
}

pub fn bundle(workspace: &Workspace) -> Result<()> {
    say("Building the page");
    workspace.command("vite").args(["build", "www", "--logLevel", "warn"]).run()
}

pub fn serve(workspace: &Workspace, port: u16) -> Result<()> {
    say("Serving www/dist; Ctrl-C stops");
    let arguments = ["preview", "www", "--host", "127.0.0.1", "--port", &port.to_string()];
    workspace.command("vite").args(arguments).run()
}

pub fn add_word_table(workspace: &Workspace) -> Result<()> {
    let table = read(&workspace.root.join("crate/lexicon/words.bin"))?;
    downloads::publish(workspace, "words", "bin", &table)
}

/// Says whether the model was to be had. A site without it still searches.
pub fn add_model(workspace: &Workspace) -> Result<bool> {
    let announce = |Progress { name, done, total }| {
        if done == 0 {
            say(format!("Downloading the model's {name} ({:.1} MB)", total as f64 / 1e6));
        }
    };
    match Source::from_env().and_then(|source| source.fetch(announce)) {
        Ok(files) => {
            downloads::publish(workspace, "model", "onnx", &files.model.bytes)?;
            downloads::publish(workspace, "tokenizer", "json", &files.tokenizer.bytes)?;
            Ok(true)
        }
        Err(error) => {
            eprintln!(
                "warning: {error}\nwarning: without the model, the site searches by keyword and word table"
            );
            Ok(false)
        }
    }
}

/// Builds the `dowse` command and says where it is.
pub fn command(workspace: &Workspace) -> Result<PathBuf> {
    say("Building the dowse command");
    workspace.cargo().args(["build", "--release", "--package", "dowse"]).run()?;
    Ok(command_path(workspace))
}

pub fn command_path(workspace: &Workspace) -> PathBuf {
    workspace.target.join("release").join(format!("dowse{EXE_SUFFIX}"))
}

/// The index behind "Try it on Dowse's own source".
fn add_sample(workspace: &Workspace) -> Result<()> {
    let dowse = command(workspace)?;
    say("Indexing Dowse's own source as the sample");
    let home = workspace.target.join("sample");
    let export = home.join("dowse.dowse");
    workspace.command(dowse).env("DOWSE_HOME", &home).arg("export").arg(&export).run()?;
    downloads::publish(workspace, "sample", "dowse", &read(&export)?)
}
