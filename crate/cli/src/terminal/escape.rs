//! Keeps a project's text from acting on the terminal that shows it.

/// Controls, the line ends that only some programs know, and the marks that reorder text.
fn is_active(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn replace_active(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_active(c) { safe.push_str(&spell(c)) } else { safe.push(c) }
    }
    safe
}

pub fn one_line(text: &str) -> String {
    replace_active(text, |c| c.escape_default().to_string())
}

pub fn lines(text: &str) -> String {
    text.split('\n').map(one_line).collect::<Vec<_>>().join("\n")
}

/// JSON may hold some of them raw. They can stand only in its strings, so the value stays the same.
pub fn json(compact_json: &str) -> String {
    replace_active(compact_json, |c| format!("\\u{:04x}", u32::from(c)))
}
