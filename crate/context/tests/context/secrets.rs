//! One secret is planted wherever text is taken from, and looked for in all that leaves.

use std::sync::LazyLock;

use dowse_context::{
    ContextRequest, MapRequest, ToolCall, UnsummarisedRequest, call_tool, pack, project_map,
    tool_definitions, unsummarised,
};
use dowse_index::{Note, Writer};
use dowse_search::Searcher;
use dowse_types::ChunkMode;
use serde_json::json;

use crate::project::index_of;

const VAULT: &str = r#"API_TOKEN = "walrus-Trombone-77"


def unlock(door, password="walrus-Trombone-77"):
    """Opens postgres://admin:walrus-Trombone-77@db.example/vault for a door. Then waits."""
    return turn(door)


def relock(
    door,
    password="walrus-Trombone-77",
):
    return unlock(door, password="walrus-Trombone-77")


def turn(door):
    """Turns the key
    -----BEGIN PRIVATE KEY-----
    walrus/Trombone/77/walrus/Trombone/77/walrus/Trombone/77/walrus

    walrus/Trombone/77/walrus/Trombone/77/walrus/Trombone/77/walrus
    -----END PRIVATE KEY-----
    """
    return door


def main():
    relock("front")
"#;

const README: &str = "# Vault

The vault is at postgres://admin:walrus-Trombone-77@db.example/vault for all doors.

## Using postgres://admin:walrus-Trombone-77@db.example/vault

Unlock the door.
";

const TEST: &str = r#"from vault import unlock


def test_unlock():
    unlock("back", password="walrus-Trombone-77")
"#;

const ROUTES: &str = r#"from flask import Flask

app = Flask(__name__)
PASSWORD = "walrus-Trombone"


@app.get("/door/" + PASSWORD)
def by_constant(): pass


@app.get("/door;password=walrus-Trombone-77")
def by_literal(): pass
"#;

fn vault() -> Searcher<'static> {
    static INDEX: LazyLock<Writer> = LazyLock::new(|| {
        let mut index = index_of(&[
            ("README.md", README),
            ("db.yml", "door:\n  password: walrus-Trombone-77\n"),
            ("routes.py", ROUTES),
            ("tests/test_vault.py", TEST),
            ("vault.py", VAULT),
        ]);
        let inferred_type = Some("Literal['walrus-Trombone-77']".into());
        let constant = index.chunk(index.named("API_TOKEN")[0]).content_key();
        index.add_notes([(constant, Note { inferred_type, ..Note::default() })]);
        index
    });
    Searcher::new(&INDEX)
}

const TARGETS: &[&str] = &[
    "unlock",
    "relock",
    "turn",
    "API_TOKEN",
    "vault.py",
    "README.md",
    "README.md:7",
    "db.yml",
    "door",
    "/password/",
    "\"postgres\"",
    "kind:section",
    "kind:function",
    ".",
];

#[track_caller]
fn assert_masked(answer: &impl serde::Serialize) -> bool {
    let all = serde_json::to_string(answer).unwrap();
    assert!(!all.contains("walrus") && !all.contains("Trombone"), "{all}");
    all.contains("[REDACTED]")
}

fn tool(name: &str, target: &str, budget: usize) -> dowse_context::ToolResult {
    let arguments = json!({ "query": target, "target": target, "budget": budget });
    call_tool(vault(), &ToolCall { name: name.into(), arguments, ..ToolCall::default() }, None)
}

#[test]
fn every_tool_meets_the_secret_and_none_gives_it_away() {
    for definition in tool_definitions() {
        let mut has_met_it = false;
        for target in TARGETS {
            for budget in [150, 400, 4000] {
                has_met_it |= assert_masked(&tool(&definition.name, target, budget));
            }
        }
        assert!(has_met_it, "{}", definition.name);
    }
}

#[test]
fn context_the_map_and_summaries_do_not_either() {
    for target in TARGETS {
        for mode in [ChunkMode::Signature, ChunkMode::Full] {
            let request =
                ContextRequest { query: (*target).into(), mode: Some(mode), ..Default::default() };
            assert_masked(&pack(vault(), &request, None).unwrap());
        }
    }
    assert!(assert_masked(&project_map(vault(), &MapRequest::default()).unwrap()));
    let request = UnsummarisedRequest { top: 10, except: Vec::new() };
    assert!(assert_masked(&unsummarised(vault().index(), &request).unwrap()));
}

#[test]
fn signatures_and_docs_show_what_reading_shows() {
    let (outline, read) = (tool("outline", "vault.py", 4000), tool("read", "vault.py", 4000));
    for shown in [
        r#"API_TOKEN = "[REDACTED]""#,
        r#"def unlock(door, password="[REDACTED]")"#,
        "Opens postgres://admin:[REDACTED]@db.example/vault for a door.",
    ] {
        assert!(outline.text.contains(shown), "{shown} in {}", outline.text);
        assert!(read.text.contains(shown), "{shown} in {}", read.text);
    }
    assert!(
        outline.text.contains("def relock(door, password=\"[REDACTED]\")\n"),
        "{}",
        outline.text
    );
}

#[test]
fn what_only_the_syntax_tree_shows_is_masked_by_every_tool() {
    let code = r#"def connect(host, password):
    """Connects, as in
    password: walrus
    """


def main(door=connect("db", "Trombone")):
    return door
"#;
    let index = index_of(&[("db.py", code)]);
    for name in ["read", "outline", "search_semantic_codebase", "project_map"] {
        let arguments = json!({ "query": "connect main", "target": "db.py" });
        let call = ToolCall { name: name.into(), arguments, ..ToolCall::default() };
        assert!(assert_masked(&call_tool(Searcher::new(&index), &call, None)), "{name}");
    }
}
