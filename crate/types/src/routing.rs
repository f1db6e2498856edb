//! What a file says about HTTP routes, before it is joined with other files.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Routing {}
