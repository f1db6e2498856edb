//! What `.dowse.json` holds.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default)]
pub struct Settings {
    pub chunk_mode: Option<ChunkMode>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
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
