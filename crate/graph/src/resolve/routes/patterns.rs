//! Brings every framework's way to write a path into one, with each parameter as `{name}`.

use dowse_frameworks::method_in;

use super::matching::without_origin;
use crate::Tail;

/// The name of a parameter that has none.
const UNNAMED: &str = "param";
const WILDCARD: &str = "path";
/// No real path is longer, and routers that mount each other could make one grow.
const LONGEST: usize = 1024;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Pattern {
    /// Empty, or from `/`.
    pub path: String,
    pub tail: Tail,
}

impl Pattern {
    pub fn new(text: &str, is_regex: bool) -> Self {
        let text = if text.contains("://") { without_origin(text) } else { text };
        let mut pattern = Self::default();
        if !text.is_empty() && text.len() <= LONGEST {
            pattern.push("/");
            if is_regex { pattern.read_regex(text) } else { pattern.read(text) }
        }
        pattern
    }

    pub fn then(&self, inner: &Self) -> Self {
        if inner.path.len() <= 1 || self.path.len() > LONGEST {
            return if self.path.is_empty() { inner.clone() } else { self.clone() };
        }
        Self {
            path: format!("{}{}", self.path.trim_end_matches('/'), inner.path),
            tail: inner.tail,
        }
    }

    pub fn with_rest(&self) -> Self {
        self.then(&Self::new("*", false))
    }

    fn push(&mut self, text: &str) {
        for c in text.chars() {
            if c != '/' || !self.path.ends_with('/') {
                self.path.push(c);
            }
        }
        if text.contains(|c| c != '/') {
            self.tail = Tail::Fixed;
        }
    }

    fn push_parameter(&mut self, name: &str, tail: Tail) {
        let default = if tail == Tail::Rest { WILDCARD } else { UNNAMED };
        self.path += &format!("{{{}}}", if name.is_empty() { default } else { name });
        self.tail = tail;
    }

    fn read(&mut self, mut text: &str) {
        while let Some(c) = text.chars().next() {
            let after = &text[c.len_utf8()..];
            text = match c {
                '?' => return,
                // A setting, as in Spring's `${api.base:/api}`, stands for its default.
                '$' if after.starts_with('{') => {
                    let (inside, rest) = bracketed(after);
                    match inside.split_once(':') {
                        Some((_, default)) => self.read(default),
                        None if self.path == "/" => {}
                        None => self.push_parameter(
                            inside.rsplit('.').next().unwrap_or(inside),
                            Tail::Fixed,
                        ),
                    }
                    rest
                }
                // Tokens that are filled in later, as `[controller]` is.
                '[' if after.starts_with(char::is_alphabetic) => {
                    self.push("[");
                    after
                }
                '(' | '[' | '{' if c != '{' || after.starts_with(['/', '.', ':']) => {
                    let (inside, rest) = bracketed(text);
                    self.read_optional(inside, rest);
                    rest
                }
                '{' => {
                    let (inside, rest) = bracketed(text);
                    self.read_braced(inside);
                    rest
                }
                '<' => {
                    let (inside, rest) = bracketed(text);
                    let (kind, name) = inside.rsplit_once(':').unwrap_or(("", inside));
                    let is_rest = kind == "path" || name.ends_with("..");
                    self.push_parameter(
                        word(name).0,
                        if is_rest { Tail::Rest } else { Tail::Fixed },
                    );
                    rest
                }
                ':' if !self.path.ends_with(char::is_alphanumeric) && !word(after).0.is_empty() => {
                    self.read_after_colon(after)
                }
                '*' => {
                    let (name, rest) = word(after.trim_start_matches('*'));
                    self.push_parameter(name, Tail::Rest);
                    rest
                }
                _ => {
                    self.push(&text[..c.len_utf8()]);
                    after
                }
            };
        }
    }

    /// What may be left out is shown only at a path's end, and only if it is no format.
    fn read_optional(&mut self, inside: &str, rest: &str) {
        let is_last = rest.is_empty() || rest.starts_with("(.");
        let is_whole = self.path == "/" && !inside.contains('*');
        if is_last && !is_whole && !inside.starts_with('.') {
            self.read(inside);
            if self.tail == Tail::Fixed {
                self.tail = Tail::Optional;
            }
        }
    }

    /// `id`, `id:int`, `id?`, `*rest` or `rest...`
    fn read_braced(&mut self, inside: &str) {
        let (name, rule) = word(inside.trim_start_matches('*'));
        let is_rest = inside.starts_with('*')
            || matches!(rule, "..." | ":path")
            || [".*", ".+"].iter().any(|any| rule.trim_matches([':', '<', '>']) == *any);
        match inside {
            "$" => {}
            _ if is_rest => self.push_parameter(name, Tail::Rest),
            // A format, as in `feed{format?}`.
            _ if rule == "?" && !self.path.ends_with('/') => {
                self.path.truncate(self.path.trim_end_matches('.').len());
            }
            _ if rule.ends_with('?') || rule.starts_with(['=', '?']) => {
                self.push_parameter(name, Tail::Optional);
            }
            _ => self.push_parameter(name, Tail::Fixed),
        }
    }

