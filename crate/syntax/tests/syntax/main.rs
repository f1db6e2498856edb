//! Real grammars on the fixtures in `languages/`, and on what can be made of them.

mod chunks;
mod errors;
mod fixtures;
mod formats;
mod idioms;
mod limits;
mod macros;
mod modes;
mod properties;
mod secrets;
mod support;
