//! The symbols that a project is about.
//!
//! What is called most is seldom that: loggers, getters and buttons are. So use counts together
//! with signs of the domain: where a symbol stands, and whether routes and the README name it.

use dowse_graph::{Confidence, SymbolKind};
use dowse_index::{ChunkId, ChunkView, File, Shape, terms};
use dowse_types::{ChunkKind, LinkKind, Visibility, words::words};
use rustc_hash::{FxHashMap, FxHashSet};

use super::product::is_among;
use crate::Searcher;

/// So many types, and as many functions, are looked at closely.
const CANDIDATES: usize = 150;
/// In a large project, each is in another part of the index.
const CANDIDATES_IF_LARGE: usize = 50;
const FURTHER_FROM_A_FILE: f32 = 0.7;
const FURTHER_OF_A_KIND: f32 = 0.93;

/// Folders and files that hold what an application is about.
const DOMAIN_PLACES: &str = "model models domain entity entities aggregates";
/// Those that hold what any application has.
const SUPPORT_PLACES: &str = "util utils utility utilities helper helpers common shared compat \
    log logs logger logging error errors exception exceptions config settings constants i18n \
    hooks composables components ui designsystem icons static assets concerns traits mixins \
    extensions seedwork test";
/// A name that has one of these words is of such a thing.
const SUPPORT_WORDS: &str = "util utils helper helpers log logger logging debug error errors err \
    exception base abstract mixin config configuration settings options constants format \
    test mock fake stub dto props id";
/// A function whose name starts so tests, converts or wraps a value.
const ADAPTER_WORDS: &str = "is has to as from use with";
/// One that starts so only hands a value on, unless it is long.
const ACCESSOR_WORDS: &str = "get set new of";

/// The stems of the words by which a project presents itself, each with a weight up to 1.
struct Vocabulary(FxHashMap<String, f32>);

