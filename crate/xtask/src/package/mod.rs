//! The archives of a release: the site, the engine for npm, and the command for this platform.

mod licences;
mod npm;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;

use anyhow::{Result, ensure};

use crate::workspace::{Workspace, read, say, write};
use crate::{downloads, site};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const NOTICES: &str = "THIRD-PARTY-LICENSES.txt";

/// Packs what [`site::build`] has made. The licences are added to www/dist itself, so that the
/// folder can be published as it is.
pub fn archive(workspace: &Workspace) -> Result<()> {
    ensure!(
        downloads::has(workspace, "sample"),
        "a package needs the model; see the warning above"
    );
    let output = workspace.target.join("package");
    if output.exists() {
        fs::remove_dir_all(&output)?;
    }
    let licence = read(&workspace.root.join("LICENSE"))?;

    let site = workspace.root.join("www/dist");
    let (engine, notices) = (output.join("engine"), licences::of_site(workspace)?);
    for folder in [&site, &engine] {
        write(&folder.join("LICENSE.txt"), &licence)?;
        write(&folder.join(NOTICES), &notices)?;
    }
    npm::pack(workspace, &engine)?;

    let command = output.join("command");
    write(&command.join("LICENSE.txt"), &licence)?;
    write(&command.join(NOTICES), licences::of_command(workspace)?)?;
    fs::copy(site::command_path(workspace), command.join(format!("dowse{EXE_SUFFIX}")))?;

    for (folder, name) in [
        (&site, format!("dowse-site-{VERSION}")),
        (&command, format!("dowse-{VERSION}-{ARCH}-{OS}")),
    ] {
        let path = output.join(format!("{name}.tar.gz"));
        let compressor =
            flate2::write::GzEncoder::new(fs::File::create(&path)?, Default::default());
        let mut archive = tar::Builder::new(compressor);
        archive.mode(tar::HeaderMode::Deterministic);
        archive.append_dir_all(&name, folder)?;
        archive.into_inner()?.finish()?;
        say(format!("Wrote {}", path.display()));
    }
    Ok(fs::remove_dir_all(command)?)
}
