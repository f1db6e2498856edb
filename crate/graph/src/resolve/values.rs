//! What a term can turn out to be. Each value is stored once, so equal values have equal numbers.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::project::{DefId, Name, Space};

pub(super) type ValueId = u32;
pub(super) type ListId = u32;

pub(super) const UNKNOWN: ValueId = 0;
/// Something from a library, of which nothing more is known.
pub(super) const OPAQUE: ValueId = 1;
pub(super) const EMPTY: ListId = 0;

/// Types that nest deeper than this are unknown, which ends recursive generics.
const DEEPEST: u8 = 7;
const WIDEST_UNION: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Unknown,
    /// A library's type, a value of it, or a library's function.
    Foreign {
        name: Name,
        arguments: ListId,
    },
    /// A member that the project does not define.
    ForeignMember {
        receiver: ValueId,
        name: Name,
    },
    /// What a library made of these values of the project's. It may be one of them, hold them or
    /// call them, so nothing that is found through it is sure.
    Derived(ListId),
    Module(Space),
    /// A type itself, which can be called.
    Type(DefId),
    /// `bindings` lists type parameters and their values in turn.
    Instance {
        def: DefId,
        bindings: ListId,
    },
    /// An instance whose own members are passed over.
    Super(ValueId),
    Function {
        def: DefId,
        bindings: ListId,
        receiver: ValueId,
    },
    /// Functions of one name, of which a call picks one.
    Overloads(ListId),
    /// A type parameter that has no value yet.
    Parameter(DefId),
    /// A value with the variable or alias that holds it.
    Held {
        def: DefId,
        value: ValueId,
    },
    Tuple(ListId),
    Union(ListId),
    Intersection(ListId),
}

#[derive(Clone, Copy, Default)]
struct Properties {
    depth: u8,
    /// Something of the project's is in it.
    is_own: bool,
}

pub(super) struct Values {
    values: Vec<(Value, Properties)>,
    ids: FxHashMap<Value, ValueId>,
    lists: Vec<Rc<[u32]>>,
    list_ids: FxHashMap<Rc<[u32]>, ListId>,
    /// How many values and lists outlast [`Self::forget`].
    kept: (usize, usize),
}

impl Default for Values {
    fn default() -> Self {
        let (ids, list_ids) = (FxHashMap::default(), FxHashMap::default());
        let mut values =
            Self { values: Vec::new(), ids, lists: Vec::new(), list_ids, kept: (0, 0) };
        values.add_list(&[]);
        values.add(Value::Unknown);
        values.add(Value::Foreign { name: 0, arguments: EMPTY });
        values.keep_all();
        values
    }
}

impl Values {
    pub fn keep_all(&mut self) {
        self.kept = (self.values.len(), self.lists.len());
    }

    /// Frees the numbers of the newer values, so that later ones do not depend on them.
    pub fn forget(&mut self) {
        self.values.drain(self.kept.0..).for_each(|(value, _)| _ = self.ids.remove(&value));
        self.lists.drain(self.kept.1..).for_each(|list| _ = self.list_ids.remove(&list));
    }

    pub fn get(&self, id: ValueId) -> Value {
        self.values[id as usize].0
    }

    pub fn list(&self, id: ListId) -> Rc<[u32]> {
        Rc::clone(&self.lists[id as usize])
    }

    /// Whether one of the project's own definitions is in the value.
    pub fn is_own(&self, id: ValueId) -> bool {
        self.values[id as usize].1.is_own
    }

    pub fn add(&mut self, value: Value) -> ValueId {
        if let Some(&known) = self.ids.get(&value) {
            return known;
        }
        let properties = self.properties(value);
        if properties.depth > DEEPEST {
            return if properties.is_own { UNKNOWN } else { OPAQUE };
        }
        self.values.push((value, properties));
        *self.ids.entry(value).or_insert(self.values.len() as ValueId - 1)
    }

    pub fn add_list(&mut self, items: &[u32]) -> ListId {
        if let Some(&known) = self.list_ids.get(items) {
            return known;
        }
        let items: Rc<[u32]> = items.into();
        self.lists.push(Rc::clone(&items));
        *self.list_ids.entry(items).or_insert(self.lists.len() as ListId - 1)
    }

    pub fn foreign(&mut self, name: Name, arguments: &[ValueId]) -> ValueId {
        let arguments = self.add_list(arguments);
        self.add(Value::Foreign { name, arguments })
    }

    pub fn tuple(&mut self, items: &[ValueId]) -> ValueId {
        let items = self.add_list(items);
        self.add(Value::Tuple(items))
    }

    /// Leaves out what is unknown, such as `null`, and what is guessed beside what is known.
    pub fn union(&mut self, values: &[ValueId]) -> ValueId {
        let mut flat = Vec::new();
        for &value in values {
            match self.get(value) {
                Value::Union(inner) => flat.extend_from_slice(&self.list(inner)),
                _ => flat.push(value),
            }
        }
        let is_derived = |&value: &ValueId| matches!(self.get(value), Value::Derived(_));
        if flat.iter().any(|value| self.is_own(*value) && !is_derived(value)) {
            flat.retain(|value| !is_derived(value));
        }
        self.join(&flat, Value::Union)
    }

    pub fn join(&mut self, values: &[ValueId], join: fn(ListId) -> Value) -> ValueId {
        let mut distinct = Vec::new();
        for &value in values {
            if value != UNKNOWN && !distinct.contains(&value) {
                distinct.push(value);
            }
        }
        match distinct.as_slice() {
            [] => UNKNOWN,
            &[only] => only,
            many if many.len() > WIDEST_UNION && matches!(join(EMPTY), Value::Union(_)) => UNKNOWN,
            several => {
                let list = self.add_list(several);
                self.add(join(list))
            }
        }
    }

    fn properties(&self, value: Value) -> Properties {
        let of = |items: &mut dyn Iterator<Item = ValueId>, is_own: bool| {
            items.map(|item| self.values[item as usize].1).fold(
                Properties { depth: 0, is_own },
                |all, one| Properties {
                    depth: all.depth.max(one.depth + 1),
                    is_own: all.is_own | one.is_own,
                },
            )
        };
        let items = |list: ListId| self.lists[list as usize].iter().copied();
        match value {
            Value::Unknown => Properties::default(),
            Value::Module(_) | Value::Type(_) | Value::Parameter(_) => {
                Properties { depth: 0, is_own: true }
            }
            Value::ForeignMember { receiver: inner, .. }
            | Value::Super(inner)
            | Value::Held { value: inner, .. } => of(&mut std::iter::once(inner), false),
            Value::Instance { bindings, .. } | Value::Function { bindings, .. } => {
                of(&mut items(bindings).skip(1).step_by(2), true)
            }
            Value::Foreign { arguments: list, .. }
            | Value::Derived(list)
            | Value::Overloads(list)
            | Value::Tuple(list)
            | Value::Union(list)
            | Value::Intersection(list) => of(&mut items(list), false),
        }
    }
}