impl<'a> Searcher<'a> {
    /// The `count` most central types and functions of `files`, with variety in files and kinds.
    pub fn central(&self, files: &[&'a File], count: usize) -> Vec<ChunkView<'a>> {
        let vocabulary = self.vocabulary();
        let most = if self.index.graph().is_large() { CANDIDATES_IF_LARGE } else { CANDIDATES };
        let mut weighed = Vec::new();
        let mut lesser = Vec::new();
        for is_wanted in [|kind| kind == ChunkKind::Type, ChunkKind::is_callable] {
            let mut ids = self.by_importance(files, is_wanted);
            lesser.extend(ids.split_off(most.min(ids.len())));
            let chunks = ids.into_iter().map(|(_, id)| self.index.chunk(id));
            weighed.extend(chunks.map(|chunk| (self.centrality(chunk, &vocabulary), chunk)));
        }
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut of_file, mut of_kind) = (FxHashMap::default(), [1.0; 2]);
        for (weight, chunk) in &mut weighed {
            let file_share = of_file.entry(chunk.file.id).or_insert(1.0);
            let kind_share = &mut of_kind[usize::from(chunk.kind.is_callable())];
            *weight *= *file_share * *kind_share;
            *file_share *= FURTHER_FROM_A_FILE;
            *kind_share *= FURTHER_OF_A_KIND;
        }
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        lesser.sort_by(|a, b| b.0.total_cmp(&a.0));
        let lesser = lesser.into_iter().map(|(_, id)| self.index.chunk(id));
        let is_test = |chunk: &ChunkView| {
            self.symbol_of(*chunk).is_some_and(|id| self.index.graph().symbol(id).is_test)
        };
        let all = weighed.into_iter().map(|(_, chunk)| chunk).chain(lesser);
        all.filter(|chunk| !is_test(chunk)).take(count).collect()
    }

    /// A first order, which reads no outline.
    fn by_importance(
        &self,
        files: &[&File],
        is_wanted: fn(ChunkKind) -> bool,
    ) -> Vec<(f32, ChunkId)> {
        let mut all = Vec::new();
        for file in files {
            let place = weight_of_place(file);
            let symbols = file.chunk_ids().zip(file.shapes());
            let symbols = symbols.filter(|(_, it)| is_wanted(it.kind) && it.is_first_part());
            let weigh =
                |(id, shape)| ((self.index.importance(id) + 0.02) * place * substance(&shape), id);
            all.extend(symbols.map(weigh));
        }
        all.sort_by(|a, b| b.0.total_cmp(&a.0));
        all
    }

    fn centrality(&self, chunk: ChunkView<'a>, vocabulary: &Vocabulary) -> f32 {
        let (graph, symbol) = (self.index.graph(), self.symbol_of(chunk));
        let members = symbol.into_iter().flat_map(|id| graph.members(id));
        let methods = members.filter(|member| member.kind == SymbolKind::Function);
        let methods = Vec::from_iter(methods.map(|it| self.definition_of_symbol(it.id).chunk));
        // In Go and Rust a type's methods stand outside it.
        let mut shape = self.index.shape(chunk.id);
        shape.lines = shape.lines.max(methods.iter().map(|method| method.extent().count()).sum());
        // A function that calls nothing of the project is a tool, however often it is used.
        let work = match chunk.kind {
            ChunkKind::Type => 1.0,
            _ => (0.3 + self.index.callees(chunk.id).len() as f32 / 8.0).min(1.0),
        };
        let purpose = if is_support(chunk) { 0.2 } else { 1.0 };
        let topic = 1.0 + 2.0 * vocabulary.weight(&chunk.name);
        let nature = weight_of_place(chunk.file) * substance(&shape) * work * purpose;
        self.spread(chunk, &methods) * nature * topic
    }

    /// Grows slowly with the number of definitions outside the tests that use a symbol or its methods.
    fn spread(&self, chunk: ChunkView<'a>, methods: &[ChunkView]) -> f32 {
        let graph = self.index.graph();
        let links = self.symbol_of(chunk).into_iter().flat_map(|id| graph.sample_of_references(id));
        let links = links.map(|found| found.link).filter(|link| {
            link.confidence == Confidence::Resolved
                && link.kind != LinkKind::Import
                && !(link.file == chunk.file.id.0 && chunk.extent().contains(link.line))
                && !graph.symbol(link.from).is_test
        });
        let (users, mut files): (FxHashSet<_>, FxHashSet<_>) =
            links.map(|link| (link.from, link.file)).unzip();
        for method in methods {
            let callers = self.index.callers(method.id);
            let callers = callers.iter().map(|&id| self.index.file(self.index.file_of(id)));
            files.extend(callers.filter(|file| file.role == chunk.file.role).map(|file| file.id.0));
        }
        ((users.len() + 2 * files.len()) as f32 + 0.1).powf(0.4)
    }

    fn vocabulary(&self) -> Vocabulary {
        let mut counts = FxHashMap::<String, f32>::default();
        let mut add = |text: &str| {
            let unique: FxHashSet<_> = words(text).map(term_of).collect();
            unique.into_iter().for_each(|term| *counts.entry(term).or_default() += 1.0);
        };
        self.index.graph().routes().iter().for_each(|route| add(&route.path));
        // A README that cannot be read is reported where it is shown.
        if let Some(Ok(readme)) = self.readme("").map(|file| self.source(file)) {
            readme.text().lines().filter(|line| !line.contains("://")).for_each(add);
        }
        counts.values_mut().for_each(|count| *count = (count.ln_1p() / 3.0).min(1.0));
        Vocabulary(counts)
    }
}

impl Vocabulary {
    /// The mean over the words of a name.
    fn weight(&self, name: &str) -> f32 {
        let weights = Vec::from_iter(words(name).map(|word| self.0.get(&term_of(word))));
        weights.iter().flatten().copied().sum::<f32>() / weights.len().max(1) as f32
    }
}

fn term_of(word: &str) -> String {
    terms::stem(&terms::fold(word))
}

/// Whether its name is that of something which any application has.
fn is_support(chunk: ChunkView) -> bool {
    let starts_with = |list| words(&chunk.name).next().is_some_and(|word| is_among(list, word));
    let is_constructor = chunk.qualified_name.rsplit('.').nth(1) == Some(&chunk.name)
        || is_among("constructor initialize", &chunk.name);
    let is_plumbing = is_constructor
        || chunk.name.starts_with("__")
        || starts_with(ADAPTER_WORDS)
        || (starts_with(ACCESSOR_WORDS) && chunk.extent().count() < 20);
    (chunk.kind.is_callable() && is_plumbing)
        || words(&chunk.qualified_name).any(|word| is_among(SUPPORT_WORDS, word))
}

fn weight_of_place(file: &File) -> f32 {
    let has = |list| words(file.path()).any(|word| is_among(list, word));
    match (has(SUPPORT_PLACES), has(DOMAIN_PLACES)) {
        (true, _) => 0.35,
        (_, true) => 1.6,
        _ => 1.0,
    }
}

/// Short and private definitions say little about a design.
fn substance(shape: &Shape) -> f32 {
    let openness = if shape.visibility == Visibility::Private { 0.5 } else { 1.0 };
    let least = if shape.kind == ChunkKind::Type { 0.3 } else { 0.05 };
    (shape.lines as f32 / 40.0).clamp(least, 1.0).sqrt() * openness
}
