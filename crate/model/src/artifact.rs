//! The model's files, and how to tell that bytes are one of them.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::Error;

/// The quantized model that Dowse runs.
pub const MODEL: Artifact = Artifact {
    path: "onnx/model_quantized.onnx",
    size: 22_972_370,
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
};

pub const TOKENIZER: Artifact = Artifact {
    path: "tokenizer.json",
    size: 711_661,
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
};

/// The fp32 original, which tests compare [`MODEL`]'s vectors with.
pub const REFERENCE_MODEL: Artifact = Artifact {
    path: "onnx/model.onnx",
    size: 90_387_606,
    sha256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
};

/// A file in the model's repository.
#[derive(Clone, Copy, Debug)]
pub struct Artifact {
    pub path: &'static str,
    pub size: u64,
    pub sha256: &'static str,
}

/// An artifact on disk, with the bytes that passed the check.
pub struct File {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// The SHA-256 of `bytes`, in lower-case hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Artifact {
    /// The file's name without its folder.
    pub fn name(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }

    pub(crate) fn read(&self, path: &Path) -> Result<File, Error> {
        let path = path.to_owned();
        match fs::read(&path) {
            Err(cause) => Err(Error::Read { path, cause }),
            Ok(bytes) => match self.fault_in(&bytes) {
                Some(fault) => Err(Error::WrongFile { path, fault }),
                None => Ok(File { path, bytes }),
            },
        }
    }

    /// Says why `bytes` are not this artifact, if they are not.
    pub(crate) fn fault_in(&self, bytes: &[u8]) -> Option<String> {
        let (size, expected) = (bytes.len() as u64, self.size);
        let start = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start();
        if size == expected {
            let (found, expected) = (sha256(bytes), self.sha256);
            (found != expected).then(|| format!("its SHA-256 is {found}, not {expected}"))
        } else if start.starts_with(b"<") {
            Some("it is a web page, perhaps from a proxy or a sign-in portal".to_owned())
        } else if start.starts_with(b"version https://git-lfs") {
            Some("it is a Git LFS pointer; `git lfs pull` fetches the file itself".to_owned())
        } else if size < expected {
            Some(format!("it ends after {size} of {expected} bytes"))
        } else {
            Some(format!("it is longer than the expected {expected} bytes"))
        }
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} ({} bytes)", self.path.display(), self.bytes.len())
    }
}
