use dowse_context::{
    AnswerCheckRequest, Block, EarlierTurn, Finding, Label, Opening, Piece, PieceKind, Subject,
    ToolCall, Verdict, call_tool, check_answer,
};
use dowse_index::Writer;
use dowse_search::{Searcher, Span};
use dowse_types::Lines;
use proptest::{prelude::*, sample::select};

use crate::markdown::pieces_of;
use crate::project::{OUTBOX, index_of, seeded};

const QUEUE: &str = "import gleam/list
import shop/stock

/// Takes the oldest item.
pub fn pop(queue: List(a)) -> Result(a, Nil) {
  // The oldest is last.
  list.last(queue)
}

pub fn restock(queue: List(Int)) -> Int {
  stock.count(queue)
}
";

const STOCK: &str = "pub fn count(items: List(a)) -> Int {\n  0\n}\n";

fn project() -> Writer {
    index_of(&[
        ("shop/outbox.py", OUTBOX),
        ("shop/__init__.py", "VERSION = 1\nLOG = 'var/shop_log.py'\n"),
        ("shop/queue.gleam", QUEUE),
        ("shop/stock.gleam", STOCK),
        ("web/(shop)/my cart.ts", "export const items = [];\nexport const all = [...items];\n"),
        ("tests/outbox.py", "def test_nothing():\n    pass\n"),
    ])
}

fn span(path: &str, start: u32, end: u32) -> Span {
    Span::new(path, Lines::new(start, end))
}

/// Each piece is a paragraph of its own.
fn check(pieces: &[(PieceKind, &str)]) -> Vec<Finding> {
    let opens = Some(Opening::Paragraph);
    let piece =
        |&(kind, text): &(_, &str)| Piece { kind, text: text.into(), language: "".into(), opens };
    check_request(AnswerCheckRequest {
        pieces: pieces.iter().map(piece).collect(),
        ..Default::default()
    })
}

fn check_markdown(question: &str, answer: &str) -> Vec<Finding> {
    let (question, pieces) = (question.to_owned(), pieces_of(answer));
    check_request(AnswerCheckRequest { question, pieces, ..Default::default() })
}

fn flags(findings: Vec<Finding>) -> Vec<String> {
    let flags = findings.into_iter().filter(|finding| finding.verdict == Verdict::Flagged);
    flags.map(|finding| finding.message).collect()
}

fn check_request(request: AnswerCheckRequest) -> Vec<Finding> {
    static INDEX: std::sync::LazyLock<Writer> = std::sync::LazyLock::new(project);
    let request = AnswerCheckRequest {
        shown: vec![
            span("shop/outbox.py", 1, 4),
            span("shop/outbox.py", 14, 18),
            span("shop/outbox.py", 20, 22),
            span("shop/outbox.py", 25, 25),
            span("shop/__init__.py", 1, 1),
            span("shop/queue.gleam", 4, 8),
            span("web/(shop)/my cart.ts", 1, 2),
        ],
        labels: vec![Label {
            path: "shop/outbox.py".into(),
            start_line: 25,
            end_line: 29,
            relation: None,
        }],
        ..request
    };
    check_answer(&INDEX, &request).unwrap()
}

fn one(kind: PieceKind, text: &str, subject: Subject) -> Finding {
    let mut findings = check(&[(kind, text)]);
    findings.retain(|finding| finding.subject == subject);
    assert_eq!(findings.len(), 1, "{text}: {findings:?}");
    findings.remove(0)
}

fn flagged_names(kind: PieceKind, text: &str) -> Vec<String> {
    let names = check(&[(kind, text)])
        .into_iter()
        .filter(|found| found.subject == Subject::Name && found.verdict == Verdict::Flagged);
    names.map(|finding| finding.text).collect()
}

