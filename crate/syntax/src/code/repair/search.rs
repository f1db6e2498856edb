//! Finds the smallest stretches that do not parse, by trying each within the lines that frame it.

use std::{iter, ops::Range};

use dowse_types::Source;
use tree_sitter::{Node, Parser, Tree};

use super::errors::{errors, rows_of};
use crate::{
    code::{
        rules::{NodeClass, Rules},
        stretches::{Rows, Stretches, range_of},
    },
    limits::Budget,
};

/// A broken stretch this deep is not looked into.
const MAX_DEPTH: usize = 8;
/// A parse that fails is slow, and an error takes about ten to find. With more of them, the grammar is
/// at odds with the file.
const MAX_FAILURES: usize = 1_000;
/// How many bodies of a stretch are tried, and how many partners for it.
const MAX_TRIES: usize = 3;

#[derive(PartialEq)]
pub(super) struct Broken {
    pub rows: Rows,
    /// The first and last lines of the stretches around it.
    pub frame: Vec<Rows>,
}

pub(super) struct Search<'a> {
    pub parser: &'a mut Parser,
    pub budget: Budget,
    pub failures: usize,
    pub rules: &'a Rules,
    pub source: &'a Source,
    /// Without directives, since a stretch may hold half of a condition.
    pub text: &'a [u8],
    pub stretches: &'a Stretches<'a>,
    /// The whole file's tree. What is sound in it need not be parsed again.
    pub tree: &'a Tree,
    /// Where even an error counts that seems to stay in its stretch. Ascending.
    pub suspect: &'a [Rows],
}

impl Search<'_> {
    /// In the order of the text.
    pub fn run(&mut self) -> Vec<Broken> {
        let all = self.stretches.all();
        // Without the line that opens it, PHP is text.
        let opens_code =
            |first: &Rows| self.text[self.stretches.code_bytes(first)].starts_with(b"<?");
        let first = self.stretches.within(all.clone()).take(2).find(opens_code);
        let frame = Vec::from_iter(first.map(|first| first.start..first.start + 1));
        let mut broken = Vec::new();
        self.look_in(frame.last().map_or(0, |first| first.end)..all.end, &frame, 0, &mut broken);
        broken.sort_by_key(|broken| broken.rows.start);
        broken
    }

    fn look_in(&mut self, rows: Rows, frame: &[Rows], depth: usize, broken: &mut Vec<Broken>) {
        // These do not parse alone, but may with a later one: a decorator, or `namespace a {`.
        let mut loose: Vec<Rows> = Vec::new();
        // How many of them stand directly above.
        let mut adjacent = 0;
        let stretches = self.stretches;
        for stretch in stretches.within(rows) {
            if self.budget.is_spent() || self.failures >= MAX_FAILURES {
                break;
            }
            let is_suspect = self.is_suspect(&stretch);
            if adjacent == 0 && !is_suspect && self.is_sound_in_tree(&stretch) {
                continue;
            }
            let count = loose.len();
            let runs = (1..=adjacent.min(MAX_TRIES)).chain([0]).map(|run| count - run..count);
            let openers = (0..count).filter(|&at| stretches.only_opens(&loose[at]));
            let openers = openers.take(MAX_TRIES).map(|at| at..at + 1);
            let framed = |partners: &Range<usize>| [frame, &loose[partners.clone()]].concat();
            let mut whole = openers.filter(|_| stretches.only_closes(&stretch)).chain(runs.clone());
            let partners = whole
                .find(|partners| self.parses(&framed(partners), &stretch, is_suspect))
                .or_else(|| {
                    let mut runs = runs.filter(|_| depth < MAX_DEPTH);
                    runs.find(|run| self.look_in_body(&stretch, &framed(run), depth, broken))
                });
            adjacent = if partners.is_some() { 0 } else { adjacent + 1 };
            match partners {
                Some(partners) => drop(loose.drain(partners)),
                None => loose.push(stretch),
            }
        }
        broken.extend(loose.into_iter().map(|rows| Broken { rows, frame: frame.to_vec() }));
    }

    /// Returns whether the stretch parses without its body.
    fn look_in_body(
        &mut self,
        stretch: &Rows,
        frame: &[Rows],
        depth: usize,
        broken: &mut Vec<Broken>,
    ) -> bool {
        let stretches = self.stretches;
        for body in stretches.bodies(stretch).into_iter().take(MAX_TRIES) {
            let header = stretch.start..stretches.with_comments(&body).start.max(stretch.start + 1);
            let frame = [frame, &[header, body.end..stretch.end]].concat();
            // Where indentation is syntax, a body must not be empty, so some of it is tried too.
            let is_one_line = |last: &Rows| last.len() == 1 && !stretches.only_closes(last);
            let last_line = stretches.around(body.end - 1).filter(is_one_line);
            let samples = stretches.within(body.clone()).take(MAX_TRIES).chain(last_line);
            let mut samples = iter::once(0..0).chain(samples.filter(|_| body.end == stretch.end));
            if samples.any(|sample| self.parses(&frame, &sample, false)) {
                self.look_in(body, &frame, depth + 1, broken);
                return true;
            }
        }
        false
    }

    fn is_suspect(&self, rows: &Rows) -> bool {
        let next = self.suspect.get(self.suspect.partition_point(|other| other.end <= rows.start));
        next.is_some_and(|suspect| suspect.start < rows.end)
    }

    fn is_sound_in_tree(&self, stretch: &Rows) -> bool {
        let bytes = self.stretches.code_bytes(stretch);
        let node = self.tree.root_node().descendant_for_byte_range(bytes.start, bytes.end);
        let stands_alone =
            |node: &Node| node.is_named() && self.rules.class(*node) != NodeClass::Attribute;
        node.filter(stands_alone).is_some_and(|node| !node.has_error() && rows_of(node) == *stretch)
    }

    fn parses(&mut self, frame: &[Rows], rows: &Rows, is_strict: bool) -> bool {
        let Some(tree) = self.parse(frame, rows) else { return false };
        self.failures += usize::from(tree.root_node().has_error());
        match is_strict {
            true => !tree.root_node().has_error(),
            false => {
                errors(&tree, self.text, self.stretches, self.rules).iter().all(|e| !e.spreads)
            }
        }
    }

    /// Parses nothing but these rows. Each node has its place in the whole file.
    pub fn parse(&mut self, frame: &[Rows], rows: &Rows) -> Option<Tree> {
        let all = frame.iter().chain([rows]).filter(|rows| !rows.is_empty());
        let mut ranges: Vec<_> = all.map(|rows| range_of(self.source, rows)).collect();
        ranges.sort_by_key(|range| range.start_byte);
        self.budget.parse(self.parser, self.text, &ranges).ok()
    }
}
