//! What is stored about a project beside its index. `docs/format.md` describes it.

use dowse_intake::Overrides;
use dowse_types::ChunkMode;
use serde::{Deserialize, Deserializer, Serialize};

use crate::EmbedderChoice;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct ProjectRecord {
    pub id: String,
    pub name: String,
    /// The name of the folder or archive, by which a later drop is recognised.
    pub source_name: String,
    /// What the index was last made from, if that is known.
    pub source_kind: Option<SourceKind>,
    /// Milliseconds since 1970.
    pub created_at: u64,
    pub refreshed_at: u64,
    pub opened_at: u64,
    pub file_count: usize,
    pub stored_bytes: u64,
    /// The mode in force, wherever it was chosen.
    pub mode: ChunkMode,
    pub settings: ProjectSettings,
    /// What `.dowse.json` or an imported index asks for.
    pub own_mode: Option<ChunkMode>,
    /// The user cancelled, so nothing is embedded until they resume.
    pub paused: bool,
    /// The stored index is that of a refresh which has not ended.
    #[serde(default)]
    pub is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    Folder,
    Files,
    Zip,
    Export,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct ProjectSettings {
    /// Without one, `.dowse.json` chooses.
    pub mode: Option<ChunkMode>,
    /// Patterns added to those of `.dowse.json`.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// The exact paths of files and folders to index, whatever would skip them.
    pub force: Vec<String>,
    /// Only the command's store may have none, which stands for whatever made the vectors.
    #[cfg_attr(feature = "typescript", tsify(type = "EmbedderChoice"))]
    pub embedder: Option<EmbedderChoice>,
    /// Where the project is on disk, for links into an editor.
    pub local_path: String,
}

/// Only what the user changed, so that it undoes nothing that another tab has saved.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SettingsChange {
    #[serde(deserialize_with = "present")]
    pub mode: Option<Option<ChunkMode>>,
    pub include: Option<Vec<String>>,
    pub exclude: Option<Vec<String>>,
    pub force: Option<Vec<String>>,
    pub embedder: Option<EmbedderChoice>,
    pub local_path: Option<String>,
}

impl ProjectSettings {
    pub(crate) fn overrides(&self) -> Overrides {
        let Self { include, exclude, force, .. } = self.clone();
        Overrides { include, exclude, force }
    }
}

impl SettingsChange {
    pub(crate) fn selects_files(&self) -> bool {
        self.include.is_some() || self.exclude.is_some() || self.force.is_some()
    }

    pub(crate) fn needs_embedding(&self) -> bool {
        self.mode.is_some() || self.embedder.is_some()
    }

    pub(crate) fn applied_to(self, old: ProjectSettings) -> ProjectSettings {
        ProjectSettings {
            mode: self.mode.unwrap_or(old.mode),
            include: self.include.unwrap_or(old.include),
            exclude: self.exclude.unwrap_or(old.exclude),
            force: self.force.unwrap_or(old.force),
            embedder: self.embedder.or(old.embedder),
            local_path: self.local_path.unwrap_or(old.local_path),
        }
    }
}

/// Tells a field that is null from one that is missing.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(from: D) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}
