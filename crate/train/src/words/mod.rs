//! Trains the word table.

mod contrast;
mod pairs;
mod start;
mod vocabulary;

use std::path::Path;

use anyhow::{Context, Result};
use dowse_embed::Embedder;
use dowse_lexicon::{DIMENSIONS, Lexicon};

use contrast::{Example, Trainer};
use pairs::{Pair, Pairs};
use vocabulary::Vocabulary;

const EPOCHS: usize = 2;
const RATE: f32 = 0.003;
/// A doc repeats the code's own words, so a paraphrase teaches far more.
const PARAPHRASE_REPEATS: usize = 3;
/// A batch is runs of neighbouring pairs, because a search must tell apart the code of one project.
const RUN: usize = 32;
const RUNS_IN_BATCH: usize = 16;

pub fn train(work: &Path) -> Result<()> {
    let sources = Pairs::of_all(work)?;
    let model = dowse_model::Source::from_env()?.fetch(|_| {})?;
    let vocabulary = Vocabulary::new(&sources, &english_words(&model.tokenizer.bytes)?);
    let embedder = Embedder::load(model.model.bytes, model.tokenizer.bytes)?;
    let mut trainer = Trainer::new(start::table(&embedder, &vocabulary.entries)?);

    let example = |Pair { english, label, body }: &Pair| Example {
        english: vocabulary.rows([english]),
        label: vocabulary.rows([label]),
        text: vocabulary.rows([label, body]),
    };
    let examples = |kind: fn(&Pairs) -> &[Pair]| {
        let examples = sources.iter().flat_map(kind).map(example);
        examples.filter(|e| !e.english.is_empty() && !e.text.is_empty()).collect::<Vec<_>>()
    };
    let kinds = [
        (examples(|pairs| &pairs.docs), 1),
        (examples(|pairs| &pairs.commits), 1),
        (examples(|pairs| &pairs.paraphrases), PARAPHRASE_REPEATS),
    ];
    println!("{:?} docs, commits and paraphrases", kinds.each_ref().map(|(kind, _)| kind.len()));

    let mut random = fastrand::Rng::with_seed(1);
    for epoch in 0..EPOCHS {
        let repeated = kinds.iter().flat_map(|(kind, times)| std::iter::repeat_n(kind, *times));
        let mut runs: Vec<&[Example]> = repeated
            .flat_map(|kind| kind[random.usize(..RUN).min(kind.len())..].chunks(RUN))
            .collect();
        random.shuffle(&mut runs);
        let (batches, mut loss) = (runs.len().div_ceil(RUNS_IN_BATCH), 0.0);
        for (at, runs) in runs.chunks(RUNS_IN_BATCH).enumerate() {
            let done = (epoch * batches + at) as f32 / (EPOCHS * batches) as f32;
            let batch: Vec<&Example> = runs.iter().copied().flatten().collect();
            loss += trainer.step(&batch, RATE * (1.0 - done));
        }
        println!("epoch {}: loss {:.3}", epoch + 1, loss / batches as f32);
    }

    let rows = trainer.table.as_slice().context("the table is in one piece")?.chunks(DIMENSIONS);
    let table = Lexicon::encode(vocabulary.entries.iter().map(|entry| &*entry.term).zip(rows));
    Ok(std::fs::write(dowse_lexicon::TABLE_PATH, table)?)
}

/// The model's tokens, which it numbers from the most frequent on.
fn english_words(tokenizer: &[u8]) -> Result<Vec<String>> {
    let tokenizer: serde_json::Value = serde_json::from_slice(tokenizer)?;
    let tokens = tokenizer["model"]["vocab"].as_object().context("the tokenizer has no words")?;
    let mut tokens = Vec::from_iter(tokens);
    tokens.sort_by_key(|(_, number)| number.as_u64());
    Ok(tokens.into_iter().map(|(token, _)| token.clone()).collect())
}
