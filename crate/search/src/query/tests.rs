use super::{diff::Change, *};

/// The form, the text and the filters of a query, on one line.
fn read(typed: &str) -> String {
    let query = match Query::parse(typed) {
        Ok(query) => query,
        Err(error) => return error.to_string(),
    };
    let form = match &query.form {
        Form::Place(place) => {
            format!("Place {} {}-{}", place.path, place.lines.start, place.lines.end)
        }
        Form::Similar(target) => format!("Similar {target}"),
        other => format!("{} {}", format!("{other:?}").split('(').next().unwrap(), query.text),
    };
    let filters = query.filters.iter().map(|filter| {
        format!(
            " [{}{:?} {}]",
            if filter.negated { "not " } else { "" },
            filter.field,
            filter.value
        )
    });
    form + &filters.collect::<String>()
}

#[test]
fn tells_the_forms_apart() {
    for (typed, expected) in [
        ("  retry logic ", "Words retry logic"),
        ("retry lang:py logic -path:tests", "Words retry logic [Lang py] [not Path tests]"),
        ("path:\"my docs\" !kind:type", "Empty  [Path my docs] [not Kind type]"),
        ("def open(a, path: str) path::Path", "Words def open(a, path: str) path::Path"),
        ("lang:go \"a path:b c\" path:src/", "Exact \"a path:b c\" [Lang go] [Path src/]"),
        ("\"a path:b\"", "Exact \"a path:b\""),
        ("\"open\" or \"close\"", "Words \"open\" or \"close\""),
        ("where is \"this\" said", "Words where is \"this\" said"),
        ("/a+/ path:src/", "Regex /a+/ [Path src/]"),
        ("/a path:b/", "Regex /a path:b/"),
        ("/a+/wi lang:go", "Regex /a+/wi [Lang go]"),
        ("\"a\"w", "Exact \"a\"w"),
        ("/api/wiw", "Words /api/wiw"),
        ("/* note */", "Words /* note */"),
        ("/api/users", "Words /api/users"),
        ("app.py:120", "Place app.py 120-120"),
        ("C:\\my work\\app.ts:12:5", "Place C:\\my work\\app.ts 12-12"),
        ("src/app.py#L3-L9", "Place src/app.py 3-9"),
        ("Program.cs(12,5)", "Place Program.cs 12-12"),
        ("like:src/app.py:12 lang:py", "Similar src/app.py:12 [Lang py]"),
    ] {
        assert_eq!(read(typed), expected);
    }
}

#[test]
fn explains_what_is_wrong() {
    for (typed, expected) in [
        ("/ab(c/", "at character 3: unclosed group"),
        ("/[abc/", "at character 1: unclosed character class"),
        ("/(?=a)/", "look-around"),
        ("/(a{100}){100}/", "too large"),
        ("/a\\nb/", "within one line"),
        ("retry lang:", "lang: needs a value"),
        ("like:", "needs a symbol"),
        (&"x".repeat(MAX_QUERY_BYTES + 1), "the limit is 2000000"),
        (&"path:a ".repeat(65), "at most 64 filters"),
        (&format!("lang:{}rs", "py,".repeat(64)), "at most 64 filters"),
    ] {
        assert!(read(typed).contains(expected), "{}", read(typed));
    }
}

#[test]
fn a_repeated_repetition_keeps_its_meaning() {
    let pattern = Pattern::regex("x(?:a+)?", Switches::default()).unwrap();
    assert_eq!(pattern.matches("x xaa").collect::<Vec<_>>(), [0..1, 2..5]);
}

#[track_caller]
fn check_frames(trace: &str, expected: &[&str]) {
    for pasted in [trace.to_owned(), trace.replace('\n', "\r\n"), trace.replace('\n', " ")] {
        let Form::StackTrace(frames) = Query::parse(&pasted).unwrap().form else {
            panic!("not read as a trace: {pasted}");
        };
        let show =
            |f: &Frame| format!("{}:{} {}", f.path, f.line.unwrap_or(0), f.function.join("."));
        assert_eq!(frames.iter().map(show).collect::<Vec<_>>(), expected, "{pasted}");
    }
}

#[test]
fn reads_python_traces_from_the_end() {
    check_frames(
        "Traceback (most recent call last):\n  File \"/srv/my app/main.py\", line 9, in <module>\n    \
         run()\n  File \"C:\\app\\outbox.py\", line 12, in send\n    raise Full\nFull: no room",
        &["C:\\app\\outbox.py:12 send", "/srv/my app/main.py:9 "],
    );
}

#[test]
fn reads_javascript_traces() {
    check_frames(
        "TypeError: x is not a function\n    at Outbox.send [as post] (/my app/(shop)/outbox.js:12:5)\n    \
         at async run (file:///app/main.mjs:3:1)\n    at /app/index.js:7:9",
        &[
            "/my app/(shop)/outbox.js:12 Outbox.send",
            "file:///app/main.mjs:3 run",
            "/app/index.js:7 ",
        ],
    );
    check_frames(
        "send@http://localhost:5173/src/outbox.ts?t=1:12:5\n@http://localhost:5173/src/main.ts:3:1",
        &[
            "http://localhost:5173/src/outbox.ts?t=1:12 send",
            "http://localhost:5173/src/main.ts:3 ",
        ],
    );
}

#[test]
fn reads_java_traces() {
    check_frames(
        "java.lang.IllegalStateException: full\n\tat shop.mail.Outbox$Queue.<init>(Outbox.java:12)\n\t\
         at shop.Main.lambda$run$0(Main.java:7)\n\tat java.base/java.lang.Thread.run(Thread.java:833)",
        &[
            "shop/mail/Outbox.java:12 shop.mail.Outbox.Queue.Queue",
            "shop/Main.java:7 shop.Main.run",
            "java/lang/Thread.java:833 java.lang.Thread.run",
        ],
    );
}

