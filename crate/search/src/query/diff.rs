//! Reads a unified diff, also one that was trimmed or written by hand.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileDiff {
    /// `None` for a new file.
    pub old_path: Option<String>,
    /// `None` for a deleted file.
    pub new_path: Option<String>,
    pub hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hunk {
    /// The first line of each side, or where a side has none, the line that follows.
    pub old_start: u32,
    pub new_start: u32,
    pub lines: Vec<(Change, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Kept,
    Added,
    Removed,
}

impl FileDiff {
    /// The new path, or the old one of a deleted file.
    pub fn path(&self) -> &str {
        self.new_path.as_deref().or(self.old_path.as_deref()).unwrap_or_default()
    }
}

/// The files that `text` changes. Empty if it is no diff.
pub fn parse(text: &str) -> Vec<FileDiff> {
    let mut files: Vec<FileDiff> = Vec::new();
    // How many more lines of either side the last hunk's header promised.
    let mut promised = None::<(u32, u32)>;
    let mut after_git_header = false;
    let lines: Vec<&str> = text.lines().collect();
    let starts = |at: usize, mark| lines.get(at).is_some_and(|line: &&str| line.starts_with(mark));
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        if let Some(paths) = line.strip_prefix("diff --git ") {
            let (old, new) = split_git_paths(paths);
            files.push(FileDiff { old_path: path(old), new_path: path(new), hunks: Vec::new() });
            (promised, after_git_header) = (None, true);
        } else if starts(at, "--- ") && starts(at + 1, "+++ ") && starts(at + 2, "@@") {
            if after_git_header {
                files.pop();
            }
            let (old_path, new_path) = (path(&line[4..]), path(&lines[at + 1][4..]));
            files.push(FileDiff { old_path, new_path, hunks: Vec::new() });
            (promised, after_git_header) = (None, false);
            at += 1;
        } else if let Some(file) = files.last_mut() {
            if line.starts_with("@@") {
                let ((old_start, old_count), (new_start, new_count)) =
                    (side(line, '-'), side(line, '+'));
                file.hunks.push(Hunk { old_start, new_start, lines: Vec::new() });
                (promised, after_git_header) = (Some((old_count, new_count)), false);
            } else if let (Some(left), Some(hunk)) = (promised, file.hunks.last_mut()) {
                promised = add_line(hunk, line, left);
            } else if line.starts_with("deleted file mode") {
                file.new_path = None;
            } else if line.starts_with("new file mode") {
                file.old_path = None;
            }
        }
        at += 1;
    }
    files.retain(|file| !file.path().is_empty());
    files
}

/// Returns what is still promised, or `None` if the hunk has ended.
fn add_line(hunk: &mut Hunk, line: &str, (old, new): (u32, u32)) -> Option<(u32, u32)> {
    let is_complete = (old, new) == (0, 0);
    let change = match line.chars().next() {
        Some('\\') => return Some((old, new)),
        // A mailed patch ends with `-- `. Other lines past the count mean that it was wrong.
        _ if is_complete && matches!(line.trim_end(), "" | "--" | "---") => return None,
        Some('+') => Change::Added,
        Some('-') => Change::Removed,
        Some(' ') | None => Change::Kept,
        Some(_) => return None,
    };
    hunk.lines.push((change, line.get(1..).unwrap_or_default().to_owned()));
    let (in_old, in_new) = (change != Change::Added, change != Change::Removed);
    Some((old.saturating_sub(in_old.into()), new.saturating_sub(in_new.into())))
}

/// The start and count of one side in `@@ -12,3 +12,4 @@`.
fn side(header: &str, sign: char) -> (u32, u32) {
    let numbers = header.split(' ').take(3).find_map(|word| word.strip_prefix(sign));
    let Some(numbers) = numbers else { return (1, u32::MAX) };
    let (start, count) = numbers.split_once(',').unwrap_or((numbers, "1"));
    let (start, count) = (start.parse().unwrap_or(1u32), count.parse().unwrap_or(u32::MAX));
    (start.min(u32::MAX / 4) + u32::from(count == 0), count)
}

fn split_git_paths(paths: &str) -> (&str, &str) {
    let space = paths.find(" \"b/").or_else(|| paths.find(" b/")).or_else(|| paths.find(' '));
    space.map_or((paths, paths), |at| (&paths[..at], &paths[at + 1..]))
}

fn path(written: &str) -> Option<String> {
    let written = written.split('\t').next()?.trim();
    let path = match written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => unquote(quoted),
        None => written.to_owned(),
    };
    let bare = path.strip_prefix("a/").or_else(|| path.strip_prefix("b/")).unwrap_or(&path);
    (bare != "/dev/null").then(|| bare.to_owned())
}

/// Git writes bytes outside ASCII in octal.
fn unquote(mut quoted: &str) -> String {
    let mut bytes = Vec::new();
    while let Some((plain, escape)) = quoted.split_once('\\') {
        bytes.extend(plain.bytes());
        let octal = escape.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let escaped = escape.bytes().next().filter(u8::is_ascii);
        bytes.extend(octal.or(escaped));
        quoted = &escape[if octal.is_some() { 3 } else { usize::from(escaped.is_some()) }..];
    }
    bytes.extend(quoted.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}
