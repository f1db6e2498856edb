//! Cuts Markdown into pieces as the page does, in `www/src/chat/markdown`. Both are held to one
//! sample.

use std::sync::LazyLock;

use dowse_context::{Opening, Piece, PieceKind};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

static CITES_LINE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w(:L?|#L)\d").unwrap());

#[derive(Default)]
struct Cutter {
    pieces: Vec<Piece>,
    opens: Option<Opening>,
    /// Whether text joins the last piece.
    is_open: bool,
}

pub fn pieces_of(markdown: &str) -> Vec<Piece> {
    let mut cutter = Cutter::default();
    let mut events = Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter();
    while let Some((event, at)) = events.next() {
        match event {
            // `__init__` is not emphasis.
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if markdown[at.clone()].starts_with("__") =>
            {
                cutter.prose("__")
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                let inner = events.by_ref().map(|(event, _)| event);
                cutter.link(&dest_url, inner.take_while(|it| *it != Event::End(TagEnd::Link)));
            }
            event => cutter.take(event),
        }
    }
    cutter.pieces
}

impl Cutter {
    fn take(&mut self, event: Event) {
        match event {
            Event::Text(text) | Event::InlineHtml(text) => return self.prose(&text),
            Event::SoftBreak => return self.prose("\n"),
            Event::Code(code) => self.push(PieceKind::Code, &code, ""),
            Event::Start(Tag::CodeBlock(kind)) => {
                let language = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                self.opens = None;
                self.push(PieceKind::Block, "", language);
                self.is_open = true;
                return;
            }
            Event::End(TagEnd::CodeBlock) => drop(self.pieces.last_mut().unwrap().text.pop()),
            Event::Start(Tag::Item | Tag::TableHead | Tag::TableRow) => {
                self.opens = Some(Opening::Item)
            }
            Event::Start(Tag::Heading { .. }) => self.opens = Some(Opening::Heading),
            Event::Start(Tag::TableCell) => self.opens = self.opens.or(Some(Opening::Cell)),
            Event::Start(Tag::Paragraph) => self.opens = self.opens.or(Some(Opening::Paragraph)),
            Event::End(TagEnd::Table) => self.opens = None,
            _ => {}
        }
        self.is_open = false;
    }

    fn link<'e>(&mut self, address: &str, label: impl Iterator<Item = Event<'e>>) {
        let label = Vec::from_iter(label);
        let words = String::from_iter(label.iter().map(|event| match event {
            Event::Text(text) | Event::Code(text) => &**text,
            _ => "",
        }));
        let is_shown = !address.starts_with("http") && !CITES_LINE.is_match(&words);
        if is_shown && address.contains(&words) {
            return self.prose(address);
        }
        self.is_open &= !address.starts_with("http");
        label.into_iter().for_each(|event| self.take(event));
        self.is_open &= !address.starts_with("http");
        if is_shown {
            self.prose(&format!(" ({address})"));
        }
    }

    fn prose(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(last) if self.is_open => last.text.push_str(text),
            _ => self.push(PieceKind::Prose, text, ""),
        }
        self.is_open = true;
    }

    fn push(&mut self, kind: PieceKind, text: &str, language: &str) {
        let (text, language) = (text.to_owned(), language.to_owned());
        self.pieces.push(Piece { kind, text, language, opens: self.opens.take() });
    }
}

#[test]
fn markdown_is_cut_as_the_page_cuts_it() {
    #[derive(serde::Deserialize)]
    struct Sample {
        lines: Vec<String>,
        pieces: Vec<Piece>,
    }
    let sample = include_str!("../../../../www/src/chat/markdown/sample.json");
    let Sample { lines, pieces } = serde_json::from_str(sample).unwrap();
    assert_eq!(pieces_of(&lines.join("\n")), pieces);
}
