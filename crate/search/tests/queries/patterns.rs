//! Exact text, regular expressions and filters.

use dowse_search::{MatchCount, MatchesRequest, SearchRequest, Searcher};
use dowse_types::ChunkKind;
use proptest::prelude::*;
use serde_json::json;

use crate::project::*;

#[test]
fn exact_text_is_found_on_every_line_and_needs_no_vector() {
    assert_eq!(hits(shop(), r#""self.mailer""#), ["Outbox.__init__:11", "Outbox.send:17"]);
    assert_eq!(hits(shop(), r#""SELF.MAILER""#), [""; 0]);
    assert_eq!(hits(shop(), r"/SELF\.MAILER\./i"), ["Outbox.send:17"]);
    assert_eq!(shop().search_wants(&request(r#""self.mailer""#)), None);
    assert_eq!(shop().search_wants(&request("send lang:py mail")).unwrap(), "send mail");
}

#[test]
fn the_count_covers_what_top_leaves_out() {
    let request = SearchRequest { top: Some(1), ..request(r"/\bitem\b|Mailer/") };
    let response = shop().search(&request, None).unwrap();
    assert_eq!(response.hits.len(), 1);
    assert_eq!(response.total, Some(MatchCount { matches: 9, lines: 8, files: 4 }));
}

#[test]
fn case_and_whole_word_are_switched_as_in_an_editor() {
    let text = "send\nSend\nresend\nsend_all\nsendé\nbox.send(x)\n$send\nsender send\n";
    let index = index_of(&[("a.txt", text)]);
    let lines = |query| -> Vec<u32> {
        let hits = search(Searcher::new(&index), query).hits;
        hits.iter().flat_map(|hit| &hit.matches).map(|at| at.line).collect()
    };
    assert_eq!(lines(r#""send""#), [1, 3, 4, 5, 6, 7, 8]);
    assert_eq!(lines(r#""SEND"i"#), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(lines(r#""send"w"#), [1, 6, 7, 8]);
    assert_eq!(lines(r#""send"iw"#), [1, 2, 6, 7, 8]);
    assert_eq!(lines(r#"".send("w"#), [6]);
    assert_eq!(lines(r#""$send"w"#), [7]);
    assert_eq!(lines("/re|resend|all/w"), [3]);
}

#[test]
fn a_file_gives_its_matching_lines_whole_and_within_the_filters() {
    let long = format!("😀{} needle needle", "x".repeat(900));
    let index = index_of(&[("a.txt", &format!("hay\n{long}\n")), ("b.txt", "needle\n")]);
    let matches = |query: &str| {
        let request = MatchesRequest { query: query.into(), path: "a.txt".into() };
        json!(Searcher::new(&index).matches_in(&request).unwrap())
    };
    let expected = json!([{"line": 2, "text": long, "marks": [[903, 909], [910, 916]]}]);
    assert_eq!(matches("/needle/"), expected);
    assert_eq!(matches("/needle/ path:b.txt"), json!([]));
    assert_eq!(matches("needle"), json!([]));

    let request = SearchRequest { whole_lines: true, ..request("/needle/") };
    let hits = Searcher::new(&index).search(&request, None).unwrap().hits;
    assert_eq!(json!(hits[0].matches), expected);
}

#[test]
fn filters_narrow_every_kind_of_query() {
    let paths = |query| {
        let mut paths: Vec<_> =
            search(shop(), query).hits.into_iter().map(|hit| hit.symbol.path).collect();
        paths.sort();
        paths.dedup();
        paths
    };
    assert_eq!(paths("send lang:ts"), ["web/my cart.ts"]);
    assert_eq!(paths("send path:\"my cart\""), ["web/my cart.ts"]);
    assert_eq!(paths("/flush/ -path:shop/"), ["tests/test_outbox.py"]);
    assert_eq!(
        paths("/flush/ path:ma*.py path:**/test_*"),
        ["shop/main.py", "tests/test_outbox.py"]
    );
    assert_eq!(paths("-lang:py,markdown"), ["web/my cart.ts"]);
    assert_eq!(hits(shop(), "kind:class"), ["Mailer", "Outbox"]);
    let methods = search(shop(), "send kind:method").hits;
    assert!(!methods.is_empty() && methods.iter().all(|hit| hit.symbol.kind == ChunkKind::Method));
}

#[test]
fn a_filter_that_cannot_work_says_why() {
    let error = |query| shop().search(&request(query), None).unwrap_err().to_string();
    assert!(error("send lang:pyton").contains("This project has: markdown, python, typescript"));
    assert!(error("send kind:thing").contains("function, method"));
    assert!(
        search(shop(), "send lang:go")
            .notes
            .contains(&"No indexed file passes the filters.".into())
    );
}

#[test]
fn a_snippet_shows_the_declaration_and_marks_the_best_line() {
    let hit = search(shop(), "zanzibar").hits.remove(0);
    let body = hit.snippet.unwrap().body;
    assert_eq!(body[0].text, "def build_report(rows):");
    assert_eq!(body.iter().find(|line| line.line == 363).unwrap().marks, [(19, 27)]);
}

fn patterns() -> impl Strategy<Value = String> {
    let atoms = ["a", "é", " ", ".", r"\s", "[^a]", r"\W", "^", "$", r"\b", r"\A", r"\z", "(?s:.)"];
    let atom = prop::sample::select(atoms.to_vec()).prop_map(String::from);
    atom.prop_recursive(3, 8, 2, |inner| {
        prop_oneof![
            (inner.clone(), inner.clone()).prop_map(|(a, b)| a + &b),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("(?:{a}|{b})")),
            (inner, r"\*|\+|\?|\*\?|\{2\}").prop_map(|(a, times)| format!("(?:{a}){times}")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    /// That is how ripgrep counts.
    #[test]
    fn a_pattern_matches_as_if_each_line_stood_alone(pattern in patterns(), text in "a[aéb \n]{0,30}") {
        let regex = regex::Regex::new(&pattern).unwrap();
        let counts: Vec<usize> = text.lines().map(|line| regex.find_iter(line).count()).collect();
        let index = index_of(&[("a.txt", &text)]);
        let total = search(Searcher::new(&index), &format!("/{pattern}/")).total.unwrap();
        prop_assert_eq!(total.matches, counts.iter().sum::<usize>());
        prop_assert_eq!(total.lines, counts.iter().filter(|&&count| count > 0).count());
    }
}

#[test]
fn no_line_of_a_large_file_is_counted_twice_or_missed() {
    let index = index_of(&[("a.txt", &"één twee\n\n".repeat(10_000))]);
    for (pattern, lines) in [("/^$/", 10_000), ("/twee$/", 10_000), ("/^/", 20_000)] {
        let request = SearchRequest { top: Some(1), ..request(pattern) };
        assert_eq!(
            Searcher::new(&index).search(&request, None).unwrap().total.unwrap().lines,
            lines
        );
    }
}

#[test]
fn a_scan_yields_within_a_file_and_gives_what_one_go_gives() {
    let text = format!("{}needle\n", format!("{}\n", "hay ".repeat(50)).repeat(20)).repeat(200);
    let index = index_of(&[("a.txt", &text), ("b.txt", &text), ("c.txt", "needle needle\n")]);
    let searcher = Searcher::new(&index);
    let request = SearchRequest { top: Some(5), ..request("\"needle\"") };
    let answer = |searcher: Searcher, request| json!(searcher.search(request, None).unwrap());
    let unaided = answer(searcher, &request);
    assert_eq!(unaided["total"], json!({"matches": 402, "lines": 401, "files": 3}));

    let mut scan = searcher.search_scan(&request).unwrap();
    assert!(scan.step(searcher));
    assert_eq!(answer(searcher.with_scan(&scan), &request), unaided, "an unfinished scan");
    std::thread::scope(|threads| _ = threads.spawn(|| while scan.step(searcher) {}));
    assert_eq!(answer(searcher.with_scan(&scan), &request), unaided);

    let other = SearchRequest { query: "\"needle\" path:c.txt".into(), ..request.clone() };
    assert_eq!(answer(searcher.with_scan(&scan), &other)["total"]["files"], 1);
}

#[test]
fn words_and_invalid_patterns_have_no_scan() {
    for query in ["send message", "/(/", "/a/ lang:klingon"] {
        assert!(shop().search_scan(&request(query)).is_none(), "{query}");
    }
}
