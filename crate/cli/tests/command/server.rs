//! A server's answer follows from all that was written before the call, however shortly.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
};

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_call_sees_what_was_written_just_before_it() {
    let project = Project::of(&[("a/first.py", "mark = 0\n"), ("b/other.py", "")]);
    let mut server = project.command(&["mcp"]);
    let mut server = server.env("DOWSE_MODEL", project.beside("no model")).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut ask = move |method: &str, params: Value| {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        writeln!(input, "{request}").unwrap();
        output.next().unwrap().unwrap()
    };
    let client = json!({ "name": "test", "version": "1" });
    ask(
        "initialize",
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
    );
    let mut sees = move |text: &str| {
        let arguments = json!({ "query": "/mark = [0-9]+/" });
        let call = json!({ "name": "search_semantic_codebase", "arguments": arguments });
        ask("tools/call", call).contains(text)
    };
    for round in 10..30 {
        let line = format!("mark = {round}");
        // In turn: a file that is there, and one in folders that are new.
        let path = if round % 2 == 0 { "a/first.py".into() } else { format!("b/{round}/c/new.py") };
        project.write(&path, &line);
        assert!(sees(&line), "{line}");
    }
    fs::rename(project.root().join("b"), project.root().join("moved")).unwrap();
    assert!(sees("moved/11/c/new.py"));
    project.write("moved/11/c/new.py", "mark = 40");
    assert!(sees("mark = 40"));
    project.write(".dowseignore", "moved/");
    assert!(!sees("mark = 40"));
    project.write("moved/11/c/new.py", "mark = 41");
    project.write(".dowseignore", "");
    assert!(sees("mark = 41"));
    drop(sees);
    server.wait().unwrap();
}
