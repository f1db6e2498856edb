//! A host that keeps its folder and its store in memory.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use dowse_index::{
    Batch, Commit, ExportedProject, Job, JobKind, Key, Note, PendingFile, Snapshot, Storage,
    StoredBlob, TextKind, Writer,
};
use dowse_syntax::Parser;
use dowse_types::{FileEntry, FileFacts, Listing, SkipCause, Skipped, Vector};
use serde_json::Value;

thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new(dowse_grammars::find)));

#[derive(Clone, Default)]
pub struct Folder {
    files: BTreeMap<String, (String, u64)>,
    /// What the settings say of some paths.
    pub languages: BTreeMap<String, String>,
    /// What a walk leaves out.
    pub skipped: Vec<Skipped>,
    /// Stands in for the real one.
    pub parser: Option<fn(&str, &str) -> FileFacts>,
    clock: u64,
}

impl Folder {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let mut folder = Self::default();
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    pub fn write(&mut self, path: &str, text: &str) {
        self.clock += 1;
        self.files.insert(path.to_owned(), (text.to_owned(), self.clock));
    }

    pub fn remove(&mut self, path: &str) -> Option<String> {
        self.files.remove(path).map(|(text, _)| text)
    }

    pub fn listing(&self) -> Listing {
        let files = self.files.iter().map(|(path, (text, modified))| FileEntry {
            path: path.clone(),
            size: text.len() as u64,
            modified: *modified,
            forced: false,
            language: self.languages.get(path).cloned(),
        });
        Listing { files: files.collect(), skipped: self.skipped.clone() }
    }

    /// The batch, and how many of its files were parsed.
    pub fn batch(&self, files: &[PendingFile]) -> (Vec<u8>, usize) {
        let parse = self.parser.unwrap_or(parse);
        let (mut batch, mut parsed) = (Batch::default(), 0);
        for file in files {
            batch.add(file, self.files[&file.entry.path].0.as_bytes(), |path, text| {
                parsed += 1;
                parse(path, text)
            });
        }
        (batch.finish(), parsed)
    }

    pub fn indexed(&self) -> Writer {
        let mut index = Writer::default();
        self.refresh(&mut index);
        index
    }