#[test]
fn a_root_cause_comes_first_and_an_archive_is_no_frame() {
    check_frames(
        "shop.Failed: no mail\n\tat shop.Api.post(Api.java:5) ~[shop.jar:1]\n\t\
         at shop.Main.main(Main.java:2) [shop-1.2.jar:1.2]\n\
         Caused by: shop.Full\n\tat shop.Outbox.send(Outbox.java:9) ~[shop.jar:1]\n\t... 2 more\n\
         Caused by: java.io.IOException\n\tat shop.Disk.write(Disk.java:3) ~[classes/:na]\n\t\
         at shop.Disk.save(Disk.java:8) ~[shop.jar:1]\n\t... 3 common frames omitted",
        &[
            "shop/Disk.java:3 shop.Disk.write",
            "shop/Disk.java:8 shop.Disk.save",
            "shop/Outbox.java:9 shop.Outbox.send",
            "shop/Api.java:5 shop.Api.post",
            "shop/Main.java:2 shop.Main.main",
        ],
    );
}

#[test]
fn reads_rust_traces() {
    check_frames(
        "thread 'main' panicked at src/outbox.rs:12:9:\nfull\nstack backtrace:\n   \
         0: <shop::Outbox<T> as shop::Post>::send\n             at ./src/outbox.rs:12:9\n   \
         1:     0x55d0c0 - shop::run::{{closure}}::h0123456789abcdef\n             at /ci/src/main.rs:4:5",
        &["src/outbox.rs:12 ", "./src/outbox.rs:12 shop.Outbox.send", "/ci/src/main.rs:4 shop.run"],
    );
}

#[test]
fn reads_go_traces() {
    check_frames(
        "panic: full\n\ngoroutine 1 [running]:\nexample.com/shop/mail.(*Outbox).Send(0xc0, {0x1, 0x2})\n\t\
         /build/mail/outbox.go:12 +0x1d\nmain.main.func1()\n\t/build/main.go:8 +0x25",
        &["/build/mail/outbox.go:12 mail.Outbox.Send", "/build/main.go:8 main.main"],
    );
}

#[test]
fn reads_csharp_traces() {
    check_frames(
        "System.Exception: full\n   at Shop.Outbox.Send[T](T item) in C:\\my src\\Outbox.cs:line 12\n   \
         at Shop.Program.<Run>d__1.MoveNext() in /src/Program.cs:line 7\n   at Shop.Program.Main(String[] args)",
        &[
            "C:\\my src\\Outbox.cs:12 Shop.Outbox.Send",
            "/src/Program.cs:7 Shop.Program.Run",
            ":0 Shop.Program.Main",
        ],
    );
}

#[test]
fn reads_diffs_as_git_writes_them() {
    let files = diff::parse(
        "Subject: a change\n---\n a.sql | 2 +-\n\n\
         diff --git a/a.sql b/a.sql\nindex 1..2 100644\n--- a/a.sql\n+++ b/a.sql\n\
         @@ -3,2 +3,2 @@ heading\n--- a comment\n+++ counter\n\n\\ No newline at end of file\n\
         diff --git \"a/caf\\303\\251.py\" \"b/caf\\303\\251.py\"\nnew file mode 100644\n\
         --- /dev/null\n+++ \"b/caf\\303\\251.py\"\n@@ -0,0 +1 @@\n+path:x\n-- \n2.43.0\n\
         diff --git a/old name.py b/new name.py\nsimilarity index 100%\n",
    );
    let paths: Vec<_> = files.iter().map(|file| (file.old_path.as_deref(), file.path())).collect();
    assert_eq!(
        paths,
        [(Some("a.sql"), "a.sql"), (None, "café.py"), (Some("old name.py"), "new name.py")]
    );
    let changes =
        |at: usize| files[at].hunks[0].lines.iter().map(|line| line.0).collect::<Vec<_>>();
    assert_eq!(changes(0), [Change::Removed, Change::Added, Change::Kept]);
    assert_eq!(changes(1), [Change::Added]);
}

#[test]
fn a_prefix_may_end_in_a_colon_before_a_bare_name() {
    let files = diff::parse("--- L:top.py\n+++ R:top.py\n@@ -1 +1 @@\n+x\n");
    assert_eq!(files[0].path(), "top.py");
}

#[test]
fn a_diff_reads_the_same_with_any_prefixes() {
    let pairs =
        [("i/", "w/"), ("c/", "i/"), ("", ""), ("old/", "new/"), ("v1-", "v2-"), ("", "b/")];
    for ((old, new), path) in pairs.into_iter().flat_map(|p| [(p, "a/my b/x.py"), (p, "src/x.py")])
    {
        let (header, hunk) = (format!("diff --git {old}{path} {new}{path}"), "@@ -1 +1 @@\n+x\n");
        let files = diff::parse(&format!(
            "{header}\n--- {old}{path}\t\n+++ {new}{path}\t\n{hunk}\
             {header}\nnew file mode 100644\n--- /dev/null\n+++ {new}{path}\n{hunk}\
             {header}\ndeleted file mode 100644\n--- {old}{path}\n+++ /dev/null\n{hunk}\
             diff --git {old}y.py {new}{path}\nrename from y.py\nrename to {path}\n"
        ));
        let paths: Vec<_> =
            files.iter().map(|f| (f.old_path.as_deref(), f.new_path.as_deref())).collect();
        let path = Some(path);
        assert_eq!(
            paths,
            [(path, path), (None, path), (path, None), (Some("y.py"), path)],
            "{header}"
        );
    }
}
