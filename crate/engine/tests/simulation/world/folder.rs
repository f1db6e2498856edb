use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
};

use async_trait::async_trait;
use dowse_engine::{FileContent, Folder, Result, Source, walk_folder};
use dowse_intake::{Entry, EntryKind, Listings, Overrides, Walked};
use dowse_types::FileEntry;

use super::World;

#[derive(Default)]
pub struct SimulatedFolder {
    /// Each file's text, and the number of the edit that wrote it.
    files: RefCell<BTreeMap<String, (String, u64)>>,
    edits: Cell<u64>,
    /// A folder that cannot be listed.
    pub unreadable: RefCell<Option<String>>,
    /// Whether it looks empty.
    pub is_unmounted: Cell<bool>,
    pub walks: Cell<usize>,
    /// The folders that were listed.
    pub listed: RefCell<Vec<String>>,
}

/// Functions that each call their counterpart in `a.py`, which is module 0.
pub fn module(number: u64, version: u64, functions: u64) -> String {
    let function = |at| {
        let doc = format!("Does part {at} in way {version}.");
        format!("def step_{number}_{at}():\n    '{doc}'\n    return a.step_0_{at}()\n\n")
    };
    format!("import a\n\n{}", (0..functions).map(function).collect::<String>())
}

impl SimulatedFolder {
    pub fn copy_from(&self, other: &Self) {
        self.files.replace(other.files.borrow().clone());
    }
}

impl World {
    pub fn source(self: &Rc<Self>) -> Rc<dyn Source> {
        Rc::new(Reader(Rc::clone(self)))
    }

    pub fn write(&self, path: &str, text: impl Into<String>) {
        let folder = &self.folder;
        folder.edits.update(|edits| edits + 1);
        folder.files.borrow_mut().insert(path.to_owned(), (text.into(), folder.edits.get()));
        self.observe(path);
    }

    pub fn delete(&self, path: &str) {
        self.folder.files.borrow_mut().remove(path);
        // A folder goes with its last file.
        let is_gone = |folder: &&str| {
            !self.folder.files.borrow().keys().any(|other| other.starts_with(folder))
        };
        self.observe(
            path.rsplit_once('/').map(|(folder, _)| folder).filter(is_gone).unwrap_or(path),
        );
    }

    /// Three modules, in two folders.
    pub fn write_sample(&self, functions: u64) {
        for (number, path) in (0..).zip(["a.py", "src/b.py", "src/c.py"]) {
            self.write(path, module(number, 0, functions));
        }
    }
}

struct Reader(Rc<World>);

#[async_trait(?Send)]
impl Folder for Reader {
    async fn list(&self, path: &str) -> Result<Vec<Entry>, String> {
        self.0.delay(20).await;
        let folder = &self.0.folder;
        folder.listed.borrow_mut().push(path.to_owned());
        if folder.unreadable.borrow().as_deref() == Some(path) {
            return Err("permission denied".to_owned());
        }
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let mut entries = Vec::new();
        for (path, (text, modified)) in
            folder.files.borrow().iter().filter(|_| !folder.is_unmounted.get())
        {
            entries.extend(path.strip_prefix(&prefix).map(|rest| match rest.split_once('/') {
                Some((name, _)) => {
                    Entry { name: name.into(), kind: EntryKind::Folder, size: 0, modified: 0 }
                }
                None => Entry {
                    name: rest.into(),
                    kind: EntryKind::File,
                    size: text.len() as u64,
                    modified: *modified,
                },
            }));
        }
        entries.dedup();
        Ok(entries)
    }

    async fn read_starts(&self, paths: Vec<String>, _: u64) -> Result<Vec<FileContent>> {
        self.0.delay(20).await;
        let files = self.0.folder.files.borrow();
        let read = |path| Ok(files.get(path).ok_or("it vanished")?.0.clone().into_bytes());
        Ok(paths.iter().map(read).collect())
    }
}

#[async_trait(?Send)]
impl Source for Reader {
    fn name(&self) -> String {
        "shop".to_owned()
    }

    async fn walk(
        &self,
        overrides: Overrides,
        known: &mut Listings,
        listed: &dyn Fn(usize),
    ) -> Result<Walked> {
        self.0.folder.walks.update(|walks| walks + 1);
        walk_folder(self, overrides, known, listed).await
    }

    async fn read(&self, files: Vec<FileEntry>, most: u64) -> Result<Vec<FileContent>> {
        self.read_starts(files.into_iter().map(|file| file.path).collect(), most).await
    }
}
