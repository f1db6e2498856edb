//! Keeps each file's links packed, in terms of definitions, until the symbols have their numbers.

use dowse_types::Site;

use super::{
    project::{DefId, File, Name},
    sites::Resolution,
};
use crate::{
    SymbolId,
    columns::{Decoder, Encoder},
    draft::{DraftFile, DraftLink, Manner, Outcome},
    hash::{Key, hash_of},
    sources::PackedSites,
};

/// Where a file's own sites lead, and what that depends on.
#[derive(Default)]
pub(super) struct Trace {
    /// Each site with a link, and the link's place in `outcomes`.
    pub links: Vec<(u32, u32)>,
    pub outcomes: Vec<Outcome>,
    pub keys: Vec<Key>,
    pub seal: u64,
}

pub(super) struct Findings {
    trace: Box<[u8]>,
    seal: u64,
    /// The links that joining routes and tables has made.
    pub joined: Vec<(Site, Outcome)>,
}

/// All links, and what it takes to put them in terms of symbols.
pub(crate) struct NumberedLinks {
    files: Vec<FoundFile>,
    /// These two are by definition, as in [`Numbering`](super::symbols::Numbering).
    symbol: Vec<Option<SymbolId>>,
    around: Vec<SymbolId>,
}

struct FoundFile {
    path: u32,
    names: Vec<Name>,
    sites: PackedSites,
    first_definition: DefId,
    findings: Findings,
}

impl Findings {
    pub fn new(Trace { links, outcomes, keys, seal }: &Trace) -> Self {
        let mut packed = Encoder::default();
        packed.gaps(links.iter().map(|link| link.0));
        packed.column(links.iter().map(|link| link.1));
        packed.gaps(keys.iter().copied());
        packed.column(outcomes.iter().map(|outcome| outcome.manner.to_bits()));
        outcomes.iter().for_each(|outcome| packed.gaps(outcome.targets.iter().copied()));
        Self { trace: packed.0.as_slice().into(), seal: *seal, joined: Vec::new() }
    }

    pub fn trace(&self) -> Trace {
        let mut packed = Decoder(&self.trace);
        let links = packed.gaps().into_iter().zip(packed.column()).collect();
        let (keys, manners) = (packed.gaps(), packed.column());
        let outcome = |bits| Outcome { manner: Manner::from_bits(bits), targets: packed.gaps() };
        Trace { links, outcomes: manners.into_iter().map(outcome).collect(), keys, seal: self.seal }
    }

    pub fn join(&mut self, site: Site, resolution: Resolution) {
        self.joined.push((site, resolution.into()));
    }
}

impl NumberedLinks {
    pub(super) fn new(
        files: Vec<File<'_>>,
        findings: Vec<Findings>,
        symbol: Vec<Option<SymbolId>>,
        around: Vec<SymbolId>,
    ) -> Self {
        let found = |(File { path, names, sites, first_definition, .. }, findings)| FoundFile {
            path: path_hash(path),
            names,
            sites,
            first_definition,
            findings,
        };
        Self { files: files.into_iter().zip(findings).map(found).collect(), symbol, around }
    }

    pub fn into_files(self) -> impl Iterator<Item = DraftFile> {
        self.files.into_iter().map(move |file| file.numbered(&self.symbol, &self.around))
    }
}

impl FoundFile {
    fn numbered(self, symbol: &[Option<SymbolId>], around: &[SymbolId]) -> DraftFile {
        let link = |site: u32, &Site { line, column, name, within, .. }: &Site, outcome: u32| {
            let from = around[(self.first_definition + within) as usize];
            DraftLink { site, line, column, name: self.names[name as usize], from, outcome }
        };
        let Trace { links, mut outcomes, keys, seal } = self.findings.trace();
        let sites = self.sites.unpack();
        let own = links.iter().map(|&(at, outcome)| link(at + 1, &sites[at as usize], outcome));
        let mut links = Vec::from_iter(own);
        for (site, outcome) in self.findings.joined {
            links.push(link(0, &site, outcomes.len() as u32));
            outcomes.push(outcome);
        }
        links.sort_by_key(|link| (link.line, link.column));
        for Outcome { targets, .. } in &mut outcomes {
            targets.retain_mut(|id| symbol[*id as usize].map(|symbol| *id = symbol).is_some());
        }
        DraftFile { path: self.path, links, outcomes, keys, seal }
    }
}

pub(super) fn path_hash(path: &str) -> u32 {
    hash_of(path) as u32
}
