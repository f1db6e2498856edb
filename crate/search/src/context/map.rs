//! A map of the project within a budget: what it is, where it starts, its parts and key symbols.

use dowse_index::File;
use dowse_types::ChunkKind;

use super::{
    MAX_BUDGET,
    sheet::{Relation, Sheet},
};
use crate::{Context, Error, MapRequest, Result, Searcher, counted};

const DEFAULT_BUDGET: usize = 4_000;
const PROJECT: &str = "Project";
const ENTRY_POINTS: &str = "Entry points";
const MODULES: &str = "Modules";
const KEY_SYMBOLS: &str = "Key symbols, the most depended on first";

impl<'a> Searcher<'a> {
    pub fn project_map(&self, request: &MapRequest) -> Result<Context> {
        let mut sheet =
            Sheet::new(*self, request.budget.unwrap_or(DEFAULT_BUDGET).min(MAX_BUDGET), false);
        self.draw_map(&mut sheet, request.path.as_deref().unwrap_or_default())?;
        Ok(sheet.finish())
    }

    pub(crate) fn draw_map(&self, sheet: &mut Sheet, folder: &str) -> Result<()> {
        let Some(folder) = self.folder_at(folder) else {
            return Err(Error::NotFound(match self.index.files() {
                [] => "The index has no files.".to_owned(),
                _ => format!("Folder not found: no indexed file is in {folder:?}."),
            }));
        };
        let files = self.product_files(&folder);
        self.add_summary(sheet, &folder)?;
        let budget = sheet.budget;
        for chunk in self.entry_points(&files) {
            if sheet.used() < budget / 3 {
                match chunk.kind {
                    ChunkKind::File => sheet.add_line(ENTRY_POINTS, &self.shown_path(chunk.file)),
                    _ => sheet.add_signature(ENTRY_POINTS, chunk, &Relation::default())?,
                };
            }
        }
        let (modules, dependencies) = self.modules(&files);
        for module in &modules {
            let uses = dependencies.iter().filter(|dependency| dependency.from == module.path);
            let uses: Vec<String> =
                uses.take(3).map(|dependency| self.viewpoint.show(&dependency.to)).collect();
            let mut line = format!(
                "{}: {}",
                self.viewpoint.show(&module.path),
                counted(module.lines as usize, "line")
            );
            if module.files > 1 {
                line += &format!(" in {} files", module.files);
            }
            if !uses.is_empty() {
                line += &format!("; calls {}", uses.join(", "));
            }
            if sheet.used() < budget / 2 {
                sheet.add_line(MODULES, &line);
            }
        }
        let mut left_out = 0;
        for chunk in self.central(&files, usize::MAX) {
            let is_in = left_out == 0
                && (sheet.covers(chunk)
                    || sheet.add_signature(KEY_SYMBOLS, chunk, &Relation::default())?);
            left_out += usize::from(!is_in);
        }
        if left_out > 0 {
            sheet.note(format!(
                "Left out: {}. Map a folder to see more of it.",
                counted(left_out, "lesser symbol")
            ));
        }
        Ok(())
    }

    fn add_summary(&self, sheet: &mut Sheet, folder: &str) -> Result<()> {
        let languages = self.languages(folder);
        let (files, lines) = languages
            .iter()
            .fold((0, 0), |(files, lines), share| (files + share.files, lines + share.lines));
        let shares = languages
            .iter()
            .take(4)
            .map(|share| format!("{} {}%", share.language, share.lines * 100 / lines.max(1)));
        let shares = shares.collect::<Vec<_>>().join(", ");
        sheet.add_line(
            PROJECT,
            &format!("{}, {}: {shares}", counted(files, "file"), counted(lines as usize, "line")),
        );

        let is_readme = |file: &&File| {
            file.path().strip_prefix(folder).is_some_and(|name| {
                name.to_lowercase().starts_with("readme") && !name.contains('/')
            })
        };
        let Some(readme) = self.index.files().iter().find(is_readme) else { return Ok(()) };
        let source = sheet.source(readme)?;
        // The first paragraph of prose, after any title, badges and markup.
        let is_prose = |line: &u32| {
            let text = source.line(*line).trim_start_matches(['*', '_', '`', '>', ' ']);
            text.trim_start_matches('[').starts_with(char::is_alphabetic)
                && !text.contains("=\"")
                && (text.split(' ').count() > 4 || !text.is_ascii())
        };
        let Some(first) = (1..=source.line_count().min(120)).find(is_prose) else { return Ok(()) };
        for line in (first..first + 4).take_while(|&line| !source.line(line).trim().is_empty()) {
            if sheet.used() < sheet.budget / 5 {
                sheet.add_quote(PROJECT, readme, line, &Relation::default())?;
            }
        }
        Ok(())
    }
}
