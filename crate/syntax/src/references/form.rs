//! The notation of `references.toml`, such as `call(function, arguments/*)`, and its parser.

use serde::{
    Deserialize,
    de::{DeserializeOwned, value},
};
use tree_sitter::Language;

use super::selector::{Axis, Selector, Step, Test};

/// No node has this kind or field. It stands for one that the grammar lacks.
const ABSENT: u16 = u16::MAX - 2;

pub(super) enum Form {
    Select(Selector),
    Text(String),
    Apply(Application),
}

pub(super) struct Application {
    pub operation: Operation,
    pub arguments: Vec<Form>,
    pub options: Vec<(Key, Form)>,
}

/// `docs/adding-a-language.md` lists these by what they are for.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Operation {
    // Anywhere.
    If,
    Each,
    Do,
    // Terms.
    It,
    This,
    Super,
    ThisModule,
    ParentModule,
    Name,
    Symbol,
    Local,
    Dotted,
    Quoted,
    Macro,
    Module,
    Builtin,
    Member,
    Path,
    Under,
    Call,
    New,
    Invoke,
    Scan,
    Expected,
    Result,
    Type,
    Value,
    TypeOf,
    Apply,
    List,
    Element,
    Index,
    Item,
    Tuple,
    Parameter,
    Or,
    Union,
    Intersection,
    // Declarations.
    Scope,
    Function,
    Class,
    Record,
    Extension,
    Namespace,
    Package,
    Alias,
    TypeParameter,
    Bound,
    Inherit,
    Import,
    Wildcard,
    Depend,
    Export,
    Nickname,
    Field,
    Define,
    Bind,
    Assign,
    Variable,
    Narrow,
    Global,
    Return,
    // Uses.
    Read,
    Write,
    Skip,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Key {
    After,
    As,
    At,
    Bases,
    Closure,
    From,
    Implicit,
    In,
    Module,
    On,
    Optional,
    Parameters,
    Prefix,
    Result,
    Returns,
    Snake,
    Suffix,
    Type,
    // Flags of a definition.
    Abstract,
    Constructor,
    Extends,
    Getter,
    Global,
    Macro,
    Partial,
    Private,
    Setter,
    Test,
    Variadic,
}

impl Application {
    pub fn option(&self, key: Key) -> Option<&Form> {
        self.options.iter().find(|option| option.0 == key).map(|option| &option.1)
    }
}

impl Form {
    /// Whether one of `operations` is applied anywhere in the form.
    pub fn uses(&self, operations: &[Operation]) -> bool {
        let Self::Apply(Application { operation, arguments, .. }) = self else { return false };
        operations.contains(operation) || arguments.iter().any(|form| form.uses(operations))
    }
}

pub(super) struct FormParser<'a> {
    grammar: &'a Language,
    rest: &'a str,
    /// The kinds and fields that were named but that the grammar lacks.
    absent: &'a mut Vec<String>,
}

impl<'a> FormParser<'a> {
    pub fn new(grammar: &'a Language, absent: &'a mut Vec<String>) -> Self {
        Self { grammar, rest: "", absent }
    }

    pub fn parse(&mut self, text: &'a str) -> Result<Form, String> {
        self.rest = text;
        let form = self.form().and_then(|form| match self.rest.trim() {
            "" => Ok(form),
            _ => Err("the end".to_owned()),
        });
        form.map_err(|wanted| format!("expected {wanted} at `{}` in `{text}`", self.rest))
    }

    pub fn kind(&mut self, name: &str, is_named: bool) -> u16 {
        let id = self.grammar.id_for_node_kind(name, is_named);
        self.or_absent(name, (id != 0).then_some(id))
    }

    pub fn field(&mut self, name: &str) -> u16 {
        self.or_absent(name, self.grammar.field_id_for_name(name).map(u16::from))
    }

    fn or_absent(&mut self, name: &str, id: Option<u16>) -> u16 {
        id.unwrap_or_else(|| {
            self.absent.push(name.to_owned());
            ABSENT
        })
    }

