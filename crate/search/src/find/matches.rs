//! Searches every line for exact text or a regular expression.

use dowse_index::File;
use std::time::Duration;

use dowse_types::Source;
use rustc_hash::FxHashMap;
use web_time::Instant;

use super::{Findings, Found, Standing, scope::Scope};
use crate::{MatchCount, Result, Searcher, counted, query::Pattern, view::FileExt};

/// Ordinary patterns take a small part of this on the largest projects.
const TIME_LIMIT: Duration = Duration::from_secs(10);
/// How many bytes are searched between two looks at the clock.
const STRIDE: usize = 32 * 1024;

impl<'a> Searcher<'a> {
    /// One hit for each of the first `top` chunks that match, and the count of all matches.
    pub(super) fn matches(
        &self,
        pattern: &Pattern,
        scope: &Scope,
        top: usize,
    ) -> Result<Findings<'a>> {
        let mut scan = Scan { pattern, deadline: Instant::now() + TIME_LIMIT, is_late: false };
        let mut files: Vec<&File> =
            self.index.files().iter().filter(|file| scope.takes_file(file)).collect();
        files.sort_by_key(|file| file.order());
        let mut findings = Findings::default();
        let mut total = MatchCount::default();
        for (done, file) in files.iter().enumerate() {
            let lines = scan.lines(&file.read()?);
            let lines_before = total.lines;
            let mut hit_of_chunk = FxHashMap::default();
            for (line, count) in lines {
                let chunk = file.innermost(line);
                if !scope.takes_kind(chunk.kind) {
                    continue;
                }
                if findings.found.len() < top {
                    hit_of_chunk.entry(chunk.at).or_insert_with(|| {
                        findings.found.push(Found::new(
                            chunk,
                            Standing::Matched,
                            String::new(),
                            Vec::new(),
                        ));
                        findings.found.len() - 1
                    });
                }
                if let Some(&at) = hit_of_chunk.get(&chunk.at) {
                    findings.found[at].lines.push(line);
                }
                total.lines += 1;
                total.matches += count;
            }
            total.files += usize::from(total.lines > lines_before);
            if scan.is_late {
                findings.notes.push(format!(
                    "The search stopped after {} seconds, with {done} of {} files done, so the counts \
                     are too low. Simplify the pattern, or add a path: filter.",
                    TIME_LIMIT.as_secs(),
                    files.len()
                ));
                break;
            }
        }
        for found in &mut findings.found {
            found.reasons = vec![format!("matches on {}", counted(found.lines.len(), "line"))];
        }
        if total.matches == 0 && !scan.is_late {
            findings.notes.push(format!("No line matches, in {}.", counted(files.len(), "file")));
        }
        findings.total = Some(total);
        Ok(findings)
    }
}

struct Scan<'p> {
    pattern: &'p Pattern,
    deadline: Instant,
    is_late: bool,
}

impl Scan<'_> {
    /// Each line that matches, with how often it does.
    fn lines(&mut self, source: &Source) -> Vec<(u32, usize)> {
        let text = source.text();
        let last_end = text.strip_suffix('\n').unwrap_or(text).len();
        let line_end = |from: usize| text[from..].find('\n').map_or(last_end, |at| from + at);
        let mut lines = Vec::new();
        let mut start = 0;
        while start < text.len() && self.has_time() {
            let stretch =
                &text[..line_end(text.floor_char_boundary((start + STRIDE).min(last_end)))];
            while start <= stretch.len()
                && !self.is_late
                && let Some(at) = self.pattern.next_match(stretch, start)
            {
                let line = source.line_of(at);
                lines.push((line, self.count(source.line(line))));
                start = line_end(at) + 1;
            }
            start = stretch.len() + 1;
        }
        lines
    }

    /// Each match may cost a pass over the rest of the line, which tells on a very long one.
    fn count(&mut self, line: &str) -> usize {
        let is_long = line.len() > 1_000;
        self.pattern.matches(line).take_while(|_| !is_long || self.has_time()).count()
    }

    fn has_time(&mut self) -> bool {
        self.is_late |= Instant::now() > self.deadline;
        !self.is_late
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scan_stops_at_its_deadline() {
        let pattern = &Pattern::regex("a", false).unwrap();
        let deadline = Instant::now() - Duration::from_millis(1);
        let mut scan = Scan { pattern, deadline, is_late: false };
        assert_eq!(scan.lines(&Source::new("a\n".into())), []);
        assert!(scan.is_late);
    }
}
