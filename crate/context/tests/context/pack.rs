use dowse_context::{Block, BlockForm, Cited, Context, ContextRequest, pack, pack_scan};
use dowse_search::Searcher;
use dowse_types::ChunkMode;

use crate::project::*;

pub fn asking(query: &str, budget: usize) -> ContextRequest {
    ContextRequest { query: query.into(), budget: Some(budget), ..ContextRequest::default() }
}

fn context(query: &str, budget: usize) -> Context {
    pack(shop(), &asking(query, budget), None).unwrap()
}

#[track_caller]
fn block<'c>(context: &'c Context, name: &str) -> &'c Block {
    let found = context.blocks.iter().find(|block| *block.name == *name);
    found.unwrap_or_else(|| panic!("no {name} in {}", context.text))
}

#[test]
fn a_place_comes_as_code_and_its_callers_and_callees_as_signatures() {
    assert_eq!(
        context("outbox.py:21", 8000).text,
        "## Code
shop/outbox.py:20-22 Outbox.flush [holds line 21]
```python
    def flush(self):
        for message in self.queue:
            self.send(message)
```

## Signatures only: read their lines for the bodies
shop/main.py:5-7 def main() [calls Outbox.flush at line 7]
tests/test_outbox.py:4-5 def test_flush_empties_the_queue() [calls Outbox.flush at line 5]
shop/outbox.py:14-18 Outbox: def send(self, message) — Sends one message. [called by Outbox.flush]
"
    );
}

#[test]
fn full_mode_gives_the_bodies_of_callers() {
    let request = ContextRequest { mode: Some(ChunkMode::Full), ..asking("outbox.py:21", 8000) };
    assert!(block(&pack(shop(), &request, None).unwrap(), "main").code.contains("outbox.flush()"));
}

#[test]
fn a_named_symbol_brings_its_callers_and_callees() {
    let context = context("how does render work?", 8000);
    assert_eq!(context.blocks[0].name, "render");
    assert_eq!(block(&context, "Outbox.send").relation.as_deref(), Some("calls render at line 16"));
}

#[test]
fn a_hit_in_a_split_function_gives_all_of_it_or_says_how_to_read_the_rest() {
    let whole = context("zanzibar", 8000);
    assert_eq!((whole.blocks[0].start_line, whole.blocks[0].end_line), (1, 363));
    let part = context("zanzibar", 600);
    assert!(part.text.contains("read shop/report.py:1-363 for the rest"), "{}", part.text);
    assert!(part.blocks[0].code.contains("zanzibar_surcharge"), "{}", part.text);
}

#[test]
fn code_is_cut_only_between_statements() {
    for budget in (200..1500).step_by(37) {
        let code = &context("report.py:100", budget).blocks[0].code;
        assert!(code.contains("rows[32]"), "{code}");
        assert_eq!(code.matches('(').count(), code.matches(')').count(), "{code}");
    }
}

