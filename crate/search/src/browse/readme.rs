//! What a README says that its project is.

use std::{ops::Range, sync::LazyLock};

use dowse_index::File;
use dowse_types::{Lines, Source};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use super::product::{file_name, folder_of, stem_of};
use crate::{Description, Result, Searcher, Span, fixed_regex, shortened, text::one_line};

/// What stands later than this is about something else.
const OPENING_LINES: u32 = 150;
const MAX_BYTES: usize = 600;

impl<'a> Searcher<'a> {
    /// `README.md` rather than a translation such as `README.de.md`.
    pub fn readme(&self, folder: &str) -> Option<&'a File> {
        let files = self.index.files();
        let files = &files[files.partition_point(|file| file.path() < folder)..];
        let within = files.iter().take_while(|file| file.path().starts_with(folder));
        let readmes = within.filter(|file| {
            folder_of(file) == folder && stem_of(file).eq_ignore_ascii_case("readme")
        });
        readmes.min_by_key(|file| file_name(file.path()).len())
    }

    pub(super) fn description(&self, folder: &str) -> Result<Option<Description>> {
        let Some(readme) = self.readme(folder) else { return Ok(None) };
        let paragraph = first_paragraph(&*self.source(readme)?);
        Ok(paragraph.map(|(text, lines)| Description {
            text,
            source: Span::new(&self.shown_path(readme), lines),
        }))
    }
}

/// The first paragraph of prose as plain text, after any title, badges, warnings and rows of links.
pub fn first_paragraph(readme: &Source) -> Option<(String, Lines)> {
    let opening = readme.lines(Lines::new(1, OPENING_LINES));
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_GFM | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut reader = Reader::default();
    for (event, range) in Parser::new_ext(opening, options).into_offset_iter() {
        match event {
            Event::Start(Tag::HtmlBlock) => reader.html(&opening[range.clone()], range.start),
            Event::InlineHtml(html) => reader.html(&html, range.start),
            Event::Start(tag) => reader.open(Element::of(&tag)),
            Event::End(TagEnd::HtmlBlock) => reader.end_paragraph(),
            Event::End(_) => reader.close(),
            Event::Text(text) | Event::Code(text) => reader.text(&text, range),
            Event::SoftBreak | Event::HardBreak => reader.text(" ", range),
            _ => {}
        }
    }
    let Paragraph { text, range, .. } = reader.found?;
    let lines = Lines::new(readme.line_of(range.start), readme.line_of(range.end - 1));
    Some((shortened(&one_line(&text), MAX_BYTES).into_owned(), lines))
}

#[derive(Clone, Copy, PartialEq)]
enum Element {
    Block,
    Inline,
    Link,
    /// A heading, a list, a picture or the like, whose words describe nothing.
    Other,
}

impl Element {
    fn of(tag: &Tag) -> Self {
        match tag {
            Tag::Paragraph | Tag::BlockQuote(None) => Self::Block,
            Tag::Emphasis | Tag::Strong => Self::Inline,
            Tag::Link { .. } => Self::Link,
            _ => Self::Other,
        }
    }
}

#[derive(Default)]
struct Paragraph {
    text: String,
    range: Range<usize>,
    /// How many bytes of the text are in links.
    linked: usize,
}

impl Paragraph {
    fn is_prose(&self) -> bool {
        let text = self.text.trim();
        // Chinese and Japanese have no spaces.
        let is_long = text.split_whitespace().count() >= 4
            || text.chars().filter(|c| c.is_alphabetic() && c.len_utf8() > 2).count() >= 8;
        // The titles, fields and directives of reStructuredText and AsciiDoc.
        let is_markup = text.starts_with(['.', ':', '|', '=', '[']) || text.contains(":: ");
        is_long && !is_markup && self.linked * 2 < text.len()
    }
}

#[derive(Default)]
struct Reader {
    /// The Markdown elements that are open.
    open: Vec<Element>,
    in_html_link: bool,
    in_html_other: bool,
    paragraph: Paragraph,
    found: Option<Paragraph>,
}

impl Reader {
    fn open(&mut self, element: Element) {
        self.open.push(element);
    }

    fn close(&mut self) {
        if self.open.pop() == Some(Element::Block) {
            self.end_paragraph();
        }
    }

    fn text(&mut self, text: &str, range: Range<usize>) {
        if self.in_html_other || self.open.contains(&Element::Other) {
            return;
        }
        let paragraph = &mut self.paragraph;
        if !text.trim().is_empty() {
            let is_first = paragraph.range.is_empty();
            paragraph.range = if is_first { range } else { paragraph.range.start..range.end };
        }
        if self.in_html_link || self.open.contains(&Element::Link) {
            paragraph.linked += text.len();
        }
        paragraph.text += text;
    }

    /// `html` starts at the byte `start` of the README.
    fn html(&mut self, html: &str, start: usize) {
        static PIECE: LazyLock<Regex> =
            LazyLock::new(|| fixed_regex(r"(?s)<!--.*?-->|<(/?)([a-zA-Z0-9]+)[^>]*>|([^<\n]+|\n)"));
        for piece in PIECE.captures_iter(html) {
            if let Some(text) = piece.get(3) {
                self.text(&unescaped(text.as_str()), start + text.start()..start + text.end());
            }
            let Some(name) = piece.get(2) else { continue };
            let opens = piece[1].is_empty();
            match &*name.as_str().to_ascii_lowercase() {
                "a" => self.in_html_link = opens,
                "br" => self.paragraph.text.push(' '),
                "p" | "div" => self.end_paragraph(),
                "h1" | "h2" | "h3" | "h4" | "ul" | "pre" | "table" | "details" | "style" => {
                    self.in_html_other = opens
                }
                _ => {}
            }
        }
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        if self.found.is_none() && paragraph.is_prose() {
            self.found = Some(paragraph);
        }
    }
}

fn unescaped(html: &str) -> String {
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| fixed_regex("&#?[a-zA-Z0-9]+;"));
    let character = |entity: &regex::Captures| match Parser::new(&entity[0]).nth(1) {
        Some(Event::Text(text)) => text.to_string(),
        _ => entity[0].to_owned(),
    };
    ENTITY.replace_all(html, character).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_paragraph_is_found_behind_what_decorates_it() {
        let said = "Shop sells books & maps by post.";
        for (readme, line) in [
            (
                "# Shop\n\n[![CI](a.svg)](b)\n\n**Shop** sells [books](b) & maps\nby post.\n\nMore.",
                5,
            ),
            (
                "<h1>The one and only shop</h1>\n<p>\n<i>Shop sells books &amp; maps by post.</i></p>",
                3,
            ),
            ("[Read the docs](a) · [Try it now](b)\n\n> Shop sells books & maps by post.", 3),
            ("> [!WARNING]\n> This is not ready for use.\n\nShop sells books & maps by post.", 4),
            (
                "<!-- Do not edit this file -->\n\n- One two three four\n\nShop sells books & maps by post.",
                5,
            ),
            ("====\nShop\n====\n\n.. image:: a b c.svg\n\nShop sells books & maps by post.", 7),
        ] {
            let (text, lines) = first_paragraph(&Source::new(readme.into())).unwrap();
            assert_eq!((&*text, lines.start), (said, line), "{readme}");
        }
        assert_eq!(
            first_paragraph(&Source::new("# Shop\n\n```\nmake all of it now\n```".into())),
            None
        );
    }
}
