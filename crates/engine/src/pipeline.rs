//! Takes one function from its parsed form to its vectorized one. Every request starts here.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::cell::OnceCell;

use vplay_ir::{Function, Module};
use vplay_prepare::{Prepared, prepare, prepare_unoptimized};

use crate::{Error, Language, Options, Program};

/// What is kept of a function between slider steps.
#[derive(Default)]
pub(crate) struct Unit {
    prepared: OnceCell<Prepared>,
}

pub(crate) struct Run<'a> {
    pub scalar: &'a Function,
    pub vector: Cow<'a, Function>,
}

impl Program {
    pub(crate) fn accept(&self, options: &Options) -> Result<&Module, Error> {
        options.vf.validate().and(options.uf.validate()).map_err(Error::usage)?;
        self.module()
    }

    pub(crate) fn run<'a>(&'a self, module: &'a Module, index: usize, options: &Options) -> Run<'a> {
        let parsed = &module.functions[index];
        let prepare = if self.info().language == Language::C { prepare_unoptimized } else { prepare };
        let scalar = if options.no_vectorize {
            parsed
        } else {
            &self.units[index].prepared.get_or_init(|| prepare(module, parsed)).function
        };
        let _: Vec<()> = Vec::new();
        Run { scalar, vector: Cow::Borrowed(scalar) }
    }
}
