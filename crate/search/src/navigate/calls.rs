//! Callers, callees and chains of calls.

use dowse_graph::{Follow, Link, SymbolId};
use dowse_types::ChunkKind;
use rustc_hash::FxHashSet;

use super::Definition;
use crate::{
    CallPath, CallPathRequest, CallSite, Calls, Result, Searcher, shortened, view::FileExt,
};

impl<'a> Searcher<'a> {
    /// The calls that reach what `target` names. For a file, those that come from other files.
    pub fn callers(&self, target: &str) -> Result<Calls> {
        let definitions = self.resolve(target)?;
        let mut seen = FxHashSet::default();
        let mut calls = Vec::new();
        for definition in &definitions {
            let is_file = definition.chunk.kind == ChunkKind::File;
            for id in self.symbols_of(definition) {
                for caller in self.index.graph().callers(id) {
                    let call = caller.link;
                    let is_inside = is_file && call.file == definition.chunk.file.id.0;
                    if !is_inside && seen.insert((call.file, call.line, call.name, call.confidence))
                    {
                        calls.push((call, caller.through.unwrap_or(id)));
                    }
                }
            }
        }
        calls.sort_by_key(|(call, _)| {
            (call.confidence, self.numbered(call.file).order(), call.line)
        });
        let sites = calls.iter().map(|(call, to)| self.call_site(call, Some(*to)));
        Ok(Calls { symbols: self.infos(&definitions)?, calls: sites.collect::<Result<_>>()? })
    }

    /// The calls within what `target` names, those of its members and nested functions included.
    pub fn callees(&self, target: &str) -> Result<Calls> {
        let definitions = self.resolve(target)?;
        let mut calls: Vec<Link> =
            definitions.iter().flat_map(|found| self.calls_within(found)).collect();
        calls.sort_by_key(|call| call.confidence);
        let mut seen = FxHashSet::default();
        let mut sites = Vec::new();
        for call in &calls {
            let external = call.targets.is_empty().then_some(None);
            for to in call.targets.iter().copied().map(Some).chain(external) {
                if seen.insert((call.file, call.line, call.name, to)) {
                    sites.push(self.call_site(call, to)?);
                }
            }
        }
        Ok(Calls { symbols: self.infos(&definitions)?, calls: sites })
    }

    /// A shortest chain of calls. One of resolved calls is preferred to a shorter, uncertain one.
    pub fn call_path(&self, request: &CallPathRequest) -> Result<CallPath> {
        let (from, to) = (self.resolve(&request.from)?, self.resolve(&request.to)?);
        let ids = |found: &[Definition]| -> Vec<SymbolId> {
            found.iter().flat_map(|found| self.symbols_of(found)).collect()
        };
        let steps =
            self.index.graph().path(&ids(&from), &ids(&to), Follow::Possible).unwrap_or_default();
        let calls = steps.iter().map(|step| self.call_site(&step.link, Some(step.symbol)));
        Ok(CallPath {
            from: self.infos(&from)?,
            to: self.infos(&to)?,
            calls: calls.collect::<Result<_>>()?,
        })
    }

    pub fn calls_within(&self, definition: &Definition) -> Vec<Link<'a>> {
        let Definition { chunk, symbol, is_nested } = definition;
        match symbol.filter(|_| *is_nested) {
            Some(id) => self.index.graph().callees(id),
            None => {
                let calls = self.index.graph().calls_in(chunk.file.id.0);
                calls.filter(|call| chunk.extent().contains(call.line)).collect()
            }
        }
    }

    fn call_site(&self, call: &Link, to: Option<SymbolId>) -> Result<CallSite> {
        let file = self.numbered(call.file);
        Ok(CallSite {
            path: self.shown_path(file),
            line: call.line,
            name: call.name.to_owned(),
            text: shortened(self.source(file)?.line(call.line).trim(), 240).into_owned(),
            confidence: call.confidence.into(),
            from: self.info(&self.maker_of(call))?,
            to: to.map(|id| self.info(&self.definition_of_symbol(id))).transpose()?,
        })
    }
}
