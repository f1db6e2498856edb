//! Resolves calls across a project and answers questions about them.