#[test]
fn secrets_are_masked_and_lines_keep_their_numbers() {
    let request = ContextRequest { line_numbers: true, ..asking("@shop/outbox.py @deliver", 8000) };
    let text = pack(shop(), &request, None).unwrap().text;
    assert!(text.contains("\n4|SMTP_PASSWORD = \"[REDACTED]\"\n"), "{text}");
    assert!(
        text.contains(r#"connect("smtp://shop:[REDACTED]@mail.example", password="[REDACTED]")"#)
    );
}

#[test]
fn code_cannot_close_its_own_fence() {
    assert!(context("@addItem", 8000).text.contains("\n````typescript\n"));
}

#[test]
fn pins_come_first_and_a_bad_one_is_named() {
    let pins = vec!["web/my cart.ts:6-8".into(), "Missing".into()];
    let context =
        pack(shop(), &ContextRequest { pins, ..asking("deliver mail", 8000) }, None).unwrap();
    assert_eq!((&*context.blocks[0].name, context.blocks[0].start_line), ("send", 6));
    assert!(context.notes.iter().any(|note| note.contains("does not define \"Missing\"")));
}

#[test]
fn a_mistyped_mention_is_named_and_a_pasted_decorator_is_no_pin() {
    let context = context("is @Outbox.sned like @render?\n```\n@deliver\n```", 8000);
    let [wrong, right] = &context.pins[..] else { panic!("{:?}", context.pins) };
    assert!(wrong.problem.as_ref().unwrap().contains("does not define \"Outbox.sned\""));
    assert!(context.text.contains("Note: @Outbox.sned is not pinned."), "{}", context.text);
    assert_eq!((&*right.target, &right.problem, right.is_cut), ("render", &None, false));
}

#[test]
fn a_pin_is_whole_beside_one_within_it_or_says_that_it_was_cut() {
    let cuts =
        |query| -> Vec<bool> { context(query, 900).pins.iter().map(|it| it.is_cut).collect() };
    assert_eq!(cuts("@Outbox.flush @shop/outbox.py"), [false, false]);
    assert_eq!(cuts("@render @shop/report.py"), [false, true]);
}

fn cited(path: &str, line: u32, name: &str) -> Cited {
    Cited { path: path.into(), start_line: line, end_line: line, name: name.into() }
}

fn after(cited: Cited, query: &str, budget: usize) -> Context {
    pack(shop(), &ContextRequest { cited: vec![cited], ..asking(query, budget) }, None).unwrap()
}

#[test]
fn cited_code_stays_whatever_the_wording() {
    for query in [
        "Explain that in simpler terms please, step by step",
        "What error does the user see in that case?",
        "Thanks.\nWho calls it?",
        "e quem chama isso?",
        "/total/",
        "give me an overview",
        "",
    ] {
        let context = after(cited("shop/outbox.py", 22, ""), query, 8000);
        let flush = block(&context, "Outbox.flush");
        assert_eq!((flush.start_line, flush.form), (20, BlockForm::Code), "{query}");
        assert_eq!(flush.relation.as_deref(), Some("cited earlier"), "{query}");
    }
    let context = after(cited("shop/outbox.py", 22, ""), "Thanks.\nWho calls it?", 8000);
    assert_eq!(block(&context, "main").relation.as_deref(), Some("calls Outbox.flush at line 7"));
}

#[test]
fn a_new_topic_is_searched_for_however_long_the_cited_code_is() {
    let context = after(cited("shop/report.py", 100, ""), "and what about addItem?", 1200);
    assert!(context.blocks[0].code.contains("rows[32]"), "{}", context.text);
    let best = &context.blocks[context.best_hit.unwrap()];
    assert_eq!((&*best.name, best.form), ("addItem", BlockForm::Code));
}

#[test]
fn cited_code_is_found_again_after_an_edit_or_passed_over() {
    let names = |cited| -> Vec<String> {
        let blocks = after(cited, "", 8000).blocks.into_iter();
        blocks.filter(|it| it.form == BlockForm::Code).map(|it| it.name.to_string()).collect()
    };
    assert_eq!(names(cited("shop/outbox.py", 15, "Outbox.flush")), ["Outbox.flush"]);
    assert_eq!(names(cited("shop/outbox.py", 15, "Outbox")), ["Outbox.send"]);
    assert!(names(cited("shop/outbox.py", 900, "gone")).is_empty());
    assert!(names(cited("shop/gone.py", 1, "")).is_empty());
}

#[test]
fn a_question_about_the_whole_project_gets_the_map() {
    for question in ["Give me an overview", "what does this project do?"] {
        assert!(context(question, 8000).text.contains("## Entry points"), "{question}");
    }
    assert!(!context("give me an overview of the mailer", 8000).text.contains("## Entry points"));
}

#[test]
fn signatures_fit_several_times_as_many_functions_and_the_rest_is_counted() {
    let body = "    parcel = weigh(parcel, scale.tare(), rounding=UP)\n".repeat(15);
    let code: String = (0..200)
        .map(|n| format!("def ship_{n}(parcel):\n    \"\"\"Ships a parcel.\"\"\"\n{body}\n"))
        .collect();
    let index = index_of(&[("ship.py", &code)]);
    let packed = |mode| {
        pack(
            Searcher::new(&index),
            &ContextRequest { mode: Some(mode), ..asking("ship parcel", 4000) },
            None,
        )
        .unwrap()
    };
    let (signature, full) = (packed(ChunkMode::Signature), packed(ChunkMode::Full));
    assert!(
        signature.blocks.len() >= 3 * full.blocks.len(),
        "{} and {}",
        signature.blocks.len(),
        full.blocks.len()
    );
    assert!(full.blocks.iter().all(|block| block.form == BlockForm::Code));
    assert!(full.text.contains("Note: Left out, to stay within 4000 tokens"));
}

#[test]
fn a_finished_scan_packs_as_an_unaided_one_does() {
    for query in ["/mess.ge/ -path:web", "\"total\""] {
        let request = asking(query, 900);
        let mut scan = pack_scan(shop(), &request).unwrap();
        while scan.step(shop()) {}
        let aided = pack(shop().with_scan(&scan), &request, None).unwrap();
        assert!(!aided.blocks.is_empty());
        assert_eq!(aided.text, context(query, 900).text);
    }
    assert!(pack_scan(shop(), &asking("send a message", 900)).is_none());
}

#[test]
fn weak_matches_do_not_fill_the_budget() {
    let function = |n| format!("def paint_wall_{n}(brush):\n    return brush.step({n})\n\n");
    let index = index_of(&[("walls.py", &String::from_iter((0..200).map(function)))]);
    let packed = |query| pack(Searcher::new(&index), &asking(query, 24_000), None).unwrap();
    let weak = packed("where is the great wall of China on the map?");
    assert!(weak.text.contains("weak matches") && weak.blocks.len() <= 25, "{}", weak.text);
    assert!(packed("paint a wall with a brush").blocks.len() > 100);
}
