//! The way from a value up to whatever takes it.

use dowse_secrets::binding::Step;

use super::{Reader, Role, last_name};
use crate::references::NodeId;

/// How many nodes above a value count.
const HIGHEST: usize = 10;
pub(super) const MOST_ARGUMENTS: usize = 12;
pub(super) const LONGEST_NAME: usize = 80;

/// As much of the end of `text` as a name can take.
pub(super) fn ending(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_NAME))..]
}

impl<'a> Reader<'a> {
    pub fn climb(&self, mut node: NodeId, steps: &mut Vec<Step<'a>>) {
        let mut in_block = false;
        for parent in self.tree.ancestors(node).take(HIGHEST) {
            if parent == 0 || !self.step(node, parent, &mut in_block, steps) {
                return;
            }
            node = parent;
        }
    }

    fn earlier(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let previous = |&node: &NodeId| Some(self.tree.node(node).previous).filter(|&id| id != 0);
        std::iter::successors(previous(&node), previous).take(2 * MOST_ARGUMENTS)
    }

    fn earlier_named(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.earlier(node).filter(|&sibling| self.tree.node(sibling).is_named)
    }

    /// Notes what `parent` does with the value of `node`. Returns whether the value goes further.
    fn step(
        &self,
        node: NodeId,
        parent: NodeId,
        in_block: &mut bool,
        steps: &mut Vec<Step<'a>>,
    ) -> bool {
        let tree = self.tree;
        let sign = self.earlier(node).next();
        let before = sign.map_or("", |sign| tree.text(sign).trim_end());
        let next = tree.next_sibling(node);
        let after = next.map_or("", |next| tree.text(next));
        let is_branch = || self.earlier(node).take(4).any(|sibling| tree.text(sibling) == "?");
        let role = self.role(parent);
        if role == Role::Opaque || self.kinds.is_condition(tree.node(node)) {
            return false;
        }
        let other = |name: Option<NodeId>| name.map_or("", |name| ending(tree.text(name)));
        match (before, after) {
            ("?" | "else" | "then" | "return", _) => {}
            (":", _) if is_branch() => {}
            (
                "=" | ":=" | ":" | "=>" | "<-" | "->" | "to" | "by" | "||=" | "??=" | "+=" | ".=",
                _,
            ) => {
                steps.push(Step::Named(sign.map_or("", |sign| self.name_before(sign))));
            }
            ("==" | "===" | "!=" | "!==" | "~=", _) => {
                steps.push(Step::Compared(other(self.earlier(node).nth(1))));
                return false;
            }
            (_, "==" | "===" | "!=" | "!==") => {
                steps.push(Step::Compared(other(next.and_then(|sign| tree.next_sibling(sign)))));
                return false;
            }
            // As in Java's `"x".equals(password)`.
            (_, ".") if self.text_after(node).starts_with(".equals(") => {
                steps.push(Step::Compared(other(tree.children(parent).last())));
                return false;
            }
            ("||" | "??" | "or" | "?:" | "orelse" | "\\\\", _) => {
                steps.push(Step::Fallback(other(self.earlier(node).nth(1))));
            }
            // A key, a condition or the left side of an assignment.
            (_, ":" | "=>" | "=" | "?" | "to" | "->" | "in") => return false,
            // A keyword with its colon, in Elixir and Dart.
            _ if before.len() > 1 && before.ends_with(':') && role != Role::Block => {
                steps.push(Step::Named(ending(before)));
            }
            _ => return self.step_within(node, parent, in_block, steps),
        }
        true
    }

    /// The same, where no sign says it.
    fn step_within(
        &self,
        node: NodeId,
        parent: NodeId,
        in_block: &mut bool,
        steps: &mut Vec<Step<'a>>,
    ) -> bool {
        let tree = self.tree;
        let previous = || self.earlier_named(node).next().map(|node| ending(tree.text(node)));
        match self.role(parent) {
            Role::Arguments => {
                let callee = self.text_before(parent);
                let parameter = (!self.parameters.is_empty()).then(|| {
                    self.parameters.get(&(last_name(callee), self.earlier_named(node).count()))
                });
                let parameter = parameter.flatten().copied();
                steps.push(Step::Argument { callee, previous: previous(), parameter });
            }
            Role::List => match self.paired_name(node, parent) {
                Some(name) => {
                    steps.push(Step::Named(name));
                    return false;
                }
                None if tree.named_children(parent).nth(1).is_some() => {
                    steps.push(Step::Item { previous: previous() });
                }
                None => {}
            },
            Role::Block => {
                let mut later = std::iter::successors(tree.next_sibling(node), |&sibling| {
                    tree.next_sibling(sibling)
                });
                let is_returned = tree.text(node).starts_with("return");
                // What a statement assigns or passes on is not the block's value.
                let is_used = !is_returned && !*in_block && steps.iter().any(is_use);
                *in_block = true;
                return !is_used && (is_returned || !later.any(|node| tree.node(node).is_named));
            }
            Role::Function if *in_block => {
                let name =
                    tree.children(parent).find(|&child| self.kinds.is_name(tree.node(child)));
                let name = name.or_else(|| self.earlier_named(node).find(|&n| self.is_label(n)));
                steps.push(Step::Returned(name.map_or("", |name| ending(tree.text(name)))));
                return false;
            }
            // As in Ruby's `ENV.fetch("PASSWORD") { "x" }`.
            _ if *in_block && self.earlier(node).any(|n| self.role(n) == Role::Arguments) => {
                steps.push(Step::Fallback(previous().unwrap_or_default()));
            }
            _ => {}
        }
        true
    }

    fn text_after(&self, node: NodeId) -> &'a str {
        self.text.get(self.tree.range(node).end..).unwrap_or_default()
    }

    fn is_label(&self, node: NodeId) -> bool {
        !self.kinds.is_annotation(self.tree.node(node))
    }

    /// The name that a sign such as `=` belongs to, past any type and parameters.
    fn name_before(&self, sign: NodeId) -> &'a str {
        let tree = self.tree;
        let before = |node| self.earlier_named(node).find(|&sibling| self.is_label(sibling));
        let name = before(sign).or_else(|| before(tree.node(sign).parent));
        let name = name.map_or("", |name| tree.text(name));
        let name = ending(name);
        // Kotlin's variable has its type inside.
        name.split_once(": ").map_or(name, |(name, _)| name)
    }

    /// The name at the value's position in `user, password = "ann", "x"`.
    fn paired_name(&self, value: NodeId, list: NodeId) -> Option<&'a str> {
        let mut earlier = self.earlier(list);
        earlier.next().filter(|&sign| matches!(self.tree.text(sign), "=" | ":="))?;
        let names = earlier.next().filter(|&names| ending(self.tree.text(names)).contains(','))?;
        let position = self.earlier_named(value).count();
        Some(ending(self.tree.text(self.tree.named_children(names).nth(position)?)))
    }
}

fn is_use(step: &Step) -> bool {
    matches!(step, Step::Named(_) | Step::Argument { .. })
}