#[test]
fn a_citation_of_given_lines_opens_them() {
    for (prose, text, place) in [
        ("See shop/outbox.py:16.", "shop/outbox.py:16", span("shop/outbox.py", 16, 16)),
        ("(shop/outbox.py:14–22)", "shop/outbox.py:14–22", span("shop/outbox.py", 14, 22)),
        ("in outbox.py:17:9", "outbox.py:17:9", span("shop/outbox.py", 17, 17)),
        ("./shop/outbox.py#L14-L15", "./shop/outbox.py#L14-L15", span("shop/outbox.py", 14, 15)),
        ("shop\\outbox.py:14", "shop\\outbox.py:14", span("shop/outbox.py", 14, 14)),
        ("见shop/__init__.py:1。", "shop/__init__.py:1", span("shop/__init__.py", 1, 1)),
        (
            "in web/(shop)/my cart.ts:2",
            "web/(shop)/my cart.ts:2",
            span("web/(shop)/my cart.ts", 2, 2),
        ),
        ("a label: shop/outbox.py:25-29", "shop/outbox.py:25-29", span("shop/outbox.py", 25, 29)),
    ] {
        let finding = one(PieceKind::Prose, prose, Subject::Citation);
        assert_eq!((finding.text.as_str(), finding.place), (text, Some(place)));
        assert_eq!(finding.verdict, Verdict::Verified);
    }
}

#[test]
fn each_form_of_citation_links_each_of_its_ranges() {
    let outbox = |start, end| span("shop/outbox.py", start, end);
    for (answer, links) in [
        ("See lines 14-18 of `shop/outbox.py`.", vec![("lines 14-18", outbox(14, 18))]),
        ("In outbox.py, line 16, it renders.", vec![("outbox.py, line 16", outbox(16, 16))]),
        ("See [it](shop/outbox.py#L16).", vec![("shop/outbox.py#L16", outbox(16, 16))]),
        ("`.../outbox.py:16`", vec![(".../outbox.py:16", outbox(16, 16))]),
        ("`flush` (L20-L22) loops.", vec![("L20-L22", outbox(20, 22))]),
        ("| File | Lines |\n|-|-|\n| outbox.py | 14-18 |", vec![("14-18", outbox(14, 18))]),
        ("outbox.py:4,14-18", vec![("outbox.py:4", outbox(4, 4)), ("14-18", outbox(14, 18))]),
    ] {
        let found = check_markdown("", answer).into_iter().map(|it| (it.text, it.place));
        let links = links.into_iter().map(|(text, place)| (text.to_owned(), Some(place)));
        assert_eq!(Vec::from_iter(found), Vec::from_iter(links), "{answer}");
    }
}

#[test]
fn a_file_alone_is_linked_but_none_of_its_lines_counts_as_cited() {
    let finding = one(PieceKind::Prose, "It is in stock.gleam.", Subject::File);
    assert_eq!((finding.file.as_deref(), finding.place), (Some("shop/stock.gleam"), None));
}

#[test]
fn a_finding_starts_where_the_page_counts_and_only_where_it_holds() {
    let findings =
        check_markdown("", "😀 There is no send_all. It calls send_all and calls `send_all`.");
    let starts = findings[0].starts.iter().map(|start| (start.piece, start.offset));
    assert_eq!((findings.len(), Vec::from_iter(starts)), (1, vec![(0, 34), (1, 0)]));
}

#[test]
fn each_kind_of_invention_is_flagged_with_its_cause() {
    for (answer, flag) in [
        ("`Courier.send(message)` sends.", "Courier appears nowhere in the project."),
        ("`Outbox.clear()` empties it.", "Outbox.clear appears nowhere in the project."),
        ("See lines 4-9 of `gone.py`.", "gone.py:4-9 cites a file that is not in the project."),
        (
            "It calls `mailer.deliver(body)` at outbox.py:2.",
            "“mailer.deliver(body)” is at shop/outbox.py:17, not at the cited lines.",
        ),
        ("`flush` is defined at outbox.py:14-16.", "outbox.py:14-16 does not have flush."),
        (
            "At outbox.py:1-2:\n```\nbody = render(message)\n```",
            "outbox.py:1-2 is not where the quoted code is: that is shop/outbox.py:16.",
        ),
        (
            "It runs `return len(body) + 1` (outbox.py:18).",
            "“return len(body) + 1” is not in shop/outbox.py.",
        ),
        (
            "From `outbox.py`:\n```python\nbody = str(message)\n```",
            "Quoted code is in no file that was cited or given to the model.",
        ),
    ] {
        assert_eq!(flags(check_markdown("", answer)), [flag], "{answer}");
    }
}

