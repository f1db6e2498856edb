//! Which language a file is, and the formats that have no fixture.

use dowse_languages::{needs_head, pack_of};
use dowse_syntax::Parser;
use dowse_types::ChunkKind;

use crate::{properties::assert_no_line_is_lost, support::*};

#[test]
fn a_file_goes_by_its_name_then_by_its_start() {
    for (path, text, language) in [
        ("bin/serve", "#!/usr/bin/env -S python3.12 -u\n", "python"),
        ("deploy", "#! /bin/sh -e\n", "bash"),
        ("cli.v2", "#!/usr/bin/env node\n", "javascript"),
        ("tool.RB", "#!/bin/sh\n", "ruby"),
        ("Rakefile", "", "ruby"),
        ("a.h", "struct a { int b; };\n", "c"),
        ("a.h", "class A {};\n", "cpp"),
        ("app_de.ts", "<?xml version=\"1.0\"?>\n<!DOCTYPE TS>\n", "xml"),
        ("tax.inc", "<?php\n", "php"),
        ("shop.module", "\n<?PHP // hooks\n", "php"),
        ("artisan", "<?php\n", "php"),
        ("head.inc", "<!-- header -->\n<?php\n", "php"),
        (
            "page.tpl",
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head><title>The shop</title></head>\n<body>\n  <?php\n",
            "php",
        ),
        ("README", "<h1>Shop</h1>\n```\n<?php\n```\n", "text"),
        ("Cart.razor", "<p>Empty</p>\n", "razor"),
        ("tables.inc", "static int a[] = {1};\n", "text"),
        ("README", "Start a file with\n<?php\n", "text"),
        ("notes", "#!important\n", "text"),
    ] {
        assert_eq!(parse(path, text).outline.language, language, "{path}");
    }
}

#[test]
fn a_file_names_the_one_pack_that_it_needs() {
    assert_eq!(pack_of(None, "a.vue", None), Some("web"));
    assert_eq!(pack_of(None, "A.razor", None), Some("managed"));
    assert_eq!(pack_of(None, "A.cshtml", None), Some("managed"));
    assert_eq!(pack_of(None, "README.md", None), None);
    assert!(needs_head("run") && !needs_head("run.rb"));
    assert_eq!(pack_of(None, "run", Some("#!/usr/bin/ruby")), pack_of(None, "run.rb", None));
    assert_eq!(pack_of(None, "tax.inc", Some("<?php")), pack_of(None, "tax.php", None));
}

#[test]
fn the_language_from_the_settings_overrules_name_and_content() {
    let mut parser = Parser::new(dowse_grammars::find);
    let outline = parser.parse_as(Some("php"), "a.html", "<p><?php function tax() {} ?>\n").outline;
    assert!(outline.language == "php" && outline.chunks.iter().any(|chunk| chunk.name == "tax"));
    assert_eq!(parser.parse_as(Some("text"), "a.h", "class A {};\n").outline.language, "text");
    assert_eq!(pack_of(Some("php"), "a.html", None), pack_of(None, "a.php", None));
}

#[test]
fn without_its_grammar_a_file_is_text_and_says_so() {
    let outline = Parser::new(|_| None).parse("a.py", "def f(): pass\n").outline;
    let why = "its grammar is not loaded, so all its lines are cut as plain text";
    assert_eq!(outline.fallback.as_deref(), Some(why));
    assert_eq!(outline.chunks.len(), 2);
}

#[test]
fn a_notebook_is_cut_by_cell() {
    let script = "\n# %% [markdown]\n# Sales by month.\n\n\n# %%\n# %%time\nload()\n\n\
                  # %%\ndef total(rows):\n    return sum(rows)\n";
    let parsed = parse("a.ipynb", script);
    let cells = parsed.outline.chunks.iter().filter(|chunk| chunk.parent == Some(0));
    let cells = Vec::from_iter(cells.map(|cell| (cell.kind, cell.lines.start, cell.lines.end)));
    use ChunkKind::{Section, Statements};
    assert_eq!(cells, [(Section, 2, 3), (Statements, 6, 8), (Statements, 10, 12)]);
    assert_eq!(parsed.chunk("total").lines.start, 11);
}

#[test]
fn long_data_is_cut_between_its_outermost_entries() {
    for (path, open, entry, close) in [
        ("a.json", "{\n", "  \"entry\": {\n    \"a\": [\n      1\n    ]\n  },\n", "}\n"),
        ("a.yaml", "all:\n", "  entry:\n    a:\n      - 1\n", ""),
        ("a.xml", "<all>\n", "  <entry>\n    <a/>\n  </entry>\n", "</all>\n"),
        ("a.css", "", ".entry {\n  color: red;\n}\n", ""),
        ("a.sql", "", "INSERT INTO entry\nVALUES (1);\n", ""),
        ("a.txt", "", "An entry that goes\non here.\n\n", ""),
    ] {
        let parsed = parse(path, &format!("{open}{}{close}", entry.repeat(300)));
        let chunks = &parsed.outline.chunks;
        assert!(chunks.len() > 4, "{path}");
        for chunk in &chunks[2..] {
            assert_eq!(Some(parsed.source.line(chunk.lines.start)), entry.lines().next());
        }
        assert_no_line_is_lost(&parsed);
    }
}
