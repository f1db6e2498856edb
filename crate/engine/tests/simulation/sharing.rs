//! Several processes on one store.

use dowse_engine::{Request, Role, SettingsChange};
use dowse_index::Ready;
use dowse_search::SearchRequest;
use dowse_types::ChunkMode;

use crate::world::*;

#[test]
fn a_question_is_answered_from_the_folder_while_a_writer_is_suspended() {
    simulate(1, async |world| {
        world.write_sample(3);
        world.index().await;
        let _suspended = world.store.hold_lock().await;
        let before = world.store.projects.borrow().clone();
        world.write("new.py", module(9, 0, 1));

        let (project, _) = world.command(Role::Question);
        project.refresh().await.unwrap();
        let found =
            project.search(&SearchRequest { query: "step_9_0".into(), ..Default::default() }).await;
        assert_eq!(found.unwrap().answer.hits[0].symbol.path, "new.py");
        assert!(*world.store.projects.borrow() == before);
    });
}

#[test]
fn a_query_does_not_wait_for_its_own_processes_refresh() {
    simulate(1, async |world| {
        world.write_sample(3);
        let tab = world.tab_with_project().await;
        settle().await;
        world.parse_time.set(3_600_000);
        world.write("a.py", module(9, 0, 1));
        seconds(5).await;
        let (project, began) = (tab.library.project().unwrap(), world.now());
        let found = project.ask(|searcher| searcher.callers("step_0_0")).await.unwrap();
        assert!(!found.calls.is_empty() && world.now() == began);
        assert_eq!(tab.shown().ready, Ready::Keyword);
    });
}

#[test]
fn cancelling_in_either_tab_pauses_both() {
    for canceller in [0, 1] {
        simulate(1, async |world| {
            world.write_sample(200);
            let tabs = [world.tab_with_project().await, world.tab().await];
            seconds(1).await;
            assert_eq!(tabs.iter().filter(|tab| tab.shown().read_only).count(), 1);
            tabs[canceller].library.handle(Request::Cancel).await.unwrap();
            settle().await;
            for tab in &tabs {
                let shown = tab.shown();
                assert_eq!(
                    (shown.paused, shown.progress, shown.ready),
                    (true, None, Ready::Keyword)
                );
            }
            tabs[1 - canceller].library.handle(Request::Resume).await.unwrap();
            settle().await;
            assert!(tabs.iter().all(|tab| tab.shown().ready == Ready::Semantic));
        });
    }
}

#[test]
fn a_tab_takes_over_from_one_that_crashes() {
    simulate(1, async |world| {
        world.write_sample(200);
        let tabs = [world.tab_with_project().await, world.tab().await];
        seconds(1).await;
        let writer = tabs.iter().position(|tab| !tab.shown().read_only).unwrap();
        tabs[writer].process.crash();
        settle().await;
        assert_eq!(tabs[1 - writer].shown().ready, Ready::Semantic);
    });
}

#[test]
fn settings_saved_in_two_tabs_both_hold() {
    simulate(1, async |world| {
        world.write_sample(3);
        let tabs = [world.tab_with_project().await, world.tab().await];
        let mode = SettingsChange { mode: Some(Some(ChunkMode::Full)), ..Default::default() };
        tabs[0].send(Request::Configure { change: mode });
        tabs[1]
            .configure(SettingsChange { local_path: Some("/shop".into()), ..Default::default() })
            .await;
        settle().await;
        for tab in &tabs {
            let record = tab.library.project().unwrap().record();
            assert_eq!((record.mode, &*record.settings.local_path), (ChunkMode::Full, "/shop"));
        }
    });
}

#[test]
fn a_project_that_one_tab_deletes_stays_deleted() {
    simulate(1, async |world| {
        world.write_sample(200);
        let tabs = [world.tab_with_project().await, world.tab().await];
        let id = world.store.only_record().unwrap().id;
        tabs[1].library.handle(Request::Remove { id }).await.unwrap();
        settle().await;
        assert!(world.store.only_record().is_none() && tabs[0].library.project().is_none());
        assert_eq!(tabs[0].shown().problems, []);
    });
}
