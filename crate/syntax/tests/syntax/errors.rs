//! A syntax error costs only the definition that holds it.

use dowse_types::{Chunk, ChunkKind, Lines, closes_block};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::TestRunner,
};

use crate::{properties::seeded, support::*};

/// What an unfinished edit leaves in a line. Faults that undo each other would make valid code of
/// another shape, so a file has no brackets of both directions, and one quote at most.
const OPENING: &[&str] = &["(", "{", "[", "if (", "foo(a, {", "= =", "? :"];
const CLOSING: &[&str] = &[")", "}", "]", "= =", "? :"];
const QUOTES: &[&str] = &["\"", "'", "`"];

#[derive(Clone, Debug)]
enum Fault {
    Append(&'static str),
    Prepend(&'static str),
    DropClosingBracket,
}

impl Fault {
    fn several() -> impl Strategy<Value = Vec<Self>> {
        let with = |scraps| {
            prop_oneof![
                select(scraps).prop_map(Self::Append),
                select(scraps).prop_map(Self::Prepend)
            ]
        };
        let unclosed = prop_oneof![3 => with(OPENING), 1 => Just(Self::DropClosingBracket)];
        let brackets = prop_oneof![2 => vec(unclosed, 1..4), 1 => vec(with(CLOSING), 1..4)];
        (brackets, vec(with(QUOTES), 0..2)).prop_map(|(brackets, quote)| [brackets, quote].concat())
    }

    /// Every line keeps its number and its indentation.
    fn apply(&self, line: &str) -> String {
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        match self {
            Self::Prepend(scrap) if !closes_block(code) => format!("{indent}{scrap} {code}"),
            Self::Append(scrap) | Self::Prepend(scrap) => format!("{line} {scrap}"),
            Self::DropClosingBracket if code == "end" => String::new(),
            Self::DropClosingBracket => match line.rfind([')', '}', ']']) {
                Some(at) => [&line[..at], &line[at + 1..]].concat(),
                None => line.to_owned(),
            },
        }
    }
}

fn definitions(parsed: &Parsed) -> impl Iterator<Item = &Chunk> {
    parsed.outline.chunks.iter().filter(|chunk| chunk.kind.is_definition())
}

/// The definitions of `sound` that `broken` lacks, apart from those within `spoilt`.
fn lost<'a>(sound: &'a Parsed, broken: &Parsed, spoilt: &[Lines]) -> Vec<&'a str> {
    let place = |chunk: &Chunk| (chunk.qualified_name.clone(), chunk.kind, chunk.name_line);
    let kept: Vec<_> = definitions(broken).map(place).collect();
    let others =
        definitions(sound).filter(|chunk| !spoilt.iter().any(|s| s.contains(chunk.name_line)));
    let lost = others.filter(|chunk| !kept.contains(&place(chunk)));
    lost.map(|chunk| chunk.qualified_name.as_str()).collect()
}

#[test]
fn faults_in_some_functions_leave_every_other_definition_its_name() {
    for fixture in FIXTURES.iter() {
        let sound = parse(&fixture.name, &fixture.text);
        let functions: Vec<_> = definitions(&sound).filter(|c| c.kind.is_callable()).collect();
        if functions.is_empty() {
            continue;
        }
        let cases = (Fault::several(), any::<[(Index, Index); 4]>());
        let outcome = TestRunner::new(seeded(12)).run(&cases, |(faults, places)| {
            let mut lines: Vec<String> = fixture.text.lines().map(str::to_owned).collect();
            let mut spoilt = Vec::new();
            for (fault, (function, line)) in faults.iter().zip(places) {
                let function = function.get(&functions);
                let own = Lines::new(function.name_line, function.lines.end);
                let line = &mut lines[own.start as usize - 1 + line.index(own.count() as usize)];
                if !line.trim().is_empty() {
                    *line = fault.apply(line);
                    spoilt.push(function.lines);
                }
            }
            let text = lines.join("\n") + "\n";
            let lost = lost(&sound, &parse(&fixture.name, &text), &spoilt);
            prop_assert!(lost.is_empty(), "{} lost {lost:?}:\n{text}", fixture.name);
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("{failure}"));
    }
}

#[test]
fn a_method_with_an_unclosed_bracket_in_its_body_keeps_its_own_name_and_lines() {
    let python = "class A:\n    def f(self):\n        x = g(1,\n\n    def h(self):\n        pass\n";
    let java = "class A {\n  void f() {\n    if (g(1)) {\n  }\n  void h() {\n  }\n}\n";
    for (path, text, end) in [("a.py", python, 3), ("A.java", java, 4)] {
        let parsed = parse(path, text);
        assert_eq!(parsed.symbols(), ["A", "A.f", "A.h"], "{path}");
        let method = parsed.chunk("A.f");
        assert_eq!((method.kind, method.lines), (ChunkKind::Method, Lines::new(2, end)), "{path}");
    }
}

#[test]
fn a_class_whose_header_breaks_off_keeps_its_members() {
    for header in ["export class K extends", "class K<T> extends A<T>,", "class K implements"] {
        for path in ["a.ts", "a.tsx", "a.js"] {
            let parsed = parse(path, &format!("{header} {{\n  a() {{}}\n  b() {{}}\n}}\n"));
            assert_eq!(parsed.symbols(), ["K", "K.a", "K.b"], "{header} in {path}");
        }
    }
}

#[test]
fn a_file_says_which_lines_it_lost_and_is_silent_if_it_lost_none() {
    let places = |path, text: &str| {
        let warning = parse(path, text).outline.fallback?;
        Some(
            warning
                .strip_prefix("a syntax error, or syntax that Dowse does not know, in ")?
                .to_owned(),
        )
    };
    let broken = "def f():\n    return g(1,\n\ndef h():\n    pass\n\n";
    assert_eq!(places("a.py", broken).unwrap(), "line 2");
    assert_eq!(places("a.py", &broken.repeat(7)).unwrap(), "lines 2, 8, 14, 20, 26 and 2 more");
    assert_eq!(places("a.rs", "fn a() {}\n\nfn (b: u8 {\n    c();\n}\n").unwrap(), "lines 3-5");
    let valid = "int f(va_list all) {\n  each(a, all) {\n    g(va_arg(all, struct b *));\n  }\n}\n";
    assert_eq!(places("a.c", valid), None);
    assert_eq!(places("a.cpp", "VISIT(signed char, int);\nVISIT(long, unsigned);\n"), None);
}