    /// `id`, `id?`, `id(\d+)` or `rest*`
    fn read_after_colon<'t>(&mut self, text: &'t str) -> &'t str {
        let (name, mut rest) = word(text);
        let mut tail = Tail::Fixed;
        let is_optional_part = ["(/", "(.:", "{/", "{.:"].iter().any(|it| rest.starts_with(it));
        if rest.starts_with(['(', '{', '<']) && !is_optional_part {
            let (rule, after) = bracketed(rest);
            tail = if matches!(rule, "*" | ".*" | ".+") { Tail::Rest } else { tail };
            rest = after;
        }
        match rest.chars().next() {
            Some('?') => (tail, rest) = (Tail::Optional, &rest[1..]),
            Some('*' | '+') => (tail, rest) = (Tail::Rest, &rest[1..]),
            _ => {}
        }
        self.push_parameter(name, tail);
        rest
    }

    fn read_regex(&mut self, mut text: &str) {
        while let Some(c) = text.chars().next() {
            let after = &text[c.len_utf8()..];
            let is_any = |rule: &str| rule.starts_with(".*") || rule.starts_with(".+");
            let tail_of = |rule| if is_any(rule) { Tail::Rest } else { Tail::Fixed };
            text = match c {
                '^' | '$' | '?' | '*' | '+' => after,
                '(' => {
                    let (inside, rest) = bracketed(text);
                    let named = inside.strip_prefix("?P<").or(inside.strip_prefix("?<"));
                    let plain = inside.strip_prefix("?:").unwrap_or(inside);
                    match named.and_then(|it| it.split_once('>')) {
                        Some((name, rule)) => self.push_parameter(name, tail_of(rule)),
                        None if inside.starts_with("?!") || inside.starts_with("?=") => {}
                        None if plain.contains("(?P<")
                            || plain != inside && !plain.contains('|') =>
                        {
                            self.read_regex(plain);
                        }
                        None => self.push_parameter("", tail_of(plain)),
                    }
                    rest
                }
                '[' => {
                    self.push_parameter("", Tail::Fixed);
                    bracketed(text).1
                }
                '{' if after.starts_with(char::is_numeric) => bracketed(text).1,
                '.' if is_any(text) => {
                    self.push_parameter("", Tail::Rest);
                    after
                }
                '\\' if after.starts_with(['d', 'w', 'S']) => {
                    self.push_parameter("", Tail::Fixed);
                    &after[1..]
                }
                '\\' if after.starts_with(['Z', 'A']) => &after[1..],
                '\\' => after,
                _ => {
                    self.push(&text[..c.len_utf8()]);
                    after
                }
            };
        }
    }
}

/// The method that Go's `GET /items` starts with, and the rest.
pub(super) fn split_method(text: &str) -> (Option<&'static str>, &str) {
    let split = text.split_once(' ').and_then(|(first, rest)| Some((method_in(first)?, rest)));
    split.map_or((None, text), |(method, rest)| (Some(method), rest.trim_start()))
}

/// The name that a text starts with, and the rest.
fn word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
}

/// What stands within the bracket that opens `text`, and what follows it.
fn bracketed(text: &str) -> (&str, &str) {
    let open = text.as_bytes()[0];
    let close = if open == b'(' { b')' } else { open + 2 };
    let (mut depth, mut is_escaped) = (0, false);
    for (at, byte) in text.bytes().enumerate() {
        if !is_escaped {
            depth += i32::from(byte == open) - i32::from(byte == close);
        }
        if depth == 0 {
            return (&text[1..at], &text[at + 1..]);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    (&text[1..], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_notation_gives_the_same_form() {
        use Tail::*;
        let cases = [
            ("users/:id(\\d+)/posts", "/users/{id}/posts", Fixed),
            ("/v1/items:batch", "/v1/items:batch", Fixed),
            ("/feed/:page?", "/feed/{page}", Optional),
            ("/feed(/:page)(.:format)", "/feed/{page}", Optional),
            ("(:locale)/about", "/about", Fixed),
            ("/news[/{year:[0-9]{4}}]", "/news/{year}", Optional),
            ("/a/{id:int}/{$}", "/a/{id}/", Fixed),
            ("/a/<int:id>/<path:rest>", "/a/{id}/{rest}", Rest),
            ("/a/<rest..>?<query>", "/a/{rest}", Rest),
            ("/a/{**slug}", "/a/{slug}", Rest),
            ("/a/*", "/a/{path}", Rest),
            ("${api.base:/api}/${api.version}/a", "/api/{version}/a", Fixed),
            ("/feed.{format?}", "/feed", Fixed),
            ("api/[controller]", "/api/[controller]", Fixed),
            ("/é/{unclosed", "/é/{unclosed}", Fixed),
        ];
        for (text, path, tail) in cases {
            assert_eq!(Pattern::new(text, false), Pattern { path: path.into(), tail }, "{text}");
        }
    }

    #[test]
    fn each_group_of_a_regex_is_a_parameter() {
        let cases = [
            (r"^a/(?P<id>\d+)/?$", "/a/{id}/"),
            (r"^a/([\w-]{3})/feed\.xml$", "/a/{param}/feed.xml"),
            (r"^a(?:/(?P<page>[0-9]+))?$", "/a/{page}"),
            (r"^files/.*", "/files/{path}"),
        ];
        for (text, path) in cases {
            assert_eq!(Pattern::new(text, true).path, path, "{text}");
        }
    }
}
