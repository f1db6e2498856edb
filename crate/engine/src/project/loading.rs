//! Reads the stored index: at first, after another process has written, and after a failed read.

use std::cell::{Cell, RefCell};

use dowse_index::{JobKind, Writer, blobs_of};

use super::{Event, Project};
use crate::{Cause, Error, ProjectRecord, Result};

#[derive(Default)]
pub(super) struct State {
    pub origin: Cell<Origin>,
    /// The one that the writer came from, or last stored.
    pub manifest: RefCell<Option<Vec<u8>>>,
    /// Whether the writer is that manifest's index, with nothing but sound changes.
    pub is_valid: Cell<bool>,
    /// How often the writer has been replaced.
    pub generation: Cell<usize>,
    /// How many files have been parsed, for a refresh or a rebuild.
    pub files_parsed: Cell<usize>,
    /// Why the manifest could not be used, until another is stored.
    pub lost_manifest: RefCell<Option<String>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Origin {
    #[default]
    Store,
    /// Its first commit makes its record.
    New,
    /// An exported file, of which nothing is stored.
    Export,
}

impl State {
    pub fn lost_manifest(&self) -> Option<String> {
        self.lost_manifest.borrow().clone()
    }
}

impl Project {
    /// Takes in what is stored now, and changes none of it.
    pub async fn load(&self) -> Result<()> {
        let _exclusive = self.exclusive.lock().await;
        self.catch_up().await
    }

    pub fn files_parsed(&self) -> usize {
        self.loaded.files_parsed.get()
    }

    /// Reads the record again, and returns the old one.
    pub(super) async fn read_record(&self) -> Result<ProjectRecord> {
        if self.loaded.origin.get() != Origin::Store {
            return Ok(self.record());
        }
        let record = self.host.record(&self.id()).await?;
        Ok(self.record.replace(record.ok_or_else(deleted)?))
    }

    /// A read of the index that has failed. Nothing may be concluded from such an index.
    pub(super) fn fault(&self) -> Option<dowse_index::Error> {
        self.writer.borrow().fault().or_else(|| self.published.borrow().fault())
    }

    /// Does `work`, and if a read of the index fails meanwhile, does it again on a fresh opening.
    pub(super) async fn mending<T>(&self, work: impl AsyncFn() -> Result<T>) -> Result<T> {
        let outcome = Box::pin(work()).await;
        if self.fault().is_none() {
            return outcome;
        }
        self.load().await?;
        let outcome = Box::pin(work()).await;
        self.fault().map_or(outcome, |fault| Err(fault.into()))
    }

    /// The caller holds `exclusive`.
    pub(super) async fn catch_up(&self) -> Result<()> {
        self.flush().await;
        let (loaded, fault) = (&self.loaded, self.fault());
        let is_sound = loaded.is_valid.get() && fault.is_none();
        if loaded.origin.get() == Origin::Export || (is_sound && self.held_lease().is_some()) {
            return Ok(());
        }
        self.read_record().await?;
        let manifest = self.host.manifest(&self.id()).await?;
        if is_sound && manifest == *loaded.manifest.borrow() {
            return Ok(());
        }
        loaded.is_valid.set(false);
        let is_damaged = matches!(fault, Some(dowse_index::Error::Damaged(_)));
        let (manifest, opened) =
            self.open_index(manifest, is_damaged || self.options.role.verifies()).await?;
        let lost = opened.as_ref().err().map(|error| {
            format!(
                "The index's table of contents cannot be read ({error}). \
                 The index is made again when the folder is next read."
            )
        });
        let has_index = manifest.is_some() && lost.is_none();
        let writer = opened.unwrap_or_default();
        let damage: Vec<String> = writer.damage().iter().cloned().chain(lost.clone()).collect();
        if !damage.is_empty() {
            self.tell(Event::Damaged(damage));
        }
        let writer = Box::pin(self.rebuilt(writer)).await?;
        loaded.manifest.replace(manifest);
        loaded.lost_manifest.replace(lost);
        self.saving.has_index.set(has_index);
        self.replace_writer(writer);
        let snapshot = self.writer.borrow().snapshot();
        self.publish(snapshot, true);
        self.limit_memory();
        Ok(())
    }

    pub(super) fn replace_writer(&self, mut writer: Writer) {
        writer.let_links_lag(self.options.role.lets_links_lag());
        self.writer.replace(writer);
        self.loaded.is_valid.set(true);
        self.loaded.generation.update(|generation| generation + 1);
        self.forget_walks();
    }

    /// Parses and links what an index holds as text alone, before any query can see a part of it.
    pub(super) async fn rebuilt(&self, writer: Writer) -> Result<Writer> {
        let writer = RefCell::new(writer);
        if self.parse_stored_text(&writer).await? {
            self.run_jobs(&writer, JobKind::Link..=JobKind::Link).await?;
        }
        Ok(writer.into_inner())
    }

    /// The inner error says why the manifest is of no use.
    async fn open_index(
        &self,
        mut manifest: Option<Vec<u8>>,
        verify: bool,
    ) -> Result<(Option<Vec<u8>>, Result<Writer>)> {
        let id = self.id();
        while let Some(bytes) = &manifest {
            let opened = match blobs_of(bytes) {
                Ok(names) => {
                    let storage = self.host.open_blobs(&id, &names).await?;
                    // A commit in between may have deleted blobs, which must not pass for damage.
                    let latest = self.host.manifest(&id).await?;
                    if latest != manifest {
                        manifest = latest;
                        continue;
                    }
                    let open = if verify { Writer::open_verified } else { Writer::open };
                    open(bytes, &*storage)
                }
                Err(error) => Err(error),
            };
            return match opened.map_err(Error::from) {
                Err(error) if error.cause != Cause::Damaged => Err(error),
                opened => Ok((manifest, opened)),
            };
        }
        Ok((None, Ok(Writer::default())))
    }
}

pub(super) fn deleted() -> Error {
    Error::new(Cause::Storage, "the project has been deleted")
}
