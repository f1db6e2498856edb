//! What a newcomer should see first.

use std::{cmp::Reverse, collections::BTreeMap};

use dowse_index::{ChunkView, File, Shape};

use crate::{CentralSymbol, LanguageShare, Overview, Result, Searcher, view::ChunkExt};

const CENTRAL_SYMBOLS: usize = 12;
/// Questions are about functions too, and the most central symbols may all be types.
const ASKED_ABOUT: usize = 40;
const MAIN_ROUTES: usize = 8;

impl<'a> Searcher<'a> {
    pub fn overview(&self) -> Result<Overview> {
        let files = self.product_files("");
        let (modules, dependencies) = self.modules(&files);
        let entry_points = self.entry_points("", &files)?;
        let central = self.central(&files, ASKED_ABOUT);
        let mut main_routes = self.routes_by_weight("");
        let route_count = main_routes.len();
        main_routes.truncate(MAIN_ROUTES);
        let languages = self.languages("");
        let is_symbol = |shape: &Shape| shape.kind.is_definition() && shape.is_first_part();
        let with_uses = |&chunk: &ChunkView| {
            let is_quick = !self.index.graph().is_large();
            let uses = is_quick.then(|| self.reference_count(&chunk.target())).transpose()?;
            Ok(CentralSymbol { symbol: self.describe(chunk), uses })
        };
        Ok(Overview {
            description: self.description("")?,
            frameworks: self.frameworks("")?,
            parts: self.parts("", &files)?,
            files: self.index.files().len(),
            lines: languages.iter().map(|share| share.lines).sum(),
            symbols: self.index.files().iter().flat_map(File::shapes).filter(is_symbol).count(),
            languages,
            questions: self.questions(&central, &main_routes, &entry_points),
            entry_points,
            main_routes,
            route_count,
            central: central.iter().take(CENTRAL_SYMBOLS).map(with_uses).collect::<Result<_>>()?,
            modules,
            dependencies,
        })
    }

    pub fn languages(&self, folder: &str) -> Vec<LanguageShare> {
        let mut totals = BTreeMap::<&str, (usize, u64)>::new();
        for file in self.index.files().iter().filter(|file| file.path().starts_with(folder)) {
            let (files, lines) = totals.entry(file.language()).or_default();
            *files += 1;
            *lines += u64::from(file.line_count());
        }
        let share = |(language, (files, lines)): (&str, _)| LanguageShare {
            language: language.into(),
            files,
            lines,
        };
        let mut shares: Vec<_> = totals.into_iter().map(share).collect();
        shares.sort_by_key(|share| Reverse(share.lines));
        shares
    }
}
