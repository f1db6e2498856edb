//! Results, as JSON Lines or as lines for a person.

use std::{
    fmt::Display,
    io::{self, BufWriter, Stdout, Write},
};

use console::Style;
use serde::Serialize;

use super::escape;

pub struct Output {
    stdout: BufWriter<Stdout>,
    is_json: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Self {
        Self { stdout: BufWriter::with_capacity(1 << 16, io::stdout()), is_json }
    }

    pub fn is_json(&self) -> bool {
        self.is_json
    }

    /// Prints `value` as one line of JSON, or else the lines that `describe` makes of it.
    pub fn print<'a, T: Serialize, L: IntoIterator<Item = Line>>(
        &mut self,
        value: &'a T,
        describe: impl FnOnce(&'a T) -> L,
    ) -> io::Result<()> {
        if self.is_json {
            return writeln!(self.stdout, "{}", escape::json(&serde_json::to_string(value)?));
        }
        describe(value).into_iter().try_for_each(|line| writeln!(self.stdout, "{}", line.0))
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}

/// One line for a person. Whatever goes into it is shown as text, so the only escape codes in it
/// are its own colours.
#[derive(Default)]
pub struct Line(String);

impl Line {
    pub fn of(text: impl Display) -> Self {
        Self::default().text(text)
    }

    pub fn each_of(text: &str) -> Vec<Self> {
        text.lines().map(Self::of).collect()
    }

    pub fn path(path: &str) -> Self {
        Self::default().styled(path, Style::new().magenta())
    }

    /// `path:line:`, which editors and terminals can follow.
    pub fn place(path: &str, line: u32) -> Self {
        Self::path(path).text(':').styled(line, Style::new().green()).text(':')
    }

    pub fn text(self, text: impl Display) -> Self {
        self.styled(text, Style::new())
    }

    pub fn strong(self, text: impl Display) -> Self {
        self.styled(text, Style::new().bold())
    }

    /// A remark after the line's own text, if there is any.
    pub fn aside(self, text: &str) -> Self {
        if text.is_empty() { self } else { self.text("  ").styled(text, Style::new().dim()) }
    }

    /// `marks` are ranges of UTF-16 code units.
    pub fn marked(mut self, text: &str, marks: &[(u32, u32)]) -> Self {
        let units: Vec<u16> = text.encode_utf16().collect();
        let piece = |from, to| String::from_utf16_lossy(units.get(from..to).unwrap_or_default());
        let mut done = 0;
        for &(start, end) in marks {
            let start = (start as usize).clamp(done, units.len());
            let end = (end as usize).clamp(start, units.len());
            self =
                self.text(piece(done, start)).styled(piece(start, end), Style::new().red().bold());
            done = end;
        }
        self.text(piece(done, units.len()))
    }

    fn styled(mut self, text: impl Display, style: Style) -> Self {
        self.0.push_str(&style.apply_to(escape::one_line(&text.to_string())).to_string());
        self
    }
}
