//! Interned spellings.

use alloc::vec::Vec;
use vplay_ir::{HashMap, Name};

use super::Tok;

vplay_ir::entity! {
    /// An interned spelling. The default is the empty one.
    #[derive(Default)]
    Symbol
}

impl Symbol {
    pub const EMPTY: Symbol = Symbol(0);
}

pub struct Names {
    index: HashMap<Name, u32>,
    entries: Vec<(Name, Tok)>,
}

impl Default for Names {
    fn default() -> Names {
        let mut names = Names { index: HashMap::default(), entries: Vec::new() };
        names.intern("");
        names
    }
}

impl Names {
    pub fn intern(&mut self, text: &str) -> Symbol {
        if let Some(&index) = self.index.get(text) {
            return Symbol(index);
        }
        let (index, name) = (self.entries.len() as u32, Name::new(text));
        self.entries.push((name.clone(), Tok::keyword(text)));
        self.index.insert(name, index);
        Symbol(index)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.entries[symbol.0 as usize].0
    }

    /// The spelling, without borrowing the table.
    pub fn shared(&self, symbol: Symbol) -> Name {
        self.entries[symbol.0 as usize].0.clone()
    }

    /// The keyword that `symbol` spells, else [`Tok::Ident`].
    pub fn keyword(&self, symbol: Symbol) -> Tok {
        self.entries[symbol.0 as usize].1
    }
}
