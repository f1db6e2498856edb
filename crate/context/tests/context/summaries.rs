use dowse_context::{
    SummariesRequest, UnsummarisedRequest, summaries, summary_in, summary_request, summary_upload,
    unsummarised,
};
use dowse_index::{Key, Note, Writer};
use proptest::prelude::*;

use crate::project::{index_of, seeded};

#[test]
fn the_sentence_is_found_among_what_surrounds_it() {
    for reply in [
        "Sends the mail.",
        "Sure! Sends the mail. It is neat.",
        "Sure, sends the mail.",
        "Sure thing! 😀 Sends the mail.",
        "Of course.\n\nSends the mail.\n\nLet me know if you need more!",
        "Certainly! Here’s a one-sentence summary: Sends the mail.",
        "Great question! I'd be happy to help. Here it is:\n\"Sends the mail.\"",
        "“Sends the mail.” That is all.",
        "**Summary:** Sends the mail.",
        "**What it does**\n*Sends the mail.*",
        "## What it does\n\n1. Sends the mail.\n2. Returns.",
        "The function does this:\n- Sends the mail.",
        "Sends the\nmail.",
        "```text\nSends the mail.\n```",
        "```python\ndef send(mail):\n    return mail\n```\nSends the mail.",
        "def send(mail):\n    count = 1\n    post(mail, count)\n\nSends the mail.",
        "What does it do? Sends the mail.",
    ] {
        assert_eq!(summary_in(reply).as_deref(), Some("Sends the mail."), "{reply:?}");
    }
}

#[test]
fn a_sentence_is_kept_whole() {
    for reply in [
        "Returns the total, e.g. 1.5 for `a.b()`, or \"none\"",
        "`send_all` posts each mail.",
        "send_all posts each mail.",
        "Lets a user in.",
        "I/O is flushed.",
        "Checks one thing: that it is paid.",
        "Answers the question.",
        "Calls post(mail) twice",
    ] {
        assert_eq!(summary_in(reply).as_deref(), Some(reply));
    }
}

#[test]
fn a_reply_may_hold_no_summary() {
    for reply in [
        "",
        "Sure!",
        "OK",
        "Sure, here is the summary:",
        "I'm sorry, but I can't help with that.",
        "Could you show me the code?",
        "```js\nfunction send(mail) {\n  return mail\n}\n```",
        "```python\nfor mail in mails",
    ] {
        assert_eq!(summary_in(reply), None, "{reply:?}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    /// Otherwise its function would be asked about again and again.
    #[test]
    fn a_summary_that_was_picked_counts_as_one(
        reply in "(Sure|here|It sends|mail|é|f\\(x\\)|[ \n.,:;!?\"”*#`={。]| |```){0,24}"
    ) {
        if let Some(summary) = summary_in(&reply) {
            prop_assert!(!summary.contains('\n') && summary_in(&summary).is_some(), "{summary:?}");
        }
    }
}

/// With these summaries of `send` and `bill`, and their keys.
fn summarised(texts: [&str; 2]) -> (Writer, [Key; 2]) {
    let mut index = index_of(&[
        ("a/mail.py", "def send():\n    return post(password=\"hunter2-swordfish\")\n"),
        ("b/money.py", "\ndef bill():\n    return 2\n"),
    ]);
    let keys = ["send", "bill"].map(|name| index.chunk(index.named(name)[0]).content_key());
    let notes = texts.map(|text| Note { summary: Some(text.into()), ..Note::default() });
    index.add_notes(keys.into_iter().zip(notes));
    (index, keys)
}

fn listed(index: &Writer, filter: &str, top: usize) -> (Vec<String>, usize, usize) {
    let found = summaries(index, &SummariesRequest { filter: filter.into(), top });
    let rows = found.rows.iter().map(|r| format!("{}:{} {} {}", r.path, r.line, r.name, r.summary));
    (rows.collect(), found.matching, found.total)
}

#[test]
fn summaries_are_listed_and_filtered() {
    let (index, _) = summarised(["Posts it.", "Charges it."]);
    assert_eq!(listed(&index, "", 1), (vec!["a/mail.py:1 send Posts it.".into()], 2, 2));
    let filtered = listed(&index, "MONEY charges", 9);
    assert_eq!(filtered, (vec!["b/money.py:2 bill Charges it.".into()], 1, 2));
}

#[test]
fn removing_a_summary_leaves_the_rest_of_the_note_and_the_other_summaries() {
    let (mut index, [send, _]) = summarised(["Posts it.", "Charges it."]);
    index.add_notes([(send, Note { inferred_type: Some("Mail".into()), ..Note::default() })]);
    index.remove_summaries(|key| key == send);
    assert_eq!(listed(&index, "", 9).0, ["b/money.py:2 bill Charges it."]);
    assert!(index.card(index.named("send")[0]).to_lowercase().ends_with("type: mail"));
    assert_eq!(summary_upload(&index).unwrap().texts, 1);
}

#[test]
fn a_summary_can_be_asked_for_again() {
    let (index, [send, _]) = summarised(["Posts it.", "Charges it."]);
    let request = summary_request(&index, &send.to_string()).unwrap().unwrap();
    let text = "send in a/mail.py:\n\ndef send():\n    return post(password=\"[REDACTED]\")";
    assert_eq!((request.key, request.text.into_string()), (send, text.to_owned()));
    assert!(summary_request(&index, "no key").unwrap().is_none());
}

#[test]
fn a_stored_greeting_is_no_summary() {
    let (index, [send, _]) = summarised(["Sure!", "Charges it."]);
    let waiting = unsummarised(&index, &UnsummarisedRequest { top: 9, except: vec![] }).unwrap();
    assert_eq!((waiting.waiting, waiting.requests[0].key), (1, send));
}
