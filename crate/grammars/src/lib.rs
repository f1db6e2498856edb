//! The compiled tree-sitter grammars, in packs.
