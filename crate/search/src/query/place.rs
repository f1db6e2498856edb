//! A path with a line, as editors, compilers and code hosts write it.

use dowse_types::Lines;

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub path: String,
    pub lines: Lines,
}

impl Place {
    /// Reads `a.py:12`, `a.py:12:5`, `a.py:12-20`, `a.py#L12-L20` and `a.cs(12,5)`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().trim_end_matches(':');
        let (path, lines) = if let Some((path, lines)) = text.rsplit_once("#L") {
            (path, range(&lines.replace('L', ""))?)
        } else if let Some((path, numbers)) =
            text.strip_suffix(')').and_then(|t| t.rsplit_once('('))
        {
            (path.contains('.').then_some(path)?, range(numbers.split(',').next()?)?)
        } else {
            let (path, last) = text.rsplit_once(':')?;
            let last = range(last)?;
            let before_column =
                path.rsplit_once(':').and_then(|(path, line)| Some((path, range(line)?)));
            before_column.unwrap_or((path, last))
        };
        (!path.is_empty() && !path.contains('\n')).then(|| Self { path: path.to_owned(), lines })
    }
}

fn range(text: &str) -> Option<Lines> {
    let (start, end) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (start, end): (u32, u32) = (start.parse().ok()?, end.parse().ok()?);
    // No file is this long, and sums of lines must not overflow.
    let (start, end) = (start.min(u32::MAX / 4), end.min(u32::MAX / 4));
    Some(Lines::new(start.min(end), start.max(end)))
}
