//! Decides which definitions are symbols, and numbers them.

use dowse_types::{DefinitionKind, Flags};

use super::{
    Resolver,
    project::{Def, DefId},
};
use crate::{SymbolId, SymbolKind, draft::DraftSymbol};

/// The most that any link or route does with a definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Usage {
    None,
    Named,
    Called,
}

/// The symbols, and what each definition is among them.
pub(super) struct Numbering {
    pub symbols: Vec<DraftSymbol>,
    /// Its symbol, or that of the definition which it declares or continues.
    pub symbol: Vec<Option<SymbolId>>,
    /// The symbol that its code belongs to.
    pub around: Vec<SymbolId>,
}

impl Resolver<'_> {
    /// The definition whose symbol this one has: a prototype's body, a type's first part, or the
    /// field that an assignment sets.
    pub fn stands_for(&mut self, id: DefId) -> DefId {
        let def = self.project.def(id);
        match def.kind {
            _ if def.parent == id || def.name == 0 => id,
            DefinitionKind::Function => {
                self.refuel();
                self.implementations(id)[0]
            }
            DefinitionKind::Variable => {
                self.refuel();
                self.real_variable(id)
            }
            DefinitionKind::Type => self.project.whole(id),
            _ if self.project.is_type_module(id) => self.project.whole(id),
            _ => id,
        }
    }

    /// `usage` and `ranks` are by definition.
    pub fn number(&mut self, usage: &[Usage], ranks: &[u32]) -> Numbering {
        let count = self.project.defs.len();
        let (mut symbols, mut symbol) = (Vec::with_capacity(count), vec![None; count]);
        let mut is_test = vec![false; count];
        let (mut own, mut stand_ins) = (Vec::new(), Vec::new());
        for at in 0..count {
            let (id, def) = (at as DefId, self.project.defs[at]);
            is_test[at] = def.flags.has(Flags::TEST)
                || is_test[def.parent as usize]
                || self.project.file(def.file).is_test;
            let Some(kind) = self.symbol_kind(id, usage[at] != Usage::None) else { continue };
            let real = self.stands_for(id);
            if real != id {
                stand_ins.push((at, real));
                continue;
            }
            let number = symbols.len() as SymbolId;
            symbol[at] = Some(number);
            own.push(id);
            symbols.push(DraftSymbol {
                file: def.file,
                line: def.line,
                name: def.name,
                rank: ranks[at],
                kind,
                owner: None,
                ranked_as: number,
                is_test: is_test[at],
            });
        }
        for (at, real) in stand_ins {
            symbol[at] = symbol[real as usize];
        }
        let mut around: Vec<SymbolId> = Vec::with_capacity(count);
        for (def, symbol) in self.project.defs.iter().zip(&symbol) {
            // A link's file is that of its source, so a part of a type in another file cannot be one.
            let here = symbol.filter(|&symbol| symbols[symbol as usize].file == def.file);
            around.push(here.unwrap_or_else(|| around[def.parent as usize]));
        }
        for (at, id) in own.into_iter().enumerate() {
            let def = self.project.def(id);
            let outer = around[def.parent as usize];
            let owner = self.project.owner(id).and_then(|owner| symbol[owner as usize]);
            let owner = owner.unwrap_or(outer);
            symbols[at].owner = (symbols[owner as usize].kind != SymbolKind::File).then_some(owner);
            let is_code = match def.kind {
                DefinitionKind::Module => true,
                DefinitionKind::Function | DefinitionKind::Type => def.name != 0,
                _ => false,
            };
            if !is_code && usage[id as usize] != Usage::Called {
                symbols[at].ranked_as = symbols[outer as usize].ranked_as;
            }
        }
        Numbering { symbols, symbol, around }
    }

    fn symbol_kind(&self, id: DefId, is_used: bool) -> Option<SymbolKind> {
        let def = self.project.def(id);
        Some(match def.kind {
            _ if def.parent == id => SymbolKind::File,
            _ if def.name == 0 => is_used.then_some(SymbolKind::Function)?,
            DefinitionKind::Function if def.flags.has(Flags::GETTER) => SymbolKind::Property,
            DefinitionKind::Function => SymbolKind::Function,
            DefinitionKind::Type | DefinitionKind::Alias | DefinitionKind::Table => {
                SymbolKind::Type
            }
            DefinitionKind::Column => SymbolKind::Field,
            _ if self.project.is_type_module(id) => SymbolKind::Type,
            DefinitionKind::Variable if self.project.owner(id).is_some() => {
                (is_used || !self.is_local_literal(def.parent)).then_some(SymbolKind::Field)?
            }
            DefinitionKind::Variable if !def.flags.has(Flags::LOCAL) => SymbolKind::Variable,
            _ => is_used.then_some(SymbolKind::Variable)?,
        })
    }

    /// Whether a type is an object written out within a function. Most are only arguments.
    fn is_local_literal(&self, id: DefId) -> bool {
        let mut def = self.project.def(id);
        let is_literal = |def: Def| def.kind == DefinitionKind::Type && def.name == 0;
        while is_literal(def) {
            def = self.project.def(def.parent);
        }
        is_literal(self.project.def(id)) && def.kind == DefinitionKind::Function
    }
}
