//! Hides the macros in the declarations of C and C++, and the syntax of C++20's modules.
//!
//! No macro's definition is known. But a declaration has one type and one name, so any further
//! word in it is a macro, and spelling tells which.

use std::ops::Range;

use super::{
    heads::{self, Item, Role},
    tokens::{Kind, Tokens},
};

/// A line such as `export import a.b:c;` has no more tokens than this.
const MAX_MODULE_TOKENS: usize = 32;

/// A block that holds declarations.
struct Container {
    /// The token of its name.
    name: Option<usize>,
    is_type: bool,
}

struct Declarations<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    open: Vec<Container>,
    /// Whether a type's body has just ended, so that the declaration has its type.
    follows_type: bool,
}

pub(super) fn disguise(tokens: &mut Tokens) {
    let mut declarations = Declarations { tokens, open: Vec::new(), follows_type: false };
    let mut at = 0;
    while at < declarations.tokens.count() {
        at = declarations.module_line(at).unwrap_or_else(|| declarations.next(at));
    }
}

impl Declarations<'_, '_> {
    /// `import std;` is shown as a `using`, and `module shop;` not at all.
    fn module_line(&mut self, at: usize) -> Option<usize> {
        let with = match self.tokens.text(at) {
            b"import" => "using _",
            b"module" => "",
            _ => return None,
        };
        let end = (at + 1..at + MAX_MODULE_TOKENS).find(|&at| self.tokens.is_mark(at, ";(={*,"));
        let end = end.filter(|&end| self.tokens.is_mark(end, ";"))?;
        self.tokens.replace(at..end + usize::from(with.is_empty()), with);
        Some(end + 1)
    }

    /// Reads one head, and returns where the next starts.
    fn next(&mut self, start: usize) -> usize {
        let (mut items, end) = heads::read(self.tokens, start);
        if std::mem::take(&mut self.follows_type) && self.tokens.is_mark(end, ";,=") {
            self.hide_attributes_of_type(&mut items);
            items.insert(0, Item::new(Role::Type, start..start));
        } else if self.is_macro_for_members(&items, end) {
            // A field has no chunk, and keeps the comment above it from the next member.
            self.tokens.replace(start..end, "T _");
            return end + 1;
        }
        if items.is_empty() && self.tokens.text(end) == b"requires" {
            return heads::after_constraint(self.tokens, end + 1);
        }
        if !self.tokens.is_mark(end, ";{=:,-") && self.tokens.text(end) != b"requires" {
            self.hide_strays(&items);
            return self.after_keyword(end);
        }
        let tag = items.iter().position(|item| item.role == Role::Tag);
        if let Some(tag) = tag.filter(|&tag| items[..tag].iter().all(|i| i.role == Role::Name)) {
            self.hide_strays(&items[..tag]);
            items.drain(..tag);
        }
        let rest = self.next_mark(end, ";{}");
        let is_linkage =
            items.is_empty() && self.tokens.kind(end.max(1) - 1) == Some(Kind::Literal);
        if self.tokens.is_mark(rest, "{") && (is_linkage || self.opens_container(&items, end)) {
            self.hide_arguments_in_list(end..rest);
            return self.container(&items, rest);
        }
        self.declaration(items, end);
        if self.tokens.is_mark(rest, "}") { rest } else { self.tokens.after(rest) }
    }

    /// Hides the macros with arguments after a type's body, as in `} __aligned(8);`.
    fn hide_attributes_of_type(&mut self, items: &mut Vec<Item>) {
        // Another type shows that a semicolon is missing, and that a function may follow.
        if items.iter().all(|item| item.role != Role::Type) {
            let is_call = |item: &mut Item| item.role == Role::Name && item.arguments.is_some();
            items.extract_if(.., is_call).for_each(|item| self.tokens.hide(item.tokens));
        }
    }

    /// Whether the head is no more than `MOCK_METHOD(…);` in a class.
    fn is_macro_for_members(&self, items: &[Item], end: usize) -> bool {
        let is_macro = |item: &Item| self.is_macro_call(item) && !self.is_constructor(item);
        self.open.last().is_some_and(|open| open.is_type)
            && self.tokens.is_mark(end, ";")
            && !items.is_empty()
            && items.iter().all(is_macro)
    }

    /// Deals with a token that is no part of a head.
    fn after_keyword(&mut self, at: usize) -> usize {
        if let Some(colon) = heads::label_end(self.tokens, at) {
            self.tokens.hide(at + 1..colon);
            if matches!(self.tokens.text(at), b"signals" | b"Q_SIGNALS") {
                self.tokens.replace(at..at + 1, "public");
            }
            return colon + 1;
        }
        match self.tokens.text(at) {
            b"}" => self.follows_type = self.open.pop().is_some_and(|closed| closed.is_type),
            // It only asks for an instance that another file has.
            b"template" if self.tokens.text(at.max(1) - 1) == b"extern" => {
                let end = self.next_mark(at, ";{}");
                self.tokens.hide(at - 1..end + usize::from(self.tokens.is_mark(end, ";")));
                return end;
            }
            b"template" => {
                let end = heads::after_template_arguments(self.tokens, at + 1);
                self.hide_arguments_in_list(at + 1..end);
                return end;
            }
            b"using" | b"static_assert" => return self.next_mark(at, ";}"),
            b"export" => {
                self.tokens.hide(at..at + 1);
                if let Some(closer) =
                    self.tokens.closer(at + 1).filter(|_| self.tokens.is_mark(at + 1, "{"))
                {
                    self.tokens.hide(at + 1..at + 2);
                    self.tokens.hide(closer..closer + 1);
                }
            }
            _ => {}
        }
        at + 1
    }

