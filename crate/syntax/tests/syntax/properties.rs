//! What holds for any text in any language.

use dowse_types::{ChunkKind, ChunkMode, Lines, Shown};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

use crate::support::*;

const SCRAPS: &[&str] = &[
    "{",
    "}",
    "(",
    ")",
    "\"",
    "\"\"\"",
    "/*",
    "*/",
    "#",
    "\\",
    "\n",
    "\n\n",
    " end ",
    "é",
    "🛒",
    "\x0c",
    "\u{a0}",
    "<script>",
    "</script>",
    "```",
    "\n<<<<<<< HEAD\n",
    "\n# %%\n",
];

#[derive(Clone, Debug)]
enum Edit {
    Insert(Index, &'static str),
    Remove(Index, usize),
    /// Makes definitions long enough to be split.
    RepeatLine(Index, usize),
    JoinLines(Index, usize),
    Truncate(Index),
}

impl Edit {
    fn any() -> impl Strategy<Value = Self> {
        let at = any::<Index>;
        prop_oneof![
            3 => (at(), select(SCRAPS)).prop_map(|(at, scrap)| Self::Insert(at, scrap)),
            3 => (at(), 1..80_usize).prop_map(|(at, bytes)| Self::Remove(at, bytes)),
            2 => (at(), 1..150_usize).prop_map(|(at, times)| Self::RepeatLine(at, times)),
            2 => (at(), 1..12_usize).prop_map(|(at, lines)| Self::JoinLines(at, lines)),
            1 => at().prop_map(Self::Truncate),
        ]
    }

    fn apply(&self, text: String) -> String {
        let split = |at: &Index| text.split_at(text.floor_char_boundary(at.index(text.len() + 1)));
        match self {
            Self::Insert(at, scrap) => [split(at).0, scrap, split(at).1].concat(),
            Self::Remove(at, bytes) => {
                let (before, after) = split(at);
                [before, &after[after.floor_char_boundary(*bytes)..]].concat()
            }
            Self::RepeatLine(at, times) => {
                let start = split(at).0.rfind('\n').map_or(0, |end| end + 1);
                let (before, after) = text.split_at(start);
                let line = after.split_inclusive('\n').next().unwrap_or_default();
                [before, &line.repeat(*times), after].concat()
            }
            Self::JoinLines(at, lines) => {
                [split(at).0, &split(at).1.replacen('\n', " ", *lines)].concat()
            }
            Self::Truncate(at) => split(at).0.to_owned(),
        }
    }
}

fn shown_lines(parsed: &Parsed, at: usize) -> impl Iterator<Item = u32> {
    let shown = parsed.outline.shown(at, &parsed.source, ChunkMode::Full);
    shown.into_iter().flat_map(|stretch| {
        let lines = if let Shown::Lines(lines) = stretch { lines } else { Lines::new(1, 0) };
        lines.start..=lines.end
    })
}

/// The file's own chunk does not count: it spans every line anyway.
pub fn assert_no_line_is_lost(parsed: &Parsed) {
    let Parsed { outline, source } = parsed;
    let mut is_shown = vec![false; source.line_count() as usize + 2];
    for at in 1..outline.chunks.len() {
        shown_lines(parsed, at).for_each(|line| is_shown[line as usize] = true);
    }
    for line in 1..=source.line_count() {
        let is_blank = source.line(line).trim().is_empty();
        assert!(is_blank || is_shown[line as usize], "line {line} of\n{}", source.text());
    }
}

fn assert_chunks_nest(Parsed { outline, source }: &Parsed) {
    assert!(outline.chunks.is_sorted_by_key(|chunk| chunk.lines.start), "{}", source.text());
    for chunk in &outline.chunks[1..] {
        let around = outline.chunks[chunk.parent.unwrap() as usize].lines;
        let is_inside = around.contains(chunk.lines.start) && around.contains(chunk.lines.end);
        assert!(is_inside && chunk.lines.count() > 0, "{chunk:?} in\n{}", source.text());
        assert!(!chunk.card.is_empty());
    }
}

fn assert_no_class_repeats_a_body(parsed: &Parsed) {
    let chunks = &parsed.outline.chunks;
    for method in chunks.iter().filter(|chunk| chunk.kind.is_callable()) {
        let (class, Some(body)) = (method.parent.unwrap() as usize, method.body) else { continue };
        // Its last line may be shared with the next member.
        let is_repeated = |line| body.contains(line) && line < method.lines.end;
        if chunks[class].kind == ChunkKind::Type {
            let text = parsed.source.text();
            assert!(!shown_lines(parsed, class).any(is_repeated), "{method:?} in\n{text}");
        }
    }
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn however_a_file_is_mangled_its_chunks_hold_every_line(
        which: Index,
        edits in proptest::collection::vec(Edit::any(), 0..6),
    ) {
        let fixture = which.get(&FIXTURES);
        let text = edits.iter().fold(fixture.text.clone(), |text, edit| edit.apply(text));
        let parsed = parse(&fixture.name, &text);
        assert_no_line_is_lost(&parsed);
        assert_chunks_nest(&parsed);
        assert_no_class_repeats_a_body(&parsed);
    }
}
