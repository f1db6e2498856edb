//! The filter of n-grams spares work, and changes no answer.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{borrow::Cow, collections::BTreeMap, io, iter::successors, ops::Range};

use dowse_index::{Batch, Commit, StoredBlob, Writer};
use dowse_search::{MatchCount, ReferencesRequest, SearchRequest, Searcher};
use dowse_syntax::Parser;
use dowse_types::{FileEntry, Listing};
use proptest::{collection::vec, option, prelude::*, sample::select};

use crate::project::*;

/// With letters whose cases differ in length, or are more than two.
fn words() -> impl Strategy<Value = &'static str> {
    select(Vec::from_iter("ab|b|abc|Ab|ks|\u{212a}ſ|KS|é|É|σ|ς|Σ|ß|ẞ|İ|i|日| ".split('|')))
}

fn texts() -> impl Strategy<Value = String> {
    let line = vec(words(), 0..8).prop_map(|words| words.concat() + "\n");
    vec(line, 1..6).prop_map(|lines| lines.concat())
}

fn patterns() -> impl Strategy<Value = String> {
    let others = &["[ab]", "[kéΣ]", "(?-u:[a-c])", "[a&&b]", ".", r"\w", r"\b", "^", "$"][..];
    let atom = prop_oneof![4 => words(), 1 => select(others)].prop_map(String::from);
    let part = atom.prop_recursive(3, 8, 3, |inner| {
        let times = select(&["*", "+", "?", "{2}", "{1,2}", "{2,}", "{0}"][..]);
        prop_oneof![
            vec(inner.clone(), 2..4).prop_map(|parts| parts.concat()),
            vec(inner.clone(), 2..4).prop_map(|parts| format!("({})", parts.join("|"))),
            inner.clone().prop_map(|part| format!("(?i:{part})")),
            (inner, times).prop_map(|(part, times)| format!("(?:{part}){times}")),
        ]
    });
    vec(part, 1..4).prop_map(|parts| parts.concat())
}

/// As UTF-8, with Windows' line ends, or as UTF-16. The filter must be of the decoded text.
fn encoded(text: &str, way: u64) -> Vec<u8> {
    match way % 3 {
        0 => text.into(),
        1 => text.replace('\n', "\r\n").into(),
        _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

/// Each file's time and text.
type Folder = BTreeMap<String, (u64, String)>;

/// The edit gets a segment of its own, and then segments are merged and purged.
fn refresh(index: &mut Writer, folder: &Folder, parser: &mut Parser) {
    let entry = |(path, (time, text)): (&String, &(u64, String))| FileEntry {
        path: path.clone(),
        size: encoded(text, *time).len() as u64,
        modified: *time,
        ..FileEntry::default()
    };
    let listing = Listing { files: folder.iter().map(entry).collect(), skipped: Vec::new() };
    let mut batch = Batch::default();
    for pending in index.begin_refresh(listing, false) {
        let (time, text) = &folder[&pending.entry.path];
        batch.add(&pending, &encoded(text, *time), |path, text| parser.parse(path, text));
    }
    index.add_batch(&batch.finish()).unwrap();
    index.run_jobs().unwrap();
}

struct CountedBlob(Arc<Vec<u8>>, Arc<AtomicU64>);

impl StoredBlob for CountedBlob {
    fn size(&self) -> u64 {
        self.0.size()
    }

    fn read(&self, range: Range<u64>) -> io::Result<Cow<'_, [u8]>> {
        self.1.fetch_add(range.end - range.start, Relaxed);
        self.0.read(range)
    }
}

/// The index as a new process has it, and the count of the bytes that it reads.
fn opened(commit: &Commit) -> (Writer, Arc<AtomicU64>) {
    let (mut blobs, read) = (BTreeMap::<_, Arc<dyn StoredBlob>>::new(), Arc::default());
    for blob in &commit.put {
        blobs.insert(
            blob.name.clone(),
            Arc::new(CountedBlob(blob.bytes.clone(), Arc::clone(&read))),
        );
    }
    (Writer::open(&commit.manifest, &blobs).unwrap(), read)
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_pattern_gives_the_lines_of_a_plain_scan_through_edits_and_merges(
        edits in vec((0..16, option::weighted(0.9, texts()), 0..2_500usize), 30),
        patterns in vec(patterns(), 25),
    ) {
        let (mut index, mut folder) = (Writer::default(), Folder::new());
        let mut parser = Parser::new(dowse_grammars::find);
        for (time, (number, text, padding)) in (1..).zip(edits) {
            let path = format!("{number:02}.txt");
            match text {
                Some(text) => folder.insert(path, (time, text + &"-".repeat(padding))),
                None => folder.remove(&path),
            };
            refresh(&mut index, &folder, &mut parser);
        }
        let (index, _) = opened(&index.next_commit().unwrap());
        for pattern in patterns {
            let regex = regex::Regex::new(&pattern).unwrap();
            let (mut lines, mut total) = (Vec::new(), MatchCount::default());
            for (path, (_, text)) in &folder {
                let matching = (1..).zip(text.lines()).filter(|(_, line)| regex.is_match(line));
                for (number, line) in matching {
                    total.matches += regex.find_iter(line).count();
                    lines.push((path.clone(), number));
                }
            }
            (total.lines, total.files) = (lines.len(), lines.chunk_by(|a, b| a.0 == b.0).count());

            let request = SearchRequest { snippets: false, ..request(&format!("/{pattern}/")) };
            let response = Searcher::new(&index).search(&request, None).unwrap();
            let found = response.hits.iter().flat_map(|hit| {
                hit.matches.iter().map(|line| (hit.symbol.path.clone(), line.line))
            });
            let mut found: Vec<_> = found.collect();
            found.sort();
            prop_assert_eq!((found, response.total), (lines, Some(total)), "{}", pattern);
        }
    }
}

/// Text that does not compress, and has few words.
fn noise(seed: u64) -> String {
    let states =
        successors(Some(seed), |n| Some(n.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1)));
    states.take(40_000).map(|n| char::from(b"\n+-*=.,;"[(n >> 61) as usize])).collect()
}

#[test]
fn a_selective_pattern_or_name_reads_few_texts() {
    let hay = (0..80).map(|n| (format!("hay/{n}.txt"), format!("needles\n{}", noise(n))));
    let hay = Vec::from_iter(hay);
    let mut files = Vec::from_iter(hay.iter().map(|(path, text)| (&**path, &**text)));
    files.extend([("a.py", "def needled(): pass\n"), ("b.txt", "needled\n")]);
    let commit = index_of(&files).next_commit().unwrap();
    let bytes_read = |ask: &dyn Fn(Searcher)| {
        let (index, read) = opened(&commit);
        ask(Searcher::new(&index));
        read.load(Relaxed)
    };
    let scan = |query, lines| {
        bytes_read(&|searcher| assert_eq!(search(searcher, query).total.unwrap().lines, lines))
    };

    let all = scan(r"/\d/", 0);
    for query in ["\"needled\"", "/NEEDLED/i", r"/\w+dled|pins?/"] {
        assert!(scan(query, 2) * 2 < all, "{query}: {} of {all}", scan(query, 2));
    }
    // Every file has the name's stem.
    let mentions = bytes_read(&|searcher| {
        let request = ReferencesRequest { target: "needled".into(), mentions: true };
        assert_eq!(searcher.references(&request).unwrap().mention_count, Some(1));
    });
    assert!(mentions * 2 < all, "{mentions} of {all}");
    let notes = search(Searcher::new(&opened(&commit).0), "\"thread\"").notes;
    assert_eq!(notes, ["No line matches, in 82 files."]);
}
