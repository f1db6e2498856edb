//! Works out what type the place of a function or a literal asks for.

use dowse_types::{Term, TermIndex};

use super::{
    extraction::{Context, Extraction, LONGEST_LIST, UNKNOWN},
    form::Form,
    terms::Usage,
    tree::NodeId,
};

/// How many nodes may stand between a value and the call that it is an argument of.
const FARTHEST_CALL: usize = 4;

impl Extraction<'_> {
    /// The type of the variable, parameter or field that a value is given to.
    pub fn expected_type(&mut self, value: NodeId) -> TermIndex {
        if let Some(&declared) = self.expected.get(&value) {
            return self.force(declared);
        }
        let node = self.tree.node(value).parent;
        let Some(form) = &self.rule(node).expectation else {
            return self.as_argument(value).unwrap_or(UNKNOWN);
        };
        let scope = self.scope_of[node as usize].unwrap_or_default();
        let context = Context { node, scope, ..Context::default() };
        match self.descend(|this| this.meaning(form, context, Usage::Value).term) {
            UNKNOWN => self.as_argument(value).unwrap_or(UNKNOWN),
            term => term,
        }
    }

    fn as_argument(&mut self, value: NodeId) -> Option<TermIndex> {
        let mut around = self.tree.ancestors(value).take(FARTHEST_CALL);
        let node = around.find(|&node| self.rule(node).may_call)?;
        let Form::Apply(call) = self.chosen(self.rule(node).term.as_ref()?, node)? else {
            return None;
        };
        let (callee, arguments) = call.arguments.split_first()?;
        let mut arguments =
            arguments.iter().flat_map(|form| self.all(Some(form), node, LONGEST_LIST));
        let index = arguments.position(|argument| self.unwrapped(argument) == value)? as u32;
        let context = Context { node, scope: self.scope_of[node as usize]?, ..Context::default() };
        let of = self.meaning(callee, context, Usage::Value).term;
        Some(self.derived(of, Term::Parameter { of, index }))
    }
}
