//! A folder that the page's thread lists.

use async_trait::async_trait;
use dowse_engine::{FileContent, Folder, Kinship, Result, Source, SourceKind, walk_folder};
use dowse_intake::{Entry, Listings, Overrides, Walked};
use dowse_types::FileEntry;
use js_sys::Array;

use crate::{
    convert::{bytes_of, caught, from_js, message_of},
    imports::FolderReader,
};

pub struct BrowserFolder(pub FolderReader);

#[async_trait(?Send)]
impl Folder for BrowserFolder {
    async fn list(&self, path: &str) -> Result<Vec<Entry>, String> {
        let entries = self.0.list(path).await.map_err(|thrown| message_of(&thrown))?;
        from_js(entries).map_err(|error| error.message)
    }

    async fn read_starts(&self, paths: Vec<String>, most: u64) -> Result<Vec<FileContent>> {
        if paths.is_empty() {
            return Ok(Vec::new());
        }
        let contents = Array::from(&self.0.read(paths, most as f64).await.map_err(caught)?);
        let content_of =
            |value| bytes_of(&value).ok_or_else(|| value.as_string().unwrap_or_default());
        Ok(contents.into_iter().map(content_of).collect())
    }
}

#[async_trait(?Send)]
impl Source for BrowserFolder {
    fn name(&self) -> String {
        self.0.name()
    }

    fn kind(&self) -> SourceKind {
        if self.0.is_loose() { SourceKind::Files } else { SourceKind::Folder }
    }

    async fn walk(
        &self,
        overrides: Overrides,
        known: &mut Listings,
        listed: &dyn Fn(usize),
    ) -> Result<Walked> {
        self.0.forget().await.map_err(caught)?;
        walk_folder(self, overrides, known, listed).await
    }

    async fn read(&self, files: Vec<FileEntry>, most: u64) -> Result<Vec<FileContent>> {
        self.read_starts(files.into_iter().map(|file| file.path).collect(), most).await
    }

    async fn hidden(&self, paths: Vec<String>) -> Result<Vec<String>> {
        from_js(self.0.hidden(paths).await.map_err(caught)?)
    }

    async fn kinship(&self, id: &str) -> Result<Kinship> {
        from_js(self.0.kinship(id).await.map_err(caught)?)
    }

    async fn remember(&self, id: &str) -> Result<()> {
        self.0.remember(id).await.map(drop).map_err(caught)
    }
}
