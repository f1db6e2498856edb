//! The little that must be known of standard libraries to follow a value through their containers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::project::{Name, Project};

/// What a library's type or function is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Says nothing about a value.
    Anything,
    /// Behaves as its type argument.
    Wrapper,
    /// Behaves as any one of its type arguments.
    Choice,
    /// Holds keys and values.
    Map,
    /// Holds values, and does not stand for them as a pointer does.
    Container,
    Lock,
    Tuple,
    /// A function type whose last argument is its result.
    Callable,
    /// With its width: a number converts to the narrowest type that is no narrower.
    Number(u8),
    Scalar,
    /// A function that returns its first argument, or a copy.
    Identity,
    /// A function that returns a collection of the same elements.
    Recollect,
    /// A function that returns an option holding its argument.
    Wrap,
    Enumerate,
    /// A function that returns one element of its argument.
    Pick,
    /// A function that returns its type argument.
    Cast,
    /// A function that returns an option holding its type argument.
    CheckedCast,
}

/// What a method of a library's container returns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gives {
    Itself,
    /// An element, which some languages wrap in an option.
    Element,
    /// An element, never wrapped.
    Unwrapped,
    /// The error of a result, in an option.
    Failure,
    Elements,
    /// The elements of its elements.
    Flattened,
    /// Its elements beside those of its argument.
    Zipped,
    /// What its first argument is; its closure is given that and each element.
    Folded,
    Keys,
    Values,
    Pairs,
    Numbered,
    /// A container of what its closure returns.
    Mapped,
    /// What its closure returns.
    FlatMapped,
    /// Nothing of interest, but its closure is given each element.
    Visits,
}

const KINDS: &[(Kind, &str)] = &[
    (
        Kind::Anything,
        "Any any unknown object Object mixed dynamic auto var void never anytype anyopaque AnyObject",
    ),
    (
        Kind::Wrapper,
        "Box Arc Rc Pin Cow Ref RefMut MutexGuard RwLockReadGuard RwLockWriteGuard ManuallyDrop \
         Promise PromiseLike Awaited Awaitable Readonly Partial Required NonNullable NoInfer Omit \
         Pick Task ValueTask Nullable ClassVar Final Annotated unique_ptr shared_ptr \
         Future BoxFuture LocalBoxFuture",
    ),
    (Kind::Choice, "Union"),
    (
        Kind::Map,
        "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict WeakValueDictionary \
         map Map ReadonlyMap WeakMap Record HashMap BTreeMap OccupiedEntry FxHashMap IndexMap LinkedHashMap \
         TreeMap SortedMap ConcurrentMap ConcurrentHashMap MutableMap Dictionary IDictionary \
         IReadOnlyDictionary ConcurrentDictionary unordered_map",
    ),
    (
        Kind::Container,
        "Option Result Vec VecDeque HashSet BTreeSet Iterator IntoIterator Iter Poll",
    ),
    (Kind::Lock, "Mutex RwLock"),
    (Kind::Tuple, "tuple Tuple"),
    (Kind::Callable, "Callable Func Function Supplier Class"),
    (Kind::Number(0), "byte sbyte Byte short ushort Short"),
    (Kind::Number(1), "int Int Integer"),
    (Kind::Number(2), "uint long Long ulong size_t"),
    (Kind::Number(3), "float Float"),
    (Kind::Number(4), "double Double decimal number Number"),
    (Kind::Scalar, "string String str bool boolean Boolean Bool char Character"),
    (
        Kind::Identity,
        "copy deepcopy freeze assign seal resolve requireNonNull checkNotNull structuredClone move",
    ),
    (Kind::Recollect, "list set frozenset sorted reversed iter append from"),
    (Kind::Wrap, "Some Ok"),
    (Kind::Enumerate, "enumerate"),
    (Kind::Pick, "next min max"),
    (Kind::Cast, "collect static_cast dynamic_cast make_unique make_shared"),
    (Kind::CheckedCast, "parse downcast downcast_ref downcast_mut"),
];

