//! SIMD arithmetic, and all of the project's unsafe code.

#![allow(unsafe_code)]

mod dot;

pub use dot::dot_i8;
