//! What the start of a line says about a name in it.

use crate::tail;

/// Of a longer line, it is not known which quotes are open.
const LONGEST: usize = 400;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The text before the name.
    pub lead: &'a str,
    /// The quote of the string in which the name stands.
    pub quote: Option<char>,
    pub is_comment: bool,
}

impl<'a> Line<'a> {
    pub fn before(text: &'a str, name: usize) -> Self {
        let lead = tail(&text[..name], LONGEST).rsplit('\n').next().unwrap_or_default();
        if lead.len() > LONGEST - 4 {
            let quote = lead.chars().next_back().filter(|c| matches!(c, '"' | '\''));
            return Self { lead, quote, is_comment: false };
        }
        let mut is_comment = lead.trim_start().starts_with("* ");
        let (mut quote, mut earlier, mut previous) = (None, ' ', ' ');
        for (at, c) in lead.char_indices() {
            let is_prefix = "bruf".contains(previous) && !earlier.is_alphanumeric();
            // As in `it's` and `&'a str`.
            let is_apostrophe =
                c == '\'' && (previous.is_alphanumeric() && !is_prefix || "&<".contains(previous));
            match quote {
                _ if previous == '\\' => {}
                Some(open) if c == open => quote = None,
                Some(_) => {}
                None if "\"'`".contains(c) && !is_apostrophe => quote = Some(c),
                None if previous.is_whitespace() => {
                    let marks = ["//", "/*", "# ", "-- ", "<!--"];
                    is_comment |= marks.iter().any(|mark| lead[at..].starts_with(mark));
                }
                None => {}
            }
            (earlier, previous) = (previous, if previous == '\\' { ' ' } else { c });
        }
        Self { lead, quote, is_comment }
    }

    /// The lead, without the quote and the space just before the name.
    pub fn trimmed(&self) -> &'a str {
        self.lead.trim_end_matches([' ', '\t', '"', '\'', '`', '\\'])
    }

    /// Whether only indentation, a dash, a comment's mark or `export` comes before the name.
    pub fn is_first(&self) -> bool {
        let lead = self.trimmed();
        lead.strip_suffix("export").unwrap_or(lead).chars().all(|c| " \t-#;".contains(c))
    }

    /// Where the key stands that starts this line of YAML.
    pub fn column(&self) -> usize {
        self.lead.len() - self.lead.trim_start_matches([' ', '\t', '-']).len()
    }
}
