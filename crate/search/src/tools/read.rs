//! The tools `read` and `outline`.

use std::collections::BTreeMap;

use dowse_types::Lines;

use super::{definitions as tool, note_left_out};
use crate::{
    Result, Searcher,
    browse::outline_of,
    context::{
        SIGNATURES,
        excerpt::{CODE, Excerpt},
        sheet::{Relation, Sheet},
    },
    counted,
};

impl Searcher<'_> {
    pub(super) fn read(&self, sheet: &mut Sheet, arguments: tool::Read) -> Result<()> {
        let tool::Read { mut target, start_line, end_line } = arguments;
        if start_line.or(end_line).is_some() {
            target =
                format!("{target}:{}-{}", start_line.unwrap_or(1), end_line.unwrap_or(u32::MAX));
        }
        sheet.lay_out(&[CODE, SIGNATURES]);
        let relation = &Relation::default();
        let mut left_out = 0;
        for (chunk, range) in self.ranges_of(&target)? {
            let (path, lines) = (self.shown_path(chunk.file), range.unwrap_or(chunk.extent()));
            let excerpt = Excerpt { chunk, lines, focus: lines.start, relation };
            if chunk.file.line_count() == 0 {
                sheet.note(format!("{path} is empty."));
            } else if sheet.has_any(chunk.file, lines) || sheet.add_whole(&excerpt, usize::MAX)? {
                continue;
            } else if sheet.used() > 0 {
                left_out += usize::from(!sheet.add_signature(SIGNATURES, chunk, relation)?);
            } else if let Some(Lines { end, .. }) = sheet.add_part(&excerpt, usize::MAX)? {
                sheet.note(format!(
                    "The budget ends here. To go on, read {path}:{}-{}.",
                    end + 1,
                    lines.end
                ));
            } else {
                sheet.note(format!(
                    "The statement at {path}:{} is longer than the budget. Read a few of its lines, or raise the budget.",
                    lines.start
                ));
            }
        }
        note_left_out(sheet, left_out, "definition");
        Ok(())
    }

    pub(super) fn outline(&self, sheet: &mut Sheet, arguments: tool::Outline) -> Result<()> {
        let target = arguments.target.trim();
        if let Some(folder) = self.folder_at(target) {
            self.list_folder(sheet, &folder);
            return Ok(());
        }
        let mut left_out = 0;
        for found in self.resolve(target)? {
            let chunk = found.chunk;
            let heading = format!(
                "{}, {}",
                self.shown_path(chunk.file),
                counted(chunk.file.line_count() as usize, "line")
            );
            let members: Vec<_> = Some(chunk)
                .filter(|chunk| chunk.at > 0)
                .into_iter()
                .chain(outline_of(chunk))
                .collect();
            if members.is_empty() {
                sheet.add_line(&heading, "It has no definitions or headings. Read it instead.");
            }
            for member in members {
                let fits =
                    left_out == 0 && sheet.add_signature(&heading, member, &Relation::default())?;
                left_out += usize::from(!fits);
            }
        }
        note_left_out(sheet, left_out, "definition");
        Ok(())
    }

    fn list_folder(&self, sheet: &mut Sheet, prefix: &str) {
        let mut children = BTreeMap::<&str, (usize, usize)>::new();
        for file in self.index.files() {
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
            let line = format!("{} ({size})", self.viewpoint.show(path));
            left_out += usize::from(!sheet.add_line("Folder", &line));
        }
        note_left_out(sheet, left_out, "name");
    }
}
