//! A tree's errors, and whether the parser got over each within its stretch.

use tree_sitter::{Node, Tree};

use crate::code::{
    rules::{NodeClass, Rules},
    stretches::{Literal, Rows, Stretches, open_brackets},
    trivia::starts_line,
};
use crate::language::Macros;

pub(super) struct Error {
    pub rows: Rows,
    /// Whether it may have changed how other stretches are read.
    pub spreads: bool,
}

/// In the order of the text. A semicolon that the parser supplied is no error.
pub(super) fn errors(tree: &Tree, text: &[u8], stretches: &Stretches, rules: &Rules) -> Vec<Error> {
    let mut errors = Vec::new();
    descend(tree, |node, ancestors| {
        if node.is_error() || (node.is_missing() && node.kind() != ";") {
            let rows = rows_of(node);
            let is_slight = match node.is_missing() {
                true => node.is_named(),
                false => rows.len() == 1 && is_closed(&text[node.byte_range()]),
            };
            // The statement that starts the error's stretch must also end in it.
            let statement = stretches.around(rows.start).and_then(|stretch| {
                let start = stretches.code_bytes(&stretch).start;
                let inside = ancestors.iter().skip(1).rev();
                let statement =
                    inside.take_while(|around| around.start_byte() >= start).find(|around| {
                        around.start_byte() == start && rules.class(**around) != NodeClass::Block
                    });
                statement.filter(|statement| rows_of(**statement).end <= stretch.end)
            });
            errors.push(Error { rows, spreads: !is_slight || statement.is_none() });
        }
        node.has_error() && !node.is_error() && !is_whole_c_body(node, ancestors, stretches, rules)
    });
    errors
}

/// Macros cause errors in many a sound function of C, and there they hide no definition.
fn is_whole_c_body(node: Node, ancestors: &[Node], stretches: &Stretches, rules: &Rules) -> bool {
    let is_c = rules.language.macros == Some(Macros::C);
    let function = ancestors.last().filter(|_| is_c && node.kind() == "compound_statement");
    let name = function.and_then(|function| function.child_by_field_name("declarator"));
    let stretch = name.and_then(|name| stretches.around(name.start_position().row));
    stretch.is_some_and(|stretch| stretch.end == rows_of(node).end && stretches.is_paired(&stretch))
}

/// The strings and comments of several lines.
pub(super) fn literals(tree: &Tree, text: &str, rules: &Rules) -> Vec<Literal> {
    let mut literals = Vec::new();
    descend(tree, |node, _| {
        let (rows, class) = (rows_of(node), rules.class(node));
        if rows.len() < 2 || !matches!(class, NodeClass::Comment | NodeClass::Literal) {
            return rows.len() > 1;
        }
        let after = text.get(node.end_byte()..).unwrap_or_default();
        let ends_line = after.trim_start_matches([' ', '\t', '\r']).starts_with('\n');
        let is_comment = class == NodeClass::Comment;
        let own = text.get(node.start_byte()..).unwrap_or_default();
        let is_prose = starts_line(text, node.start_byte())
            && (is_comment || own.starts_with("\"\"\"") || own.starts_with("'''"));
        literals.push(Literal { rows, is_prose, is_aside: is_prose && is_comment && ends_line });
        false
    });
    literals
}

/// A node that ends with a line's end is not in the next row.
pub(super) fn rows_of(node: Node<'_>) -> Rows {
    let (start, end) = (node.start_position(), node.end_position());
    start.row..(end.row + usize::from(end.column > 0)).max(start.row + 1)
}

/// Whether `text` leaves no bracket, string or comment open.
fn is_closed(text: &[u8]) -> bool {
    let is_paired = |quote| text.iter().filter(|&byte| byte == quote).count() % 2 == 0;
    open_brackets(text) == 0 && b"\"'`".iter().all(is_paired) && !text.contains(&b'/')
}

/// Shows `visit` each node with its ancestors, and the children of those for which it says so.
fn descend<'tree>(tree: &'tree Tree, mut visit: impl FnMut(Node<'tree>, &[Node<'tree>]) -> bool) {
    let (mut cursor, mut ancestors) = (tree.walk(), Vec::new());
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            ancestors.pop();
        }
    }
}
