//! Following a folder that changes, goes away and comes back.

use dowse_engine::{Request, Role};
use dowse_index::Ready;
use dowse_search::{SearchRequest, Using};
use futures_util::future::join;

use crate::world::*;

#[test]
fn an_edit_during_the_first_parse_reaches_the_index() {
    simulate(1, async |world| {
        world.write_sample(2);
        world.parse_time.set(60_000);
        let tab = world.tab().await;
        let edit = async {
            seconds(1).await;
            assert_eq!(tab.shown().ready, Ready::None);
            world.write("late.py", module(9, 0, 1));
        };
        join(tab.add_folder(), edit).await.0.unwrap();
        settle().await;
        assert!(paths(&tab.index()).contains(&"late.py"));
    });
}

#[test]
fn a_pause_stops_embedding_but_not_the_keywords() {
    simulate(1, async |world| {
        world.write_sample(100);
        let tab = world.tab_with_project().await;
        tab.library.handle(Request::Cancel).await.unwrap();
        world.endpoint.take_cards();
        world.write("new.py", module(9, 0, 1));
        world.delete("a.py");
        settle().await;
        assert_eq!(paths(&tab.index()), ["new.py", "src/b.py", "src/c.py"]);
        assert_eq!((tab.shown().paused, world.endpoint.take_cards()), (true, 0));

        tab.library.handle(Request::Resume).await.unwrap();
        settle().await;
        assert_eq!(contents(&tab.index()), contents(&world.fresh().await));
    });
}

#[test]
fn a_busy_log_neither_delays_an_edit_nor_causes_walks_if_it_is_ignored() {
    for is_ignored in [true, false] {
        simulate(1, async |world| {
            world.write_sample(2);
            world.write(".gitignore", if is_ignored { "log.txt\n" } else { "" });
            world.write("log.txt", "started\n");
            let tab = world.tab_with_project().await;
            settle().await;
            let walks = world.folder.walks.get();
            world.write("new.py", module(9, 0, 1));
            for line in 0..60 {
                world.write("log.txt", format!("line {line}\n"));
                world.delay(200).await;
            }
            assert!(paths(&tab.index()).contains(&"new.py"));
            assert!(!is_ignored || world.folder.walks.get() == walks + 1);
        });
    }
}

#[test]
fn a_folder_that_is_empty_for_a_while_keeps_its_index_and_is_followed_again() {
    simulate(1, async |world| {
        world.write_sample(5);
        let tab = world.tab_with_project().await;
        settle().await;
        world.endpoint.take_cards();
        world.folder.is_unmounted.set(true);
        world.write("new.txt", "words\n");
        settle().await;
        assert_eq!(paths(&tab.index()).len(), 3);
        assert!(tab.shown().problems[0].message.contains("shop is empty"));

        world.folder.is_unmounted.set(false);
        seconds(60).await;
        assert_eq!((paths(&tab.index()).len(), world.endpoint.take_cards()), (4, 0));
        assert_eq!(tab.shown().problems, []);
    });
}

#[test]
fn a_command_that_finds_files_missing_keeps_their_vectors() {
    simulate(1, async |world| {
        world.write_sample(40);
        world.index().await;
        world.endpoint.take_cards();
        world.folder.is_unmounted.set(true);
        assert_eq!(paths(&world.index().await.snapshot()), [""; 0]);
        world.folder.is_unmounted.set(false);
        world.folder.unreadable.replace(Some("src".into()));
        let (project, process) = world.command(Role::Question);
        project.refresh().await.unwrap();
        project.embed().await.unwrap();
        assert_eq!(paths(&project.snapshot()), ["a.py"]);
        assert!(process.said.borrow().contains("src/ is left out"));
        world.folder.unreadable.take();
        assert_eq!(world.index().await.status().ready, Ready::Semantic);
        assert_eq!(world.endpoint.take_cards(), 0);
    });
}

#[test]
fn a_file_that_crashes_the_parser_costs_only_itself() {
    simulate(1, async |world| {
        world.write_sample(1);
        world.write("crash.py", module(5, 0, 1));
        world.write("always.py", module(6, 0, 1));
        let (project, _) = world.command(Role::Question);
        project.refresh().await.unwrap();
        let index = project.snapshot();
        assert_eq!(paths(&index), ["a.py", "crash.py", "src/b.py", "src/c.py"]);
        assert!(index.skipped()[0].reason.contains("the parser failed on it (a trap)"));
    });
}

#[test]
fn a_watched_edit_lists_only_the_folders_around_it() {
    simulate(1, async |world| {
        world.write_sample(2);
        world.write("lib/d.py", module(3, 0, 1));
        let tab = world.tab_with_project().await;
        settle().await;
        world.folder.listed.take();
        world.write("lib/new/e.py", module(4, 0, 1));
        settle().await;
        assert_eq!(world.folder.listed.take(), ["", "lib", "lib/new"]);
        assert_eq!(contents(&tab.index()), contents(&world.fresh().await));
    });
}

#[test]
fn a_server_that_is_told_of_no_change_walks_only_after_another_process_has_written() {
    simulate(1, async |world| {
        world.write_sample(2);
        let (server, _) = world.command(Role::Server);
        let walks_of_call = async || {
            world.folder.walks.take();
            server.refresh_as_told().await.unwrap();
            world.folder.walks.get()
        };
        assert_eq!([walks_of_call().await, walks_of_call().await], [1, 0]);
        world.write("src/d.py", module(3, 0, 1));
        server.folder_changed(&["src/d.py".to_owned()]);
        assert_eq!([walks_of_call().await, walks_of_call().await], [1, 0]);
        assert!(paths(&server.snapshot()).contains(&"src/d.py"));
        world.index().await;
        assert_eq!([walks_of_call().await, walks_of_call().await], [1, 0]);
        assert_eq!(server.status().ready, Ready::Semantic);
    });
}

#[test]
fn a_large_project_is_linked_for_the_question_that_needs_it_or_in_the_background() {
    simulate(1, async |world| {
        world.write_sample(2);
        (0..2)
            .for_each(|n| world.write(&format!("{n}.txt"), format!("a{}b", "\n".repeat(250_000))));
        world.index().await;
        world.write("src/d.py", module(3, 0, 1));
        let (question, _) = world.command(Role::Question);
        question.refresh().await.unwrap();
        let request =
            SearchRequest { query: "step_3_0".into(), using: Using::Keyword, ..Default::default() };
        let hits = question.search(&request).await.unwrap().answer.hits;
        assert!(hits[0].symbol.path == "src/d.py" && world.stored().await.links_lag());
        let calls = question.ask(|it| it.callers("step_0_0")).await.unwrap().calls;
        assert!(
            calls.iter().any(|call| call.path == "src/d.py") && world.stored().await.is_linked()
        );

        let (server, _) = world.command(Role::Server);
        world.write("src/d.py", module(4, 0, 2));
        server.refresh().await.unwrap();
        assert!(server.snapshot().links_lag());
        server.start_upkeep();
        settle().await;
        server.stop_upkeep().await;
        assert!(contents(&world.stored().await) == contents(&world.fresh().await));
    });
}
