//! The tools `read` and `outline`.

use std::collections::BTreeMap;

use dowse_search::{Result, counted, outline_of};
use dowse_types::Lines;

use super::{definitions as tool, note_left_out};
use crate::{
    builder::{
        ContextBuilder, Relation,
        excerpt::{CODE, Excerpt},
    },
    pack::SIGNATURES,
};

pub(super) fn read(builder: &mut ContextBuilder, arguments: tool::Read) -> Result<()> {
    let searcher = builder.searcher;
    let tool::Read { mut target, start_line, end_line } = arguments;
    if start_line.or(end_line).is_some() {
        target = format!("{target}:{}-{}", start_line.unwrap_or(1), end_line.unwrap_or(u32::MAX));
    }
    builder.lay_out(&[CODE, SIGNATURES]);
    let relation = &Relation::default();
    let mut left_out = 0;
    for (chunk, range) in searcher.ranges_of(&target)? {
        let (path, lines) = (searcher.shown_path(chunk.file), range.unwrap_or(chunk.extent()));
        let excerpt = Excerpt { chunk, lines, focus: lines.start, relation };
        if chunk.file.line_count() == 0 {
            builder.note(format!("{path} is empty."));
        } else if builder.has_any(chunk.file, lines) || builder.add_whole(&excerpt, usize::MAX)? {
            continue;
        } else if builder.used() > 0 {
            left_out += usize::from(!builder.add_signature(SIGNATURES, chunk, relation)?);
        } else if let Some(Lines { end, .. }) = builder.add_part(&excerpt, usize::MAX)? {
            builder.note(format!(
                "The budget ends here. To go on, read {path}:{}-{}.",
                end + 1,
                lines.end
            ));
        } else {
            builder.note(format!(
                "The statement at {path}:{} is longer than the budget. Read a few of its lines, or raise the budget.",
                lines.start
            ));
        }
    }
    note_left_out(builder, left_out, "definition");
    Ok(())
}

pub(super) fn outline(builder: &mut ContextBuilder, arguments: tool::Outline) -> Result<()> {
    let searcher = builder.searcher;
    let target = arguments.target.trim();
    if let Some(folder) = searcher.folder_at(target) {
        list_folder(builder, &folder);
        return Ok(());
    }
    let mut left_out = 0;
    for found in searcher.resolve(target)? {
        let chunk = found.chunk;
        let heading = format!(
            "{}, {}",
            searcher.shown_path(chunk.file),
            counted(chunk.file.line_count() as usize, "line")
        );
        let members: Vec<_> =
            Some(chunk).filter(|chunk| chunk.at > 0).into_iter().chain(outline_of(chunk)).collect();
        if members.is_empty() {
            builder.add_line(&heading, "It has no definitions or headings. Read it instead.");
        }
        for member in members {
            let fits =
                left_out == 0 && builder.add_signature(&heading, member, &Relation::default())?;
            left_out += usize::from(!fits);
        }
    }
    note_left_out(builder, left_out, "definition");
    Ok(())
}

fn list_folder(builder: &mut ContextBuilder, prefix: &str) {
    let searcher = builder.searcher;
    let mut children = BTreeMap::<&str, (usize, usize)>::new();
    for file in searcher.index().files() {
        let Some(rest) = file.path().strip_prefix(prefix) else { continue };
        let end = prefix.len() + rest.find('/').map_or(rest.len(), |at| at + 1);
        let (files, lines) = children.entry(&file.path()[..end]).or_default();
        *files += 1;
        *lines += file.line_count() as usize;
    }
    let mut left_out = 0;
    for (path, &(files, lines)) in &children {
        let size =
            if path.ends_with('/') { counted(files, "file") } else { counted(lines, "line") };
        let line = format!("{} ({size})", searcher.viewpoint().show(path));
        left_out += usize::from(!builder.add_line("Folder", &line));
    }
    note_left_out(builder, left_out, "name");
}
