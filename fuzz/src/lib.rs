//! A small project, and the checks that every fuzz target makes of an answer.

use std::sync::LazyLock;

use dowse_context::{ContextRequest, estimate_tokens, pack};
use dowse_index::{Batch, Snapshot, Writer};
use dowse_search::{SearchRequest, Searcher};
use dowse_syntax::Parser;
use dowse_types::{FileEntry, Listing, Vector};

const OUTBOX: &str = r#"import json

PASSWORD = "example"


class Outbox:
    """Holds messages."""

    def send(self, message):
        return render(message)


def render(message):
    def escape(text):
        return text.replace("é", "e")

    return json.dumps(escape(message))
"#;

pub const SAMPLE: &[(&str, &str)] = &[
    ("README.md", "# Shop\n\nA small shop that sends its receipts by mail.\n"),
    ("empty.py", ""),
    ("shop/outbox.py", OUTBOX),
    (
        "tests/test_outbox.py",
        "from shop.outbox import Outbox\n\ndef test():\n    Outbox().send(1)\n",
    ),
];

pub fn sample() -> Searcher<'static> {
    static INDEX: LazyLock<Snapshot> = LazyLock::new(|| index_of(SAMPLE).snapshot());
    Searcher::new(&INDEX)
}

pub fn index_of(files: &[(&str, &str)]) -> Writer {
    let entry = |&(path, text): &(&str, &str)| FileEntry {
        path: path.into(),
        size: text.len() as u64,
        forced: true,
        ..FileEntry::default()
    };
    let mut index = Writer::default();
    let listing = Listing { files: files.iter().map(entry).collect(), skipped: Vec::new() };
    let (mut parser, mut batch) = (Parser::new(dowse_grammars::find), Batch::default());
    for pending in index.begin_refresh(listing, false) {
        let (_, text) = files.iter().find(|(path, _)| *path == pending.entry.path).unwrap();
        batch.add(&pending, text.as_bytes(), |path, text| parser.parse(path, text));
    }
    index.add_batch(&batch.finish()).unwrap();
    index.run_jobs().unwrap();
    index
}

/// Parses the stored text of the files whose segment was refused.
pub fn rebuild(index: &mut Writer) {
    let (mut parser, mut batch) = (Parser::new(dowse_grammars::find), Batch::default());
    let unparsed = index.unparsed();
    for file in &unparsed.files {
        let Ok(text) = unparsed.text(&file.entry.path) else { continue };
        batch.add(file, text.as_bytes(), |path, text| parser.parse(path, text));
    }
    index.add_batch(&batch.finish()).unwrap();
}

/// Any direction will do, since no ranking is judged here.
pub fn some_vector() -> Vector {
    Vector::quantize(&[1.0; 32])
}

/// A query may be refused, but it must not panic, hang or pass its budget.
pub fn ask(searcher: Searcher, query: &str) {
    let vector = some_vector();
    let request = SearchRequest { query: query.into(), snippets: true, ..Default::default() };
    if searcher.search(&request, Some(&vector)).is_err() {
        return;
    }
    let budget = 50 + query.len() * 7 % 600;
    let request =
        ContextRequest { query: query.into(), budget: Some(budget), ..Default::default() };
    if let Ok(context) = pack(searcher, &request, Some(&vector)) {
        assert!(estimate_tokens(&context.text) <= budget);
    }
}
