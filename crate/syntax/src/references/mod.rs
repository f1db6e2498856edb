//! Reduces a syntax tree to the names that its file defines and uses.
//!
//! A language's `references.toml` says what each kind of node declares and stands for. One pass
//! over the tree runs the declarations, and so learns every scope. A second works out the term of
//! each call, putting each local variable's value in its place. A third notes the other uses of
//! names.

mod bindings;
mod build_files;
mod bundlers;
mod calls;
mod declarations;
mod expected;
mod extraction;
mod form;
mod names;
mod nicknames;
mod quoted;
mod rules;
mod scopes;
mod selector;
mod terms;
mod tree;
mod uses;

use dowse_types::References;
use tree_sitter::Language;

pub(crate) use self::{
    build_files::add_mappings,
    calls::called_names,
    tree::{FlatTree, Node, NodeId},
};
use self::{extraction::Extraction, rules::Rules};

/// One language's rules, ready for use.
pub(crate) struct Extractor(Rules);

impl Extractor {
    /// `rules` is `references.toml`, after the files that it inherits, as a JSON array.
    pub(crate) fn new(grammar: &Language, rules: &str) -> Result<Self, String> {
        Rules::new(grammar, rules).map(Self)
    }

    pub(crate) fn extract(&self, tree: &FlatTree<'_>) -> References {
        Extraction::new(&self.0, tree).run()
    }
}
