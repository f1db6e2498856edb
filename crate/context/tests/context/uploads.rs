use dowse_context::{
    SummaryRequest, UnsummarisedRequest, embedding_upload, estimate_tokens, summary_upload,
    unsummarised,
};
use dowse_index::{Note, Writer};
use dowse_types::ChunkMode;

use crate::project::index_of;

const CODE: &str = r#"def rare():
    return common()


def other():
    """Has a doc."""
    return common()


def common():
    return login(password="hunter2-swordfish")
"#;

fn project() -> Writer {
    index_of(&[("app.py", CODE), ("tests/test_app.py", "def test_rare():\n    pass\n")])
}

fn waiting(index: &Writer) -> Vec<SummaryRequest> {
    unsummarised(index, &UnsummarisedRequest { top: 10, except: Vec::new() }).unwrap().requests
}

/// What a local embedder reads, and all that a remote one is sent.
fn texts_to_embed(file: (&str, &str)) -> (Vec<String>, String) {
    let mut index = index_of(&[file]);
    index.set_mode(ChunkMode::Full);
    let texts = index.take_texts(usize::MAX);
    let masked = index.read_masked_texts(&texts).unwrap();
    (index.read_texts(&texts).unwrap(), masked.iter().map(|text| format!("{text}\n")).collect())
}

#[test]
fn undocumented_functions_come_by_importance_and_masked() {
    let texts: Vec<_> = waiting(&project()).into_iter().map(|request| request.text).collect();
    assert_eq!(
        texts,
        [
            "common in app.py:\n\ndef common():\n    return login(password=\"[REDACTED]\")",
            "rare in app.py:\n\ndef rare():\n    return common()",
        ]
    );
}

#[test]
fn a_summary_joins_the_card_and_is_not_asked_for_again() {
    let mut index = project();
    let before = summary_upload(&index).unwrap();
    let note = Note { summary: Some("Logs in.".into()), ..Note::default() };
    index.add_notes([(waiting(&index)[0].key, note)]);

    let after = summary_upload(&index).unwrap();
    assert_eq!((before.texts, after.texts), (2, 1));
    assert!(after.tokens < before.tokens);
    assert!(index.card(index.named("common")[0]).ends_with("Model-written summary: Logs in."));
}

#[test]
fn a_function_can_be_passed_over() {
    let index = project();
    let keys: Vec<_> = waiting(&index).iter().map(|request| request.key).collect();
    let rest =
        unsummarised(&index, &UnsummarisedRequest { top: 10, except: vec![keys[0]] }).unwrap();
    assert_eq!((rest.waiting, rest.requests[0].key), (1, keys[1]));
}

#[test]
fn the_amount_shown_covers_what_an_embedder_is_sent() {
    for mode in [ChunkMode::Signature, ChunkMode::Full] {
        let mut index = project();
        index.set_mode(mode);
        let upload = embedding_upload(&index).unwrap();
        let texts = index.take_texts(usize::MAX);
        let sent = index.read_texts(&texts).unwrap();
        assert_eq!(upload.texts, sent.len());
        assert!(upload.tokens >= sent.iter().map(|text| estimate_tokens(text)).sum());
    }
}

#[test]
fn no_word_of_a_secret_leaves_in_a_card_or_a_body() {
    let code =
        "def log_in():\n    password = \"walrus-trombone-77\"\n    return gateway(password)\n";
    let (plain, masked) = texts_to_embed(("a.py", code));
    assert_eq!(plain.iter().filter(|text| text.contains("walrus")).count(), 2);
    assert!(masked.contains("gateway") && !masked.contains("walrus"), "{masked}");
}

#[test]
fn a_secret_that_only_its_whole_file_shows_does_not_leave() {
    let key = "walrus/trombone/walrus/trombone/walrus/trombone\n".repeat(400);
    let code = format!("KEY = '''-----BEGIN PRIVATE KEY-----\n{key}-----END PRIVATE KEY-----'''\n");
    for file in [("db.yml", "gateway:\n  password: walrus\n"), ("gateway.py", &code)] {
        let (plain, masked) = texts_to_embed(file);
        assert!(plain.concat().contains("walrus"));
        assert!(masked.contains("gateway") && !masked.contains("walrus"), "{masked}");
    }
}
