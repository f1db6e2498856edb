//! The sole right to write a store, which the system takes back if its process dies.
//!
//! Whoever waits for it holds a second lock, the queue. So the holder can see that it is wanted,
//! and cannot jump back in ahead of the one that waited.

use std::{
    fs::{File, TryLockError},
    io,
    path::PathBuf,
    time::Duration,
};

const POLL: Duration = Duration::from_millis(5);

pub struct LockFiles {
    pub lock: PathBuf,
    pub queue: PathBuf,
}

impl LockFiles {
    pub fn try_lock(&self) -> io::Result<Option<File>> {
        let (queue, lock) = (File::create(&self.queue)?, File::create(&self.lock)?);
        Ok((try_take(&queue)? && try_take(&lock)?).then_some(lock))
    }

    pub async fn lock(&self) -> io::Result<File> {
        let (queue, lock) = (File::create(&self.queue)?, File::create(&self.lock)?);
        for file in [&queue, &lock] {
            while !try_take(file)? {
                tokio::time::sleep(POLL).await;
            }
        }
        Ok(lock)
    }

    pub async fn is_wanted(&self) -> bool {
        let is_queued =
            || File::open(&self.queue).and_then(|queue| try_take(&queue)).is_ok_and(|free| !free);
        // One that only tries the lock holds the queue for a moment too.
        is_queued() && {
            tokio::time::sleep(POLL).await;
            is_queued()
        }
    }
}

fn try_take(file: &File) -> io::Result<bool> {
    match file.try_lock() {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}
