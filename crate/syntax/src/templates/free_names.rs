//! What the names mean that a template uses and does not declare.

use dowse_types::{
    Definition, DefinitionIndex, DefinitionKind, Flags, Mention, NameIndex, ReferencesBuilder,
    Sought, Term, TermIndex,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    options::{option_keys, share_this},
    placeholders::PathNames,
    rules::{Reader, Scope},
};

/// The option in which a component lists the components that it uses.
const COMPONENTS: &str = "components";

pub(super) struct FreeNames {
    /// The definition that the template's code stands in.
    pub home: DefinitionIndex,
    /// What has the names in lower case that the file does not declare. It may be unknown.
    receiver: Option<TermIndex>,
    /// What has the component's properties as its members.
    properties: Option<TermIndex>,
    declared: FxHashSet<NameIndex>,
    /// The members of the component's options, each with the object that holds it.
    members: FxHashMap<NameIndex, DefinitionIndex>,
    components: FxHashMap<NameIndex, DefinitionIndex>,
    /// Where a bare call may go to a helper: what is sought then, and in which languages.
    helpers: Option<(Sought, Vec<NameIndex>)>,
}

impl FreeNames {
    pub fn new(builder: &mut ReferencesBuilder, reader: &Reader, path: &PathNames<'_>) -> Self {
        let options = Vec::from_iter(reader.options.iter().map(|key| builder.name(key)));
        let [components, default] =
            [COMPONENTS, "default"].map(|name| (!options.is_empty()).then(|| builder.name(name)));
        let mut this = Self {
            home: 0,
            receiver: None,
            properties: reader.properties.as_ref().and_then(|name| properties(builder, name)),
            declared: FxHashSet::default(),
            members: FxHashMap::default(),
            components: FxHashMap::default(),
            helpers: None,
        };
        let mut keys = FxHashMap::default();
        if !options.is_empty() {
            keys = option_keys(&builder.references);
            let holders = keys.iter().filter(|(_, key)| options.contains(key));
            share_this(builder, &holders.map(|(&holder, _)| holder).collect());
        }
        let definitions = &builder.references.definitions;
        let named = definitions.iter().filter(|it| it.name != 0);
        for &Definition { kind, name, parent, flags, .. } in named {
            match keys.get(&parent).copied() {
                Some(_) if flags.has(Flags::LOCAL) => {}
                Some(key) if options.contains(&key) => _ = this.members.insert(name, parent),
                key @ Some(_) if key == components => _ = this.components.insert(name, parent),
                _ if parent != 0 || kind == DefinitionKind::Registration => {}
                // Mixins and plugins give such a component more members than it lists.
                _ if Some(name) == default => this.receiver = Some(0),
                _ => _ = this.declared.insert(name),
            }
        }
        match reader.scope {
            Scope::File => {}
            Scope::Class => {
                let first = |kind| (1..definitions.len()).find(|&at| definitions[at].kind == kind);
                let home = first(DefinitionKind::Type).or(first(DefinitionKind::Module));
                this.home = home.unwrap_or_default() as DefinitionIndex;
            }
            Scope::Companion => {
                let [module, name] = ["./${stem}", "${stem:pascal}"]
                    .map(|name| builder.name(&path.fill(name, |_| "")));
                let of = builder.term(Term::Module(module));
                let class = builder.term(Term::Member { of, name });
                this.receiver = Some(builder.term(Term::Instance(class)));
            }
            Scope::Helpers | Scope::Renderer => {
                this.receiver = Some(0);
                let sought =
                    if reader.scope == Scope::Helpers { Sought::Function } else { Sought::Method };
                let languages = reader.languages.iter().map(|name| builder.name(name));
                this.helpers = Some((sought, languages.collect()));
            }
        }
        this
    }

    pub fn term(&self, builder: &mut ReferencesBuilder, text: &str) -> TermIndex {
        let name = builder.name(text);
        let is_own = self.declared.contains(&name) || text.starts_with(char::is_uppercase);
        let holder = self.members.get(&name).map(|&at| builder.term(Term::Definition(at)));
        let term = match holder.or(self.receiver.filter(|_| !is_own)) {
            Some(of) => builder.term(Term::Member { of, name }),
            None => builder.term(Term::Name { scope: self.home, name }),
        };
        let Some(of) = self.properties.filter(|_| !is_own) else { return term };
        let property = builder.term(Term::Member { of, name });
        builder.term(Term::Or(property, term))
    }

    /// The mention for a call by a bare name, where that may be a helper's.
    pub fn helper(&self, builder: &mut ReferencesBuilder, text: &str) -> Option<TermIndex> {
        let (sought, languages) = self.helpers.clone()?;
        let names = vec![builder.name(text)];
        Some(Mention { sought, binding: 0, languages, names }.store(builder))
    }

    /// What the file's script has for a tag, by its name in Pascal case or as it is `written`.
    pub fn component(
        &self,
        builder: &mut ReferencesBuilder,
        name: NameIndex,
        written: NameIndex,
    ) -> TermIndex {
        let listed = |name| self.components.get(&name).map(|&holder| (holder, name));
        let Some((holder, name)) = listed(written).or(listed(name)) else {
            return builder.term(Term::Name { scope: 0, name });
        };
        let of = builder.term(Term::Definition(holder));
        builder.term(Term::Member { of, name })
    }
}

/// What `function` is given first, as a type argument or else as an argument.
fn properties(builder: &mut ReferencesBuilder, function: &str) -> Option<TermIndex> {
    let function = builder.name(function);
    let references = &builder.references;
    let (given, term) = references.terms.iter().find_map(|&term| {
        let (Term::Apply { of, arguments } | Term::Call { callee: of, arguments }) = term else {
            return None;
        };
        let is_meant =
            matches!(references.terms[of as usize], Term::Name { name, .. } if name == function);
        references.list(arguments).first().filter(|_| is_meant).map(|&given| (given, term))
    })?;
    Some(if matches!(term, Term::Apply { .. }) {
        builder.term(Term::Instance(given))
    } else {
        given
    })
}
