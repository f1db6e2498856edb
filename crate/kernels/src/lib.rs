//! SIMD arithmetic, and all of the project's unsafe code.
//!
//! Every result is the same, bit for bit, on every processor and in wasm: integer sums are exact,
//! and floats are added in a fixed order, without fused multiply-adds or library functions.

#![allow(unsafe_code)]

mod attention;
mod dot;
mod floats;
mod linear;
mod norm;
mod probe;
mod product;
mod quantize;
mod sum;

pub use attention::Attention;
pub use dot::dot_i8;
pub use floats::{max, min};
pub use linear::{Activation, Linear, Weights};
pub use norm::LayerNorm;
pub use probe::Probe;
pub use product::Kernel;
pub use sum::RowSum;
