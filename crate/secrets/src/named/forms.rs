//! The ways that lead from a name to its value.

use super::{Secrets, Site, value::Bare};
use crate::{
    dialect::Dialect,
    has, head,
    judge::{Look, last_word},
    run,
};

/// Longer ones come first.
const SIGNS: &str = "::= ||= ??= === !== := ?= += .= => == != <- = : ：";
const FALLBACK_SIGNS: [&str; 6] = ["||", "??", "?:", "or ", "// \"", "// '"];
/// Calls that take a name and then its value or default.
const ACCESSORS: &str = "env getenv setenv get fetch define put set property default config \
    variable lookup field";
/// Words after which a name and its value need no sign.
const DECLARERS: &str = "define env arg set setenv setx gx x export default param header";

impl Site<'_> {
    pub fn secrets(&self) -> Secrets {
        let (site, at) = self.past_closers();
        let forms = [
            Self::assigned,
            Self::defaulted,
            Self::called,
            Self::spaced,
            Self::in_element,
            Self::in_sibling,
            Self::in_next_item,
            Self::in_column,
        ];
        let mut found = forms.iter().map(|form| form(&site, at));
        found.find(|secrets| !secrets.is_empty()).unwrap_or_default()
    }

    /// Skips what closes the name, as in `["password"]` or `**Password**`.
    fn past_closers(&self) -> (Self, usize) {
        let mut site = self.clone();
        let rest = head(self.reader.near(self.name.end), 6);
        let closers = &rest[..run(rest, |c| "\\\"'`])*".contains(c))];
        if self.line.quote.is_some_and(|quote| closers.trim_start_matches('*').starts_with(quote)) {
            site.line.quote = None;
            // The last word of a sentence names nothing.
            let opened = self.line.lead.rsplit(['"', '\'', '`']).next().unwrap_or_default();
            if opened.contains('/') {
                site = site.at_least(Look::Random);
            } else if opened.contains(' ') {
                site = site.at_least(Look::Password);
            }
        }
        (site, self.name.end + closers.len())
    }

    fn is_quoted(&self) -> bool {
        self.reader.near(self.name.end).starts_with(['"', '\''])
    }

    /// `password = "x"`, `password: x`, `password: str = "x"`, `${PASSWORD:-x}`.
    fn assigned(&self, at: usize) -> Secrets {
        let reader = self.reader;
        let start = reader.past_spaces(self.past_type(at));
        let rest = reader.near(start);
        let Some(sign) = SIGNS.split(' ').find(|sign| rest.starts_with(sign)) else {
            return Vec::new();
        };
        let (end, lead) = (start + sign.len(), self.line.trimmed());
        if lead.ends_with("${") && start == self.name.end {
            let length = run(reader.near(end), |c| c != '}' && c != '\n');
            let default = reader.near(end)[..length].trim_start_matches(['-', '"', '\'']);
            let start = end + length - default.len();
            return match default.starts_with(['?', '+']) {
                true => Vec::new(),
                false => self.judged(start..start + default.trim_end_matches(['"', '\'']).len()),
            };
        }
        // The first branch of `a ? "password" : "text"`, or a path such as `Secret::new`.
        let is_branch = start > at && (lead.ends_with('?') || lead.contains(" ? "));
        if sign == ":" && (is_branch || rest.starts_with("::")) {
            return Vec::new();
        }
        let is_case = has("case when", &last_word(lead)) && lead.ends_with(char::is_alphabetic);
        let site = if is_case { self.at_least(Look::Password) } else { self.clone() };
        let end = end + if reader.near(end).starts_with("** ") { 2 } else { 0 };
        let is_tight = start == at && reader.past_spaces(end) == end;
        let bare = match sign {
            "=" if is_tight => Bare::Parameter,
            ":" if is_tight => Bare::Word,
            "=" | ":" | "：" | ":=" | "::=" | "?=" | "+=" => Bare::Setting(sign == ":"),
            _ => Bare::Word,
        };
        let found = site.value(end, bare);
        if found.is_empty() && matches!(sign, ":" | "=") { site.below(end) } else { found }
    }

    /// Skips the `: str`, ` string`, ` As String` or `[32]` before an `=`.
    fn past_type(&self, at: usize) -> usize {
        let rest = head(self.reader.near(at), 60);
        let kind = &rest[..run(rest, |c| c.is_alphanumeric() || "_:?&'[]<>|.*() ".contains(c))];
        let is_type = match kind.trim_start_matches('?').chars().next() {
            Some(':') => kind.contains(": ") && self.dialect != Dialect::Settings,
            Some('[') => true,
            _ => has("string text varchar", last_word(kind).as_str()) && kind.len() < 16,
        };
        let is_closed = kind.matches('(').count() == kind.matches(')').count();
        let is_assigned = rest[kind.len()..].starts_with("= ") && kind.ends_with([' ', ']']);
        if is_type && is_closed && is_assigned { at + kind.len() } else { at }
    }

    /// `env.PASSWORD || "x"`, `getenv("PASSWORD", "x")`, `password | default("x")`.
    fn defaulted(&self, at: usize) -> Secrets {
        let start = self.reader.past_spaces(at);
        let rest = self.reader.near(start);
        if let Some(sign) = FALLBACK_SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
            return self.value(start + sign.trim_end_matches(['"', '\'']).len(), Bare::Never);
        }
        if let Some(filter) = rest.strip_prefix('|').map(str::trim_start)
            && let Some(value) = filter.strip_prefix("default")
        {
            let value = value.trim_start_matches(['(', ':']);
            return self.value(start + rest.len() - value.len(), Bare::Never);
        }
        if !rest.starts_with(',') || !self.is_quoted() || at > self.name.end + 1 {
            return Vec::new();
        }
        let lead = self.line.trimmed();
        let is_accessor = lead.ends_with('(') && has(ACCESSORS, &last_word(lead));
        let is_sure = is_accessor || self.name().starts_with("--") && lead.ends_with(',');
        self.at_least(if is_sure { Look::Words } else { Look::Uncommon })
            .value(start + 1, Bare::Never)
    }

    /// `setPassword("x")`, `.password("x")`, `string password{"x"}`.
    fn called(&self, at: usize) -> Secrets {
        let method = self.name().rsplit('.').next().unwrap_or_default().to_lowercase();
        let is_setter = ["set", "with"].iter().any(|verb| method.starts_with(verb));
        if at > self.name.end || !self.reader.near(at).starts_with(['(', '{']) {
            return Vec::new();
        }
        let is_getter = ["get", "find", "read", "load"].iter().any(|verb| method.contains(verb));
        let least = match () {
            _ if is_setter || method == "password" => Look::Words,
            _ if is_getter => Look::Random,
            _ => Look::Uncommon,
        };
        self.at_least(least).value(at + 1, Bare::Never)
    }

    /// `storePassword 'x'`, `--password x`, `requirepass x`, `the password is x`.
    fn spaced(&self, at: usize) -> Secrets {
        let mut start = self.reader.past_spaces(at);
        // In a template's tag or in `$(pwd)`, the next word is code.
        let in_tag = self.line.lead.rsplit_once("{{").is_some_and(|(_, tag)| !tag.contains("}}"));
        if start == at
            || self.line.lead.ends_with("$(")
            || in_tag && self.reader.near(start).starts_with('|')
        {
            return Vec::new();
        }
        let (lead, rest) = (self.line.trimmed(), self.reader.near(start));
        let is_flag = self.name().starts_with('-');
        let is_declared = lead.ends_with('@')
            || self.line.lead.ends_with(" :")
            || self.line.lead.ends_with("{:")
            || has(DECLARERS, &last_word(lead)) && self.dialect != Dialect::Prose;
        let is_alone = rest.lines().next().is_some_and(|line| !line.trim_end().contains(' '));
        let is_directive = self.line.is_first() && !self.line.lead.contains('#') && is_alone;
        let is_sql = self.name() == "PASSWORD" || lead.to_lowercase().ends_with(" with");
        let is_plain = matches!(self.dialect, Dialect::Settings | Dialect::Shell);
        let is_variable = is_declared
            && is_plain
            && self.line.quote.is_none()
            && !self.name().contains(char::is_lowercase);
        if is_flag || is_variable || is_directive && self.dialect == Dialect::Settings {
            return self.value(start, Bare::Argument);
        } else if is_declared
            || is_sql
            || self.dialect == Dialect::Shell
                && self.name() == "password"
                && self.line.quote.is_none()
                && !self.line.is_comment
            || self.line.is_first() && self.dialect == Dialect::Code
        {
            let found = self.value(start, Bare::Never);
            if !found.is_empty() {
                return found;
            }
        }
        // As in `FOREIGN KEY x`.
        if sentence_link(rest) == 0 && self.name() == "KEY" {
            return Vec::new();
        }
        start += sentence_link(rest);
        // A name in quotes is no word of a sentence: `for="password" data-v2="…"`.
        if self.is_quoted() && self.line.trimmed().ends_with('=') {
            return Vec::new();
        }
        let is_verb = self.name().eq_ignore_ascii_case("pass");
        let quoted = self
            .at_least(if is_verb { Look::Password } else { Look::Uncommon })
            .value(start, Bare::Never);
        if quoted.is_empty() {
            self.at_least(Look::Password).value(start, Bare::Word)
        } else {
            quoted
        }
    }

    /// `<password>x</password>`, `<entry key="password">x</entry>`, `<key>Password</key><string>x`.
    fn in_element(&self, at: usize) -> Secrets {
        let rest = self.reader.near(at);
        let is_tag = self.line.lead.rsplit('<').next().is_some_and(|tag| {
            self.line.lead.contains('<') && tag.chars().all(|c| c.is_alphanumeric() || c == ':')
        });
        let is_attribute = self.is_quoted() && has("name key id", &last_word(self.line.lead));
        let is_label = rest.starts_with("</") && has("key name", &last_word(self.line.lead));
        let Some((tag, mut inner)) = rest.split_once('>') else { return Vec::new() };
        if !(is_tag || is_attribute || is_label) || tag.ends_with('/') || tag.contains('\n') {
            return Vec::new();
        }
        let child = inner.trim_start().strip_prefix('<').and_then(|child| child.split_once('>'));
        match child {
            Some((tag, value)) if has("value string", &last_word(tag)) => inner = value,
            _ if is_label => return Vec::new(),
            _ => {}
        }
        let data = inner.trim_start().strip_prefix("<![CDATA[");
        let start = at + rest.len() - data.unwrap_or(inner).len();
        let far = self.reader.far(start);
        let length = far.find(if data.is_some() { "]]>" } else { "</" }).unwrap_or(far.len());
        self.reader.spend(length);
        let is_text = length < far.len() && (data.is_some() || !far[..length].contains('<'));
        // In a page, the element with the id `password` holds a label.
        let is_page = is_attribute && !has_setting_tag(self.line.lead);
        let site = self.at_least(if is_page { Look::Uncommon } else { Look::Words });
        if is_text { site.judged(start..start + length) } else { Vec::new() }
    }
}

fn has_setting_tag(lead: &str) -> bool {
    let tag = lead.rsplit('<').next().unwrap_or_default().split(' ').next().unwrap_or_default();
    has("property entry param parameter setting item value option prop string", &last_word(tag))
}

/// The length of the ` is ` in "the password is x", or of `for the database is`.
fn sentence_link(rest: &str) -> usize {
    let line = head(rest, 60).lines().next().unwrap_or_default();
    let mut length = 0;
    for (count, word) in line.split_inclusive(' ').take(6).enumerate() {
        length += word.len();
        if has("is is: was to - | -> →", word.trim_end()) || count > 0 && word.ends_with(": ") {
            return length;
        } else if count == 0 && !has("for of on", word.trim_end()) {
            break;
        }
    }
    0
}