    /// The next of `marks` outside any brackets that open on the way, or else the end.
    fn next_mark(&self, mut at: usize, marks: &str) -> usize {
        while at < self.tokens.count() && !self.tokens.is_mark(at, marks) {
            at = self.tokens.after(at);
        }
        at
    }

    /// Whether the head is `struct Name`, and not that of a function that returns one.
    fn opens_container(&self, items: &[Item], end: usize) -> bool {
        let names = items.iter().filter(|item| item.role == Role::Name);
        let is_function = |last: &Item| {
            last.arguments.is_some()
                && !last.takes_literal(self.tokens)
                && names.clone().count() > 1
        };
        let Some(first) = items.first().filter(|first| first.role == Role::Tag) else {
            return false;
        };
        self.tokens.is_mark(end, "{:")
            && items.iter().all(|item| matches!(item.role, Role::Name | Role::Tag))
            && (self.tokens.text(first.tokens.start) == b"namespace"
                || !(items.last().is_some_and(is_function)
                    || names.clone().any(|name| self.is_plain_function(name))))
    }

    fn container(&mut self, items: &[Item], brace: usize) -> usize {
        let mut names: Vec<_> =
            items.iter().filter(|item| item.role == Role::Name).cloned().collect();
        names
            .extract_if(.., |name| name.arguments.is_some())
            .for_each(|name| self.tokens.hide(name.tokens));
        self.keep(&mut names, 1, 1);
        let tag = items.first().map_or(&[][..], |tag| self.tokens.text(tag.tokens.start));
        if tag == b"enum" {
            self.hide_arguments_in_list(brace..self.tokens.after(brace));
            self.follows_type = true;
            return self.tokens.after(brace);
        }
        let name = names.last().map(|name| name.tokens.start);
        self.open.push(Container { name, is_type: !matches!(tag, b"" | b"namespace") });
        brace + 1
    }

    fn declaration(&mut self, items: Vec<Item>, end: usize) {
        let items = self.with_tagged_types(items);
        let Some(at) = self.function_name(&items, end) else { return self.variable(&items) };
        let (before, name, after) = (&items[..at], &items[at], &items[at + 1..]);

        // As in `f() && LOCKS(m)`.
        let is_ref_qualifier = |item: &&Item| self.tokens.is_mark(item.tokens.start, "&");
        let after = &after[after.iter().take_while(is_ref_qualifier).count()..];

        let is_untyped = self.is_constructor(name)
            || (name.macro_likeness(self.tokens) > 0
                && before.iter().all(|item| self.is_macro_call(item)));
        let pointer = before.iter().position(|item| item.role == Role::Pointer).unwrap_or(at);
        let has_type = before.iter().any(|item| item.role == Role::Type);
        self.keep(&mut names(&before[pointer..]), 0, 0);
        self.keep(&mut names(&before[..pointer]), usize::from(!has_type && !is_untyped), 0);

        // Else a semicolon is missing, or these declare parameters in the style before ANSI C.
        let has_body = self.tokens.is_mark(end, "{");
        let is_attribute = |item: &Item| {
            item.macro_likeness(self.tokens) > 0
                || (has_body && item.role == Role::Name && item.arguments.is_none())
        };
        if after.len() == 1 || after.iter().all(is_attribute) {
            self.keep(&mut names(after), 0, 0);
        }
        // A calling convention, as in `(WINAPI *handler)`.
        let inside = name.tokens.start + 1;
        if name.role == Role::Bracketed
            && self.tokens.kind(inside) == Some(Kind::Word)
            && self.tokens.is_mark(inside + 1, "*")
        {
            self.tokens.hide(inside..inside + 1);
        }
        if let Some(open) = name.arguments {
            self.parameters(open);
        }
    }

    fn parameters(&mut self, open: usize) {
        let (mut at, close) = (open + 1, self.tokens.closer(open).unwrap_or(open));
        while at < close {
            let (items, end) = heads::read(self.tokens, at);
            let items = self.with_tagged_types(items);
            if self.tokens.is_mark(end, ",)=") && items.iter().all(|i| i.role != Role::Bracketed) {
                self.variable(&items);
            }
            at = end;
            while at < close && !self.tokens.is_mark(at, ",") {
                at = self.tokens.after(at);
            }
            at += 1;
        }
    }

    fn variable(&mut self, items: &[Item]) {
        let types = usize::from(items.iter().all(|item| item.role != Role::Type));
        match items.iter().position(|item| item.role == Role::Pointer) {
            Some(pointer) => {
                self.keep(&mut names(&items[..pointer]), types, 1);
                self.keep(&mut names(&items[pointer..]), 1, 1);
            }
            None => self.keep(&mut names(items), types + 1, 1),
        }
    }

