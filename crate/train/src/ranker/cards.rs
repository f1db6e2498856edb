//! What the cards' vectors add to the ranking, in the order in which they are embedded.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use dowse_index::Worth;
use dowse_search::rank::{Stage, Weights};

use super::case::Case;
use super::labels;
use super::project::Loader;
use super::scores::Scores;

/// Where the embedding is halted for a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Halt {
    AfterTenths(usize),
    AfterWorth(Worth),
}

/// Prints the scores on the labels in `folder` after each tenth of the cards, and after each worth.
pub fn score_cards(work: &Path, folder: &Path) -> Result<()> {
    let loader = Loader::new(work)?;
    let mut all = BTreeMap::<Halt, (usize, Scores)>::new();
    for labelled in labels::read(folder)? {
        let (mut project, mut writer) = loader.to_embed(labelled)?;
        let mut texts = writer.take_texts(usize::MAX);
        texts.reverse();
        let tenths = (0..=10).map(|tenths| (texts.len() * tenths / 10, Halt::AfterTenths(tenths)));
        let worths = [Worth::High, Worth::Medium].map(|worth| {
            let count = texts.partition_point(|text| writer.worth(text.chunk) >= worth);
            (count, Halt::AfterWorth(worth))
        });
        let mut halts = Vec::from_iter(tenths.chain(worths));
        halts.sort_unstable();

        let (embedder, mut embedded) = (writer.embedder().clone(), 0);
        for (count, halt) in halts {
            let next = &texts[std::mem::replace(&mut embedded, count)..count];
            let mut vectors = Vec::new();
            for batch in writer.read_texts(next)?.chunks(32) {
                vectors.extend(loader.embedder.embed(batch)?);
            }
            let keys = Vec::from_iter(next.iter().map(|text| text.key));
            writer.add_vectors(&embedder, &keys, &vectors)?;
            project.index = writer.snapshot();
            let (cards, scores) = all.entry(halt).or_default();
            *cards += count;
            for case in Case::all(&project, Stage::Hybrid) {
                scores.add(&case, Weights::of(case.candidates.stage));
            }
        }
    }
    all.iter().for_each(|(halt, (cards, scores))| println!("{halt:?}: {cards} cards\n{scores}"));
    Ok(())
}
