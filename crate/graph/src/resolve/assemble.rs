//! Gathers every file's links, old or new, and puts them in terms of symbols.

use dowse_types::{DefinitionKind, LinkKind};
use rustc_hash::FxHashMap;

use super::{
    Resolver,
    findings::{Findings, NumberedLinks, Trace},
    incremental::{Digests, Previous},
    project::{DefId, FileId},
    routes::{JoinedRoute, JoinedRoutes},
    symbols::{Numbering, Usage},
    targets::Namesakes,
};
use crate::{
    Route,
    draft::{Draft, Outcome},
    stored::{Stored, sorted},
};

impl Resolver<'_> {
    /// Also gives the files whose sites had to be resolved.
    pub fn assemble(mut self, previous: &Stored) -> (Draft, NumberedLinks, Vec<FileId>) {
        let digests = Digests::new(&self);
        // Supertypes come first: one that is looked up in the middle of a call may need itself.
        let links = self.links();
        let JoinedRoutes { routes, links: route_links } = self.join_routes();
        let mut usage = vec![Usage::None; self.project.defs.len()];
        let (mut files, resolved) = self.link_files(previous, &digests, &mut usage);
        let ranks = digests.into_ranks();
        self.forget();
        for (file, site, mut resolution) in route_links {
            resolution.targets.iter_mut().for_each(|id| *id = self.stands_for(*id));
            files[file as usize].join(site, resolution);
        }
        let data = self.join_data(&mut files, &links.inherits);

        let joined = files.iter().flat_map(|file| &file.joined);
        joined.for_each(|(_, outcome)| note_usage(outcome, &mut usage));
        for id in routes.iter().filter_map(|route| route.handler).chain(data.definitions()) {
            usage[id as usize] = usage[id as usize].max(Usage::Named);
        }
        let Numbering { mut symbols, symbol: numbers, around } = self.number(&usage, &ranks);
        let symbol = |id: DefId| numbers[id as usize];
        let route = |route: JoinedRoute| Route { handler: route.handler.and_then(symbol), ..route };
        let between_symbols = |pairs: Vec<(DefId, DefId)>| {
            let pairs = pairs.into_iter().filter_map(|(a, b)| symbol(a).zip(symbol(b)));
            sorted(pairs.filter(|(a, b)| a != b).collect())
        };
        let tables = data.into_tables(symbol, &mut symbols);
        let draft = Draft {
            symbols,
            routes: routes.into_iter().map(route).collect(),
            tables,
            inherits: between_symbols(links.inherits),
            overrides: between_symbols(links.overrides),
            constructs: between_symbols(links.constructs),
            imports: sorted(links.imports),
        };
        (draft, NumberedLinks::new(self.project.files, files, numbers, around), resolved)
    }

    fn link_files(
        &mut self,
        previous: &Stored,
        digests: &Digests,
        usage: &mut [Usage],
    ) -> (Vec<Findings>, Vec<FileId>) {
        let namesakes = Namesakes::new(&self.project);
        let mut previous = Previous::new(previous, &self.project, digests);
        let (mut files, mut resolved) = (Vec::new(), Vec::new());
        for file in 0..self.project.files.len() as FileId {
            let old = previous.trace(file);
            let kept = old.filter(|old| old.seal == digests.seal(&self.project, file, old));
            let trace = kept.unwrap_or_else(|| {
                resolved.push(file);
                let new = self.resolve_file(file, &namesakes);
                Trace { seal: digests.seal(&self.project, file, &new), ..new }
            });
            trace.outcomes.iter().for_each(|outcome| note_usage(outcome, usage));
            files.push(Findings::new(&trace));
        }
        (files, resolved)
    }

    /// Starts from nothing, so that the outcome depends on no file that came before.
    fn resolve_file(&mut self, file: FileId, namesakes: &Namesakes) -> Trace {
        self.forget();
        let (source, reads) = (self.project.file(file), &self.project.reads);
        reads.take();
        source.names.iter().for_each(|&name| reads.note(self.project.key_of_name(name)));
        let (sites, own_keys) = (source.sites.unpack(), reads.count());
        self.find_supertypes(file);
        let (mut by_term, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        let mut trace = Trace::default();
        for (site, at) in sites.iter().zip(0..) {
            let found = by_term.entry((site.kind, site.term)).or_insert_with(|| {
                let own = self.resolve_site(file, site, namesakes);
                let call = own.as_ref().filter(|own| own.kind == LinkKind::Call);
                let read = call.and_then(|call| self.resolve_callee(file, site, &call.targets));
                [own, read].map(|resolution| {
                    let mut outcome = Outcome::from(resolution?);
                    outcome.targets.iter_mut().for_each(|id| *id = self.stands_for(*id));
                    Some(*numbers.entry(outcome).or_insert_with_key(|outcome: &Outcome| {
                        trace.outcomes.push(outcome.clone());
                        trace.outcomes.len() as u32 - 1
                    }))
                })
            });
            trace.links.extend(found.iter().flatten().map(|&outcome| (at, outcome)));
        }
        trace.keys = self.project.reads.take().split_off(own_keys);
        trace.keys.sort_unstable();
        trace
    }

    /// A site that names a supertype would otherwise need itself to look that name up.
    fn find_supertypes(&mut self, file: FileId) {
        for id in self.project.definitions_in(file) {
            let def = &self.project.defs[id as usize];
            if def.kind != DefinitionKind::Function && def.terms.count > 0 {
                self.refuel();
                let this = self.this(id);
                self.ancestors(this);
            }
        }
    }
}

/// `usage` is by definition.
fn note_usage(Outcome { manner, targets }: &Outcome, usage: &mut [Usage]) {
    let by_link = if manner.kind == LinkKind::Call { Usage::Called } else { Usage::Named };
    targets.iter().for_each(|&id| usage[id as usize] = usage[id as usize].max(by_link));
}
