//! Which files count, and their text.
