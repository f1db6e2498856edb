//! Valid code of today, in forms that a grammar or a query can easily misread.

use dowse_types::{ChunkKind, Lines};

use crate::support::*;

/// Each case is a text and its symbols.
#[track_caller]
fn check(path: &str, cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(text, symbols)| {
        let found = parse(path, text).symbols().join(" ");
        (found != *symbols).then(|| format!("{text}\ngives {found}\nnot   {symbols}\n"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn csharp() {
    let cart = "class Cart\n{\n    int Total() => 1;\n}\n";
    let symbols = "Acme.Shop Acme.Shop.Cart Acme.Shop.Cart.Total";
    check(
        "a.cs",
        &[
            (&format!("using System;\n\nnamespace Acme.Shop;\n\n{cart}"), symbols),
            (&format!("namespace Acme.Shop;\n\nusing System;\n\n{cart}"), symbols),
            (
                &format!(
                    "extern alias Old;\nglobal using static A.B;\nnamespace Acme.Shop;\n{cart}"
                ),
                symbols,
            ),
            (
                "using A;\nvar app = Build([1, ..rest]);\nint Twice(int a) => a * 2;\nrecord Item(int Id);\n",
                "Twice Item",
            ),
            (
                "file class Log(ILogger inner) : Base(inner)\n{\n    string Text => $$\"\"\"\n        { {{inner}}\n        \"\"\";\n    void Write() {}\n}\n",
                "Log Log.Text Log.Write",
            ),
            (
                "static class Lists\n{\n    extension<T>(List<T> list)\n    {\n        public bool IsEmpty => list.Count == 0;\n        public void Drop() {}\n    }\n}\n",
                "Lists Lists.IsEmpty Lists.Drop",
            ),
            (
                "partial class A\n{\n    public partial string Name { get; set => field = value; }\n    partial void Changed();\n}\n",
                "A A.Name A.Changed",
            ),
            ("public union Pet(Cat, Dog);\n", "Pet"),
            (
                "class A\n{\n#if WINDOWS\n    void Win() {}\n#elif MAC\n    void Mac() {}\n#else\n    void Other() {}\n#endif\n}\n",
                "A A.Win A.Mac A.Other",
            ),
            (
                "class A\n{\n#if NEW\n    void Read(Span<byte> to) {\n#else\n    void Read(byte[] to) {\n#endif\n    }\n    int Size =>\n#if NEW\n        1;\n#else\n        2;\n#endif\n    void Last() {}\n}\n",
                "A A.Read A.Size A.Last",
            ),
        ],
    );
}

#[test]
fn razor() {
    check(
        "Pages/my-cart.cshtml",
        &[
            ("@functions { int A() => 1; }", "my_cart my_cart.A"),
            ("@code {\n  void A() {\n}\n  void B() {}\n}\n", "my_cart my_cart.A my_cart.B"),
            (
                "@code {\n  string A => @\"\n}\n\";\n  void B() {}\n}\n",
                "my_cart my_cart.A my_cart.B",
            ),
            ("<p>a@code {b}</p>\n@using (Html.BeginForm()) {\n}\n", ""),
            (
                "@code {\r\n  string A => @\"\\\"; // }\r\n  void B() {}\r\n}\r\n",
                "my_cart my_cart.A my_cart.B",
            ),
            (
                "@code {\n  void A() { f(1, }\n  void B() {}\n}\n<p>It's</p>\n",
                "my_cart my_cart.A my_cart.B",
            ),
        ],
    );
}

#[test]
fn astro() {
    check(
        "a.astro",
        &[
            ("<script define:vars={{ big: n > 1, b: `}` }}>\nfunction a() {}\n</script>\n", "a"),
            ("---\nconst md = `\n---\n`;\n/*\n---\n*/\nfunction b() {}\n---\n<p/>\n", "md b"),
            ("---\n// One `\nconst a = /`/;\n---\nfunction no() {} `\n", "a"),
        ],
    );
}

#[test]
fn kotlin() {
    let in_class = |member: &str| format!("class A {{\n    {member}\n\n    fun last() {{}}\n}}\n");
    let members = [
        "fun a() {\n        val step = suspend { 1 }\n    }",
        "fun a(x: Any) = when (x) {\n        is Int if x > 9 -> 1\n        else if ready -> 2\n        else -> 0\n    }",
        "context(log: Logger)\n    private fun a() {}",
        "fun a(block: context(Logger) () -> Unit) {}",
        "fun a(content: @Composable () -> Unit) {}",
        "val a = $$\"\"\"${ $${b}\"\"\"",
        "val a: List<Int>\n        field = mutableListOf()",
        "@all:Email val a = 1",
        "data object a : B",
        "typealias a = Int",
    ];
    for member in members {
        check("a.kt", &[(&in_class(member), "A A.a A.last")]);
    }
    check(
        "a.kt",
        &[
            (
                "interface In { fun read(): Int }\ninterface Out { fun write() }\n",
                "In In.read Out Out.write",
            ),
            (
                "package a\n\n@Qualifier\n@Retention(Retention.BINARY)\nannotation class Slow\n",
                "Slow",
            ),
            ("class A\n@Inject\nconstructor(val b: B) {\n    fun c() {}\n}\n", "A A.c"),
        ],
    );
}

#[test]
fn typescript() {
    check(
        "a.ts",
        &[
            (
                "const Box = styled.div<{\n  wide: boolean;\n}>`\n  color: red;\n`;\nconst Row = 1;\n",
                "Box Row",
            ),
            (
                "export type * from './a';\nconst all = load<typeof import('./a')>();\ntype B = 1;\n",
                "all B",
            ),
        ],
    );
}

#[test]
fn javascript_is_read_as_flow_with_or_without_its_pragma() {
    let typed = "export class Card extends Component<Props> {\n  render() {}\n}\n";
    check("a.js", &[(&format!("// @flow\n{typed}"), "Card Card.render")]);
    check(
        "a.js",
        &[
            (typed, "Card Card.render"),
            ("hook useA(a: number) { return 1; }\nexport hook useB() {}\n", "useA useB"),
            ("// @flow\nhook useAll<T>(a: T): T {\n  return a;\n}\n", "useAll"),
            ("type Id = ?string;\nfunction find(id: Id): {+name: string} {}\n", "Id find"),
        ],
    );
    let outline = parse("a.js", typed).outline;
    assert_eq!((&*outline.language, outline.fallback), ("javascript", None));
}

/// Grammars differ in whether such a line holds the rest of its file.
#[test]
fn a_header_or_an_import_takes_in_no_definition() {
    for (path, header, definition) in [
        ("a.cs", "using A;\nnamespace B;\nusing C;", "class Last {}"),
        ("a.java", "package a;\nimport b.C;", "class Last {}"),
        ("a.kt", "@file:JvmName(\"A\")\npackage a\nimport b.C", "class Last"),
        ("a.scala", "package a\npackage b\nimport c.D", "class Last"),
        ("a.scala", "import c.D\npackage a:", "  class Last"),
        ("a.php", "<?php\ndeclare(strict_types=1);\nnamespace A;\nuse B\\C;", "class Last {}"),
        ("a.php", "<?php\ndeclare(ticks=1) {", "class Last {}\n}"),
        ("a.go", "package a\nimport \"b\"", "type Last int"),
        ("a.dart", "library a;\nimport 'b.dart';\npart 'c.dart';", "class Last {}"),
        ("a.hs", "module A where\nimport B", "data Last = Last"),
        ("a.swift", "import A\n#if DEBUG\nimport B\n#endif", "struct Last {}"),
        ("a.ts", "import a from 'a';\nimport b = require('b');", "class Last {}"),
        ("a.js", "const a = require('a'),", "  Last = () => {};"),
        ("a.js", "const a = require('a');", "const Last = require('b').extend({\n  run() {},\n});"),
        ("a.py", "try:\n    import a\nexcept ImportError:", "    class Last: pass"),
        ("a.rb", "require 'a'", "class Last; end"),
        ("a.lua", "local a = require('a')", "function Last() end"),
        ("a.zig", "const std = @import(\"std\");", "const Last = struct {};"),
    ] {
        let parsed = parse(path, &format!("{header}\n\n{definition}\n"));
        let chunks = &parsed.outline.chunks;
        let last = chunks.iter().find(|chunk| chunk.name == "Last");
        let line = last.unwrap_or_else(|| panic!("{header}: {:?}", parsed.symbols())).name_line;
        let mut imports = chunks.iter().filter(|chunk| chunk.kind == ChunkKind::Import);
        assert!(!imports.any(|import| import.lines.contains(line)), "{header}");
    }
}

#[test]
fn a_property_keeps_the_accessors_below_it() {
    let text = "class A {\n    var size = 0\n        get() {\n            return field\n        }\n        private set\n}\n";
    assert_eq!(parse("a.kt", text).chunk("A.size").lines, Lines::new(2, 6));
}

#[test]
fn a_card_names_each_of_a_group_of_parameters() {
    let parsed = parse("a.dart", "void pay(Cart cart, {required Card card, int retries = 3}) {}\n");
    let card = &parsed.chunk("pay").card;
    assert!(card.contains("takes cart, card, retries"), "{card}");
}

#[test]
fn a_kotlin_doc_stays_with_its_definition_whatever_word_follows() {
    for (name, definition) in [
        ("a", "fun a() {}"),
        ("a", "private val a = 1"),
        ("A", "class A"),
        ("A", "enum class A"),
        ("A", "// Aside.\ninterface A"),
    ] {
        for before in ["import b.C", "fun b() = 1", "class B {}"] {
            let parsed = parse("a.kt", &format!("{before}\n\n/** Says 1/2. */\n{definition}\n"));
            assert_eq!(
                (&*parsed.chunk(name).doc, parsed.chunk(name).lines.start),
                ("Says 1/2.", 3)
            );
            assert_eq!(parsed.outline.chunks[1].lines, Lines::new(1, 1), "{before}");
        }
    }
}
