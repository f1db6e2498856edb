use dowse_index::{Error, JobKind, Note, Ready, TextKind, Writer, run_job};
use dowse_types::{ChunkMode, EmbedderId, Vector};

use crate::host::{Folder, Store, Work, embed, shop, vector_of};

fn parsed(folder: &Folder) -> Writer {
    let mut index = Writer::default();
    let pending = index.begin_refresh(folder.listing(), false);
    index.add_batch(&folder.batch(&pending).0).unwrap();
    index.run_jobs().unwrap();
    index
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
    let late = index.take_texts(1, None).unwrap().unwrap();
    index.set_embedder(EmbedderId::remote("other"));
    index.add_vectors(&late.embedder, &late.keys, &[vector_of("late")]).unwrap();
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
    let batch = index.take_texts(1, None).unwrap().unwrap();
    for vectors in [vec![], vec![Vector::quantize(&[])], vec![Vector::quantize(&[1.0, 2.0])]] {
        let added = index.add_vectors(&batch.embedder, &batch.keys, &vectors);
        assert!(matches!(added, Err(Error::BadVectors(_))), "{added:?}");
    }
}

#[test]
fn a_text_is_handed_out_once_unless_it_is_released() {
    let mut index = parsed(&shop());
    let all = index.take_texts(usize::MAX, None).unwrap().unwrap();
    assert!(index.take_texts(1, None).unwrap().is_none());
    index.release_texts(&all.keys);
    assert_eq!(embed(&mut index, usize::MAX), all.keys.len());
}

#[test]
fn what_is_called_is_embedded_before_what_is_not() {
    let mut index = parsed(&shop());
    let [called, unused] = ["price", "discount"].map(|name| index.named(name)[0]);
    while index.vector(called, TextKind::Card).is_none() {
        assert_eq!(index.vector(unused, TextKind::Card), None);
        let batch = index.take_texts(1, None).unwrap().unwrap();
        index.add_vectors(&batch.embedder, &batch.keys, &[vector_of("any")]).unwrap();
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
    let job = index.next_job().unwrap();
    assert_eq!(job.kind, JobKind::Neighbours);
    index.finish_job(job.id, &run_job(&job.input).unwrap()).unwrap();

    let mut index = Store::of(&mut index).open();
    assert!(index.next_job().is_none());
    assert!(index.nearest(&vector_of("all"), 400).len() < 400, "the graph is what is searched");
    let mut found = 0;
    for query in (0..20).map(|n| vector_of(&n.to_string())) {
        let exact = index.nearest_exactly(&query, 10, |_| true);
        found += index.nearest(&query, 10).iter().filter(|near| exact.contains(near)).count();
    }
    assert!(found >= 196, "{found} of 200");
}
