//! Fits the weights of one stage.

use dowse_search::rank::{Linear, Network, Signal, Signals, Source, Stage, Weights};

use super::case::Case;
use super::labels::Form;
use super::learn::{self, Columns};

/// Topics are few, and only a strongly restrained model of them carries over to other projects.
const FILE_PENALTY: f32 = 0.5;
const PENALTY: f32 = 0.003;
/// A topic that is taken for a question loses more than the reverse: its list is all one file.
const TOPIC_WEIGHT: f32 = 5.0;
/// The shares of the questions with an answer that may be called weak, and that may get nothing.
const FALSELY_WEAK: f32 = 0.1;
const FALSELY_NOTHING: f32 = 0.003;
/// The share of right answers that count as distant in meaning.
const DISTANT: f32 = 0.1;

pub fn weights(stage: Stage, cases: &[&Case]) -> Weights {
    let network = network(stage, cases);
    let weighed = cases.iter().filter(|case| !case.candidates.all.is_empty());
    let weighed = weighed.map(|case| (*case, case.candidates.weigh(case.index, &network)));
    let (mut summaries, mut of_stage) = (Vec::new(), Vec::new());
    for (case, weighed) in weighed {
        summaries.push((case, weighed.summary()));
        // The model's signals are 0 in a project that is not embedded, which would pass for evidence.
        of_stage.extend((case.candidates.stage == stage).then(|| (case, weighed.expected())));
    }
    let answer = answer(stage, &of_stage);

    let is_answered = |case: &Case| case.label.form == Form::Question && case.label.has_answer();
    let answered = || of_stage.iter().filter(|(case, _)| is_answered(case));
    let odds = || answered().map(|(_, expected)| answer.probability(expected));
    let cosine_of_answer = |case: &Case| {
        let answers = case.candidates.all.iter().filter(|c| case.is_answer(c.chunk));
        answers.map(|c| c.signals[Signal::Static].max(c.signals[Signal::Card])).reduce(f32::max)
    };
    let cosines = answered().filter_map(|(case, _)| cosine_of_answer(case));
    Weights {
        network,
        files: files(stage, cases),
        topic: topic(stage, &summaries),
        weak_below: quantile(odds(), FALSELY_WEAK),
        nothing_below: quantile(odds(), FALSELY_NOTHING),
        // Keywords have no cosine, and so nothing is near by one.
        distant_below: quantile(cosines, DISTANT).max(f32::EPSILON),
        answer,
    }
}

fn network(stage: Stage, cases: &[&Case]) -> Network {
    let samples = cases.iter().flat_map(|case| &case.candidates.all).step_by(11);
    let columns = Columns::new(stage.signals(), &samples.map(|c| c.signals).collect::<Vec<_>>());
    let list = |case: &&Case| {
        let rows = || case.candidates.all.iter().map(|c| (&c.signals, case.is_answer(c.chunk)));
        let weight = match case.label.form {
            Form::Question | Form::Description | Form::Doc | Form::Report => 1.0,
            // Their targets are whole files, or only likely.
            Form::Topic | Form::Commit | Form::Name | Form::Nonsense => 0.5,
        };
        rows().any(|(_, is_right)| is_right).then(|| columns.list(rows(), weight))
    };
    learn::network(&columns, &cases.iter().filter_map(list).collect::<Vec<_>>())
}

fn files(stage: Stage, cases: &[&Case]) -> Linear {
    let rows = |case: &&Case| -> Vec<(Signals, bool)> {
        let is_answer = |at: usize| case.is_answer(case.candidates.all[at].chunk);
        case.candidates
            .files(case.index)
            .map(|(places, signals)| (signals, is_answer(places.start)))
            .collect()
    };
    let topics = cases.iter().filter(|case| case.label.form == Form::Topic).map(rows);
    let topics: Vec<_> = topics.filter(|rows| rows.iter().any(|(_, is_right)| *is_right)).collect();
    let samples: Vec<Signals> = topics.iter().flatten().map(|(signals, _)| *signals).collect();
    let columns = Columns::new(stage.signals(), &samples);
    let lists = topics
        .iter()
        .map(|rows| columns.list(rows.iter().map(|(signals, is_right)| (signals, *is_right)), 1.0));
    // What a file is for tells as much in every project.
    let roles = [Signal::InTest, Signal::InDocs, Signal::InOtherCode, Signal::FileIsCode];
    let penalty = |signal| if roles.contains(&signal) { FILE_PENALTY / 30.0 } else { FILE_PENALTY };
    learn::ranking(&columns, &lists.collect::<Vec<_>>(), penalty)
}

fn topic(stage: Stage, summaries: &[(&Case, Signals)]) -> Linear {
    let case = |(case, summary): &(&Case, Signals)| match case.label.form {
        Form::Topic | Form::Name => (*summary, true, TOPIC_WEIGHT),
        _ => (*summary, false, 1.0),
    };
    let cases: Vec<_> =
        summaries.iter().filter(|(case, _)| case.label.has_answer()).map(case).collect();
    let signals = stage.signals().filter(|signal| signal.source() != Source::Model);
    learn::yes_or_no(signals, &cases, PENALTY)
}

/// It reads how close in meaning the likely answer is. That is alike in projects of any size, whereas
/// a small one lacks most words of any question.
fn answer(stage: Stage, expected: &[(&Case, Signals)]) -> Linear {
    let cases = expected.iter().map(|(case, signals)| (*signals, case.label.has_answer(), 1.0));
    let sources = if stage == Stage::Keyword {
        &[Source::Keywords][..]
    } else {
        &[Source::Table, Source::Model]
    };
    let signals = stage.signals().filter(|signal| sources.contains(&signal.source()));
    let lengths = [Signal::QueryWords, Signal::QueryIsReport];
    learn::yes_or_no(signals.chain(lengths), &cases.collect::<Vec<_>>(), PENALTY)
}

/// The value that `share` of the values lie below.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f32::total_cmp);
    values.get((share * values.len() as f32) as usize).copied().unwrap_or_default()
}