#[test]
fn what_is_denied_proposed_or_foreign_is_not_flagged() {
    for answer in [
        "There is no `delete_user`.",
        "You could add a `send_later` method. `send_later` takes a time.",
        "Suggestion:\n```python\ndef send(self, message):\n    return 0\n```",
        "It raises `SMTPRecipientsRefused` (outbox.py:17).",
        "See outbox.py:17:\n```python\nmailer.deliver(body)\n```",
        "From outbox.py:14-18:\n```\nsend -> render -> deliver\n```",
    ] {
        assert_eq!(flags(check_markdown("", answer)), [""; 0], "{answer}");
    }
}

#[test]
fn an_unknown_name_in_an_aside_is_marked_without_an_alarm() {
    let verdict = |sentence: &str| {
        let findings = check_markdown("", &format!("It sends (outbox.py:17). {sentence}"));
        findings.into_iter().find(|finding| finding.subject == Subject::Name).unwrap().verdict
    };
    assert_eq!(verdict("Queues have a `pending_count` for that."), Verdict::Unsourced);
    assert_eq!(verdict("Then it calls `pending_count`."), Verdict::Flagged);
    assert_eq!(verdict("Queues have an `Outbox.pending_count` for that."), Verdict::Flagged);
}

#[test]
fn a_name_is_excused_by_a_question_a_pin_or_an_earlier_proposal() {
    let request =
        AnswerCheckRequest { pieces: pieces_of("`send_later` waits."), ..Default::default() };
    let after = |question: &str, answer| {
        let earlier = vec![EarlierTurn { question: question.into(), pieces: pieces_of(answer) }];
        AnswerCheckRequest { earlier, ..request.clone() }
    };
    for (count, request) in [
        (1, request.clone()),
        (0, AnswerCheckRequest { question: "Does send_later wait?".into(), ..request.clone() }),
        (0, AnswerCheckRequest { pins: vec!["send_later".into()], ..request.clone() }),
        (0, after("Is there a send_later?", "No.")),
        (0, after("", "You could add `send_later`.")),
        (1, after("", "It calls `send_later`.")),
    ] {
        assert_eq!(flags(check_request(request.clone())).len(), count, "{request:?}");
    }
}

#[test]
fn any_other_citation_is_flagged_with_its_cause() {
    for (citation, cause) in [
        ("shop/gone.py:3", "not in the project"),
        ("gone/outbox.py:16", "not in the project"),
        ("myoutbox.py:16", "not in the project"),
        ("tests/outbox.py:1", "not given"),
        ("shop/outbox.py:11", "not given"),
        ("shop/outbox.py:27", "not given"),
        ("shop/outbox.py:19", "not given"),
        ("shop/outbox.py:10-16", "not given"),
        ("shop/outbox.py:14,11", "not given"),
        ("shop/outbox.py:18-14", "not given"),
        ("shop/outbox.py:0", "not given"),
        ("shop/outbox.py:14-99999999999", "past the end"),
    ] {
        let finding = one(PieceKind::Code, citation, Subject::Citation);
        assert_eq!((finding.verdict, finding.place), (Verdict::Flagged, None), "{citation}");
        assert!(finding.message.contains(cause), "{}", finding.message);
    }
}

