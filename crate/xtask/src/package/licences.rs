//! The licences of the code and the model that a package holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use crate::setup::WASM_TARGET;
use crate::wasm::Manifest;
use crate::workspace::{Run, Workspace, read};

pub fn of_site(workspace: &Workspace) -> Result<String> {
    let mut notices = Notices::default();
    notices.add_model(workspace)?;
    let mut selection = Vec::new();
    for module in Manifest::read(workspace)?.site_modules() {
        let (package, features) = (module.package.clone(), module.features.join(","));
        selection.extend(["--package".into(), package, "--features".into(), features]);
    }
    notices.add_crates(workspace, WASM_TARGET, &selection)?;
    notices.add_npm_packages(workspace)?;
    Ok(notices.to_text())
}

pub fn of_command(workspace: &Workspace) -> Result<String> {
    let mut notices = Notices::default();
    let host = workspace.command("rustc").args(["--print", "host-tuple"]).read()?;
    notices.add_crates(workspace, &host, &["--package".into(), "dowse".into()])?;
    Ok(notices.to_text())
}

/// Each text, with the components that it covers.
#[derive(Default)]
struct Notices(BTreeMap<String, BTreeSet<String>>);

impl Notices {
    fn add_model(&mut self, workspace: &Workspace) -> Result<()> {
        // The model's repository names its licence but holds no copy of it, and anyhow's is as good.
        let crates = workspace.crates(WASM_TARGET)?;
        for donor in crates.iter().filter(|one| one.name == "anyhow") {
            let text = fs::read_to_string(donor.folder().join("LICENSE-APACHE"))?;
            let title = format!("The model {} (Apache-2.0)", dowse_model::REPOSITORY);
            self.0.entry(text.trim().to_owned()).or_default().insert(title);
        }
        Ok(())
    }

    fn add_crates(
        &mut self,
        workspace: &Workspace,
        target: &str,
        selection: &[String],
    ) -> Result<()> {
        let mut tree = workspace.cargo();
        tree.args(["tree", "--edges=normal,no-proc-macro", "--prefix=none", "--target", target]);
        let tree = tree.args(selection).read()?;
        let linked: BTreeSet<Vec<&str>> =
            tree.lines().map(|line| line.split(' ').take(2).collect()).collect();
        for one in workspace.crates(target)? {
            let version = format!("v{}", one.version);
            if linked.contains(&vec![&*one.name, &version]) && !one.is_ours() {
                let title = format!("{} {}", one.name, one.version);
                self.add(&title, one.license.as_deref(), one.repository.as_deref(), one.folder());
            }
        }
        Ok(())
    }

    fn add_npm_packages(&mut self, workspace: &Workspace) -> Result<()> {
        #[derive(Deserialize)]
        struct Lock {
            packages: BTreeMap<String, Locked>,
        }
        #[derive(Deserialize)]
        struct Locked {
            #[serde(default)]
            version: String,
            license: Option<String>,
            #[serde(default)]
            dev: bool,
            /// One of our own workspaces.
            #[serde(default)]
            link: bool,
        }
        let lock: Lock = serde_json::from_slice(&read(&workspace.root.join("package-lock.json"))?)?;
        for (path, package) in
            lock.packages.iter().filter(|(_, package)| !package.dev && !package.link)
        {
            if let Some((_, name)) = path.rsplit_once("node_modules/") {
                let title = format!("{name} {}", package.version);
                self.add(&title, package.license.as_deref(), None, &workspace.root.join(path));
            }
        }
        Ok(())
    }

    fn add(&mut self, title: &str, licence: Option<&str>, home: Option<&str>, folder: &Path) {
        let is_notice =
            |name: &str| ["LICEN", "COPYING", "NOTICE"].iter().any(|start| name.starts_with(start));
        let mut texts: Vec<String> = (fs::read_dir(folder).into_iter().flatten().flatten())
            .filter(|entry| is_notice(&entry.file_name().to_string_lossy().to_uppercase()))
            .filter_map(|entry| fs::read_to_string(entry.path()).ok())
            .collect();
        if texts.is_empty() {
            texts.push(
                "These are published under the licences named, without a copy of the text.".into(),
            );
        }
        let title = format!("{title} ({}) {}", licence.unwrap_or("see below"), home.unwrap_or(""));
        for text in texts {
            self.0.entry(text.trim().to_owned()).or_default().insert(title.trim_end().to_owned());
        }
    }

    fn to_text(&self) -> String {
        let mut all = "Dowse includes the following work of others.\n".to_owned();
        for (text, components) in &self.0 {
            let components: Vec<&str> = components.iter().map(String::as_str).collect();
            let _ = write!(all, "\n{}\n{}\n\n{text}\n", "=".repeat(80), components.join("\n"));
        }
        all
    }
}
