//! Prints a whole module.

use alloc::string::String;

use vplay_ir::print;

use crate::slices::slice;
use crate::{Emit, Error, Options, Program};

impl Program {
    /// Prints the whole module, as the command line does.
    pub fn emit_module(&self, options: &Options, emit: Emit) -> Result<String, Error> {
        let module = self.accept(options)?;
        if emit == Emit::Parsed {
            return Ok(print::module(module));
        }
        let only = options.function.as_ref().map(|name| self.find(name)).transpose()?;
        Ok(print::module_with(module, |function| {
            let index =
                self.find(&function.signature.name).ok().filter(|&index| only.is_none_or(|only| only == index))?;
            let mut function = self.run(module, index, options).vector.into_owned();
            if emit == Emit::Sliced {
                slice(&mut function, options);
            }
            Some(function)
        }))
    }
}
