//! A component that is written as an object of options, whose members all end up on one `this`.

use dowse_types::{
    Definition, DefinitionIndex, DefinitionKind, Flags, NameIndex, References, ReferencesBuilder,
    Term, TermIndex,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The objects that are a component's options, as in `methods: {…}` or `data() { return {…} }`,
/// each with its key.
pub(super) fn option_keys(references: &References) -> FxHashMap<DefinitionIndex, NameIndex> {
    let key_of = |option: &Definition| {
        let options = references.definitions[option.parent as usize];
        let is_top = options.kind == DefinitionKind::Type && options.parent == 0;
        match references.terms[option.value as usize] {
            Term::Definition(object) if is_top && options.name == 0 => Some((object, option.name)),
            _ => None,
        }
    };
    references.definitions.iter().filter_map(key_of).collect()
}

/// Makes `this.name` mean the member of that name in any of `holders`, from wherever in the
/// component it is used.
pub(super) fn share_this(builder: &mut ReferencesBuilder, holders: &FxHashSet<DefinitionIndex>) {
    let definitions = &mut builder.references.definitions;
    let mut members = FxHashMap::default();
    for (it, at) in definitions.iter().zip(0..) {
        if holders.contains(&it.parent) && !it.flags.has(Flags::ASSIGNED) {
            members.insert(it.name, at);
        }
    }
    members.remove(&0);
    // The component's objects. One that a method builds has a `this` of its own.
    let components = holders.iter().filter_map(|&holder| outermost_object(definitions, holder));
    let mut objects = FxHashSet::from_iter(components);
    for (it, at) in definitions.iter().zip(0..) {
        if is_object(it) && objects.contains(&it.parent) {
            objects.insert(at);
        }
    }
    // `this.name = value` then only writes the member, and defines no second one.
    for it in definitions.iter_mut().filter(|it| it.flags.has(Flags::ASSIGNED)) {
        if objects.contains(&it.parent) && members.contains_key(&it.name) {
            it.flags = it.flags.with(Flags::LOCAL);
        }
    }
    // Only the uses change, and not the values: a prop or a computed one is not what defines it.
    let redirected = |builder: &mut ReferencesBuilder, term: TermIndex| {
        let terms = &builder.references.terms;
        let Term::Member { of, name } = terms[term as usize] else { return None };
        let Term::This(object) = terms[of as usize] else { return None };
        let member = members.get(&name).filter(|_| objects.contains(&object))?;
        Some(builder.term(Term::Definition(*member)))
    };
    for at in 0..builder.references.sites.len() {
        let old = builder.references.sites[at].term;
        let new = match builder.references.terms[old as usize] {
            Term::Call { callee, arguments } => redirected(builder, callee)
                .map(|callee| builder.term(Term::Call { callee, arguments })),
            Term::Value(of) => redirected(builder, of).map(|of| builder.term(Term::Value(of))),
            _ => redirected(builder, old),
        };
        builder.references.sites[at].term = new.unwrap_or(old);
    }
}

fn is_object(definition: &Definition) -> bool {
    definition.kind == DefinitionKind::Type && definition.name == 0
}

fn outermost_object(definitions: &[Definition], start: DefinitionIndex) -> Option<DefinitionIndex> {
    let outer = |&at: &DefinitionIndex| Some(definitions[at as usize].parent).filter(|&it| it != 0);
    let top = std::iter::successors(Some(start), outer).last()?;
    is_object(&definitions[top as usize]).then_some(top)
}
