//! What a newcomer should see first.

use std::{cmp::Reverse, collections::BTreeMap};

use dowse_index::{ChunkId, ChunkView, File, Shape};
use dowse_types::{ChunkKind, Visibility};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{CentralSymbol, LanguageShare, Overview, Result, Searcher, view::ChunkExt};

const CENTRAL_SYMBOLS: usize = 12;
const ENTRY_POINTS: usize = 8;
/// The names, without their endings, of files where a program starts or a library is entered.
const ENTRY_FILES: &[&str] =
    &["main", "__main__", "Program", "cli", "manage", "lib", "index", "__init__", "server", "app"];

impl<'a> Searcher<'a> {
    pub fn overview(&self) -> Result<Overview> {
        let files = self.product_files("");
        let (modules, dependencies) = self.modules(&files);
        let (entry_points, central) =
            (self.entry_points(&files), self.central(&files, CENTRAL_SYMBOLS));
        let languages = self.languages("");
        let is_symbol = |shape: &&Shape| shape.kind.is_definition() && shape.is_first_part();
        let with_callers = |&chunk: &ChunkView| CentralSymbol {
            symbol: self.describe(chunk),
            callers: self.caller_count(chunk),
        };
        Ok(Overview {
            files: self.index.files().len(),
            lines: languages.iter().map(|share| share.lines).sum(),
            symbols: self.index.files().iter().flat_map(File::shapes).filter(is_symbol).count(),
            languages,
            questions: questions(&entry_points, &central),
            entry_points: entry_points.into_iter().map(|chunk| self.describe(chunk)).collect(),
            central: central.iter().map(with_callers).collect(),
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

    /// Each `main`, then the outermost files that convention names as ways in.
    pub fn entry_points(&self, files: &[&'a File]) -> Vec<ChunkView<'a>> {
        let depth = |chunk: &ChunkView| chunk.file.path().matches('/').count();
        let own: FxHashSet<_> = files.iter().map(|file| file.id).collect();
        let mut found: Vec<ChunkView> =
            self.index.named("main").into_iter().map(|id| self.index.chunk(id)).collect();
        found.retain(|main| {
            let is_build_script = main.file.path().ends_with("build.rs");
            main.kind.is_callable()
                && main.is_first_part()
                && own.contains(&main.file.id)
                && !is_build_script
        });
        found.sort_by_key(|main| (depth(main), Reverse(main.extent().count())));

        // A file that only passes on others' names defines nothing, and so is not among `files`.
        let top_folders: FxHashSet<&str> = files
            .iter()
            .flat_map(|file| {
                let path = file.path();
                [""].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[..=at]))
            })
            .collect();
        let mut by_name: Vec<(usize, usize, &str, ChunkView)> = Vec::new();
        for file in
            self.index.files().iter().filter(|file| file.role == dowse_types::FileRole::Source)
        {
            let (folder, name) =
                file.path().split_at(file.path().rfind('/').map_or(0, |at| at + 1));
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            let is_code = file.shapes()[1..].iter().any(|shape| shape.kind != ChunkKind::Section);
            if let Some(rank) = ENTRY_FILES.iter().position(|known| *known == stem)
                && is_code
                && top_folders.contains(folder)
                && !found.iter().any(|main| main.file.id == file.id)
            {
                by_name.push((depth(&file.chunk(0)), rank, folder, file.chunk(0)));
            }
        }
        by_name.sort_by_key(|&(depth, rank, ..)| (depth, rank));
        let mut folders: Vec<&str> = Vec::new();
        for (_, _, folder, chunk) in by_name.into_iter().take(ENTRY_POINTS * 20) {
            if !folders.iter().any(|outer| folder.starts_with(outer) && folder != *outer) {
                folders.push(folder);
                found.push(chunk);
            }
        }
        found.truncate(ENTRY_POINTS);
        found
    }

    /// The symbols that most of the project depends on, with variety across files.
    pub fn central(&self, files: &[&'a File], count: usize) -> Vec<ChunkView<'a>> {
        const FURTHER_FROM_A_FILE: f32 = 0.85;
        let weight = |id: ChunkId, shape: &Shape| {
            let openness = if shape.visibility == Visibility::Public { 1.0 } else { 0.5 };
            let kind = if shape.kind == ChunkKind::Type { 1.0 } else { 0.7 };
            // Accessors are called from everywhere, and say little about a design.
            let substance = (shape.lines as f32 / 30.0).clamp(0.15, 1.0).sqrt();
            (self.index.importance(id) + 0.02) * openness * kind * substance
        };
        let symbols = files.iter().flat_map(|file| file.chunk_ids().zip(file.shapes()));
        let symbols = symbols.filter(|(_, shape)| {
            (shape.kind.is_callable() || shape.kind == ChunkKind::Type) && shape.is_first_part()
        });
        let mut all = Vec::from_iter(symbols.map(|(id, shape)| (weight(id, shape), id)));
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        let best = all.into_iter().take(count.saturating_mul(20));
        let mut weighed = Vec::from_iter(best.map(|(weight, id)| (weight, self.index.chunk(id))));
        weighed.retain(|(_, chunk)| {
            self.symbol_of(*chunk).is_none_or(|id| !self.index.graph().symbol(id).is_test)
        });
        let mut share_of_file = FxHashMap::default();
        for (weight, chunk) in &mut weighed {
            let share = share_of_file.entry(chunk.file.id).or_insert(1.0);
            *weight *= *share;
            *share *= FURTHER_FROM_A_FILE;
        }
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        weighed.into_iter().take(count).map(|(_, chunk)| chunk).collect()
    }

    /// How many definitions surely call this one, or if it is a type, any of its members.
    fn caller_count(&self, chunk: ChunkView<'a>) -> usize {
        let symbols = self.changed_with(&self.definition_of_chunk(chunk)).into_iter();
        let own: FxHashSet<_> = symbols.map(|id| self.definition_of_symbol(id).chunk.id).collect();
        let callers = own.iter().flat_map(|&id| self.index.callers(id).into_owned());
        let callers = callers.map(|id| self.index.first_part_of(id));
        callers.filter(|id| !own.contains(id)).collect::<FxHashSet<_>>().len()
    }
}

fn questions(entry_points: &[ChunkView], central: &[ChunkView]) -> Vec<String> {
    let mut types =
        central.iter().filter(|chunk| chunk.kind == ChunkKind::Type).map(|chunk| &chunk.name);
    let mut functions =
        central.iter().filter(|chunk| chunk.kind.is_callable()).map(|chunk| &chunk.qualified_name);
    let main = entry_points.iter().find(|chunk| chunk.kind.is_callable());
    let questions = [
        Some("Give me an overview of this project".to_owned()),
        main.map(|main| format!("What happens when {} in {} runs?", main.name, main.file.path())),
        types.next().map(|name| format!("What is {name} responsible for?")),
        functions.next().map(|name| format!("How does {name} work?")),
        types.next().map(|name| format!("Where is {name} created and used?")),
        functions.next().map(|name| format!("What would break if {name} changed?")),
    ];
    questions.into_iter().flatten().collect()
}
