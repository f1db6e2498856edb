//! From a query to ranked hits and packed context.

mod api;
mod error;
pub mod rank;

pub use api::*;
pub use error::{Error, Result};
