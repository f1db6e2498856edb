//! Gathers the code that a question needs, for the packer to fit into a budget.

pub mod excerpt;
mod map;
mod neighbours;
mod packer;
mod question;
pub mod sheet;

use dowse_index::ChunkView;
use dowse_types::{Lines, Vector};

pub(crate) use self::packer::SIGNATURES;
use self::{
    packer::{Item, Priority},
    question::Question,
    sheet::{Relation, Sheet},
};
use crate::{
    Context, ContextRequest, Error, QueryKind, Result, Searcher, Topic, Using, counted,
    find::{Found, Marker, Options, Plan, Standing},
    query::Place,
    view::{ChunkExt, FileExt},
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

impl<'a> Searcher<'a> {
    /// The text whose vector [`context`](Self::context) can use, if any.
    pub fn context_wants(&self, request: &ContextRequest) -> Option<String> {
        self.understand(request).ok()?.1.embedded_text()
    }

    pub fn context(&self, request: &ContextRequest, vector: Option<&Vector>) -> Result<Context> {
        let (question, mut plan) = self.understand(request)?;
        let budget = request.budget.unwrap_or(DEFAULT_BUDGET).min(MAX_BUDGET);
        let mut sheet = Sheet::new(*self, budget, request.line_numbers);
        let mut notes = Vec::new();
        let mut items = self.pinned(&request.pins, &question, &mut notes)?;
        if question.wants_overview && items.is_empty() && plan.scope.is_whole_project() {
            self.draw_map(&mut sheet, "")?;
            return Ok(sheet.finish());
        }

        let is_ranked =
            matches!(plan.kind, QueryKind::Words | QueryKind::Similar | QueryKind::Filters);
        let top = if is_ranked { (budget / TOKENS_A_HIT).clamp(10, MAX_HITS) } else { MAX_HITS };
        let findings =
            self.find(&mut plan, Options { top: Some(top), using: Using::Hybrid, vector })?;
        if let Some(total) = findings.total.filter(|total| total.matches > 0) {
            let (lines, files) = (counted(total.lines, "line"), counted(total.files, "file"));
            notes.push(format!("In all, the pattern is on {lines} of {files}."));
        }
        if items.is_empty() || !findings.found.is_empty() {
            notes.extend(findings.notes);
        }
        let has_subject = !items.is_empty();
        let marker = Marker::Words(&findings.words);
        for (rank, found) in findings.found.into_iter().enumerate() {
            let mut item = item(found, rank);
            // Where code must be cut, what matched is kept.
            if item.priority == Priority::Best && item.focus.is_empty() && !item.is_container() {
                item.focus =
                    marker.best_lines(&*self.source(item.chunk.file)?, item.chunk.lines, 1);
            }
            items.push(item);
        }

        let named = if has_subject { Vec::new() } else { self.named_in(&plan.query.text, &items) };
        let asked =
            items.iter().filter(|item| item.priority == Priority::Asked).map(|item| item.chunk);
        let subjects: Vec<ChunkView> = asked.chain(named).collect();
        let topic = self.topic(&plan, &subjects, &items);
        if !matches!(plan.kind, QueryKind::Diff | QueryKind::Exact | QueryKind::Regex) {
            self.add_neighbours(&mut items, &subjects, &plan.scope, &mut notes);
        }
        packer::pack(&mut sheet, items, request.mode.unwrap_or(self.index.mode()))?;
        notes.into_iter().for_each(|note| sheet.note(note));
        Ok(Context { topic, ..sheet.finish() })
    }

    fn understand(&self, request: &ContextRequest) -> Result<(Question, Plan<'a>)> {
        let plan = self.plan(&request.query)?;
        if plan.kind != QueryKind::Words
            || request.query.contains('\n') && !request.query.contains('@')
        {
            return Ok((Question::default(), plan));
        }
        let question = self.read_question(&request.query, request.topic.as_ref());
        let plan = if question.query == request.query { plan } else { self.plan(&question.query)? };
        Ok((question, plan))
    }

    fn pinned(
        &self,
        pins: &[String],
        question: &Question,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Item<'a>>> {
        const MOST_OF_A_NAME: usize = 5;
        let mut items = Vec::new();
        for pin in pins.iter().chain(&question.mentions).chain(&question.inherited).take(MAX_PINS) {
            match self.ranges_of(pin) {
                Ok(ranges) => {
                    items.extend(ranges.into_iter().take(MOST_OF_A_NAME).map(|(chunk, range)| {
                        Item { range, ..Item::new(chunk, Priority::Asked, Relation::default()) }
                    }))
                }
                Err(damage @ Error::Damaged(_)) => return Err(damage),
                Err(error) => notes.push(error.to_string()),
            }
        }
        Ok(items)
    }

    /// What a target names, or for `path:10-20`, those lines with the chunk around them.
    pub(crate) fn ranges_of(&self, target: &str) -> Result<Vec<(ChunkView<'a>, Option<Lines>)>> {
        let definitions = self.resolve(target)?;
        let is_range = target.rsplit([':', '#']).next().is_some_and(|end| end.contains(['-', '–']));
        let Some(Place { lines, .. }) = Place::parse(target).filter(|_| is_range) else {
            return Ok(definitions.iter().map(|found| (found.chunk, None)).collect());
        };
        let file = definitions[0].chunk.file;
        let lines = Lines::new(lines.start, lines.end.min(file.line_count()).max(lines.start));
        let around =
            file.innermost(lines.start).lineage().find(|chunk| chunk.extent().contains(lines.end));
        Ok(vec![(around.unwrap_or(file.chunk(0)), Some(lines))])
    }

    /// The best hits that the query calls by name.
    fn named_in(&self, text: &str, items: &[Item<'a>]) -> Vec<ChunkView<'a>> {
        let names = question::names(text);
        let best =
            items.iter().filter(|item| item.priority == Priority::Best).map(|item| item.chunk);
        best.filter(|chunk| chunk.kind.is_definition() && names.contains(&chunk.name.as_str()))
            .take(3)
            .collect()
    }

    fn topic(&self, plan: &Plan, subjects: &[ChunkView], items: &[Item]) -> Topic {
        const QUERY_BYTES: usize = 300;
        let first = items.first().map(|item| item.chunk).filter(|_| subjects.is_empty());
        let query = plan.ranked_text().unwrap_or_default();
        let query = crate::mask_secrets(query);
        Topic {
            query: query[..query.floor_char_boundary(QUERY_BYTES)].to_owned(),
            targets: subjects
                .iter()
                .copied()
                .chain(first)
                .take(3)
                .map(|chunk| self.mention(chunk))
                .collect(),
        }
    }
}

fn item(found: Found, rank: usize) -> Item {
    let Found { chunk, standing, reasons, lines, .. } = found;
    let by_rank = if rank < BEST_HITS { Priority::Best } else { Priority::Rest };
    let explained = |confidence| {
        let line = lines.first().filter(|line| !reasons[0].ends_with(&format!("line {line}")));
        let at = line.map(|line| format!(", at line {line}")).unwrap_or_default();
        Relation::new(format!("{}{at}", reasons[0]), confidence)
    };
    let (priority, relation) = match standing {
        Standing::Asked => (Priority::Asked, explained(None)),
        Standing::Calling(confidence) => (Priority::Neighbour, explained(Some(confidence))),
        Standing::Matched | Standing::Ranked => (by_rank, Relation::default()),
    };
    Item {
        chunk,
        priority,
        relation,
        range: None,
        focus: lines,
        is_match: standing == Standing::Matched,
    }
}
