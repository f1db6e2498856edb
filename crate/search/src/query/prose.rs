//! Tells a report that quotes a trace or a diff from the trace or the diff alone.

use dowse_types::words::identifiers;

/// About two sentences have this many. A line or two before a paste has fewer.
const PROSE_WORDS: usize = 10;
/// Every sentence has some of these, and no trace is made of them.
const SENTENCE_WORDS: &str = "an and are be but can does for have i if is it my not of that the \
    this to was we when which with would";
const ERROR_WORDS: [&str; 4] = ["error", "exception", "panic", "traceback"];

/// Whether a person wrote sentences around what was pasted.
pub fn has_prose(text: &str) -> bool {
    // Traces, diffs and the messages of commits indent or mark their lines.
    let is_pasted = |line: &str| {
        let label = line.rsplit_once(':').unwrap_or_default().0.to_lowercase();
        line.starts_with([' ', '\t', '+', '-', '@'])
            || ERROR_WORDS.iter().any(|word| label.contains(word))
    };
    let is_one_line = !text.contains('\n');
    let written = text.lines().filter(|line| is_one_line || !is_pasted(line));
    let is_of_sentence =
        |word: &&str| SENTENCE_WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word));
    written.flat_map(identifiers).filter(is_of_sentence).nth(PROSE_WORDS - 1).is_some()
}