const METHODS: &[(Gives, &str)] = &[
    (
        Gives::Itself,
        "clone cloned copied copy to_owned to_vec as_ref as_mut as_deref as_deref_mut as_slice \
         by_ref filter slice concat sort sorted reverse reversed rev skip take chain peekable \
         collect map_err ok ok_or ok_or_else or or_else context with_context lock read write \
         toList toArray distinct Where OrderBy OrderByDescending ThenBy ToList ToArray Skip Take \
         Distinct take_while skip_while step_by inspect fuse cycle as_mut_slice upgrade \
         try_lock to_list sort_by sort_unstable_by dedup_by",
    ),
    (
        Gives::Element,
        "get get_mut head pop popleft shift at find findLast first last first_mut last_mut next peek \
         poll remove setdefault front back pop_front pop_back getOrDefault computeIfAbsent \
         First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find Pop Peek Dequeue \
         ElementAt nth next_back next_if rfind recv min_by max_by min_by_key max_by_key",
    ),
    (
        Gives::Unwrapped,
        "unwrap expect unwrap_or unwrap_or_else unwrap_or_default borrow borrow_mut into_inner \
         orElse orElseGet orElseThrow __enter__ __aenter__ Value or_insert or_insert_with \
         or_default get_or_insert_with get_or_init swap_remove",
    ),
    (Gives::Elements, "iter iter_mut into_iter drain stream iterator"),
    (Gives::Failure, "err"),
    (Gives::Flattened, "flatten"),
    (Gives::Zipped, "zip"),
    (Gives::Folded, "fold"),
    (Gives::Keys, "keys keySet Keys"),
    (Gives::Values, "values values_mut into_values entry Values"),
    (Gives::Pairs, "items entries"),
    (Gives::Numbered, "enumerate"),
    (Gives::Mapped, "map Select"),
    (Gives::FlatMapped, "and_then filter_map flat_map flatMap find_map SelectMany"),
    (
        Gives::Visits,
        "forEach foreach each for_each ForEach some every any all Any All anyMatch allMatch findIndex position \
         retain removeIf is_some_and ifPresent sort_by_key Count Sum map_or map_or_else is_ok_and \
         is_none_or try_for_each rposition partition retain_mut",
    ),
];

/// The methods whose result has one type wherever they occur, which tells overloads apart.
const RESULTS: &[(&str, &str)] = &[
    ("String", "toString getSimpleName getMessage substring toLowerCase toUpperCase"),
    ("string", "ToString Substring ToLowerInvariant ToUpperInvariant"),
    ("boolean", "equals isEmpty startsWith endsWith booleanValue"),
    ("int", "hashCode ordinal indexOf intValue"),
    ("short", "shortValue"),
    ("byte", "byteValue"),
    ("long", "longValue"),
    ("float", "floatValue"),
    ("double", "doubleValue"),
];

/// Beside those above, the methods that so many libraries' types have that the name alone is no
/// reason to think of the project's.
const COMMON: &str = "add append apply assign bind call catch clear close compare concat contains \
    count create debug default delete each empty encode decode end eq equals error exec execute exists \
    extend fetch flush fmt format from group has hash hashCode id includes index indexOf info init insert \
    into is_empty is_none is_some as_str isEmpty join key len length limit load log lower match max merge min name new now off \
    on open order parse patch post push put query reduce reject render replace reset resolve run \
    save search select send set size split start status stop strip sum test text then to_a to_h \
    to_i to_s to_string toString ToString trim type update upper value warn where Add Clear Close \
    Contains Dispose Equals Error Get Len Read Remove Set String Write";

/// Ruby's own types, which a project may open again to add methods.
const REOPENED: &str = "Array Date Hash Integer Kernel Numeric Object String Symbol Time";

pub(super) fn is_reopened(type_name: &str) -> bool {
    REOPENED.split(' ').any(|name| name == type_name)
}

pub(super) struct Library {
    kinds: FxHashMap<Name, Kind>,
    methods: FxHashMap<Name, Gives>,
    results: FxHashMap<Name, Name>,
    common: FxHashSet<Name>,
    /// The name of the type that stands for every type.
    pub anything: Name,
    /// The name of any sequence or option that no code names.
    pub list: Name,
    /// The name of the type whose values are types.
    pub class: Name,
}

impl Library {
    pub fn new(project: &mut Project<'_>) -> Self {
        fn table<T: Copy>(
            project: &mut Project<'_>,
            rows: &[(T, &'static str)],
        ) -> FxHashMap<Name, T> {
            let words = rows
                .iter()
                .flat_map(|&(what, words)| words.split(' ').map(move |word| (word, what)));
            words.map(|(word, what)| (project.name(word), what)).collect()
        }
        let results = RESULTS.iter().map(|&(result, methods)| (project.name(result), methods));
        let results = Vec::from_iter(results);
        Self {
            results: table(project, &results),
            kinds: table(project, KINDS),
            methods: table(project, METHODS),
            common: COMMON.split(' ').map(|word| project.name(word)).collect(),
            anything: project.name("*"),
            list: project.name("list"),
            class: project.name("Class"),
        }
    }

    pub fn kind(&self, name: Name) -> Option<Kind> {
        self.kinds.get(&name).copied()
    }

    /// Whether a type is one of text, numbers or truth values.
    pub fn is_plain(&self, name: Name) -> bool {
        matches!(self.kind(name), Some(Kind::Number(_) | Kind::Scalar))
    }

    pub fn result(&self, method: Name) -> Option<Name> {
        self.results.get(&method).copied()
    }

    pub fn is_common(&self, method: Name) -> bool {
        self.common.contains(&method) || self.methods.contains_key(&method)
    }

    pub fn gives(&self, method: Name) -> Option<Gives> {
        self.methods.get(&method).copied()
    }
}
