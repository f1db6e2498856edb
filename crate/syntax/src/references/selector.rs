//! Paths from one node to others, such as `parameters/*[!=self]`. See `docs/adding-a-language.md`.

use super::tree::{FlatTree, NodeId};

/// How far `^kind` looks up, and `**` down, so that deep trees cost no more than shallow ones.
const FARTHEST: usize = 48;
/// How many children are looked at after a step up. Each of a file's functions may take that step.
const WIDEST: usize = 128;

/// The nodes of the first chain that finds any.
pub(super) struct Selector(pub Vec<Vec<Step>>);

pub(super) struct Step {
    pub axis: Axis,
    /// Each test with the answer that it must give.
    pub tests: Vec<(Test, bool)>,
}

pub(super) enum Axis {
    Itself,
    Parent,
    Previous,
    Next,
    NamedChildren,
    /// The named children and each `_`, which holds a place among them.
    Places,
    /// The first of the node and its descendants that passes the tests.
    Subtree,
    Nth(usize),
    Last,
    Field(u16),
    Kind(u16),
    Ancestor(u16),
}

pub(super) enum Test {
    Text(Vec<String>),
    Prefix(Vec<String>),
    Suffix(Vec<String>),
    Kind(Vec<u16>),
    Field(Vec<u16>),
    Capitalized,
    Finds(Selector),
}

/// Takes a node that was found, and says whether to stop.
type Visit<'a> = &'a mut dyn FnMut(NodeId) -> bool;

impl Selector {
    pub fn first(&self, tree: &FlatTree<'_>, from: NodeId) -> Option<NodeId> {
        self.first_among(tree, from, usize::MAX)
    }

    fn first_among(&self, tree: &FlatTree<'_>, from: NodeId, width: usize) -> Option<NodeId> {
        let mut found = None;
        let mut keep = |node| found.replace(node).is_none();
        self.0.iter().any(|chain| follow(chain, tree, from, width, &mut keep));
        found
    }

    pub fn all(&self, tree: &FlatTree<'_>, from: NodeId, most: usize) -> Vec<NodeId> {
        let mut found = Vec::new();
        for chain in &self.0 {
            follow(chain, tree, from, usize::MAX, &mut |node| {
                found.push(node);
                found.len() >= most
            });
            if !found.is_empty() {
                break;
            }
        }
        found
    }
}

/// Looks at no more than `width` children of a node.
fn follow(
    chain: &[Step],
    tree: &FlatTree<'_>,
    from: NodeId,
    width: usize,
    visit: Visit<'_>,
) -> bool {
    let Some((step, rest)) = chain.split_first() else { return visit(from) };
    let children = || tree.children(from).take(width);
    let width = if matches!(step.axis, Axis::Parent | Axis::Ancestor(_)) { WIDEST } else { width };
    let passes =
        |node| step.tests.iter().all(|(test, wanted)| test.holds(tree, node, width) == *wanted);
    let mut go = |node: NodeId| passes(node) && follow(rest, tree, node, width, visit);
    let is = |node: NodeId, kind: u16| tree.node(node).kind == kind;
    match step.axis {
        Axis::Itself => go(from),
        Axis::Parent => tree.parent(from).is_some_and(go),
        Axis::Previous => tree.node(from).previous != 0 && go(tree.node(from).previous),
        Axis::Next => tree.next_sibling(from).is_some_and(go),
        Axis::NamedChildren => children().any(|at| tree.node(at).is_named && go(at)),
        Axis::Places => {
            children().any(|at| (tree.node(at).is_named || tree.text(at) == "_") && go(at))
        }
        Axis::Subtree => {
            (from..tree.node(from).after).take(FARTHEST).find(|&at| passes(at)).is_some_and(go)
        }
        Axis::Nth(place) => tree.named_children(from).nth(place).is_some_and(go),
        Axis::Last => tree.named_children(from).last().is_some_and(go),
        Axis::Field(field) => children().any(|at| tree.node(at).field == field && go(at)),
        Axis::Kind(kind) => children().any(|at| is(at, kind) && go(at)),
        Axis::Ancestor(kind) => {
            tree.ancestors(from).take(FARTHEST).find(|&at| is(at, kind)).is_some_and(go)
        }
    }
}

impl Test {
    fn holds(&self, tree: &FlatTree<'_>, node: NodeId, width: usize) -> bool {
        match self {
            Self::Text(texts) => texts.iter().any(|text| text == tree.text(node)),
            Self::Prefix(texts) => texts.iter().any(|text| tree.text(node).starts_with(text)),
            Self::Suffix(texts) => texts.iter().any(|text| tree.text(node).ends_with(text)),
            Self::Kind(kinds) => kinds.contains(&tree.node(node).kind),
            Self::Field(fields) => fields.contains(&tree.node(node).field),
            Self::Capitalized => tree.text(node).starts_with(char::is_uppercase),
            Self::Finds(selector) => selector.first_among(tree, node, width).is_some(),
        }
    }
}
