//! Each signal, on a project where it alone decides.

use dowse_index::Index;
use dowse_search::rank::{self, Ranked, Reason, Request, Signal};
use dowse_search::{Searcher, Using};
use dowse_types::{FileRole, Vector};

use crate::project::{hits, index_of, shop};

fn ranked(index: &Index, text: &str, vector: Option<&Vector>, off: &[Signal]) -> Vec<Ranked> {
    let request = Request { text, vector, using: Using::Hybrid, top: 10, filter: None };
    rank::rank_without(index, &request, off).hits
}

fn place(index: &Index, hit: &Ranked) -> String {
    let chunk = index.chunk(hit.chunk);
    format!("{}:{}", chunk.file.path(), chunk.name)
}

/// `expected` comes first, and does not without the signal.
#[track_caller]
fn decides(signal: Signal, index: &Index, query: &str, vector: Option<&Vector>, expected: &str) {
    let first = |off| ranked(index, query, vector, off).first().map(|hit| place(index, hit));
    assert_eq!(first(&[]).as_deref(), Some(expected));
    assert_ne!(first(&[signal]).as_deref(), Some(expected));
}

/// Gives each card the direction that `direction` says, as an embedder would.
fn embedded(files: &[(&str, &str)], direction: impl Fn(&str) -> [f32; 2]) -> Index {
    let mut index = index_of(files);
    while let Some(batch) = index.take_texts(100, None).unwrap() {
        let vectors: Vec<_> =
            batch.texts.iter().map(|text| Vector::quantize(&direction(text))).collect();
        index.add_vectors(&batch.embedder, &batch.keys, &vectors).unwrap();
    }
    index
}

#[test]
fn text_prefers_the_chunk_with_more_of_the_words() {
    let code = "def one():\n    return lease + rent\n\ndef two():\n    return lease + expiry\n";
    decides(Signal::Text, &index_of(&[("a.py", code)]), "lease expiry", None, "a.py:two");
}

#[test]
fn a_name_that_says_the_query_beats_one_that_says_more() {
    let code = "def renew_lease_later(): pass\n\ndef renew_lease(or_not, later): pass\n";
    decides(Signal::Name, &index_of(&[("a.py", code)]), "lease renew", None, "a.py:renew_lease");
}

#[test]
fn a_symbol_is_matched_in_its_own_spelling() {
    let code = "def lease(lease): return lease\n\nclass Lease: pass\n";
    decides(Signal::Symbol, &index_of(&[("a.py", code)]), "Lease", None, "a.py:Lease");
}

#[test]
fn word_forms_find_an_abbreviation() {
    let code = "def load_user(): pass\n\ndef load_cfg(): pass\n";
    let index = index_of(&[("a.py", code)]);
    decides(Signal::WordForms, &index, "load configuration", None, "a.py:load_cfg");
}

#[test]
fn a_file_that_has_the_rest_of_the_words_comes_first() {
    let lease = "def lease(): pass\n";
    let beside =
        format!("{lease}\ndef other():\n    return audit, log, mail, sweep, pay, expiry\n");
    let index = index_of(&[("a.py", lease), ("b.py", &beside)]);
    decides(Signal::File, &index, "lease expiry", None, "b.py:lease");
}

#[test]
fn a_path_that_says_the_topic_comes_first() {
    let code = "def run():\n    return billing\n";
    let index = index_of(&[("a.py", code), ("billing/b.py", code)]);
    decides(Signal::Path, &index, "billing", None, "billing/b.py:run");
}

#[test]
fn meaning_finds_what_shares_no_word() {
    let code = "def greet(): pass\n\ndef unpack(): pass\n";
    let is_near = |card: &str| card.contains("Function unpack");
    let index = embedded(&[("a.py", code)], |card| if is_near(card) { [1., 0.] } else { [0., 1.] });
    let query = Vector::quantize(&[1.0, 0.0]);
    decides(Signal::Meaning, &index, "decompression", Some(&query), "a.py:unpack");
}

#[test]
fn a_file_with_more_on_the_subject_comes_first() {
    let more = "def unpack(): pass\n\ndef unzip(): pass\n";
    let direction = |card: &str| match card {
        _ if card.contains("Function unpack") => [1.0, 0.0],
        _ if card.contains("Function unzip") => [1.0, 0.3],
        _ => [0.0, 1.0],
    };
    let index = embedded(&[("a.py", "def unpack(): pass\n"), ("b.py", more)], direction);
    let query = Vector::quantize(&[1.0, 0.0]);
    decides(Signal::FileMeaning, &index, "decompression", Some(&query), "b.py:unpack");
}

