//! Values that stand below their name, or beside it under a key such as `value`.

use std::ops::Range;

use super::{Line, Reader, Secrets, Site, value::Bare};
use crate::{
    dialect::Dialect,
    has, head,
    judge::{Look, Suspect, is_descriptive, last_word},
    literal::{self, shifted},
    run, tail,
};

const VALUE_KEYS: &str = "value default defaultvalue default_value parametervalue \
    envdefault fallback val";
const NAME_KEYS: &str = "name key variable parameterkey env type";

impl<'a> Site<'a> {
    /// What follows a sign at the end of its line: a YAML block, a scalar, a list or a map.
    pub fn below(&self, at: usize) -> Secrets {
        let reader = self.reader;
        let opener = reader.near(at).lines().next().unwrap_or_default();
        let opener = opener.split(" #").next().unwrap_or_default().trim();
        if opener.starts_with('[') {
            return self.in_list(reader.past_spaces(at));
        }
        let marks = opener.rsplit(' ').next().unwrap_or_default();
        let is_block = marks.starts_with(['|', '>']) && marks.len() <= 3 || opener == "\\";
        let is_bare = self.dialect == Dialect::Code && !self.name_is_quoted();
        if !(is_block || opener.is_empty()) || is_bare || !self.line.is_first() {
            return Vec::new();
        }
        let block = literal::indented(reader.far(at), self.line.column());
        reader.spend(block.end);
        let block = shifted(block, at);
        let first = reader.text[block.clone()].trim_start().lines().next().unwrap_or_default();
        let has_entries = first.starts_with("- ") || first.contains(": ") || first.ends_with(':');
        if is_block || !has_entries && !first.starts_with(['"', '\'', '#', '{', '[']) {
            let is_sure = is_block || self.dialect == Dialect::Settings;
            return self.at_least(if is_sure { Look::Words } else { Look::Password }).judged(block);
        }
        if !has_entries {
            return self.value(reader.past_spaces(block.start), Bare::Never);
        }
        let depth = |line: &Range<usize>| Line::before(reader.text, line.start).lead.len();
        let mut lines = literal::lines(reader.text, block).peekable();
        let top = lines.peek().map(depth);
        let entries = lines.filter(|line| Some(depth(line)) == top);
        // In a map from users to their passwords, any key may have one.
        let is_table = has("users passwords", &last_word(self.name()));
        let least = if is_table { Look::Password } else { Look::Random };
        entries.flat_map(|line| self.in_entry(line, least)).collect()
    }

    fn name_is_quoted(&self) -> bool {
        self.line.lead.ends_with(['"', '\''])
    }

    /// One line of YAML below the name. Under a key that says nothing, a value must look `least`.
    fn in_entry(&self, line: Range<usize>, least: Look) -> Secrets {
        let entry = &self.reader.text[line.clone()];
        let (start, least) = match entry.split_once(": ") {
            Some((key, _)) if has(VALUE_KEYS, &key.to_lowercase()) => (key.len() + 1, Look::Words),
            Some((key, _)) if least == Look::Words || !is_descriptive(key) => {
                (key.len() + 1, least)
            }
            None if entry.starts_with("- ") => (1, Look::Password),
            _ => return Vec::new(),
        };
        let lead = Line { lead: "", quote: None, is_comment: false };
        let site = Site { line: lead, dialect: Dialect::Settings, ..self.at_least(least) };
        site.value(line.start + start, Bare::Setting(true))
    }

    /// The strings of `["x", "y"]`.
    fn in_list(&self, mut at: usize) -> Secrets {
        let mut secrets = Vec::new();
        loop {
            at += 1 + run(self.reader.near(at + 1), char::is_whitespace);
            let Some(item) = literal::quoted(self.reader.far(at)) else { return secrets };
            secrets.extend(self.at_least(Look::Password).value(at, Bare::Never));
            at += item.end;
            if !self.reader.near(at).starts_with(',') {
                return secrets;
            }
        }
    }

