//! Long definitions, and trees with errors.

use dowse_types::{ChunkMode, MAX_CHUNK_CHARS};

use crate::{properties::assert_no_line_is_lost, support::*};

#[test]
fn a_long_function_is_split_between_statements_and_each_part_has_its_signature() {
    for (path, head, statement, tail) in [
        ("a.py", "def long(a):", "    step(\n        a,\n    )\n", "    return finale\n"),
        ("a.js", "function long(a) {", "  step(\n    a,\n  );\n", "  return finale;\n}\n"),
        ("a.rs", "fn long(a: u8) {", "    step(\n        a,\n    );\n", "    finale()\n}\n"),
        ("a.go", "func long(a int) {", "\tstep(\n\t\ta,\n\t)\n", "\tfinale()\n}\n"),
        ("a.c", "int long_(int a) {", "  step(\n    a\n  );\n", "  return finale;\n}\n"),
        ("a.rb", "def long(a)", "  step(\n    a\n  )\n", "  finale\nend\n"),
        ("a.gleam", "fn long(a) {", "  step(\n    a,\n  )\n", "  finale\n}\n"),
        ("a.kt", "fun long(a: Int) {", "  step(\n    a\n  )\n", "  finale()\n}\n"),
        ("a.dart", "void long(int a) {", "  step(\n    a,\n  );\n", "  finale();\n}\n"),
        ("a.swift", "func long(a: Int) {", "  step(\n    a\n  )\n", "  finale()\n}\n"),
        ("a.scala", "def long(a: Int) = {", "  step(\n    a\n  )\n", "  finale()\n}\n"),
        ("a.lua", "function long(a)", "  step(\n    a\n  )\n", "  finale()\nend\n"),
        ("a.ex", "def long(a) do", "  step(\n    a\n  )\n", "  finale()\nend\n"),
        ("a.hs", "long a = do", "  step (\n    a\n    )\n", "  finale\n"),
        ("a.zig", "fn long(a: u8) void {", "  step(\n    a,\n  );\n", "  finale();\n}\n"),
        ("a.sh", "long() {", "  step \\\n    a \\\n    b\n", "  finale\n}\n"),
        ("a.java", "void long_(int a) {", "  step(\n    a\n  );\n", "  finale();\n}\n"),
        ("a.cs", "void long_(int a) {", "  step(\n    a\n  );\n", "  finale();\n}\n"),
        ("a.php", "<?php function long($a) {", "  step(\n    $a\n  );\n", "  finale();\n}\n"),
    ] {
        let parsed = parse(path, &format!("{head}\n{}{tail}", statement.repeat(500)));
        let Parsed { outline, source } = &parsed;
        let parts = outline.chunks.iter().enumerate().filter(|(_, chunk)| chunk.part.is_some());
        let mut texts = Vec::new();
        for (at, part) in parts {
            let first = source.line(part.lines.start);
            assert!(first == head || first.contains("step"), "{path}: {first}");
            assert!(part.name.starts_with("long") && part.signature.contains("long"), "{part:?}");
            texts.push(outline.text(at, source, ChunkMode::Full));
        }
        assert!(texts.len() >= 3 && texts.last().unwrap().contains("finale"), "{path}");
        for text in texts {
            assert!(text.starts_with(head), "{path}: {text}");
            assert!(text.len() <= MAX_CHUNK_CHARS, "{path}: {}", text.len());
        }
        assert_no_line_is_lost(&parsed);
    }
}

#[test]
fn a_long_string_is_never_cut() {
    let text = format!("def page():\n    return '''\n{}'''\n", "some words\n".repeat(2000));
    assert_eq!(parse("a.py", &text).symbols(), ["page"]);
}

#[test]
fn a_tree_with_errors_keeps_its_good_definitions() {
    let cases = [
        ("a.py", "def NAME(a):\n    return a\n", &["def broken(:\n", "x = (1,\n", "class (\n"][..]),
        (
            "a.js",
            "function NAME(a) {\n  return a;\n}\n",
            &["function broken( {\n", "let = = ;\n", "if (a) {\n"],
        ),
        (
            "a.ts",
            "export function NAME(a: A) {\n  return a;\n}\n",
            &["function broken( {\n", "class {{\n"],
        ),
        ("a.rs", "fn NAME(a: u8) {\n    a\n}\n", &["fn broken( {\n", "fn open() {\n", "let = ;\n"]),
        ("a.go", "func NAME(a int) {\n\ta()\n}\n", &["func broken( {\n", "func open() {\n"]),
        ("a.c", "int NAME(int a) {\n  return a;\n}\n", &["int broken( {\n", "int open() {\n"]),
        ("a.cpp", "int NAME(int a) {\n  return a;\n}\n", &["int broken( {\n", "template <\n"]),
        ("a.java", "class NAME {\n  int a;\n}\n", &["class Broken { void a( {\n", "@@\n"]),
        ("a.cs", "class NAME {\n  int a;\n}\n", &["class Broken { void a( {\n", "@@\n"]),
        ("a.rb", "def NAME(a)\n  a\nend\n", &["def broken(\n", "x = [1,\n"]),
        ("a.gleam", "fn NAME(a) {\n  a\n}\n", &["fn broken( {\n", "type {\n"]),
        ("a.kt", "fun NAME(a: A) {\n  a()\n}\n", &["fun broken( {\n"]),
        ("a.swift", "func NAME(a: A) {\n  a()\n}\n", &["func broken( {\n"]),
        ("a.scala", "def NAME(a: A) = {\n  a()\n}\n", &["def broken( {\n"]),
        ("a.lua", "function NAME(a)\n  a()\nend\n", &["function broken(\n"]),
        ("a.zig", "fn NAME(a: A) void {\n  a();\n}\n", &["fn broken( {\n"]),
        ("a.sh", "NAME() {\n  a\n}\n", &["broken( {\n", "if [ a\n"]),
        ("a.hs", "NAME a =\n  a\n", &["broken ( =\n"]),
    ];
    let mut lost = Vec::new();
    for (path, sound, faults) in cases {
        for fault in faults.iter().chain(&["<<<<<<< HEAD\n=======\n>>>>>>> topic\n"]) {
            let named = |name| sound.replace("NAME", name);
            let parsed = parse(
                path,
                &[named("before"), fault.to_string(), named("after"), named("last")].join("\n"),
            );
            if !["before", "after", "last"].iter().all(|name| parsed.symbols().contains(name)) {
                lost.push(format!("{path} with {fault:?} has {:?}", parsed.symbols()));
            }
            assert_no_line_is_lost(&parsed);
        }
    }
    assert!(lost.is_empty(), "{lost:#?}");
}
