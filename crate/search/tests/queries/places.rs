//! Places, stack traces, addresses and examples.

use dowse_search::{QueryKind, Searcher};

use crate::project::*;

#[test]
fn a_place_gives_the_definition_around_it() {
    for place in [
        "outbox.py:17",
        "./shop/outbox.py:17:9",
        "C:\\work\\shop\\outbox.py:17",
        "https://code.example/o/r/blob/main/shop/outbox.py#L17",
    ] {
        assert_eq!(hits(shop(), place), ["Outbox.send:17"], "{place}");
    }
    assert_eq!(hits(shop(), "my cart.ts:3"), ["addItem:3"]);
    assert_eq!(hits(shop(), "why does outbox.py:17 fail to render")[0], "Outbox.send:17");
    assert_eq!(search(shop(), "outbox.py:900").notes, ["shop/outbox.py has only 29 lines."]);
    assert_eq!(search(shop(), "mail.example:25").kind, QueryKind::Words);
}

#[test]
fn a_trace_from_another_machine_gives_its_own_frames_alone() {
    let trace = r#"Traceback (most recent call last):
  File "/srv/app/shop/main.py", line 7, in main
  File "/usr/lib/python3.12/unittest/main.py", line 6, in main
  File "/opt/venv/lib/python3.12/site-packages/shop/outbox.py", line 22, in flush
  File "/opt/venv/lib/python3.12/site-packages/postal/mailer.py", line 4, in deliver
  File "D:\build\shop\outbox.py", line 27, in escape
AttributeError: no replace"#;
    assert_eq!(hits(shop(), trace), ["render:27", "Outbox.flush:22", "main:7"]);
    assert_eq!(search(shop(), trace).notes, ["Outside this project: 2 frames."]);
}

#[test]
fn a_frame_whose_line_has_moved_is_found_by_name() {
    let trace = "File \"/srv/shop/outbox.py\", line 11, in flush";
    assert_eq!(hits(shop(), trace), ["Outbox.flush"]);
    assert!(search(shop(), trace).notes[0].contains("another version"));
}

#[test]
fn traces_of_each_language_reach_their_source() {
    let index = index_of(&[
        ("lib/queue.js", "class Queue {\n  push(item) {\n    item.check();\n  }\n}\n"),
        (
            "src/main/java/shop/Queue.java",
            "package shop;\nclass Queue {\n  void push() {\n    fail();\n  }\n}\n",
        ),
        ("src/queue.rs", "impl Queue {\n    fn push(&self) {\n        panic!();\n    }\n}\n"),
        ("mail/queue.go", "package mail\n\nfunc (q *Queue) Push() {\n\tpanic(1)\n}\n"),
        ("Shop/Queue.cs", "class Queue {\n  void Push() {\n    throw null;\n  }\n}\n"),
    ]);
    for (trace, expected) in [
        (
            "Error\n    at Queue.push (/app/lib/queue.js:3:10)\n    at x (/app/node_modules/q/lib/queue.js:3:1)",
            "lib/queue.js:3",
        ),
        (
            "E\n\tat java.util.Queue.add(Queue.java:4)\n\tat shop.Queue.push(Queue.java:4)",
            "src/main/java/shop/Queue.java:4",
        ),
        ("   0: shop::queue::Queue::push\n        at /ci/shop/src/queue.rs:3:9", "src/queue.rs:3"),
        (
            "goroutine 1 [running]:\nshop/mail.(*Queue).Push(0x0)\n\t/go/src/shop/mail/queue.go:4 +0x1d",
            "mail/queue.go:4",
        ),
        ("E\n   at Shop.Queue.Push() in C:\\agent\\Shop\\Queue.cs:line 3", "Shop/Queue.cs:3"),
    ] {
        let response = search(Searcher::new(&index), trace);
        let [hit] = &response.hits[..] else { panic!("{trace}: {:?}", response.hits) };
        assert_eq!(format!("{}:{}", hit.symbol.path, hit.matches[0].line), expected);
        assert_eq!(
            (response.kind, hit.symbol.name.to_lowercase()),
            (QueryKind::StackTrace, "push".into())
        );
        assert_eq!(hit.reasons.len(), 1, "{trace}");
    }
}

#[test]
fn more_like_this_finds_kin_and_not_the_example() {
    let found = hits(shop(), "like:shop/outbox.py:14");
    assert!(!found.is_empty() && !found.contains(&"Outbox.send".into()), "{found:?}");
    assert!(
        shop()
            .search(&request("like:nothing"), None)
            .unwrap_err()
            .to_string()
            .contains("not found")
    );
}

#[test]
fn an_address_finds_its_function_and_then_the_callers() {
    let listing = "\
a.out:     file format elf64-x86-64


Disassembly of section .text:

0000000000401000 <check>:
  401000:\t55                   \tpush   %rbp
  401001:\t31 c0                \txor    %eax,%eax
  401003:\tc3                   \tret

0000000000401004 <main>:
  401004:\te8 f7 ff ff ff       \tcall   401000 <check>
  401009:\tc3                   \tret
";
    let index = index_of(&[("a.asm", listing)]);
    let searcher = Searcher::new(&index);
    for (address, first) in [
        ("0x401001", "check:8"),
        ("0x401002", "check"),
        ("FUN_00401000", "check:6"),
        ("sub_401000", "check:6"),
    ] {
        assert_eq!(hits(searcher, address), [first, "main:12"]);
        assert_eq!(searcher.search_wants(&request(address)), None);
        assert_eq!(searcher.definition(address).unwrap().symbols[0].name, "check");
    }
    assert_eq!(hits(searcher, "what happens at 0x401009?")[0], "main:13");
    assert!(searcher.definition("0x500000").is_err());
}

#[test]
fn a_package_is_found_where_it_is_installed_and_a_namesake_file_is_not() {
    let files = [("app.py", "def run():\n    fail()\n"), ("views.py", "METHODS = [\n    1,\n]\n")];
    let trace = r#"Traceback (most recent call last):
  File "/venv/lib/python3.12/site-packages/shop/app.py", line 2, in run
  File "/venv/lib/python3.12/site-packages/other/app.py", line 1, in serve
  File "/srv/views.py", line 2, in index
KeyError: 1"#;
    assert_eq!(hits(Searcher::new(&index_of(&files)), trace), ["run:2"]);
}

#[test]
fn any_line_of_an_empty_file_gives_the_file() {
    let index = index_of(&[("empty.py", "")]);
    for place in ["empty.py:0", "empty.py:0-3", "empty.py:1"] {
        assert_eq!(search(Searcher::new(&index), place).notes, ["empty.py has only 0 lines."]);
    }
}
