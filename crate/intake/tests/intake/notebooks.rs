use dowse_intake::decode;
use dowse_types::FileEntry;
use serde_json::{Value, json};

fn read(json: &str) -> Result<String, String> {
    let entry = FileEntry { path: "Report.IPYNB".to_owned(), ..FileEntry::default() };
    decode(&entry, json.as_bytes()).map_err(|skipped| skipped.reason)
}

fn notebook() -> Value {
    json!({ "nbformat": 4, "cells": [
        { "cell_type": "markdown", "source": ["# Sales\n", "\n", "By month."] },
        { "cell_type": "code", "source": [] },
        {
            "cell_type": "code",
            "outputs": [{ "data": { "image/png": "iVBORw0KGgo" }, "text": ["printed\n"] }],
            "source": ["%%time\n", "def total(rows):\r\n", "    !ls\n", "    return sum(rows)"],
        },
        { "cell_type": "code", "source": "x = 1\ny = x\n" },
    ] })
}

const SCRIPT: &str = "# %% [markdown]\n# # Sales\n\n# By month.\n\
    # %%\n# %%time\ndef total(rows):\n    # !ls\n    return sum(rows)\n\
    # %%\nx = 1\ny = x\n";

#[test]
fn cells_are_kept_and_outputs_dropped() {
    assert_eq!(read(&notebook().to_string()).as_deref(), Ok(SCRIPT));
}

#[test]
fn each_line_keeps_its_number_in_the_file() {
    let saved = format!("{:#}", notebook());
    let script = read(&saved).unwrap();
    let filled = |text: &str| Vec::from_iter(text.lines().filter(|l| !l.is_empty())).join("\n");
    assert_eq!(filled(&script), filled(SCRIPT));
    for words in ["Sales", "By month", "def total", "return sum", "x = 1"] {
        let line_in = |text: &str| text.lines().position(|line| line.contains(words));
        assert_eq!(line_in(&script), line_in(&saved), "{words}");
    }
}

#[test]
fn a_broken_notebook_is_named() {
    assert!(read("{\"cells\": [\n<<<<<<< HEAD").unwrap_err().contains("line 2"));
    assert!(read("{\"worksheets\": []}").unwrap_err().contains("version 4"));
    assert_eq!(read("").as_deref(), Ok(""));
}
