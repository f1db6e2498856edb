//! What `.dowse.json` holds.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct Settings {
    pub chunk_mode: Option<ChunkMode>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// Languages' usual names by file ending, in lower case and without the first dot.
    pub languages: BTreeMap<String, String>,
}

impl Settings {
    /// The language that the settings give a file. The longest ending decides.
    pub fn language_of(&self, path: &str) -> Option<&String> {
        if self.languages.is_empty() {
            return None;
        }
        let name = path.rsplit('/').next()?.to_lowercase();
        let endings = name.match_indices('.').map(|(dot, _)| &name[dot + 1..]);
        // A name such as `Tiltfile` is its own ending.
        [name.as_str()].into_iter().chain(endings).find_map(|ending| self.languages.get(ending))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "snake_case")]
pub enum ChunkMode {
    /// Cards are embedded, and all but the best hits are handed out as signatures.
    #[default]
    Signature,
    /// Bodies are embedded too, and handed out.
    Full,
}

impl fmt::Display for ChunkMode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Signature => "signature",
            Self::Full => "full",
        })
    }
}

impl FromStr for ChunkMode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "signature" => Ok(Self::Signature),
            "full" => Ok(Self::Full),
            _ => Err(format!("expected \"signature\" or \"full\", found {text:?}")),
        }
    }
}
