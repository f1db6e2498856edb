//! A chunk's text in either mode.

use dowse_types::ChunkMode::{Full, Signature};
use insta::assert_snapshot;

use crate::support::*;

#[test]
fn a_signature_is_decorators_declaration_doc_and_a_marker() {
    assert_snapshot!(fixture("fixture.py").text("Cart.total", Signature));
    assert_snapshot!(fixture("fixture.rs").text("Cart.total", Signature));
}

#[test]
fn without_a_doc_the_marker_follows_the_declaration_in_the_language_s_own_syntax() {
    for (path, code, expected) in [
        ("a.py", "def f(a):\n    a()\n    a()\n", "def f(a):\n    # ... 2 lines omitted"),
        ("a.js", "function f(a) {\n  a();\n}\n", "function f(a) {\n  // ... 1 line omitted\n}"),
        (
            "a.c",
            "int f(\n  int a)\n{\n  g();\n}\n",
            "int f(\n  int a)\n{\n  // ... 1 line omitted\n}",
        ),
        ("a.lua", "function f()\n  g()\nend\n", "function f()\n  -- ... 1 line omitted\nend"),
        ("a.rb", "def f\n  g\n  g\nend\n", "def f\n  # ... 2 lines omitted\nend"),
        ("a.go", "func f() { g() }\n", "func f() { g() }"),
    ] {
        assert_eq!(parse(path, code).text("f", Signature), expected);
        assert_eq!(parse(path, code).text("f", Full), code.trim_end());
    }
}

#[test]
fn a_class_shows_its_members_signatures_and_none_of_their_bodies() {
    let parsed = fixture("fixture.ts");
    assert_snapshot!(parsed.text("Cart", Signature));
    assert_eq!(parsed.text("Cart", Full), parsed.text("Cart", Signature));
    assert!(parsed.text("Cart.total", Full).contains("return total(this.items)"));
}
