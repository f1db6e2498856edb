use dowse_search::{CallPathRequest, Certainty, ImpactRequest, NameAt, Reference, Searcher};

use crate::project::*;

fn defined(target: &str) -> Vec<String> {
    let symbols = shop().definition(target).unwrap().symbols.into_iter();
    symbols.map(|symbol| format!("{}:{}", symbol.path, symbol.line)).collect()
}

fn show(calls: &[Reference]) -> Vec<String> {
    let show = |call: &Reference| {
        let to = call.to.as_ref().map_or(&call.name, |to| &to.qualified_name);
        let confidence = format!("{:?}", call.confidence).to_lowercase();
        format!("{}:{} {confidence} {to}", call.from.qualified_name, call.line)
    };
    calls.iter().map(show).collect()
}

#[test]
fn a_target_can_be_written_in_many_ways() {
    for target in [
        "Outbox.send",
        "Outbox::send",
        "`Outbox#send`",
        "shop.outbox.Outbox.send()",
        "outbox.py:send",
        "shop/outbox.py::Outbox::send",
        "shop/outbox.py:17",
    ] {
        assert_eq!(defined(target), ["shop/outbox.py:14"], "{target}");
    }
    assert_eq!(defined("send").len(), 2);
    assert_eq!(defined("escape"), ["shop/outbox.py:26"]);
    assert_eq!(defined("build_report"), ["shop/report.py:1"]);
}

#[test]
fn an_unknown_name_is_not_found_however_near() {
    for target in ["sen", "Send", "Mailer.send", "rendr", "shop/nothing.py:3", "outbox.py:999"] {
        let error = shop().callers(target).unwrap_err().to_string();
        assert!(error.contains("not found"), "{target}: {error}");
    }
    assert!(shop().file("logo.png").unwrap_err().to_string().contains("is not indexed"));
}

#[test]
fn callers_and_callees_have_each_calls_own_line() {
    let callers = shop().callers("Outbox.flush").unwrap().calls;
    assert_eq!(
        show(&callers),
        ["main:7 resolved Outbox.flush", "test_flush_empties_the_queue:5 resolved Outbox.flush"]
    );
    assert_eq!(callers[0].text, "outbox.flush()");
    assert_eq!(
        show(&shop().callees("Outbox.send").unwrap().calls),
        [
            "Outbox.send:16 resolved render",
            "Outbox.send:17 resolved Mailer.deliver",
            "Outbox.send:18 external len"
        ]
    );
    assert_eq!(
        show(&shop().callers("escape").unwrap().calls),
        ["render:29 resolved render.escape"]
    );
}

#[test]
fn impact_stops_at_its_hops_and_sets_tests_apart() {
    let reached = |hops| {
        let impact =
            shop().impact(&ImpactRequest { target: "deliver".into(), hops: Some(hops) }).unwrap();
        let callers =
            impact.callers.iter().map(|caller| format!("{} {}", caller.hops, caller.symbol.name));
        (callers.collect::<Vec<_>>().join(", "), impact.tests.len())
    };
    assert_eq!(reached(1), ("1 send".into(), 0));
    assert_eq!(reached(3), ("1 send, 2 flush, 3 main".into(), 1));
}

#[test]
fn impact_names_the_overrides() {
    let code = "class Base:\n    def run(self): ...\n\nclass Job(Base):\n    def run(self): ...\n";
    let request = ImpactRequest { target: "Base.run".into(), hops: None };
    let impact = Searcher::new(&index_of(&[("a.py", code)])).impact(&request).unwrap();
    assert_eq!(impact.notes[0], "Extended or overridden by: Job.run.");
}

#[test]
fn a_path_follows_calls_one_way() {
    let path = |from: &str, to: &str| {
        show(
            &shop().call_path(&CallPathRequest { from: from.into(), to: to.into() }).unwrap().calls,
        )
    };
    assert_eq!(
        path("main", "render"),
        [
            "main:7 resolved Outbox.flush",
            "Outbox.flush:22 resolved Outbox.send",
            "Outbox.send:16 resolved render"
        ]
    );
    assert_eq!(path("render", "main"), [""; 0]);
}

#[test]
fn a_clicked_name_leads_where_the_graph_says() {
    let click = |line, name: &str| {
        let found = shop()
            .definition_at(&NameAt {
                path: "shop/outbox.py".into(),
                line,
                column: None,
                name: name.into(),
            })
            .unwrap();
        (
            found.confidence,
            found
                .symbols
                .into_iter()
                .map(|symbol| symbol.qualified_name)
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    assert_eq!(click(22, "send"), (Certainty::Resolved, "Outbox.send".into()));
    assert_eq!(click(10, "Mailer"), (Certainty::Resolved, "Mailer".into()));
    assert_eq!(click(29, "dumps"), (Certainty::External, String::new()));
}
