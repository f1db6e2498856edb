//! What masking needs of a syntax tree: which literals are secrets, and where code gives way to prose.
//!
//! Grammars name their nodes much alike, so this goes by those names and by signs, in every language.

mod kinds;
mod steps;

use std::ops::Range;

use dowse_secrets::binding;
use dowse_types::{Sensitive, Source, Span};
use rustc_hash::FxHashMap;

pub(crate) use self::kinds::Kinds;
use self::kinds::Role;
use crate::references::{FlatTree, NodeId};

/// No secret is shorter, with its quotes.
const SHORTEST_LITERAL: usize = 5;
/// A shorter gap between two tokens holds no comment that matters.
const SHORTEST_PROSE: usize = 16;
const JOINING_SIGNS: [&str; 6] = ["+", ".", "..", "<>", "++", "<<"];

pub(crate) fn find(kinds: &Kinds, tree: &FlatTree<'_>, text: &str) -> Sensitive {
    let mut reader = Reader { kinds, tree, text, parameters: FxHashMap::default() };
    let (mut found, mut literals) = (Sensitive::default(), Vec::new());
    let (mut read, mut after_literal) = (0, 0);
    for node in 0..tree.len() {
        let (role, range) = (reader.role(node), tree.range(node));
        if role == Role::Parameters {
            reader.note_parameters(node);
        } else if role == Role::Literal && (node >= after_literal || reader.is_embedded(node)) {
            literals.push(node);
        }
        let is_token = role == Role::Literal || tree.node(node).after == node + 1;
        if is_token && node >= after_literal {
            // Comments are not in the tree, and neither are Ruby's here-documents.
            found.prose.extend(reader.prose(read..range.start));
            found.prose.extend(reader.prose(range.clone()));
            (read, after_literal) = (range.end, tree.node(node).after);
        }
    }
    found.prose.extend(reader.prose(read..text.len()));

    let (mut is_judged, mut pieces, mut steps) = (vec![false; literals.len()], vec![], vec![]);
    for (at, &literal) in literals.iter().enumerate() {
        if is_judged[at] {
            continue;
        }
        let sum = reader.sum_around(literal);
        pieces.clear();
        steps.clear();
        for operand in reader.operands(sum) {
            match literals.binary_search(&operand) {
                Ok(at) => {
                    is_judged[at] = true;
                    pieces.push(tree.range(operand));
                }
                Err(_) if steps.is_empty() => steps.push(binding::Step::Joined),
                Err(_) => {}
            }
        }
        if tree.range(sum).len() >= SHORTEST_LITERAL {
            reader.climb(sum, &mut steps);
            found
                .secrets
                .extend(binding::secrets(text, &pieces, &steps).into_iter().map(Span::new));
        }
    }
    found
}

/// Moves spans to the text that a rewritten one came from. Those on changed lines are lost.
pub(crate) fn relocate(sensitive: &mut Sensitive, from: &Source, to: &Source) {
    let moved = |offset: usize| {
        let line = from.line_of(offset);
        (from.line(line) == to.line(line)).then(|| to.start_of(line) + offset - from.start_of(line))
    };
    for spans in [&mut sensitive.secrets, &mut sensitive.prose] {
        let ranges = spans.iter().map(|span| span.range());
        *spans = ranges.filter_map(|r| Some(Span::new(moved(r.start)?..moved(r.end)?))).collect();
    }
}

struct Reader<'a> {
    kinds: &'a Kinds,
    tree: &'a FlatTree<'a>,
    text: &'a str,
    /// By function and position, the parameters that are named like secrets.
    parameters: FxHashMap<(&'a str, usize), &'a str>,
}

impl<'a> Reader<'a> {
    fn role(&self, node: NodeId) -> Role {
        self.kinds.role(self.tree.node(node).kind)
    }

    fn prose(&self, range: Range<usize>) -> Option<Span> {
        let text = self.text.get(range.clone()).filter(|text| text.len() >= SHORTEST_PROSE)?.trim();
        (text.contains('\n') && binding::mentions_secret(text)).then(|| Span::new(range))
    }

    /// Whether a literal stands in the code of an interpolation, and is no part of the one around it.
    fn is_embedded(&self, node: NodeId) -> bool {
        self.role(self.tree.node(node).parent) != Role::Literal
    }

    fn note_parameters(&mut self, list: NodeId) {
        let tree = self.tree;
        let parameters = tree.named_children(list).take(steps::MOST_ARGUMENTS);
        let parameters = parameters.filter(|&node| !tree.text(node).ends_with("self"));
        for (position, parameter) in parameters.enumerate() {
            let is_name = |&child: &NodeId| self.kinds.is_name(tree.node(child));
            let name = tree.children(parameter).find(is_name);
            let name =
                tree.text(name.or(tree.named_children(parameter).next()).unwrap_or(parameter));
            if name.len() <= steps::LONGEST_NAME && binding::names_secret(name) {
                // A closure has no name, and neither does the callee of a macro.
                let function =
                    Some(last_name(self.text_before(list))).filter(|name| !name.is_empty());
                self.parameters.extend(function.map(|function| ((function, position), name)));
            }
        }
    }

    /// The start of its parent, up to the node.
    fn text_before(&self, node: NodeId) -> &'a str {
        let end = self.tree.range(node).start;
        let mut parent = self.tree.node(node).parent;
        // Some grammars wrap the arguments once more.
        if self.tree.range(parent).start == end {
            parent = self.tree.node(parent).parent;
        }
        // In Dart, a call is a run of siblings.
        if self.tree.range(parent).start == end {
            parent = self.tree.node(self.tree.node(parent).parent).parent;
        }
        steps::ending(self.text.get(self.tree.range(parent).start..end).unwrap_or_default())
    }

    /// Whether the node joins its children: `"a" + "b"`, `"a" "b"` or `["a", "b"].join("")`.
    fn is_sum(&self, node: NodeId) -> bool {
        let tree = self.tree;
        match self.role(node) {
            Role::Sum => true,
            Role::Operation => {
                tree.children(node).nth(1).is_some_and(|s| JOINING_SIGNS.contains(&tree.text(s)))
            }
            Role::List | Role::Arguments => {
                let range = tree.range(node);
                let before = self.text.get(..range.start).unwrap_or_default();
                let after = self.text.get(range.end..).unwrap_or_default();
                let calls = ["\"\".join(", "''.join(", "concat!", ".Concat", "implode('', "];
                after.starts_with(".join") || calls.iter().any(|call| before.ends_with(call))
            }
            _ => false,
        }
    }

    fn sum_around(&self, literal: NodeId) -> NodeId {
        self.tree.ancestors(literal).take_while(|&node| self.is_sum(node)).last().unwrap_or(literal)
    }

    fn operands(&self, sum: NodeId) -> impl Iterator<Item = NodeId> {
        let (mut next, end) = (sum, self.tree.node(sum).after);
        std::iter::from_fn(move || {
            while next < end && (!self.tree.node(next).is_named || self.is_sum(next)) {
                next += 1;
            }
            let operand = (next < end).then_some(next)?;
            next = self.tree.node(operand).after;
            Some(operand)
        })
        .filter(|&operand| !JOINING_SIGNS.contains(&self.tree.text(operand)))
    }
}

/// The identifier that `text` ends with.
fn last_name(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..]
}
