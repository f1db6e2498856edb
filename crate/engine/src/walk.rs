//! The walk through a folder that can only be listed asynchronously, as in a browser.

use std::cell::{Cell, RefCell};

use async_trait::async_trait;
use dowse_intake::{Entry, Fetched, Listings, Overrides, Walked, Walker};
use futures_util::{StreamExt, stream::FuturesUnordered};

use crate::{FileContent, Result};

const FOLDERS_AT_ONCE: usize = 4;

#[async_trait(?Send)]
pub trait Folder {
    /// The entries of the folder at `path`, or why they are not to be had. The root is `""`.
    async fn list(&self, path: &str) -> Result<Vec<Entry>, String>;

    /// The first `most` bytes of each file.
    async fn read_starts(&self, paths: Vec<String>, most: u64) -> Result<Vec<FileContent>>;
}

/// A [`Source::walk`](crate::Source::walk) of `folder`.
pub async fn walk_folder(
    folder: &dyn Folder,
    overrides: Overrides,
    known: &mut Listings,
    listed: &dyn Fn(usize),
) -> Result<Walked> {
    let walk = Walk {
        folder,
        walker: Walker::new(overrides).into(),
        fetched: RefCell::default(),
        old: std::mem::take(known).into(),
        new: RefCell::default(),
        seen: Cell::new(0),
    };
    let (mut waiting, mut visits) = (vec![String::new()], FuturesUnordered::new());
    loop {
        while visits.len() < FOLDERS_AT_ONCE
            && let Some(path) = waiting.pop()
        {
            visits.push(walk.visit(path));
        }
        let Some(subfolders) = visits.next().await else { break };
        waiting.extend(subfolders?);
        listed(walk.seen.get());
    }
    drop(visits);
    *known = walk.new.into_inner();
    Ok(walk.walker.into_inner().finish())
}

struct Walk<'a> {
    folder: &'a dyn Folder,
    walker: RefCell<Walker>,
    /// The files that say what to leave out.
    fetched: RefCell<Fetched>,
    old: RefCell<Listings>,
    new: RefCell<Listings>,
    seen: Cell<usize>,
}

impl Walk<'_> {
    /// Returns the subfolders to visit too.
    async fn visit(&self, path: String) -> Result<Vec<String>> {
        let known = self.old.borrow_mut().take(&path);
        let entries = match known {
            Some(entries) => Ok(entries),
            None => self.folder.list(&path).await,
        };
        let entries = match entries {
            Ok(entries) => entries,
            Err(cause) => {
                self.walker.borrow_mut().give_up(&path, cause)?;
                return Ok(Vec::new());
            }
        };
        self.seen.update(|seen| seen + entries.len());
        loop {
            let lacking =
                self.walker.borrow_mut().lacks(&path, &entries, &mut self.fetched.borrow_mut());
            let Some(&most) = lacking.values().max() else { break };
            let contents = self.folder.read_starts(lacking.keys().cloned().collect(), most).await?;
            for (path, content) in lacking.into_keys().zip(contents) {
                self.fetched.borrow_mut().add(path, content);
            }
        }
        let subfolders =
            self.walker.borrow_mut().visit(&path, &entries, &mut *self.fetched.borrow_mut())?;
        self.new.borrow_mut().keep(path, entries);
        Ok(subfolders)
    }
}
