//! Interned spellings.

use alloc::rc::Rc;
use alloc::vec::Vec;
use vplay_ir::HashMap;

use super::Tok;

/// An interned spelling. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbol(pub u32);

impl Symbol {
    pub const EMPTY: Symbol = Symbol(0);
}

pub struct Names {
    index: HashMap<Rc<str>, Symbol>,
    entries: Vec<(Rc<str>, Tok)>,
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
        if let Some(&symbol) = self.index.get(text) {
            return symbol;
        }
        let symbol = Symbol(self.entries.len() as u32);
        let text: Rc<str> = text.into();
        self.entries.push((text.clone(), Tok::keyword(&text)));
        self.index.insert(text, symbol);
        symbol
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.entries[symbol.0 as usize].0
    }

    /// The spelling, without borrowing the table.
    pub fn shared(&self, symbol: Symbol) -> Rc<str> {
        self.entries[symbol.0 as usize].0.clone()
    }

    /// The keyword that `symbol` spells, else [`Tok::Ident`].
    pub fn keyword(&self, symbol: Symbol) -> Tok {
        self.entries[symbol.0 as usize].1
    }
}
