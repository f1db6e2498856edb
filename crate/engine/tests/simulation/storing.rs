//! A store that fails, and what must leave it.

use std::sync::atomic::Ordering::Relaxed;

use dowse_engine::{Cause, Request, Role, SettingsChange};
use dowse_index::{Ready, Writer};

use crate::world::*;

#[test]
fn a_read_that_fails_once_costs_nothing() {
    simulate(1, async |world| {
        world.write_sample(5);
        let expected = contents(&world.index().await.snapshot());
        world.endpoint.take_cards();
        let (project, process) = world.command(Role::Question);
        project.load().await.unwrap();
        world.store.fails_next_read.store(true, Relaxed);
        let calls = project.ask(|searcher| searcher.callers("step_0_0")).await.unwrap().calls;
        assert_eq!((calls.len(), world.store.fails_next_read.load(Relaxed)), (3, false));

        let (project, _) = world.command(Role::Build);
        world.store.fails_next_read.store(true, Relaxed);
        assert!(project.refresh().await.unwrap_err().message.contains("too many open files"));
        assert_eq!(contents(&world.index().await.snapshot()), expected);
        assert_eq!((world.endpoint.take_cards(), &**process.said.borrow()), (0, ""));
    });
}

#[test]
fn damage_that_a_query_meets_is_reported_and_mended() {
    simulate(1, async |world| {
        world.write_sample(5);
        world.index().await;
        for stored in world.store.projects.borrow_mut().values_mut() {
            stored.blobs.values_mut().for_each(|bytes| bytes[0] ^= 1);
        }
        let (project, process) = world.command(Role::Question);
        project.refresh().await.unwrap();
        assert_eq!(
            project.ask(|searcher| searcher.callers("step_0_0")).await.unwrap().calls.len(),
            3
        );
        assert!(process.said.borrow().contains("checksum"));
    });
}

#[test]
fn a_read_only_store_answers_questions_but_cannot_be_built() {
    simulate(1, async |world| {
        world.write_sample(3);
        world.index().await;
        world.store.refusal.set(Some(Cause::ReadOnly));
        world.write("new.py", module(9, 0, 1));
        for role in [Role::Question, Role::Batch, Role::Server] {
            let (project, _) = world.command(role);
            project.refresh().await.unwrap();
            project.embed().await.unwrap();
            assert!(paths(&project.snapshot()).contains(&"new.py"));
        }
        assert_eq!(
            world.command(Role::Build).0.refresh().await.unwrap_err().cause,
            Cause::ReadOnly
        );
    });
}

#[test]
fn on_a_full_disk_the_page_shows_what_is_stored_and_catches_up_later() {
    simulate(1, async |world| {
        world.write_sample(3);
        let tab = world.tab_with_project().await;
        settle().await;
        world.store.refusal.set(Some(Cause::DiskFull));
        world.write("new.py", module(9, 0, 1));
        settle().await;
        assert_eq!(
            (paths(&tab.index()).len(), tab.shown().problems[0].cause),
            (3, Cause::DiskFull)
        );
        world.store.refusal.set(None);
        settle().await;
        assert_eq!((paths(&tab.index()).len(), tab.shown().problems), (4, vec![]));
    });
}

fn stored_bytes(world: &World) -> usize {
    let projects = world.store.projects.borrow();
    projects.values().flat_map(|stored| stored.blobs.values()).map(Vec::len).sum()
}

#[test]
fn a_deleted_or_excluded_file_leaves_the_store_and_the_export() {
    // No compression stores these in fewer bytes, so the store's size tells whether it has one.
    const RANDOM_BYTES: usize = 20_000;
    simulate(1, async |world| {
        world.write_sample(3);
        for path in ["deleted.txt", "src/excluded.txt"] {
            let line =
                |_| format!("{} {} {}\n", world.below(256), world.below(256), world.below(256));
            world.write(path, (0..RANDOM_BYTES / 3).map(line).collect::<String>());
        }
        let tab = world.tab_with_project().await;
        settle().await;
        let whole = stored_bytes(&world);
        world.delete("deleted.txt");
        settle().await;
        assert!(stored_bytes(&world) < whole - RANDOM_BYTES);

        let project = tab.library.project().unwrap();
        project.set_source(None);
        tab.configure(SettingsChange { exclude: Some(vec!["src/".into()]), ..Default::default() })
            .await;
        assert!(stored_bytes(&world) < RANDOM_BYTES);
        let exported = Writer::import(&project.export().await.unwrap()).unwrap().index;
        let status = exported.status();
        assert_eq!((paths(&exported), status.embedded), (vec!["a.py"], status.texts));
    });
}

#[test]
fn an_imported_project_knows_its_folder_and_its_patterns() {
    simulate(1, async |world| {
        world.write_sample(3);
        let tab = world.tab_with_project().await;
        let id = world.store.only_record().unwrap().id;
        tab.configure(SettingsChange { exclude: Some(vec!["a.py".into()]), ..Default::default() })
            .await;
        tab.library.handle(Request::Rename { id: id.clone(), name: "Mine".into() }).await.unwrap();
        settle().await;
        let file = Dropped(tab.library.export(&id).await.unwrap());

        let elsewhere = World::new(2);
        elsewhere.write_sample(3);
        let tab = elsewhere.tab().await;
        tab.library.import(&file).await.unwrap();
        tab.add_folder().await.unwrap();
        settle().await;
        assert_eq!(elsewhere.store.only_record().unwrap().name, "Mine");
        assert_eq!(
            (paths(&tab.index()), tab.shown().ready),
            (vec!["src/b.py", "src/c.py"], Ready::Semantic)
        );
    });
}
