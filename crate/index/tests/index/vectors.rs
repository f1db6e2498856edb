use dowse_index::{
    Calibration, EmbedderProfile, Error, JobKind, Key, Note, Ready, TextKind, Writer,
};
use dowse_types::{ChunkMode, EmbedderId, Vector};

use crate::host::{Folder, Store, Work, embed, export, finish, shop, vector_of};
use crate::synthetic;

fn parsed(folder: &Folder) -> Writer {
    let mut index = Writer::default();
    let pending = index.begin_refresh(folder.listing(), false);
    index.add_batch(&folder.batch(&pending).0).unwrap();
    index.run_jobs().unwrap();
    index
}

fn take_keys(index: &mut Writer, limit: usize) -> Vec<Key> {
    index.take_texts(limit).iter().map(|text| text.key).collect()
}

#[test]
fn a_rejected_text_is_named_and_holds_nothing_up() {
    let mut index = parsed(&shop());
    let text = index.take_texts(1)[0];
    let path = index.chunk(text.chunk).file.path().to_owned();
    index.reject_text(text.key);
    index.release_texts();
    embed(&mut index, usize::MAX);
    for mut index in [Store::of(&mut index).open(), index] {
        let status = index.status();
        assert_eq!((status.ready, status.rejected), (Ready::Semantic, 1));
        assert_eq!(status.embedded + 1, status.texts);
        assert!(status.warnings.len() == 1 && status.warnings[0].contains(&path), "{status:?}");
        index.set_embedder(EmbedderId::remote("other"));
        assert_eq!(embed(&mut index, usize::MAX), status.texts, "another embedder may take it");
    }
}

#[test]
fn a_profile_stays_with_its_vectors_in_a_store_and_an_export() {
    let profile = EmbedderProfile {
        query_prefix: "query: ".into(),
        document_prefix: "passage: ".into(),
        probe: vec![1, -2],
        calibration: Calibration { scale: 1.7, offset: -0.3 },
    };
    let mut index = shop().indexed();
    index.set_embedder(EmbedderId::remote("e5"));
    index.set_embedder_profile(profile.clone());
    embed(&mut index, usize::MAX);
    assert_eq!(Writer::import(&export(&index)).unwrap().index.embedder_profile(), Some(&profile));
    index.set_embedder(EmbedderId::built_in());
    let mut index = Store::of(&mut index).open();
    assert_eq!(index.embedder_profile(), None);
    index.set_embedder(EmbedderId::remote("e5"));
    assert_eq!(index.embedder_profile(), Some(&profile));
}

#[test]
fn a_key_that_comes_twice_counts_once() {
    let mut index = parsed(&shop());
    let keys = take_keys(&mut index, 1).repeat(2);
    index.add_vectors(&EmbedderId::built_in(), &keys, &[vector_of("a"), vector_of("b")]).unwrap();
    assert_eq!(index.status().embedded, 1);
}

#[test]
fn a_change_of_mode_says_what_is_to_do_and_does_only_that() {
    let folder = shop();
    let mut index = folder.indexed();
    assert_eq!(index.set_mode(ChunkMode::Signature), None);
    let notice = index.set_mode(ChunkMode::Full).unwrap();
    let Work { read: 0, parsed: 0, embedded } = folder.refresh(&mut index) else { panic!() };
    assert!(
        notice.contains(&format!("is now full. {embedded} texts must be embedded")),
        "{notice}"
    );
    index.set_mode(ChunkMode::Signature);
    let mut index = Store::of(&mut index).open();
    assert!(index.set_mode(ChunkMode::Full).unwrap().ends_with("Nothing must be redone."));
}

#[test]
fn vectors_of_two_embedders_never_mix() {
    let mut index = parsed(&shop());
    embed(&mut index, 1);
    let late = take_keys(&mut index, 1);
    index.set_embedder(EmbedderId::remote("other"));
    index.add_vectors(&EmbedderId::built_in(), &late, &[vector_of("late")]).unwrap();
    assert_eq!(index.status().embedded, 0);
    assert_eq!(index.nearest(&vector_of("a query"), 10), []);

    let mut index = Store::of(&mut index).open();
    index.set_embedder(EmbedderId::built_in());
    assert_eq!(index.status().embedded, 4);
}

