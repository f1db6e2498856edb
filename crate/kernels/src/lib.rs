//! SIMD arithmetic, and all of the project's unsafe code.
