//! An endpoint that stalls, refuses or answers nonsense, and how a model is spoken to.

use dowse_context::ToolCall;
use dowse_engine::{Options, Project, Role};
use dowse_index::{Ready, Writer};
use dowse_search::SearchRequest;
use serde_json::json;

use crate::world::*;

fn question() -> SearchRequest {
    SearchRequest { query: "which step does part 1".into(), ..Default::default() }
}

#[test]
fn a_silent_endpoint_costs_a_search_seconds_and_is_named() {
    for has_vectors in [false, true] {
        simulate(1, async |world| {
            world.write_sample(3);
            if has_vectors {
                world.index().await;
                world.write("new.py", module(9, 0, 1));
            }
            world.endpoint.behave(|_| Reply::Silence);
            let (project, _) = world.command(Role::Question);
            project.refresh().await.unwrap();
            let began = world.now();
            for _ in 0..3 {
                let found = project.search(&question()).await.unwrap();
                assert!(!found.answer.hits.is_empty());
                assert!(found.without_model.unwrap().message.contains("did not answer in 5 s"));
            }
            assert_eq!((world.now() - began).as_secs(), 5);
        });
    }
}

#[test]
fn a_wait_that_the_endpoint_asks_for_is_named_and_kept() {
    simulate(1, async |world| {
        world.write_sample(3);
        let (project, process) = world.command(Role::Build);
        project.refresh().await.unwrap();
        let (clock, open_at) = (world.clone(), world.now().as_secs() + 30);
        world.endpoint.behave(move |texts| match clock.now().as_secs() < open_at {
            true => Reply::RetryAfter(30),
            false => vectors(texts),
        });
        project.embed().await.unwrap();
        assert_eq!(process.said.borrow().matches("a wait of 30 s").count(), 1);

        world.write("new.py", module(9, 0, 1));
        world.endpoint.behave(|_| Reply::RetryAfter(3600));
        project.refresh().await.unwrap();
        assert!(project.embed().await.unwrap_err().message.contains("a wait of 3600 s"));
    });
}

#[test]
fn a_text_that_is_refused_is_named_and_the_rest_finishes() {
    for status in [400, 500] {
        simulate(1, async |world| {
            world.write_sample(30);
            world.write("odd.py", "def poison():\n    pass\n");
            world.endpoint.behave(move |texts| {
                match texts.iter().any(|text| text.contains("oison")) {
                    true => Reply::Status(status),
                    false => vectors(texts),
                }
            });
            let status = world.index().await.status();
            assert_eq!(
                (status.ready, status.embedded + status.rejected),
                (Ready::Semantic, status.texts)
            );
            assert!((1..=2).contains(&status.rejected) && status.warnings[0].contains("odd.py"));
        });
    }
}

#[test]
fn an_endpoint_that_comes_to_refuse_everything_blames_no_text() {
    simulate(1, async |world| {
        world.write_sample(30);
        let sent = world.clone();
        world.endpoint.behave(move |texts| match sent.endpoint.texts.borrow().len() > 20 {
            true => Reply::Status(400),
            false => vectors(texts),
        });
        let (project, _) = world.command(Role::Build);
        project.refresh().await.unwrap();
        assert!(project.embed().await.unwrap_err().message.contains("answered 400: it went wrong"));
        assert_eq!(project.status().rejected, 0);
    });
}

#[test]
fn useless_vectors_are_refused() {
    let same_index = |texts: &[String]| {
        let data = vec![json!({ "index": 0, "embedding": [1, 2] }); texts.len()];
        Reply::Body(json!({ "data": data }).to_string())
    };
    let behaviours: [fn(&[String]) -> Reply; 3] = [
        |texts| Reply::Vectors(vec![vec![0.0; 8]; texts.len()]),
        |texts| Reply::Body(json!({ "embeddings": vec![[1e300, 1.0]; texts.len()] }).to_string()),
        same_index,
    ];
    for behaviour in behaviours {
        simulate(1, async |world| {
            world.write_sample(3);
            world.endpoint.behave(behaviour);
            let (project, _) = world.command(Role::Build);
            project.refresh().await.unwrap();
            assert!(project.embed().await.unwrap_err().concerns_only_embedding());
            let stored = world.stored().await.status();
            assert_eq!((stored.ready, stored.embedded), (Ready::Keyword, 0));
        });
    }
}

#[test]
fn an_agent_is_told_that_meaning_is_down() {
    simulate(1, async |world| {
        world.write_sample(3);
        world.index().await;
        let (server, _) = world.command(Role::Server);
        server.refresh().await.unwrap();
        let name = dowse_context::tool_definitions()[0].name.to_string();
        let text = async |query: &str| {
            let call = ToolCall {
                name: name.clone(),
                arguments: json!({ "query": query }),
                ..Default::default()
            };
            server.call_tool(&call).await.unwrap().answer.text.into_string()
        };
        assert!(!text("which step does part 1").await.contains("is down"));
        world.endpoint.behave(|_| Reply::Status(500));
        let text = text("which step does part 2").await;
        assert!(text.contains("Search by meaning is down") && text.contains("step_"), "{text}");
    });
}

#[test]
fn a_models_prefixes_go_with_its_vectors_and_another_model_of_that_name_is_refused() {
    simulate(1, async |world| {
        world.write_sample(3);
        let options =
            Options { embedder: Some(remote("nomic-embed-text:v1.5")), ..Default::default() };
        let (project, process) = world.command_with(options.clone());
        project.refresh().await.unwrap();
        project.embed().await.unwrap();
        let cards: Vec<_> = world
            .endpoint
            .texts
            .take()
            .into_iter()
            .filter(|text| text.contains("Does part"))
            .collect();
        assert!(cards.len() >= 9 && cards.iter().all(|card| card.starts_with("search_document: ")));
        assert_eq!(*process.said.borrow(), "", "a new index had no earlier model");

        let file = project.export().await.unwrap();
        let imported = Writer::import(&file).unwrap().index;
        assert_eq!(imported.embedder_profile(), project.snapshot().embedder_profile());
        let export = Project::of_export(process, file, options, std::rc::Rc::new(|_, _| {})).await;
        export.unwrap().search(&question()).await.unwrap();
        assert_eq!(world.endpoint.texts.take(), ["search_query: which step does part 1"]);

        world.endpoint.behave(|texts| {
            vectors(&texts.iter().map(|text| text.replace('e', "o")).collect::<Vec<_>>())
        });
        world.write("new.py", module(9, 0, 1));
        project.refresh().await.unwrap();
        assert!(project.embed().await.unwrap_err().message.contains("is not the model"));
        assert_eq!(world.endpoint.take_cards(), 0);
    });
}

#[test]
fn no_secret_reaches_an_endpoint() {
    simulate(1, async |world| {
        let secret = ["ghp_", "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"].concat();
        world.write("a.py", format!("def login():\n    \"\"\"Uses {secret} today.\"\"\"\n"));
        let project = world.index().await;
        let query = format!("where is {secret} used");
        project.search(&SearchRequest { query, ..Default::default() }).await.unwrap();
        let sent = world.endpoint.texts.take().concat().to_lowercase().replace(' ', "");
        assert!(
            sent.contains("whereis") && sent.contains("today") && !sent.contains("b2c3d4"),
            "{sent}"
        );
    });
}
