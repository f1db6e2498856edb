//! What a page says of work that has stopped, and what it takes to go on.

use dowse_engine::{Kinship, Query, QueryAnswer, Request, SettingsChange, Unfinished};
use dowse_index::Ready;
use dowse_types::ChunkMode;
use futures_util::future::join;

use crate::world::*;

fn force(paths: &[&str]) -> SettingsChange {
    let force = Some(paths.iter().map(|path| path.to_string()).collect());
    SettingsChange { force, ..Default::default() }
}

#[test]
fn a_cancelled_zip_resumes_at_once_but_after_a_reload_must_be_given_again() {
    for is_reloaded in [false, true] {
        simulate(1, async |world| {
            world.parse_time.set(600_000);
            let files = Vec::from_iter((0..3).map(|n| (format!("{n}.py"), module(n, 0, 2))));
            let zip = Gift::of("app", Kinship::Unknown, &files);
            let mut tab = world.tab().await;
            let cancel = async {
                seconds(2).await;
                tab.library.handle(Request::Cancel).await.unwrap();
            };
            join(tab.library.add(zip.clone()), cancel).await.0.unwrap();
            settle().await;
            if is_reloaded {
                tab.process.crash();
                tab = world.tab_without_folder().await;
                settle().await;
            }
            let left = Unfinished::Reading { files: 3, is_attached: !is_reloaded };
            assert_eq!((tab.shown().unfinished, tab.shown().progress), (Some(left), None));
            let record = world.store.only_record().unwrap();
            let refusal = tab.library.export(&record.id).await.unwrap_err();
            assert!(record.is_partial && refusal.message.contains("finish indexing"));

            match is_reloaded {
                true => tab.library.add(zip).await.unwrap(),
                false => tab.library.handle(Request::Resume).await.unwrap(),
            }
            let record = world.store.only_record().unwrap();
            assert_eq!((record.file_count, record.is_partial, record.paused), (3, false, false));
            assert!(tab.shown().questions.is_empty());
        });
    }
}

#[test]
fn only_resume_ends_a_pause_in_embedding() {
    simulate(1, async |world| {
        world.write_sample(100);
        world.write(".env", "A=1\n");
        let tab = world.tab_with_project().await;
        tab.library.handle(Request::Cancel).await.unwrap();
        world.endpoint.take_cards();
        tab.configure(SettingsChange { local_path: Some("/shop".into()), ..Default::default() })
            .await;
        tab.configure(force(&[".env"])).await;
        tab.library.handle(Request::Refresh).await.unwrap();
        settle().await;
        assert!(paths(&tab.index()).contains(&".env"));
        assert_eq!(tab.shown().unfinished, Some(Unfinished::Embedding));
        assert_eq!(world.endpoint.take_cards(), 0);

        tab.library.handle(Request::Resume).await.unwrap();
        settle().await;
        assert_eq!((tab.shown().unfinished, tab.shown().ready), (None, Ready::Semantic));
    });
}

#[test]
fn a_notice_goes_with_its_cause() {
    simulate(1, async |world| {
        world.write_sample(100);
        let tab = world.tab_with_project().await;
        for key in ["chunk_mod", "exclud"] {
            world.write(".dowse.json", format!("{{\"{key}\": 1}}"));
            settle().await;
            assert!(tab.shown().problems[0].message.contains(&format!("key \"{key}\"")));
        }
        world.write(".dowse.json", "{}");
        settle().await;
        assert_eq!(tab.shown().problems, []);

        tab.configure(SettingsChange { mode: Some(Some(ChunkMode::Full)), ..Default::default() })
            .await;
        assert!(tab.shown().settings_notice.unwrap().contains("must be embedded"));
        settle().await;
        assert_eq!(tab.shown().settings_notice, None);
    });
}

#[test]
fn an_override_is_undone_without_the_folder() {
    simulate(1, async |world| {
        world.write("a.py", module(0, 0, 1));
        world.write(".gitignore", "out/\n*.json\n");
        world.write("deploy.json", r#"{"private_key": "-----BEGIN PRIVATE KEY-----"}"#);
        [".env", "out/b.py", "out/c.py"].iter().for_each(|path| world.write(path, "A=1\n"));
        let tab = world.tab_with_project().await;
        let secret = tab.library.query(Query::SecretIn("deploy.json".into())).await;
        assert!(matches!(secret, Ok(QueryAnswer::SecretIn(Some(_)))));
        tab.configure(force(&[".env", "out", "out/c.py"])).await;
        assert_eq!(paths(&tab.index()), [".env", ".gitignore", "a.py", "out/b.py", "out/c.py"]);

        tab.library.project().unwrap().set_source(None);
        tab.configure(force(&["out/c.py"])).await;
        assert_eq!(paths(&world.stored().await), [".gitignore", "a.py", "out/c.py"]);
    });
}
