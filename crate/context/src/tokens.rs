//! Counts tokens without knowing the model.

/// A cautious estimate of the tokens that a model's tokenizer makes of `text`.
///
/// Lines count apart, so the estimate of whole lines joined is the sum of their estimates.
pub fn estimate_tokens(text: &str) -> usize {
    text.split_inclusive('\n').map(|line| line_cost(line).div_ceil(TOKEN)).sum()
}

/// Costs are in tenths of a token.
const TOKEN: usize = 10;

/// Tokenizers first cut text into runs of one class, and never merge across such cuts.
fn line_cost(line: &str) -> usize {
    let mut rest = line.as_bytes();
    let mut total = 0;
    while let Some(&first) = rest.first() {
        let run_of =
            |belongs: fn(&u8) -> bool| rest.iter().take_while(|byte| belongs(byte)).count();
        let (length, cost) = match first {
            b'A'..=b'Z' | b'a'..=b'z' => word(rest, run_of(u8::is_ascii_uppercase)),
            b'0'..=b'9' => {
                let digits = run_of(u8::is_ascii_digit);
                (digits, TOKEN * digits.div_ceil(3))
            }
            b' ' => {
                let spaces = run_of(|&byte| byte == b' ');
                // The last space joins what follows, unless that is a number.
                let joins = rest.get(spaces).is_some_and(u8::is_ascii_graphic)
                    && !rest[spaces].is_ascii_digit();
                (spaces, TOKEN * ((spaces - 1).div_ceil(16) + usize::from(!joins)))
            }
            b'\t' => {
                let tabs = run_of(|&byte| byte == b'\t');
                (tabs, TOKEN * tabs.div_ceil(4))
            }
            _ if first.is_ascii_punctuation() => {
                let marks = run_of(u8::is_ascii_punctuation);
                (marks, 3 + 5 * marks)
            }
            // Rare scripts and emoji cost up to a token a byte.
            0xc0..=0xdf => (2, 12),
            0xe0..=0xef => (3, 22),
            0xf0.. => (4, 35),
            _ => (1, TOKEN),
        };
        total += cost;
        rest = &rest[length..];
    }
    total
}

/// The length and cost of the word at the start of `text`.
fn word(text: &[u8], capitals: usize) -> (usize, usize) {
    let length = capitals + text[capitals..].iter().take_while(|b| b.is_ascii_lowercase()).count();
    let is_consonant = |letter: &u8| !b"aeiouy".contains(&letter.to_ascii_lowercase());
    // Three consonants in a row hint at an abbreviation or a hash, which no vocabulary has.
    let clusters = text[..length].windows(3).filter(|run| run.iter().all(is_consonant)).count();
    let beyond_common = 2 * length.saturating_sub(7) + 3 * length.saturating_sub(12);
    (length, TOKEN + beyond_common + 3 * capitals.saturating_sub(1) + 5 * clusters)
}
