//! What becomes of a folder, an archive or an export that the user gives to a page.

use std::ops::Range;

use dowse_engine::{
    Kinship::{Other, Same, Unknown},
    Likeness, Request, SameNameAnswer, SettingsChange,
};
use dowse_index::Ready;
use futures_util::future::join;

use crate::world::*;

type Files = Vec<(String, String)>;

fn modules(numbers: Range<u64>) -> Files {
    numbers.map(|number| (format!("m{number}.py"), module(number, 0, 4))).collect()
}

/// Other code under the same paths.
fn strangers(numbers: Range<u64>) -> Files {
    numbers.map(|number| (format!("m{number}.py"), module(number + 100, 1, 4))).collect()
}

fn edited(numbers: Range<u64>) -> Files {
    modules(numbers).into_iter().map(|(path, text)| (path, text + "MORE = 1\n")).collect()
}

fn names(world: &World) -> Vec<String> {
    let projects = world.store.projects.borrow();
    let mut names = Vec::from_iter(projects.values().map(|stored| stored.record.name.clone()));
    names.sort();
    names
}

#[test]
fn a_namesake_replaces_a_project_only_if_it_is_surely_the_same() {
    for (what, kinship, files, is_asked) in [
        ("the same zip", Unknown, modules(0..20), false),
        ("its next release", Unknown, [edited(0..10), modules(11..25)].concat(), false),
        ("half the same paths", Unknown, strangers(10..30), true),
        ("all the same paths", Unknown, strangers(0..20), true),
        ("the same template", Unknown, [modules(0..17), strangers(20..23)].concat(), true),
        ("a far larger one", Unknown, modules(0..50), true),
        ("the folder, moved", Other, modules(0..20), false),
        ("a second checkout", Other, [edited(0..1), modules(1..20)].concat(), true),
        ("the folder, on another branch", Same, strangers(5..25), false),
        ("the folder, filled anew", Same, strangers(18..40), true),
    ] {
        simulate(1, async |world| {
            let tab = world.tab().await;
            tab.library.add(Gift::of("app", Unknown, &modules(0..20))).await.unwrap();
            tab.answer(SameNameAnswer::Add);
            tab.library.add(Gift::of("app", kinship, &files)).await.unwrap();
            assert_eq!(tab.shown().questions.len(), usize::from(is_asked), "{what}");
            assert_eq!(names(&world), ["app", "app (2)"][..=usize::from(is_asked)], "{what}");
            assert_eq!(tab.index().files().len(), files.len(), "{what}");
        });
    }
}

#[test]
fn the_question_counts_the_files_and_backing_out_changes_nothing() {
    simulate(1, async |world| {
        let tab = world.tab().await;
        tab.library.add(Gift::of("app", Unknown, &modules(0..10))).await.unwrap();
        settle().await;
        let stored = world.store.projects.borrow().clone();
        tab.answer(SameNameAnswer::Cancel);
        let files = [modules(0..1), edited(1..3), strangers(3..6), strangers(10..15)].concat();
        tab.library.add(Gift::of("app", Unknown, &files)).await.unwrap();
        let counts = Likeness { same: 1, edited: 2, rewritten: 3, gone: 4, new: 5 };
        assert_eq!(tab.shown().questions[0].files, counts);
        assert!(*world.store.projects.borrow() == stored);
    });
}

#[test]
fn of_two_namesakes_the_likelier_is_refreshed() {
    simulate(1, async |world| {
        let tab = world.tab().await;
        tab.answer(SameNameAnswer::Add);
        for files in [modules(0..4), strangers(0..4), edited(0..4)] {
            tab.library.add(Gift::of("app", Unknown, &files)).await.unwrap();
        }
        assert_eq!(tab.library.project().unwrap().record().name, "app");
        assert_eq!(tab.shown().questions.len(), 1);
    });
}

#[test]
fn an_export_of_a_stored_project_replaces_it_only_on_request() {
    simulate(1, async |world| {
        world.write_sample(3);
        let tab = world.tab_with_project().await;
        settle().await;
        let id = world.store.only_record().unwrap().id;
        let file = Dropped(tab.library.export(&id).await.unwrap());
        tab.configure(SettingsChange { exclude: Some(vec!["src/".into()]), ..Default::default() })
            .await;

        tab.library.import(&file).await.unwrap();
        let record = world.store.only_record().unwrap();
        assert_eq!((record.id, record.settings.exclude.len(), record.file_count), (id, 0, 3));
        assert_eq!((tab.shown().questions[0].files.new, tab.shown().ready), (2, Ready::Semantic));
        assert_eq!(paths(&world.stored().await).len(), 3);

        tab.answer(SameNameAnswer::Add);
        tab.library.import(&file).await.unwrap();
        assert_eq!(names(&world), ["shop", "shop (2)"]);
    });
}

#[test]
fn the_wrong_thing_is_refused_and_the_work_under_way_goes_on() {
    let lone = |name: &str, text: &str| Gift::of(name, Unknown, &[(name.into(), text.into())]);
    // During the listing, and during the parse.
    for wait in [0, 1] {
        simulate(1, async |world| {
            world.parse_time.set(60_000);
            let tab = world.tab().await;
            let mistakes = async {
                seconds(wait).await;
                for (gift, advice) in [
                    (lone("cat.png", "x"), "has no text files"),
                    (lone("data.py", &"\0\x01".repeat(200)), "data.py (binary"),
                    (lone("app.tar.gz", "x"), "Unpack app.tar.gz"),
                    (Gift::of("app", Other, &[]), "app is empty"),
                ] {
                    assert!(tab.library.add(gift).await.unwrap_err().message.contains(advice));
                }
                assert!(tab.library.import(&Dropped(b"junk".to_vec())).await.is_err());
                assert_eq!(tab.shown().ready, Ready::None);
            };
            let zip = Gift::of("app", Unknown, &modules(0..3));
            join(tab.library.add(zip), mistakes).await.0.unwrap();
            assert_eq!((names(&world), tab.shown().ready), (vec!["app".into()], Ready::Keyword));
        });
    }
}

#[test]
fn cancelling_a_listing_leaves_the_open_project_embedding() {
    simulate(1, async |world| {
        world.write_sample(100);
        let tab = world.tab_with_project().await;
        let other = tab.library.add(Gift::of("app", Unknown, &modules(0..3)));
        let (added, cancelled) = join(other, tab.library.handle(Request::Cancel)).await;
        added.and(cancelled).unwrap();
        settle().await;
        assert_eq!((names(&world), tab.shown().ready), (vec!["shop".into()], Ready::Semantic));
    });
}
