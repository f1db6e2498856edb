//! Paths start where the user stands.

use std::sync::LazyLock;

use dowse_index::Writer;
use dowse_search::{ImpactRequest, Searcher, Viewpoint};

use crate::project::*;

fn in_api() -> Searcher<'static> {
    static INDEX: LazyLock<Writer> = LazyLock::new(|| {
        index_of(&[
            ("api/app.py", "from app import start\n\ndef serve():\n    start()\n"),
            ("app.py", "def start():\n    pass\n"),
            ("web/[sku]/app.py", "def show():\n    pass\n"),
        ])
    });
    static VIEWPOINT: LazyLock<Viewpoint> =
        LazyLock::new(|| Viewpoint { roots: vec!["/home/shop".into()], folder: "api".into() });
    Searcher::new(&INDEX).seen_from(&VIEWPOINT)
}

#[test]
fn a_target_is_looked_for_here_and_then_from_the_root() {
    for (target, shown) in [
        ("app.py:3", "app.py"),
        ("api/app.py:serve", "app.py"),
        ("../app.py", "../app.py"),
        ("/home/shop/app.py:1", "../app.py"),
        ("../../shop/app.py:1", "../app.py"),
        ("file:///home/shop/web/%5Bsku%5D/app.py#L1", "../web/[sku]/app.py"),
        ("[sku]/app.py", "../web/[sku]/app.py"),
    ] {
        let symbols = in_api().definition(target).unwrap().symbols;
        assert_eq!(
            symbols.iter().map(|symbol| &symbol.path).collect::<Vec<_>>(),
            [shown],
            "{target}"
        );
    }
    assert!(in_api().definition("/home/shop/ignored/app.py").is_err());
}

#[test]
fn filters_may_be_relative_or_absolute() {
    for (folder, shown) in [
        (".", "app.py"),
        ("../web", "../web/[sku]/app.py"),
        ("web/[sku]/", "../web/[sku]/app.py"),
        ("/home/shop/web/[sku]", "../web/[sku]/app.py"),
    ] {
        let hits = search(in_api(), &format!("path:{folder}")).hits;
        assert_eq!(
            hits.iter().map(|hit| &hit.symbol.path).collect::<Vec<_>>(),
            [shown],
            "{folder}"
        );
    }
}

#[test]
fn the_text_of_a_diff_tells_which_namesake_it_means() {
    for (hunk, changed) in [
        ("@@ -1,2 +1,2 @@\n def start():\n-    return\n+    pass\n", "start"),
        ("@@ -3,2 +3,2 @@\n def serve():\n-    return\n+    start()\n", "serve"),
    ] {
        let target = format!("--- i/app.py\n+++ w/app.py\n{hunk}");
        let impact = in_api().impact(&ImpactRequest { target, hops: None }).unwrap();
        assert_eq!(impact.changed[0].name, changed);
    }
}
