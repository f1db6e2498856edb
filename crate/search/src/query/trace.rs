//! Finds the frames in a pasted stack trace.

use std::{cmp::Reverse, collections::BTreeMap, sync::LazyLock};

use regex::{Captures, Regex};

use crate::fixed_regex;

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// As the other machine had it. Empty if the trace names no file.
    pub path: String,
    pub line: Option<u32>,
    /// The function's name after those of its owners. Empty if it has none.
    pub function: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    InnermostFirst,
    InnermostLast,
    /// The path is a bare file name, and the function's package gives its folders.
    Packaged,
}

/// Above the depth at which runtimes cut their traces short.
const MAX_FRAMES: usize = 5_000;

/// Where two match the same text, the earlier wins. None relies on line ends, which a one-line
/// input turns into spaces.
const FORMATS: &[(Style, &str)] = &[
    // Python, and pytest's short form
    (
        Style::InnermostLast,
        r#"File "(?<path>[^"\n]+)", line (?<line>[0-9]+)(?:, in (?<name>\S+))?"#,
    ),
    (Style::InnermostLast, r"(?<path>\S+\.py):(?<line>[0-9]+): in (?<name>\S+)"),
    // Java, Kotlin and Scala
    (
        Style::Packaged,
        r"at (?:\S*/)?(?<name>[^\s(/]+)\((?<path>[^\s():]+\.[a-z]+):(?<line>[0-9]+)\)",
    ),
    // C#
    (
        Style::InnermostFirst,
        r"at (?<name>[^\s(]+) ?\([^()\n]*\)(?: \[0x[0-9a-f]+\])? in (?<path>(?:[A-Za-z]:)?[^:\n]+):(?:line )?(?<line>[0-9]+)",
    ),
    // JavaScript in V8, then in Firefox and Safari
    (
        Style::InnermostFirst,
        r"at (?:async |new )?(?<name>[^\s(]+)(?: \[as \S+\])? \((?<path>(?:[^()\n]|\([^()\n]*\))+?):(?<line>[0-9]+)(?::[0-9]+)?\)",
    ),
    (
        Style::InnermostFirst,
        r"(?<name>[^\s@/:]*)@(?<path>[a-z-]+://\S+?):(?<line>[0-9]+):[0-9]+(?:\s|$)",
    ),
    // Rust
    (
        Style::InnermostFirst,
        r"[0-9]+: +(?:0x[0-9a-f]+ - )?(?<name>(?:<(?:[^\n:]|::)+>)?\S+)\s+at (?<path>(?:[A-Za-z]:)?[^:\n]+\.rs):(?<line>[0-9]+)",
    ),
    // Go
    (
        Style::InnermostFirst,
        r"(?<name>\S+?)(?:\([^()\n]*\)| in goroutine [0-9]+)\s+(?<path>(?:[A-Za-z]:)?[^\s:][^:\n]*\.go):(?<line>[0-9]+)",
    ),
    // Ruby
    (
        Style::InnermostFirst,
        r"(?<path>\S+):(?<line>[0-9]+):in [`'](?:[^'\n]* in )?(?<name>[^'\n]+)'",
    ),
    // PHP names the function that a line calls, not the one that it is in.
    (Style::InnermostFirst, r"(?<path>\S+\.php)\((?<line>[0-9]+)\)"),
    // Any other `path:line`, as in a panic, a compiler's message or an anonymous frame
    (
        Style::InnermostFirst,
        r#"(?<path>[^\s"'`(\[]+\.[A-Za-z][A-Za-z0-9]{0,6})(?:\?[^\s:]*)?:(?<line>[0-9]+)"#,
    ),
    // C# and Java without debugging information
    (Style::InnermostFirst, r"(?:^|\s\s)at (?<name>[^\s(.]+\.[^\s(]+)\([^()\n]*\)"),
];