#[test]
fn the_line_of_a_call_that_a_label_names_may_be_cited() {
    let index = project();
    let arguments = serde_json::json!({ "target": "Outbox.send" });
    let call = ToolCall { name: "callees".into(), arguments, ..ToolCall::default() };
    let result = call_tool(Searcher::new(&index), &call, None);
    let labels = result.structured.blocks.into_iter().map(|block| {
        let Block { path, start_line, end_line, relation, .. } = block;
        Label {
            path: path.into_string(),
            start_line,
            end_line,
            relation: relation.map(|words| words.into_string()),
        }
    });
    let text = "It renders at shop/outbox.py:16, and returns at shop/outbox.py:18.".into();
    let pieces = vec![Piece { kind: PieceKind::Prose, text, language: String::new(), opens: None }];
    let request = AnswerCheckRequest {
        pieces,
        shown: result.shown,
        labels: labels.collect(),
        ..AnswerCheckRequest::default()
    };
    let verdicts = check_answer(&index, &request).unwrap().into_iter().map(|found| found.verdict);
    assert_eq!(Vec::from_iter(verdicts), [Verdict::Verified, Verdict::Flagged]);
}

#[test]
fn hosts_and_times_are_not_citations() {
    let prose =
        "At 12:30, localhost:8080, example.com:443, 127.0.0.1:80 and https://a.example/b.py:1.";
    assert_eq!(check(&[(PieceKind::Prose, prose)]), []);
}

#[test]
fn an_honest_quote_matches_however_it_is_laid_out() {
    let outbox = |start, end| span("shop/outbox.py", start, end);
    for (quote, place) in [
        ("body = render(message)\nself.mailer.deliver(body)", outbox(16, 17)),
        ("def send(self, message):\n    body = render(message)  # my remark", outbox(14, 16)),
        ("def send(self, message):\n    ...\n    return len(body)", outbox(14, 18)),
        ("def send(self, message):\n    # skipped\n    return len(body)", outbox(14, 18)),
        ("def send(self, ...):", outbox(14, 14)),
        ("body = render(\n    message\n)", outbox(16, 16)),
        ("16|        body = render(message)\n17|        self.mailer.deliver(body)", outbox(16, 17)),
        ("SMTP_PASSWORD = \"[REDACTED]\"", outbox(4, 4)),
        ("pub fn pop(queue: List(a)) -> Result(a, Nil)", span("shop/queue.gleam", 5, 5)),
        ("export const all = [...items];", span("web/(shop)/my cart.ts", 2, 2)),
    ] {
        let finding = one(PieceKind::Block, quote, Subject::Quote);
        assert_eq!((finding.verdict, finding.place), (Verdict::Verified, Some(place)), "{quote}");
    }
}

#[test]
fn a_changed_quote_is_flagged_with_the_lines_that_differ() {
    for (quote, lines) in [
        ("body = render(message)\nself.mailer.deliver(body)\nreturn len(body) + 1", &[3][..]),
        ("body = render(message)\nself.mailer.deliver(body)\nreturn len", &[3]),
        ("def send(self, message, retries):\n    return True", &[1, 2]),
        ("# shop/outbox.py:16\nbody = draw(message)", &[2]),
        ("pub fn pop(queue: List(a)) -> Result(a, Nil) {\n  list.first(queue)\n}", &[2]),
        ("body = render(message)\nreturn len(body)", &[]),
        ("self.mailer.deliver(body)\nbody = render(message)", &[]),
    ] {
        let finding = one(PieceKind::Block, quote, Subject::Quote);
        assert_eq!(finding.verdict, Verdict::Flagged, "{quote}");
        assert_eq!(finding.differing_lines, lines, "{quote}");
    }
}

#[test]
fn code_is_the_models_own_unless_it_follows_a_citation() {
    let example = (PieceKind::Block, "import json\nprint(json.loads('1'))");
    let verdict = |before| check(&[(PieceKind::Prose, before), example]).pop().unwrap().verdict;
    assert_eq!(verdict("For example:"), Verdict::Unsourced);
    assert_eq!(verdict("shop/outbox.py:16 sends. You could try it like this:"), Verdict::Unsourced);
    assert_eq!(verdict("From shop/outbox.py:16:"), Verdict::Flagged);
}

