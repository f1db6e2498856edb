//! From a server's hover to a note on a symbol.

use dowse_index::Note;
use lsp_types::{HoverContents, MarkedString};

const TYPE_CHARS: usize = 400;
const DOC_CHARS: usize = 2000;

/// What the hover adds to a symbol that has this `signature` and this `doc`, if anything.
pub fn note_of(contents: HoverContents, signature: &str, doc: &str) -> Option<Note> {
    let (code, prose) = split(&markdown_of(contents));
    let inferred = one_line(without_label(&code));
    let unspaced = |text: &str| text.replace(|c: char| c.is_whitespace() || c == ',', "");
    let is_new = !unspaced(signature).contains(&unspaced(&inferred));
    let note = Note {
        inferred_type: is_new
            .then(|| without_strings(&inferred).chars().take(TYPE_CHARS).collect()),
        doc: (doc.is_empty() && !prose.is_empty()).then(|| prose.chars().take(DOC_CHARS).collect()),
        summary: None,
    };
    (note != Note::default()).then_some(note)
}

fn markdown_of(contents: HoverContents) -> String {
    let of_piece = |piece| match piece {
        MarkedString::String(text) => text,
        MarkedString::LanguageString(code) => format!("```\n{}\n```", code.value),
    };
    match contents {
        HoverContents::Scalar(piece) => of_piece(piece),
        HoverContents::Array(pieces) => {
            pieces.into_iter().map(of_piece).collect::<Vec<_>>().join("\n")
        }
        HoverContents::Markup(markup) => markup.value,
    }
}

/// The declaration and the doc. A block of code before the declaration names its module, and
/// those after the doc has begun are examples.
fn split(markdown: &str) -> (String, String) {
    let (mut code, mut prose, mut is_in_code) = (Vec::new(), Vec::new(), false);
    for line in markdown.lines().map(str::trim) {
        if line.starts_with("```") {
            is_in_code = !is_in_code;
            if is_in_code && prose.is_empty() {
                code.clear();
            }
        } else if is_in_code && prose.is_empty() {
            code.push(line);
        } else if !is_in_code && !is_furniture(line) {
            prose.push(line);
        }
    }
    (code.join("\n"), prose.join("\n").replace("\\_", "_"))
}

/// Rules, and links to a documentation site.
fn is_furniture(line: &str) -> bool {
    line.chars().all(|c| "-_*".contains(c)) || (line.contains("](http") && line.ends_with(')'))
}

/// Drops the `(method)` of `(method) def send(self) -> None`.
fn without_label(code: &str) -> &str {
    let labelled = code.strip_prefix('(').and_then(|rest| rest.split_once(") "));
    let is_label = |label: &str| label.chars().all(|c| c.is_ascii_lowercase() || c == ' ');
    labelled.filter(|(label, _)| is_label(label)).map_or(code, |(_, rest)| rest)
}

fn one_line(code: &str) -> String {
    let spaced = code.split_whitespace().collect::<Vec<_>>().join(" ");
    spaced.replace("( ", "(").replace(", )", ")").replace(" )", ")")
}

/// Servers give a string's value as its type, under whatever name holds it. Masking would not know
/// a secret there.
fn without_strings(code: &str) -> String {
    // Elsewhere a single quote may start a lifetime.
    let quotes: &[char] = if code.contains("Literal[") { &['"', '\''] } else { &['"'] };
    let (mut kept, mut open, mut is_escaped) = (String::new(), None, false);
    for c in code.chars() {
        if open.is_none() {
            kept.push(c);
            open = quotes.contains(&c).then_some(c);
        } else if open == Some(c) && !is_escaped {
            kept.extend(['…', c]);
            open = None;
        } else {
            is_escaped = c == '\\' && !is_escaped;
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_does_not_repeat_a_string() {
        for (hover, expected) in [
            (r"(constant) LOGIN: Literal['hun\'ter2']", "LOGIN: Literal['…']"),
            (r#"const Login untyped string = "hunter2""#, r#"const Login untyped string = "…""#),
            ("fn first<'a>(text: &'a str)", "fn first<'a>(text: &'a str)"),
        ] {
            let contents =
                HoverContents::Scalar(MarkedString::String(format!("```\n{hover}\n```")));
            assert_eq!(note_of(contents, "", "").unwrap().inferred_type.unwrap(), expected);
        }
    }
}
