//! Whatever happens on the way, the index ends as a fresh one would, and is sound throughout.

use std::{rc::Rc, sync::atomic::Ordering::Relaxed};

use dowse_engine::{Cause, Clock, Request, Role, SettingsChange};
use dowse_index::Ready;
use dowse_search::SearchRequest;
use dowse_types::ChunkMode;

use crate::world::*;

const STEPS: usize = 40;

/// `DOWSE_SEEDS=1000` runs more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("DOWSE_SEEDS").map_or(12, |count| count.parse().unwrap())
}

#[test]
fn two_tabs_and_commands_end_with_a_fresh_index() {
    for seed in seeds() {
        eprintln!("seed {seed}");
        simulate(seed, async |world| {
            world.write_sample(8);
            world.parse_time.set(4000);
            let mut tabs = [world.tab_with_project().await, world.tab().await];
            for _ in 0..STEPS {
                let at = world.below(2) as usize;
                match world.below(12) {
                    0..=3 => edit(&world),
                    4 => disturb(&world),
                    5 => mend(&world),
                    6 => {
                        tabs[at].process.crash();
                        tabs[at] = world.tab().await;
                    }
                    7 => run_command(&world),
                    8 => search(&tabs[at]),
                    _ => act(&world, &tabs[at]),
                }
                let pace = [20, 500, 5000][world.below(3) as usize];
                world.delay(pace).await;
                if world.below(8) == 0 {
                    world.store.fails_next_read.store(false, Relaxed);
                    world.stored().await;
                }
            }

            mend(&world);
            settle().await;
            // A tab that met a failure as it started has no project open.
            for tab in &mut tabs {
                if tab.library.project().is_none() {
                    *tab = world.tab().await;
                }
            }
            if tabs[0].shown().paused {
                tabs[0].library.handle(Request::Resume).await.unwrap();
            }
            settle().await;
            let fresh = contents(&world.fresh().await);
            assert_eq!(contents(&world.stored().await), fresh, "the store");
            for tab in &tabs {
                assert_eq!(contents(&tab.index()), fresh, "a tab");
                let shown = tab.shown();
                let state = (shown.ready, shown.progress, shown.paused, shown.read_only);
                assert_eq!(state, (Ready::Semantic, None, false, false));
            }
        });
    }
}

fn edit(world: &World) {
    let number = 3 + world.below(4);
    let path = format!("{}/m{number}.py", ["src", "lib"][number as usize % 2]);
    match world.below(4) {
        0 => world.delete(&path),
        _ => world.write(&path, module(number, world.below(3), 1 + world.below(12))),
    }
}

fn disturb(world: &World) {
    match world.below(6) {
        0 => world.store.refusal.set(Some(Cause::DiskFull)),
        1 => world.store.fails_next_read.store(true, Relaxed),
        2 => world.endpoint.behave(|_| Reply::Status(503)),
        3 => world.endpoint.behave(|_| Reply::Silence),
        4 => world.endpoint.behave(|_| Reply::RetryAfter(20)),
        _ => drop(world.folder.unreadable.replace(Some(String::new()))),
    }
}

fn mend(world: &World) {
    world.store.refusal.set(None);
    world.store.fails_next_read.store(false, Relaxed);
    world.endpoint.behave(vectors);
    world.folder.unreadable.take();
}

fn act(world: &World, tab: &Tab) {
    let configure = |change| Request::Configure { change };
    tab.send(match world.below(6) {
        0 => Request::Cancel,
        1 | 2 => Request::Resume,
        3 => Request::Refresh,
        4 => {
            let mode = [ChunkMode::Signature, ChunkMode::Full][world.below(2) as usize];
            configure(SettingsChange { mode: Some(Some(mode)), ..Default::default() })
        }
        _ => {
            let exclude = ["lib/".to_owned()][..world.below(2) as usize].to_vec();
            configure(SettingsChange { exclude: Some(exclude), ..Default::default() })
        }
    });
}

fn search(tab: &Tab) {
    let Some(project) = tab.library.project() else { return };
    tab.process.spawn(Box::pin(async move {
        let request = SearchRequest { query: "step_0_0".into(), ..Default::default() };
        if let Ok(found) = project.search(&request).await {
            assert_eq!(found.answer.hits[0].symbol.path, "a.py");
        }
    }));
}

/// It may be killed before it ends.
fn run_command(world: &Rc<World>) {
    let (project, process) = world.command([Role::Question, Role::Build][world.below(2) as usize]);
    process.spawn(Box::pin(async move {
        if project.refresh().await.is_ok() {
            let _ = project.embed().await;
        }
    }));
    let world = Rc::clone(world);
    tokio::task::spawn_local(async move {
        world.delay(10_000).await;
        process.crash();
    });
}
