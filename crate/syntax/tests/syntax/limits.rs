//! Past a limit a file loses its parse, and keeps its lines.

use dowse_syntax::{MAX_LINE_BYTES, MAX_NESTING, MAX_TOKENS};
use dowse_types::ChunkKind;

use crate::{properties::assert_no_line_is_lost, support::*};

fn nested(depth: usize) -> String {
    format!("function f() {{}}\nx = {}{};\n", "[\n".repeat(depth), "]\n".repeat(depth))
}

#[test]
fn a_long_line_or_deep_nesting_costs_that_file_its_parse() {
    let one_line = format!("x = '{}';\n", "a".repeat(1 << 20));
    for (text, why) in [(one_line, "line 1 is longer"), (nested(20_000), "brackets are open")] {
        let parsed = parse("a.js", &text);
        assert!(parsed.outline.fallback.as_ref().unwrap().contains(why));
        assert_no_line_is_lost(&parsed);
        assert_eq!(parse("b.js", "function next() {}\n").symbols(), ["next"]);
    }
}

#[test]
fn at_the_limits_a_file_is_parsed() {
    let long_line = format!("function f() {{}}\nf('{}');\n", "a".repeat(MAX_LINE_BYTES - 6));
    let chain = format!("function f() {{}}\nf(){};\n", "\n.f()".repeat(5_000));
    for text in [long_line, nested(MAX_NESTING), chain] {
        let parsed = parse("a.js", &text);
        assert_eq!(parsed.symbols(), ["f"]);
        assert_no_line_is_lost(&parsed);
    }
}

#[test]
fn a_line_full_of_scripts_reaches_the_limit_quickly() {
    let parsed = parse("a.html", &"<script>a</script>".repeat(200_000));
    assert!(parsed.outline.fallback.unwrap().contains("line 1 is longer"));
}

#[test]
fn a_file_with_too_many_tokens_is_read_in_portions() {
    // What is in a string counts too, and is quick to parse.
    let body = format!("    '{}'\n", ". ".repeat(10_000)).repeat(MAX_TOKENS / 10_000 / 2);
    let function = |name| format!("def {name}():\n{body}\n");
    let parsed = parse("a.py", &["a", "b", "c"].map(function).concat());
    let mut symbols = parsed.symbols();
    symbols.dedup();
    assert_eq!((symbols, &parsed.outline.fallback), (vec!["a", "b", "c"], &None));

    let parsed = parse("a.py", &format!("def long():\n{}def after(): pass\n", body.repeat(3)));
    assert!(parsed.symbols().starts_with(&["long"]) && parsed.symbols().ends_with(&["after"]));
    assert!(parsed.outline.fallback.as_ref().unwrap().ends_with("plain text in lines 101-151"));
    assert_no_line_is_lost(&parsed);
}

#[test]
fn a_very_long_run_of_comments_is_still_comments() {
    let run = "# one more line of a remark\n".repeat(1_000);
    let parsed = parse("a.py", &format!("{run}\ndef f(): pass\n"));
    let remark = &parsed.outline.chunks[1];
    assert_eq!((remark.kind, remark.lines.end), (ChunkKind::Section, 1_000));
    assert_eq!(parse("a.py", &format!("{run}def f(): pass\n")).chunk("f").lines.start, 1);
}
