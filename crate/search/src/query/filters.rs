//! `path:`, `lang:` and `kind:`, and their negations.

use std::ops::Range;

use dowse_types::ChunkKind;

use crate::{Error, Filter, FilterField, Result};

const MAX_FILTERS: usize = 64;

const FIELDS: [(&str, FilterField); 3] =
    [("path:", FilterField::Path), ("lang:", FilterField::Lang), ("kind:", FilterField::Kind)];

impl Filter {
    pub(crate) fn new(field: FilterField, value: String) -> Self {
        let name = FIELDS.iter().find(|(_, named)| *named == field).map_or("", |(name, _)| name);
        let quote = if value.contains(char::is_whitespace) { "\"" } else { "" };
        Self { field, text: format!("{name}{quote}{value}{quote}"), value, negated: false }
    }
}

pub fn kind_named(name: &str) -> Result<ChunkKind> {
    let name = name.to_lowercase();
    let usual = match name.as_str() {
        "class" | "struct" | "enum" | "interface" | "trait" => "type",
        "fn" | "func" | "def" => "function",
        "const" => "constant",
        "namespace" => "module",
        other => other,
    };
    ChunkKind::ALL.into_iter().find(|kind| kind.as_str() == usual).ok_or_else(|| {
        let kinds = ChunkKind::ALL.map(ChunkKind::as_str).join(", ");
        Error::BadQuery(format!("There is no kind {name:?}. The kinds are: {kinds}."))
    })
}

/// Splits a text into its filters and the rest. Pasted text can have them only at its ends.
pub fn take_all(ends: &Ends) -> Result<(String, Vec<Filter>)> {
    let text = ends.text;
    if text.contains('\n') || super::has_prose(text) {
        return Ok((ends.middle(ends.trailing).to_owned(), ends.with(ends.trailing)?));
    }
    let mut pieces = Vec::new();
    let mut copied = 0;
    for (range, _) in &ends.all {
        pieces.push(text[copied..range.start].trim());
        copied = range.end;
    }
    pieces.push(text[copied..].trim());
    pieces.retain(|piece| !piece.is_empty());
    Ok((pieces.join(" "), checked(ends.all.iter())?))
}

/// Everything in a text that looks like a filter, and how many of those stand at either end.
pub struct Ends<'a> {
    text: &'a str,
    all: Vec<(Range<usize>, Filter)>,
    leading: usize,
    trailing: usize,
}

impl<'a> Ends<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut all: Vec<(Range<usize>, Filter)> = Vec::new();
        let after_spaces = text.match_indices(char::is_whitespace).map(|(at, s)| at + s.len());
        for start in [0].into_iter().chain(after_spaces) {
            if all.last().is_none_or(|(last, _)| last.end <= start)
                && let Some(filter) = filter_at(&text[start..])
            {
                all.push((start..start + filter.text.len(), filter));
            }
        }
        let is_blank = |gap: Range<usize>| text[gap].trim().is_empty();
        let gap_before = |at: usize| {
            let end = all.get(at).map_or(text.len(), |(range, _)| range.start);
            at.checked_sub(1).map_or(0, |before| all[before].0.end)..end
        };
        let leading = (0..all.len()).take_while(|&at| is_blank(gap_before(at))).count();
        let trailing =
            (leading..all.len()).rev().take_while(|&at| is_blank(gap_before(at + 1))).count();
        Self { text, all, leading, trailing }
    }

    /// Keeps the filters from either end up to the first that is not valid. The rest are text.
    pub fn only_valid(mut self, is_valid: impl Fn(&Filter) -> bool) -> Self {
        let is_kept = |(_, filter): &&(_, Filter)| has_value(filter) && is_valid(filter);
        let count = self.all.len();
        self.leading =
            self.all[..self.leading].iter().take(MAX_FILTERS).take_while(is_kept).count();
        let last = self.all[count - self.trailing..].iter().rev();
        self.trailing = last.take(MAX_FILTERS).take_while(is_kept).count();
        self.all.drain(self.leading..count - self.trailing);
        self
    }

    pub fn after_leading(&self) -> &'a str {
        self.middle(0)
    }

    pub fn leading(&self) -> Result<Vec<Filter>> {
        self.with(0)
    }

    /// The text between the filters, with how many trail it: all at first, then fewer, since
    /// what looks like one may be the end of a pattern, as in `/a path:b/`.
    pub fn middles(&self) -> impl Iterator<Item = (&'a str, usize)> {
        (0..=self.trailing)
            .rev()
            .take(MAX_FILTERS)
            .map(|trailing| (self.middle(trailing), trailing))
    }

    /// The leading filters and the last `trailing` ones.
    pub fn with(&self, trailing: usize) -> Result<Vec<Filter>> {
        checked(self.all[..self.leading].iter().chain(&self.all[self.all.len() - trailing..]))
    }

    fn middle(&self, trailing: usize) -> &'a str {
        let start = self.all[..self.leading].last().map_or(0, |(range, _)| range.end);
        let next = self.all.get(self.all.len() - trailing);
        self.text[start..next.map_or(self.text.len(), |(range, _)| range.start)].trim()
    }
}

fn filter_at(text: &str) -> Option<Filter> {
    let unsigned = text.strip_prefix(['-', '!']).unwrap_or(text);
    let (field, rest) =
        FIELDS.iter().find_map(|(name, field)| Some((*field, unsigned.strip_prefix(name)?)))?;
    let (value, length) = match rest.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"').map(|(value, _)| (value, value.len() + 2))?,
        None => rest.split(char::is_whitespace).next().map(|value| (value, value.len()))?,
    };
    // `path: str` and `path::Path` are code, and `path:a"` ends a quotation.
    let is_code =
        (length == 0 && !rest.is_empty()) || value.starts_with(':') || value.contains('"');
    (!is_code).then(|| Filter {
        field,
        value: value.to_owned(),
        negated: unsigned.len() < text.len(),
        text: text[..text.len() - rest.len() + length].to_owned(),
    })
}

fn has_value(filter: &Filter) -> bool {
    !filter.value.trim_matches(',').is_empty()
}

fn checked<'a>(found: impl Iterator<Item = &'a (Range<usize>, Filter)>) -> Result<Vec<Filter>> {
    let filters: Vec<Filter> = found.map(|(_, filter)| filter.clone()).collect();
    // Each value of a list such as `lang:py,rs` is tried on every file, as a filter is.
    let values = |filter: &Filter| match filter.field {
        FilterField::Path => 1,
        FilterField::Lang | FilterField::Kind => filter.value.split(',').count(),
    };
    if filters.iter().map(values).sum::<usize>() > MAX_FILTERS {
        return Err(Error::BadQuery(format!("A query can have at most {MAX_FILTERS} filters.")));
    }
    if let Some(empty) = filters.iter().find(|filter| !has_value(filter)) {
        let example = match empty.field {
            FilterField::Path => "path:src/ or path:*.py",
            FilterField::Lang => "lang:python",
            FilterField::Kind => "kind:function",
        };
        return Err(Error::BadQuery(format!("{} needs a value, as in {example}.", empty.text)));
    }
    Ok(filters)
}
