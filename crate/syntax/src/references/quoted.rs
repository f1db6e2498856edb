//! Reads a type that is written as text, such as Python's `"dict[str, Item] | None"`.

use dowse_types::{Term, TermIndex};

use super::{
    extraction::{Extraction, LONGEST_LIST, UNKNOWN},
    tree::NodeId,
};

/// In bytes. Finding the place of each name in a longer one would cost too much.
const LONGEST_TYPE: usize = 1024;

impl<'a> Extraction<'a> {
    pub fn quoted_type(&mut self, node: NodeId) -> TermIndex {
        let mut text = self.tree.text(node);
        if text.len() > LONGEST_TYPE { UNKNOWN } else { self.alternatives(&mut text, node) }
    }

    fn alternatives(&mut self, rest: &mut &'a str, node: NodeId) -> TermIndex {
        let types =
            self.separated(rest, '|', |this, rest| this.descend(|this| this.generic(rest, node)));
        self.union(types, Term::Union)
    }

    fn generic(&mut self, rest: &mut &'a str, node: NodeId) -> TermIndex {
        let end = rest.find(['[', ']', ',', '|']).unwrap_or(rest.len());
        let path = rest[..end].trim_matches([' ', '\n', '"', '\'']);
        *rest = &rest[end..];
        let mut arguments = Vec::new();
        if eat(rest, '[') {
            arguments = self.separated(rest, ',', |this, rest| this.alternatives(rest, node));
            eat(rest, ']');
        }
        let scope = self.scope_of[node as usize].unwrap_or_default();
        let mut segments = path.split('.');
        let head = segments.next().unwrap_or_default();
        match (path.rsplit('.').next().unwrap_or_default(), arguments.as_slice()) {
            ("" | "None" | "Literal", _) => UNKNOWN,
            ("Self", _) => self.receiver_scope(scope).map_or(UNKNOWN, |own| {
                self.builder.term(Term::This(self.scopes.get(own).definition))
            }),
            ("type" | "Type", &[of]) => self.derived(of, Term::Constructor(of)),
            _ => {
                let found = self.scopes.find(&self.rules.settings, (scope, node), head, true);
                let of = self.dotted(found, (head, node), segments);
                let list = self.builder.list(&arguments);
                if arguments.is_empty() {
                    of
                } else {
                    self.builder.term(Term::Apply { of, arguments: list })
                }
            }
        }
    }

    fn separated(
        &mut self,
        rest: &mut &'a str,
        separator: char,
        one: impl Fn(&mut Self, &mut &'a str) -> TermIndex,
    ) -> Vec<TermIndex> {
        let mut all = vec![one(self, rest)];
        while all.len() < LONGEST_LIST && eat(rest, separator) {
            all.push(one(self, rest));
        }
        all
    }
}

fn eat(rest: &mut &str, sign: char) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}