    fn form(&mut self) -> Result<Form, String> {
        self.rest = self.rest.trim_start();
        if self.eat("\"") {
            return Ok(Form::Text(self.until('"')?.to_owned()));
        }
        let start = self.rest;
        let word = self.word();
        let has_arguments = !word.is_empty() && self.eat("(");
        if !has_arguments && !matches!(word, "it" | "this" | "super") {
            self.rest = start;
            return self.selector().map(Form::Select);
        }
        let operation = named(word)?;
        let mut application = Application { operation, arguments: Vec::new(), options: Vec::new() };
        while has_arguments && !self.eat_after_space(")") {
            let start = self.rest;
            let key = self.word();
            if self.eat(":") {
                application.options.push((named(key)?, self.form()?));
            } else {
                self.rest = start;
                application.arguments.push(self.form()?);
            }
            if !self.eat_after_space(",") && !self.rest.starts_with(')') {
                return Err("`,` or `)`".to_owned());
            }
        }
        Ok(Form::Apply(application))
    }

    fn selector(&mut self) -> Result<Selector, String> {
        let mut chains = Vec::new();
        while chains.is_empty() || self.eat_after_space("|") {
            self.rest = self.rest.trim_start();
            let mut chain = vec![self.step()?];
            while self.eat("/") {
                chain.push(self.step()?);
            }
            chains.push(chain);
        }
        Ok(Selector(chains))
    }

    fn step(&mut self) -> Result<Step, String> {
        let axis = self.axis()?;
        let mut tests = Vec::new();
        while self.eat("[") {
            let wanted = !self.eat("!");
            tests.push((self.test()?, wanted));
        }
        Ok(Step { axis, tests })
    }

    fn axis(&mut self) -> Result<Axis, String> {
        let signs = [
            ("..", Axis::Parent),
            (".", Axis::Itself),
            ("<", Axis::Previous),
            (">", Axis::Next),
            ("**", Axis::Subtree),
            ("*", Axis::NamedChildren),
            ("+", Axis::Places),
            ("-1", Axis::Last),
        ];
        if let Some((_, axis)) = signs.into_iter().find(|(sign, _)| self.eat(sign)) {
            return Ok(axis);
        }
        if self.eat("'") {
            let token = self.until('\'')?;
            return Ok(Axis::Kind(self.kind(token, false)));
        }
        let (is_kind, is_ancestor) = (self.eat("@"), self.eat("^"));
        Ok(match self.word() {
            "" => return Err("a step".to_owned()),
            word if is_kind => Axis::Kind(self.kind(word, true)),
            word if is_ancestor => Axis::Ancestor(self.kind(word, true)),
            word => word.parse().map_or_else(|_| Axis::Field(self.field(word)), Axis::Nth),
        })
    }

    fn test(&mut self) -> Result<Test, String> {
        Ok(if self.eat("A-Z]") {
            Test::Capitalized
        } else if self.eat("=") {
            Test::Text(self.choices()?.map(str::to_owned).collect())
        } else if self.eat("~") {
            Test::Prefix(self.choices()?.map(str::to_owned).collect())
        } else if self.eat("$") {
            Test::Suffix(self.choices()?.map(str::to_owned).collect())
        } else if self.eat(":") {
            Test::Kind(self.choices()?.map(|name| self.kind(name, true)).collect())
        } else if self.eat("%") {
            Test::Field(self.choices()?.map(|name| self.field(name)).collect())
        } else {
            let selector = self.selector()?;
            self.eat("]").then_some(Test::Finds(selector)).ok_or("`]`")?
        })
    }

    fn choices(&mut self) -> Result<impl Iterator<Item = &'a str> + use<'a>, String> {
        self.until(']').map(str::split_whitespace)
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn eat_after_space(&mut self, sign: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.eat(sign)
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn until(&mut self, close: char) -> Result<&'a str, String> {
        let (inside, rest) = self.rest.split_once(close).ok_or_else(|| format!("`{close}`"))?;
        self.rest = rest;
        Ok(inside)
    }
}

fn named<T: DeserializeOwned>(word: &str) -> Result<T, String> {
    T::deserialize(value::StrDeserializer::<value::Error>::new(word))
        .map_err(|_| format!("a known word instead of `{word}`"))
}
