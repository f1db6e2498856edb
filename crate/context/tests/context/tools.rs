use dowse_context::{
    ToolCall, ToolResult, call_tool, estimate_tokens, tool_definitions, tool_scan,
};
use serde_json::{Value, json};

use crate::project::*;

pub fn call(name: &str, arguments: Value) -> ToolResult {
    call_tool(shop(), &ToolCall { name: name.into(), arguments, ..ToolCall::default() }, None)
}

#[track_caller]
fn check(name: &str, arguments: Value, expected: &[&str]) {
    let result = call(name, arguments);
    assert!(!result.is_error, "{}", result.text);
    for expected in expected {
        assert!(result.text.contains(expected), "{expected} in {}", result.text);
    }
}

#[test]
fn the_search_comes_first_and_takes_a_query() {
    let tools = tool_definitions();
    assert_eq!(tools[0].name, "search_semantic_codebase");
    assert_eq!(tools[0].input_schema["required"], json!(["query"]));
    for tool in tools {
        for (name, property) in tool.input_schema["properties"].as_object().unwrap() {
            assert!(property["type"].is_string() && property["description"].is_string(), "{name}");
        }
        assert_eq!(tool.output_schema["required"], json!(["blocks", "notes"]));
    }
}

#[test]
fn a_tiny_budget_does_not_empty_a_result_that_the_host_has_room_for() {
    let arguments = json!({"target": "Outbox.send", "budget": 10});
    let hosted = |room| {
        let (name, arguments) = ("callers".into(), arguments.clone());
        call_tool(
            shop(),
            &ToolCall { name, arguments, budget: Some(room), line_numbers: false },
            None,
        )
    };
    assert_eq!(hosted(2000).text, call("callers", json!({"target": "Outbox.send"})).text);
    assert!(!hosted(2000).is_error && hosted(20).tokens <= 20);
}

#[test]
fn a_target_may_be_the_label_that_a_result_gave_it() {
    let text = |tool, target: &str| call(tool, json!({ "target": target })).text;
    let read = text("read", "Outbox.send");
    let label = read.lines().find(|line| line.starts_with("shop/outbox.py:")).unwrap();
    assert!(label.contains(" Outbox.send"), "{label}");
    for tool in ["callers", "callees", "references", "impact"] {
        assert_eq!(text(tool, label), text(tool, "Outbox.send"), "{tool}");
    }
    assert!(!call("read", json!({"target": "web/my cart.ts:1-2 total"})).is_error);
}

#[test]
fn references_come_under_their_kinds_and_mentions_on_request() {
    let expected = ["## Writes", "self.queue = []", "## Reads", "for message in self.queue"];
    check("references", json!({"target": "Outbox.queue"}), &expected);
    check("references", json!({"target": "SMTP_PASSWORD"}), &["no other indexed line"]);
    let mentions = json!({"target": "Mailer.deliver", "mentions": true});
    check("references", mentions, &["## Callers", "self.mailer.deliver(body)"]);
}

#[test]
fn routes_are_listed_and_are_entry_points_of_the_map() {
    let route = |at| format!("app.get('/items/{at}/:id', function item{at}() {{}});\n");
    let app =
        "const app = require('express')();\n".to_owned() + &String::from_iter((0..200).map(route));
    let app = app + "function pay() {}\napp.post('/pay', pay);\n";
    let index = index_of(&[("app.js", &app)]);
    let text = |name: &str, arguments| {
        let call = ToolCall { name: name.into(), arguments, ..ToolCall::default() };
        call_tool(dowse_search::Searcher::new(&index), &call, None).text.into_string()
    };
    let one = text("routes", json!({"filter": "GET /items/7/9"}));
    assert_eq!(one, "## Routes\nGET /items/7/{id}: item7 at app.js:9\n");
    let apart = text("routes", json!({"filter": "POST /pay"}));
    assert_eq!(apart, "## Routes\nPOST /pay: pay at app.js:202, declared at app.js:203\n");
    assert!(text("routes", json!({"budget": 500})).contains("more routes"));
    let map = text("project_map", json!({}));
    assert!(
        map.contains("GET /items/0/{id}: item0 at app.js:2") && map.contains("more routes"),
        "{map}"
    );
}

