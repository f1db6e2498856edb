use std::{cell::RefCell, rc::Rc};

use async_trait::async_trait;
use dowse_engine::{EmbeddingRequest, Endpoint, EndpointResponse, Network, Result};
use serde_json::json;

use super::Process;

pub enum Reply {
    Vectors(Vec<Vec<f32>>),
    Body(String),
    Status(u16),
    RetryAfter(u64),
    Silence,
}

type Behaviour = Rc<dyn Fn(&[String]) -> Reply>;

#[derive(Default)]
pub struct SimulatedEndpoint {
    behaviour: RefCell<Option<Behaviour>>,
    /// Every text that it was sent.
    pub texts: RefCell<Vec<String>>,
}

/// A vector counts its text's words, by their hashes.
pub fn vectors(texts: &[String]) -> Reply {
    let vector = |text: &String| {
        let mut counts = vec![0.0; 64];
        for word in text
            .to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
        {
            counts
                [word.bytes().fold(7, |hash, byte| (hash * 31 + usize::from(byte)) % 1009) % 64] +=
                1.0;
        }
        counts
    };
    Reply::Vectors(texts.iter().map(vector).collect())
}

impl SimulatedEndpoint {
    pub fn behave(&self, behaviour: impl Fn(&[String]) -> Reply + 'static) {
        self.behaviour.replace(Some(Rc::new(behaviour)));
    }

    /// How many cards of the project it has been sent since this was last asked.
    pub fn take_cards(&self) -> usize {
        self.texts.take().iter().filter(|text| text.contains("Does part")).count()
    }
}

#[async_trait(?Send)]
impl Network for Process {
    async fn post(
        &self,
        _: &Endpoint,
        _: &str,
        request: &EmbeddingRequest,
    ) -> Result<EndpointResponse> {
        let endpoint = &self.world.endpoint;
        let texts: Vec<String> = request.input.iter().map(|text| text.to_string()).collect();
        endpoint.texts.borrow_mut().extend(texts.clone());
        self.world.delay(1000).await;
        let behaviour = endpoint.behaviour.borrow().clone().unwrap_or(Rc::new(vectors));
        let (status, retry_after, body) = match behaviour(&texts) {
            Reply::Vectors(vectors) => {
                let item = |(index, vector)| json!({ "index": index, "embedding": vector });
                let data: Vec<_> = vectors.iter().enumerate().rev().map(item).collect();
                (200, None, json!({ "data": data }).to_string())
            }
            Reply::Body(body) => (200, None, body),
            Reply::Status(status) => (status, None, "it went wrong".to_owned()),
            Reply::RetryAfter(seconds) => (429, Some(seconds.to_string()), String::new()),
            Reply::Silence => std::future::pending().await,
        };
        Ok(EndpointResponse { status, retry_after, body })
    }

    fn place_of_key(&self) -> &'static str {
        "the key"
    }
}
