//! How likely a chunk is wanted, whatever it matches.

use dowse_index::ChunkView;
use dowse_types::{ChunkKind, FileRole, Visibility};

use super::words::Words;

const PRIVATE: f32 = 0.97;

/// Which roles of files the query asks for.
pub(super) struct Priors {
    asked: Vec<FileRole>,
}

impl Priors {
    pub fn new(words: &Words) -> Self {
        let roles = [
            (FileRole::Test, &["test", "fixture", "mock"][..]),
            (FileRole::Example, &["example", "demo", "benchmark"]),
            (FileRole::Documentation, &["doc", "documentation", "readme", "guide", "changelog"]),
            (FileRole::Vendored, &["vendor"]),
            (FileRole::Generated, &["generated"]),
        ];
        let asked = roles.into_iter().filter(|(_, cues)| cues.iter().any(|cue| words.has(cue)));
        Self { asked: asked.map(|(role, _)| role).collect() }
    }

    pub fn of_role(&self, role: FileRole) -> f32 {
        match role {
            _ if self.asked.contains(&role) => 1.0,
            FileRole::Source => 1.0,
            FileRole::Documentation | FileRole::Vendored => 0.7,
            FileRole::Test | FileRole::Example | FileRole::Generated => 0.6,
        }
    }

    pub fn of_chunk(&self, chunk: ChunkView) -> f32 {
        let kind = match chunk.kind {
            ChunkKind::Function | ChunkKind::Method | ChunkKind::Type => 1.0,
            ChunkKind::Constant | ChunkKind::Property | ChunkKind::Module => 0.9,
            ChunkKind::Statements | ChunkKind::Section | ChunkKind::File => 0.85,
            ChunkKind::Import => 0.6,
        };
        let visibility = if chunk.visibility == Visibility::Private { PRIVATE } else { 1.0 };
        kind * visibility * self.of_role(chunk.file.role)
    }
}
