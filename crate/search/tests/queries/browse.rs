use dowse_index::Writer;
use dowse_search::{CompletionRequest, FileStatus, Searcher};
use dowse_types::ChunkMode;

use crate::project::*;

#[test]
fn the_overview_is_of_the_products_own_code() {
    let overview = shop().overview().unwrap();
    assert_eq!((overview.files, overview.languages[0].language.as_str()), (7, "python"));
    assert_eq!(overview.entry_points[0].name, "shop/main.py");
    assert!(overview.central.iter().any(|central| central.symbol.name == "Outbox"));
    assert!(overview.central.iter().all(|central| !central.symbol.path.starts_with("tests/")));
    let mut dependencies =
        overview.dependencies.iter().map(|edge| (edge.from.as_str(), edge.to.as_str()));
    assert!(dependencies.any(|edge| edge == ("shop/outbox.py", "shop/mailer.py")));
    assert!(overview.questions.iter().any(|question| question.contains("Outbox")));
}

#[test]
fn a_project_of_many_folders_has_few_modules_that_hold_every_file() {
    let paths: Vec<String> = (0..60).map(|n| format!("src/part{}/file{n}.py", n % 30)).collect();
    let files: Vec<_> =
        paths.iter().map(|path| (path.as_str(), "def work():\n    pass\n")).collect();
    let modules = Searcher::new(&index_of(&files)).overview().unwrap().modules;
    assert_eq!((modules.len(), modules.iter().map(|module| module.files).sum()), (16, 60));
}

#[test]
fn a_file_is_shown_as_it_is_with_its_outline() {
    let view = shop().file("shop/outbox.py").unwrap();
    assert_eq!(view.text, OUTBOX);
    let outline: Vec<_> =
        view.outline.iter().map(|item| (item.depth, item.symbol.name.as_str())).collect();
    assert_eq!(
        outline,
        [
            (0, "SMTP_PASSWORD"),
            (0, "Outbox"),
            (1, "__init__"),
            (1, "send"),
            (1, "flush"),
            (0, "render")
        ]
    );
    assert_eq!(shop().file("report.py").unwrap().outline[0].symbol.end_line, 363);
}

#[test]
fn each_completions_mention_names_it_alone() {
    let complete =
        |text: &str| shop().complete(&CompletionRequest { text: text.into(), top: None }).unwrap();
    assert_eq!(complete("outb")[0].mention, "Outbox");
    assert_eq!(complete("outbox.fl")[0].mention, "Outbox.flush");
    assert_eq!(complete("shop/mail")[0].mention, "shop/mailer.py");
    for completion in ["", "send", "e"].into_iter().flat_map(complete) {
        let named = shop().definition(&completion.mention).unwrap().symbols;
        let places: Vec<_> = named.iter().map(|symbol| (&symbol.path, symbol.line)).collect();
        assert_eq!(places, [(&completion.symbol.path, completion.symbol.line)]);
    }
}

#[test]
fn rows_write_out_files_chunks_and_calls() {
    let skipped: Vec<_> =
        shop().files().into_iter().filter(|row| row.status == FileStatus::Skipped).collect();
    assert_eq!((skipped.len(), skipped[0].path.as_str()), (1, "logo.png"));
    let text = |mode| {
        shop().chunk_rows(mode).map(Result::unwrap).find(|row| row.name == "flush").unwrap().text
    };
    assert!(
        text(ChunkMode::Full).contains("self.send")
            && !text(ChunkMode::Signature).contains("self.send")
    );
    let call = shop().call_rows().find(|row| row.name == "deliver").unwrap();
    assert_eq!(
        serde_json::to_string(&call).unwrap(),
        r#"{"path":"shop/outbox.py","line":17,"column":21,"name":"deliver","kind":"call","confidence":"resolved","to":{"path":"shop/mailer.py","line":2,"name":"deliver"}}"#
    );
}

#[test]
fn an_empty_index_answers_with_nothing() {
    let index = Writer::default();
    let searcher = Searcher::new(&index);
    assert_eq!(searcher.overview().unwrap().files, 0);
    assert_eq!(search(searcher, "anything").notes, ["Nothing relevant was found."]);
}
