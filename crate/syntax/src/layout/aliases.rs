//! Chunks for second names, such as the tag in `typedef struct node_s { … } node_t`.

use dowse_types::{Chunk, ChunkKind, Lines, words};

use super::Piece;

pub(crate) struct Alias {
    pub name: String,
    /// In the declaration of the type that has this name too.
    pub line: u32,
}

/// Makes each alias a member of its type, one line long. This follows the writing of the cards, so
/// that the type's own card stays about its fields.
pub(crate) fn add_aliases(chunks: Vec<Chunk>, mut aliases: Vec<Alias>) -> Vec<Chunk> {
    if aliases.is_empty() {
        return chunks;
    }
    aliases.sort_by_key(|alias| alias.line);
    let mut aliases = aliases.into_iter().peekable();
    let (mut all, mut moved_to) = (Vec::new(), Vec::new());
    for mut chunk in chunks {
        let at = all.len() as u32;
        moved_to.push(at);
        chunk.parent = chunk.parent.map(|parent| moved_to[parent as usize]);
        while aliases.next_if(|alias| alias.line < chunk.lines.start).is_some() {}
        let is_own =
            |alias: &Alias| chunk.kind == ChunkKind::Type && chunk.declaration.contains(alias.line);
        let member = aliases.next_if(is_own).map(|alias| member(&chunk, at, alias));
        all.push(chunk);
        all.extend(member);
    }
    all
}

fn member(of: &Chunk, parent: u32, Alias { name, line }: Alias) -> Chunk {
    let owners = of.qualified_name.strip_suffix(&of.name).unwrap_or_default();
    Chunk {
        qualified_name: format!("{owners}{name}"),
        visibility: of.visibility,
        signature: of.signature.clone(),
        card: format!("Another name of the type {}.", words::phrase(&of.name)),
        parent: Some(parent),
        ..Piece::named(ChunkKind::Type, Lines::new(line, line), &name).chunk
    }
}