#[test]
fn each_tool_answers_with_paths_and_lines() {
    check(
        "search_semantic_codebase",
        json!({"query": "render"}),
        &["shop/outbox.py:25-29 render", "covers 0%"],
    );
    check(
        "read",
        json!({"target": "Outbox.flush"}),
        &["shop/outbox.py:20-22", "self.send(message)"],
    );
    check(
        "read",
        json!({"path": "main.py", "start_line": "6", "end_line": 6.0}),
        &["shop/main.py:6-6 main\n"],
    );
    check(
        "outline",
        json!({"target": "Outbox"}),
        &["class Outbox", "14-18 Outbox: def send(self, message)"],
    );
    check("outline", json!({"target": "."}), &["shop/ (4 files)", "README.md (3 lines)"]);
    check(
        "callers",
        json!({"target": "render"}),
        &["shop/outbox.py:16 in Outbox.send: body = render(message)"],
    );
    check(
        "callees",
        json!({"target": "Outbox.send"}),
        &["def deliver(self, body)", "leave the project\nlen"],
    );
    check(
        "impact",
        json!({"target": "Outbox.send"}),
        &["## Tests that reach the change\ntests/test_outbox.py:5"],
    );
    check("project_map", Value::Null, &["## Modules"]);
}

#[test]
fn a_long_file_is_read_in_pages_that_join_up() {
    let (mut next, mut pages) = (1, 0);
    while next <= 363 {
        let result =
            call("read", json!({"target": format!("shop/report.py:{next}-363"), "budget": 700}));
        assert_eq!(result.shown[0].start_line, next);
        next = result.shown[0].end_line + 1;
        assert!(next > 363 || result.text.contains(&format!("read shop/report.py:{next}-363")));
        pages += 1;
    }
    assert!(pages > 2);
}

#[test]
fn a_wrong_call_says_what_to_try() {
    for (name, arguments, expected) in [
        ("grep", json!({}), "The tools are: search_semantic_codebase, read"),
        ("read", json!({}), "missing field `target`"),
        ("read", json!("{\"target\": "), "not JSON"),
        ("impact", json!({"target": "render", "hops": -1}), "`hops` must be a number"),
        ("callers", json!({"target": "rend"}), "Other names that it does have: render"),
        ("read", json!({"target": "../outside/notes.txt"}), "not in the index"),
    ] {
        let result = call(name, arguments);
        assert!(result.is_error && result.text.contains(expected), "{}", result.text);
    }
}

#[test]
fn only_a_search_for_a_pattern_has_a_scan() {
    let arguments = json!({"query": "/mess.ge/", "target": "/mess.ge/"});
    let mut search = ToolCall { name: "read".into(), arguments, ..ToolCall::default() };
    assert!(tool_scan(shop(), &search).is_none());
    search.name = "search_semantic_codebase".into();
    let mut scan = tool_scan(shop(), &search).unwrap();
    while scan.step(shop()) {}
    let aided = call_tool(shop().with_scan(&scan), &search, None);
    assert!(aided.text.contains("the pattern is on"), "{}", aided.text);
    assert_eq!(json!(aided), json!(call_tool(shop(), &search, None)));
}

#[test]
fn a_note_joins_both_forms_of_a_result_and_is_masked() {
    let mut result = call("read", json!({"target": "render"}));
    result.note("Search by meaning is down:\nhttps://me:hunter2-swordfish@embed.example said 500.");
    let note = "Search by meaning is down: https://me:[REDACTED]@embed.example said 500.";
    assert!(result.text.ends_with(&format!("\nNote: {note}\n")), "{}", result.text);
    assert_eq!(result.structured.notes, [note]);
    assert_eq!(result.tokens, estimate_tokens(&result.text));
}