    /// Which item is the name of a function, if the head declares one.
    fn function_name(&self, items: &[Item], end: usize) -> Option<usize> {
        let is_plain =
            |item: &Item| item.arguments.is_none() && item.macro_likeness(self.tokens) == 0;
        let calls = (0..items.len()).filter(|&at| items[at].arguments.is_some());
        let calls = calls.filter(|&at| !items[at].takes_literal(self.tokens));
        let last = calls.clone().next_back()?;
        let first_word = items.iter().position(|item| item.arguments.is_none()).unwrap_or(last);
        let first_plain = items.iter().position(is_plain).unwrap_or(last);
        let by_spelling = calls.clone().find(|&at| {
            let item = &items[at];
            self.is_constructor(item)
                || (self.is_plain_function(item) && (at >= first_word || items[at + 1..].len() < 2))
        });
        // As in `int count GUARDED_BY(lock);`.
        let is_plain_name = |item: &Item| item.role == Role::Name && is_plain(item);
        let is_variable = !self.tokens.is_mark(end, "{")
            && (items.iter().skip(first_plain + 1).any(is_plain_name)
                || items.last().is_some_and(is_plain_name));
        by_spelling.or_else(|| {
            calls.clone().find(|&at| at >= first_plain).or(Some(last)).filter(|_| !is_variable)
        })
    }

    fn is_macro_call(&self, item: &Item) -> bool {
        item.arguments.is_some() && item.macro_likeness(self.tokens) > 0
    }

    fn is_plain_function(&self, item: &Item) -> bool {
        item.arguments.is_some() && item.macro_likeness(self.tokens) == 0
    }

    /// Or any other function that has no type before its name: a destructor, or a conversion.
    fn is_constructor(&self, item: &Item) -> bool {
        let (name, text) = (item.name(), |at| self.tokens.text(at));
        let class = self.open.last().filter(|open| open.is_type).and_then(|open| open.name);
        let converts = |at| {
            text(at) == b"operator"
                && self.tokens.kind(at + 1) == Some(Kind::Word)
                && !matches!(text(at + 1), b"new" | b"delete")
        };
        let last = name.end - 1;
        let mut owners = (name.start..last).filter(|&at| {
            self.tokens.kind(at) == Some(Kind::Word) && matches!(text(at + 1), b"::" | b"<")
        });
        item.role == Role::Name
            && (class.is_some_and(|class| name.len() == 1 && text(class) == text(last))
                || owners.any(|owner| text(owner) == text(last))
                || name.clone().any(|at| converts(at) || (text(at) == b"~" && at < last)))
    }

    /// Makes one type of `struct` and its name.
    fn with_tagged_types(&self, mut items: Vec<Item>) -> Vec<Item> {
        for at in 1..items.len() {
            if items[at - 1].role == Role::Tag && items[at].role == Role::Name {
                items[at] = Item::new(Role::Type, items[at].tokens.clone());
            }
        }
        items
    }

    /// Hides the macros before a keyword that starts a declaration, or before a block's end.
    fn hide_strays(&mut self, items: &[Item]) {
        if items.iter().all(|item| item.role == Role::Name) {
            self.keep(&mut items.to_vec(), 0, u8::from(items.len() > 1));
        }
    }

    /// Leaves a bare name of each macro that stands for a template's parameter, a base class or an enum's member.
    fn hide_arguments_in_list(&mut self, list: Range<usize>) {
        let mut at = list.start + 1;
        while at < list.end {
            let is_macro = (self.tokens.is_mark(at - 1, "{<,:")
                || self.tokens.text(at - 1) == b"public")
                && self.tokens.is_mark(at + 1, "(")
                && Item::new(Role::Name, at..at + 1).macro_likeness(self.tokens) > 0;
            let next = self.tokens.after(at + usize::from(is_macro));
            if is_macro {
                self.tokens.hide(at + 1..next);
            }
            at = next;
        }
    }

    /// Hides all but `count` of the names, of those that are at least `likeness` like a macro.
    fn keep(&mut self, names: &mut Vec<Item>, count: usize, likeness: u8) {
        let rank =
            |name: &Item| name.macro_likeness(self.tokens) + 5 * u8::from(name.arguments.is_some());
        if names.len() > count {
            names.sort_by_cached_key(|name| (rank(name), std::cmp::Reverse(name.tokens.start)));
            let kept = count.max(names.partition_point(|name| rank(name) < likeness));
            names.drain(kept..).for_each(|name| self.tokens.hide(name.tokens));
        }
        // A macro that stands for the type, as in `LIST_OF(item) *items`.
        if let [Item { arguments: Some(open), tokens, .. }, ..] = &names[..]
            && likeness == 0
        {
            self.tokens.hide(*open..tokens.end);
        }
    }
}

fn names(items: &[Item]) -> Vec<Item> {
    items.iter().filter(|item| item.role == Role::Name).cloned().collect()
}