#[test]
fn vectors_of_another_length_or_number_are_refused() {
    let mut index = parsed(&shop());
    embed(&mut index, 1);
    let keys = take_keys(&mut index, 1);
    for vectors in [vec![], vec![Vector::quantize(&[])], vec![Vector::quantize(&[1.0, 2.0])]] {
        let added = index.add_vectors(&EmbedderId::built_in(), &keys, &vectors);
        assert!(matches!(added, Err(Error::BadVectors(_))), "{added:?}");
    }
}

#[test]
fn a_text_is_handed_out_once_unless_it_is_released() {
    let mut index = parsed(&shop());
    let all = index.take_texts(usize::MAX);
    assert!(index.take_texts(1).is_empty());
    index.release_texts();
    assert_eq!(embed(&mut index, usize::MAX), all.len());
}

#[test]
fn what_is_called_is_embedded_before_what_is_not() {
    let mut index = parsed(&shop());
    let [called, unused] = ["price", "discount"].map(|name| index.named(name)[0]);
    while index.vector(called, TextKind::Card).is_none() {
        assert_eq!(index.vector(unused, TextKind::Card), None);
        let keys = take_keys(&mut index, 1);
        index.add_vectors(&EmbedderId::built_in(), &keys, &[vector_of("any")]).unwrap();
    }
}

#[test]
fn a_note_joins_the_card_and_follows_its_code() {
    let mut folder = shop();
    let mut index = folder.indexed();
    let key = index.chunk(index.named("price")[0]).content_key();
    index.add_notes([(key, Note { summary: Some("What it costs.".into()), ..Note::default() })]);
    index.add_notes([(
        key,
        Note { inferred_type: Some("(Item) -> int".into()), ..Note::default() },
    )]);
    assert_eq!((index.ready(), embed(&mut index, usize::MAX)), (Ready::Keyword, 1));

    let text = folder.remove("prices.py").unwrap();
    folder.write("costs.py", &text);
    let mut index = Store::of(&mut index).open();
    folder.refresh(&mut index);
    let price = index.named("price")[0];
    assert!(index.card(price).ends_with("Type: item int Model-written summary: What it costs."));
    assert!(index.signature(price).ends_with("# (Item) -> int"));
}

#[test]
fn a_stored_graph_finds_what_a_scan_finds() {
    let text: String = (0..400).map(|n| format!("def step{n}(): pass\n")).collect();
    let mut index = parsed(&Folder::of(&[("steps.py", &text)]));
    embed(&mut index, usize::MAX);
    let job = index.next_job(JobKind::Neighbours).unwrap();
    assert_eq!(job.kind, JobKind::Neighbours);
    finish(&mut index, &job);

    let mut index = Store::of(&mut index).open();
    assert!(index.next_job(JobKind::Neighbours).is_none());
    assert!(index.nearest(&vector_of("all"), 400).len() < 400, "the graph is what is searched");
    let mut found = 0;
    for query in (0..20).map(|n| vector_of(&n.to_string())) {
        let exact = index.nearest_exactly(&query, 10, |_| true);
        found += index.nearest(&query, 10).iter().filter(|near| exact.contains(near)).count();
    }
    assert!(found >= 196, "{found} of 200");
}

#[test]
fn a_larger_project_passes_over_cards_of_little_worth_unless_they_are_asked_for() {
    let (long, short) = (|n| synthetic::text(n, 400), |n| synthetic::text(n, 8));
    let mut folder = synthetic::folder(0, 0);
    folder.write("long.c", &long(0));
    folder.write("short.c", &short(1));
    folder.write("tests/long.c", &long(2));
    let mut index = Writer::default();
    let embedded = |folder: &Folder, index: &mut Writer| {
        synthetic::refresh(folder, index, 512, JobKind::Link);
        embed(index, usize::MAX);
        assert_eq!(index.ready(), Ready::Semantic);
        let has_vector = |name| index.vector(index.named(name)[0], TextKind::Card).is_some();
        ["step0", "step1", "step2"].map(has_vector)
    };
    assert_eq!(embedded(&folder, &mut index), [true; 3]);

    (3..1_600).for_each(|n| folder.write(&format!("more/{n}.c"), &short(n)));
    assert_eq!(embedded(&folder, &mut index), [true, false, false]);
    assert_eq!(index.status().texts, 1);

    let key = index.chunk(index.named("step1")[0]).content_key();
    index.add_notes([(key, Note { summary: Some("A step.".into()), ..Note::default() })]);
    assert_eq!(embedded(&folder, &mut index), [true, true, false]);
    index.set_embedder(EmbedderId::remote("other"));
    assert_eq!(embedded(&folder, &mut index), [true; 3]);
}
