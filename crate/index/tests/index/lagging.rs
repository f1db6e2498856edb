//! A large project is searched before it is linked again, and settles as a fresh build.

use dowse_index::{JobKind, Ready, Snapshot, Writer};

use crate::host::{Folder, Store, contents, embed, shop};

fn large_shop() -> Folder {
    let mut folder = shop();
    (0..2).for_each(|n| {
        folder.write(&format!("lines{n}.txt"), &format!("a{}b", "\n".repeat(250_000)))
    });
    folder
}

fn lagging(folder: &Folder, store: &Store) -> Writer {
    let mut index = store.open();
    index.let_links_lag(true);
    folder.refresh(&mut index);
    index
}

/// The names of what calls the definition of this name, and its importance.
fn standing(index: &Snapshot, name: &str) -> (Vec<String>, f32) {
    let id = index.named(name)[0];
    let callers = index.callers(id).iter().map(|&id| index.chunk(id).name.clone()).collect();
    (callers, index.importance(id))
}

#[test]
fn an_edit_that_moves_no_name_keeps_the_graph() {
    let mut folder = shop();
    let mut index = folder.indexed();
    let text = folder.remove("prices.py").unwrap();
    folder.write("prices.py", &text.replace("// 2", "// 3"));
    let pending = index.begin_refresh(folder.listing(), false);
    index.add_batch(&folder.batch(&pending).0).unwrap();
    assert!(index.is_linked() && index.next_job(JobKind::Link).is_none());
    embed(&mut index, usize::MAX);
    assert_eq!(contents(&index), contents(&folder.indexed()));
}

#[test]
fn a_lagging_graph_follows_its_chunks_and_settles() {
    let mut folder = large_shop();
    let mut store = Store::of(&mut folder.indexed());
    let before = standing(&store.open(), "price");
    assert!(before.0 == ["total"] && before.1 > 0.0);
    let text = folder.remove("prices.py").unwrap();
    folder.write("prices.py", &format!("def first():\n    return price(1)\n\n{text}"));
    folder.write("added.py", "def added():\n    pass\n");
    store.save(&mut lagging(&folder, &store));

    let mut index = store.open();
    assert_eq!((index.links_lag(), index.ready()), (true, Ready::Semantic));
    let question = index.for_question();
    assert_eq!(
        (standing(&question, "price"), standing(&question, "first")),
        (before, (vec![], 0.0))
    );
    assert!(
        question.has_symbols(question.find_file("added.py").unwrap()) && !question.missed_links()
    );
    assert!(question.graph().calls().next().is_none() && question.missed_links());

    let mut linked = Writer::linking(index.snapshot());
    linked.run_jobs().unwrap();
    assert!(index.take_links_of(&linked) && index.is_linked());
    assert_eq!(standing(&index, "price").0, ["total", "first"]);
    assert!(contents(&index) == contents(&folder.indexed()));

    // No name of a file that is gone may stay in the store.
    folder.remove("cart.py");
    assert!(lagging(&folder, &store).is_linked());
}
