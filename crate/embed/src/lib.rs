//! From text to vector.
