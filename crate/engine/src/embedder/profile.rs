//! Finds out how a model must be spoken to, and whether it is the one that made the stored vectors.

use dowse_index::{Calibration, EmbedderProfile};
use dowse_types::Vector;

use super::{Embedder, Input, Purpose};
use crate::{Cause, Error, Result};

/// Its vector is stored, so it must never change.
const PROBE: &str = "Opens the file and reads its first line.";
/// Two builds of one model, however rounded, agree more than this.
const SAME_MODEL: f32 = 0.9;

/// Models that were trained to be told which texts are queries: parts of their names, then the
/// prefixes of a query and of a document.
const PREFIXES: [(&[&str], &str, &str); 3] = [
    (
        &["qwen3-embedding"],
        "Instruct: Given a question, retrieve the code that answers it\nQuery: ",
        "",
    ),
    (&["nomic-embed-text"], "search_query: ", "search_document: "),
    (&["e5-small", "e5-base", "e5-large"], "query: ", "passage: "),
];

/// Questions, each with a card that answers it and none of the others.
const SAMPLES: [(&str, &str); 6] = [
    (
        "where is a password checked at login",
        "Function verify credentials. Compares a password with the stored hash.",
    ),
    (
        "how are failed requests tried again",
        "Function fetch with backoff. Repeats a request that failed, waiting longer each time.",
    ),
    (
        "what computes the price of an order",
        "Method total of class Cart. Adds up the items, the shipping and the tax.",
    ),
    (
        "where are pictures made smaller",
        "Function make thumbnail. Scales an image down to fit a width and a height.",
    ),
    (
        "how are settings read at startup",
        "Function load config. Parses the configuration file and the environment.",
    ),
    (
        "what sends mail to a new user",
        "Method send welcome of class Mailer. Emails a greeting after registration.",
    ),
];

/// The built-in model's mean cosines on [`SAMPLES`], between a question and its card and between
/// the others. A test of the command holds them to the model.
const BUILT_IN_MEANS: (f32, f32) = (0.462, 0.010);
/// Means that differ by less than this are the same.
const MEAN_TOLERANCE: f32 = 0.02;
/// A model that hardly tells the samples apart must not have its noise blown up.
const LARGEST_SCALE: f32 = 6.0;

impl Embedder {
    /// The model's vector of a fixed text. It also shows that the model works at all.
    pub async fn probe(&self) -> Result<Vector> {
        let vectors = self.embed(&[Input::Plain(PROBE.to_owned())], "", Purpose::Probe).await?;
        vectors.into_iter().next().ok_or_else(|| Error::internal("the probe got no vector"))
    }

    /// Fails if the model's name has meant another model in this project.
    pub fn check_probe(&self, probe: &Vector, profile: &EmbedderProfile) -> Result<()> {
        self.check_same(cosine(&probe.values, &profile.probe))
    }

    /// `known` is a text with its vector, from a set that was stored without a profile. The page
    /// made those with prefixes and the command without, which only embedding it again can tell.
    pub async fn new_profile(
        &self,
        probe: Vector,
        known: Option<(Input, Vector)>,
    ) -> Result<EmbedderProfile> {
        let (mut query_prefix, mut document_prefix) = self.usual_prefixes();
        if let Some((text, stored)) = known {
            let likeness = async |prefix| -> Result<f32> {
                let text = std::slice::from_ref(&text);
                let vectors = self.embed(text, prefix, Purpose::Documents).await?;
                Ok(vectors.first().map_or(0.0, |new| cosine(&new.values, &stored.values)))
            };
            let with = likeness(document_prefix).await?;
            let without = if document_prefix.is_empty() { with } else { likeness("").await? };
            self.check_same(with.max(without))?;
            if without > with {
                (query_prefix, document_prefix) = ("", "");
            }
        }
        let (questions, cards): (Vec<_>, Vec<_>) = SAMPLES
            .iter()
            .map(|&(question, card)| (Input::Plain(question.into()), Input::Plain(card.into())))
            .unzip();
        let questions =
            self.embed_what_it_takes(&questions, query_prefix, Purpose::Documents).await?;
        let cards = self.embed_what_it_takes(&cards, document_prefix, Purpose::Documents).await?;
        Ok(EmbedderProfile {
            query_prefix: query_prefix.to_owned(),
            document_prefix: document_prefix.to_owned(),
            probe: probe.values,
            calibration: calibration(&questions, &cards),
        })
    }

    /// Those of a query and of a document, going by the model's name.
    pub fn usual_prefixes(&self) -> (&'static str, &'static str) {
        let name = self.choice.model_name().to_lowercase().replace('_', "-");
        let fits = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let found = PREFIXES.into_iter().find(|(parts, ..)| fits(parts));
        found.map_or(("", ""), |(_, query, document)| (query, document))
    }

    fn check_same(&self, cosine: f32) -> Result<()> {
        if cosine >= SAME_MODEL { Ok(()) } else { Err(self.another_model()) }
    }

    pub fn another_model(&self) -> Error {
        let message = format!(
            "“{}” is not the model that this project knows by that name, and their vectors cannot \
             be mixed. Serve it under another name",
            self.choice.model_name()
        );
        Error::new(Cause::Embedder, message)
    }
}

/// The line that takes this model's means on the samples to those of the built-in one.
fn calibration(questions: &[Option<Vector>], cards: &[Option<Vector>]) -> Calibration {
    let (mut related, mut unrelated) = (Vec::new(), Vec::new());
    for (row, question) in questions.iter().enumerate() {
        for (column, card) in cards.iter().enumerate() {
            let both = question.as_ref().zip(card.as_ref());
            let cosines = if row == column { &mut related } else { &mut unrelated };
            cosines.extend(both.map(|(question, card)| cosine(&question.values, &card.values)));
        }
    }
    let mean = |values: Vec<f32>| values.iter().sum::<f32>() / values.len() as f32;
    let ((high, low), (wanted_high, wanted_low)) =
        ((mean(related), mean(unrelated)), BUILT_IN_MEANS);
    let scale = (wanted_high - wanted_low) / (high - low);
    let is_alike = (high - wanted_high).abs().max((low - wanted_low).abs()) < MEAN_TOLERANCE;
    if is_alike || !(0.0..=LARGEST_SCALE).contains(&scale) {
        return Calibration::default();
    }
    Calibration { scale, offset: wanted_low - low * scale }
}

/// 0 for vectors of different lengths.
fn cosine(a: &[i8], b: &[i8]) -> f32 {
    let dot = |a: &[i8], b: &[i8]| -> f32 {
        a.iter().zip(b).map(|(&a, &b)| f32::from(a) * f32::from(b)).sum()
    };
    if a.len() == b.len() { dot(a, b) / (dot(a, a) * dot(b, b)).sqrt() } else { 0.0 }
}
