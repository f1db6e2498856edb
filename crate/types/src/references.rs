//! The names that a file defines and uses, before any of them is resolved.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct References {}
