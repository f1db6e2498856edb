//! Follows the project's values into and out of libraries' containers.

use dowse_languages::Imports;
use dowse_types::TermList;

use super::{
    Resolver,
    evaluate::Want,
    invoke::Arguments,
    library::{Gives, Kind},
    project::{FileId, Name},
    values::{EMPTY, OPAQUE, UNKNOWN, Value, ValueId},
};

impl Resolver<'_> {
    pub fn foreign_name(&mut self, name: Name) -> ValueId {
        match self.library.kind(name) {
            Some(Kind::Anything) => UNKNOWN,
            _ => self.values.add(Value::Foreign { name, arguments: EMPTY }),
        }
    }

    pub fn foreign_generic(&mut self, file: FileId, name: Name, arguments: &[ValueId]) -> ValueId {
        // Python's `Optional` is the value or nothing, where Java's is a container.
        let is_optional = self.project.text(name) == "Optional"
            && self.project.file(file).language.imports == Imports::Python;
        match (self.library.kind(name), arguments) {
            (Some(Kind::Wrapper), &[first, ..]) => first,
            (None, &[first]) if is_optional => first,
            (Some(Kind::Choice), _) => self.values.union(arguments),
            // `tuple[T, ...]`
            (Some(Kind::Tuple), &[element, UNKNOWN]) => self.list_of(element),
            (Some(Kind::Tuple), _) => self.values.tuple(arguments),
            _ => self.values.foreign(name, arguments),
        }
    }

    pub fn foreign_member(&mut self, receiver: ValueId, name: Name, want: Want) -> ValueId {
        let is_field = want == Want::Value && self.values.is_own(receiver);
        match self.values.get(receiver) {
            _ if want.is_type() => self.foreign_name(name),
            Value::Foreign { .. } if is_field && self.library.gives(name).is_some() => {
                let member = self.values.add(Value::ForeignMember { receiver, name });
                self.foreign_result(member, (0, TermList::default()))
            }
            Value::Derived(_) if want == Want::Value => self.derived_part(receiver),
            // A field that is set from outside, or that belongs to a subtype, may hold anything.
            _ if is_field && !self.extends_library(receiver) => UNKNOWN,
            _ if is_field => self.derived_part(receiver),
            Value::ForeignMember { .. } => {
                self.values.add(Value::ForeignMember { receiver: OPAQUE, name })
            }
            _ => self.values.add(Value::ForeignMember { receiver, name }),
        }
    }

    pub fn extends_library(&mut self, value: ValueId) -> bool {
        let value = if let Value::Super(this) = self.values.get(value) { this } else { value };
        let ancestors = self.ancestors(value);
        let mut bases = ancestors.iter().skip(1).map(|&base| self.values.get(base));
        bases.any(|base| matches!(base, Value::Foreign { .. } | Value::Derived(_)))
    }

    pub fn foreign_result(&mut self, callee: ValueId, (file, arguments): Arguments) -> ValueId {
        let given = self.evaluate_all(file, arguments, Want::Value);
        let first = given.first().copied().unwrap_or(UNKNOWN);
        let (receiver, name) = match self.values.get(callee) {
            Value::ForeignMember { receiver, name } => (receiver, name),
            Value::Foreign { name, arguments: EMPTY } => (OPAQUE, name),
            Value::Foreign { name, arguments }
                if self.library.kind(name) == Some(Kind::Callable) =>
            {
                return self.values.list(arguments).last().copied().unwrap_or(UNKNOWN);
            }
            _ => return UNKNOWN,
        };
        let owner = match self.values.get(receiver) {
            Value::Foreign { name: owner, arguments: EMPTY } => Some(owner),
            _ => None,
        };
        let type_name = match self.values.get(receiver) {
            Value::Foreign { name, .. } => self.project.text(name),
            _ => "",
        };
        match (type_name, self.project.text(name)) {
            (_, "unwrap_err" | "expect_err") => return self.error(receiver),
            ("mem", "take" | "replace") => return first,
            ("Vec", "remove") | ("Cell", "get" | "replace") => {
                return self.element(file, receiver, true);
            }
            _ => {}
        }
        if self.project.file(file).language.overloads
            && let Some(result) = self.library.result(name)
        {
            return self.values.foreign(result, &[]);
        }
        let is_constructor =
            matches!(self.project.text(name), "new" | "new_unchecked" | "pin" | "clone");
        let is_wrapper = owner.is_some_and(|owner| self.library.kind(owner) == Some(Kind::Wrapper));
        if is_constructor && is_wrapper && given == [UNKNOWN] {
            return UNKNOWN;
        }
        if let Some(owner) = owner.filter(|_| self.values.is_own(first)) {
            match (self.library.kind(owner), self.library.kind(name)) {
                (Some(Kind::Wrapper), _) if is_constructor => return first,
                _ if is_constructor => return self.values.foreign(owner, &[first]),
                (_, Some(Kind::Identity)) => return first,
                (_, Some(Kind::Wrap)) => return self.list_of(first),
                (_, Some(kind @ (Kind::Recollect | Kind::Enumerate | Kind::Pick))) => {
                    let element = self.element(file, first, false);
                    return match kind {
                        Kind::Pick => element,
                        Kind::Enumerate => self.list_of_pairs(OPAQUE, element),
                        _ => self.list_of(element),
                    };
                }
                _ => {}
            }
        }
        if let Value::Instance { def, .. } | Value::Type(def) = self.values.get(receiver) {
            match self.project.text(name) {
                "clone" | "to_owned" | "dup" | "freeze" | "as_mut" | "as_ref" | "get_mut"
                | "bind" => return receiver,
                // What `pin_project` generates has the same fields.
                "project" | "project_ref"
                    if self.project.file(file).language.imports == Imports::Rust =>
                {
                    return receiver;
                }
                "new" | "default" | "from" | "init" => {
                    return self.values.add(Value::Instance { def, bindings: EMPTY });
                }
                _ => {}
            }
        }
        if matches!(self.values.get(receiver), Value::Function { .. })
            && self.project.text(name) == "bind"
        {
            return receiver;
        }
        if matches!(self.values.get(receiver), Value::Foreign { .. })
            && matches!(self.project.text(name), "new" | "default" | "with_capacity")
            && !given.iter().any(|&one| one == UNKNOWN || self.values.is_own(one))
            && self.project.file(file).language.imports == Imports::Rust
        {
            return receiver;
        }
        let is_container = match self.values.get(receiver) {
            Value::Module(_) | Value::Type(_) | Value::Derived(_) => false,
            Value::Instance { .. } if self.extends_library(receiver) => {
                self.library.gives(name) == Some(Gives::Itself)
                    || self.element(file, receiver, true) != UNKNOWN
            }
            // `ref.read(cart)` gives what it is asked for, and not the `ref` again.
            Value::Foreign { arguments: EMPTY, .. } if self.values.is_own(first) => {
                receiver != OPAQUE
                    && (self.library.gives(name) != Some(Gives::Itself) || self.is_closure(first))
            }
            _ => receiver != OPAQUE,
        };
        match self.library.gives(name) {
            Some(gives) if is_container => self.method_result(file, receiver, gives, first),
            _ => self.unknown_result(file, (receiver, name), given),
        }
    }

    /// What comes of a library's function of which nothing is known, or of one that is generated.
    fn unknown_result(
        &mut self,
        file: FileId,
        (receiver, name): (ValueId, Name),
        mut inputs: Vec<ValueId>,
    ) -> ValueId {
        let (is_own, is_plain) = match self.values.get(receiver) {
            Value::Foreign { name, .. } => (false, self.library.is_plain(name)),
            Value::Derived(_) | Value::Tuple(_) => (false, false),
            _ => (self.values.is_own(receiver), false),
        };
        if is_own && !self.extends_library(receiver) {
            return UNKNOWN;
        }
        let is_open = self.project.file(file).language.dynamic && !is_plain
            || matches!(self.values.get(receiver), Value::Derived(_));
        inputs.extend(self.contents(receiver));
        match self.library.kind(name) {
            _ if inputs.iter().any(|&one| self.values.is_own(one)) => self.derive(&inputs),
            Some(_) if receiver == OPAQUE => self.values.foreign(name, &[]),
            _ if is_open || inputs.contains(&UNKNOWN) => self.derive(&[]),
            _ => OPAQUE,
        }
    }

    fn method_result(
        &mut self,
        file: FileId,
        receiver: ValueId,
        gives: Gives,
        first: ValueId,
    ) -> ValueId {
        let wraps = self.project.file(file).language.wraps_elements;
        let (keys, values) = (self.key(receiver), self.element(file, receiver, true));
        match gives {
            Gives::Itself => receiver,
            Gives::Element if !wraps => values,
            Gives::Unwrapped => self.element(file, receiver, false),
            Gives::Element | Gives::Values => self.list_of(values),
            Gives::Elements => {
                let element = self.element(file, receiver, false);
                self.list_of(element)
            }
            Gives::Failure => {
                let error = self.error(receiver);
                self.list_of(error)
            }
            Gives::Flattened => {
                let inner = self.element(file, values, false);
                self.list_of(inner)
            }
            Gives::Zipped => {
                let other = self.element(file, first, false);
                self.list_of_pairs(values, other)
            }
            Gives::Folded => first,
            Gives::Keys => self.list_of(keys),
            Gives::Pairs => self.list_of_pairs(keys, values),
            Gives::Numbered => self.list_of_pairs(OPAQUE, values),
            Gives::Mapped => {
                let mapped = self.returned(first);
                self.list_of(mapped)
            }
            Gives::FlatMapped => self.returned(first),
            Gives::Visits => self.derive(&[]),
        }
    }

    /// A closure that a container's method takes is given its elements. A tuple stands for the
    /// type of such a closure.
    pub fn foreign_parameter(&mut self, file: FileId, callable: ValueId, index: usize) -> ValueId {
        match self.values.get(callable) {
            Value::ForeignMember { receiver, name } => {
                if self.project.text(name) == "TryGetValue" {
                    return self.element(file, receiver, true);
                }
                // A thread-local stands for its value.
                if matches!(self.project.text(name), "with" | "try_with")
                    && self.project.file(file).language.imports == Imports::Rust
                {
                    return self.values.tuple(&[receiver]);
                }
                let Some(gives) = self.library.gives(name) else { return UNKNOWN };
                let text = self.project.text(name);
                if text.ends_with("err") || text.ends_with("or_else") && index == 0 {
                    let error = self.error(receiver);
                    return self.values.tuple(&[error]);
                }
                let element =
                    self.element(file, receiver, !self.project.file(file).language.wraps_elements);
                match gives {
                    Gives::Folded => self.values.tuple(&[UNKNOWN, element]),
                    _ if text.ends_with("_by") => self.values.tuple(&[element, element]),
                    _ => self.values.tuple(&[element]),
                }
            }
            // Function types such as `Consumer<T>` and `Func<T, R>` list their parameters first.
            Value::Tuple(list) | Value::Foreign { arguments: list, .. } => {
                self.values.list(list).get(index).copied().unwrap_or(UNKNOWN)
            }
            _ => UNKNOWN,
        }
    }

    /// What iterating gives, or with `is_indexed` what a subscript does.
    pub fn element(&mut self, file: FileId, collection: ValueId, is_indexed: bool) -> ValueId {
        self.descend(|this| match this.values.get(collection) {
            Value::Foreign { name, arguments } => match *this.values.list(arguments) {
                [key, value, ..] if this.library.kind(name) == Some(Kind::Map) => {
                    match is_indexed {
                        true => value,
                        false if this.project.file(file).language.iterates_keys => key,
                        false => this.values.tuple(&[key, value]),
                    }
                }
                [_, _, ..]
                    if this.library.kind(name).is_none()
                        && this.project.file(file).language.wraps_elements =>
                {
                    this.derived_part(collection)
                }
                [first, ..] => first,
                [] if this.library.kind(name) == Some(Kind::Scalar) => collection,
                [] => UNKNOWN,
            },
            Value::Tuple(list) => this.values.union(&this.values.list(list)),
            Value::Union(list) => {
                let all = this.values.list(list);
                let all: Vec<_> =
                    all.iter().map(|&one| this.element(file, one, is_indexed)).collect();
                this.values.union(&all)
            }
            Value::Instance { .. } | Value::Parameter(_) => {
                this.own_element(file, collection, is_indexed)
            }
            Value::Derived(_) => {
                let part = this.derived_part(collection);
                if this.values.is_own(part) { part } else { UNKNOWN }
            }
            _ => UNKNOWN,
        })
    }

    /// An element of one of the project's own collections.
    fn own_element(&mut self, file: FileId, collection: ValueId, is_indexed: bool) -> ValueId {
        if self.project.file(file).language.imports == Imports::Rust {
            let associated = ["Output", "Item"].into_iter().skip(usize::from(!is_indexed));
            let names: Vec<_> =
                associated.filter_map(|name| self.project.known_name(name)).collect();
            let mut names = names.into_iter();
            if let Some(stated) =
                names.find_map(|name| self.inherited(file, collection, 0, name, Want::Type))
            {
                return stated;
            }
            // A trait's type arguments, as in `From<Order>`, are no elements.
            if matches!(self.values.get(collection), Value::Instance { .. }) {
                return UNKNOWN;
            }
        }
        let name = self.project.known_name(if is_indexed {
            self.project.file(file).language.indexer
        } else {
            "__iter__"
        });
        if let Some(method) =
            name.and_then(|name| self.own_member(file, collection, name, Want::Call))
        {
            let result = self.result(method, (file, TermList::default()));
            return if is_indexed { result } else { self.element(file, result, false) };
        }
        let ancestors = self.ancestors(collection);
        let is_container = |&one: &ValueId| matches!(self.values.get(one), Value::Foreign { arguments, .. } if arguments != EMPTY);
        let container = ancestors.iter().copied().find(is_container);
        container.map_or(UNKNOWN, |container| self.element(file, container, is_indexed))
    }

    pub fn item(&mut self, file: FileId, value: ValueId, index: usize) -> ValueId {
        match self.values.get(value) {
            Value::Tuple(items) => self.values.list(items).get(index).copied().unwrap_or(UNKNOWN),
            Value::Union(list) => {
                let all = self.values.list(list);
                let all: Vec<_> = all.iter().map(|&one| self.item(file, one, index)).collect();
                self.values.union(&all)
            }
            Value::Derived(_) => self.derived_part(value),
            _ if value == OPAQUE => OPAQUE,
            _ => {
                // Rust's tuple structs name their fields by number.
                let name = self.project.known_name(&index.to_string());
                let field = name.and_then(|name| self.own_member(file, value, name, Want::Value));
                field.unwrap_or_else(|| self.element(file, value, true))
            }
        }
    }

    fn error(&self, result: ValueId) -> ValueId {
        match self.values.get(result) {
            Value::Foreign { name, arguments } if self.project.text(name) == "Result" => {
                self.values.list(arguments).get(1).copied().unwrap_or(UNKNOWN)
            }
            _ => UNKNOWN,
        }
    }

    fn key(&self, map: ValueId) -> ValueId {
        match self.values.get(map) {
            Value::Foreign { name, arguments } if self.library.kind(name) == Some(Kind::Map) => {
                self.values.list(arguments).first().copied().unwrap_or(UNKNOWN)
            }
            _ => UNKNOWN,
        }
    }

    fn list_of(&mut self, element: ValueId) -> ValueId {
        self.values.foreign(self.library.list, &[element])
    }

    fn list_of_pairs(&mut self, first: ValueId, second: ValueId) -> ValueId {
        let pair = self.values.tuple(&[first, second]);
        self.list_of(pair)
    }
}
