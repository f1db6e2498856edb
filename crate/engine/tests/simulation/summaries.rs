//! Model-written summaries, which the page adds and removes.

use dowse_context::{SummariesRequest, UnsummarisedRequest, summaries, unsummarised};
use dowse_engine::{Request, Summary};
use dowse_index::Ready;

use crate::world::*;

#[test]
fn removed_summaries_leave_the_store_and_their_cards_are_embedded_again() {
    simulate(1, async |world| {
        for name in ["a", "b", "c"] {
            world.write(&format!("{name}.py"), format!("def {name}():\n    return 1\n"));
        }
        let tab = world.tab_with_project().await;
        let id = world.store.projects.borrow().keys().next().unwrap().clone();
        settle().await;
        let request = UnsummarisedRequest { top: 3, except: Vec::new() };
        let waiting = unsummarised(&tab.index(), &request).unwrap().requests;
        let written = waiting
            .iter()
            .map(|it| Summary { key: it.key.to_string(), summary: "Takes a step.".into() });
        tab.library.add_summaries(&id, written.collect()).await.unwrap();

        for (only, left) in [(Some(waiting[1].key), 2), (None, 0)] {
            tab.send(Request::RemoveSummaries { id: id.clone(), only });
            settle().await;
            let stored = world.stored().await;
            assert_eq!(summaries(&stored, &SummariesRequest::default()).total, left);
            assert_eq!(stored.status().ready, Ready::Semantic);
        }
    });
}
