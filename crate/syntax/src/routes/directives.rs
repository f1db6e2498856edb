//! Finds the lines, such as `@page "/cart"`, that make a file of markup a page.

use dowse_frameworks::{FRAMEWORKS, Words};

const MOST: usize = 16;

/// Each with its line and its path, which may be empty.
pub(crate) fn directives(path: &str, text: &str) -> Vec<(u32, String)> {
    let ending = path.rsplit('.').next().unwrap_or_default();
    let mut places = FRAMEWORKS.iter().flat_map(|it| it.places);
    let Some(place) = places.find(|it| !it.directive.is_empty() && it.endings.lists(ending)) else {
        return Vec::new();
    };
    let found = (1..).zip(text.lines()).filter_map(|(number, line)| {
        let rest =
            line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix(place.directive)?.trim();
        let quoted = || rest.strip_prefix('"')?.split('"').next();
        Some((number, if rest.is_empty() { "" } else { quoted()? }.to_owned()))
    });
    found.take(MOST).collect()
}
