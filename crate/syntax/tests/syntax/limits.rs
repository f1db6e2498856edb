//! Past a limit a file loses its parse, and keeps its lines.

use dowse_syntax::{MAX_LINE_BYTES, MAX_NESTING};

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
