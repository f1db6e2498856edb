//! What it takes to be sure that a watcher has heard of every change.
//!
//! Linux puts the events of all watches into one queue before the write that causes one returns. So
//! once a write of our own has been heard, all earlier ones have. Other systems promise no such order.

#[cfg(not(target_os = "linux"))]
pub use elsewhere::*;
#[cfg(target_os = "linux")]
pub use linux::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::{
        fs::{self, File},
        os::{fd::AsRawFd, unix::fs::MetadataExt},
        path::{Path, PathBuf},
    };

    /// Those that only this kernel writes to: ext2 to ext4, XFS, Btrfs, ZFS, F2FS, bcachefs, tmpfs
    /// and OverlayFS. On a network's or a virtual machine's share, others write unheard.
    const LOCAL_FILE_SYSTEMS: [u32; 8] = [
        0xef53,
        0x5846_5342,
        0x9123_683e,
        0x2fc1_2fc1,
        0xf2f5_2010,
        0xca45_1a4e,
        0x0102_1994,
        0x794c_7630,
    ];

    /// A file that nobody else can write to and that leaves no trace, with a path to watch it by.
    pub fn marker() -> Option<(File, PathBuf)> {
        let file = tempfile::tempfile().ok()?;
        let path = format!("/proc/self/fd/{}", file.as_raw_fd());
        Some((file, path.into()))
    }

    pub fn reports_every_change(folder: &Path) -> bool {
        let system = rustix::fs::statfs(folder);
        system.is_ok_and(|system| LOCAL_FILE_SYSTEMS.contains(&(system.f_type as u32)))
    }

    /// A watch follows its folder, and hears nothing when one above that is moved or mounted over.
    pub fn identity(folder: &Path) -> Option<(u64, u64)> {
        fs::metadata(folder).ok().map(|about| (about.dev(), about.ino()))
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::{
        fs::File,
        path::{Path, PathBuf},
    };

    pub fn marker() -> Option<(File, PathBuf)> {
        None
    }

    pub fn reports_every_change(_: &Path) -> bool {
        false
    }

    pub fn identity(_: &Path) -> Option<(u64, u64)> {
        None
    }
}
