//! A map of the project within a budget: what it is, where it starts, its parts and key symbols.

use std::collections::BTreeSet;

use dowse_index::File;
use dowse_search::{Error, Result, RouteRow, Searcher, counted};
use dowse_types::{ChunkKind, Lines};
use rustc_hash::FxHashMap;

use crate::{
    Context, MapRequest,
    builder::{ContextBuilder, Relation},
    estimate_tokens,
    pack::MAX_BUDGET,
};

const DEFAULT_BUDGET: usize = 4_000;
const PROJECT: &str = "Project";
const ENTRY_POINTS: &str = "Entry points";
const MODULES: &str = "Modules";
const KEY_SYMBOLS: &str = "Key symbols, the most depended on first";

pub fn project_map(searcher: Searcher, request: &MapRequest) -> Result<Context> {
    let mut builder = ContextBuilder::new(
        searcher,
        request.budget.unwrap_or(DEFAULT_BUDGET).min(MAX_BUDGET),
        false,
    );
    draw_map(&mut builder, request.path.as_deref().unwrap_or_default())?;
    Ok(builder.finish())
}

pub(crate) fn draw_map(builder: &mut ContextBuilder, folder: &str) -> Result<()> {
    let searcher = builder.searcher;
    let Some(folder) = searcher.folder_at(folder) else {
        return Err(Error::NotFound(match searcher.index().files() {
            [] => "The index has no files.".to_owned(),
            _ => format!("Folder not found: no indexed file is in {folder:?}."),
        }));
    };
    let files = searcher.product_files(&folder);
    add_summary(builder, &folder)?;
    let budget = builder.budget;
    for chunk in searcher.entry_points(&files) {
        if builder.used() < budget / 3 && (chunk.kind == ChunkKind::File || !builder.covers(chunk))
        {
            match chunk.kind {
                ChunkKind::File => builder.add_line(ENTRY_POINTS, &searcher.shown_path(chunk.file)),
                _ => builder.add_signature(ENTRY_POINTS, chunk, &Relation::default())?,
            };
        }
    }
    add_routes(builder, &folder);
    let (modules, dependencies) = searcher.modules(&files);
    for module in &modules {
        let uses = dependencies.iter().filter(|dependency| dependency.from == module.path);
        let uses: Vec<String> =
            uses.take(3).map(|dependency| searcher.viewpoint().show(&dependency.to)).collect();
        let mut line = format!(
            "{}: {}",
            searcher.viewpoint().show(&module.path),
            counted(module.lines as usize, "line")
        );
        if module.files > 1 {
            line += &format!(" in {} files", module.files);
        }
        if !uses.is_empty() {
            line += &format!("; calls {}", uses.join(", "));
        }
        if builder.used() < budget * 3 / 5 {
            builder.add_line(MODULES, &line);
        }
    }
    let mut left_out = 0;
    for chunk in searcher.central(&files, usize::MAX) {
        let is_in = left_out == 0
            && (builder.covers(chunk)
                || builder.add_signature(KEY_SYMBOLS, chunk, &Relation::default())?);
        left_out += usize::from(!is_in);
    }
    if left_out > 0 {
        builder.note(format!(
            "Left out: {}. Map a folder to see more of it.",
            counted(left_out, "lesser symbol")
        ));
    }
    Ok(())
}

/// `GET /users/{id}: Users.show at app/users.rb:12`
pub(crate) fn route_line(
    RouteRow { method, route, qualified_name, path, line, .. }: &RouteRow,
) -> String {
    let name = qualified_name.as_ref().map(|name| format!("{name} at ")).unwrap_or_default();
    format!("{method} {route}: {name}{path}:{line}")
}

/// Where not all fit, the handlers' files take turns, so that each part of the application shows.
fn add_routes(builder: &mut ContextBuilder, folder: &str) {
    let searcher = builder.searcher;
    let mut routes = searcher.routes("");
    routes.retain(|route| {
        searcher.one_file(&route.path).is_ok_and(|file| file.path().starts_with(folder))
    });
    let mut counts = FxHashMap::default();
    let turn = |(at, route): (usize, &RouteRow)| {
        let count = counts.entry(route.path.clone()).and_modify(|count| *count += 1).or_insert(0);
        (*count, route.route.matches('/').count(), at)
    };
    let mut turns: Vec<_> = routes.iter().enumerate().map(turn).collect();
    turns.sort_unstable();
    let mut tokens = builder.used();
    let fits = |&at: &usize| {
        tokens += estimate_tokens(&route_line(&routes[at])) + 1;
        tokens < builder.budget * 2 / 5
    };
    let shown: BTreeSet<usize> = turns.into_iter().map(|(.., at)| at).take_while(fits).collect();
    let added = shown
        .into_iter()
        .filter(|&at| builder.add_line(ENTRY_POINTS, &route_line(&routes[at])))
        .count();
    if added < routes.len() {
        let left_out = counted(routes.len() - added, "more route");
        builder.note(format!("Left out: {left_out}. Ask for the routes to see all."));
    }
}

fn add_summary(builder: &mut ContextBuilder, folder: &str) -> Result<()> {
    let searcher = builder.searcher;
    let languages = searcher.languages(folder);
    let (files, lines) = languages
        .iter()
        .fold((0, 0), |(files, lines), share| (files + share.files, lines + share.lines));
    let shares = languages
        .iter()
        .take(4)
        .map(|share| format!("{} {}%", share.language, share.lines * 100 / lines.max(1)));
    let shares = shares.collect::<Vec<_>>().join(", ");
    builder.add_line(
        PROJECT,
        &format!("{}, {}: {shares}", counted(files, "file"), counted(lines as usize, "line")),
    );

    let is_readme = |file: &&File| {
        file.path()
            .strip_prefix(folder)
            .is_some_and(|name| name.to_lowercase().starts_with("readme") && !name.contains('/'))
    };
    let Some(readme) = searcher.index().files().iter().find(is_readme) else { return Ok(()) };
    let masked = builder.masked_file(readme)?;
    let source = masked.text.source();
    // The first paragraph of prose, after any title, badges and markup.
    let is_prose = |line: &u32| {
        let text = source.line(*line).trim_start_matches(['*', '_', '`', '>', ' ']);
        text.trim_start_matches('[').starts_with(char::is_alphabetic)
            && !text.contains("=\"")
            && (text.split(' ').count() > 4 || !text.is_ascii())
    };
    let Some(first) = (1..=source.line_count().min(120)).find(is_prose) else { return Ok(()) };
    for line in (first..first + 4).take_while(|&line| !source.line(line).trim().is_empty()) {
        if builder.used() < builder.budget / 5 && !builder.has_any(readme, Lines::new(line, line)) {
            builder.add_quote(PROJECT, readme, line, &Relation::default())?;
        }
    }
    Ok(())
}