/// The frames in `text`, the innermost first, and those of a cause before those of its effect.
pub fn parse(text: &str) -> Vec<Frame> {
    static REGEXES: LazyLock<Vec<Regex>> =
        LazyLock::new(|| FORMATS.iter().map(|(_, pattern)| fixed_regex(pattern)).collect());
    if !may_hold_frames(text) {
        return Vec::new();
    }
    let mut by_start: BTreeMap<usize, (usize, Style, Frame)> = BTreeMap::new();
    for (regex, &(style, _)) in REGEXES.iter().zip(FORMATS) {
        for found in regex.captures_iter(text).take(MAX_FRAMES) {
            let range = found.get_match().range();
            let before = by_start.range(..range.end).next_back();
            if before.is_none_or(|(_, (end, ..))| *end <= range.start) {
                by_start.insert(range.start, (range.end, style, frame(&found, style)));
            }
        }
    }
    let is_reversed = by_start.values().any(|(_, style, _)| *style == Style::InnermostLast);
    let mut frames: Vec<_> = by_start.into_iter().map(|(at, (.., frame))| (at, frame)).collect();
    frames.retain(|(_, frame)| !is_archive(&frame.path));
    if is_reversed {
        frames.reverse();
    } else {
        let causes: Vec<usize> = text.match_indices("Caused by: ").map(|(at, _)| at).collect();
        frames.sort_by_key(|(at, _)| Reverse(causes.partition_point(|cause| cause < at)));
    }
    frames.into_iter().map(|(_, frame)| frame).collect()
}

/// Java's loggers end a frame with its archive and that one's version: `~[shop.jar:1.2]`.
fn is_archive(path: &str) -> bool {
    path.ends_with(".jar") || path.ends_with(".war")
}

/// Spares ordinary queries the cost of compiling the formats.
fn may_hold_frames(text: &str) -> bool {
    let has_number = |mark: &str| {
        text.split(mark).skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()))
    };
    [":", "line ", ".php("].into_iter().any(has_number)
        || text.contains("  at ")
        || text.contains("\tat ")
}

fn frame(found: &Captures, style: Style) -> Frame {
    let group = |name| found.name(name).map_or("", |group| group.as_str());
    let mut path = group("path").to_owned();
    if style == Style::Packaged {
        let package = group("name").rsplitn(3, '.').nth(2).unwrap_or_default();
        path = format!("{}/{path}", package.replace('.', "/"));
    }
    let line = group("line").parse().ok().filter(|&line| line < u32::MAX / 4);
    Frame { path, line, function: function_names(group("name")) }
}

/// Undoes what compilers do to the names of closures, constructors and generic functions.
fn function_names(raw: &str) -> Vec<String> {
    let is_rust_hash = |name: &str| {
        name.len() == 17
            && name.starts_with('h')
            && name[1..].chars().all(|c| c.is_ascii_hexdigit())
    };
    let is_numbered = |name: &str, stem| {
        name.strip_prefix(stem).is_some_and(|n: &str| n.starts_with(|c: char| c.is_ascii_digit()))
    };
    let mut raw = raw.rsplit('/').next().unwrap_or(raw).to_owned();
    if let Some((owner, rest)) = raw.split_once(" as ") {
        raw = format!("{owner}::{}", rest.rsplit_once(">::").map_or("", |(_, name)| name));
    }
    for made_up in ["<module>", "<anonymous>", "<lambda>", "<listcomp>", "<genexpr>", "{{closure}}"]
    {
        raw = raw.replace(made_up, "");
    }
    let is_state_machine = raw.contains(">d__");
    let mut names: Vec<String> = Vec::new();
    for name in dowse_types::words::identifiers(&without_generics(&raw)) {
        let is_made_up = name.starts_with(|c: char| c.is_ascii_digit())
            || is_rust_hash(name)
            || ["func", "d__", "b__", "c__DisplayClass"].iter().any(|stem| is_numbered(name, stem))
            || (name == "lambda" && raw.contains("lambda$"))
            || (name == "MoveNext" && is_state_machine);
        let is_constructor = matches!(name, "init" if raw.ends_with("<init>")) || name == "ctor";
        if is_constructor {
            names.extend(names.last().cloned());
        } else if !is_made_up {
            names.push(name.to_owned());
        }
    }
    names
}

/// Drops `<T>` and `[T]` after a name. After a dot, `<Run>d__1` holds the name itself.
fn without_generics(raw: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0;
    for c in raw.chars() {
        match c {
            '<' | '[' if depth > 0 || kept.ends_with(char::is_alphanumeric) => depth += 1,
            '>' | ']' if depth > 0 => depth -= 1,
            _ if depth == 0 => kept.push(c),
            _ => {}
        }
    }
    kept
}
