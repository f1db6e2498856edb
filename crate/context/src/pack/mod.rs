//! Gathers the code that a question needs, for the packer to fit into a budget.

mod follow_up;
mod packer;
mod related;

use dowse_index::ChunkView;
use dowse_search::{
    Error, QueryKind, Result, Scan, Searcher, Using, counted,
    find::{Found, Highlighter, HitKind, Options, Plan},
};
use dowse_secrets::mask_secrets;
use dowse_types::Vector;

pub(crate) use self::packer::SIGNATURES;
use self::{
    follow_up::Question,
    packer::{Item, Priority},
    related::add_related,
};
use crate::{
    Context, ContextRequest, Topic,
    builder::{ContextBuilder, Relation},
    map::draw_map,
};

pub const DEFAULT_BUDGET: usize = 8_000;
/// Above any model's window, and far from overflowing a sum.
pub const MAX_BUDGET: usize = 10_000_000;
/// How many hits may go in as code in `signature` mode.
const BEST_HITS: usize = 8;
/// About the least that a hit costs, which tells how many are worth ranking.
const TOKENS_A_HIT: usize = 40;
const MAX_HITS: usize = 1_000;
const MAX_PINS: usize = 50;

/// The text whose vector [`pack`] can use, if any.
pub fn pack_wants(searcher: Searcher, request: &ContextRequest) -> Option<String> {
    understand(searcher, request).ok()?.1.embedded_text()
}

/// The scan that [`pack`] needs, if the request is valid and needs one.
pub fn pack_scan(searcher: Searcher, request: &ContextRequest) -> Option<Scan> {
    Scan::new(searcher, &understand(searcher, request).ok()?.1, Some(MAX_HITS))
}

/// The code that a question needs, within the request's budget.
pub fn pack(
    searcher: Searcher,
    request: &ContextRequest,
    vector: Option<&Vector>,
) -> Result<Context> {
    let (question, mut plan) = understand(searcher, request)?;
    let budget = request.budget.unwrap_or(DEFAULT_BUDGET).min(MAX_BUDGET);
    let mut builder = ContextBuilder::new(searcher, budget, request.line_numbers);
    let mut notes = Vec::new();
    let mut items = pinned(searcher, &request.pins, &question, &mut notes)?;
    if question.wants_overview && items.is_empty() && plan.scope.is_whole_project() {
        draw_map(&mut builder, "")?;
        return Ok(builder.finish());
    }

    let is_ranked = matches!(plan.kind, QueryKind::Words | QueryKind::Similar | QueryKind::Filters);
    let top = if is_ranked { (budget / TOKENS_A_HIT).clamp(10, MAX_HITS) } else { MAX_HITS };
    let results =
        searcher.find(&mut plan, Options { top: Some(top), using: Using::Hybrid, vector })?;
    if let Some(total) = results.total.filter(|total| total.matches > 0) {
        let (lines, files) = (counted(total.lines, "line"), counted(total.files, "file"));
        notes.push(format!("In all, the pattern is on {lines} of {files}."));
    }
    if items.is_empty() || !results.found.is_empty() {
        notes.extend(results.notes);
    }
    let has_subject = !items.is_empty();
    let highlighter = Highlighter::Words(&results.words);
    for (rank, found) in results.found.into_iter().enumerate() {
        let mut item = item(found, rank);
        // Where code must be cut, what matched is kept.
        if item.priority == Priority::Best && item.focus.is_empty() && !item.is_container() {
            let file = builder.masked_file(item.chunk.file)?;
            item.focus = highlighter.best_lines(file.text.source(), item.chunk.lines, 1);
        }
        items.push(item);
    }

    let named = if has_subject { Vec::new() } else { named_in(&plan.query.text, &items) };
    let asked = items.iter().filter(|item| item.priority == Priority::Asked).map(|item| item.chunk);
    let subjects: Vec<ChunkView> = asked.chain(named).collect();
    let topic = topic(searcher, &plan, &subjects, &items);
    if !matches!(plan.kind, QueryKind::Diff | QueryKind::Exact | QueryKind::Regex) {
        add_related(searcher, &mut items, &subjects, &plan.scope, &mut notes);
    }
    packer::fill(&mut builder, items, request.mode.unwrap_or(searcher.index().mode()))?;
    notes.into_iter().for_each(|note| builder.note(note));
    Ok(Context { topic, ..builder.finish() })
}

