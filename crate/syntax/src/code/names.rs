//! A definition's bare name, and the owners written before it.

use dowse_types::words;
use tree_sitter::Node;

use crate::language::Names;

/// Longer names are cut: they are sentences or mistakes.
const MAX_NAME_BYTES: usize = 200;

/// The name inside a C declarator such as `*(*handler)(int)`.
pub(super) fn declared(mut node: Node<'_>) -> Node<'_> {
    while node.kind().ends_with("_declarator") {
        let last = || node.named_child((node.named_child_count() as u32).checked_sub(1)?);
        match node.child_by_field_name("declarator").or_else(last) {
            Some(inner) => node = inner,
            None => break,
        }
    }
    node
}

/// Splits `Cache<K>::get` into `Cache` and `get`. The last one is the name.
pub(super) fn path(written: &str, rules: &Names) -> Vec<String> {
    let is_quoted = written.starts_with(['"', '\'', '`']);
    let written = if is_quoted { unquoted(written) } else { without_parameters(unquoted(written)) };
    // What follows `operator` may look like generics or a separator.
    let operator = written.find("::operator").map(|at| at + 2);
    let (owners, operator) = written.split_at(operator.unwrap_or(written.len()));
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    if is_quoted || written.starts_with("operator") || !written.contains(is_plain) {
        return vec![written.to_owned()];
    }
    let mut plain = without_generics(owners);
    for separator in &rules.separators {
        plain = plain.replace(separator, "\n");
    }
    let mut path: Vec<&str> = plain.lines().map(str::trim).collect();
    path.extend(Some(operator).filter(|operator| !operator.is_empty()));
    let name = path.pop().filter(|name| !name.is_empty()).unwrap_or(written);
    path.retain(|owner| !rules.ignored_owners.iter().any(|ignored| ignored == owner));
    path.into_iter().chain([name]).map(str::to_owned).collect()
}

/// The type in `&'a mut io::Reader<T>`, `*Server` or `(Maybe a)`.
pub(super) fn type_name(written: &str, rules: &Names) -> Option<String> {
    let last = path(written, rules).pop()?;
    let words = || words::identifiers(&last);
    let name = words().find(|word| word.starts_with(char::is_uppercase)).or_else(|| words().last());
    Some(name.unwrap_or(&last).to_owned())
}

/// The name in `"name"`, `(<+>)` or `:name`.
pub(super) fn unquoted(written: &str) -> &str {
    let written = written.trim();
    let quotes = [('"', '"'), ('\'', '\''), ('`', '`'), ('(', ')')];
    let inside =
        quotes.iter().find_map(|&(open, close)| written.strip_prefix(open)?.strip_suffix(close));
    let symbol = written.strip_prefix(':').filter(|name| name.starts_with(char::is_alphabetic));
    let name = inside.or(symbol).unwrap_or(written);
    let name = name.lines().next().unwrap_or_default();
    &name[..name.floor_char_boundary(MAX_NAME_BYTES)]
}

/// The grammar of C++ counts `() const` into the name of `operator bool() const`.
fn without_parameters(written: &str) -> &str {
    let Some((_, target)) = written.split_once("operator ") else { return written };
    let mut depth = 0;
    let parameters = target.bytes().position(|byte| {
        depth += i32::from(byte == b'<') - i32::from(byte == b'>');
        byte == b'(' && depth == 0
    });
    match parameters.filter(|&at| !target[..at].trim().is_empty()) {
        Some(at) => written[..written.len() - target.len() + at].trim_end(),
        None => written,
    }
}

fn without_generics(written: &str) -> String {
    if written.starts_with(['<', '[']) {
        return written.to_owned();
    }
    let mut depth = 0_u32;
    let is_outside = |&c: &char| {
        let was_outside = depth == 0;
        match c {
            '<' | '[' => depth += 1,
            '>' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0
    };
    written.chars().filter(is_outside).collect()
}
