//! The links of one page. Links with the same name and resolution share an outcome.

use rustc_hash::FxHashMap;

use crate::{
    SymbolId,
    columns::{Decoder, Encoder, Spans, Texts, after, gap},
    draft::{DraftFile, DraftSymbol, Manner},
    sources::Names,
};

pub(crate) struct LinkPage {
    /// The links of each file.
    pub files: Spans,
    // By link.
    pub lines: Vec<u32>,
    pub columns: Vec<u32>,
    pub sources: Vec<SymbolId>,
    pub outcomes: Vec<u32>,
    // By outcome.
    manners: Vec<u32>,
    /// Empty for that of the first target.
    names: Texts,
    target_spans: Spans,
    targets: Vec<SymbolId>,
}

impl LinkPage {
    pub(super) fn encode(files: &[DraftFile], symbols: &[DraftSymbol], names: &Names) -> Vec<u8> {
        let links = || files.iter().flat_map(|file| &file.links);
        let outcomes = files.iter().flat_map(|DraftFile { links, outcomes, .. }| {
            links.iter().map(|link| (&outcomes[link.outcome as usize], link.name))
        });
        let (mut numbers, mut distinct) = (FxHashMap::default(), Vec::new());
        // 0 for a new outcome, and otherwise how many outcomes back it came up.
        let distances = outcomes.map(|outcome| {
            let count = distinct.len() as u32;
            let number = *numbers.entry(outcome).or_insert(count);
            distinct.extend((number == count).then_some(outcome));
            count - number
        });
        let mut page = Encoder::default();
        page.column(distances);
        page.column(files.iter().map(|file| file.links.len() as u32));
        page.gaps(links().map(|link| link.line));
        page.column(links().map(|link| link.column));
        page.gaps(links().map(|link| link.from));
        page.column(distinct.iter().map(|(outcome, _)| outcome.manner.to_bits()));
        page.texts(distinct.iter().map(|&(outcome, name)| {
            let of_target = outcome.targets.first().map(|&id| symbols[id as usize].name);
            let is_blank = name == 0 && of_target.is_some_and(|other| other != 0);
            match of_target == Some(name) {
                true => "",
                false if is_blank => NAMELESS,
                false => names.text(name),
            }
        }));
        page.column(distinct.iter().map(|(outcome, _)| outcome.targets.len() as u32));
        let lists = || distinct.iter().map(|(outcome, _)| &outcome.targets);
        page.gaps(lists().filter_map(|targets| targets.first().copied()));
        page.column(lists().flat_map(|all| all.windows(2).map(|pair| gap(pair[0], pair[1]))));
        page.0
    }

    pub(super) fn decode(bytes: &[u8]) -> Self {
        let mut page = Decoder(bytes);
        let (mut outcomes, mut count) = (page.column(), 0);
        for outcome in &mut outcomes {
            let distance = std::mem::replace(outcome, count - *outcome);
            count += u32::from(distance == 0);
        }
        let (files, lines, columns) = (page.spans(), page.gaps(), page.column());
        let (sources, manners, names) = (page.gaps(), page.column(), page.texts());
        let (target_spans, firsts) = (page.spans(), page.gaps());
        let (mut firsts, mut gaps) = (firsts.into_iter(), page.column().into_iter());
        let mut targets = Vec::with_capacity(target_spans.total() as usize);
        for span in (0..count).map(|at| target_spans.get(at)).filter(|span| !span.is_empty()) {
            targets.extend(firsts.next());
            for gap in gaps.by_ref().take(span.len() - 1) {
                targets.push(after(targets[targets.len() - 1], gap));
            }
        }
        Self { files, lines, columns, sources, outcomes, manners, names, target_spans, targets }
    }

    pub fn manner(&self, outcome: u32) -> Manner {
        Manner::from_bits(self.manners[outcome as usize])
    }

    pub fn targets(&self, outcome: u32) -> &[SymbolId] {
        self.target_spans.slice(outcome, &self.targets)
    }

    /// `None` if it is that of the first target.
    pub fn name(&self, outcome: u32) -> Option<&str> {
        match self.names.get(outcome) {
            "" if !self.targets(outcome).is_empty() => None,
            NAMELESS => Some(""),
            name => Some(name),
        }
    }

    /// The places of the links that may lead to `target`. A scan takes microseconds, where an index
    /// would double the page's memory.
    pub fn links_to(&self, target: SymbolId) -> Vec<u32> {
        let mut is_chosen = vec![false; self.manners.len()];
        for at in places_of(target, &self.targets) {
            is_chosen[self.target_spans.find(at) as usize] = true;
        }
        self.links_with(&is_chosen)
    }

    /// Of those that do not list all of their candidates.
    pub fn cut_links(&self) -> Vec<u32> {
        let is_cut = self.manners.iter().map(|&bits| Manner::from_bits(bits).is_cut);
        self.links_with(&Vec::from_iter(is_cut))
    }

    pub fn links_from(&self, source: SymbolId) -> impl Iterator<Item = u32> {
        places_of(source, &self.sources)
    }

    /// `is_chosen` is by outcome.
    fn links_with(&self, is_chosen: &[bool]) -> Vec<u32> {
        let links = (0..).zip(&self.outcomes);
        links.filter(|&(_, &outcome)| is_chosen[outcome as usize]).map(|(at, _)| at).collect()
    }
}

fn places_of(symbol: SymbolId, column: &[SymbolId]) -> impl Iterator<Item = u32> {
    (0..).zip(column).filter(move |&(_, &other)| other == symbol).map(|(at, _)| at)
}

/// Stands for the empty name, as no name has a line break.
const NAMELESS: &str = "\n";
