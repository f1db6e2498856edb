use std::{fmt, ops::Deref};

use serde::Serialize;

/// Text whose secrets are hidden. Only masking makes one, and whatever sends text to a model, an
/// agent or an endpoint takes no other type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Masked(pub(crate) String);

impl Masked {
    pub fn into_string(self) -> String {
        self.0
    }
}

impl Deref for Masked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