    /// Runs both stages.
    pub fn refresh(&self, index: &mut Writer) -> Work {
        let pending = index.begin_refresh(self.listing(), false);
        let mut work = Work { read: pending.len(), ..Work::default() };
        for files in pending.chunks(2) {
            let (batch, parsed) = self.batch(files);
            index.add_batch(&batch).unwrap();
            work.parsed += parsed;
        }
        work.parsed += rebuild(index, usize::MAX);
        index.run_jobs().unwrap();
        work.embedded = embed(index, usize::MAX);
        index.run_jobs().unwrap();
        work
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct Work {
    pub read: usize,
    pub parsed: usize,
    pub embedded: usize,
}

/// Parses up to so many files from their stored text, and returns their number.
pub fn rebuild(index: &mut Writer, most: usize) -> usize {
    let mut unparsed = index.unparsed();
    unparsed.files.truncate(most);
    for files in unparsed.files.chunks(3) {
        let mut batch = Batch::default();
        for file in files {
            batch.add(file, unparsed.text(&file.entry.path).unwrap().as_bytes(), parse);
        }
        index.add_batch(&batch.finish()).unwrap();
    }
    unparsed.files.len()
}

/// Does all that needs neither the folder nor a model.
pub fn rebuilt(mut index: Writer) -> Writer {
    rebuild(&mut index, usize::MAX);
    index.run_jobs().unwrap();
    index
}

pub fn parse(path: &str, text: &str) -> FileFacts {
    PARSER.with_borrow_mut(|parser| parser.parse(path, text))
}

/// Embeds up to so many batches, and returns the number of texts.
pub fn embed(index: &mut Writer, batches: usize) -> usize {
    let mut count = 0;
    for _ in 0..batches {
        let texts = index.take_texts(4);
        if texts.is_empty() {
            break;
        }
        let keys: Vec<Key> = texts.iter().map(|text| text.key).collect();
        let vectors: Vec<Vector> =
            index.read_texts(&texts).unwrap().iter().map(|text| vector_of(text)).collect();
        index.add_vectors(&index.embedder().clone(), &keys, &vectors).unwrap();
        count += vectors.len();
    }
    count
}

/// As a worker of the page would.
pub fn finish(index: &mut Writer, job: &Job) {
    let mut written = Vec::new();
    job.work.write_to(&mut written).unwrap();
    index.finish_job(job, dowse_index::Work::from_bytes(&written).unwrap().run().unwrap()).unwrap();
}

pub fn run_up_to(index: &mut Writer, last: JobKind) {
    while let Some(job) = index.next_job(last) {
        finish(index, &job);
    }
}

/// The index does not care what a vector means, so a hash of the text will do.
pub fn vector_of(text: &str) -> Vector {
    let bytes = *blake3::hash(text.as_bytes()).as_bytes();
    Vector::quantize(&bytes.map(|byte| f32::from(byte) - 127.5))
}

#[derive(Clone, Default)]
pub struct Store {
    pub manifest: Vec<u8>,
    pub blobs: BTreeMap<String, Vec<u8>>,
}

impl Store {
    pub fn of(index: &mut Writer) -> Self {
        let mut store = Self::default();
        store.save(index);
        store
    }

    pub fn save(&mut self, index: &mut Writer) {
        let Some(commit) = index.next_commit() else { return };
        self.blobs.extend(commit.put.iter().map(|blob| (blob.name.clone(), blob.bytes.to_vec())));
        self.manifest.clone_from(&commit.manifest);
        self.blobs.retain(|name, _| commit.keep.contains(name));
        assert_eq!(commit.stored_bytes, self.bytes() as u64);
        index.commit_stored(&commit);
    }

    /// What a crash may leave: this store, and the store after each write of `commit`.
    pub fn after_each_write(&self, commit: &Commit) -> Vec<Self> {
        let (mut store, mut states) = (self.clone(), vec![self.clone()]);
        for blob in &commit.put {
            store.blobs.insert(blob.name.clone(), blob.bytes.to_vec());
            states.push(store.clone());
        }
        store.manifest.clone_from(&commit.manifest);
        states.push(store.clone());
        for name in self.blobs.keys().filter(|name| !commit.keep.contains(*name)) {
            store.blobs.remove(name);
            states.push(store.clone());
        }
        states
    }

    /// The manifest, between its magic and version and its hash.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.manifest[12..self.manifest.len() - 32]).unwrap()
    }

    /// Edits the manifest's entry for each derived blob, as another release might have written it.
    pub fn edit_derived(&mut self, edit: impl FnMut(&mut Value)) {
        let mut json = self.json();
        json["derived"].as_array_mut().unwrap().iter_mut().for_each(edit);
        self.manifest.truncate(12);
        self.manifest.extend(json.to_string().into_bytes());
        self.manifest.extend(*blake3::hash(&self.manifest).as_bytes());
    }

    pub fn open(&self) -> Writer {
        Writer::open(&self.manifest, self).unwrap()
    }

    pub fn open_verified(&self) -> Writer {
        Writer::open_verified(&self.manifest, self).unwrap()
    }

    pub fn bytes(&self) -> usize {
        self.manifest.len() + self.blobs.values().map(Vec::len).sum::<usize>()
    }
}

impl Storage for Store {
    fn open(&self, name: &str) -> std::io::Result<Option<Arc<dyn StoredBlob>>> {
        Ok(self.blobs.get(name).map(|bytes| Arc::new(bytes.clone()) as _))
    }
}

/// All that a reader can learn from the index.
pub fn contents(index: &Snapshot) -> Vec<String> {
    let status = index.status();
    let mut lines = vec![format!("{:?}", (status.ready, status.mode, status.texts, status.lines))];
    lines.push(format!("{:?}", index.skipped()));
    for file in index.files() {
        let text = file.read().map(|source| source.text().to_owned());
        assert!(text.is_ok() || index.fault().is_some());
        lines.push(format!("{} {text:?} {:?}", file.path(), file.outline()));
    }
    for chunk in index.chunks() {
        let vectors = [TextKind::Card, TextKind::Body].map(|kind| index.vector(chunk.id, kind));
        lines.push(format!(
            "{vectors:?} {} {:?}",
            index.importance(chunk.id),
            index.note(chunk.id)
        ));
    }
    let mut terms: Vec<&str> = index.terms_starting_with("").collect();
    terms.sort_unstable();
    terms.dedup();
    for term in terms {
        let mut postings: Vec<_> = index.postings(term).collect();
        postings.sort_by_key(|(chunk, _)| *chunk);
        lines.extend((!postings.is_empty()).then(|| format!("{term} {postings:?}")));
    }
    lines.extend(index.graph().calls().map(|call| format!("{call:?}")));
    lines.push(format!("{:?}", index.nearest_exactly(&vector_of("a query"), 5, |_| true)));
    lines
}

pub fn export(index: &Snapshot) -> Vec<u8> {
    index.export(ExportedProject { name: "shop".into(), ..ExportedProject::default() }).unwrap()
}

/// Gives the definition of this name a summary, and embeds its new card.
pub fn summarise(index: &mut Writer, name: &str, summary: &str) {
    let key = index.chunk(index.named(name)[0]).content_key();
    index.add_notes([(key, Note { summary: Some(summary.into()), ..Note::default() })]);
    embed(index, usize::MAX);
}

pub fn ignored(path: &str) -> Skipped {
    let (folder, reason) = (!path.contains('.'), "excluded".to_owned());
    Skipped { path: path.into(), folder, cause: SkipCause::Ignored, reason }
}

pub fn shop() -> Folder {
    Folder::of(&[
        (
            "cart.py",
            "from prices import price\n\ndef total(items):\n    return sum(price(i) for i in items)\n",
        ),
        (
            "prices.py",
            "def price(item):\n    return item.cents\n\ndef discount(cents):\n    return cents // 2\n",
        ),
        ("README.md", "# Shop\n\nSells things.\n"),
        ("logo.dat", "\0\0\0\u{1}"),
    ])
}