    /// `name: PASSWORD` and `value: x`, `variable "password" { default = "x" }`, and their like.
    pub fn in_sibling(&self, at: usize) -> Secrets {
        let lead = self.line.trimmed();
        let rest = self.reader.near(at);
        let is_named = has(NAME_KEYS, &last_word(lead)) && !lead.ends_with('>');
        let is_declared =
            self.name_is_quoted() && lead.ends_with(['(', ',']) && rest.starts_with(',');
        let opens_map = rest.trim_start_matches([':', '=', '>', ' ']).starts_with('{');
        if !(is_named || is_declared || opens_map) {
            return Vec::new();
        }
        let is_yaml =
            !lead.contains(['{', '<', '(']) && lead.ends_with(':') && !rest.starts_with(',');
        let extent = if is_yaml { self.yaml_item(at) } else { at..at + enclosed(rest, opens_map) };
        let text = &self.reader.text[extent.clone()];
        let is_key = |c: char| c.is_ascii_alphabetic() || c == '_';
        for key in text.split(|c| !is_key(c)).filter(|key| key.len() >= 3) {
            if !has(VALUE_KEYS, &key.to_lowercase()) {
                continue;
            }
            let start = extent.start + (key.as_ptr().addr() - text.as_ptr().addr());
            let after = self.reader.near(start + key.len());
            let sign = after.trim_start_matches(['"', '\'', ' ']);
            let Some(value) = ["=>", "=", ":"].iter().find_map(|s| sign.strip_prefix(s)) else {
                continue;
            };
            let end = start + key.len() + after.len() - value.len();
            let line = Line { quote: None, ..Line::before(self.reader.text, start) };
            // A field of the type `password` may have a name as its value.
            let least = if last_word(lead) == "type" { Look::Uncommon } else { Look::Words };
            let site = Site { line, ..self.at_least(least) };
            let found = site.value(end, Bare::Setting(true));
            return if found.is_empty() { site.below(end) } else { found };
        }
        Vec::new()
    }

    /// `- --password`, and `- x` on the next line.
    pub fn in_next_item(&self, at: usize) -> Secrets {
        let rest = self.reader.near(at);
        let item = rest.trim_start_matches([' ', '\r']).strip_prefix('\n').map(str::trim_start);
        match item.and_then(|item| item.strip_prefix("- ")) {
            Some(value) if self.name().starts_with("--") && self.line.is_first() => {
                self.value(at + rest.len() - value.len(), Bare::Argument)
            }
            _ => Vec::new(),
        }
    }

    /// The item of a YAML list in which the name stands, from its dash to the next one.
    fn yaml_item(&self, at: usize) -> Range<usize> {
        let column = self.line.column();
        let below = literal::indented(self.reader.near(at), column.saturating_sub(1));
        let line_start = self.name.start - self.line.lead.len();
        let above = tail(&self.reader.text[..line_start], 300).trim_end_matches('\n');
        let above = above.rsplit('\n').next().unwrap_or_default();
        let continues = !self.line.lead.contains('-') && above.trim_start().starts_with("- ");
        let start = if continues { line_start - above.len() - 1 } else { at };
        self.reader.text.floor_char_boundary(start)..at + below.end
    }
}

/// The length of `rest` up to the end of the call, element or map that it is in or opens.
fn enclosed(rest: &str, opens: bool) -> usize {
    let (mut depth, mut previous) = (i32::from(!opens), ' ');
    for (at, c) in rest.char_indices() {
        match c {
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth -= 1,
            '>' if "\"'/".contains(previous) => return at,
            '\n' if previous == '\n' && !opens => return at,
            _ => {}
        }
        if depth <= 0 && ")}]".contains(c) {
            return at;
        }
        previous = c;
    }
    rest.len()
}

/// Whatever its key, each value in the `data` of a Kubernetes `Secret` is one.
pub fn in_kubernetes_secrets(reader: &Reader) -> Secrets {
    let (mut secrets, mut next) = (Vec::new(), 0);
    for document in reader.text.split_inclusive("\n---") {
        let start = next;
        next += document.len();
        if !(document.contains("\nkind: Secret\n") || document.starts_with("kind: Secret\n")) {
            continue;
        }
        for key in ["\ndata:\n", "\nstringData:\n"] {
            let Some(at) = document.find(key).map(|at| start + at + 1) else { continue };
            let site = Site {
                reader,
                name: at..at,
                suspect: Suspect::unnamed(Look::Words),
                line: Line::before(reader.text, at),
                dialect: Dialect::Settings,
            };
            let block = shifted(literal::indented(&reader.text[at..next], 0), at);
            for line in literal::lines(reader.text, block) {
                let key =
                    head(&reader.text[line.clone()], 80).split(':').next().unwrap_or_default();
                let least = if is_descriptive(key) { Look::Random } else { Look::Words };
                secrets.extend(site.in_entry(line, least));
            }
        }
    }
    secrets
}
