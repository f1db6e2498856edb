//! The counts and suggested filters of a result that is longer than its page.

use dowse_search::{Breakdown, SearchRequest, Searcher};

use crate::project::*;

const DIFF: &str = "--- a/shop/outbox.py\n+++ b/shop/outbox.py\n@@ -21 +21 @@\n\
    -        for message in []:\n+        for message in self.queue:\n";

fn breakdown(searcher: Searcher, query: &str, top: usize) -> Breakdown {
    let request = SearchRequest { top: Some(top), breakdown: true, ..request(query) };
    searcher.search(&request, None).unwrap().breakdown.unwrap()
}

#[test]
fn the_counts_are_of_the_whole_result() {
    for (query, count, files) in
        [("lang:python", 5, 5), ("kind:method", 4, 2), ("/flush/", 4, 3), (DIFF, 3, 3)]
    {
        for (top, has_more) in [(1, true), (count, false)] {
            let whole = breakdown(shop(), query, top);
            let expected = (Some(count), Some(files), has_more);
            assert_eq!((whole.count, whole.files, whole.has_more), expected, "{query}");
        }
    }
}

#[test]
fn a_ranking_has_no_count_and_knows_whether_it_goes_on() {
    let request = SearchRequest { top: Some(1_000), ..request("send") };
    let all = shop().search(&request, None).unwrap().hits.len();
    let short = breakdown(shop(), "send", all - 1);
    assert_eq!((short.count, short.has_more), (None, true));
    assert!(!breakdown(shop(), "send", all).has_more);
}

#[test]
fn a_suggested_filter_counts_what_it_opens() {
    let index = index_of(&[
        ("app/api/a.py", "cart = 1\n"),
        ("app/my web/api/b.ts", "let cart = cart;\n"),
        ("app/my web/c.tsx", "let cart = [cart, cart, cart];\n"),
    ]);
    let searcher = Searcher::new(&index);
    let suggested = |query| -> Vec<_> {
        let suggestions = breakdown(searcher, query, 1).suggestions;
        suggestions.into_iter().map(|it| format!("{} {}", it.filter, it.count.unwrap())).collect()
    };
    let languages = ["lang:typescript 6", "lang:python 1"];
    assert_eq!(suggested("/cart/")[..2], ["path:\"/app/my web/\" 6", "path:/app/api/ 1"]);
    assert_eq!(suggested("/cart/")[2..], languages);
    assert_eq!(suggested("/cart/ path:app"), languages);

    for (searcher, query) in [(searcher, "/cart/"), (shop(), "-lang:markdown"), (shop(), DIFF)] {
        let suggestions = breakdown(searcher, query, 1).suggestions;
        assert!(!suggestions.is_empty(), "{query}");
        for it in suggestions {
            let narrowed = breakdown(searcher, &format!("{} {query}", it.filter), 1);
            assert_eq!(narrowed.count, it.count, "{}", it.filter);
        }
    }
}