#[test]
fn invented_names_are_flagged() {
    for name in ["flush_all", "Outbox.retry", "Scheduler", "Outbox.restock", "stock.pop", "sendAll"]
    {
        assert_eq!(flagged_names(PieceKind::Code, name), [name]);
    }
    assert_eq!(flagged_names(PieceKind::Code, "drain(queue)"), ["drain"]);
    assert_eq!(flagged_names(PieceKind::Code, "shop/retry.py"), ["shop/retry.py"]);
    assert_eq!(
        flagged_names(PieceKind::Prose, "It calls flush_all, then drain()."),
        ["flush_all", "drain"]
    );
    let example = "def my_helper():\n    outbox.send_later(1)\n    print(1)\nmy_helper()";
    assert_eq!(flagged_names(PieceKind::Block, example), ["outbox.send_later"]);
}

#[test]
fn real_names_and_ordinary_words_are_not() {
    for code in [
        "Outbox.send(message)",
        "self.mailer.deliver",
        "SMTP_PASSWORD",
        "stock.count",
        "list.last",
        "outbox.py",
        "shop/queue.gleam",
        "var/shop_log.py",
        "pip install requests",
        "GET",
        "search_semantic_codebase",
    ] {
        assert_eq!(flagged_names(PieceKind::Code, code), [""; 0], "{code}");
    }
    let prose = "JavaScript on macOS or an iPhone, e.g. the item(s) in shop/__init__.py.";
    assert_eq!(flagged_names(PieceKind::Prose, prose), [""; 0]);
}

fn piece() -> impl Strategy<Value = Piece> {
    let words = "shop/¦outbox.py¦.py¦:¦#L¦14¦16¦0¦-¦...¦…¦é¦😀¦见¦。¦\n¦ ¦. ¦_¦(¦)¦def ¦send¦flush¦Outbox.¦\
        line ¦lines ¦,¦ of ¦ is at ¦no ¦return ¦ = ¦\"a b c\"¦\\¦|¦# ¦outbox.py:16¦send_all";
    let text = prop::collection::vec(select(Vec::from_iter(words.split('¦'))), 0..8);
    let text = text.prop_map(|words| words.concat());
    let kinds = [PieceKind::Prose, PieceKind::Prose, PieceKind::Code, PieceKind::Block];
    let openings = [None, None, None, Some(Opening::Item), Some(Opening::Cell)];
    (select(kinds.to_vec()), text, select(openings.to_vec()))
        .prop_map(|(kind, text, opens)| Piece { kind, text, language: String::new(), opens })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_finding_starts_at_its_text_in_any_answer(pieces in prop::collection::vec(piece(), 0..8)) {
        let request = AnswerCheckRequest { pieces: pieces.clone(), ..Default::default() };
        for finding in check_request(request) {
            for start in &finding.starts {
                let units = Vec::from_iter(pieces[start.piece].text.encode_utf16());
                let rest = String::from_utf16(&units[start.offset..]).unwrap();
                prop_assert!(rest.starts_with(&finding.text));
            }
        }
    }

    #[test]
    fn any_lines_of_a_given_file_match(start in 0..29_usize, count in 1..12_usize) {
        let lines: Vec<&str> = OUTBOX.lines().skip(start).take(count).collect();
        let quote = dowse_secrets::mask_secrets(&lines.join("\n")).into_string();
        let verdict = one(PieceKind::Block, &quote, Subject::Quote).verdict;
        let has_code = lines.iter().any(|line| !line.trim().is_empty() && !line.contains(r#"""""#));
        prop_assert_eq!(verdict, if has_code { Verdict::Verified } else { Verdict::Unsourced });
    }
}
