//! The vector that each chunk's words add up to in the static table.
//!
//! All of them would take as much memory as the source. So a query bounds every cosine from the
//! [`WordLists`], and a vector is summed only for a chunk whose bound is high enough to matter.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use dowse_lexicon::{DIMENSIONS, Lexicon, Probe, Word};
use dowse_types::Vector;
use rustc_hash::FxHashMap;

use super::segment::Segment;
use super::word_lists::{WordLists, WordPlace};
use crate::cached::Cached;
use crate::store::BlobReader;
use crate::{ChunkId, File, Key, Snapshot, Writer};

/// The lists of fewer chunks are made about as soon as they are read.
const FEWEST_STORED: usize = 500;
/// The queries of a smaller project soon need most of its vectors.
const FEW_CHUNKS: usize = 100_000;

/// Those of one segment.
#[derive(Default)]
pub(crate) struct StaticVectors {
    lists: Cached<WordLists>,
    /// By chunk, those that have been summed.
    rows: Rows,
    /// By slot, the means of those of a file's chunks.
    means: Rows,
}

#[derive(Default)]
struct Rows(Mutex<FxHashMap<u32, Box<Row>>>);

/// A segment's [`WordLists`] in the store.
#[derive(Clone)]
pub(crate) struct StoredWords {
    /// Tells which table they were made with.
    pub table: Key,
    pub blob: Arc<BlobReader>,
}

struct Row {
    scale: f32,
    values: [i8; DIMENSIONS],
}

impl StoredWords {
    pub const SCHEMA: u32 = 1;
}

impl StaticVectors {
    pub fn without_rows(&self) -> Self {
        Self { lists: self.lists.clone(), ..Self::default() }
    }
}

impl Rows {
    fn lock(&self) -> MutexGuard<'_, FxHashMap<u32, Box<Row>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Row {
    fn kept_by(segment: &Segment, vector: Vector) -> Box<Self> {
        segment.blob.state.keep(size_of::<Self>());
        let values = vector.values.try_into().expect("a sum has the table's dimensions");
        Box::new(Self { scale: vector.scale, values })
    }
}

impl Snapshot {
    /// By chunk id, a number that its [`Self::static_cosine`] does not exceed, and is close to.
    pub fn static_bounds(&self, lexicon: &Lexicon, query: &Probe) -> Vec<f32> {
        let (contributions, mut bounds) =
            (lexicon.contributions(query), vec![0.0; self.chunk_count()]);
        for file in self.files() {
            let own = &mut bounds[file.first_chunk as usize..][..file.record.chunks.len()];
            let lists = self.word_lists(lexicon, &file.segment);
            lists.bounds(&contributions, file.record.chunks.start, own);
        }
        bounds
    }

    pub fn static_cosine(&self, lexicon: &Lexicon, query: &Probe, chunk: ChunkId) -> f32 {
        let (file, at) = self.place_of(chunk);
        let (segment, first) = (&file.segment, file.record.chunks.start);
        let lists = self.word_lists(lexicon, segment);
        let sum = || Row::kept_by(segment, lists.vector(lexicon, first, first + at).vector);
        let mut rows = segment.static_vectors.rows.lock();
        let row = rows.entry((first + at) as u32).or_insert_with(sum);
        query.cosine(&row.values, row.scale)
    }

    /// The mean [`Self::static_cosine`] of the file's chunks, but for rounding.
    pub fn mean_static_cosine(&self, lexicon: &Lexicon, query: &Probe, file: &File) -> f32 {
        let (segment, chunks) = (&file.segment, &file.record.chunks);
        let lists = self.word_lists(lexicon, segment);
        let mean = || {
            let mut sum = [0f32; DIMENSIONS];
            for chunk in chunks.clone() {
                let Vector { scale, values } = lists.vector(lexicon, chunks.start, chunk).vector;
                sum.iter_mut().zip(values).for_each(|(sum, one)| *sum += scale * f32::from(one));
            }
            let (direction, length) =
                (Vector::quantize(&sum), sum.iter().map(|it| it * it).sum::<f32>().sqrt());
            let scale = direction.scale * length / chunks.len() as f32;
            Row::kept_by(segment, Vector { scale, ..direction })
        };
        let mut means = segment.static_vectors.means.lock();
        let row = means.entry(file.record.slot as u32).or_insert_with(mean);
        query.cosine(&row.values, row.scale)
    }

    /// Those of the chunk's terms that the table has, each once.
    pub fn static_words(
        &self,
        lexicon: &Lexicon,
        chunk: ChunkId,
    ) -> impl Iterator<Item = (Word, WordPlace)> + Clone {
        let (file, at) = self.place_of(chunk);
        self.word_lists(lexicon, &file.segment).words(file.record.chunks.start + at)
    }

    #[inline]
    fn word_lists<'a>(&self, lexicon: &Lexicon, segment: &'a Segment) -> &'a WordLists {
        segment.static_vectors.lists.get_or_init(|| {
            if let Some(blob) = self.stored_words(lexicon, segment) {
                return WordLists::open(blob);
            }
            let (is_small, mut rows) =
                (self.chunk_count() < FEW_CHUNKS, segment.static_vectors.rows.lock());
            WordLists::new(segment, lexicon, |chunk, sum| {
                rows.extend(is_small.then(|| (chunk as u32, Row::kept_by(segment, sum.vector))));
            })
        })
    }

    fn stored_words(&self, lexicon: &Lexicon, segment: &Segment) -> Option<&Arc<BlobReader>> {
        let stored = self.facts.stored_words.get(&segment.blob.name)?;
        (stored.table == key_of(lexicon)).then_some(&stored.blob)
    }
}

impl Writer {
    /// Makes one segment's lists of words for the next commit, which spares a first query that work.
    /// Says whether there was one without them. It takes up to a tenth of a second, and does nothing
    /// until the table is at hand.
    pub fn list_words(&mut self) -> bool {
        let Some(lexicon) = Lexicon::get() else { return false };
        let lacks_them = |segment: &&Arc<Segment>| {
            self.stored_words(lexicon, segment).is_none() && segment.chunk_count() >= FEWEST_STORED
        };
        let Some(segment) = self.facts.segments.values().find(lacks_them) else { return false };
        // A copy, so that neither its decoded terms nor the lists stay in memory.
        let make = || WordLists::new(&segment.reopened(), lexicon, |_, _| {}).to_blob();
        let blob = segment.static_vectors.lists.get().map_or_else(make, WordLists::to_blob);
        let name = segment.blob.name.clone();
        self.draft.facts.stored_words.insert(name, StoredWords { table: key_of(lexicon), blob });
        self.fault().is_none()
    }
}

/// Any training changes the words' weights. A program has one table.
fn key_of(lexicon: &Lexicon) -> Key {
    static KEY: OnceLock<Key> = OnceLock::new();
    let weights = (0..lexicon.word_count()).map(|word| lexicon.weight(Word(word as u16)));
    *KEY.get_or_init(|| Key::of(Vec::from_iter(weights.flat_map(f32::to_le_bytes))))
}
