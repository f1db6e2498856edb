//! The first words of a doc, without its markup.

use dowse_types::words;

/// No card needs more of a text than this.
const READ_BYTES: usize = 2_000;
/// A longer run of letters is data, or a script without spaces.
const MAX_WORD_BYTES: usize = 90;

/// Tags that introduce the description itself.
const DESCRIPTION_TAGS: &[&str] = &[
    "@brief",
    "\\brief",
    "@description",
    "@desc",
    "@summary",
    "@fileoverview",
    "@file",
    "Description :",
];
/// How the reference part of a doc starts.
const REFERENCE_STARTS: &[&str] = &[
    "@",
    "\\param",
    "\\return",
    ":param",
    ":type",
    ":return",
    ":rtype",
    ":raise",
    "<param",
    "<typeparam",
    "<exception",
    "<example",
    "<code>\n",
    "<pre",
    ">>>",
    "iex>",
    "```",
    "~~~",
    ".. ",
    "Args:",
    "Arguments:",
    "Parameters",
    "Returns:",
    "Raises:",
    "Example",
    "Usage:",
    "# Example",
    "## Example",
    "# Panics",
    "# Errors",
    "# Safety",
    "- Parameter",
    "- Returns",
];

/// The description at the start of `doc`, up to where its parameters or examples are listed.
pub(super) fn summary(doc: &str, most_words: usize) -> String {
    first_words(doc, most_words, true)
}

/// The first sentences of a passage, skipping its code.
pub(super) fn opening(text: &str, most_words: usize) -> String {
    first_words(text, most_words, false)
}

fn first_words(text: &str, most_words: usize, stops_at_reference: bool) -> String {
    let mut sentences = String::new();
    let mut in_fence = false;
    for line in text[..text.floor_char_boundary(READ_BYTES)].lines().map(str::trim) {
        let line = DESCRIPTION_TAGS.iter().find_map(|tag| line.strip_prefix(tag)).unwrap_or(line);
        let is_reference = REFERENCE_STARTS.iter().any(|start| line.starts_with(start));
        if is_reference && stops_at_reference && sentences.contains(char::is_alphanumeric) {
            break;
        }
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        in_fence ^= is_fence;
        let is_link_target = line.starts_with('[') && line.contains("]: ");
        if !(in_fence
            || is_link_target
            || is_fence
            || (is_reference && line.starts_with(['@', ':', '.'])))
        {
            sentences.extend([line, " "]);
        }
        if sentences.len() > 16 * most_words {
            break;
        }
    }
    let plain = without_tags(&sentences);
    let mut summary = String::new();
    for word in plain.split_whitespace().filter_map(plain_word).take(most_words) {
        summary.extend([&word, " "]);
    }
    summary.trim_end().to_owned()
}

/// Removes HTML and XML tags and the targets of links. `<see cref="Reader"/>` leaves its name.
fn without_tags(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(at) = text.find(['<', ']']) {
        plain.push_str(&text[..at]);
        let rest = &text[at + 1..];
        let close = match text.as_bytes()[at] {
            b'<' if rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '/') => {
                rest.find('>')
            }
            b']' if rest.starts_with('(') => rest.find(')'),
            b']' if rest.starts_with('[') => rest.find(']'),
            _ => None,
        };
        if rest.starts_with("see")
            || rest.starts_with("paramref")
            || rest.starts_with("typeparamref")
        {
            let target =
                close.and_then(|close| rest[..close].split('"').nth(1)).unwrap_or_default();
            let target = target.split(['(', '{']).next().unwrap_or_default();
            plain.push_str(target.rsplit(['.', ':']).next().unwrap_or_default());
        }
        text = &rest[close.map_or(0, |close| close + 1)..];
        if text.starts_with(char::is_alphanumeric) {
            plain.push(' ');
        }
    }
    plain + text
}

/// A word as it would be read out: `` :meth:`~app.runServer`, `` is `app run server,`.
fn plain_word(word: &str) -> Option<String> {
    if word.contains("://") || word.trim_start_matches('(').starts_with("{@") {
        return None;
    }
    let word = &word[..word.floor_char_boundary(MAX_WORD_BYTES)];
    let word =
        word.split_once(":`").filter(|(role, _)| role.contains(':')).map_or(word, |(_, name)| name);
    let core = word.trim_matches(|c: char| !c.is_alphanumeric());
    let stop = word.chars().next_back().filter(|stop| matches!(stop, '.' | ',' | '?'));
    let is_plain = core.chars().skip(1).all(|c| c.is_lowercase() || matches!(c, '\'' | '-'))
        || core.chars().all(|c| c.is_uppercase() || c.is_numeric());
    let mut plain = if is_plain { core.to_owned() } else { words::phrase(core) };
    plain.extend(stop);
    (!core.is_empty()).then_some(plain)
}

#[cfg(test)]
mod tests {
    use super::summary;

    #[test]
    fn leaves_plain_english() {
        for (doc, expected) in [
            ("Reads a {@link JsonToken}.\n@param in the reader", "Reads a json token."),
            ("Calls :meth:`run_app` **once**.\n\n:param x: y", "Calls run app once."),
            ("Wraps a <see cref=\"T:Acme.Reader\"/>.<param name=\"a\"/>", "Wraps a Reader."),
            ("See [`Pool`](https://example.com).\n\n# Examples\nx", "See Pool."),
            ("@brief Frees the <b>list</b>.", "Frees the list."),
            ("@internal\nJoins paths.", "Joins paths."),
        ] {
            assert_eq!(summary(doc, 30), expected);
        }
    }
}
