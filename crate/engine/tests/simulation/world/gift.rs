//! What a user may give a page besides the world's own folder.

use std::rc::Rc;

use async_trait::async_trait;
use dowse_engine::{ExportFile, FileContent, Kinship, Result, Source};
use dowse_intake::{Listings, Overrides, Walked};
use dowse_types::FileEntry;

use super::World;

/// Files that nobody watches. As in a zip, their times say nothing.
pub struct Gift {
    name: String,
    kinship: Kinship,
    files: Rc<dyn Source>,
}

impl Gift {
    pub fn of(name: &str, kinship: Kinship, files: &[(String, String)]) -> Rc<Self> {
        let elsewhere = World::new(0);
        files.iter().for_each(|(path, text)| elsewhere.write(path, text));
        Rc::new(Self { name: name.to_owned(), kinship, files: elsewhere.source() })
    }
}

#[async_trait(?Send)]
impl Source for Gift {
    fn name(&self) -> String {
        self.name.clone()
    }

    async fn walk(
        &self,
        overrides: Overrides,
        known: &mut Listings,
        listed: &dyn Fn(usize),
    ) -> Result<Walked> {
        let mut walked = self.files.walk(overrides, known, listed).await?;
        walked.listing.files.iter_mut().for_each(|file| file.modified = 0);
        Ok(walked)
    }

    async fn read(&self, files: Vec<FileEntry>, most: u64) -> Result<Vec<FileContent>> {
        self.files.read(files, most).await
    }

    async fn kinship(&self, _: &str) -> Result<Kinship> {
        Ok(self.kinship)
    }
}

pub struct Dropped(pub Vec<u8>);

#[async_trait(?Send)]
impl ExportFile for Dropped {
    fn sample_id(&self) -> Option<String> {
        None
    }

    async fn read(&self, _: Rc<dyn Fn(u64, Option<u64>)>) -> Result<Vec<u8>> {
        Ok(self.0.clone())
    }
}