fn understand<'a>(
    searcher: Searcher<'a>,
    request: &ContextRequest,
) -> Result<(Question, Plan<'a>)> {
    let plan = searcher.plan(&request.query)?;
    if plan.kind != QueryKind::Words || request.query.contains('\n') && !request.query.contains('@')
    {
        return Ok((Question::default(), plan));
    }
    let question = Question::read(searcher, &request.query, request.topic.as_ref());
    let plan =
        if question.query == request.query { plan } else { searcher.plan(&question.query)? };
    Ok((question, plan))
}

fn pinned<'a>(
    searcher: Searcher<'a>,
    pins: &[String],
    question: &Question,
    notes: &mut Vec<String>,
) -> Result<Vec<Item<'a>>> {
    const MOST_OF_A_NAME: usize = 5;
    let mut items = Vec::new();
    for pin in pins.iter().chain(&question.mentions).chain(&question.inherited).take(MAX_PINS) {
        match searcher.ranges_of(pin) {
            Ok(ranges) => {
                items.extend(ranges.into_iter().take(MOST_OF_A_NAME).map(|(chunk, range)| Item {
                    range,
                    ..Item::new(chunk, Priority::Asked, Relation::default())
                }))
            }
            Err(damage @ Error::Damaged(_)) => return Err(damage),
            Err(error) => notes.push(error.to_string()),
        }
    }
    Ok(items)
}

/// The best hits that the query calls by name.
fn named_in<'a>(text: &str, items: &[Item<'a>]) -> Vec<ChunkView<'a>> {
    let names = follow_up::names(text);
    let best = items.iter().filter(|item| item.priority == Priority::Best).map(|item| item.chunk);
    best.filter(|chunk| chunk.kind.is_definition() && names.contains(&chunk.name.as_str()))
        .take(3)
        .collect()
}

fn topic(searcher: Searcher, plan: &Plan, subjects: &[ChunkView], items: &[Item]) -> Topic {
    const QUERY_BYTES: usize = 300;
    let first = items.first().map(|item| item.chunk).filter(|_| subjects.is_empty());
    let query = plan.ranked_text().unwrap_or_default();
    let query = mask_secrets(query);
    Topic {
        query: query[..query.floor_char_boundary(QUERY_BYTES)].to_owned(),
        targets: subjects
            .iter()
            .copied()
            .chain(first)
            .take(3)
            .map(|chunk| searcher.mention(chunk))
            .collect(),
    }
}

fn item(found: Found, rank: usize) -> Item {
    let Found { chunk, kind, reasons, lines, .. } = found;
    let by_rank = if rank < BEST_HITS { Priority::Best } else { Priority::Rest };
    let explained = |confidence| {
        let line = lines.first().filter(|line| !reasons[0].ends_with(&format!("line {line}")));
        let at = line.map(|line| format!(", at line {line}")).unwrap_or_default();
        Relation::new(format!("{}{at}", reasons[0]), confidence)
    };
    let (priority, relation) = match kind {
        HitKind::Asked => (Priority::Asked, explained(None)),
        HitKind::Calling(confidence) => (Priority::Related, explained(Some(confidence))),
        HitKind::Matched | HitKind::Ranked => (by_rank, Relation::default()),
    };
    Item {
        chunk,
        priority,
        relation,
        range: None,
        focus: lines,
        is_match: kind == HitKind::Matched,
    }
}
