//! The head of a declaration in C or C++: all up to its body, its value or its end.

use std::{iter::successors, ops::Range};

use super::tokens::{Kind, Tokens};

/// A `<` that is not closed within this many tokens opens no template's arguments.
const MAX_TEMPLATE_TOKENS: usize = 400;
/// What the names of macros for attributes and calling conventions are often made of.
const ATTRIBUTE_WORDS: [&str; 14] = [
    "API",
    "EXPORT",
    "EXTERN",
    "INLINE",
    "PUBLIC",
    "PRIVATE",
    "STATIC",
    "CONST",
    "NODISCARD",
    "DEPRECATED",
    "UNUSED",
    "NORETURN",
    "CALL",
    "ATTR",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A type, a variable, a function or a macro.
    Name,
    /// What can only be a type.
    Type,
    /// `struct`, `namespace` and the like, with no name of its own.
    Tag,
    Pointer,
    /// A declarator in brackets, as in `(*handler)(int)`.
    Bracketed,
}

#[derive(Clone)]
pub(super) struct Item {
    pub role: Role,
    pub tokens: Range<usize>,
    /// Where the bracket stands that opens its arguments or parameters.
    pub arguments: Option<usize>,
}

impl Item {
    pub fn new(role: Role, tokens: Range<usize>) -> Self {
        Self { role, tokens, arguments: None }
    }

    /// The tokens before its arguments.
    pub fn name(&self) -> Range<usize> {
        self.tokens.start..self.arguments.unwrap_or(self.tokens.end)
    }

    /// No parameter is a number or a string.
    pub fn takes_literal(&self, tokens: &Tokens) -> bool {
        self.arguments.is_some_and(|open| tokens.kind(open + 1) == Some(Kind::Literal))
    }

    /// How much it is spelt like a macro; 0 if not at all.
    pub fn macro_likeness(&self, tokens: &Tokens) -> u8 {
        let word = tokens.text(self.tokens.start);
        let has = |part: &&str| word.windows(part.len()).any(|window| window == part.as_bytes());
        match word {
            _ if self.role != Role::Name || self.name().len() > 1 || word.ends_with(b"_t") => 0,
            [b'_', b'_' | b'A'..=b'Z', ..] => 2,
            _ if word.len() < 2 || word.iter().any(u8::is_ascii_lowercase) => 0,
            _ if ATTRIBUTE_WORDS.iter().any(has) => 4,
            _ if word.contains(&b'_') => 3,
            _ => 1,
        }
    }
}

/// The items from `at` on, without the keywords that say nothing of type or name, and the token
/// that ends them.
pub(super) fn read(tokens: &Tokens, mut at: usize) -> (Vec<Item>, usize) {
    let mut items = Vec::new();
    loop {
        let with_arguments =
            || if tokens.is_mark(at + 1, "(") { tokens.after(at + 1) } else { at + 1 };
        let (role, end) = match tokens.text(at) {
            b"static" | b"inline" | b"const" | b"volatile" | b"virtual" | b"constexpr"
            | b"consteval" | b"constinit" | b"register" | b"mutable" | b"thread_local"
            | b"_Thread_local" | b"__thread" | b"restrict" | b"__restrict" | b"__restrict__"
            | b"_Noreturn" | b"__inline" | b"__inline__" | b"__forceinline" | b"__extension__"
            | b"typename" | b"override" | b"final" | b"try" | b"extern" | b"friend" => {
                (None, at + 1)
            }
            b"explicit" | b"noexcept" | b"throw" | b"__attribute__" | b"__attribute"
            | b"__declspec" | b"alignas" | b"_Alignas" | b"_Atomic" | b"asm" | b"__asm"
            | b"__asm__" => (None, with_arguments()),
            b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
            | b"unsigned" | b"bool" | b"_Bool" | b"auto" => (Some(Role::Type), at + 1),
            b"decltype" | b"typeof" | b"__typeof__" => (Some(Role::Type), with_arguments()),
            b"class" | b"struct" | b"union" | b"enum" | b"namespace" => (Some(Role::Tag), at + 1),
            b"template" | b"typedef" | b"using" | b"requires" | b"static_assert" | b"export" => {
                break;
            }
            b"*" | b"&" => (Some(Role::Pointer), at + 1),
            b"[" => (None, tokens.after(at)),
            b"(" => (Some(Role::Bracketed), tokens.after(at)),
            b"\"C\"" | b"\"C++\"" => (None, at + 1),
            _ if label_end(tokens, at).is_some() => break,
            word if matches!(word, b"::" | b"~") || tokens.kind(at) == Some(Kind::Word) => {
                (Some(Role::Name), name_end(tokens, at))
            }
            _ => break,
        };
        let mut item = role.map(|role| Item::new(role, at..end));
        at = end;
        if let Some(item) =
            item.as_mut().filter(|item| matches!(item.role, Role::Name | Role::Bracketed))
            && tokens.is_mark(at, "(")
            && !tokens.is_mark(tokens.after(at), "(")
        {
            item.arguments = Some(at);
            at = tokens.after(at);
            item.tokens.end = at;
        }
        items.extend(item);
    }
    (items, at)
}

/// The colon of `public:`, or of Qt's `signals:` and `public slots:`.
pub(super) fn label_end(tokens: &Tokens, at: usize) -> Option<usize> {
    match tokens.text(at) {
        b"public" | b"protected" | b"private" => {
            (at + 1..at + 3).find(|&at| tokens.is_mark(at, ":"))
        }
        b"signals" | b"Q_SIGNALS" => Some(at + 1).filter(|&at| tokens.is_mark(at, ":")),
        _ => None,
    }
}

/// The end of a constraint such as `Small<T> && (N > 0)`.
pub(super) fn after_constraint(tokens: &Tokens, mut at: usize) -> usize {
    loop {
        at = if tokens.is_mark(at, "(") { tokens.after(at) } else { name_end(tokens, at) };
        if !tokens.is_mark(at, "&|") {
            return at;
        }
        at += 2;
    }
}

/// The end of a name such as `Cache<K>::~Cache` or `operator()`.
fn name_end(tokens: &Tokens, mut at: usize) -> usize {
    loop {
        while matches!(tokens.text(at), b"::" | b"~") {
            at += 1;
        }
        if tokens.text(at) == b"operator" {
            // The type of a conversion may have brackets among its template's arguments.
            let next = |&at: &usize| match tokens.kind(at)? {
                Kind::Word => Some(after_template_arguments(tokens, at + 1)),
                _ => Some(at + 1),
            };
            let mut symbol = successors(Some(at + 1), next).skip(1).take(MAX_TEMPLATE_TOKENS);
            return symbol.find(|&at| tokens.is_mark(at, "(;{}")).unwrap_or(at + 1);
        }
        if tokens.kind(at) != Some(Kind::Word) {
            return at;
        }
        at = after_template_arguments(tokens, at + 1);
        if tokens.kind(at) != Some(Kind::Scope) {
            return at;
        }
    }
}

/// `start`, unless a `<` stands there.
pub(super) fn after_template_arguments(tokens: &Tokens, start: usize) -> usize {
    let (mut at, mut depth) = (start, 0);
    for _ in 0..MAX_TEMPLATE_TOKENS {
        match tokens.text(at) {
            b"<" => depth += 1,
            b">" if depth == 1 => return at + 1,
            _ if depth == 0 => break,
            b">" => depth -= 1,
            b";" | b"}" | b")" | b"" => break,
            _ => {}
        }
        at = tokens.after(at);
    }
    start
}
