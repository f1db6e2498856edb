//! What a framework runs by itself: jobs, commands, and an app's first screen.

use std::{cmp::Reverse, collections::BTreeSet, sync::OnceLock};

use dowse_index::{ChunkView, File, terms};
use dowse_types::ChunkKind;
use regex::Regex;
use rustc_hash::FxHashMap;

use crate::{
    EntryPoint,
    EntryPointKind::{self, Command, Job, Program},
    Result, Searcher,
    browse::product::{file_name, folder_of, is_among, stem_of},
    fixed_regex,
    view::{ChunkExt, FileExt},
};

/// How a framework marks an entry point.
struct Mark {
    kind: EntryPointKind,
    languages: &'static str,
    /// Only files that have one of these words are read.
    cues: &'static str,
    /// It matches from the start of a line's code. If it captures a name, it may stand anywhere.
    /// Otherwise it must be part of a declaration, and the entry point has that one's name.
    pattern: &'static str,
}

const fn mark(
    kind: EntryPointKind,
    languages: &'static str,
    cues: &'static str,
    pattern: &'static str,
) -> Mark {
    Mark { kind, languages, cues, pattern }
}

const JAVASCRIPT: &str = "javascript typescript";
const JVM: &str = "java kotlin";

#[rustfmt::skip]
const MARKS: &[Mark] = &[
    mark(Program, JVM, "activity", r".*class \w+.*(?::|extends) (?:Component|AppCompat|Fragment)?Activity\b"),
    mark(Program, "swift", "main", r"@main\b"),

    mark(Job, "python", "task actor job", r"@(?:\w+\.task|shared_task|periodic_task|dramatiq\.actor|\w+\.scheduled_job)\b"),
    mark(Job, "ruby", "job", r"class \S+ < (?:ApplicationJob|ActiveJob::Base)"),
    mark(Job, "ruby", "sidekiq", r"class ([\w:]+).*\n\s*include Sidekiq::(?:Job|Worker)"),
    mark(Job, "php", "job queue", r"(?:final |readonly )*class \w+ (?:extends \w*Job\b|.*implements .*ShouldQueue)"),
    mark(Job, JVM, "scheduled listener", r"@(?:Scheduled|(?:Kafka|Rabbit|Jms|Sqs)Listener)\b"),
    mark(Job, JVM, "worker", r".*(?:: |extends )(?:Coroutine|Listenable)?Worker\b[( ]"),
    mark(Job, "csharp", "background hosted consumer", r".*[:,] (?:BackgroundService|IHostedService|IConsumer<)"),
    mark(Job, JAVASCRIPT, "cron processor interval", r"@(?:Cron|Interval|Processor)\("),
    mark(Job, "elixir", "oban", r"defmodule ([\w.]+) do\n(?:.*\n){0,12}?\s*use Oban\.Worker"),

    mark(Command, "python", "command", r"class Command\("),
    mark(Command, "python", "command", r"@[\w.]+\.command\b"),
    mark(Command, "python", "parser", r#"[\w. =]*\.add_parser\(\s*["']([\w:-]+)"#),
    mark(Command, "ruby", "task", r#"desc .*\n\s*task[ (]+[:"']?([\w:]*\w)"#),
    mark(Command, "php", "signature", r#"protected \$signature = ["']([\w:-]+)"#),
    mark(Command, "php", "command", r#"#\[AsCommand\(\s*(?:name: )?["']([\w:-]+)"#),
    mark(Command, JVM, "command", r#"@(?:CommandLine\.)?Command\(\s*name = "([\w:-]+)"#),
    mark(Command, "go", "command", r#"[^/\n]*\b(?:cobra|cli)\.Command ?\{\s*(?:Use|Name): *"([\w:-]+)"#),
    mark(Command, "rust", "subcommand", r"#\[derive\(.*\bSubcommand\b"),
    mark(Command, JAVASCRIPT, "command", r#"(?:program|cli|yargs)?\.command\(\s*["']([\w:-]+)"#),
    mark(Command, "elixir", "mix", r"defmodule Mix\.Tasks\.([\w.]+) do"),
];

/// Where no framework marks jobs, each file in a folder of this name is one.
const JOB_FOLDERS: &str = "jobs cron crons";

impl<'a> Searcher<'a> {
    /// Those of the longest files first.
    pub(super) fn tasks(&self, own: &[&'a File]) -> Result<Vec<EntryPoint>> {
        static PATTERNS: [OnceLock<Regex>; MARKS.len()] = [const { OnceLock::new() }; MARKS.len()];
        let mut found = Vec::new();
        let mut by_language = FxHashMap::<_, Vec<_>>::default();
        own.iter().for_each(|&file| by_language.entry(file.language()).or_default().push(file));
        for (mark, pattern) in MARKS.iter().zip(&PATTERNS) {
            let written = mark.languages.split(' ').filter_map(|it| by_language.get(it));
            let written = Vec::from_iter(written.flatten().copied());
            let cues = mark.cues.split(' ').map(terms::stem);
            let cued = cues.flat_map(|cue| self.index.files_with(&cue, &written));
            for file in BTreeSet::from_iter(cued).into_iter().map(|id| self.index.file(id)) {
                let compile = || fixed_regex(&format!(r"(?m)^[ \t]*(?:{})", mark.pattern));
                let entries = self.marked(mark.kind, pattern.get_or_init(compile), file)?;
                found.extend(entries.into_iter().map(|entry| (file, entry)));
            }
        }
        if !found.iter().any(|(_, entry)| entry.kind == Job) {
            let jobs = own.iter().filter(|file| is_in_job_folder(file));
            found.extend(jobs.map(|&file| (file, self.entry(Job, stem_of(file), file, 1))));
        }
        found.sort_by_key(|(file, _)| Reverse(file.line_count()));
        Ok(found.into_iter().map(|(_, entry)| entry).collect())
    }

    fn marked(
        &self,
        kind: EntryPointKind,
        pattern: &Regex,
        file: &'a File,
    ) -> Result<Vec<EntryPoint>> {
        let source = self.source(file)?;
        let entry = |found: regex::Captures| {
            if let Some(name) = found.get(1) {
                return Some(self.entry(kind, name.as_str(), file, source.line_of(name.start())));
            }
            let line = source.line_of(found.get_match().start());
            let declares = |chunk: &ChunkView| chunk.declaration.contains(line);
            let chunk = file
                .innermost(line)
                .lineage()
                .filter(|it| it.kind.is_definition())
                .filter(declares)
                .last()?;
            // Django calls each command's class `Command`, and its file what users type.
            let name = if chunk.name == "Command" && chunk.file.language() == "python" {
                stem_of(file)
            } else {
                &chunk.name
            };
            (!self.is_base_class(chunk)).then(|| self.entry(kind, name, file, chunk.name_line))
        };
        Ok(pattern.captures_iter(source.text()).filter_map(entry).collect())
    }

    fn is_base_class(&self, chunk: ChunkView) -> bool {
        let graph = self.index.graph();
        let has_subtypes = |id| graph.subtypes(id).into_iter().any(|it| !graph.symbol(it).is_test);
        chunk.kind == ChunkKind::Type
            && (chunk.name == "ApplicationJob" || self.symbol_of(chunk).is_some_and(has_subtypes))
    }
}

fn is_in_job_folder(file: &File) -> bool {
    is_among(JOB_FOLDERS, file_name(folder_of(file).trim_end_matches('/')))
        && is_among("javascript typescript python go rust php ruby", file.language())
        && !is_among("index mod __init__ application_job", stem_of(file))
        && file.shapes().any(|shape| shape.kind.is_callable())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_mark_has_a_valid_pattern() {
        for mark in super::MARKS {
            assert!(regex::Regex::new(mark.pattern).is_ok(), "{}", mark.pattern);
        }
    }
}