#[test]
fn tests_rank_lower_unless_they_are_asked_for() {
    let code = "def renew_lease(): pass\n";
    let index = index_of(&[("tests/a.py", code), ("web/a.py", code)]);
    decides(Signal::Priors, &index, "lease renew", None, "web/a.py:renew_lease");
    let lowered = Reason::Lowered(FileRole::Test);
    assert!(ranked(&index, "lease renew", None, &[])[1].reasons.contains(&lowered));

    let asked = &ranked(&index, "lease renew tests", None, &[])[0];
    assert_eq!(place(&index, asked), "tests/a.py:renew_lease");
    assert!(!asked.reasons.contains(&lowered));
}

#[test]
fn an_order_is_answered_by_a_function() {
    let code = "class LeaseRenew: pass\n\ndef renew_lease(now): pass\n";
    let index = index_of(&[("a.py", code)]);
    decides(Signal::Intent, &index, "renew the lease", None, "a.py:renew_lease");
}

#[test]
fn another_file_comes_before_a_second_hit_only_if_it_is_nearly_as_good() {
    let both = "def lease_expiry(): pass\n\ndef expiry_lease(): pass\n";
    let second = |other: &str, off: &[Signal]| {
        let index = index_of(&[("a.py", both), ("b.py", other)]);
        place(&index, &ranked(&index, "leases expiry", None, off)[1])
    };
    let close = "def lease_expiry_date(): pass\n";
    assert_eq!(second(close, &[]), "b.py:lease_expiry_date");
    assert!(second(close, &[Signal::Variety]).starts_with("a.py"));
    assert!(second("def pay():\n    return rent + lease\n", &[]).starts_with("a.py"));
}

#[test]
fn a_hit_says_why_it_ranked() {
    let index = index_of(&[("a.py", "def renew_lease(): pass\n")]);
    let reasons = &ranked(&index, "renew_lease", None, &[])[0].reasons;
    assert_eq!(reasons[0].to_string(), "defines the symbol");
}

#[test]
fn a_symbol_among_other_words_is_always_returned() {
    let many: String = (0..30).map(|n| format!("def retry_upload_{n}(): pass\n\n")).collect();
    let index = index_of(&[("retry/upload.py", &many), ("tests/b.py", "def zIp(): pass\n")]);
    let found = ranked(&index, "retry the upload with zIp", None, &[]);
    assert!(found.iter().any(|hit| place(&index, hit) == "tests/b.py:zIp"));
    assert_eq!(found.len(), 10);
}

#[test]
fn the_fallback_finds_parts_slips_codes_and_other_scripts() {
    let code = "def reconnect(): pass\n\ndef fail():\n    raise Error('ECONN4012')\n\n\
        def pay():\n    # 支付失败后重试\n    pass\n\ndef log_in():\n    # 사용자인증을 확인\n    pass\n\n\
        def résumé(): pass\n";
    let index = index_of(&[("a.py", code)]);
    for (query, name) in [
        ("connec", "reconnect"),
        ("reconenct", "reconnect"),
        ("4012", "fail"),
        ("失败", "pay"),
        ("인증", "log_in"),
        ("resume", "résumé"),
    ] {
        assert_eq!(hits(Searcher::new(&index), query)[0], name, "{query}");
    }
}

#[test]
fn nonsense_finds_nothing() {
    assert_eq!(hits(shop(), "xqzvt blorptang wubbleflex"), [""; 0]);
    let index = embedded(&[("a.py", "def greet(): pass\n")], |_| [0.0, 1.0]);
    assert_eq!(ranked(&index, "xqzvt", Some(&Vector::quantize(&[1.0, 0.2])), &[]), []);
}

#[test]
fn unknown_words_need_a_close_text_and_a_jumble_a_closer_one() {
    let index = embedded(&[("a.py", "def lease(): pass\n")], |_| [1.0, 0.0]);
    let finds = |text, cosine: f32| {
        let vector = Vector::quantize(&[cosine, (1.0 - cosine * cosine).sqrt()]);
        !ranked(&index, text, Some(&vector), &[]).is_empty()
    };
    assert!(finds("tenancy agreement", 0.4) && !finds("tenancy agreement", 0.2));
    assert!(finds("zqxjk vwpfh", 0.6) && !finds("zqxjk vwpfh", 0.4));
}
