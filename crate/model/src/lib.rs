//! Fetches, checks and caches the embedding model's files.
